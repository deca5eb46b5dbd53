#include "sql/expression/loose/aggregates.h"

#include <strings.h>

static const aggregate_function aggregates[] = {
    {"count", false, ORIEL_COUNT, TYPE_ANY, ORIEL_INT64},
    {"count", true, ORIEL_COUNT_DISTINCT, ORIEL_TEXT, ORIEL_INT64},
    {"approx_count_distinct", false, ORIEL_APPROX_COUNT_DISTINCT, ORIEL_TEXT, ORIEL_INT64},
    {"sum", false, ORIEL_SUM, TYPE_NUMBER, TYPE_NUMBER},
    {"min", false, ORIEL_MIN, TYPE_ANY, TYPE_COMMON},
    {"max", false, ORIEL_MAX, TYPE_ANY, TYPE_COMMON},
    {"avg", false, ORIEL_AVG, TYPE_NUMBER, ORIEL_DOUBLE},
    {"stddev", false, ORIEL_STDDEV_SAMP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"stddev_samp", false, ORIEL_STDDEV_SAMP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"stddev_pop", false, ORIEL_STDDEV_POP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"variance", false, ORIEL_VAR_SAMP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"var_samp", false, ORIEL_VAR_SAMP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"var_pop", false, ORIEL_VAR_POP, TYPE_NUMBER, ORIEL_DOUBLE},
    {"first_value", false, ORIEL_FIRST_VALUE, TYPE_VERBATIM, TYPE_COMMON},
    {"last_value", false, ORIEL_LAST_VALUE, TYPE_VERBATIM, TYPE_COMMON},
    {"approx_percentile", false, 0, TYPE_NUMBER, ORIEL_DOUBLE},
};

const aggregate_function *ori_aggregate_find(const char *name, bool is_distinct)
{
    for (size_t i = 0; i < ORI_COUNT(aggregates); i++) {
        if (aggregates[i].is_distinct == is_distinct && strcasecmp(aggregates[i].name, name) == 0) {
            return &aggregates[i];
        }
    }
    return NULL;
}

void ori_aggregate_offer_names(speller *guess)
{
    for (size_t i = 0; i < ORI_COUNT(aggregates); i++) {
        ori_speller_offer(guess, aggregates[i].name);
    }
}

oriel_status ori_aggregation_add(aggregation *group, pool *store, aggregate_call call,
                                 size_t *index, oriel_error *err)
{
    for (*index = 0; *index < group->calls.count; ++*index) {
        const aggregate_call *known = &group->calls.items[*index];
        if (known->callee->code == call.callee->code && known->has_argument == call.has_argument &&
            known->argument == call.argument && known->fraction == call.fraction) {
            return ORIEL_OK;
        }
    }
    return ori_array_push(&store->mem, &group->calls, call) ? ORIEL_OK : ori_fail_nomem(err);
}

oriel_status ori_aggregation_describe(const aggregation *group, pool *store,
                                      const oriel_field *fields, oriel_spec *spec, oriel_error *err)
{
    for (size_t i = 0; i < group->calls.count; i++) {
        const aggregate_call *call = &group->calls.items[i];
        const char *column = call->has_argument ? fields[call->argument].name : NULL;
        const char *name = ori_pool_string(store, call->text);
        if (name == NULL) {
            return ori_fail_nomem(err);
        }
        if (call->callee->code == 0) {
            oriel_spec_approx_percentile(spec, column, call->fraction, name);
        } else {
            oriel_spec_aggregate(spec, call->callee->code, column, name);
        }
    }
    return ORIEL_OK;
}

void ori_aggregation_free(aggregation *group, pool *store)
{
    ori_expression_list_free(&group->inputs, store);
    ori_array_free(&store->mem, &group->calls);
}
