/* The direct buffers of Column.java, which has their layout. */
#ifndef ORIEL_FLINK_COLUMNS_H
#define ORIEL_FLINK_COLUMNS_H

#include <oriel/batch.h>

enum {
    COLUMN_ROWS = 1024,          /* Column.ROWS */
    USUAL_TEXT_BYTES = 256 << 10 /* Column.USUAL_TEXT_BYTES */
};

typedef struct shared_column {
    oriel_type type;
    void *cells;
    uint8_t *validity; /* NULL if no cell is */
    char *text;
    size_t text_capacity;
} shared_column;

oriel_column view_of(const shared_column *column);

/* How many of the rows from `first` on to hand over together. It is at least one. */
size_t rows_that_fit(const oriel_batch *results, size_t first);

/* The room that these rows of a column of results need for their text. */
size_t text_bytes(const oriel_column *from, size_t first, size_t count);

void copy_rows(shared_column *to, const oriel_column *from, size_t first, size_t count);

#endif
