/*
 * The columns of `oriel window` at each of its stages:
 *
 *     read --(condition)--> kept --(group.inputs)--> window --(results)--> written
 */
#ifndef ORIEL_CLI_WINDOW_COLUMNS_H
#define ORIEL_CLI_WINDOW_COLUMNS_H

#include "sql/expression/loose/aggregates.h"
#include "window/window_policies.h"

/* Zeroed, it can be freed. Once bound it must not move. */
typedef struct window_columns {
    scope read;
    size_t time_column;          /* among those read; with ingestion time, the one after them */
    const expression *condition; /* NULL if there is none */

    aggregation group;
    oriel_field *fields; /* one for each of the group's inputs, of which the keys come first */
    size_t key_count;
    size_t time_field;
    size_t gap_field;

    expression_list results;
    /* One for each of `results`, and one more if the firing is wanted. */
    ORI_ARRAY(oriel_field) result_fields;
} window_columns;

/* It also tells the delta rules of `policies` their fields. */
oriel_status window_columns_bind(window_columns *columns, const window_arguments *given,
                                 const window_settings *settings, window_policies *policies,
                                 pool *store, oriel_error *err);

void window_columns_free(window_columns *columns, pool *store);

#endif
