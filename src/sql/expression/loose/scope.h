/* The columns that an expression can name, and where its chunks will have them. */
#ifndef ORIEL_SQL_EXPRESSION_LOOSE_SCOPE_H
#define ORIEL_SQL_EXPRESSION_LOOSE_SCOPE_H

#include "io/reader.h"
#include "sql/diagnostic.h"
#include "sql/pool.h"

typedef struct column_use {
    const char *name;
    conversion as;
    place where; /* the first mention */
} column_use;

/*
 * A declared scope has its `fields`, in their order. An open one, which is a zeroed scope, takes
 * any name and gathers `uses`: the chunks must have one column for each of them. Whether the input
 * has those names is checked when its header is known.
 */
typedef struct scope {
    bool is_declared;
    const oriel_field *fields;
    size_t field_count;
    ORI_ARRAY(column_use) uses;
    const char *time_column; /* of an open scope: the one that CONVERT_TIME can read, or NULL */
    time_format times;       /* how it is written */
} scope;

/* Finds a use of the same column under the same conversion, or else adds this one. */
oriel_status ori_scope_use(scope *columns, pool *store, column_use use, size_t *index,
                           oriel_error *err);

void ori_scope_free(scope *columns, pool *store);

#endif
