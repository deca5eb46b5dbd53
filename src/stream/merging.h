/* What the stages share that merge several streams by sequence number: unions and joins. */
#ifndef ORIEL_STREAM_MERGING_H
#define ORIEL_STREAM_MERGING_H

#include "stream/graph.h"

/* The chunk with exactly these origins, so that its rows can be woven with those of others. */
chunk ori_with_origins(const chunk *rows, origins kept);

/* A place among the rows and watermarks of a chunk. Zeroed, it is the start. */
typedef struct chunk_cursor {
    size_t row;
    size_t mark;
} chunk_cursor;

/* The watermark that comes next, or NULL if a row or the end does. */
static inline const oriel_watermark *ori_cursor_mark(chunk_cursor at, const chunk *rows)
{
    const bool is_next =
        at.mark < rows->watermark_count && rows->watermarks[at.mark].before_row == at.row;
    return is_next ? &rows->watermarks[at.mark] : NULL;
}

static inline bool ori_cursor_is_at_end(chunk_cursor at, const chunk *rows)
{
    return at.row == rows->row_count && at.mark == rows->watermark_count;
}

/* Of what comes next, which is not the end. */
static inline int64_t ori_cursor_sequence(chunk_cursor at, const chunk *rows)
{
    const oriel_watermark *mark = ori_cursor_mark(at, rows);
    return mark != NULL ? mark->sequence : rows->sequences[at.row];
}

/* How many rows come before the next watermark, and have numbers up to `last_sequence`. */
static inline size_t ori_cursor_run(chunk_cursor at, const chunk *rows, int64_t last_sequence)
{
    const size_t stop =
        at.mark < rows->watermark_count ? rows->watermarks[at.mark].before_row : rows->row_count;
    size_t end = stop > at.row && rows->sequences[stop - 1] <= last_sequence ? stop : at.row;
    while (end < stop && rows->sequences[end] <= last_sequence) {
        end++;
    }
    return end - at.row;
}

#endif
