/* Turns syntax into expressions: looks up names, works out types and puts in conversions. */
#ifndef ORIEL_SQL_EXPRESSION_BINDER_H
#define ORIEL_SQL_EXPRESSION_BINDER_H

#include "sql/expression/loose/aggregates.h"
#include "sql/syntax/syntax.h"

enum {
    /* Of one expression, once its shorthand is spelt out. Literals after IN do not count. */
    EXPRESSION_SIZE_LIMIT = 10000
};

/* Flink's SQL, where every value has a declared type, asks this about the names in it. */
typedef struct resolver {
    const time_zone *zone; /* of the session; outlives the expressions */
    /* Sees every node before the binder does, and leaves *out NULL for those that are the binder's.
     * It deals with all names, aggregates and subqueries. The node that it gives is the binder's to
     * change, but that node's operands are shared. */
    oriel_status (*resolve)(void *user, const syntax *tree, expression **out, oriel_error *err);
    void *user;
} resolver;

typedef struct binding {
    pool *store;
    scope *columns;
    /* NULL where aggregates are not allowed. Otherwise `columns` is declared, and the chunks have
     * the result of each of the aggregation's calls after its fields. */
    aggregation *aggregates;
    const resolver *flink; /* in place of those two */
} binding;

/* The result has `type`, or its own if that is TYPE_ANY. A mistake is ORIEL_ERR_INVALID. */
oriel_status ori_bind(const binding *context, const syntax *tree, oriel_type type,
                      const expression **out, oriel_error *err);

/* ---- For building expressions in Flink's dialect that nobody wrote. They change no operand. ----
 */

/* Binds a function or operator of the tables. "if" stands for CASE, and "row" and "item" for
 * ROW(...) and x[i]. */
oriel_status ori_bind_call(const binding *context, const char *name,
                           const expression *const *operands, size_t count, place where,
                           const expression **out, oriel_error *err);

/* As CAST does. */
oriel_status ori_bind_cast(const binding *context, const expression **node, data_type type,
                           oriel_error *err);

/* A field of a ROW, by its position. */
oriel_status ori_bind_field(const binding *context, const expression **node, size_t field,
                            place where, oriel_error *err);

/* The type that both become in a UNION or CASE. */
oriel_status ori_common_type(pool *store, data_type *common, data_type type, place where,
                             oriel_error *err);

/* Whether INSERT casts the one to the other without being asked. */
bool ori_is_assignable(data_type from, data_type to);

#endif
