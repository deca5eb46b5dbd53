/*
 * The method of a join with windows. A window has a chain of its rows on each side. When it closes,
 * both are sorted by key and merged.
 */
#include "base/time_math.h"
#include "stream/join/matching.h"

typedef struct window {
    key name; /* its expiry */
    uint64_t hash;
    timer timer;
    uint64_t newest[2];
} window;

typedef struct open_windows {
    key_table by_expiry;
    timer_queue order;
    matcher *matcher; /* NULL until a window closes */
} open_windows;

static void update_figures(joiner *j)
{
    const open_windows *all = j->state;
    j->open_windows = (int64_t)all->by_expiry.count;
    j->due_ms = ori_timer_next_time(&all->order);
}

/* NULL without memory. */
static window *open_window(joiner *j, int64_t expiry_ms)
{
    open_windows *all = j->state;
    const key name = ori_key_from_integer(expiry_ms);
    const uint64_t hash = ori_hash_key(&j->secret, &name);
    window *one = ori_key_table_find(&all->by_expiry, &name, hash);
    if (one != NULL) {
        return one;
    }
    one = ori_key_table_add_block(&all->by_expiry, &j->mem, &name, hash, sizeof *one);
    if (one == NULL || !ori_timer_add(&all->order, &j->mem, &one->timer, expiry_ms)) {
        return NULL;
    }
    one->hash = hash;
    update_figures(j);
    return one;
}

/* Chains the rows that have not expired, and says how many have. False without memory. */
static bool chain_rows(joiner *j, size_t side, uint64_t first, uint64_t end, size_t *expired)
{
    const held_rows *held = &j->sides[side].held;
    const int64_t watermark_ms = ori_join_watermark(j);
    window *recent = NULL;
    int64_t recent_ms = 0;
    *expired = 0;
    for (uint64_t number = first; number < end; number++) {
        held_entry *entry = ori_held_entry(ori_held_row(held, number));
        const int64_t expiry_ms = entry->expiry_ms;
        if (expiry_ms <= watermark_ms) {
            ++*expired;
            continue;
        }
        if ((recent == NULL || expiry_ms != recent_ms) &&
            (recent = open_window(j, recent_ms = expiry_ms)) == NULL) {
            return false;
        }
        entry->link = recent->newest[side];
        recent->newest[side] = number;
    }
    return true;
}

static oriel_status drop_late_row(joiner *j, const chunk *rows, size_t row, oriel_error *err)
{
    j->late_count++;
    if (j->face.note_miss != NULL) {
        const int64_t expiry_ms = rows->columns->integers[row];
        const int64_t shortfall_ms =
            ori_add_saturating(ori_subtract_saturating(ori_join_watermark(j), expiry_ms), 1);
        j->face.note_miss(j->face.miss_user, DRIVING_THREAD,
                          &(missed_row){rows->sequences[row], expiry_ms, ori_join_watermark(j),
                                        shortfall_ms, shortfall_ms});
    }
    return ori_outflow_add(&j->late, rows, row, err);
}

static oriel_status take_rows(joiner *j, size_t side, size_t count, oriel_error *err)
{
    const joined_side *own = &j->sides[side];
    const chunk *rows = &own->first_waiting->rows;
    size_t late;
    if (!chain_rows(j, side, own->arrived, own->arrived + count, &late)) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t row = own->next.row; late > 0; row++) {
        if (rows->columns->integers[row] <= ori_join_watermark(j)) {
            late--;
            ORI_TRY(drop_late_row(j, rows, row, err));
        }
    }
    return ORIEL_OK;
}

static bool index_anew(joiner *j, size_t side)
{
    const open_windows *all = j->state;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&all->by_expiry, &cursor)) != NULL;) {
        ((window *)slot->entry)->newest[side] = NO_HELD_ROW;
    }
    size_t expired;
    return chain_rows(j, side, j->sides[side].held.first, j->sides[side].held.end, &expired);
}

/* ---- Closing ---- */

static bool list_by_key(joined_side *own, uint64_t newest, memory *mem)
{
    row_list *list = &own->list;
    list->newest_first.count = 0;
    for (uint64_t number = newest; number != NO_HELD_ROW;) {
        const held_row row = ori_held_row(&own->held, number);
        if (!ori_array_push(mem, &list->newest_first,
                            ((listed_row){ori_held_entry(row)->key, row}))) {
            return false;
        }
        number = ori_held_entry(row)->link;
    }
    return ori_row_list_sort(list, mem);
}

static oriel_status close_window(joiner *j, window *one, int64_t cause, oriel_error *err)
{
    open_windows *all = j->state;
    const bool is_listed = list_by_key(&j->sides[0], one->newest[0], &j->mem) &&
                           list_by_key(&j->sides[1], one->newest[1], &j->mem);
    ori_timer_remove(&all->order, &j->mem, &one->timer);
    ori_key_table_remove(&all->by_expiry, &j->mem,
                         ori_key_table_slot(&all->by_expiry, &one->name, one->hash));
    ori_keyed_block_free(&j->mem, one, sizeof *one);
    update_figures(j);
    if (!is_listed || (all->matcher == NULL && (all->matcher = ori_matcher_new(j)) == NULL)) {
        return ORIEL_ERR_NOMEM;
    }
    return ori_match_lists(all->matcher, cause, err);
}

static oriel_status advance(joiner *j, int64_t cause, oriel_error *err)
{
    const open_windows *all = j->state;
    for (timer *due; (due = ori_timer_due(&all->order, ori_join_watermark(j))) != NULL;) {
        ORI_TRY(close_window(j, ORI_CONTAINER(due, window, timer), cause, err));
    }
    return ORIEL_OK;
}

static void close_all(joiner *j)
{
    open_windows *all = j->state;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&all->by_expiry, &cursor)) != NULL;) {
        ori_keyed_block_free(&j->mem, slot->entry, sizeof(window));
    }
    ori_key_table_free(&all->by_expiry, &j->mem);
    ori_timer_queue_free(&all->order, &j->mem);
    ori_matcher_free(all->matcher);
}

const join_method ori_window_method = {
    sizeof(open_windows), .close = close_all,       .take_rows = take_rows,
    .advance = advance,   .index_anew = index_anew,
};
