/*
 * Builds expressions in Flink's dialect, for the binder and for the `settle` of functions.
 *
 * Nothing here changes a node that it is given: it changes the pointer to it. What it builds from
 * constants is a constant, unless computing it fails.
 */
#ifndef ORIEL_SQL_EXPRESSION_TYPING_H
#define ORIEL_SQL_EXPRESSION_TYPING_H

#include "sql/expression/function.h"

/* It copies the value and its text. */
oriel_status ori_typed_constant(const typing *context, data_type type, oriel_value value,
                                place where, expression **out);

/* Of a function or operator of the tables. */
oriel_status ori_typed_call(const typing *context, const char *name, expression *const *operands,
                            size_t count, place where, expression **out);

/* The same for an entry, which need not be in a table. */
oriel_status ori_typed_call_of(const typing *context, const function *callee,
                               expression *const *operands, size_t count, place where,
                               expression **out);

/* As CAST, or with CAST_OR_NULL as TRY_CAST. A node that has the type stays as it is. */
oriel_status ori_typed_cast(const typing *context, expression **node, data_type type,
                            cast_mode mode);

/* A field of a ROW, by its position. */
oriel_status ori_typed_field(const typing *context, expression **node, size_t field, place where);

/* Applies one of the patterns of function.h, other than TYPE_COMMON and TYPE_MERGED. */
oriel_status ori_typed_match(const typing *context, expression **node, oriel_type pattern);

/* Says "expected ..., but this is INT", with a caret. `fix` may be NULL. */
oriel_status ori_refuse_type(const typing *context, const expression *node, const char *expected,
                             const char *fix);

/* For the places where Flink does not work out the type of a NULL. */
oriel_status ori_refuse_bare_null(const typing *context, const expression *node);

/* As ori_common_type, by the slightly different rule of the functions that Flink added to SQL. */
oriel_status ori_merged_type(const typing *context, data_type *common, data_type type, place where);

/* Puts a constant in the place of a node that needs no row. */
oriel_status ori_typed_fold(const typing *context, expression **node);

/* NULL unless the node is a constant other than NULL. */
static inline const oriel_value *ori_constant_value(const expression *node)
{
    bool has_value = node->kind == EXPRESSION_CONSTANT && node->values[0].type != ORIEL_NULL;
    return has_value ? node->values : NULL;
}

static inline bool ori_is_interval(data_type type)
{
    return type.kind == TYPE_DAY_INTERVAL || type.kind == TYPE_MONTH_INTERVAL;
}

/* A DATE, TIME, timestamp or interval. */
static inline bool ori_is_temporal(data_type type)
{
    return type.kind == TYPE_DATE || type.kind == TYPE_TIME || ori_is_timestamp(type) ||
           ori_is_interval(type);
}

#endif
