/* DECIMAL as the result of a call. */
#ifndef ORIEL_SQL_FUNCTIONS_DECIMALS_H
#define ORIEL_SQL_FUNCTIONS_DECIMALS_H

#include "sql/expression/function.h"
#include "sql/functions/decimal_math.h"

/* Of the call's type, or NULL if it has too many digits for that. */
oriel_status ori_call_decimal(const row_call *call, int128 unscaled, oriel_value *result);

/* The same for every row of a batch, whose numbers all fit. False without memory. */
bool ori_batch_decimals(const batch_call *call, const int128 *unscaled, vector *result);

/* The `row` and `batch` of an operator whose result is DECIMAL. Its variant is the operation. */
oriel_status ori_decimal_operator_row(const row_call *call, oriel_value *result);
bool ori_decimal_operator_batch(const batch_call *call, vector *result);

#endif
