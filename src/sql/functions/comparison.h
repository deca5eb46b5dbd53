/* What other functions need to know of comparisons in Flink's dialect. */
#ifndef ORIEL_SQL_FUNCTIONS_COMPARISON_H
#define ORIEL_SQL_FUNCTIONS_COMPARISON_H

#include "sql/expression/typing.h"

/* Whether it is one of < <= > >= that is false for NaN, or an AND or OR that has one. */
bool ori_has_order_of_reals(const expression *condition);

/* For the callee of such a comparison: >= for <, and so on. */
const function *ori_opposite_comparison(const function *callee);

#endif
