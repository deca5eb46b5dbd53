#include "window/fast/history.h"

#include "window/fill.h"

enum {
    FETCH_AHEAD = 8
};

typedef enum standing {
    KEY_NEW,
    KEY_ACTIVE,
    KEY_RETIRING,
} standing;

typedef struct key_history {
    key key;
    series cells;
    uint64_t hash;
    timer timer;
    standing standing;
} key_history;

bool ori_history_init(history *h, window_operator *op)
{
    h->op = op;
    h->next_last_ms = ORIEL_TIME_MAX;
    return ori_series_tools_init(&h->tools, &op->accumulators, &op->def.windows.grid, &op->mem);
}

static void free_key(history *h, key_history *entry)
{
    ori_series_free(&entry->cells, &h->tools);
    ori_keyed_block_free(&h->op->mem, entry, sizeof *entry);
}

void ori_history_free(history *h)
{
    memory *mem = &h->op->mem;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&h->keys, &cursor)) != NULL;) {
        free_key(h, slot->entry);
    }
    ori_key_table_free(&h->keys, mem);
    ori_array_free(mem, &h->active);
    ori_array_free(mem, &h->joining);
    ori_timer_queue_free(&h->retiring, mem);
    ori_series_tools_free(&h->tools);
}

static void forget(history *h, key_history *entry)
{
    ori_key_table_remove(&h->keys, &h->op->mem,
                         ori_key_table_slot(&h->keys, &entry->key, entry->hash));
    free_key(h, entry);
    h->op->open_windows--;
}

static bool retire(history *h, key_history *entry)
{
    oriel_span latest = {0};
    ori_grid_latest(&h->op->def.windows.grid, entry->cells.newest_start, &latest);
    int64_t cleanup = ori_cleanup_time(h->op, latest.end_ms - 1);
    if (entry->standing == KEY_RETIRING) {
        ori_timer_move(&h->retiring, &entry->timer, cleanup);
        return true;
    }
    entry->standing = KEY_RETIRING;
    return ori_timer_add(&h->retiring, &h->op->mem, &entry->timer, cleanup);
}

static bool activate(history *h, key_history *entry)
{
    if (entry->standing == KEY_RETIRING) {
        ori_timer_remove(&h->retiring, &h->op->mem, &entry->timer);
    }
    entry->standing = KEY_ACTIVE;
    return ori_array_push(&h->op->mem, &h->joining, (sort_item){.entry = entry});
}

/* Cells that start before this are only in windows that have expired at `progress`. */
static int64_t kept_from(const history *h, int64_t progress)
{
    const definition *def = &h->op->def;
    return ori_grid_horizon(&def->windows.grid,
                            ori_subtract_saturating(progress, def->lateness_ms));
}

void *ori_history_open(history *h, const key *k, uint64_t hash, int64_t slice_start,
                       const oriel_span *next)
{
    key_history *entry = ori_key_table_find(&h->keys, k, hash);
    if (entry == NULL) {
        entry = ori_key_table_add_block(&h->keys, &h->op->mem, k, hash, sizeof *entry);
        if (entry == NULL) {
            return NULL;
        }
        entry->hash = hash;
        /* Keys and not cells, because when a cell is dropped depends on the other keys. */
        h->op->open_windows++;
    }
    if (next == NULL && entry->standing == KEY_RETIRING) {
        ori_series_drop_before(&entry->cells, &h->tools, kept_from(h, h->op->progress_ms));
    }
    void *accumulator = ori_series_open(&entry->cells, &h->tools, slice_start);
    if (accumulator == NULL) {
        return NULL;
    }
    if (next != NULL) {
        h->next_last_ms = ori_min(h->next_last_ms, next->end_ms - 1);
    }
    bool is_placed =
        entry->standing == KEY_ACTIVE || (next != NULL ? activate(h, entry) : retire(h, entry));
    return is_placed ? accumulator : NULL;
}

bool ori_history_ends_before(const history *h, const key *k, uint64_t hash, int64_t slice_start)
{
    const key_history *entry = ori_key_table_find(&h->keys, k, hash);
    return entry == NULL || entry->cells.newest_start < slice_start;
}

void ori_history_expect(const history *h, const uint64_t *hashes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ori_key_table_prefetch_slot(&h->keys, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        ori_prefetch(ori_key_table_guess(&h->keys, hashes[i]), sizeof(key_history));
    }
    for (size_t i = 0; i < count; i++) {
        const key_history *soon = ori_key_table_guess(&h->keys, hashes[i]);
        if (soon != NULL && soon->cells.ring != NULL) {
            ori_prefetch(ori_series_cell(&soon->cells, &h->tools, soon->cells.count),
                         2 * CACHE_LINE);
        }
    }
}

static oriel_status emit(history *h, key_history *entry, const firing *how, int64_t pivot)
{
    const void *accumulator;
    ORI_TRY(ori_series_window(&entry->cells, &h->tools, how->window, pivot, &accumulator));
    if (accumulator == NULL) {
        return ORIEL_OK;
    }
    if (how->kind == ORIEL_ON_TIME) {
        ORI_TRY(ori_fill_through(h->op, how->last_ms, &entry->key, how->cause));
    }
    return ori_emit_accumulator(h->op, &entry->key, how, accumulator);
}

/* A firing reads the oldest and the newest cell of each key. */
ORI_PREFETCHES void fetch_ahead(const history *h, size_t at)
{
    const sort_item *items = h->active.items;
    if (at + 2 * (size_t)FETCH_AHEAD >= h->active.count) {
        return;
    }
    __builtin_prefetch(items[at + 2 * (size_t)FETCH_AHEAD].entry);
    const series *cells = &((const key_history *)items[at + FETCH_AHEAD].entry)->cells;
    ori_prefetch(ori_series_cell(cells, &h->tools, 0), 2 * CACHE_LINE);
    ori_prefetch(ori_series_cell(cells, &h->tools, cells->count - 2), 2 * CACHE_LINE);
    ori_prefetch(ori_series_cell(cells, &h->tools, cells->count - 1), 2 * CACHE_LINE);
}

oriel_status ori_history_fire(history *h, const firing *how)
{
    window_operator *op = h->op;
    const grid *g = &op->def.windows.grid;
    if (!ori_key_sort_into(&h->active, &h->joining, &op->mem)) {
        return ORIEL_ERR_NOMEM;
    }
    int64_t pivot = ori_grid_pivot(g, how->window);
    int64_t horizon = ori_grid_horizon(g, how->last_ms);
    int64_t keep_from = kept_from(h, how->last_ms);
    int64_t oldest_open = ORIEL_TIME_MAX;
    size_t still_active = 0;
    for (size_t i = 0; i < h->active.count; i++) {
        fetch_ahead(h, i);
        key_history *entry = h->active.items[i].entry;
        series *cells = &entry->cells;
        if (op->floors == NULL || how->last_ms > op->floors[ori_key_group(op, &entry->key)]) {
            ORI_TRY(emit(h, entry, how, pivot));
        }
        ori_series_drop_before(cells, &h->tools, keep_from);
        if (cells->count == 0) {
            forget(h, entry);
            continue;
        }
        ori_series_trim(cells, &h->tools);
        uint32_t open = ori_series_seek(cells, &h->tools, horizon);
        if (open < cells->count) {
            oldest_open = ori_min(oldest_open, ori_series_cell(cells, &h->tools, open)->start);
            h->active.items[still_active++].entry = entry;
        } else if (!retire(h, entry)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    h->active.count = still_active;
    ori_array_trim(&op->mem, &h->active);

    oriel_span next;
    bool has_next = still_active > 0 && ori_grid_first_open(g, oldest_open, how->last_ms, &next);
    h->next_last_ms = has_next ? next.end_ms - 1 : ORIEL_TIME_MAX;
    return ORIEL_OK;
}

oriel_status ori_history_fire_late(history *h, size_t row)
{
    window_operator *op = h->op;
    const grid *g = &op->def.windows.grid;
    const key *k = &op->keys.keys[row];
    int64_t time = op->times[row];
    int64_t progress = ori_progress_of(op, k);
    firing how = {.cause = op->input->sequences[row], .kind = ORIEL_LATE};
    bool has_fired = ori_grid_first_open(g, time, progress, &how.window)
                         ? ori_grid_previous(g, time, &how.window)
                         : ori_grid_latest(g, time, &how.window);
    key_history *entry = ori_key_table_find(&h->keys, k, op->keys.hashes[row]);
    for (; has_fired && ori_cleanup_time(op, how.window.end_ms - 1) > progress;
         has_fired = ori_grid_previous(g, time, &how.window)) {
        how.last_ms = how.window.end_ms - 1;
        ORI_TRY(emit(h, entry, &how, ori_grid_pivot(g, how.window)));
    }
    return ORIEL_OK;
}

void ori_history_expire(history *h)
{
    for (timer *due; (due = ori_timer_due(&h->retiring, h->op->progress_ms)) != NULL;) {
        ori_timer_remove(&h->retiring, &h->op->mem, due);
        forget(h, ORI_CONTAINER(due, key_history, timer));
    }
}

void ori_history_begin_save(history *h)
{
    h->saved_from = kept_from(h, h->op->progress_ms);
}

void ori_history_expect_save(const history *h, const void *entry)
{
    ori_series_expect_save(&((const key_history *)entry)->cells, &h->tools);
}

void ori_history_save(const history *h, void *entry, wire_writer *out)
{
    series *cells = &((key_history *)entry)->cells;
    ori_series_drop_before(cells, &h->tools, h->saved_from);
    ori_series_save(cells, &h->tools, out);
}
