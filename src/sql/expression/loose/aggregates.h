/* SQL's aggregate functions, and the calls of them that one window computes. */
#ifndef ORIEL_SQL_EXPRESSION_LOOSE_AGGREGATES_H
#define ORIEL_SQL_EXPRESSION_LOOSE_AGGREGATES_H

#include <oriel/window.h>

#include "sql/expression/function.h"
#include "sql/expression/loose/scope.h"

typedef struct aggregate_function {
    const char *name;
    bool is_distinct;     /* the entry is for NAME(DISTINCT x) */
    oriel_aggregate code; /* 0 for approx_percentile, which takes a fraction too */
    /* ORIEL_TEXT applies only to values of unknown type: others need no conversion to be counted.
     */
    oriel_type parameter;
    oriel_type result; /* TYPE_COMMON for that of the argument */
} aggregate_function;

/* In any case. NULL if there is none. */
const aggregate_function *ori_aggregate_find(const char *name, bool is_distinct);
void ori_aggregate_offer_names(speller *guess);

typedef struct aggregate_call {
    const aggregate_function *callee;
    bool has_argument; /* count(*) has none */
    size_t argument;   /* among the aggregation's `inputs` */
    double fraction;
    oriel_text text; /* as it was first written */
} aggregate_call;

/* Set `input`, and leave the rest zero for the binder to fill. Nothing is in it twice. */
typedef struct aggregation {
    scope *input;
    expression_list inputs; /* the columns that the window takes; others may add theirs */
    ORI_ARRAY(aggregate_call) calls;
} aggregation;

/* Finds an equal call, or else adds this one. */
oriel_status ori_aggregation_add(aggregation *group, pool *store, aggregate_call call,
                                 size_t *index, oriel_error *err);

/* Gives each call to a spec whose fields are `fields`, one for each of `inputs`. */
oriel_status ori_aggregation_describe(const aggregation *group, pool *store,
                                      const oriel_field *fields, oriel_spec *spec,
                                      oriel_error *err);

void ori_aggregation_free(aggregation *group, pool *store);

#endif
