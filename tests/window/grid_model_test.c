/*
 * Months, time zones and filling against a plain model, on seeded random streams. The model lists
 * every window, takes its months from libc, and works in instants where the operator works in local
 * time.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/dates.h"
#include "base/error.h"
#include "window/feeding.h"

enum {
    KEYS = 4,
    MOST_WINDOWS = 4000,
    ROWS = 60,
};

/* Where the windows of a job lie, in months or milliseconds. */
typedef struct scale {
    int64_t first_unit;
    int64_t last_unit;
    int64_t pace_ms; /* about a slide */
    int64_t from_ms; /* the rows' times are between these */
    int64_t to_ms;
} scale;

typedef struct model_window {
    oriel_span local;
    oriel_span instants;
    int64_t expires_ms;
    int64_t counts[KEYS];
} model_window;

typedef struct model {
    const job *job;
    size_t count;
    model_window windows[MOST_WINDOWS]; /* by their ends */
    int64_t earliest_ms[KEYS];          /* local; of the rows that a window took */
    int64_t watermark_ms;
    int64_t newest_ms;

    const record *found;
    size_t checked;
    size_t filled;
    int64_t skipped_rows;
} model;

/* ---- Jobs ---- */

static int64_t start_of(const job *j, int64_t unit)
{
    struct tm first = {.tm_year = 70, .tm_mon = (int)unit, .tm_mday = 1};
    return j->in_months ? timegm(&first) * SECOND_MS + j->shift_ms : unit;
}

static scale choose_months(job *j, dice *d)
{
    j->size = dice_between(d, 1, 14);
    j->slide = j->shape == SLIDING ? dice_between(d, 1, 5) : j->size;
    if (j->shape == CUMULATING) {
        j->slides_in_ms = dice_chance(d, 50);
        j->slide = j->slides_in_ms ? DAY_MS / dice_between(d, 1, 2) : dice_between(d, 1, 3);
        j->size = dice_between(d, 1, 3) * (j->slides_in_ms ? 1 : j->slide);
    }
    j->shift_ms = dice_chance(d, 50) ? 0 : dice_between(d, -27 * 24, 27 * 24) * HOUR_MS;
    const int64_t first = dice_between(d, -2500, 2500);
    const int64_t last = first + (j->slides_in_ms ? 3 : 30);
    const int64_t margin = 2 * j->size + 8;
    return (scale){first - margin, last + margin, j->slides_in_ms ? 2 * DAY_MS : 20 * DAY_MS,
                   start_of(j, first), start_of(j, last)};
}

static scale choose_hours(job *j, dice *d)
{
    const int64_t steps[] = {HOUR_MS / 2, HOUR_MS, 5 * HOUR_MS, DAY_MS, 7 * DAY_MS};
    j->slide = steps[dice_between(d, 0, ORI_COUNT(steps) - 1)];
    j->size = j->shape == TUMBLING     ? j->slide
              : j->shape == CUMULATING ? j->slide * dice_between(d, 1, 4)
                                       : j->slide / 2 * dice_between(d, 1, 7);
    const int64_t from_ms = dice_between(d, -99999, 99999) * HOUR_MS;
    const int64_t to_ms = from_ms + 40 * j->slide;
    const int64_t margin_ms = 2 * j->size + 8 * j->slide + 2 * DAY_MS;
    return (scale){from_ms - margin_ms, to_ms + margin_ms, j->slide, from_ms, to_ms};
}

/* Clocks change by up to a day, in both directions, and often where a window starts. */
static void choose_zone(job *j, dice *d, scale range)
{
    const int64_t changes_ms[] = {HOUR_MS / 2, HOUR_MS, 2 * HOUR_MS, DAY_MS};
    const int64_t change_ms = changes_ms[dice_between(d, 0, ORI_COUNT(changes_ms) - 1)];
    const int64_t base_ms = dice_between(d, -48, 0) * HOUR_MS / 4;
    const int64_t phase = dice_between(d, 0, 1);
    j->period_count = dice_chance(d, 80) ? (size_t)dice_between(d, 1, MOST_PERIODS) : 0;
    int64_t from_ms = range.from_ms - DAY_MS;
    for (size_t i = 0; i < j->period_count; i++) {
        j->periods[i] = (period){i == 0 ? ORIEL_TIME_MIN : from_ms,
                                 base_ms + ((int64_t)i + phase) % 2 * change_ms};
        from_ms += dice_between(d, 1, 16 * range.pace_ms / HOUR_MS) * HOUR_MS / 2;
        if (j->in_months && dice_chance(d, 50)) {
            from_ms = start_of(j, ori_month_of_time(from_ms) + 2) - j->periods[i].offset_ms;
        }
    }
}

/* On a quarter of an hour, or beside one. */
static int64_t round_time(dice *d, int64_t time_ms)
{
    return time_ms - ori_floor_mod(time_ms, HOUR_MS / 4) + dice_between(d, -1, 1);
}

static void choose_rows(job *j, dice *d, scale range)
{
    const int watermark_percent = dice_chance(d, 20) ? 0 : (int)dice_between(d, 10, 100);
    j->row_count = (size_t)dice_between(d, 1, ROWS);
    for (size_t row = 0; row < j->row_count; row++) {
        const int64_t now_ms =
            range.from_ms + (range.to_ms - range.from_ms) / (int64_t)j->row_count * (int64_t)row;
        int64_t time_ms = now_ms - dice_between(d, 0, 3 * range.pace_ms);
        if (j->in_months && dice_chance(d, 30)) {
            time_ms = start_of(j, ori_month_of_time(time_ms));
            time_ms -= job_local_time(j, time_ms) - time_ms;
        }
        j->rows[row][TIME] = oriel_int64_value(round_time(d, time_ms));
        j->rows[row][NUMBER] = oriel_int64_value(dice_between(d, 0, dice_between(d, 0, KEYS - 1)));
        j->watermark_after[row] = dice_chance(d, watermark_percent)
                                      ? round_time(d, now_ms - dice_between(d, 0, range.pace_ms))
                                      : ORIEL_TIME_MIN;
    }
}

static job *grid_job(uint64_t seed, scale *range)
{
    dice d = {seed};
    job *j = calloc(1, sizeof *j);
    assert_non_null(j);
    j->seed = seed;
    j->shape = (shape)dice_between(&d, TUMBLING, CUMULATING);
    j->in_months = dice_chance(&d, 50);
    *range = j->in_months ? choose_months(j, &d) : choose_hours(j, &d);
    const int64_t starts_apart = j->shape == CUMULATING ? j->size : j->slide;
    j->offset = j->in_months ? dice_between(&d, 1 - starts_apart, starts_apart - 1)
                             : starts_apart / 2 * dice_between(&d, -1, 1);
    j->lateness = dice_chance(&d, 50) ? range->pace_ms / 2 * dice_between(&d, 1, 4) : 0;
    j->most_filled = dice_chance(&d, 70) ? INT64_MAX : 0;
    j->shows_instants = true;
    j->key_count = 1;
    j->first_key = NUMBER;
    choose_zone(j, &d, *range);
    choose_rows(j, &d, *range);
    return j;
}

/* ---- The model ---- */

/* From the first instant that shows this time or a later one, to just after the last that shows an
 * earlier one. */
static oriel_span passing_of(const job *j, int64_t local_ms)
{
    oriel_span found = {ORIEL_TIME_MAX, ORIEL_TIME_MIN};
    for (size_t i = 0; i < j->period_count; i++) {
        const int64_t from_ms = j->periods[i].from_ms;
        const int64_t to_ms = i + 1 < j->period_count ? j->periods[i + 1].from_ms : ORIEL_TIME_MAX;
        const int64_t at_ms = local_ms - j->periods[i].offset_ms;
        if (at_ms < to_ms) {
            found.start_ms = ori_min(found.start_ms, ori_max(at_ms, from_ms));
        }
        if (at_ms > from_ms) {
            found.end_ms = ori_min(at_ms, to_ms);
        }
    }
    return j->period_count == 0 ? (oriel_span){local_ms, local_ms} : found;
}

static void add_window(model *m, int64_t start_ms, int64_t end_ms)
{
    const job *j = m->job;
    assert_true(m->count < MOST_WINDOWS);
    m->windows[m->count++] = (model_window){
        {start_ms, end_ms},
        {passing_of(j, start_ms).start_ms, passing_of(j, end_ms).end_ms},
        passing_of(j, end_ms + j->lateness).end_ms - 1,
    };
}

static void list_windows(model *m, scale range)
{
    const job *j = m->job;
    const int64_t apart = j->shape == CUMULATING ? j->size : j->slide;
    const int64_t first = range.first_unit / apart * apart + j->offset;
    for (int64_t unit = first; unit < range.last_unit; unit += apart) {
        const int64_t start_ms = start_of(j, unit);
        const int64_t end_ms = start_of(j, unit + j->size);
        for (int64_t reach = j->slide; j->shape == CUMULATING; reach += j->slide) {
            const int64_t part_ms = j->slides_in_ms ? start_ms + reach : start_of(j, unit + reach);
            if (part_ms == end_ms) {
                break;
            }
            add_window(m, start_ms, part_ms);
        }
        add_window(m, start_ms, end_ms);
    }
}

static void expect(model *m, const model_window *w, int64_t key_number, uint8_t kind)
{
    const int64_t cells[] = {key_number, w->instants.start_ms, w->instants.end_ms,
                             w->counts[key_number]};
    const result *found = m->checked < m->found->count ? &m->found->results[m->checked] : NULL;
    bool is_same =
        found != NULL && found->firing == kind && found->timestamp == w->instants.end_ms - 1;
    for (size_t i = 0; is_same && i < ORI_COUNT(cells); i++) {
        is_same = found->values[i].integer == cells[i];
    }
    if (!is_same) {
        fail_msg("seed %" PRIu64 ": result %zu should be key %" PRId64 ", [%" PRId64 ", %" PRId64
                 "), count %" PRId64,
                 m->job->seed, m->checked, cells[0], cells[1], cells[2], cells[3]);
    }
    m->checked++;
}

static void take_row(model *m, int64_t key_number, int64_t time_ms)
{
    const int64_t local_ms = job_local_time(m->job, time_ms);
    bool is_taken = false;
    for (size_t i = m->count; i-- > 0;) {
        model_window *w = &m->windows[i];
        if (local_ms < w->local.start_ms || local_ms >= w->local.end_ms ||
            w->expires_ms <= m->watermark_ms) {
            continue;
        }
        is_taken = true;
        w->counts[key_number]++;
        m->earliest_ms[key_number] = ori_min(m->earliest_ms[key_number], local_ms);
        if (w->instants.end_ms - 1 <= m->watermark_ms) {
            expect(m, w, key_number, ORIEL_LATE);
        }
    }
    m->skipped_rows += !is_taken;
    m->newest_ms = ori_max(m->newest_ms, time_ms);
}

static void take_watermark(model *m, int64_t watermark_ms)
{
    for (const model_window *w = m->windows; w < m->windows + m->count; w++) {
        const int64_t last_ms = w->instants.end_ms - 1;
        if (last_ms <= m->watermark_ms || last_ms > watermark_ms) {
            continue;
        }
        const bool is_filled =
            m->job->most_filled != 0 && w->instants.start_ms <= last_ms &&
            (watermark_ms != ORIEL_TIME_MAX || w->instants.start_ms <= m->newest_ms);
        for (int64_t key_number = 0; key_number < KEYS; key_number++) {
            const bool is_empty = w->counts[key_number] == 0;
            if (!is_empty || (is_filled && m->earliest_ms[key_number] < w->local.end_ms)) {
                expect(m, w, key_number, ORIEL_ON_TIME);
                m->filled += is_empty;
            }
        }
    }
    m->watermark_ms = ori_max(m->watermark_ms, watermark_ms);
}

/* Returns how many of the results are of empty windows. */
static size_t check_against_model(const job *j, scale range, const record *found)
{
    static model m;
    m = (model){j, .watermark_ms = ORIEL_TIME_MIN, .newest_ms = ORIEL_TIME_MIN, .found = found};
    for (size_t i = 0; i < KEYS; i++) {
        m.earliest_ms[i] = ORIEL_TIME_MAX;
    }
    list_windows(&m, range);
    for (size_t row = 0; row < j->row_count; row++) {
        take_row(&m, j->rows[row][NUMBER].integer, j->rows[row][TIME].integer);
        take_watermark(&m, j->watermark_after[row]);
    }
    take_watermark(&m, ORIEL_TIME_MAX);
    if (m.checked != found->count ||
        m.skipped_rows != found->stats.late_rows + found->stats.outside_rows) {
        fail_msg("seed %" PRIu64 ": %zu results for %zu, or other rows were skipped", j->seed,
                 found->count, m.checked);
    }
    return m.filled;
}

static void both_strategies_emit_what_the_model_does(void **state)
{
    size_t filled = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        scale range;
        job *j = grid_job(seed, &range);
        record fast = run(j, job_spec(j, 0), (feeding)(seed % 4));
        record general = run(j, job_spec(j, ORIEL_GENERAL_STRATEGY), (feeding)(seed / 4 % 4));
        assert_string_equal(fast.stats.strategy, "slices");
        filled += check_against_model(j, range, &general);
        assert_same_results(j, &general, &fast, 0);
        record_free(&fast);
        record_free(&general);
        free(j);
    }
    assert_true(filled > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_strategies_emit_what_the_model_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
