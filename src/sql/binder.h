/* Turns syntax into expressions: looks up names, works out types and puts in conversions. */
#ifndef ORIEL_SQL_BINDER_H
#define ORIEL_SQL_BINDER_H

#include "sql/aggregates.h"
#include "sql/syntax.h"

enum {
    /* Of one expression, once its shorthand is spelt out. Literals after IN do not count. */
    EXPRESSION_SIZE_LIMIT = 10000
};

typedef struct binding {
    pool *store;
    scope *columns;
    /* NULL where aggregates are not allowed. Otherwise `columns` is declared, and the chunks have
     * the result of each of the aggregation's calls after its fields. */
    aggregation *aggregates;
} binding;

/* The result has `type`, or its own if that is TYPE_ANY. A mistake is ORIEL_ERR_INVALID. */
oriel_status ori_bind(const binding *context, const syntax *tree, oriel_type type,
                      const expression **out, oriel_error *err);

#endif
