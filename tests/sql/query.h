/* Compiles one expression over undeclared columns, and feeds it cells as a CSV reader would. */
#ifndef ORIEL_TESTS_SQL_QUERY_H
#define ORIEL_TESTS_SQL_QUERY_H

#include "sql/expression/binder.h"
#include "sql/expression/evaluator.h"
#include "support/test.h"

typedef struct query {
    pool store;
    sql_text source;
    scope columns;
    const expression *root;
    oriel_error err;
} query;

/* Free the query whether or not this fails. */
oriel_status query_compile(query *q, const char *text, oriel_type type);
void query_free(query *q);

/* An empty cell is NULL. */
oriel_value read_cell(const char *cell, conversion as);

/*
 * The expression's value as a message would show it, or the message of its failure. `row` is the
 * cells of columns a, b and c, parted by commas. The answer lasts until the next call.
 */
const char *outcome(const char *text, const char *row);

typedef struct example {
    const char *text;
    const char *row;
    const char *expected;
} example;

/* The first wants each outcome whole, the second a part of it. */
void check_values(const example *examples, size_t count);
void check_failures(const example *examples, size_t count);

#endif
