/*
 * The rules of types: which mix, and how a value gets the type that its use needs.
 *
 * What is known to be wrong is refused here, with a caret. What depends on the row, such as whether
 * an undeclared column holds a number, becomes a cast that may refuse the row.
 */
#ifndef ORIEL_SQL_EXPRESSION_LOOSE_COERCION_H
#define ORIEL_SQL_EXPRESSION_LOOSE_COERCION_H

#include "sql/expression/function.h"

/* Widens *common, which starts as ORIEL_NULL, to take in a value of `type` that stands at `where`.
 */
oriel_status ori_widen_type(oriel_type *common, oriel_type type, place where, oriel_error *err);

/* Makes *node fit where `type` is needed. TYPE_ANY takes everything. */
oriel_status ori_coerce(pool *store, expression **node, oriel_type type, oriel_error *err);

/* CAST and TRY_CAST, which stand at `where`. */
oriel_status ori_cast(pool *store, expression **node, oriel_type type, cast_mode mode, place where,
                      oriel_error *err);

/* Whether this operand of CASE or COALESCE may become its result. */
bool ori_is_branch(const expression *node, size_t operand);

#endif
