/*
 * A grid of months is an even grid over the numbers of months. If its windows cumulate by
 * milliseconds, each of its periods is an even grid over milliseconds. So every question is put to
 * an even grid, in that grid's units.
 */
#include "window/month_grid.h"

#include "base/dates.h"
#include "base/span_tree.h"

/* The times that the grid takes, and a bound on all their windows. */
static const int64_t FURTHEST_MS = INT64_C(1) << 62;
static const int64_t REACH_MS = INT64_C(3) << 61;

grid ori_grid_make_monthly(int64_t size, int64_t period, oriel_interval step, oriel_interval offset)
{
    return (grid){.size = size,
                  .period = period,
                  .step = step.months != 0 ? step.months : step.ms,
                  .offset = ori_floor_mod(offset.months, period),
                  .lowest = -FURTHEST_MS,
                  .highest = FURTHEST_MS,
                  .in_months = true,
                  .steps_in_months = step.months != 0,
                  .shift_ms = offset.ms};
}

/* ---- To an even grid and back ---- */

/* Any time. */
static int64_t month_of(const grid *g, int64_t time)
{
    return ori_month_of_time(ori_clamp(time, -REACH_MS, REACH_MS) - g->shift_ms);
}

static int64_t start_of_month(const grid *g, int64_t month)
{
    return ori_start_of_month(month) + g->shift_ms;
}

static int64_t last_month_passed(const grid *g, int64_t watermark)
{
    return month_of(g, ori_add_saturating(watermark, 1)) - 1;
}

static grid over_months(const grid *g)
{
    return (grid){.size = g->size, .period = g->period, .step = g->step, .offset = g->offset};
}

static grid even_at(const grid *g, int64_t time)
{
    if (g->steps_in_months) {
        return over_months(g);
    }
    const int64_t month = month_of(g, time);
    const int64_t first = month - ori_floor_mod(month - g->offset, g->period);
    const int64_t start = start_of_month(g, first);
    const int64_t length = start_of_month(g, first + g->size) - start;
    return (grid){
        .size = length, .period = length, .step = g->step, .offset = ori_floor_mod(start, length)};
}

static int64_t unit_of(const grid *g, int64_t time)
{
    return g->steps_in_months ? month_of(g, time) : time;
}

static int64_t time_of(const grid *g, int64_t unit)
{
    return g->steps_in_months ? start_of_month(g, unit) : unit;
}

static oriel_span in_units(const grid *g, oriel_span times)
{
    return (oriel_span){unit_of(g, times.start_ms), unit_of(g, times.end_ms)};
}

static oriel_span in_times(const grid *g, oriel_span units)
{
    return (oriel_span){time_of(g, units.start_ms), time_of(g, units.end_ms)};
}

static bool give_if(bool is_found, const grid *g, const oriel_span *units, oriel_span *window)
{
    if (is_found) {
        *window = in_times(g, *units);
    }
    return is_found;
}

/* ---- The questions ---- */

bool ori_months_latest(const grid *g, int64_t time, oriel_span *window)
{
    const grid even = even_at(g, time);
    oriel_span units;
    return give_if(ori_grid_latest(&even, unit_of(g, time), &units), g, &units, window);
}

bool ori_months_previous(const grid *g, int64_t time, oriel_span *window)
{
    const grid even = even_at(g, time);
    oriel_span units = in_units(g, *window);
    return give_if(ori_grid_previous(&even, unit_of(g, time), &units), g, &units, window);
}

bool ori_months_first_open(const grid *g, int64_t time, int64_t watermark, oriel_span *window)
{
    const grid even = even_at(g, time);
    const int64_t passed = g->steps_in_months ? last_month_passed(g, watermark) : watermark;
    oriel_span units;
    return give_if(ori_grid_first_open(&even, unit_of(g, time), passed, &units), g, &units, window);
}

int64_t ori_months_count_after(const grid *g, int64_t last, int64_t time)
{
    const grid even = even_at(g, last);
    return ori_grid_count_after(&even, unit_of(g, last),
                                g->steps_in_months ? last_month_passed(g, time) : time);
}

bool ori_months_have(const grid *g, oriel_span window)
{
    if (window.start_ms < -REACH_MS || window.end_ms > REACH_MS ||
        window.start_ms >= window.end_ms) {
        return false;
    }
    const grid even = even_at(g, window.start_ms);
    const oriel_span units = in_units(g, window);
    return ori_span_equal(in_times(g, units), window) && ori_grid_has(&even, units);
}

oriel_span ori_months_slice(const grid *g, int64_t time)
{
    const grid even = even_at(g, time);
    return in_times(g, ori_grid_slice(&even, unit_of(g, time)));
}

oriel_span ori_months_window_ending(const grid *g, int64_t last)
{
    const grid even = even_at(g, last);
    return in_times(g, ori_grid_window_ending(&even, unit_of(g, last)));
}

/* The step has no part in this. */
int64_t ori_months_horizon(const grid *g, int64_t watermark)
{
    const grid even = over_months(g);
    return start_of_month(g, ori_grid_horizon(&even, last_month_passed(g, watermark)));
}

int64_t ori_months_pivot(const grid *g, oriel_span window)
{
    const grid even = even_at(g, window.start_ms);
    return time_of(g, ori_grid_pivot(&even, in_units(g, window)));
}
