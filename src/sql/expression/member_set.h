/* The constants after IN. */
#ifndef ORIEL_SQL_EXPRESSION_MEMBER_SET_H
#define ORIEL_SQL_EXPRESSION_MEMBER_SET_H

#include "sql/expression/function.h"

/* Puts a set in the order that an EXPRESSION_IN needs. */
void ori_sort_members(oriel_value *members, size_t count);

/* For each row, whether the node's set has its value. The answer for a NULL means nothing. */
void ori_find_members(const expression *node, const vector *values, size_t count, int64_t *found);

#endif
