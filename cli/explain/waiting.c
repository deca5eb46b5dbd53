#include "explain/waiting.h"

#include <time.h>

#include "base/clock.h"
#include "base/time_math.h"
#include "stream/onlookers.h"
#include "stream/timing.h"
#include "window/definition.h"

enum {
    PATIENCE_MS = 3000,
    /* A pipe that is slower than this is being written as things happen, and not from a file. */
    LIVE_ROWS_PER_MS = 10,
    /* An input whose rows keep coming holds the others back if it is this many windows behind. */
    FAR_BEHIND = 10,
    MOST_BLAMED = 3,
};

/* One look at a job. */
typedef struct scene {
    waiting *watch;
    const job_figures *figures;
    const operator_figures *op;
    const partition_figures *holder;
    partition_watch *of_holder;
    int64_t now_ms;
    voice *speaker;
} scene;

static void note(change *last, int64_t count, int64_t now_ms)
{
    *last = count == last->count ? *last : (change){count, now_ms};
}

const partition_figures *watermark_holder(const job_figures *figures)
{
    const partition_figures *holder = NULL;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        const bool counts = !p->has_ended && !p->is_idle && p->time.source == TIME_COLUMN;
        if (counts && (holder == NULL || p->watermark_ms < holder->watermark_ms)) {
            holder = p;
        }
    }
    return holder;
}

void describe_wait(explanation *why, const partition_figures *holder, const operator_figures *op,
                   voice *speaker)
{
    if (op->watermark_ms == ORIEL_TIME_MIN) {
        add_cause(why, "There is no watermark yet");
    } else {
        add_cause(why, "The watermark stands at %s",
                  voice_window_time(speaker, op->watermark_ms).text);
    }
    if (op->due_ms != ORIEL_TIME_MAX && holder != NULL && !holder->lacks_watermarks) {
        const int64_t needed_ms = ori_add_saturating(op->due_ms, ori_watermark_lag(&holder->time));
        add_cause(why, ", and the next window waits for a row of %s or later",
                  voice_window_time(speaker, needed_ms).text);
    }
    add_cause(why, ".");
}

/* ---- Windows that only the end of the input closes ---- */

bool is_endless(const job_figures *figures)
{
    bool found = false;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        found |= figures->partitions.items[i].is_endless;
    }
    return found;
}

static bool is_waiting_for_input(const job_figures *figures)
{
    bool found = false;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        found |= figures->partitions.items[i].is_quiet && !figures->partitions.items[i].has_ended;
    }
    return found;
}

static bool trickles(const waiting *watch, int64_t now_ms)
{
    return watch->rows.count < (now_ms - watch->began_ms) * LIVE_ROWS_PER_MS;
}

int64_t time_until_live(const waiting *watch, const job_figures *figures, int64_t now_ms)
{
    if (!is_waiting_for_input(figures)) {
        return INT64_MAX;
    }
    return is_endless(figures) || trickles(watch, now_ms)
               ? 0
               : PATIENCE_MS - (now_ms - watch->rows.at_ms);
}

static int64_t explain_no_watermarks(const scene *now)
{
    waiting *watch = now->watch;
    if (watch->has_told_of_no_watermarks || now->op->open_windows == 0 || now->op->results > 0) {
        return INT64_MAX;
    }
    if (!is_endless(now->figures)) {
        const int64_t since_ms = trickles(watch, now->now_ms) ? watch->began_ms : watch->rows.at_ms;
        const int64_t left_ms = PATIENCE_MS - (now->now_ms - since_ms);
        if (!is_waiting_for_input(now->figures) || left_ms > 0) {
            return left_ms > 0 ? left_ms : INT64_MAX;
        }
    }
    explanation why = {"", ""};
    if (now->op->has_timed_windows) {
        add_cause(&why,
                  "nothing fires while this live input is open: with no --delay, windows close "
                  "only when it ends.");
        add_remedy(&why, "Give --delay: 0s for rows that come in order, or else how far out of "
                         "order they may be.");
    } else {
        add_cause(&why, "nothing fires while this live input is open: a global window fires only "
                        "when it ends.");
        add_remedy(&why, "--trigger 'every 10s clock' gives results meanwhile.");
    }
    voice_say(now->speaker, &why);
    watch->has_told_of_no_watermarks = true;
    return INT64_MAX;
}

/* ---- One input that holds the others back ---- */

/* How far the foremost of the others is ahead. One whose rows lie unread may be any way ahead. */
static int64_t lead_of_others(const scene *now)
{
    const bool is_stalled = now->now_ms - now->watch->rows.at_ms >= PATIENCE_MS;
    int64_t lead_ms = 0;
    for (size_t i = 0; i < now->figures->partitions.count; i++) {
        const partition_figures *p = &now->figures->partitions.items[i];
        if (p != now->holder && !p->has_ended && p->time.source == TIME_COLUMN) {
            const bool lies_unread = is_stalled && !p->is_quiet && !p->is_endless;
            lead_ms =
                ori_max(lead_ms, lies_unread ? INT64_MAX
                                             : ori_subtract_saturating(p->watermark_ms,
                                                                       now->holder->watermark_ms));
        }
    }
    return lead_ms;
}

static bool would_fire_without_holder(const scene *now)
{
    const int64_t lead_ms = lead_of_others(now);
    return lead_ms == INT64_MAX ||
           (lead_ms > 0 && now->op->due_ms != ORIEL_TIME_MAX &&
            lead_ms >= ori_subtract_saturating(now->op->due_ms, now->op->watermark_ms));
}

static void blame_holder(const scene *now, bool is_silent)
{
    explanation why = {"", ""};
    add_cause(&why, "nothing fires, because %s holds the watermark back: ", now->holder->name);
    if (!is_silent) {
        add_cause(&why, "its times are %s behind another input's. ",
                  spell_about(lead_of_others(now)).text);
        add_remedy(&why, "Check the clock of whatever writes it, or give it a job of its own.");
    } else {
        add_cause(&why, "it has had no row%s. ", now->holder->rows == 0 ? "" : " for a while");
        add_remedy(
            &why,
            "With --idle 30s, the other inputs go on without one that is quiet for that long.");
    }
    describe_wait(&why, now->holder, now->op, now->speaker);
    voice_say(now->speaker, &why);
    now->of_holder->is_blamed = true;
    now->watch->blamed_count++;
}

static int64_t explain_holder(const scene *now)
{
    const waiting *watch = now->watch;
    const bool has_all_fired =
        now->speaker->terms.advance_after_ms != 0 && now->op->open_windows == 0;
    if (has_all_fired || now->of_holder->is_blamed || watch->blamed_count == MOST_BLAMED) {
        return INT64_MAX;
    }
    const int64_t left_ms = PATIENCE_MS - (now->now_ms - now->of_holder->rows.at_ms);
    if (left_ms <= 0 && now->speaker->terms.idle_ms == 0) {
        blame_holder(now, true);
    } else if (left_ms > 0 && now->now_ms - watch->results.at_ms >= 2 * PATIENCE_MS &&
               lead_of_others(now) < INT64_MAX &&
               lead_of_others(now) / FAR_BEHIND > ori_max(now->op->window_ms, PATIENCE_MS)) {
        blame_holder(now, false);
    }
    return left_ms > 0 ? left_ms : INT64_MAX;
}

/* ---- Silence ---- */

/* For rows that carry the present time: how long the next window is not even due. */
static int64_t time_until_due(const scene *now, const partition_figures *rule)
{
    const int64_t lag_ms = ori_watermark_lag(&rule->time);
    const int64_t left_ms =
        ori_subtract_saturating(ori_add_saturating(now->op->due_ms, lag_ms),
                                voice_operator_time(now->speaker, ori_system_ms()));
    return ori_subtract_saturating(left_ms, PATIENCE_MS) >
                   ori_add_saturating(now->op->window_ms, lag_ms)
               ? INT64_MIN
               : ori_add_saturating(left_ms, PATIENCE_MS);
}

/* Silence is only worth a word when a window is overdue: by the times of the rows if they are the
 * clock's, and once results have come, by the window's length. */
static int64_t explain_silence(const scene *now)
{
    waiting *watch = now->watch;
    const operator_figures *op = now->op;
    if (watch->has_told_of_silence || op->open_windows == 0 || op->due_ms == ORIEL_TIME_MAX ||
        now->speaker->terms.advance_after_ms != 0) {
        return INT64_MAX;
    }
    const int64_t usual_ms =
        op->results == 0
            ? 0
            : ori_max(op->window_ms, ori_subtract_saturating(op->due_ms, op->watermark_ms));
    const int64_t quiet_ms = now->now_ms - watch->rows.at_ms;
    const partition_figures *rule =
        now->holder != NULL ? now->holder : now->figures->partitions.items;
    const int64_t left_ms =
        ori_max(ori_add_saturating(usual_ms, PATIENCE_MS - quiet_ms), time_until_due(now, rule));
    if (left_ms > 0) {
        return left_ms;
    }
    explanation why = {"", ""};
    add_cause(&why,
              "nothing fires, because no row has come for %s, and only rows move event time on. ",
              spell_about(quiet_ms - quiet_ms % 1000).text);
    describe_wait(&why, rule, op, now->speaker);
    if (rule->held_rows > 0) {
        add_cause(&why, " --max-jump holds back %s row%s, until more come.",
                  spell_count(rule->held_rows).text, plural(rule->held_rows));
    }
    if (now->holder != NULL && now->figures->partitions.count > 1) {
        add_cause(&why, " Furthest behind is %s.", now->holder->name);
    }
    add_remedy(&why, "With --advance-after 30s, the clock closes windows once all input is quiet "
                     "for that long.");
    voice_say(now->speaker, &why);
    watch->has_told_of_silence = true;
    return INT64_MAX;
}

/* ---- Looking ---- */

static bool note_changes(waiting *watch, const job_figures *figures, int64_t now_ms)
{
    if (!watch->has_begun) {
        watch->has_begun = true;
        watch->began_ms = watch->rows.at_ms = watch->results.at_ms = now_ms;
    }
    note(&watch->rows, figures->counts.read, now_ms);
    note(&watch->results, figures->counts.results, now_ms);
    for (size_t i = 0; i < figures->partitions.count; i++) {
        if (i == watch->partitions.count &&
            !ori_array_push(&watch->mem, &watch->partitions,
                            ((partition_watch){{0, now_ms}, false}))) {
            return false;
        }
        note(&watch->partitions.items[i].rows, figures->partitions.items[i].rows, now_ms);
    }
    return true;
}

static bool fires_only_at_the_end(const definition *def)
{
    return !ori_is_process_function(def) && def->windows.kind == WINDOWS_GLOBAL &&
           def->triggers[0].kind == TRIGGER_AT_END && def->trigger_count == 1;
}

static int64_t explain_operator(const scene *now, const definition *def)
{
    const partition_figures *holder = now->holder;
    const bool has_windows_to_close = now->op->has_timed_windows && now->op->waits_for_watermarks;
    if (fires_only_at_the_end(def) ||
        (has_windows_to_close && now->figures->partitions.items[0].lacks_watermarks)) {
        return explain_no_watermarks(now);
    }
    /* One that is not quiet has rows on their way, or has lost its broker and has said so. */
    if (!has_windows_to_close || !is_waiting_for_input(now->figures) ||
        (holder != NULL && !holder->is_quiet) ||
        (holder == NULL && now->speaker->terms.idle_ms == 0)) {
        return INT64_MAX;
    }
    if (holder != NULL && would_fire_without_holder(now)) {
        return explain_holder(now);
    }
    /* Rows that lie unread count only once the job has stalled. */
    const int64_t stall_ms = PATIENCE_MS - (now->now_ms - now->watch->rows.at_ms);
    const bool may_stall = now->figures->partitions.count > 1 && stall_ms > 0;
    return ori_min(explain_silence(now), may_stall ? stall_ms : INT64_MAX);
}

int64_t explain_waiting(waiting *watch, const graph *job, const job_figures *figures,
                        int64_t now_ms, voice *speaker)
{
    if (!note_changes(watch, figures, now_ms)) {
        return INT64_MAX;
    }
    const partition_figures *holder = watermark_holder(figures);
    scene now = {watch,
                 figures,
                 figures->operators.items,
                 holder,
                 holder == NULL ? NULL
                                : &watch->partitions.items[holder - figures->partitions.items],
                 now_ms,
                 speaker};
    int64_t sleep_ms = INT64_MAX;
    for (const stream *results = NULL; (results = ori_next_operator(job, results)) != NULL;
         now.op++) {
        sleep_ms = ori_min(sleep_ms, explain_operator(&now, ori_stream_definition(results)));
    }
    return sleep_ms;
}

void waiting_free(waiting *watch)
{
    ori_array_free(&watch->mem, &watch->partitions);
}
