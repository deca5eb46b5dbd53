/*
 * Runs a graph in rounds. In a round the inputs give a bounded number of chunks; then every stage
 * sends on all that it holds, and the job is at rest. Only at rest does the clock move, and are
 * counters shown and snapshots taken.
 */
#include "base/time_math.h"
#include "stream/checkpoint/checkpoints.h"
#include "stream/input/input.h"
#include "stream/threads/conveyor.h"

enum {
    /* How long results may lie in a sink's buffer while a live input never pauses. */
    LONGEST_UNFLUSHED_MS = 20
};

static oriel_status drain_stage(stage *one, oriel_error *err)
{
    if (one->ops->drain != NULL && !one->has_failed) {
        oriel_status status = one->ops->drain(one, err);
        one->has_failed = status != ORIEL_OK;
        ORI_TRY(status);
    }
    for (size_t i = 0; i < one->output_count; i++) {
        ORI_TRY(ori_conveyor_drain(one->outputs[i].conveyor, err));
    }
    return ORIEL_OK;
}

static oriel_status come_to_rest(graph *job, oriel_error *err)
{
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        ORI_TRY(drain_stage(one, err));
    }
    return ORIEL_OK;
}

/* What stages still hold came before the failure, so it goes out, and a failure in it is the first.
 */
static oriel_status salvage(graph *job, oriel_status status, oriel_error *err)
{
    job->is_failing = true;
    oriel_error earlier;
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        for (oriel_status drained; (drained = drain_stage(one, &earlier)) != ORIEL_OK;) {
            status = drained;
            *err = earlier;
        }
    }
    return status;
}

oriel_status ori_graph_flush(graph *job, oriel_status status, oriel_error *err)
{
    job->flushed_at_ms = job->now_ms;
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

/* Downstream first, so that a stage's own timers come before the results of those above it. */
static oriel_status tick_all(graph *job, oriel_error *err)
{
    for (stage *one = job->last_stage; one != NULL; one = one->previous) {
        bool has_sent = false;
        oriel_status status =
            one->ops->tick == NULL ? ORIEL_OK : one->ops->tick(one, &has_sent, err);
        one->has_failed = status != ORIEL_OK;
        ORI_TRY(status);
        ORI_TRY(has_sent ? come_to_rest(job, err) : ORIEL_OK);
    }
    return ORIEL_OK;
}

/* Returns whether the clock has moved. */
static bool begin_round(graph *job)
{
    int64_t before_ms = job->now_ms;
    job->now_ms = ori_max(ori_read_clock(job), job->rested_at_ms);
    job->patience_ms = ori_add_saturating(job->patience_ms, job->now_ms - job->rested_at_ms);
    job->rested_at_ms = job->now_ms;
    return job->now_ms != before_ms;
}

static void count_time_of_round(graph *job)
{
    job->rested_at_ms = ori_read_clock(job);
    const int64_t round_ms = job->rested_at_ms - job->now_ms;
    const int64_t counted_ms = ori_min(round_ms, LONGEST_ROUND_MS);
    const int64_t working_ms = ori_max(round_ms - job->round_in_sinks_ms, 0);
    job->patience_ms = ori_add_saturating(job->patience_ms, counted_ms);
    job->patience_in_sinks_ms += ori_max(counted_ms - working_ms, 0);
    job->round_in_sinks_ms = 0;
}

static void keep_failure(graph *job, oriel_status status, const oriel_error *failure)
{
    job->error = *failure;
    job->error.status = status;
    ori_graph_dismiss_crew(job);
    ori_checkpoints_settle(job);
}

typedef oriel_status (*job_fn)(graph *job, oriel_error *err);

/* For a job at rest. A failure becomes the job's. */
static oriel_status run_at_rest(graph *job, job_fn work, oriel_error *err)
{
    ORI_TRY(ori_graph_check(job, err));
    oriel_error failure;
    const oriel_status status = work(job, &failure);
    if (status != ORIEL_OK) {
        keep_failure(job, status, &failure);
    }
    return ori_graph_check(job, err);
}

/* `status` and `failure` say how the round went. Afterwards the job has its own error. */
static void end_round(graph *job, bool has_no_input, oriel_status status, oriel_error *failure)
{
    status = status == ORIEL_OK ? come_to_rest(job, failure) : status;
    status = status == ORIEL_OK ? status : salvage(job, status, failure);
    status = job->is_cut_short ? ORIEL_OK : status;
    const bool is_over = job->is_cut_short || ori_reading_has_ended(job);
    const bool is_overdue =
        job->has_waited && job->now_ms - job->flushed_at_ms >= LONGEST_UNFLUSHED_MS;
    if (status != ORIEL_OK || is_over || has_no_input || is_overdue) {
        status = ori_graph_flush(job, status, failure);
    }
    if (job->uses_clock) {
        count_time_of_round(job);
    }
    if (status != ORIEL_OK) {
        keep_failure(job, status, failure);
    } else if (is_over) {
        job->has_ended = true;
        ori_graph_dismiss_crew(job);
    }
    ori_graph_show_counters(job);
    if (job->has_ended) {
        (void)run_at_rest(job, ori_checkpoints_take_now, NULL);
    }
}

static oriel_status set_off(graph *job, const oriel_text *snapshot, oriel_error *err)
{
    ORI_TRY(ori_checkpoints_resume(job, err));
    if (snapshot != NULL) {
        ORI_TRY(ori_graph_load(job, *snapshot, err));
        ORI_TRY(ori_reading_resume(job, err));
    }
    job->now_ms = job->rested_at_ms = ori_read_clock(job);
    if (!ori_reading_start(job)) {
        return ori_fail_nomem(err);
    }
    job->has_started = true;
    job->has_ended = job->is_cut_short || ori_reading_has_ended(job);
    if (job->options.threads > 1 && !job->has_ended) {
        ORI_TRY(ori_crew_new(&job->mem, job->options.threads, &job->team, err));
    }
    ori_graph_show_counters(job);
    return ori_checkpoints_begin(job, err);
}

static oriel_status start(graph *job, const oriel_text *snapshot, oriel_error *err)
{
    if (ori_graph_check(job, NULL) == ORIEL_OK && !job->has_started && ori_graph_prepare(job)) {
        oriel_error failure;
        oriel_status status = set_off(job, snapshot, &failure);
        if (status != ORIEL_OK) {
            keep_failure(job, status, &failure);
        }
    }
    return ori_graph_check(job, err);
}

oriel_status ori_graph_start(graph *job, oriel_error *err)
{
    return start(job, NULL, err);
}

oriel_status ori_graph_restore(graph *job, oriel_text snapshot, oriel_error *err)
{
    ORI_TRY(ori_graph_check(job, err));
    if (ori_checkpoints_of(job) != NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a job with checkpoints resumes from its folder");
    }
    return job->has_started ? ori_fail(err, ORIEL_ERR_INVALID, "the job has started already")
                            : start(job, &snapshot, err);
}

static int64_t wake_time(const graph *job)
{
    int64_t wake_ms = ori_min(ori_advance_time(job), ori_checkpoints_wake_time(job));
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        wake_ms =
            one->ops->wake_time == NULL ? wake_ms : ori_min(wake_ms, one->ops->wake_time(one));
    }
    return wake_ms;
}

oriel_status ori_graph_step(graph *job, int64_t *wake_ms, oriel_error *err)
{
    *wake_ms = ORIEL_TIME_MAX;
    ORI_TRY(ori_graph_start(job, err));
    if (job->has_ended) {
        return ORIEL_OK;
    }
    (void)begin_round(job);
    oriel_error failure;
    bool has_more = false;
    oriel_status status = tick_all(job, &failure);
    status = status == ORIEL_OK ? ori_reading_pull(job, &has_more, &failure) : status;
    job->has_ticked = true;
    end_round(job, !has_more, status, &failure);
    ORI_TRY(run_at_rest(job, ori_checkpoints_tend, err));
    const int64_t looking_ms = ori_onlookers_tend(job);
    *wake_ms = job->has_ended ? ORIEL_TIME_MAX
               : has_more     ? ORIEL_TIME_MIN
                              : ori_min(wake_time(job), looking_ms);
    return ORIEL_OK;
}

static oriel_status listen_for_stop(graph *job, oriel_error *err)
{
    return ori_stop_request_listen(&job->stop, err);
}

static oriel_status come_to_stop(graph *job, oriel_error *err)
{
    ORI_TRY(ori_graph_flush(job, ORIEL_OK, err));
    return ori_checkpoints_take_now(job, err);
}

static oriel_status run_until_stopped(graph *job, oriel_error *err)
{
    while (!ori_stop_is_pending(&job->stop)) {
        int64_t wake_ms;
        ORI_TRY(ori_graph_step(job, &wake_ms, err));
        if (job->has_ended) {
            return ORIEL_OK;
        }
        oriel_error failure;
        if (wake_ms != ORIEL_TIME_MIN && ori_reading_wait(job, wake_ms, &failure) != ORIEL_OK) {
            keep_failure(job, failure.status, &failure);
        }
    }
    return run_at_rest(job, come_to_stop, err);
}

oriel_status ori_graph_run(graph *job, oriel_error *err)
{
    ORI_TRY(ori_graph_start(job, err));
    ORI_TRY(run_at_rest(job, listen_for_stop, err));
    const oriel_status status = job->has_ended ? ORIEL_OK : run_until_stopped(job, err);
    ori_stop_request_forget(&job->stop);
    return status;
}

void ori_graph_stop(graph *job)
{
    ori_stop_request_make(&job->stop);
}

oriel_status ori_graph_checkpoint(graph *job, oriel_error *err)
{
    ORI_TRY(ori_graph_start(job, err));
    job->has_unsaved_work |= !job->has_ended;
    return run_at_rest(job, ori_checkpoints_take_now, err);
}

void ori_graph_cut_short(graph *job)
{
    job->is_cut_short = job->has_unsaved_work = true;
}

bool ori_graph_was_cut_short(const graph *job)
{
    return job->is_cut_short;
}

bool ori_graph_has_ended(const graph *job)
{
    return job != NULL && job->has_ended;
}

oriel_status ori_graph_push(stream *input, size_t partition, const source *from, oriel_error *err)
{
    graph *job = input->maker->job;
    ORI_TRY(ori_graph_start(job, err));
    for (bool has_more = true; has_more;) {
        oriel_error failure;
        /* Rows often come one at a time, and within a millisecond nothing new is due. */
        bool needs_tick = job->uses_clock && (begin_round(job) || !job->has_ticked);
        job->has_ticked = true;
        oriel_status status = needs_tick ? tick_all(job, &failure) : ORIEL_OK;
        if (status == ORIEL_OK) {
            status = ori_reading_push(input, partition, from, &has_more, &failure);
        }
        end_round(job, false, status, &failure);
        ORI_TRY(ori_graph_check(job, err));
    }
    return ORIEL_OK;
}
