/* Which values are the same. Here NULL equals NULL, and the order in a MAP does not count. */
#ifndef ORIEL_SQL_FUNCTIONS_SAMENESS_H
#define ORIEL_SQL_FUNCTIONS_SAMENESS_H

#include "sql/functions/composite.h"

oriel_status ori_call_same(const row_call *call, data_type type, oriel_value a, oriel_value b,
                           bool *is_same);

/* Keeps the first of each value, in their order. */
oriel_status ori_keep_distinct(const row_call *call, data_type type, value_list *list);

/* Keeps the values that `others` has, or those that it lacks. */
oriel_status ori_keep_among(const row_call *call, data_type type, value_list *list,
                            value_list others, bool keeps_shared);

/* Makes `result` the MAP of these keys and values, with the last value of each key in the place of
 * its first. It overwrites the entries. */
oriel_status ori_call_pack_map(const row_call *call, value_list entries, oriel_value *result);

#endif
