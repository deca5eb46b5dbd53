/*
 * The count strategy: count windows without stored rows.
 *
 * A key numbers its rows from 0, and its windows are a sliding grid over those numbers.
 * DataStream's windows end at each multiple of the slide, so the first ones reach back before 0;
 * numbered windows start at those multiples, from 0 on.
 *
 * A full window is only noted, since it has rows waiting. Later rows go to later cells, so it is
 * still the same when the notes are emitted.
 */
#include "base/key_table.h"
#include "window/fast/series.h"
#include "window/strategy.h"

typedef struct counter {
    key key;
    int64_t rows;
    int64_t slice_end;
    char *accumulator; /* of the present slice; NULL if it is between windows */
    series cells;
} counter;

typedef struct full_window {
    counter *counter;
    int64_t end;
    int64_t cause;
} full_window;

typedef struct counts {
    grid grid;
    int64_t first_end;
    series_tools tools;
    key_table keys;
    size_t full_count;
    full_window full[CHUNK_ROWS];
} counts;

/* Recognises count windows however they were spelled, and gives their grid. */
static bool count_grid(const definition *def, grid *out)
{
    if (def->windows.kind == WINDOWS_NUMBERED) {
        *out = def->windows.grid;
        return def->evictor.kind == EVICTOR_NONE;
    }
    const evictor_def *evictor = &def->evictor;
    bool tumbles = def->trigger_count == 2 && def->triggers[1].kind == TRIGGER_PURGING &&
                   evictor->kind == EVICTOR_NONE;
    bool slides = def->trigger_count == 1 && evictor->kind == EVICTOR_COUNT &&
                  evictor->when == ORIEL_EVICT_BEFORE;
    int64_t slide = def->triggers[0].amount;
    int64_t size = tumbles ? slide : evictor->amount;
    if (def->windows.kind != WINDOWS_GLOBAL || def->triggers[0].kind != TRIGGER_COUNT ||
        !(tumbles || slides) || ori_min(size, slide) < 1 ||
        ori_max(size, slide) > MOST_COUNTED_ROWS) {
        return false;
    }
    *out = ori_grid_make(size, slide, slide, -size % slide);
    return true;
}

static bool counts_fit(const definition *def)
{
    grid g;
    return ori_suits_fast_strategies(def) && count_grid(def, &g);
}

static oriel_status counts_open(window_operator *op)
{
    counts *c = op->state;
    count_grid(&op->def, &c->grid);
    c->first_end = op->def.windows.kind == WINDOWS_NUMBERED ? c->grid.size : c->grid.step;
    return ori_series_tools_init(&c->tools, &op->accumulators, &c->grid, &op->mem)
               ? ORIEL_OK
               : ORIEL_ERR_NOMEM;
}

static void counts_close(window_operator *op)
{
    counts *c = op->state;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&c->keys, &cursor)) != NULL;) {
        ori_series_free(&((counter *)slot->entry)->cells, &c->tools);
        ori_keyed_block_free(&op->mem, slot->entry, sizeof(counter));
    }
    ori_key_table_free(&c->keys, &op->mem);
    ori_series_tools_free(&c->tools);
}

static oriel_status emit(window_operator *op, const full_window *note)
{
    counts *c = op->state;
    series *cells = &note->counter->cells;
    firing how = {{note->end - c->grid.size, note->end},
                  ORIEL_TIME_MAX,
                  note->cause,
                  ori_kind_of_row_firing(op, ORIEL_TIME_MAX, op->progress_ms)};
    const void *accumulator;
    ORI_TRY(ori_series_window(cells, &c->tools, how.window, ori_grid_pivot(&c->grid, how.window),
                              &accumulator));
    if (accumulator != NULL) {
        ORI_TRY(ori_emit_accumulator(op, &note->counter->key, &how, accumulator));
    }
    uint32_t before = cells->count;
    ori_series_drop_before(cells, &c->tools, how.window.start_ms + c->grid.step);
    op->open_windows -= before - cells->count;
    return ORIEL_OK;
}

static oriel_status settle(window_operator *op)
{
    counts *c = op->state;
    ORI_TRY(ori_accumulators_settle(&op->accumulators));
    for (size_t i = 0; i < c->full_count; i++) {
        const series *soon = &c->full[ori_min_size(i + 4, c->full_count - 1)].counter->cells;
        if (soon->count > 0) {
            ori_prefetch(ori_series_cell(soon, &c->tools, 0), 3 * CACHE_LINE);
            ori_prefetch(ori_series_cell(soon, &c->tools, soon->count - 2), 2 * CACHE_LINE);
        }
        ORI_TRY(emit(op, &c->full[i]));
    }
    c->full_count = 0;
    return ORIEL_OK;
}

static oriel_status enter_slice(window_operator *op, counter *entry)
{
    counts *c = op->state;
    oriel_span slice = ori_grid_slice(&c->grid, entry->rows);
    oriel_span window;
    entry->slice_end = slice.end_ms;
    entry->accumulator = NULL;
    if (!ori_grid_latest(&c->grid, entry->rows, &window)) {
        return ORIEL_OK;
    }
    /* A ring that grows moves its cells. Settling may also free one. */
    if (entry->cells.count > 0 && entry->cells.count == entry->cells.capacity) {
        ORI_TRY(settle(op));
    }
    uint32_t before = entry->cells.count;
    entry->accumulator = ori_series_open(&entry->cells, &c->tools, slice.start_ms);
    op->open_windows += entry->cells.count - before;
    return entry->accumulator == NULL ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static inline oriel_status take_row(window_operator *op, size_t row)
{
    counts *c = op->state;
    const key *k = &op->keys.keys[row];
    const uint64_t *hash = &op->keys.hashes[row];
    ori_key_table_prefetch(&c->keys, hash[KEY_LOOKAHEAD], hash[KEY_LOOKAHEAD / 2], sizeof(counter));
    counter *entry = ori_key_table_find(&c->keys, k, *hash);
    if (entry == NULL &&
        (entry = ori_key_table_add_block(&c->keys, &op->mem, k, *hash, sizeof *entry)) == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    if (entry->rows >= entry->slice_end) {
        ORI_TRY(enter_slice(op, entry));
    }
    if (entry->accumulator != NULL) {
        ori_prefetch(entry->accumulator, CACHE_LINE);
        ORI_TRY(ori_accumulator_add(&op->accumulators, entry->accumulator, row));
    } else if (op->def.windows.kind == WINDOWS_NUMBERED) {
        op->outside_rows++;
    }
    int64_t end = ++entry->rows;
    if (end == entry->slice_end && end >= c->first_end &&
        (end - c->first_end) % c->grid.step == 0) {
        c->full[c->full_count++] = (full_window){entry, end, op->input->sequences[row]};
        return op->accumulators.call_user ? settle(op) : ORIEL_OK;
    }
    return ORIEL_OK;
}

static oriel_status ignore_watermark(window_operator *op, int64_t cause)
{
    (void)op, (void)cause;
    return ORIEL_OK;
}

static oriel_status counts_push(window_operator *op)
{
    ORI_TRY(ori_drive(op, take_row, ignore_watermark));
    return settle(op);
}

static void expect_save(const window_operator *op, const void *entry)
{
    ori_series_expect_save(&((const counter *)entry)->cells, &((counts *)op->state)->tools);
}

static bool counts_list(window_operator *op, state_tables *tables)
{
    const state_table keys = {&((counts *)op->state)->keys, sizeof(counter), .expect = expect_save};
    return ori_array_push(&op->mem, tables, keys);
}

static void counts_save(window_operator *op, void *holder, void *state, wire_writer *out)
{
    (void)holder;
    const counter *entry = state;
    ori_wire_put_count(out, (uint64_t)entry->rows);
    ori_series_save(&entry->cells, &((counts *)op->state)->tools, out);
}

/* Whether a slice starts here that is in a window, and that one of a key's `rows` can be in. */
static bool is_used_slice(const counts *c, int64_t start, int64_t rows)
{
    oriel_span window;
    return start >= 0 && start < rows && ori_grid_slice(&c->grid, start).start_ms == start &&
           ori_grid_latest(&c->grid, start, &window);
}

static oriel_status counts_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    counts *c = op->state;
    uint64_t rows = ori_wire_count(in);
    if (!ori_wire_expect(in, rows <= MOST_COUNTED_ROWS &&
                                 ori_key_table_slot(&c->keys, k, hash) == NULL)) {
        return ORIEL_OK;
    }
    counter *entry = ori_key_table_add_block(&c->keys, &op->mem, k, hash, sizeof *entry);
    if (entry == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    entry->rows = (int64_t)rows;
    int64_t previous = INT64_MIN;
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        int64_t start = ori_wire_integer(in);
        if (!ori_wire_expect(in, start > previous && is_used_slice(c, start, entry->rows))) {
            break;
        }
        previous = start;
        void *accumulator = ori_series_open(&entry->cells, &c->tools, start);
        if (accumulator == NULL) {
            return ORIEL_ERR_NOMEM;
        }
        op->open_windows++;
        ORI_TRY(ori_accumulator_load(&op->accumulators, accumulator, in));
    }
    return ORIEL_OK;
}

const strategy ori_count_strategy = {
    .name = "counts",
    .state_size = sizeof(counts),
    .fits = counts_fit,
    .open = counts_open,
    .close = counts_close,
    .push = counts_push,
    .list = counts_list,
    .save = counts_save,
    .load = counts_load,
};
