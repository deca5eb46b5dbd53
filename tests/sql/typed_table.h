/* A chunk of declared columns, over which tests bind and compute expressions in Flink's dialect. */
#ifndef ORIEL_TESTS_SQL_TYPED_TABLE_H
#define ORIEL_TESTS_SQL_TYPED_TABLE_H

#include <stdio.h>

#include "sql/expression/binder.h"
#include "sql/expression/evaluator.h"
#include "support/test.h"

enum {
    MOST_TEST_COLUMNS = 64
};

typedef struct typed_column {
    const char *name;
    data_type type;
    vector_buffer cells; /* NULL from `length` on */
    size_t length;
} typed_column;

/* Zeroed, it is empty and in UTC. */
typedef struct typed_table {
    pool store;
    time_zone zone;
    typed_column columns[MOST_TEST_COLUMNS];
    size_t column_count;
    size_t row_count;
    oriel_error err;
} typed_table;

/* Frees the columns and the expressions, and keeps the zone. */
void table_clear(typed_table *table);

typed_column *table_add_column(typed_table *table, const char *name, const char *type);

/* The value's text is borrowed. */
void table_append(typed_table *table, typed_column *column, oriel_value value);

/* NULL if it is refused, with the reason in `err`. */
const expression *table_bind(typed_table *table, const char *text);

oriel_status table_evaluate(typed_table *table, evaluator *machine, size_t first_row, size_t count,
                            vector *result);

/* As the recordings have it. */
void show_value(FILE *out, data_type type, oriel_value value);

#endif
