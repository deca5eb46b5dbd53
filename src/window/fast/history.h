/*
 * The slices that a window has fired over, kept by key for the windows that are still to fire or
 * may fire again.
 *
 * A key is active while a window that has not fired holds one of its cells. Active keys are kept in
 * order, so that a firing is one walk over them. Any other key only waits for late rows: it has a
 * timer, and costs the firings nothing.
 */
#ifndef ORIEL_WINDOW_FAST_HISTORY_H
#define ORIEL_WINDOW_FAST_HISTORY_H

#include "base/key_sort.h"
#include "base/timer_queue.h"
#include "window/fast/series.h"
#include "window/strategy.h"

typedef struct history {
    window_operator *op;
    series_tools tools;
    key_table keys;
    sort_list active;
    sort_list joining; /* active, and not yet put in order */
    timer_queue retiring;
    int64_t next_last_ms; /* of the next window that an active key is in, or ORIEL_TIME_MAX */
    int64_t saved_from;   /* the cells before this are left out of the snapshot under way */
} history;

/* Into zeros. False without memory; free it either way. */
bool ori_history_init(history *h, window_operator *op);
void ori_history_free(history *h);

/*
 * The key's accumulator for a slice, which moves at the next call; NULL without memory. `next` is
 * the slice's first window that has not fired, or NULL if all have.
 */
void *ori_history_open(history *h, const key *k, uint64_t hash, int64_t slice_start,
                       const oriel_span *next);

/* Whether all of the key's cells, if it has any, start before this. */
bool ori_history_ends_before(const history *h, const key *k, uint64_t hash, int64_t slice_start);

/* Starts to fetch what opening a new slice will touch, for the keys with these hashes. */
void ori_history_expect(const history *h, const uint64_t *hashes, size_t count);

/* Fires a window for all its keys. Windows come in the order of their ends. */
oriel_status ori_history_fire(history *h, const firing *how);

/* Fires again, latest first, the windows of a late row that have fired and not expired. */
oriel_status ori_history_fire_late(history *h, size_t row);

/* Forgets the keys whose windows have all expired. */
void ori_history_expire(history *h);

/* After the first, these fetch and save the series of entries of `keys`, less expired cells. */
void ori_history_begin_save(history *h);
void ori_history_expect_save(const history *h, const void *entry);
void ori_history_save(const history *h, void *entry, wire_writer *out);

#endif
