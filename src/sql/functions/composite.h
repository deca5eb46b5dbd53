/* What other files need of ROW, ARRAY and MAP. */
#ifndef ORIEL_SQL_FUNCTIONS_COMPOSITE_H
#define ORIEL_SQL_FUNCTIONS_COMPOSITE_H

#include "sql/expression/typing.h"

/* A field of a ROW, by its position. */
oriel_status ori_typed_field(const typing *context, expression **node, size_t field, place where);

/* Makes `result` the ROW, ARRAY or MAP of these values. */
oriel_status ori_call_pack(const row_call *call, const oriel_value *values, size_t count,
                           oriel_value *result);

#endif
