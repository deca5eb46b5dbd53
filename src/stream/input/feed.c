/* A feed as a stage: how it is built, what the clock does to it, and its counters. */
#include "stream/input/feed.h"

#include "stream/input/express.h"
#include "stream/input/input.h"
#include "stream/input/places.h"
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

int64_t ori_partition_quiet_ms(const partition *p)
{
    return p->is_quiet ? patience_with(p) - p->quiet_since_ms : -1;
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
    return options->idle_ms - ori_partition_quiet_ms(p);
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
    for (size_t i = 0; f->options.idle_ms != 0 && i < f->partitions.count; i++) {
        if (f->partitions.items[i]->source.next == NULL) {
            ori_partition_is_quiet(f->partitions.items[i]);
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
    for (size_t i = 0; i < f->partitions.count; i++) {
        const partition *p = f->partitions.items[i];
        if (p->is_queued) {
            continue; /* behind one that the job waits for */
        }
        sleep_ms = ori_min(sleep_ms, ori_min(patience_left(p), ori_partition_doubt_left_ms(p)));
        sleep_ms = needs_polling(p) ? ori_min(sleep_ms, POLLING_PERIOD_MS) : sleep_ms;
    }
    return ori_add_saturating(now_ms, ori_max(sleep_ms, 0));
}

static void feed_report(const stage *self, stage_report *out)
{
    const feed *f = (const feed *)self;
    out->watermark_ms = f->watermarks.watermark_ms;
    for (size_t i = 0; i < f->partitions.count; i++) {
        partition *p = f->partitions.items[i];
        const combined_input *state = ori_partition_state(p);
        int64_t watermark_ms = state->has_ended                           ? ORIEL_TIME_MAX
                               : f->options.time.source == TIME_INGESTION ? out->watermark_ms
                                                                          : state->watermark_ms;
        out->rows_in += p->taken.rows - p->restored_row_count;
        atomic_store_explicit(&p->shown_rows, p->taken.rows, memory_order_relaxed);
        atomic_store_explicit(&p->shown_lone_rows, p->lone_rows, memory_order_relaxed);
        atomic_store_explicit(&p->shown_watermark_ms, watermark_ms, memory_order_relaxed);
        atomic_store_explicit(&p->shows_idle, state->is_idle, memory_order_relaxed);
        atomic_store_explicit(&p->shows_end, state->has_ended, memory_order_relaxed);
    }
}

oriel_partition_stats ori_partition_stats(const stream *input, size_t index)
{
    const partition *p = ((const feed *)input->maker)->partitions.items[index];
    return (oriel_partition_stats){
        .size = sizeof(oriel_partition_stats),
        .is_idle = p->shows_idle,
        .has_ended = p->shows_end,
        .rows = p->shown_rows,
        .rejected_rows = p->shown_lone_rows,
        .watermark_ms = p->shown_watermark_ms,
    };
}

static void feed_count(const stage *self, graph_counts *counts)
{
    const feed *f = (const feed *)self;
    for (size_t i = 0; i < f->partitions.count; i++) {
        counts->read += f->partitions.items[i]->taken.rows;
    }
}

static void feed_release(stage *self)
{
    feed *f = (feed *)self;
    ori_combiner_free(&f->watermarks, self->job);
    ori_weaver_free(&f->taken, &self->job->mem);
    ori_array_free(&self->job->mem, &f->marks);
    ori_array_free(&self->job->mem, &f->partitions);
}

partition *ori_feed_add_partition(feed *f, const source *from)
{
    graph *job = f->stage.job;
    partition *p = ori_arena_alloc(&job->store, &job->mem, sizeof *p);
    void *timing_state = ori_arena_zeroed(&job->store, &job->mem, f->options.time.state_size);
    const time_rule *time = &f->options.time;
    const int64_t limit_ms = time->source == TIME_COLUMN ? f->options.jumps.most_ms : 0;
    const size_t guarded_count = limit_ms == 0 ? 0 : f->options.column_count;
    vector *columns = ori_arena_zeroed(&job->store, &job->mem, guarded_count * sizeof *columns);
    if (p == NULL || timing_state == NULL || columns == NULL) {
        return NULL;
    }
    *p = (partition){.feed = f,
                     .index = f->partitions.count,
                     .number = job->reading->partitions.count,
                     .source = *from,
                     .guard = {time->column, limit_ms, columns, .newest_ms = ORIEL_TIME_MIN},
                     .newest_taken_ms = ORIEL_TIME_MIN,
                     .timing_state = timing_state,
                     .taken.mark = from->again.start,
                     .shown_watermark_ms = ORIEL_TIME_MIN};
    return ori_combiner_add(&f->watermarks, job) && ori_array_push(&job->mem, &f->partitions, p) &&
                   ori_array_push(&job->mem, &job->reading->partitions, p)
               ? p
               : NULL;
}

static bool add_partitions(graph *job, feed *f, const input_options *options)
{
    job->reading = job->reading != NULL ? job->reading : ori_graph_alloc(job, sizeof(reading));
    bool is_made = job->reading != NULL && ori_array_push(&job->mem, &job->reading->feeds, f);
    for (size_t i = 0; is_made && i < options->source_count; i++) {
        is_made = ori_feed_add_partition(f, &options->sources[i]) != NULL;
    }
    return is_made;
}

stream *ori_graph_input(graph *job, const input_options *options)
{
    static const stage_ops ops = {
        sizeof(feed),          .release = feed_release, .take = ori_express_take,
        .drain = feed_drain,   .tick = feed_tick,       .wake_time = feed_wake_time,
        .report = feed_report, .count = feed_count,     .name = "source",
        .save = ori_feed_save, .load = ori_feed_load,
    };
    bool is_stamped = options->time.source == TIME_INGESTION;
    size_t column_count = options->column_count + (is_stamped && !options->sets_timestamps);
    feed *f = ori_first_stage_new(job, &ops, 1, column_count);
    if (f == NULL) {
        return NULL;
    }
    f->options = *options;
    f->options.sources = NULL;
    f->options.is_live |= options->idle_ms != 0 || job->options.advance_after_ms != 0;
    f->stage.outputs->has_distinct_sequences = true;
    job->uses_clock |= is_stamped || options->idle_ms != 0;
    job->times_sinks |= options->idle_ms != 0;
    f->values = ori_graph_alloc(job, column_count * sizeof *f->values);
    f->columns = ori_graph_alloc(job, column_count * sizeof *f->columns);
    f->restored_indexes = ori_graph_alloc(job, options->source_count * sizeof(size_t));
    bool made = ori_combiner_init(&f->watermarks, job, COMBINE_PARTITIONS, 0) &&
                add_partitions(job, f, options) &&
                ori_weaver_init(&f->taken, &job->mem, options->column_count);
    return made ? f->stage.outputs : ori_graph_out_of_memory(job);
}
