#include "window/grid.h"

#include "base/dates.h"

/* The times that a grid of months takes, and a bound on all their windows. */
static const int64_t FURTHEST_MONTHLY_MS = INT64_C(1) << 62;
static const int64_t MONTHLY_REACH_MS = INT64_C(3) << 61;

/* ---- A grid is even in its own units, which are milliseconds or months ---- */

__attribute__((noinline)) static int64_t month_of(const grid *g, int64_t time)
{
    return ori_month_of_time(ori_clamp(time, -MONTHLY_REACH_MS, MONTHLY_REACH_MS) - g->shift_ms);
}

__attribute__((noinline)) static int64_t start_of_month(const grid *g, int64_t month)
{
    return ori_start_of_month(month) + g->shift_ms;
}

static int64_t unit_of(const grid *g, int64_t time)
{
    return g->in_months ? month_of(g, time) : time;
}

static int64_t start_of_unit(const grid *g, int64_t unit)
{
    return g->in_months ? start_of_month(g, unit) : unit;
}

/* How much later `to` is, in the units of the step. */
static int64_t distance_between(const grid *g, int64_t from, int64_t to)
{
    return g->steps_in_months ? month_of(g, to) - month_of(g, from) : to - from;
}

static int64_t bound_before(const grid *g, int64_t bound, int64_t distance)
{
    return g->steps_in_months ? start_of_month(g, month_of(g, bound) - distance) : bound - distance;
}

/* How far `unit` is past the last start. `unit - offset` could overflow. */
static int64_t phase(const grid *g, int64_t unit)
{
    int64_t past = ori_floor_mod(unit, g->period) - g->offset;
    return past < 0 ? past + g->period : past;
}

static int64_t start_at_or_after(const grid *g, int64_t unit)
{
    int64_t past = phase(g, unit);
    return past == 0 ? unit : ori_add_saturating(unit, g->period - past);
}

static bool cumulates(const grid *g)
{
    return g->step != g->period || g->in_months != g->steps_in_months;
}

/* ---- Making ---- */

grid ori_grid_make(int64_t size, int64_t period, int64_t step, int64_t offset)
{
    grid g = {
        .size = size, .period = period, .step = step, .offset = ori_floor_mod(offset, period)};
    int64_t first_start = start_at_or_after(&g, INT64_MIN);
    int64_t last_start = INT64_MAX - size - phase(&g, INT64_MAX - size);
    /* The least time stands for "no timestamp". */
    g.lowest = ori_max(ori_add_saturating(first_start, size - period), INT64_MIN + 1);
    g.highest = ori_add_saturating(last_start, period - 1);
    return g;
}

grid ori_grid_make_monthly(int64_t size, int64_t period, oriel_interval step, oriel_interval offset)
{
    return (grid){.size = size,
                  .period = period,
                  .step = step.months != 0 ? step.months : step.ms,
                  .offset = ori_floor_mod(offset.months, period),
                  .lowest = -FURTHEST_MONTHLY_MS,
                  .highest = FURTHEST_MONTHLY_MS,
                  .in_months = true,
                  .steps_in_months = step.months != 0,
                  .shift_ms = offset.ms};
}

int64_t ori_grid_longest_ms(const grid *g)
{
    return g->in_months ? (g->size / 12 * 366 + g->size % 12 * 31) * DAY_MS : g->size;
}

int64_t ori_grid_overlap(const grid *g)
{
    return (g->steps_in_months ? g->size : ori_grid_longest_ms(g)) / g->step;
}

/* ---- Windows ---- */

bool ori_grid_latest(const grid *g, int64_t time, oriel_span *window)
{
    int64_t unit = unit_of(g, time);
    int64_t past = phase(g, unit);
    if (past >= g->size) {
        return false;
    }
    *window = (oriel_span){start_of_unit(g, unit - past), start_of_unit(g, unit - past + g->size)};
    return true;
}

static inline void step_back(const grid *g, oriel_span *window, int64_t distance)
{
    if (!cumulates(g)) {
        window->start_ms = bound_before(g, window->start_ms, distance);
    }
    window->end_ms = bound_before(g, window->end_ms, distance);
}

bool ori_grid_previous(const grid *g, int64_t time, oriel_span *window)
{
    if (distance_between(g, time, window->end_ms - 1) < g->step) {
        return false;
    }
    step_back(g, window, g->step);
    return true;
}

bool ori_grid_first_open(const grid *g, int64_t time, int64_t watermark, oriel_span *window)
{
    if (!ori_grid_latest(g, time, window) || window->end_ms - 1 <= watermark) {
        return false;
    }
    int64_t slack = distance_between(g, ori_max(time, watermark + 1), window->end_ms - 1);
    if (slack >= g->step) {
        step_back(g, window, slack - slack % g->step);
    }
    return true;
}

bool ori_grid_after(const grid *g, int64_t watermark, oriel_span *window)
{
    int64_t time = ori_clamp(ori_add_saturating(watermark, 1), g->lowest, g->highest);
    if (ori_grid_first_open(g, time, watermark, window)) {
        return true;
    }
    /* The time between two windows is one slice. */
    time = ori_grid_slice(g, time).end_ms;
    return time <= g->highest && ori_grid_first_open(g, time, watermark, window);
}

int64_t ori_grid_count_after(const grid *g, int64_t last, int64_t time)
{
    const int64_t distance = g->steps_in_months
                                 ? distance_between(g, last + 1, ori_add_saturating(time, 1))
                                 : ori_subtract_saturating(time, last);
    return ori_max(distance, 0) / g->step;
}

bool ori_grid_has(const grid *g, oriel_span window)
{
    const int64_t start = window.start_ms;
    const int64_t end = window.end_ms;
    if (start >= end || phase(g, unit_of(g, start)) != 0) {
        return false;
    }
    if (g->in_months) {
        return start >= -MONTHLY_REACH_MS && end <= MONTHLY_REACH_MS &&
               ori_grid_slice(g, end - 1).end_ms == end &&
               ori_grid_window_ending(g, end - 1).start_ms == start;
    }
    return start <= ORIEL_TIME_MAX - g->size && end <= start + g->size &&
           (cumulates(g) ? (end - start) % g->step == 0 : end - start == g->size);
}

oriel_span ori_grid_window_ending(const grid *g, int64_t last)
{
    int64_t unit = unit_of(g, last);
    return (oriel_span){start_of_unit(g, unit - (cumulates(g) ? phase(g, unit) : g->size - 1)),
                        last + 1};
}

/* ---- Slices ---- */

oriel_span ori_grid_slice(const grid *g, int64_t time)
{
    if (g->in_months != g->steps_in_months) {
        int64_t start = time - ori_floor_mod(time - g->shift_ms, g->step);
        return (oriel_span){start, start + g->step};
    }
    /* Each step is cut once more where a window ends inside it. */
    int64_t unit = unit_of(g, time);
    int64_t past = cumulates(g) ? phase(g, unit) % g->step : phase(g, unit);
    int64_t cut = g->size % g->step;
    int64_t from = past < cut ? 0 : cut;
    int64_t to = past < cut ? cut : g->step;
    return (oriel_span){start_of_unit(g, ori_subtract_saturating(unit, past - from)),
                        start_of_unit(g, ori_add_saturating(unit, to - past))};
}

int64_t ori_grid_horizon(const grid *g, int64_t watermark)
{
    int64_t passed = g->in_months ? month_of(g, ori_add_saturating(watermark, 1)) - 1 : watermark;
    return start_of_unit(g, start_at_or_after(g, ori_subtract_saturating(passed, g->size - 2)));
}

int64_t ori_grid_pivot(const grid *g, oriel_span window)
{
    int64_t start = unit_of(g, window.start_ms);
    int64_t past = ori_floor_mod(start, g->size);
    return cumulates(g) || past == 0 ? window.start_ms : start_of_unit(g, start + (g->size - past));
}
