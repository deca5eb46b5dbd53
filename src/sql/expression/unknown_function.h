/* What to say of a function that Flink's dialect lacks here. */
#ifndef ORIEL_SQL_EXPRESSION_UNKNOWN_FUNCTION_H
#define ORIEL_SQL_EXPRESSION_UNKNOWN_FUNCTION_H

#include "sql/diagnostic.h"

/* Always ORIEL_ERR_INVALID. */
oriel_status ori_refuse_function(const char *name, place where, oriel_error *err);

#endif
