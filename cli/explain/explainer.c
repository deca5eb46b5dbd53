#include "explain/explainer.h"

#include "base/clock.h"
#include "base/time_math.h"
#include "explain/order.h"
#include "explain/state.h"
#include "explain/units.h"
#include "progress.h"
#include "signals.h"
#include "stream/onlookers.h"
#include "window/definition.h"

enum {
    LOOKING_PERIOD_MS = 100,
    /* A live job gathers late rows for this long before it speaks of them. */
    GATHERING_MS = 2000,
};

static oriel_status note_lone_row(void *user, size_t partition, const chunk *row, oriel_error *err)
{
    (void)partition, (void)err;
    explainer *self = user;
    const source *from = ori_partition_source(self->job, (size_t)row->partitions[0]);
    if (self->first_lone.source_name == NULL) {
        self->first_lone = (lone_row){from->name, row->lines[0] - from->counts_offsets};
    }
    return ORIEL_OK;
}

jump_limit explainer_jump_limit(explainer *self, int64_t most_ms)
{
    return (jump_limit){most_ms, note_lone_row, self};
}

/* Without memory there is nothing to go by, and the job goes on unexplained. */
static bool read_figures(explainer *self)
{
    if (!ori_figures_read(self->job, &self->figures)) {
        return false;
    }
    if (self->count != NULL) {
        self->figures.counts = self->count(self->count_user);
    }
    return true;
}

/* Times in the wrong unit are the cause of whatever else they bring about. */
static void explain_misses(explainer *self, operator_watch *op, bool is_running)
{
    const int64_t count = op->late == NULL ? 0 : lateness_count(op->late);
    if (count > op->told_misses && !self->has_told_of_unit) {
        lateness_explain(op->late, &self->figures, self->figures.counts.late - self->late_before,
                         is_running, &self->speaker);
        op->told_misses = count;
    }
}

static void explain_lost_rows(explainer *self)
{
    self->has_told_of_lone_rows =
        self->has_told_of_lone_rows ||
        explain_lone_rows(&self->figures, self->first_lone, &self->speaker);
    for (size_t i = 0; i < self->operators.count; i++) {
        operator_watch *op = &self->operators.items[i];
        op->has_told_of_gaps = op->has_told_of_gaps ||
                               explain_rows_between_windows(
                                   op->results, &self->figures.operators.items[i], &self->speaker);
    }
}

static void explain_unit(explainer *self)
{
    self->has_told_of_unit =
        self->has_told_of_unit || explain_wrong_unit(&self->figures, &self->speaker);
}

/* What a job that ends soon says at its end, one that goes on says once meanwhile. */
static int64_t explain_while_live(explainer *self, int64_t now_ms)
{
    const int64_t left_ms = ori_max(GATHERING_MS - (now_ms - self->waits.began_ms),
                                    time_until_live(&self->waits, &self->figures, now_ms));
    if (left_ms > 0) {
        return left_ms;
    }
    explain_lost_rows(self);
    int64_t sleep_ms = INT64_MAX;
    for (size_t i = 0; i < self->operators.count; i++) {
        operator_watch *op = &self->operators.items[i];
        if (op->late == NULL || op->told_misses > 0 || lateness_count(op->late) == 0) {
            continue;
        }
        op->first_miss_ms = op->first_miss_ms == 0 ? now_ms : op->first_miss_ms;
        if (now_ms - op->first_miss_ms >= GATHERING_MS) {
            explain_misses(self, op, true);
        } else {
            sleep_ms = ori_min(sleep_ms, op->first_miss_ms + GATHERING_MS - now_ms);
        }
    }
    return sleep_ms;
}

/* A rest_fn. */
static int64_t look(void *user, const graph *job)
{
    explainer *self = user;
    if (signals_take_state_request() && read_figures(self)) {
        progress_make_way();
        print_state(&self->figures, &self->speaker);
    }
    const int64_t now_ms = ori_steady_ms();
    if (ori_graph_has_ended(job) || self->speaker.to.warn == NULL) {
        return INT64_MAX;
    }
    if (now_ms < self->next_look_ms) {
        return self->next_look_ms - now_ms;
    }
    self->next_look_ms = now_ms + LOOKING_PERIOD_MS;
    if (!read_figures(self)) {
        return INT64_MAX;
    }
    const int64_t waiting_ms =
        explain_waiting(&self->waits, job, &self->figures, now_ms, &self->speaker);
    if (now_ms > self->waits.began_ms) {
        explain_unit(self);
    }
    const int64_t sleep_ms = ori_min(waiting_ms, explain_while_live(self, now_ms));
    return ori_min(sleep_ms, progress_show(&self->figures, now_ms, &self->speaker));
}

oriel_status explainer_watch(explainer *self, const watched_job *given, oriel_error *err)
{
    explainer_free(self);
    *self = (explainer){.speaker = {.terms = given->terms, .to = given->to},
                        .job = given->job,
                        .count = given->count,
                        .count_user = given->user};
    for (stream *results = NULL; (results = ori_next_operator(given->job, results)) != NULL;) {
        const definition *def = ori_stream_definition(results);
        const bool can_be_late = !ori_is_process_function(def) && def->domain == ORIEL_EVENT_TIME;
        const operator_watch op = {
            results, .late = can_be_late
                                 ? lateness_watch(results, given->thread_count, &self->store)
                                 : NULL};
        if ((can_be_late && op.late == NULL) ||
            !ori_pool_push(&self->store, &self->operators, op)) {
            return ori_fail_nomem(err);
        }
    }
    ori_graph_at_each_rest(given->job, look, self);
    return ORIEL_OK;
}

void explainer_begin(explainer *self)
{
    const bool has_figures = read_figures(self);
    self->late_before = self->figures.counts.late;
    for (size_t i = 0; has_figures && i < self->operators.count; i++) {
        if (self->operators.items[i].late != NULL) {
            lateness_begin(self->operators.items[i].late, &self->figures, i);
        }
    }
}

void explainer_conclude(explainer *self)
{
    /* How far a job had read when LIMIT stopped it depends on the threads. */
    if (ori_graph_was_cut_short(self->job) || !read_figures(self)) {
        return;
    }
    explain_unit(self);
    for (size_t i = 0; i < self->operators.count; i++) {
        explain_misses(self, &self->operators.items[i], false);
    }
    explain_lost_rows(self);
    explain_falling_times(&self->figures, &self->speaker);
    for (size_t i = 0; ori_graph_has_ended(self->job) && i < self->operators.count; i++) {
        explain_open_windows(self->operators.items[i].results, &self->figures.operators.items[i],
                             &self->speaker);
    }
}

void explainer_free(explainer *self)
{
    ori_figures_free(&self->figures);
    waiting_free(&self->waits);
    ori_pool_free(&self->store);
}
