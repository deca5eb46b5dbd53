#include "window/fast/series.h"

bool ori_series_tools_init(series_tools *tools, accumulators *set, const grid *g, memory *mem)
{
    bool caches = ori_grid_overlaps(g) && !set->grow_with_input;
    *tools = (series_tools){
        .accumulators = set,
        .mem = mem,
        .cell_size = sizeof(cell) + set->size * (caches ? 2 : 1),
        .caches = caches,
        .total = ori_alloc_zeroed(mem, set->size),
    };
    return tools->total != NULL;
}

void ori_series_tools_free(series_tools *tools)
{
    if (tools->total != NULL) {
        ori_accumulator_release(tools->accumulators, tools->total);
        ori_free(tools->mem, tools->total, tools->accumulators->size);
    }
}

static void *cache_of(const series *s, const series_tools *tools, uint32_t index)
{
    return ori_series_cell(s, tools, index)->accumulator + tools->accumulators->size;
}

uint32_t ori_series_seek(const series *s, const series_tools *tools, int64_t start)
{
    if (s->count == 0 || s->newest_start < start) {
        return s->count;
    }
    if (ori_series_cell(s, tools, 0)->start >= start) {
        return 0;
    }
    uint32_t before = 0;
    uint32_t found = s->count - 1;
    while (found - before > 1) {
        uint32_t middle = before + (found - before) / 2;
        *(ori_series_cell(s, tools, middle)->start < start ? &before : &found) = middle;
    }
    return found;
}

static bool resize(series *s, const series_tools *tools, uint32_t capacity)
{
    char *ring = ori_alloc(tools->mem, capacity * tools->cell_size);
    if (ring == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < s->count; i++) {
        memcpy(ring + i * tools->cell_size, ori_series_cell(s, tools, i), tools->cell_size);
    }
    ori_free(tools->mem, s->ring, s->capacity * tools->cell_size);
    s->ring = ring;
    s->capacity = capacity;
    s->head = 0;
    return true;
}

/* Shifts the cells on the shorter side of `index`. */
static bool insert(series *s, const series_tools *tools, uint32_t index, int64_t start)
{
    if (s->count == s->capacity && (s->capacity > UINT32_MAX / 2 ||
                                    !resize(s, tools, s->capacity == 0 ? 1 : 2 * s->capacity))) {
        return false;
    }
    if (index < s->count / 2) {
        s->head = (s->head - 1) & (s->capacity - 1);
        for (uint32_t i = 0; i < index; i++) {
            memcpy(ori_series_cell(s, tools, i), ori_series_cell(s, tools, i + 1),
                   tools->cell_size);
        }
    } else {
        for (uint32_t i = s->count; i > index; i--) {
            memcpy(ori_series_cell(s, tools, i), ori_series_cell(s, tools, i - 1),
                   tools->cell_size);
        }
    }
    s->newest_start = index == s->count ? start : s->newest_start;
    s->count++;
    cell *added = memset(ori_series_cell(s, tools, index), 0, tools->cell_size);
    added->start = start;
    if (start < s->pivot) {
        s->cached_from++;
        s->pivot_index++;
        s->cached_to++;
    }
    return true;
}

void *ori_series_open(series *s, const series_tools *tools, int64_t start)
{
    uint32_t index = ori_series_seek(s, tools, start);
    bool exists = index < s->count && ori_series_cell(s, tools, index)->start == start;
    if (!exists && !insert(s, tools, index, start)) {
        return NULL;
    }
    if (start < s->pivot) {
        s->cached_from = s->cached_from > index ? s->cached_from : index + 1;
    } else {
        s->cached_to = s->cached_to < index ? s->cached_to : index;
    }
    return ori_series_cell(s, tools, index)->accumulator;
}

static oriel_status extend_caches(series *s, const series_tools *tools, uint32_t from, uint32_t to)
{
    const accumulators *set = tools->accumulators;
    for (; s->cached_from > from; s->cached_from--) {
        uint32_t at = s->cached_from - 1;
        const void *later = at + 1 == s->pivot_index ? NULL : cache_of(s, tools, at + 1);
        ORI_TRY(ori_accumulator_assign(set, cache_of(s, tools, at),
                                       ori_series_cell(s, tools, at)->accumulator, later));
    }
    for (; s->cached_to < to; s->cached_to++) {
        uint32_t at = s->cached_to;
        const void *own = ori_series_cell(s, tools, at)->accumulator;
        ORI_TRY(at == s->pivot_index
                    ? ori_accumulator_assign(set, cache_of(s, tools, at), own, NULL)
                    : ori_accumulator_assign(set, cache_of(s, tools, at),
                                             cache_of(s, tools, at - 1), own));
    }
    return ORIEL_OK;
}

static oriel_status merge_afresh(const series *s, const series_tools *tools, uint32_t from,
                                 uint32_t to)
{
    ori_accumulator_clear(tools->accumulators, tools->total);
    for (uint32_t at = from; at < to; at++) {
        ORI_TRY(ori_accumulator_merge(tools->accumulators, tools->total,
                                      ori_series_cell(s, tools, at)->accumulator));
    }
    return ORIEL_OK;
}

oriel_status ori_series_window(series *s, const series_tools *tools, oriel_span window,
                               int64_t pivot, const void **accumulator)
{
    uint32_t from = ori_series_seek(s, tools, window.start_ms);
    uint32_t to = ori_series_seek(s, tools, window.end_ms);
    if (to - from <= 1) {
        *accumulator = to == from ? NULL : ori_series_cell(s, tools, from)->accumulator;
        return ORIEL_OK;
    }
    *accumulator = tools->total;
    if (!tools->caches) {
        return merge_afresh(s, tools, from, to);
    }
    if (s->pivot != pivot) {
        s->pivot = pivot;
        s->cached_from = s->cached_to = s->pivot_index = ori_series_seek(s, tools, pivot);
    }
    ORI_TRY(extend_caches(s, tools, from, to));
    if (from == s->pivot_index || to == s->pivot_index) {
        *accumulator = cache_of(s, tools, from == s->pivot_index ? to - 1 : from);
        return ORIEL_OK;
    }
    return ori_accumulator_assign(tools->accumulators, tools->total, cache_of(s, tools, from),
                                  cache_of(s, tools, to - 1));
}

static void drop_oldest(series *s, const series_tools *tools)
{
    if (tools->accumulators->own_memory) {
        ori_accumulator_release(tools->accumulators, ori_series_cell(s, tools, 0)->accumulator);
        if (tools->caches) {
            ori_accumulator_release(tools->accumulators, cache_of(s, tools, 0));
        }
    }
    s->head = (s->head + 1) & (s->capacity - 1);
    s->count--;
    if (s->pivot_index == 0) {
        /* The caches after the pivot held this cell. */
        s->cached_to = 0;
        return;
    }
    s->cached_from -= s->cached_from > 0;
    s->pivot_index--;
    s->cached_to--;
}

void ori_series_drop_before(series *s, const series_tools *tools, int64_t start)
{
    while (s->count > 0 && ori_series_cell(s, tools, 0)->start < start) {
        drop_oldest(s, tools);
    }
}

void ori_series_trim(series *s, const series_tools *tools)
{
    if (s->count < s->capacity / 4) {
        /* If this fails, the larger ring serves. */
        (void)resize(s, tools, s->capacity / 2);
    }
}

void ori_series_free(series *s, const series_tools *tools)
{
    while (s->count > 0) {
        drop_oldest(s, tools);
    }
    ori_free(tools->mem, s->ring, s->capacity * tools->cell_size);
}

void ori_series_save(const series *s, const series_tools *tools, wire_writer *out)
{
    ori_wire_put_count(out, s->count);
    for (uint32_t i = 0; i < s->count; i++) {
        const cell *one = ori_series_cell(s, tools, i);
        ori_wire_put_integer(out, one->start);
        ori_accumulator_save(tools->accumulators, one->accumulator, out);
    }
}
