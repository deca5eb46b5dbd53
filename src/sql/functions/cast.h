/* What the files of CAST in Flink's dialect share. */
#ifndef ORIEL_SQL_FUNCTIONS_CAST_H
#define ORIEL_SQL_FUNCTIONS_CAST_H

#include "sql/expression/typing.h"

/* Between numbers and BOOLEAN, either way. */
const function *ori_number_cast(data_type from, data_type to);

/* From a string to a number, a BOOLEAN or a string of another length. */
const function *ori_cast_from_string(data_type to, cast_mode mode);

/* From a number or a BOOLEAN to STRING. */
extern const function ori_cast_to_string;

/* From a ROW, ARRAY or MAP to STRING or to its like. Otherwise it leaves the call no callee. */
oriel_status ori_settle_composite_cast(const typing *context, expression *cast, cast_mode mode);

#endif
