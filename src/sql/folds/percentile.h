/* The last step of PERCENTILE, which is exact. */
#ifndef ORIEL_SQL_FOLDS_PERCENTILE_H
#define ORIEL_SQL_FOLDS_PERCENTILE_H

#include "sql/expression/function.h"

/* Takes an ARRAY of doubles that is not empty, and a fraction or an ARRAY of fractions. */
extern const function ori_percentile_of_array;

#endif
