/* Counters are copied out while the job is at rest, so counting costs its threads no atomic. */
#include "stream/stage.h"

#define SHOW(counter, value) atomic_store_explicit(&(counter), value, memory_order_relaxed)

static void show_stage(const graph *job, stage *one)
{
    stage_report found = {.watermark_ms = ORIEL_TIME_MIN};
    if (one->input != NULL) {
        found.rows_in = one->input->shown_rows;
        found.watermark_ms = one->input->maker->shown.watermark_ms;
    }
    if (one->ops->report != NULL) {
        one->ops->report(one, &found);
    }
    SHOW(one->shown.rows_in, found.rows_in);
    SHOW(one->shown.late_rows, found.late_rows);
    SHOW(one->shown.outside_rows, found.outside_rows);
    SHOW(one->shown.open_windows, found.open_windows);
    SHOW(one->shown.state_bytes, found.state_bytes);
    SHOW(one->shown.watermark_ms, found.watermark_ms);
    for (stream *out = one->outputs; out < one->outputs + one->output_count; out++) {
        int64_t rows = 0;
        for (size_t thread = 0; thread < job->options.threads; thread++) {
            rows += out->tallies[thread].rows;
        }
        SHOW(out->shown_rows, rows);
    }
}

void ori_graph_show_counters(graph *job)
{
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        show_stage(job, one);
    }
}

oriel_stream_stats ori_stream_stats(const stream *output)
{
    const stage *maker = output->maker;
    return (oriel_stream_stats){
        .size = sizeof(oriel_stream_stats),
        .rows_in = maker->shown.rows_in,
        .rows_out = output->shown_rows,
        .late_rows = maker->shown.late_rows,
        .outside_rows = maker->shown.outside_rows,
        .open_windows = maker->shown.open_windows,
        .memory_bytes = (size_t)maker->shown.state_bytes,
        .watermark_ms = maker->shown.watermark_ms,
    };
}

graph_counts ori_graph_counts(const graph *job)
{
    if (job == NULL || !job->has_started) {
        return (graph_counts){0};
    }
    graph_counts counts = {.rejected = job->rejected_rows};
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->count != NULL) {
            one->ops->count(one, &counts);
        }
    }
    return counts;
}
