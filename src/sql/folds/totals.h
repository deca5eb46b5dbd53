/* Sums with the arithmetic of a SQL type: integers wrap around, and a DECIMAL overflows to NULL. */
#ifndef ORIEL_SQL_FOLDS_TOTALS_H
#define ORIEL_SQL_FOLDS_TOTALS_H

#include <stdatomic.h>

#include "io/scaled.h"
#include "window/aggregates/aggregate.h"

/* Shared by all threads. It outlives the operator. */
typedef struct total_rule {
    data_type type;
    _Atomic int64_t overflows; /* the results that did not fit the type */
} total_rule;

/* Zeros are the empty total. An exact one is wraps * 2^128 + its two halves, in any order. */
typedef struct sql_total {
    union {
        uint64_t low;
        double real;
    };
    int64_t high;
    int32_t wraps;
    bool has_values;
} sql_total;

void ori_total_add(const total_rule *rule, sql_total *sum, oriel_value value);
oriel_status ori_total_result(total_rule *rule, const sql_total *sum, aggregate_tools *tools,
                              oriel_value *out);

void ori_spec_total(oriel_spec *spec, total_rule *rule, size_t column);

#endif
