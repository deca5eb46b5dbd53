/*
 * Joins two streams on equal keys, of which a NULL equals nothing. The rows of both are taken in
 * the order of a union, with the watermarks of an operator that has two inputs. Each row has an
 * expiry, and is held until the watermark reaches it.
 *
 * Without windows, a row is paired at once with those that the other side holds, by their expiry
 * and then their arrival.
 *
 * With windows, the rows that expire together are one window, and a row that comes when it has
 * expired is late. The watermark that closes a window gives its results by key: the pairs, by the
 * arrival of the left row and then of the right; the lone left rows; and the lone right rows.
 */
#ifndef ORIEL_STREAM_JOIN_JOIN_H
#define ORIEL_STREAM_JOIN_JOIN_H

#include "stream/graph.h"

/* The rows of a side that are results by themselves, with NULL for the other side. */
typedef enum lone_rows {
    NO_LONE_ROWS,
    UNMATCHED_ROWS,
    MATCHED_ROWS,
} lone_rows;

/* What it points to outlives the graph. */
typedef struct join_input {
    stream *rows;
    const size_t *key_columns;
    size_t expiry_column;  /* of integers; without windows, a row with NULL there matches none */
    const size_t *columns; /* that results have */
    schema fields;         /* of those, none of them TYPE_ANY */
    lone_rows lone;
} join_input;

typedef struct join_options {
    join_input sides[2];
    size_t key_count;
    bool has_windows;

    /* The rest, and lone rows, are only for windows. */
    bool omits_pairs;
    filter_fn test; /* optional: the pairs that match, of those with equal keys */
    void *user;
    origins kept; /* by late rows, whose one column is the expiry */
} join_options;

/* Gives the left columns and then the right ones. It is an operator, as onlookers see it. */
stream *ori_stream_join(const join_options *options);

#endif
