/*
 * Where tumbling, sliding and cumulating windows lie. Their starts and ends cut time into slices:
 * all times of one slice are in the same windows. A window is known by its end.
 *
 * Every time given to these functions is from `lowest` to `highest`, so no bound overflows.
 */
#ifndef ORIEL_WINDOW_GRID_H
#define ORIEL_WINDOW_GRID_H

#include <oriel/window_spec.h>

enum {
    MOST_GRID_MONTHS = 120000,
    SHORTEST_MONTH_DAYS = 28,
};

typedef struct grid {
    int64_t size;   /* of the longest window */
    int64_t period; /* from one start to the next */
    int64_t step;   /* from one end to the next: the period, unless the windows cumulate */
    int64_t offset; /* from 0 to period - 1 */
    int64_t lowest;
    int64_t highest;

    bool in_months;       /* the size, period and offset count months */
    bool steps_in_months; /* and so does the step */
    int64_t shift_ms;     /* from the first of a month to where the grid's month starts */
} grid;

/* All but the offset are positive. Cumulating windows have a period equal to their size. */
grid ori_grid_make(int64_t size, int64_t period, int64_t step, int64_t offset);

/*
 * The same with at most MOST_GRID_MONTHS months. The step of cumulating windows may instead be
 * milliseconds that divide a day. The offset's milliseconds are fewer than any month's.
 */
grid ori_grid_make_monthly(int64_t size, int64_t period, oriel_interval step,
                           oriel_interval offset);

static inline bool ori_grid_overlaps(const grid *g)
{
    return g->size > g->step || g->in_months != g->steps_in_months;
}

/* No window is longer, and no time is in many more windows. */
int64_t ori_grid_longest_ms(const grid *g);
int64_t ori_grid_overlap(const grid *g);

/* These three return false if no such window holds `time`. */
bool ori_grid_latest(const grid *g, int64_t time, oriel_span *window);
bool ori_grid_previous(const grid *g, int64_t time, oriel_span *window);
bool ori_grid_first_open(const grid *g, int64_t time, int64_t watermark, oriel_span *window);

/* The first window that ends after the watermark, or false if none does. Any watermark. */
bool ori_grid_after(const grid *g, int64_t watermark, oriel_span *window);

/* How many more windows end by `time` after the one whose last millisecond is `last`. Any time. */
int64_t ori_grid_count_after(const grid *g, int64_t last, int64_t time);

/* Whether this is one of the windows. Any span. */
bool ori_grid_has(const grid *g, oriel_span window);

oriel_span ori_grid_slice(const grid *g, int64_t time);
oriel_span ori_grid_window_ending(const grid *g, int64_t last);

/* The windows that end after the watermark need no slice that starts before this. Any watermark. */
int64_t ori_grid_horizon(const grid *g, int64_t watermark);

/* A time within the window that it shares with its neighbours. Pivots are a size apart. */
int64_t ori_grid_pivot(const grid *g, oriel_span window);

#endif
