/* The functions of grid.h, for a grid of months. Only grid.c calls these. */
#ifndef ORIEL_WINDOW_MONTH_GRID_H
#define ORIEL_WINDOW_MONTH_GRID_H

#include "window/grid.h"

bool ori_months_previous(const grid *g, int64_t time, oriel_span *window);
bool ori_months_latest(const grid *g, int64_t time, oriel_span *window);
bool ori_months_first_open(const grid *g, int64_t time, int64_t watermark, oriel_span *window);
int64_t ori_months_count_after(const grid *g, int64_t last, int64_t time);
bool ori_months_have(const grid *g, oriel_span window);
oriel_span ori_months_slice(const grid *g, int64_t time);
oriel_span ori_months_window_ending(const grid *g, int64_t last);
int64_t ori_months_horizon(const grid *g, int64_t watermark);
int64_t ori_months_pivot(const grid *g, oriel_span window);

#endif
