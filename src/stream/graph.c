/* The life of a graph: building, readying it to run, and freeing. */

#include "base/clock.h"
#include "base/time_math.h"
#include "stream/checkpoint/checkpoints.h"
#include "stream/input/input.h"
#include "stream/threads/conveyor.h"

enum {
    /* Threads wait for each other once a round, and all of a round's rows are in memory at once. */
    ROUND_CHUNKS_PER_THREAD = 8,
    LEAST_ROUND_CHUNKS = 16,
    MOST_ROUND_CHUNKS = 256,
};

static int64_t system_clock(void *user)
{
    (void)user;
    return ori_system_ms();
}

int64_t ori_read_steady_clock(const graph *job)
{
    return job->options.clock == system_clock ? ori_steady_ms() : ori_read_clock(job);
}

graph *ori_graph_new(const oriel_job_options *options)
{
    memory mem = {.allocator =
                      options->allocator == NULL ? (oriel_allocator){0} : *options->allocator};
    graph *job = ori_alloc(&mem, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    size_t round_chunks =
        ori_max_size(ROUND_CHUNKS_PER_THREAD * options->threads, LEAST_ROUND_CHUNKS);
    *job = (graph){.mem = mem,
                   .options = *options,
                   .round_chunks = ori_min_size(round_chunks, MOST_ROUND_CHUNKS),
                   .parcels.allocator = mem.allocator,
                   .stop = NO_STOP_REQUEST};
    job->uses_clock = job->times_sinks = options->advance_after_ms != 0;
    job->options.allocator = NULL;
    job->options.clock = options->clock == NULL ? system_clock : options->clock;
    return job;
}

void ori_graph_dismiss_crew(graph *job)
{
    ori_crew_free(job->team, &job->mem);
    job->team = NULL;
}

static void free_stage(graph *job, stage *one)
{
    for (size_t i = 0; one->rooms != NULL && i < job->options.threads; i++) {
        stage_room *room = one->rooms[i];
        if (room == NULL) {
            break;
        }
        if (one->ops->close_room != NULL) {
            one->ops->close_room(one, room);
        }
        ori_array_free(&room->mem, &room->watermarks);
        ori_array_free(&room->mem, &room->piece_watermarks);
    }
    if (one->ops->release != NULL) {
        one->ops->release(one);
    }
}

void ori_graph_free(graph *job)
{
    if (job == NULL) {
        return;
    }
    ori_checkpoints_free(job);
    ori_graph_dismiss_crew(job);
    ori_stop_request_free(&job->stop);
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        free_stage(job, one);
    }
    ori_reading_free(job);
    ori_parcel_pool_free(&job->parcels);
    ori_arena_free(&job->store, &job->mem);
    ori_free(&job->mem, job, sizeof *job);
}

/* ---- Building ---- */

void *ori_graph_refuse(graph *job, oriel_status status, const char *message)
{
    if (job != NULL && job->error.status == ORIEL_OK) {
        (void)ori_fail(&job->error, status, "%s", message);
    }
    return NULL;
}

void *ori_graph_out_of_memory(graph *job)
{
    return ori_graph_refuse(job, ORIEL_ERR_NOMEM, "out of memory");
}

oriel_status ori_graph_check(const graph *job, oriel_error *err)
{
    if (job == NULL) {
        return ori_fail_nomem(err);
    }
    if (job->error.status != ORIEL_OK && err != NULL) {
        *err = job->error;
    }
    return job->error.status;
}

bool ori_graph_is_open(graph *job)
{
    if (job != NULL && job->has_started) {
        ori_graph_refuse(job, ORIEL_ERR_INVALID, "a job cannot be added to once it runs");
    }
    return ori_graph_check(job, NULL) == ORIEL_OK;
}

void *ori_graph_alloc(graph *job, size_t size)
{
    if (!ori_graph_is_open(job)) {
        return NULL;
    }
    void *block = ori_arena_zeroed(&job->store, &job->mem, size);
    return block == NULL ? ori_graph_out_of_memory(job) : block;
}

void *ori_first_stage_new(graph *job, const stage_ops *ops, size_t output_count,
                          size_t column_count)
{
    stage *made = ori_graph_alloc(job, ops->size);
    stream *outputs = ori_graph_alloc(job, output_count * sizeof *outputs);
    for (size_t i = 0; outputs != NULL && i < output_count; i++) {
        outputs[i].maker = made;
        outputs[i].column_count = column_count;
        outputs[i].tallies = ori_graph_alloc(job, job->options.threads * sizeof(tally));
    }
    if (made == NULL || outputs == NULL || ori_graph_check(job, NULL) != ORIEL_OK) {
        return NULL;
    }
    *made = (stage){.ops = ops,
                    .job = job,
                    .outputs = outputs,
                    .output_count = output_count,
                    .previous = job->last_stage,
                    .shown.watermark_ms = ORIEL_TIME_MIN};
    *(job->last_stage == NULL ? &job->first_stage : &job->last_stage->next) = made;
    return job->last_stage = made;
}

void *ori_stage_new(stream *input, const stage_ops *ops, size_t output_count, size_t column_count)
{
    stage *made = input == NULL
                      ? NULL
                      : ori_first_stage_new(input->maker->job, ops, output_count, column_count);
    if (made == NULL) {
        return NULL;
    }
    made->input = input;
    for (size_t i = 0; i < output_count; i++) {
        made->outputs[i].has_distinct_sequences =
            ori_stage_is_chained(made) && input->has_distinct_sequences;
    }
    stage **last = &input->readers;
    while (*last != NULL) {
        last = &(*last)->next_reader;
    }
    return *last = made;
}

void ori_graph_collect_rejects(graph *job, const reject_sink *sink)
{
    if (job != NULL) {
        job->rejects = *sink;
    }
}

/* ---- Readying ---- */

static void open_rooms(graph *job, stage *one)
{
    size_t size = ori_max_size(one->ops->room_size, sizeof(stage_room));
    one->rooms = ori_graph_alloc(job, job->options.threads * sizeof(stage_room *));
    for (size_t i = 0; one->rooms != NULL && i < job->options.threads; i++) {
        stage_room *room = one->rooms[i] = ori_graph_alloc(job, size + CACHE_LINE);
        if (room == NULL) {
            return;
        }
        room->mem.allocator = job->mem.allocator;
        room->piece_columns = ori_graph_alloc(job, one->input->column_count * sizeof(vector));
        if (one->ops->open_room != NULL && !one->ops->open_room(one, room)) {
            ori_graph_out_of_memory(job);
        }
    }
}

/* Its readers have told its outputs what they need. It tells its input. */
static void prepare_stage(graph *job, stage *one)
{
    bool is_chained = ori_stage_is_chained(one);
    bool needs_watermarks = one->reads_watermarks;
    bool has_parallel_work = one->is_parallel;
    for (stream *out = one->outputs; out < one->outputs + one->output_count; out++) {
        needs_watermarks |= is_chained && out->needs_watermarks;
        has_parallel_work |= is_chained && out->has_parallel_work;
        if (!is_chained && out->has_parallel_work && job->options.threads > 1) {
            out->conveyor = ori_conveyor_new(out);
        }
    }
    if (one->input == NULL) {
        return;
    }
    one->input->needs_watermarks |= needs_watermarks;
    one->input->has_parallel_work |= has_parallel_work;
    if (one->ops->push != NULL) {
        open_rooms(job, one);
    }
}

bool ori_graph_prepare(graph *job)
{
    if (job->reading == NULL) {
        ori_graph_refuse(job, ORIEL_ERR_INVALID, "the job has no source");
    }
    for (stage *one = job->last_stage; one != NULL; one = one->previous) {
        prepare_stage(job, one);
    }
    return job->error.status == ORIEL_OK;
}
