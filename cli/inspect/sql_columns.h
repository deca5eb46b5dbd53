/* The columns that a CREATE TABLE statement declares for the first input. */
#ifndef ORIEL_CLI_INSPECT_SQL_COLUMNS_H
#define ORIEL_CLI_INSPECT_SQL_COLUMNS_H

#include "inspect/survey.h"

typedef struct sql_column {
    const char *name;                /* within its parent */
    const column *surveyed;          /* NULL if it was not examined */
    const struct sql_column *parent; /* a ROW, or NULL */
    bool is_row;
} sql_column;

typedef struct sql_columns {
    sql_column *items; /* each after its parent */
    size_t count;
    int64_t left_out;       /* members of JSON that SQL cannot name */
    const char *spare_name; /* for a computed time */
} sql_columns;

/* CSV's go by their position, so one whose name will not do gets another. False without memory. */
bool sql_columns_declare(sql_columns *declared, const survey *found, pool *store);

/* NULL for one that is left out, and for NULL. */
const sql_column *sql_columns_find(const sql_columns *declared, const column *surveyed);

/* One that Flink's formats read in every row. */
const char *sql_type_of(const column *surveyed);

#endif
