/* The life of a job. */
#include "stream/api/job.h"

#include "base/sized.h"

static oriel_status read_options(const oriel_job_options *given, oriel_job_options *options,
                                 oriel_allocator *allocator, oriel_error *err)
{
    ORI_TRY(ori_copy_sized(options, sizeof *options, given, "oriel_job_options", err));
    if (options->allocator != NULL) {
        ORI_TRY(ori_copy_allocator(allocator, options->allocator, err));
    }
    if (options->threads > MAX_THREADS) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a job has %zu threads; the limit is %d",
                        options->threads, MAX_THREADS);
    }
    return options->advance_after_ms >= 0
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_INVALID, "a job's advance_after_ms is negative");
}

oriel_job *oriel_job_new(const oriel_job_options *options)
{
    oriel_job_options known = {0};
    memory mem = {0};
    oriel_error mistake;
    oriel_status status =
        options == NULL ? ORIEL_OK : read_options(options, &known, &mem.allocator, &mistake);
    known.threads = status == ORIEL_OK ? ori_max_size(known.threads, 1) : 1;
    known.allocator = &mem.allocator;
    graph *made = ori_graph_new(&known);
    oriel_job *job = made == NULL ? NULL : ori_alloc(&mem, sizeof *job);
    if (job == NULL) {
        ori_graph_free(made);
        return NULL;
    }
    *job = (oriel_job){.graph = made, .mem = mem};
    if (status != ORIEL_OK) {
        ori_graph_refuse(made, status, mistake.message);
    }
    return job;
}

void oriel_job_free(oriel_job *job)
{
    if (job == NULL) {
        return;
    }
    ori_graph_free(job->graph);
    for (size_t i = 0; i < job->belongings.count; i++) {
        job->belongings.items[i].release(job->belongings.items[i].self);
    }
    ori_array_free(&job->mem, &job->belongings);
    ori_arena_free(&job->store, &job->mem);
    memory mem = job->mem;
    ori_free(&mem, job, sizeof *job);
}

/* ---- Building ---- */

bool ori_job_is_open(oriel_job *job)
{
    return job != NULL && ori_graph_is_open(job->graph);
}

bool ori_job_has_streams(oriel_stream *const *streams, size_t count)
{
    size_t first = 0;
    while (first < count && streams[first] == NULL) {
        first++;
    }
    oriel_job *job = first < count ? streams[first]->job : NULL;
    bool has_all = ori_job_is_open(job);
    for (size_t i = 0; has_all && i < count; i++) {
        has_all = ori_job_require(job, streams[i] != NULL && streams[i]->job == job,
                                  "a stream to be joined is NULL, or of another job");
    }
    return has_all;
}

void *ori_api_alloc(oriel_job *job, size_t size, void (*release)(void *self))
{
    void *block = ori_arena_zeroed(&job->store, &job->mem, size);
    belonging owned = {release, block};
    if (block == NULL || (release != NULL && !ori_array_push(&job->mem, &job->belongings, owned))) {
        return ori_graph_out_of_memory(job->graph);
    }
    return block;
}

static void release_spec(void *self)
{
    oriel_spec_free(*(oriel_spec **)self);
}

bool ori_job_accepts(oriel_job *job, const oriel_spec *spec)
{
    if (spec == NULL) {
        ori_graph_out_of_memory(job->graph);
    } else if (!ori_spec_is_good(spec)) {
        ori_graph_refuse(job->graph, spec->error.status, spec->error.message);
    }
    return ori_spec_is_good(spec);
}

oriel_spec *ori_job_spec(oriel_job *job, schema rows)
{
    oriel_spec **owned = ori_api_alloc(job, sizeof(oriel_spec *), release_spec);
    if (owned == NULL) {
        return NULL;
    }
    const oriel_allocator *allocator = &job->mem.allocator;
    *owned = oriel_spec_new(rows.fields, rows.count, allocator->resize == NULL ? NULL : allocator);
    return ori_job_accepts(job, *owned) ? *owned : NULL;
}

oriel_stream *ori_job_stream(oriel_job *job, stream *inner, const oriel_spec *shape)
{
    oriel_stream *made =
        inner == NULL || shape == NULL ? NULL : ori_api_alloc(job, sizeof *made, NULL);
    if (made != NULL) {
        *made = (oriel_stream){.job = job, .inner = inner, .shape = shape};
    }
    return made;
}

/* ---- Running ---- */

static oriel_status check_not_busy(const oriel_job *job, oriel_error *err)
{
    if (job == NULL) {
        return ori_fail_nomem(err);
    }
    return job->is_busy ? ori_fail(err, ORIEL_ERR_INVALID, "a callback cannot call its own job")
                        : ORIEL_OK;
}

oriel_status ori_job_enter(oriel_job *job, oriel_error *err)
{
    ORI_TRY(check_not_busy(job, err));
    job->is_busy = true;
    oriel_status status = ori_graph_start(job->graph, err);
    return status == ORIEL_OK ? status : ori_job_leave(job, status);
}

oriel_status oriel_job_start(oriel_job *job, oriel_error *err)
{
    ORI_TRY(ori_job_enter(job, err));
    return ori_job_leave(job, ORIEL_OK);
}

oriel_status oriel_job_run(oriel_job *job, oriel_error *err)
{
    ORI_TRY(ori_job_enter(job, err));
    oriel_status status = ori_end_pushed_sources(job, err);
    return ori_job_leave(job, status == ORIEL_OK ? ori_graph_run(job->graph, err) : status);
}

oriel_status oriel_job_step(oriel_job *job, int64_t *wake_ms, oriel_error *err)
{
    int64_t unwanted_ms;
    wake_ms = wake_ms == NULL ? &unwanted_ms : wake_ms;
    *wake_ms = ORIEL_TIME_MAX;
    ORI_TRY(ori_job_enter(job, err));
    return ori_job_leave(job, ori_graph_step(job->graph, wake_ms, err));
}

void oriel_job_stop(oriel_job *job)
{
    if (job != NULL) {
        ori_graph_stop(job->graph);
    }
}

bool oriel_job_has_ended(const oriel_job *job)
{
    return job != NULL && ori_graph_has_ended(job->graph);
}

oriel_status oriel_job_snapshot(oriel_job *job, oriel_write_fn write, void *user, oriel_error *err)
{
    if (write == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a snapshot needs a write function");
    }
    ORI_TRY(ori_job_enter(job, err));
    return ori_job_leave(job, ori_graph_snapshot(job->graph, write, user, err));
}

oriel_status oriel_job_restore(oriel_job *job, const void *bytes, size_t length, oriel_error *err)
{
    ORI_TRY(check_not_busy(job, err));
    if (bytes == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the snapshot is NULL");
    }
    job->is_busy = true;
    return ori_job_leave(job, ori_graph_restore(job->graph, (oriel_text){bytes, length}, err));
}

void oriel_stream_get_stats(const oriel_stream *output, oriel_stream_stats *stats)
{
    if (output != NULL && stats != NULL) {
        oriel_stream_stats all = ori_stream_stats(output->inner);
        ori_fill_sized(stats, &all, sizeof all);
    }
}
