#include "stream/input.h"

#include <limits.h>
#include <string.h>

#include "base/time_math.h"
#include "base/timer_queue.h"
#include "stream/interleave.h"

enum {
    /* A quiet input moves ingestion time on this often, which is Flink's default period. */
    INGESTION_PERIOD_MS = 200
};

typedef struct partition {
    timer place; /* in the order of reading: by watermark, then by position */
    const source *source;
    int64_t newest_ms;
    chunk rows;
    size_t next_row;
    bool will_be_rejected[CHUNK_ROWS];
} partition;

struct input {
    stream output;
    input_options options;
    partition *partitions;
    timer_queue order;
    int64_t watermark_ms;
    int64_t next_sequence;

    interleaver runs; /* the rows taken since the last push */
    ORI_ARRAY(oriel_watermark) watermarks;
    vector *columns;
    int64_t sequences[CHUNK_ROWS];
    int64_t stamps[CHUNK_ROWS];
};

static bool is_earlier_argument(const timer *a, const timer *b)
{
    return a < b;
}

stream *ori_graph_input(graph *job, const input_options *options)
{
    if (job == NULL || job->error.status != ORIEL_OK) {
        return NULL;
    }
    if (job->input != NULL) {
        (void)ori_fail(&job->error, ORIEL_ERR_INVALID, "a job has one input");
        return NULL;
    }
    input *in = job->input = ori_alloc_zeroed(&job->mem, sizeof *in);
    if (in == NULL) {
        return ori_graph_out_of_memory(job);
    }
    job->sources = options->sources;
    in->output = (stream){
        .job = job, .column_count = options->column_count + (options->time == TIME_INGESTION)};
    in->options = *options;
    in->options.has_delay = options->has_delay && options->time == TIME_COLUMN;
    in->order.comes_first = is_earlier_argument;
    in->watermark_ms = ORIEL_TIME_MIN;
    in->partitions = ori_alloc_zeroed(&job->mem, options->source_count * sizeof *in->partitions);
    in->columns = ori_alloc(&job->mem, in->output.column_count * sizeof *in->columns);
    /* A step raises the watermark once for each row, for the clock and for an end. */
    bool made = in->partitions != NULL && in->columns != NULL &&
                ori_array_reserve(&job->mem, &in->watermarks, CHUNK_ROWS + 2) &&
                ori_interleaver_init(&in->runs, &job->mem, options->column_count);
    for (size_t i = 0; made && i < options->source_count; i++) {
        in->partitions[i] =
            (partition){.source = &options->sources[i], .newest_ms = ORIEL_TIME_MIN};
        made = ori_timer_add(&in->order, &job->mem, &in->partitions[i].place, ORIEL_TIME_MIN);
    }
    return made ? &in->output : ori_graph_out_of_memory(job);
}

void ori_input_free(input *in, memory *mem)
{
    if (in == NULL) {
        return;
    }
    ori_interleaver_free(&in->runs, mem);
    ori_array_free(mem, &in->watermarks);
    ori_timer_queue_free(&in->order, mem);
    ori_free(mem, in->columns, in->output.column_count * sizeof *in->columns);
    ori_free(mem, in->partitions, in->options.source_count * sizeof *in->partitions);
    ori_free(mem, in, sizeof *in);
}

/* NULL once all have ended. */
static partition *next_partition(const input *in)
{
    timer *first = ori_timer_due(&in->order, ORIEL_TIME_MAX);
    return first == NULL ? NULL : ORI_CONTAINER(first, partition, place);
}

static void raise_watermark(input *in, size_t before_row, int64_t time_ms)
{
    if (time_ms > in->watermark_ms) {
        in->watermark_ms = time_ms;
        in->watermarks.items[in->watermarks.count++] =
            (oriel_watermark){before_row, time_ms, in->next_sequence + (int64_t)before_row - 1};
    }
}

/* Takes rows up to `end` for as long as the partition stays first, and returns where it stopped. */
static size_t follow_times(input *in, partition *p, size_t end)
{
    const int64_t *times = p->rows.columns[in->options.time_column].integers;
    const int64_t lag = ori_add_saturating(in->options.delay_ms, 1);
    const bool is_alone = in->order.heap.count == 1;
    int64_t newest = p->newest_ms;
    for (size_t row = p->next_row; row < end; row++) {
        if (times[row] <= newest || p->will_be_rejected[row]) {
            continue;
        }
        newest = p->newest_ms = times[row];
        int64_t watermark = ori_subtract_saturating(newest, lag);
        if (!is_alone) {
            ori_timer_move(&in->order, &p->place, watermark);
            watermark = ori_timer_next_time(&in->order);
        }
        raise_watermark(in, in->runs.row_count + (row + 1 - p->next_row), watermark);
        if (!is_alone && next_partition(in) != p) {
            return row + 1;
        }
    }
    return end;
}

static void take_rows(input *in, partition *p)
{
    size_t end = ori_min_size(p->rows.row_count, p->next_row + (CHUNK_ROWS - in->runs.row_count));
    if (in->options.has_delay) {
        end = follow_times(in, p, end);
    }
    ori_interleaver_add(&in->runs, &p->rows, (int64_t)(p - in->partitions), p->next_row,
                        end - p->next_row);
    p->next_row = end;
}

static oriel_status push_taken(input *in, int64_t now_ms, oriel_error *err)
{
    chunk rows = ori_interleaver_take(&in->runs, in->columns);
    for (size_t row = 0; row < rows.row_count; row++) {
        in->sequences[row] = in->next_sequence + (int64_t)row;
    }
    if (in->options.time == TIME_INGESTION) {
        for (size_t row = 0; row < rows.row_count; row++) {
            in->stamps[row] = now_ms;
        }
        in->columns[rows.column_count++] = (vector){.storage = ORIEL_INT64, .integers = in->stamps};
    }
    rows.sequences = in->sequences;
    rows.watermarks = in->watermarks.items;
    rows.watermark_count = in->watermarks.count;
    in->watermarks.count = 0;
    in->next_sequence += (int64_t)rows.row_count;
    in->output.job->counts.read += (int64_t)rows.row_count;
    return ori_stream_push(&in->output, &rows, err);
}

/* Finds the rows that later stages will reject, so that their times move no watermark. */
static oriel_status rehearse(input *in, partition *p, oriel_error *err)
{
    graph *job = in->output.job;
    chunk rows = p->rows;
    for (size_t row = 0; row < rows.row_count; row++) {
        in->sequences[row] = (int64_t)row;
    }
    rows.sequences = in->sequences;
    job->refused = memset(p->will_be_rejected, 0, sizeof p->will_be_rejected);
    oriel_status status = ori_stream_push(&in->output, &rows, err);
    job->refused = NULL;
    return status;
}

/* Nothing is taken and unpushed, since the partition's last chunk is about to go. */
static oriel_status refill(input *in, partition *p, input_state *state, oriel_error *err)
{
    graph *job = in->output.job;
    source_event event;
    p->next_row = 0;
    ORI_TRY(p->source->next(p->source->self, &event, &p->rows, err));
    if (event == SOURCE_ROWS) {
        return in->options.has_delay && job->rejects.write != NULL ? rehearse(in, p, err)
                                                                   : ORIEL_OK;
    }
    chunk bad = p->rows;
    p->rows = (chunk){0};
    if (event == SOURCE_BAD_ROW) {
        bad.partitions = &(int64_t){p - in->partitions};
        job->counts.read++;
        return ori_graph_reject(job, &bad, 0, err);
    }
    if (event == SOURCE_PENDING) {
        *state = INPUT_PENDING;
    } else {
        ori_timer_remove(&in->order, &job->mem, &p->place);
        raise_watermark(in, 0, ori_timer_next_time(&in->order));
    }
    return ORIEL_OK;
}

oriel_status ori_input_step(input *in, int64_t now_ms, input_state *state, oriel_error *err)
{
    *state = INPUT_FLOWING;
    if (in->options.time == TIME_INGESTION) {
        raise_watermark(in, 0, now_ms - 1);
    }
    partition *p = next_partition(in);
    if (p == NULL) {
        raise_watermark(in, 0, ORIEL_TIME_MAX);
        *state = INPUT_ENDED;
    } else if (p->next_row == p->rows.row_count) {
        ORI_TRY(refill(in, p, state, err));
    }
    while (p != NULL && p->next_row < p->rows.row_count && in->runs.row_count < CHUNK_ROWS) {
        take_rows(in, p);
        p = next_partition(in);
    }
    return push_taken(in, now_ms, err);
}

oriel_status ori_input_wait(input *in, int64_t now_ms, int64_t wake_ms, oriel_error *err)
{
    if (in->options.time == TIME_INGESTION) {
        wake_ms = ori_min(wake_ms, now_ms - now_ms % INGESTION_PERIOD_MS + INGESTION_PERIOD_MS);
    }
    int64_t timeout = ori_min(ori_max(ori_subtract_saturating(wake_ms, now_ms), 0), INT_MAX);
    const source *pending = next_partition(in)->source;
    return pending->wait(pending->self, wake_ms == ORIEL_TIME_MAX ? -1 : (int)timeout, err);
}
