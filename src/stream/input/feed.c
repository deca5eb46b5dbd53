/* A feed as a stage: how it is built, what the clock does to it, its counters and its state. */
#include "stream/input/feed.h"

#include "stream/input/express.h"
#include "stream/input/input.h"
#include "stream/timing.h"

enum {
    /* A source with no descriptor is asked again this often. */
    POLLING_PERIOD_MS = 10,
};

void ori_partition_mark_idle(partition *p)
{
    feed *f = p->feed;
    if (f->options.time.source != TIME_INGESTION) {
        ori_feed_tell(f, ori_combine_idleness(&f->watermarks, p->index, true));
    }
}

/* One that is pulled can give rows in every round. Nobody can push while a sink runs. */
static int64_t patience_with(const partition *p)
{
    const graph *job = p->feed->stage.job;
    return job->patience_ms - (p->source.next == NULL ? job->patience_in_sinks_ms : 0);
}

/* How much longer the partition may stay quiet before it is idle. */
static int64_t patience_left(const partition *p)
{
    const combined_input *state = ori_partition_state(p);
    const input_options *options = &p->feed->options;
    if (options->idle_ms == 0 || options->time.source == TIME_INGESTION || !p->is_quiet ||
        state->is_idle || state->has_ended) {
        return ORIEL_TIME_MAX;
    }
    return options->idle_ms - (patience_with(p) - p->quiet_since_ms);
}

void ori_partition_is_quiet(partition *p)
{
    if (!p->is_quiet) {
        p->is_quiet = true;
        p->quiet_since_ms = patience_with(p);
    }
    if (patience_left(p) <= 0) {
        ori_partition_mark_idle(p);
    }
}

static oriel_status feed_drain(stage *self, oriel_error *err)
{
    return ori_feed_send((feed *)self, err);
}

/* A partition that is pulled goes idle only when it has just been asked. */
static oriel_status feed_tick(stage *self, bool *has_sent, oriel_error *err)
{
    (void)err;
    feed *f = (feed *)self;
    if (f->options.time.source == TIME_INGESTION) {
        ori_feed_tell(f, ori_combiner_raise(&f->watermarks, self->job->now_ms - 1));
    }
    for (size_t i = 0; f->options.idle_ms != 0 && i < f->options.source_count; i++) {
        if (f->partitions[i].source.next == NULL) {
            ori_partition_is_quiet(&f->partitions[i]);
        }
    }
    *has_sent = f->marks.count > 0;
    return ORIEL_OK;
}

static bool needs_polling(const partition *p)
{
    const source *from = &p->source;
    return from->next != NULL && p->is_quiet && !ori_partition_state(p)->has_ended &&
           (from->descriptor == NULL || from->descriptor(from->self) < 0);
}

static int64_t feed_wake_time(const stage *self)
{
    const feed *f = (const feed *)self;
    const int64_t now_ms = ori_max(self->job->now_ms, self->job->rested_at_ms);
    int64_t sleep_ms = f->options.time.source == TIME_INGESTION && f->watermarks.open_count > 0
                           ? CLOCK_PERIOD_MS - now_ms % CLOCK_PERIOD_MS
                           : ORIEL_TIME_MAX;
    for (const partition *p = f->partitions; p < f->partitions + f->options.source_count; p++) {
        sleep_ms = ori_min(sleep_ms, patience_left(p));
        sleep_ms = needs_polling(p) ? ori_min(sleep_ms, POLLING_PERIOD_MS) : sleep_ms;
    }
    return ori_add_saturating(now_ms, ori_max(sleep_ms, 0));
}

static void feed_report(const stage *self, stage_report *out)
{
    const feed *f = (const feed *)self;
    out->watermark_ms = f->watermarks.watermark_ms;
    for (partition *p = f->partitions; p < f->partitions + f->options.source_count; p++) {
        const combined_input *state = ori_partition_state(p);
        int64_t watermark_ms = state->has_ended                           ? ORIEL_TIME_MAX
                               : f->options.time.source == TIME_INGESTION ? out->watermark_ms
                                                                          : state->watermark_ms;
        out->rows_in += p->row_count - p->restored_row_count;
        atomic_store_explicit(&p->shown_rows, p->row_count, memory_order_relaxed);
        atomic_store_explicit(&p->shown_watermark_ms, watermark_ms, memory_order_relaxed);
        atomic_store_explicit(&p->shows_idle, state->is_idle, memory_order_relaxed);
        atomic_store_explicit(&p->shows_end, state->has_ended, memory_order_relaxed);
    }
}

oriel_partition_stats ori_partition_stats(const stream *input, size_t index)
{
    const partition *p = &((const feed *)input->maker)->partitions[index];
    return (oriel_partition_stats){sizeof(oriel_partition_stats), p->shown_rows,
                                   p->shown_watermark_ms, p->shows_idle, p->shows_end};
}

static void feed_count(const stage *self, graph_counts *counts)
{
    const feed *f = (const feed *)self;
    for (size_t i = 0; i < f->options.source_count; i++) {
        counts->read += f->partitions[i].row_count;
    }
}

static void feed_save(const stage *self, wire_writer *out)
{
    const feed *f = (const feed *)self;
    ori_combiner_save(&f->watermarks, out);
    for (const partition *p = f->partitions; p < f->partitions + f->options.source_count; p++) {
        ori_wire_put_count(out, (uint64_t)p->row_count);
        ori_timing_save(&f->options.time, p->timing_state, out);
    }
}

static bool feed_load(stage *self, wire_reader *in)
{
    feed *f = (feed *)self;
    bool is_same = ori_combiner_load(&f->watermarks, in);
    for (size_t i = 0; is_same && i < f->options.source_count; i++) {
        partition *p = &f->partitions[i];
        p->row_count = p->restored_row_count = ori_load_counter(in);
        is_same = ori_timing_load(&f->options.time, p->timing_state, in);
    }
    return is_same;
}

static void feed_release(stage *self)
{
    feed *f = (feed *)self;
    ori_combiner_free(&f->watermarks, self->job);
    ori_weaver_free(&f->taken, &self->job->mem);
    ori_array_free(&self->job->mem, &f->marks);
}

static bool add_partitions(graph *job, feed *f, const source *sources)
{
    job->reading = job->reading != NULL ? job->reading : ori_graph_alloc(job, sizeof(reading));
    f->partitions = ori_graph_alloc(job, f->options.source_count * sizeof *f->partitions);
    for (size_t i = 0; f->partitions != NULL && i < f->options.source_count; i++) {
        partition *p = &f->partitions[i];
        *p = (partition){.feed = f,
                         .index = i,
                         .number = job->reading->partitions.count,
                         .source = sources[i],
                         .timing_state = ori_graph_alloc(job, f->options.time.state_size),
                         .shown_watermark_ms = ORIEL_TIME_MIN};
        if (p->timing_state == NULL || !ori_array_push(&job->mem, &job->reading->partitions, p)) {
            return false;
        }
    }
    return f->partitions != NULL;
}

stream *ori_graph_input(graph *job, const input_options *options)
{
    static const stage_ops ops = {
        sizeof(feed),          .release = feed_release, .take = ori_express_take,
        .drain = feed_drain,   .tick = feed_tick,       .wake_time = feed_wake_time,
        .report = feed_report, .count = feed_count,     .name = "source",
        .save = feed_save,     .load = feed_load,
    };
    bool is_stamped = options->time.source == TIME_INGESTION;
    size_t column_count = options->column_count + (is_stamped && !options->sets_timestamps);
    feed *f = ori_first_stage_new(job, &ops, 1, column_count);
    if (f == NULL) {
        return NULL;
    }
    f->options = *options;
    f->options.sources = NULL;
    f->stage.outputs->has_distinct_sequences = true;
    job->uses_clock |= is_stamped || options->idle_ms != 0;
    job->times_sinks |= options->idle_ms != 0;
    f->values = ori_graph_alloc(job, column_count * sizeof *f->values);
    f->columns = ori_graph_alloc(job, column_count * sizeof *f->columns);
    bool made = ori_combiner_init(&f->watermarks, job, COMBINE_PARTITIONS, options->source_count) &&
                add_partitions(job, f, options->sources) &&
                ori_weaver_init(&f->taken, &job->mem, options->column_count);
    return made ? f->stage.outputs : ori_graph_out_of_memory(job);
}
