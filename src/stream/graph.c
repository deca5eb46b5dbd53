/* The life of a graph, and the loop that runs it. */
#include <time.h>

#include "base/time_math.h"
#include "stream/input.h"

static int64_t system_clock(void *user)
{
    (void)user;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

graph *ori_graph_new(void)
{
    memory mem = {0};
    graph *job = ori_alloc(&mem, sizeof *job);
    if (job != NULL) {
        *job = (graph){.mem = mem, .now_ms = system_clock};
    }
    return job;
}

void ori_graph_free(graph *job)
{
    if (job == NULL) {
        return;
    }
    for (stage *one = job->first_stage, *next; one != NULL; one = next) {
        next = one->next;
        if (one->ops->release != NULL) {
            one->ops->release(one);
        }
        ori_array_free(&job->mem, &one->piece_watermarks);
        ori_free(&job->mem, one->piece_columns, one->input_column_count * sizeof(vector));
        ori_free(&job->mem, one, one->ops->size);
    }
    ori_input_free(job->input, &job->mem);
    ori_free(&job->mem, job, sizeof *job);
}

void ori_graph_collect_rejects(graph *job, const reject_sink *sink)
{
    if (job != NULL) {
        job->rejects = *sink;
    }
}

void ori_graph_use_clock(graph *job, int64_t (*now_ms)(void *user), void *user)
{
    if (job != NULL) {
        job->now_ms = now_ms;
        job->clock_user = user;
    }
}

oriel_status ori_graph_check(const graph *job, oriel_error *err)
{
    if (job == NULL) {
        return ori_fail_nomem(err);
    }
    if (job->error.status != ORIEL_OK) {
        return ori_fail(err, job->error.status, "%s", job->error.message);
    }
    return job->input == NULL ? ori_fail(err, ORIEL_ERR_INVALID, "the job has no input") : ORIEL_OK;
}

/* Flushes every sink, whatever fails, and keeps the first failure, which may be `status`. */
static oriel_status flush_all(graph *job, oriel_status status, oriel_error *err)
{
    oriel_error later;
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->flush != NULL) {
            oriel_status flushed = one->ops->flush(one, status == ORIEL_OK ? err : &later);
            status = status == ORIEL_OK ? flushed : status;
        }
    }
    if (job->rejects.flush != NULL) {
        oriel_status flushed =
            job->rejects.flush(job->rejects.self, status == ORIEL_OK ? err : &later);
        status = status == ORIEL_OK ? flushed : status;
    }
    return status;
}

static oriel_status tick_all(graph *job, int64_t now_ms, int64_t *wake_ms, oriel_error *err)
{
    *wake_ms = ORIEL_TIME_MAX;
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->tick != NULL) {
            ORI_TRY(one->ops->tick(one, now_ms, wake_ms, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status run_to_end(graph *job, oriel_error *err)
{
    int64_t now_ms = 0;
    for (input_state state = INPUT_FLOWING; state != INPUT_ENDED;) {
        now_ms = ori_max(now_ms, job->now_ms(job->clock_user));
        int64_t wake_ms;
        ORI_TRY(tick_all(job, now_ms, &wake_ms, err));
        ORI_TRY(ori_input_step(job->input, now_ms, &state, err));
        if (state == INPUT_PENDING) {
            ORI_TRY(flush_all(job, ORIEL_OK, err));
            ORI_TRY(ori_input_wait(job->input, now_ms, wake_ms, err));
        }
    }
    return ORIEL_OK;
}

oriel_status ori_graph_run(graph *job, oriel_error *err)
{
    oriel_error unread;
    err = err == NULL ? &unread : err;
    ORI_TRY(ori_graph_check(job, err));
    return flush_all(job, run_to_end(job, err), err);
}

graph_counts ori_graph_counts(const graph *job)
{
    graph_counts counts = job == NULL ? (graph_counts){0} : job->counts;
    for (const stage *one = job == NULL ? NULL : job->first_stage; one != NULL; one = one->next) {
        if (one->ops->count != NULL) {
            one->ops->count(one, &counts);
        }
    }
    return counts;
}
