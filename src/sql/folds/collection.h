/*
 * An aggregate that keeps rows: all of them, the distinct ones, or the first few in an order. Its
 * result is their values in that order, packed in one text, or NULL if there is no row.
 */
#ifndef ORIEL_SQL_FOLDS_COLLECTION_H
#define ORIEL_SQL_FOLDS_COLLECTION_H

#include "sql/folds/totals.h"

typedef struct sorted_column {
    size_t column;
    bool is_descending;
    bool has_nulls_last;
} sorted_column;

/* Shared by all threads. It outlives the operator. */
typedef struct collection_rule {
    const size_t *columns;
    size_t width;               /* at least 1 */
    size_t presence;            /* a row is left out where this column is NULL; or NO_COLUMN */
    const sorted_column *order; /* rows that tie go by arrival */
    size_t order_count;
    bool latest_wins;
    size_t most_rows; /* 0 for no limit */
    bool is_distinct;
    total_rule *total; /* if it is set, the result is the sum of the one column */
} collection_rule;

void ori_spec_collection(oriel_spec *spec, collection_rule *rule);

#endif
