#include "window/grid.h"

#include "base/dates.h"
#include "window/month_grid.h"

/* How far `time` is past the last start. `time - offset` could overflow. */
static int64_t phase(const grid *g, int64_t time)
{
    int64_t past = ori_floor_mod(time, g->period) - g->offset;
    return past < 0 ? past + g->period : past;
}

static int64_t start_at_or_after(const grid *g, int64_t time)
{
    int64_t past = phase(g, time);
    return past == 0 ? time : ori_add_saturating(time, g->period - past);
}

static bool cumulates(const grid *g)
{
    return g->step != g->period;
}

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

int64_t ori_grid_longest_ms(const grid *g)
{
    return g->in_months ? (g->size / 12 * 366 + g->size % 12 * 31) * DAY_MS : g->size;
}

int64_t ori_grid_overlap(const grid *g)
{
    return (g->steps_in_months ? g->size : ori_grid_longest_ms(g)) / g->step;
}

bool ori_grid_latest(const grid *g, int64_t time, oriel_span *window)
{
    if (g->in_months) {
        return ori_months_latest(g, time, window);
    }
    int64_t past = phase(g, time);
    if (past >= g->size) {
        return false;
    }
    *window = (oriel_span){time - past, time - past + g->size};
    return true;
}

static void step_back(const grid *g, oriel_span *window, int64_t distance)
{
    window->start_ms -= cumulates(g) ? 0 : distance;
    window->end_ms -= distance;
}

bool ori_grid_previous(const grid *g, int64_t time, oriel_span *window)
{
    if (g->in_months) {
        return ori_months_previous(g, time, window);
    }
    if (window->end_ms - time <= g->step) {
        return false;
    }
    step_back(g, window, g->step);
    return true;
}

bool ori_grid_first_open(const grid *g, int64_t time, int64_t watermark, oriel_span *window)
{
    if (g->in_months) {
        return ori_months_first_open(g, time, watermark, window);
    }
    if (!ori_grid_latest(g, time, window) || window->end_ms - 1 <= watermark) {
        return false;
    }
    int64_t slack = window->end_ms - 1 - ori_max(time, watermark + 1);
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
    if (g->in_months) {
        return ori_months_count_after(g, last, time);
    }
    return ori_max(ori_subtract_saturating(time, last), 0) / g->step;
}

bool ori_grid_has(const grid *g, oriel_span window)
{
    if (g->in_months) {
        return ori_months_have(g, window);
    }
    const int64_t start = window.start_ms;
    const int64_t end = window.end_ms;
    return start < end && phase(g, start) == 0 && start <= ORIEL_TIME_MAX - g->size &&
           end <= start + g->size &&
           (cumulates(g) ? (end - start) % g->step == 0 : end - start == g->size);
}

oriel_span ori_grid_slice(const grid *g, int64_t time)
{
    if (g->in_months) {
        return ori_months_slice(g, time);
    }
    /* Each step is cut once more where a window ends inside it. */
    int64_t past = cumulates(g) ? phase(g, time) % g->step : phase(g, time);
    int64_t cut = g->size % g->step;
    int64_t from = past < cut ? 0 : cut;
    int64_t to = past < cut ? cut : g->step;
    return (oriel_span){ori_subtract_saturating(time, past - from),
                        ori_add_saturating(time, to - past)};
}

oriel_span ori_grid_window_ending(const grid *g, int64_t last)
{
    if (g->in_months) {
        return ori_months_window_ending(g, last);
    }
    return (oriel_span){last - (cumulates(g) ? phase(g, last) : g->size - 1), last + 1};
}

int64_t ori_grid_horizon(const grid *g, int64_t watermark)
{
    if (g->in_months) {
        return ori_months_horizon(g, watermark);
    }
    return start_at_or_after(g, ori_subtract_saturating(watermark, g->size - 2));
}

int64_t ori_grid_pivot(const grid *g, oriel_span window)
{
    if (g->in_months) {
        return ori_months_pivot(g, window);
    }
    int64_t past = ori_floor_mod(window.start_ms, g->size);
    return cumulates(g) || past == 0 ? window.start_ms : window.start_ms + (g->size - past);
}
