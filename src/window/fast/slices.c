/*
 * The slice strategy: tumbling, sliding and cumulating windows, at one update a row.
 *
 * A slice is open until its first window fires, and has a table of its own from keys to
 * accumulators. If it is that window's only slice and nothing may come late, the table is sorted,
 * emitted and freed whole. Otherwise its accumulators move to the history, where any later rows of
 * the slice go directly.
 *
 * Rows are looked up a batch ahead, in loops with no branch on the data, whose misses in the cache
 * overlap. What those find is only a guess, which each row checks when its turn comes.
 */
#include "base/span_tree.h"
#include "window/fast/history.h"
#include "window/fill.h"

enum {
    GUESSED_AT_ONCE = 128, /* their entries stay in the first cache until they are settled */
};

typedef struct slice_entry {
    key key;
    char accumulator[];
} slice_entry;

typedef struct slice {
    key name; /* its start */
    oriel_span span;
    dense_table entries;
    timer timer; /* at the end of its first window */
} slice;

typedef struct slices {
    /* The two slices used last, the earlier first: rows that are a little out of order alternate
     * between them. Where there is none, `nowhere` stands in. */
    slice *recent[2];
    slice nowhere;
    void *guesses[GUESSED_AT_ONCE]; /* some entry of each row's slice, or NULL */
    size_t last_count;              /* of the entries of the slice that fired last */
    key_table open;
    timer_queue by_first_window;
    bool fires_directly;
    sort_list sorted;
    history history;
} slices;

static bool slices_fit(const definition *def)
{
    return def->windows.kind == WINDOWS_GRID && ori_suits_fast_time_windows(def);
}

static oriel_status slices_open(window_operator *op)
{
    slices *s = op->state;
    s->nowhere.span = (oriel_span){ORIEL_TIME_MIN, ORIEL_TIME_MIN};
    s->recent[0] = s->recent[1] = &s->nowhere;
    s->fires_directly = !ori_grid_overlaps(&op->def.windows.grid) && op->def.lateness_ms == 0;
    return ori_history_init(&s->history, op) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static void free_slice(window_operator *op, slice *one)
{
    ori_dense_free(&one->entries, &op->mem);
    ori_keyed_block_free(&op->mem, one, sizeof *one);
}

static void slices_close(window_operator *op)
{
    slices *s = op->state;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&s->open, &cursor)) != NULL;) {
        slice *one = slot->entry;
        for (size_t i = 0; i < one->entries.count; i++) {
            slice_entry *entry = ori_dense_entry(&one->entries, i);
            ori_accumulator_release(&op->accumulators, entry->accumulator);
        }
        free_slice(op, one);
    }
    ori_key_table_free(&s->open, &op->mem);
    ori_timer_queue_free(&s->by_first_window, &op->mem);
    ori_array_free(&op->mem, &s->sorted);
    ori_history_free(&s->history);
}

static void update_due(window_operator *op)
{
    const slices *s = op->state;
    const int64_t history_ms =
        ori_min(s->history.next_last_ms, ori_timer_next_time(&s->history.retiring));
    op->due_ms =
        ori_due_with_fill(op, ori_min(ori_timer_next_time(&s->by_first_window), history_ms));
}

/* NULL without memory. */
static slice *open_slice(window_operator *op, oriel_span span, oriel_span first_window)
{
    slices *s = op->state;
    key name = ori_key_from_integer(span.start_ms);
    uint64_t hash = ori_hash_key(&op->secret, &name);
    slice *one = ori_key_table_find(&s->open, &name, hash);
    if (one != NULL) {
        return one;
    }
    one = ori_key_table_add_block(&s->open, &op->mem, &name, hash, sizeof *one);
    if (one == NULL ||
        !ori_timer_add(&s->by_first_window, &op->mem, &one->timer, first_window.end_ms - 1)) {
        return NULL;
    }
    one->span = span;
    one->entries = ori_dense_table(sizeof(slice_entry) + op->accumulators.size, s->last_count);
    update_due(op);
    return one;
}

static void forget_guesses(slices *s)
{
    memset(s->guesses, 0, sizeof s->guesses);
}

static oriel_status add_entry(window_operator *op, slice *one, const key *k, uint64_t hash,
                              slice_entry **added)
{
    if (ori_dense_would_move(&one->entries)) {
        ORI_TRY(ori_accumulators_settle(&op->accumulators));
        forget_guesses(op->state);
    }
    op->open_windows++;
    *added = ori_dense_add(&one->entries, &op->mem, &op->secret, k, hash);
    return *added == NULL ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static oriel_status add_to_slice(window_operator *op, slice *one, size_t row)
{
    const key *k = &op->keys.keys[row];
    slice_entry *entry = ori_dense_find(&one->entries, k, op->keys.hashes[row]);
    if (entry == NULL) {
        ORI_TRY(add_entry(op, one, k, op->keys.hashes[row], &entry));
        ORI_TRY(ori_fill_note_row(op, row));
    }
    return ori_accumulator_add(&op->accumulators, entry->accumulator, row);
}

static void *open_in_history(window_operator *op, const key *k, uint64_t hash, int64_t slice_start)
{
    slices *s = op->state;
    oriel_span next;
    bool has_next = ori_grid_first_open(&op->def.windows.grid, slice_start, op->progress_ms, &next);
    void *accumulator =
        ori_history_open(&s->history, k, hash, slice_start, has_next ? &next : NULL);
    update_due(op);
    return accumulator;
}

static oriel_status add_to_history(window_operator *op, size_t row, int64_t slice_start)
{
    void *accumulator = open_in_history(op, &op->keys.keys[row], op->keys.hashes[row], slice_start);
    if (accumulator == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    ORI_TRY(ori_fill_note_row(op, row));
    ORI_TRY(ori_accumulator_add(&op->accumulators, accumulator, row));
    ORI_TRY(ori_accumulators_settle(&op->accumulators));
    return ori_history_fire_late(&((slices *)op->state)->history, row);
}

static oriel_status place_row(window_operator *op, size_t row)
{
    slices *s = op->state;
    const grid *g = &op->def.windows.grid;
    int64_t time = op->times[row];
    int64_t progress = ori_progress_of(op, &op->keys.keys[row]);
    oriel_span first;
    if (!ori_grid_first_open(g, time, ORIEL_TIME_MIN, &first)) {
        return ori_skip_row(op, row);
    }
    oriel_span span = ori_grid_slice(g, time);
    if (first.end_ms - 1 <= progress) {
        oriel_span latest = first;
        ori_grid_latest(g, time, &latest);
        return ori_cleanup_time(op, latest.end_ms - 1) <= progress
                   ? ori_skip_row(op, row)
                   : add_to_history(op, row, span.start_ms);
    }
    slice *one = open_slice(op, span, first);
    if (one == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    /* With floors, a slice that is open for one key may not be for the next. */
    if (op->floors == NULL) {
        bool is_later = span.start_ms > s->recent[1]->span.start_ms;
        s->recent[0] = is_later ? s->recent[1] : one;
        s->recent[1] = is_later ? one : s->recent[1];
    }
    return add_to_slice(op, one, row);
}

/* Lists those of `count` rows that are in the slice, and counts them. */
static size_t list_rows_in(const slice *one, const int64_t *times, size_t count, uint8_t *places)
{
    const uint64_t start = (uint64_t)one->span.start_ms;
    const uint64_t length = (uint64_t)one->span.end_ms - start;
    size_t listed = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        places[listed] = (uint8_t)i;
        listed += (uint64_t)times[i] - start < length;
    }
    return listed;
}

/* A recent slice is never empty. */
static void guess_entries(window_operator *op, size_t first)
{
    slices *s = op->state;
    const size_t count = ori_min_size(op->input->row_count - first, GUESSED_AT_ONCE);
    const int64_t *times = op->times + first;
    const uint64_t *hashes = op->keys.hashes + first;
    ori_accumulators_expect(&op->accumulators, first, count);
    uint8_t places[GUESSED_AT_ONCE];
    const size_t later = list_rows_in(s->recent[1], times, count, places);
    if (later < count) {
        forget_guesses(s);
    }
    ori_dense_guess(&s->recent[1]->entries, hashes, places, later, s->guesses);
    if (later < count) {
        const size_t earlier = list_rows_in(s->recent[0], times, count, places);
        ori_dense_guess(&s->recent[0]->entries, hashes, places, earlier, s->guesses);
    }
}

/* A batch's first row is left to take_row, which settles the batch before and makes the guesses. */
static inline size_t take_guessed_rows(window_operator *op, size_t row, size_t end)
{
    void *const *guesses = ((slices *)op->state)->guesses;
    const key *keys = op->keys.keys;
    accumulators *set = &op->accumulators;
    size_t waiting = set->waiting;
    end = ori_min_size(end, (row + GUESSED_AT_ONCE - 1) / GUESSED_AT_ONCE * GUESSED_AT_ONCE);
    for (; row < end; row++, waiting++) {
        slice_entry *guess = guesses[row % GUESSED_AT_ONCE];
        if (ORI_UNLIKELY(guess == NULL) || ORI_UNLIKELY(!ori_key_equal(&guess->key, &keys[row]))) {
            break;
        }
        set->waiting_rows[waiting] = (uint16_t)row;
        set->waiting_targets[waiting] = guess->accumulator;
    }
    set->waiting = waiting;
    return row;
}

static inline oriel_status take_row(window_operator *op, size_t row)
{
    slices *s = op->state;
    if (row % GUESSED_AT_ONCE == 0 && row + 1 < op->input->row_count) {
        ORI_TRY(ori_accumulators_settle(&op->accumulators));
        guess_entries(op, row);
    }
    const int64_t time = op->times[row];
    slice *one = s->recent[time >= s->recent[1]->span.start_ms];
    return ORI_LIKELY(ori_span_holds(one->span, time)) ? add_to_slice(op, one, row)
                                                       : place_row(op, row);
}

static oriel_status emit_slice(window_operator *op, slice *one, const firing *how)
{
    slices *s = op->state;
    if (!ori_key_sort_dense(&one->entries, &s->sorted, &op->mem)) {
        return ORIEL_ERR_NOMEM;
    }
    const sort_item *items = s->sorted.items;
    for (size_t i = 0, count = s->sorted.count; i < count; i++) {
        ori_prefetch(items[ori_min_size(i + KEY_LOOKAHEAD, count - 1)].entry, CACHE_LINE);
        slice_entry *entry = items[i].entry;
        ORI_TRY(ori_fill_through(op, how->last_ms, &entry->key, how->cause));
        ORI_TRY(ori_emit_accumulator(op, &entry->key, how, entry->accumulator));
        if (op->accumulators.own_memory) {
            ori_accumulator_clear(&op->accumulators, entry->accumulator);
        }
    }
    s->sorted.count = 0;
    ori_array_trim(&op->mem, &s->sorted);
    return ORIEL_OK;
}

static oriel_status move_to_history(window_operator *op, slice *one, const firing *how)
{
    history *h = &((slices *)op->state)->history;
    const dense_table *entries = &one->entries;
    for (size_t first = 0; first < entries->count; first += GUESSED_AT_ONCE) {
        const size_t count = ori_min_size(entries->count - first, GUESSED_AT_ONCE);
        uint64_t hashes[GUESSED_AT_ONCE];
        ori_dense_hashes(entries, &op->secret, first, count, hashes);
        ori_history_expect(h, hashes, count);
        for (size_t i = 0; i < count; i++) {
            slice_entry *entry = ori_dense_entry(entries, first + i);
            void *accumulator =
                ori_history_open(h, &entry->key, hashes[i], one->span.start_ms, &how->window);
            if (accumulator == NULL) {
                return ORIEL_ERR_NOMEM;
            }
            memcpy(accumulator, entry->accumulator, op->accumulators.size);
            memset(entry->accumulator, 0, op->accumulators.size);
        }
    }
    return ORIEL_OK;
}

static oriel_status fire(window_operator *op, const firing *how)
{
    slices *s = op->state;
    for (timer *due; (due = ori_timer_due(&s->by_first_window, how->last_ms)) != NULL;) {
        slice *one = ORI_CONTAINER(due, slice, timer);
        op->open_windows -= one->entries.count;
        s->last_count = one->entries.count;
        forget_guesses(s);
        ori_dense_drop_slots(&one->entries, &op->mem);
        ORI_TRY(s->fires_directly ? emit_slice(op, one, how) : move_to_history(op, one, how));
        ori_timer_remove(&s->by_first_window, &op->mem, due);
        ori_key_table_remove(
            &s->open, &op->mem,
            ori_key_table_slot(&s->open, &one->name, ori_hash_key(&op->secret, &one->name)));
        for (size_t i = 0; i < ORI_COUNT(s->recent); i++) {
            s->recent[i] = s->recent[i] == one ? &s->nowhere : s->recent[i];
        }
        free_slice(op, one);
    }
    return s->fires_directly ? ORIEL_OK : ori_history_fire(&s->history, how);
}

static oriel_status advance(window_operator *op, int64_t cause)
{
    slices *s = op->state;
    ORI_TRY(ori_accumulators_settle(&op->accumulators));
    for (;;) {
        int64_t last = ori_min(ori_timer_next_time(&s->by_first_window), s->history.next_last_ms);
        if (last > op->progress_ms || last == ORIEL_TIME_MAX) {
            break;
        }
        oriel_span window = ori_grid_window_ending(&op->def.windows.grid, last);
        op->timer_ms = last;
        ORI_TRY(fire(op, &(firing){window, last, cause, ORIEL_ON_TIME}));
    }
    ORI_TRY(ori_fill_through(op, op->progress_ms, NULL, cause));
    ori_history_expire(&s->history);
    update_due(op);
    return ORIEL_OK;
}

static oriel_status slices_push(window_operator *op)
{
    return ori_drive_with(op, take_guessed_rows, take_row, advance);
}

static void expect_history(const window_operator *op, const void *entry)
{
    ori_history_expect_save(&((slices *)op->state)->history, entry);
}

static bool slices_list(window_operator *op, state_tables *tables)
{
    slices *s = op->state;
    const state_table past = {&s->history.keys, sizeof(key) + sizeof(series),
                              .expect = expect_history};
    ori_history_begin_save(&s->history);
    sort_list in_order = {0};
    bool listed =
        ori_array_push(&op->mem, tables, past) && ori_key_sort_table(&s->open, &in_order, &op->mem);
    for (size_t i = 0; listed && i < in_order.count; i++) {
        slice *one = in_order.items[i].entry;
        listed = ori_array_push(&op->mem, tables,
                                ((state_table){.dense = &one->entries, .holder = one}));
    }
    ori_array_free(&op->mem, &in_order);
    return listed;
}

/* A record is a series. An open slice's entry is saved as a series of one cell. */
static void slices_save(window_operator *op, void *holder, void *state, wire_writer *out)
{
    if (holder == NULL) {
        ori_history_save(&((slices *)op->state)->history, state, out);
        return;
    }
    ori_wire_put_count(out, 1);
    ori_wire_put_integer(out, ((const slice *)holder)->span.start_ms);
    ori_accumulator_save(&op->accumulators, ((slice_entry *)state)->accumulator, out);
}

/* Whether a slice starts here that rows can be in, and that has a window still live for the key. */
static bool is_live_slice(const window_operator *op, const key *k, int64_t start)
{
    const grid *g = &op->def.windows.grid;
    /* The least time is in a slice, though no row can have it. */
    int64_t time = ori_max(start, g->lowest);
    oriel_span latest;
    return time <= g->highest && ori_grid_slice(g, time).start_ms == start &&
           ori_grid_latest(g, time, &latest) &&
           ori_cleanup_time(op, latest.end_ms - 1) > ori_progress_of(op, k);
}

/* Returns NULL without memory, and if the key has the slice already, which fails the reader. */
static void *add_loaded_cell(window_operator *op, const key *k, uint64_t hash, int64_t start,
                             wire_reader *in)
{
    const slices *s = op->state;
    const grid *g = &op->def.windows.grid;
    oriel_span first = {0};
    ori_grid_first_open(g, ori_max(start, g->lowest), ORIEL_TIME_MIN, &first);
    if (first.end_ms - 1 <= ori_progress_of(op, k)) {
        return ori_wire_expect(in, ori_history_ends_before(&s->history, k, hash, start))
                   ? open_in_history(op, k, hash, start)
                   : NULL;
    }
    slice *one = open_slice(op, ori_grid_slice(g, start), first);
    slice_entry *entry;
    return one != NULL && ori_wire_expect(in, ori_dense_find(&one->entries, k, hash) == NULL) &&
                   add_entry(op, one, k, hash, &entry) == ORIEL_OK
               ? entry->accumulator
               : NULL;
}

static oriel_status load_cell(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    int64_t start = ori_wire_integer(in);
    if (!ori_wire_expect(in, is_live_slice(op, k, start))) {
        return ORIEL_OK;
    }
    void *accumulator = add_loaded_cell(op, k, hash, start, in);
    if (accumulator == NULL) {
        return in->failed ? ORIEL_OK : ORIEL_ERR_NOMEM;
    }
    return ori_accumulator_load(&op->accumulators, accumulator, in);
}

static oriel_status slices_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    for (size_t left = ori_wire_length(in); left > 0 && !in->failed; left--) {
        ORI_TRY(load_cell(op, k, hash, in));
    }
    return ORIEL_OK;
}

const strategy ori_slice_strategy = {
    .name = "slices",
    .state_size = sizeof(slices),
    .fits = slices_fit,
    .open = slices_open,
    .close = slices_close,
    .push = slices_push,
    .list = slices_list,
    .save = slices_save,
    .load = slices_load,
};
