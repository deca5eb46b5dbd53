/*
 * Stands between a source and its partition, and picks out lone rows from the far future.
 *
 * A row is in doubt if it is the first, or more than the limit ahead of the newest time so far. The
 * next three rows then vote: one that is more than the limit behind it is against it, and any other
 * for it. The row is lone if more are against it than for it. Until that is certain, it and all
 * after it are held back. The partition has not taken them, so a checkpoint reads them again.
 */
#ifndef ORIEL_STREAM_INPUT_JUMP_GUARD_H
#define ORIEL_STREAM_INPUT_JUMP_GUARD_H

#include "stream/parcel.h"
#include "stream/source.h"

/* Set the first four members, and zero the rest. */
typedef struct jump_guard {
    size_t column; /* of the times */
    int64_t limit_ms;
    vector *columns;   /* room for those of a chunk */
    int64_t newest_ms; /* of the rows that have passed, or ORIEL_TIME_MIN */

    bool is_told_all; /* no more votes will come for the rows that it holds */

    ORI_ARRAY(parcel_item *) held; /* each in a parcel of its own; a bad row's note is the reason */
    size_t next_row;               /* of the first of them */
    size_t next_watermark;
    parcel *lent; /* has what it gave last */
    ORI_ARRAY(oriel_watermark) marks;
} jump_guard;

typedef enum verdict {
    VERDICT_NONE, /* it needs more from the source */
    VERDICT_ROWS,
    VERDICT_BAD_ROW, /* the source's, whose reason is in the error */
    VERDICT_LONE_ROW,
} verdict;

/* Whether the source's chunk can go on as it is. If not, it must be held. */
bool ori_guard_waves_through(jump_guard *guard, const chunk *rows);

/* Copies a chunk, or a bad row if there is a reason. False without memory. */
bool ori_guard_hold(jump_guard *guard, memory *mem, parcel_pool *parcels, const chunk *rows,
                    const char *reason);

/* Gives the next of what it holds, which is valid until the next call. */
oriel_status ori_guard_give(jump_guard *guard, memory *mem, verdict *found, chunk *rows,
                            oriel_error *err);

size_t ori_guard_held_rows(const jump_guard *guard);

/* The parcels go with their pool. */
void ori_guard_free(jump_guard *guard, memory *mem);

#endif
