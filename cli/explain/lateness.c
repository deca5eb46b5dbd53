#include "explain/lateness.h"

#include <inttypes.h>

#include "base/dates.h"
#include "base/time_math.h"
#include "explain/misses.h"
#include "explain/order.h"
#include "stream/timing.h"
#include "window/definition.h"

#define YEAR_MS (INT64_C(365) * DAY_MS)

enum {
    /* A leap is out of the ordinary if it is this many times a window and the delay. */
    FAR = 10,
};

struct lateness {
    const stream *results;
    size_t index;
    int64_t delay_ms;
    bool is_computed; /* so the delay is not known, and counts as 0 */
    int64_t rows_before;
    size_t thread_count;
    misses each[];
};

/* A miss_fn. */
static void note_miss(void *user, size_t thread, const missed_row *row)
{
    lateness *watch = user;
    misses_add(&watch->each[thread], row, watch->delay_ms);
}

lateness *lateness_watch(stream *results, size_t thread_count, pool *store)
{
    lateness *watch = ori_pool_alloc(store, sizeof *watch + thread_count * sizeof(misses));
    if (watch != NULL) {
        watch->results = results;
        watch->thread_count = thread_count;
        ori_operator_watch_misses(results, note_miss, watch);
    }
    return watch;
}

/* Behind a union or a join, the advice is a delay for all tables. */
void lateness_begin(lateness *watch, const job_figures *figures, size_t index)
{
    watch->index = index;
    watch->rows_before = figures->operators.items[index].rows;
    const time_rule *own = ori_stream_time_rule(ori_operator_rows(watch->results));
    for (size_t i = 0; i < figures->partitions.count; i++) {
        const time_rule *time = own != NULL ? own : &figures->partitions.items[i].time;
        watch->delay_ms = ori_max(watch->delay_ms, time->delay_ms);
        watch->is_computed |= time->is_computed;
    }
}

int64_t lateness_count(const lateness *watch)
{
    int64_t count = 0;
    for (size_t i = 0; i < watch->thread_count; i++) {
        count += watch->each[i].late.total + watch->each[i].partly_late;
    }
    return count;
}

/* All that one explanation goes by. */
typedef struct evidence {
    const lateness *watch;
    const job_figures *figures;
    const operator_figures *op;
    misses missed;
    int64_t rows;
    int64_t late; /* may be fewer than `missed` has, which counts copies */
    bool is_running;
} evidence;

static int64_t distance(int64_t a, int64_t b)
{
    return ori_subtract_saturating(ori_max(a, b), ori_min(a, b));
}

static void add_count(explanation *why, const evidence *seen, int64_t count)
{
    add_cause(why, "%s of %s row%s%s (%s)", spell_count(count).text, spell_count(seen->rows).text,
              plural(seen->rows),
              seen->is_running               ? " so far"
              : seen->watch->rows_before > 0 ? " since resuming"
                                             : "",
              spell_share(count, seen->rows).text);
}

/* ---- Input that runs backwards ---- */

/* Positive if the run's rows go from its earliest time to its latest, and negative for the reverse.
 */
static int direction_of(const late_run *run)
{
    const int64_t span_ms = distance(run->earliest_ms, run->latest_ms);
    const bool is_straight =
        span_ms > 0 && distance(run->first.time_ms, run->last.time_ms) >= span_ms - span_ms / 10;
    return !is_straight ? 0 : run->first.time_ms < run->last.time_ms ? 1 : -1;
}

static bool explain_newest_first(const evidence *seen, explanation *why, const voice *speaker)
{
    const late_run *run = &seen->missed.longest;
    if (run->count < 3 || run->count < seen->rows / 2 || direction_of(run) >= 0) {
        return false;
    }
    add_cause(why, "the input runs newest first, so ");
    add_count(why, seen, seen->late);
    add_cause(why, " were late, and are in no result.");
    add_remedy(why, "%s", order_remedy(seen->figures, speaker));
    return true;
}

/* ---- A row from the far future ---- */

typedef struct culprit {
    const partition_figures *in;
    leap rise;
} culprit;

/* The nearest, since SQL may have moved the watermark to a wall clock. */
static culprit leap_to(const job_figures *figures, int64_t watermark_ms)
{
    culprit found = {0};
    for (size_t i = 0; i < figures->partitions.count * KEPT_LEAPS; i++) {
        const partition_figures *p = &figures->partitions.items[i / KEPT_LEAPS];
        const leap rise = p->course.leaps[i % KEPT_LEAPS];
        if (ori_leap_length(rise) > 0 &&
            (found.in == NULL ||
             distance(rise.to_ms, watermark_ms) < distance(found.rise.to_ms, watermark_ms))) {
            found = (culprit){p, rise};
        }
    }
    return found;
}

/* After a real pause the rows go on from the leap's end, though a straggler may come first. */
static bool has_gone_on_behind(const culprit *found, const late_run *run, int64_t gap_ms)
{
    const time_course *course = &found->in->course;
    return run->count >= 3 || course->last_ms < found->rise.to_ms - gap_ms / 2;
}

static bool explain_far_future(const evidence *seen, explanation *why, voice *speaker)
{
    const late_run *run = &seen->missed.longest;
    const culprit found = leap_to(seen->figures, run->watermark_ms);
    const int64_t gap_ms = distance(run->watermark_ms, run->first.time_ms);
    const bool is_first_row = found.rise.from_ms == ORIEL_TIME_MIN;
    if (found.in == NULL || run->count < seen->missed.late.total / 4 ||
        distance(found.rise.to_ms, run->watermark_ms) > ori_min(gap_ms / 2, DAY_MS) ||
        gap_ms / FAR < ori_add_saturating(seen->op->window_ms, seen->watch->delay_ms) ||
        ori_leap_length(found.rise) < (uint64_t)gap_ms / 2 ||
        (!is_first_row && ori_leap_length(found.rise) / 2 > (uint64_t)gap_ms) ||
        (is_first_row && direction_of(run) <= 0 &&
         distance(run->watermark_ms, run->latest_ms) <
             distance(run->earliest_ms, run->latest_ms)) ||
        !has_gone_on_behind(&found, run, gap_ms)) {
        return false;
    }
    const int64_t time_ms =
        ori_add_saturating(found.rise.to_ms, ori_watermark_lag(&found.in->time));
    add_cause(why, "the row at %s:%" PRId64 " has the time %s, far ahead of the rows after it",
              found.in->name, found.rise.line - found.in->counts_offsets,
              voice_time(speaker, time_ms).text);
    add_cause(why, "%s",
              run->count < seen->missed.late.total ? ". For this and other causes, " : ", so ");
    add_count(why, seen, seen->late);
    add_cause(why, " %s late, and %s in no result.", was_or_were(seen->late),
              is_or_are(seen->late));
    const int64_t limit_ms = ori_min(round_delay(round_delay_index(gap_ms / 4)), DAY_MS);
    const int64_t given_ms = speaker->terms.max_jump_ms;
    if (given_ms != 0 && given_ms <= limit_ms) {
        add_remedy(why,
                   "--max-jump let it pass, since more rows like it came next. Mend their times.");
    } else {
        add_remedy(why, "--max-jump %s rejects a lone row like this, and lets a real pause pass.",
                   spell_duration(limit_ms).text);
    }
    return true;
}

/* ---- Disorder ---- */

static void add_delay(explanation *why, const evidence *seen, const voice *speaker,
                      int64_t delay_ms)
{
    add_remedy(why, "%s%s", seen->watch->is_computed ? "a further " : "",
               voice_delay(speaker, delay_ms).text);
}

/* Ends a sentence on the delay, which is counted from a watermark that the clock may have moved. */
static void end_advice(explanation *why, const voice *speaker)
{
    add_remedy(why, "%s",
               speaker->terms.advance_after_ms == 0
                   ? "."
                   : ", unless --advance-after had moved time on in a pause: then make that "
                     "longer.");
}

static void advise_delays(const evidence *seen, explanation *why, const voice *speaker)
{
    const delay_tally *late = &seen->missed.late;
    const int64_t most_ms = delay_tally_enough(late, seen->rows / 1000);
    const int64_t all_ms = delay_tally_enough(late, 0);
    add_remedy(why, "%s", either(speaker, "", "In the WATERMARK, "));
    if (most_ms > seen->watch->delay_ms && most_ms < all_ms) {
        const bool is_exact =
            seen->late == late->total &&
            ori_stream_definition(seen->watch->results)->windows.kind == WINDOWS_GRID;
        add_delay(why, seen, speaker, most_ms);
        add_remedy(why, " would have kept 99.9%% (losing %s%s), and ", is_exact ? "" : "at most ",
                   spell_count(delay_tally_lost(late, most_ms)).text);
        add_delay(why, seen, speaker, all_ms);
        add_remedy(why, " all of them");
    } else {
        add_delay(why, seen, speaker, all_ms);
        add_remedy(why, " would have kept all of them");
    }
    end_advice(why, speaker);
    if (!speaker->terms.writes_late_rows) {
        add_remedy(why, " --late FILE collects late rows.");
    }
}

/* Such as a zero for a missing time. The delay that keeps it would hold all results back. */
static bool has_stray_old_time(const evidence *seen)
{
    int64_t earliest_ms = ORIEL_TIME_MAX;
    int64_t latest_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; i < seen->figures->partitions.count; i++) {
        const time_course *course = &seen->figures->partitions.items[i].course;
        earliest_ms = course->has_rows ? ori_min(earliest_ms, course->first_ms) : earliest_ms;
        latest_ms = course->has_rows ? ori_max(latest_ms, course->last_ms) : latest_ms;
    }
    const int64_t shortfall_ms = seen->missed.longest_shortfall_ms;
    return shortfall_ms > YEAR_MS &&
           shortfall_ms / FAR > ori_subtract_saturating(latest_ms, earliest_ms);
}

static void explain_disorder(const evidence *seen, explanation *why, const voice *speaker)
{
    add_count(why, seen, seen->late);
    add_cause(why, " %s late, by up to %s, and %s in no result.", was_or_were(seen->late),
              spell_about(seen->missed.longest_shortfall_ms).text, is_or_are(seen->late));
    if (has_stray_old_time(seen)) {
        add_cause(why,
                  " A time so far before the rest is likely wrong, and no reason for a delay.");
    }
    advise_delays(seen, why, speaker);
}

static void explain_partly_late(const evidence *seen, explanation *why, const voice *speaker)
{
    const misses *missed = &seen->missed;
    add_count(why, seen, missed->partly_late);
    add_cause(why, " came after the first of %s windows had closed, and %s missing from %s.",
              missed->partly_late == 1 ? "its" : "their", is_or_are(missed->partly_late),
              "the results that were out");
    add_remedy(why, "%s", either(speaker, "", "In the WATERMARK, "));
    add_delay(why, seen, speaker, round_delay(round_delay_index(missed->whole_delay_ms)));
    add_remedy(why, " would have put every row in all of its windows");
    end_advice(why, speaker);
}

static explanation new_explanation(const evidence *seen)
{
    explanation why = {"", ""};
    if (seen->figures->operators.count > 1) {
        add_cause(&why, "in the step %s, ", ori_quote_string(seen->op->name).text);
    }
    return why;
}

void lateness_explain(const lateness *watch, const job_figures *figures, int64_t most_late,
                      bool is_running, voice *speaker)
{
    const operator_figures *op = &figures->operators.items[watch->index];
    evidence seen = {watch, figures, op, .rows = op->rows - watch->rows_before,
                     .is_running = is_running};
    misses_merge(&seen.missed, watch->each, watch->thread_count);
    seen.late = ori_min(seen.missed.late.total, most_late);
    if (seen.late < seen.missed.late.total) {
        seen.rows = ori_min(seen.rows, figures->counts.read);
    }
    bool has_one_cause = false;
    if (seen.late > 0) {
        explanation why = new_explanation(&seen);
        has_one_cause =
            explain_newest_first(&seen, &why, speaker) || explain_far_future(&seen, &why, speaker);
        if (!has_one_cause) {
            explain_disorder(&seen, &why, speaker);
        }
        voice_say(speaker, &why);
    }
    if (seen.missed.partly_late > 0 && !has_one_cause) {
        explanation why = new_explanation(&seen);
        explain_partly_late(&seen, &why, speaker);
        voice_say(speaker, &why);
    }
}
