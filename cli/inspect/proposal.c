#include "inspect/proposal.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/time_math.h"
#include "inspect/name_hints.h"
#include "inspect/naming.h"
#include "number_times.h"

enum {
    ROWS_PER_LOST_ROW = 1000,
    MOST_WINDOWS = 400,
    FEWEST_ROWS_PER_WINDOW = 2,
    FEWEST_ROWS_IN_NO_ORDER = 100,
    MOST_VALUES_OF_NUMERIC_KEY = 20,
    STEPS_PER_STEP_BACK = 10,
    ROWS_PER_SCATTERED_ROW = 8,
};

/* ---- The time ---- */

bool holds_times(const column *one)
{
    const time_reading *reading = one->time.best;
    if (reading == NULL || reading->times.rows == 0) {
        return false;
    }
    const timeline *times = &reading->times;
    const bool has_direction = STEPS_PER_STEP_BACK * ori_min(times->rises, times->falls) <
                               ori_max(times->rises, times->falls);
    const bool has_name = name_has_hint(one->name, HINTS_AT_TIME);
    /* Many a count or id lies among a spreadsheet's days. */
    const bool has_signs =
        reading->format.spelling == SPELLING_SHEET_DAYS
            ? has_name && has_direction
            : has_name || (has_direction && !name_has_hint(one->name, HINTS_AT_CODE));
    return one->trial.is_named ||
           (times->rows > reading->unread.count && (!reading->is_of_numbers || has_signs));
}

bool is_unread_time(const column *one)
{
    return can_be_read(one) && !holds_times(one) && one->holds != HOLDS_NOTHING &&
           name_has_hint(one->name, HINTS_AT_ONLY_TIME);
}

/* Many rows are behind by half of the range, as they are if sorted by something else. */
static arrival_order order_of(const timeline *times)
{
    const int64_t span_ms = span_of(timeline_spread(times).usual);
    const bool is_scattered =
        delay_tally_enough(&times->behind, times->rows / ROWS_PER_SCATTERED_ROW) > span_ms / 2;
    const bool ends_earliest =
        ori_subtract_saturating(times->first_ms, times->previous_ms) > span_ms - span_ms / 10;
    if (times->falls > 1 && (times->falls > STEPS_PER_STEP_BACK * times->rises ||
                             (is_scattered && ends_earliest && times->falls > times->rises))) {
        return NEWEST_FIRST;
    }
    return is_scattered ? IN_NO_ORDER : ROUGHLY_IN_ORDER;
}

static int merit_as_time(const column *one, int64_t rows)
{
    const timeline *times = &one->time.best->times;
    return 8 * one->trial.is_named + 4 * (times->rows >= rows - rows / 10) +
           2 * name_has_hint(one->name, HINTS_AT_EVENT_TIME) + (order_of(times) != IN_NO_ORDER);
}

static bool is_likelier_time(const column *one, const column *other, int64_t rows)
{
    const int lead = merit_as_time(one, rows) - merit_as_time(other, rows);
    /* A time of day says more than a date. */
    return lead != 0 ? lead > 0 : one->values.distinct > 2 * other->values.distinct;
}

static const column *choose_time(const survey *found)
{
    const column *best = NULL;
    for (size_t i = 0; i < found->columns.all.count; i++) {
        const column *one = found->columns.all.items[i];
        if (can_be_read(one) && holds_times(one) &&
            (best == NULL || is_likelier_time(one, best, found->rows))) {
            best = one;
        }
    }
    return best;
}

/* Dates do not get windows of a minute, since most of those would be empty. */
static const window_losses *choose_windows(const column *time, int64_t span_ms)
{
    const timeline *times = &time->time.best->times;
    const int64_t most =
        ori_min(ori_min(MOST_WINDOWS, times->rows / FEWEST_ROWS_PER_WINDOW), time->values.distinct);
    const window_losses *one = times->windows;
    while (one + 1 < times->windows + times->window_count &&
           (span_ms == 0 || span_ms / one->size_ms > most)) {
        one++;
    }
    return one;
}

/* Unless the user has fixed the windows, the delay is one that suits any. */
static void choose_delay(proposal *job, int64_t span_ms)
{
    const timeline *times = &job->reading->times;
    const delay_tally *needs = times->window_count == 1 ? &job->windows->late : &times->behind;
    job->delay_ms =
        delay_tally_enough(needs, times->rows / ROWS_PER_LOST_ROW + job->spread.early_strays.rows);
    const arrival_order order = order_of(times);
    if (order != NEWEST_FIRST && job->spread.late_strays.rows > 0 && job->delay_ms > span_ms) {
        job->order = LED_ASTRAY;
    } else if (order == NEWEST_FIRST || times->rows >= FEWEST_ROWS_IN_NO_ORDER) {
        job->order = order;
    }
    if (job->order != ROUGHLY_IN_ORDER) {
        job->delay_ms = delay_tally_enough(&times->behind, 0);
    }
}

bool starts_with_a_row(const survey *found)
{
    bool does = false;
    for (size_t i = 0; i < found->columns.all.count && found->first->header.line.length > 0; i++) {
        const column *one = found->columns.all.items[i];
        if (holds_times(one) && !one->trial.is_named) {
            time_format format = one->time.best->format;
            int64_t time_ms;
            does |= ori_parse_time(&format, one->name, &time_ms) &&
                    (!is_number(one->name) || is_plausible_time(time_ms));
        }
    }
    return does;
}

/* ---- Keys and the measure ---- */

static bool is_plain_value(const column *one)
{
    return can_be_read(one) && !holds_times(one) && !is_unread_time(one) &&
           !is_name_of_bound(one->name.bytes);
}

static bool may_be_key(const column *one, int64_t rows)
{
    const int64_t distinct = one->values.distinct;
    const bool is_label =
        one->holds == HOLDS_TEXT || one->holds == HOLDS_BOOLEANS ||
        (one->holds == HOLDS_INTEGERS &&
         (name_has_hint(one->name, HINTS_AT_CODE) ||
          (distinct <= MOST_VALUES_OF_NUMERIC_KEY && !name_has_hint(one->name, HINTS_AT_MEASURE))));
    return is_plain_value(one) && is_label && quote_in_list(one->name.bytes) != NULL &&
           distinct >= 2 && 2 * distinct <= one->profile.present && 2 * one->profile.present > rows;
}

/* A good key is text that nearly all rows have, and that spreads them. */
static int merit_as_key(const column *one, int64_t rows)
{
    const int64_t nearly_all = rows - rows / 10;
    const bool spreads =
        one->profile.present >= nearly_all && one->values.commonest[0].count < nearly_all;
    return 2 * spreads + (one->holds == HOLDS_TEXT);
}

static bool is_likelier_key(const column *one, const column *other, int64_t rows)
{
    const int lead = merit_as_key(one, rows) - merit_as_key(other, rows);
    return lead != 0 ? lead > 0 : one->values.distinct < other->values.distinct;
}

static void offer_key(proposal *job, const column *one, int64_t rows)
{
    size_t rank = job->key_count;
    job->key_count += job->key_count < MOST_KEYS;
    for (; rank > 0 && is_likelier_key(one, job->keys[rank - 1], rows); rank--) {
        if (rank < MOST_KEYS) {
            job->keys[rank] = job->keys[rank - 1];
        }
    }
    if (rank < MOST_KEYS) {
        job->keys[rank] = one;
    }
}

/* 0 for a column that makes none. It must make no row a bad one. */
static int merit_as_measure(const survey *found, const column *one)
{
    const bool has_numbers = one->holds == HOLDS_INTEGERS || one->holds == HOLDS_NUMBERS;
    const bool is_sound = one->mark != MARK_UNKNOWN &&
                          profile_numbers(&one->profile, one->mark)->others.count == 0 &&
                          (one->mark == MARK_POINT || !found->has_json);
    if (!has_numbers || !is_sound || !is_plain_value(one) ||
        name_has_hint(one->name, HINTS_AT_CODE)) {
        return 0;
    }
    return name_has_hint(one->name, HINTS_AT_MEASURE) ? 2 : one->holds == HOLDS_NUMBERS;
}

static void choose_values(const survey *found, proposal *job)
{
    int best_merit = 0;
    for (size_t i = 0; i < found->columns.all.count; i++) {
        const column *one = found->columns.all.items[i];
        if (may_be_key(one, found->rows)) {
            offer_key(job, one, found->rows);
        }
        const int merit = merit_as_measure(found, one);
        if (merit > best_merit) {
            best_merit = merit;
            job->measure = one;
        }
    }
}

/* A job overwrites its outputs. */
static void name_rejects(proposal *job)
{
    (void)snprintf(job->rejects, sizeof job->rejects, "rejects.csv");
    for (int number = 2; lstat(job->rejects, &(struct stat){0}) == 0; number++) {
        (void)snprintf(job->rejects, sizeof job->rejects, "rejects-%d.csv", number);
    }
}

proposal propose(const survey *found)
{
    proposal job = {.time = choose_time(found), .bad_rows = found->malformed_rows};
    choose_values(found, &job);
    name_rejects(&job);
    if (job.time == NULL) {
        return job;
    }
    job.reading = job.time->time.best;
    const timeline *times = &job.reading->times;
    job.bad_rows += found->rows - times->rows;
    job.spread = timeline_spread(times);
    const int64_t span_ms = span_of(job.spread.usual);
    job.windows = choose_windows(job.time, span_ms);
    choose_delay(&job, span_ms);
    return job;
}
