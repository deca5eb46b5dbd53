/*
 * One key's accumulators by slice, from which any window is put together in constant time.
 *
 * Each window has a pivot, which the grid fixes. Its cells before the pivot are merged from the
 * pivot backwards, its other cells from the pivot forwards, and the two are merged last. So the
 * order of merging depends on the window alone, and nothing is ever subtracted. Each cell caches
 * the merge from the pivot to itself, which the neighbouring windows share: these are the two
 * stacks. A change to a cell drops the caches between it and the window's edge.
 *
 * Aggregates that grow with their input are merged afresh for each window, since a cache in every
 * cell would hold the window's values many times over.
 */
#ifndef ORIEL_WINDOW_FAST_SERIES_H
#define ORIEL_WINDOW_FAST_SERIES_H

#include "window/accumulators.h"

/* What all series of an operator share. */
typedef struct series_tools {
    accumulators *accumulators;
    memory *mem;
    size_t cell_size;
    bool caches;
    void *total; /* room for one window's accumulator */
} series_tools;

typedef struct cell {
    int64_t start;
    char accumulator[]; /* and then the cache, if there are any */
} cell;

/* Zeroed, a series is empty. */
typedef struct series {
    char *ring;
    uint32_t capacity; /* 0 or a power of two */
    uint32_t head;
    uint32_t count;
    /* The cells from `cached_from` up to `cached_to` have caches for `pivot`. */
    uint32_t cached_from;
    uint32_t cached_to;
    uint32_t pivot_index; /* of the first cell at or after the pivot */
    int64_t pivot;
    int64_t newest_start; /* a copy, which spares most searches a look at the ring */
} series;

/* False without memory. They can be freed either way. */
bool ori_series_tools_init(series_tools *tools, accumulators *set, const grid *g, memory *mem);
void ori_series_tools_free(series_tools *tools);

static inline cell *ori_series_cell(const series *s, const series_tools *tools, size_t index)
{
    return (cell *)(s->ring + ((s->head + index) & (s->capacity - 1)) * tools->cell_size);
}

/* The index of the first cell that starts at or after `start`. */
uint32_t ori_series_seek(const series *s, const series_tools *tools, int64_t start);

/*
 * The accumulator of the slice, for the caller to change; NULL without memory. Adding a cell moves
 * the others, unless it is the newest and the ring has room.
 */
void *ori_series_open(series *s, const series_tools *tools, int64_t start);

/* The window's accumulator, valid until the next call; NULL if the window has no cell. */
oriel_status ori_series_window(series *s, const series_tools *tools, oriel_span window,
                               int64_t pivot, const void **accumulator);

void ori_series_drop_before(series *s, const series_tools *tools, int64_t start);

/* Gives back the room of dropped cells, which may move the others. */
void ori_series_trim(series *s, const series_tools *tools);
void ori_series_free(series *s, const series_tools *tools);

/* Caches are not saved. */
void ori_series_save(const series *s, const series_tools *tools, wire_writer *out);

/* Starts to fetch the first cells. The processor finds those of a long series itself. */
ORI_PREFETCHES void ori_series_expect_save(const series *s, const series_tools *tools)
{
    for (size_t i = 0; i < ori_min_size(s->count, 8); i++) {
        ori_prefetch(ori_series_cell(s, tools, i), CACHE_LINE - 8);
    }
}

#endif
