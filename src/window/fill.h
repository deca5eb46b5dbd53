/*
 * Gives results for empty windows. The filler walks every window and every key in the order of
 * results, and a strategy lets it catch up before each timer, so that their results interleave.
 *
 * A key waits, at no cost, until its first window closes. From then on it is active, and in every
 * walk.
 */
#ifndef ORIEL_WINDOW_FILL_H
#define ORIEL_WINDOW_FILL_H

#include "base/key_sort.h"
#include "base/timer_queue.h"
#include "window/strategy.h"

typedef struct filler {
    key_table keys;
    timer_queue waiting; /* by the last millisecond of their first window */
    sort_list active;
    sort_list joining;
    int64_t newest_ms; /* of the whole input; an instant */
    void *no_rows;     /* an accumulator */

    int64_t last_ms; /* of the window that active keys are next owed, or ORIEL_TIME_MAX */
    bool is_walking;
    oriel_span window;
    size_t next_key;
} filler;

/* False without memory. Closing accepts an operator that has no filler. */
bool ori_fill_open(window_operator *op);
void ori_fill_close(window_operator *op);

oriel_status ori_fill_note_key(window_operator *op, const key *k, uint64_t hash, int64_t time_ms);
oriel_status ori_fill_catch_up(window_operator *op, int64_t time_ms, const key *k, int64_t cause);
int64_t ori_fill_next_due(const window_operator *op);

/* ---- For strategies, which need not ask whether there is a filler ---- */

/* A window has taken this row of the input. One row of a key and slice is enough. */
static inline oriel_status ori_fill_note_row(window_operator *op, size_t row)
{
    return ORI_LIKELY(op->filler == NULL)
               ? ORIEL_OK
               : ori_fill_note_key(op, &op->keys.keys[row], op->keys.hashes[row], op->times[row]);
}

/* Before the key's timer at this time runs or, with no key, once all up to this time have. */
static inline oriel_status ori_fill_through(window_operator *op, int64_t time_ms, const key *k,
                                            int64_t cause)
{
    return ORI_LIKELY(op->filler == NULL) ? ORIEL_OK : ori_fill_catch_up(op, time_ms, k, cause);
}

/* The strategy's `due_ms`, or the filler's if that is earlier. */
static inline int64_t ori_due_with_fill(const window_operator *op, int64_t due_ms)
{
    return ORI_LIKELY(op->filler == NULL) ? due_ms : ori_min(due_ms, ori_fill_next_due(op));
}

/* ---- Snapshots: the record of an entry of `keys` ---- */

state_table ori_fill_table(window_operator *op);
void ori_fill_save(const void *entry, wire_writer *out);
oriel_status ori_fill_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in);

#endif
