/* What the columns of a job's results are to a chart: keys, bounds and numbers. */
#ifndef ORIEL_CLI_REPORT_RESULT_COLUMNS_H
#define ORIEL_CLI_REPORT_RESULT_COLUMNS_H

#include "base/row.h"
#include "io/text.h"
#include "sql/plan/plan.h"

typedef enum column_role {
    ROLE_NONE,
    ROLE_KEY,
    ROLE_START,
    ROLE_END,
    ROLE_TIME, /* of a result that has no window */
    ROLE_VALUE,
} column_role;

typedef struct result_column {
    const char *name;
    column_role role;
    data_type type; /* as it is held. Its kind may also be TYPE_ANY or TYPE_BARE_TEXT. */
} result_column;

typedef struct result_columns {
    result_column *items;
    size_t count;
} result_columns;

/* Of `oriel window`. Both return false without memory. */
bool window_result_columns(schema fields, size_t key_count, bool has_bounds, pool *store,
                           result_columns *out);

/* `presented` is the schema of a SELECT. */
bool sql_result_columns(const plan *steps, const plan_sink *sink, schema presented, pool *store,
                        result_columns *out);

/* NaN if it is no number. */
double cell_number(const result_column *column, const oriel_value *cell);

/* The cell is not NULL. */
int64_t cell_time_ms(const result_column *column, const oriel_value *cell);

/* Appends it as a person reads it. False without memory. */
bool cell_show(const result_column *column, const oriel_value *cell, byte_array *out, memory *mem);

#endif
