/*
 * The engine's batch: at most CHUNK_ROWS rows in vectors, with the watermarks that fall between
 * them. Everything is borrowed. A chunk may have watermarks and no rows, and then no columns.
 */
#ifndef ORIEL_BASE_CHUNK_H
#define ORIEL_BASE_CHUNK_H

#include "base/vector.h"

typedef struct chunk {
    size_t row_count;
    const vector *columns;
    size_t column_count;
    const oriel_watermark *watermarks; /* in the order of `before_row` */
    size_t watermark_count;
    const int64_t *sequences;

    /* Where rows came from. Results have none of these. */
    const int64_t *partitions;
    const int64_t *lines;            /* from 1; of a row's first line */
    const oriel_text *raw_rows;      /* as read, without the line's end; only if the job asked */
    const struct bookmark *bookmark; /* only on the way from a source to its input */

    const int64_t *timestamps_ms; /* absent, or ORIEL_TIME_MIN, for rows that have none */
    const uint8_t *firings;       /* of results only */
} chunk;

/* The first `count` rows, with the watermarks before the row that follows them. */
chunk ori_chunk_head(const chunk *rows, size_t count);

/* A view of `count` rows from `first` on, with no watermarks. `columns` is room for its vectors. */
chunk ori_chunk_rows(const chunk *rows, size_t first, size_t count, vector *columns);

#endif
