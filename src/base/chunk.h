/*
 * The engine's batch: at most CHUNK_ROWS rows in vectors, with the watermarks that fall between
 * them. Everything is borrowed. A chunk may have watermarks and no rows.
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
    const int64_t *lines;       /* from 1; of a row's first line */
    const oriel_text *raw_rows; /* as read, without the line's end; only if the job asked */

    /* Of results only. */
    const int64_t *timestamps_ms;
    const uint8_t *firings;
} chunk;

#endif
