/* Flink's aggregate functions, each an expression over accumulators. */
#include <string.h>

#include "sql/folds/percentile.h"
#include "sql/plan/planner.h"

typedef struct aggregate_use {
    planner *p;
    grouping *group;
    const struct sql_aggregate *callee;
    const syntax *call;
    const expression *value;   /* NULL for a star */
    const expression *setting; /* the second argument, which is a constant; optional */
    const expression *filter;  /* optional */
} aggregate_use;

typedef struct sql_aggregate {
    const char *name;
    const expression *(*make)(const aggregate_use *use); /* NULL if oriel lacks it */
    oriel_aggregate code;
    unsigned least_arguments;
    unsigned most_arguments;
    bool needs_numbers;
} sql_aggregate;

/* ---- Accumulators ---- */

static bool same_or_absent(const expression *a, const expression *b)
{
    return a == NULL || b == NULL ? a == b : ori_expression_equal(a, b);
}

static const expression *add_fold(const aggregate_use *use, fold wanted, data_type type)
{
    planner *p = use->p;
    plan_node *node = use->group->node;
    const place where = wanted.where = use->call->where;
    ori_charge(p, node->folds.count, where);
    for (size_t i = 0; i < node->folds.count && !failed(p); i++) {
        const fold *known = &node->folds.items[i];
        if (known->kind == wanted.kind && known->code == wanted.code &&
            known->is_distinct == wanted.is_distinct &&
            same_or_absent(known->argument, wanted.argument) &&
            same_or_absent(known->presence, wanted.presence) &&
            ori_data_type_equal(p->job->slots.items[known->slot].type, type)) {
            const expression *slot = ori_column_expression(p->store, known->slot, type, where);
            return ori_made(p, ORIEL_OK, &slot);
        }
    }
    const expression *slot = ori_new_slot(p, (slot_info){type, .maker = node}, where);
    wanted.slot = slot->column;
    append(p, &node->folds, wanted);
    return slot;
}

/* Accumulators skip NULL, so that is what a row becomes if FILTER leaves it out. */
static const expression *filtered(const aggregate_use *use, const expression *value)
{
    if (use->filter == NULL) {
        return value;
    }
    planner *p = use->p;
    value = value != NULL ? value : ori_make_integer(p, TYPE_INT, 1, use->call->where);
    return CALL(p, value->where, "if", use->filter, value,
                ori_make_null(p, value->type, value->where));
}

static const expression *built_in(const aggregate_use *use, oriel_aggregate code,
                                  const expression *value, data_type type)
{
    return add_fold(use, (fold){FOLD_BUILT_IN, code, .argument = filtered(use, value)}, type);
}

static const expression *array_of(const aggregate_use *use, const expression *value,
                                  bool keeps_nulls)
{
    const expression *argument = filtered(use, value);
    const fold values = {FOLD_ARRAY, .argument = argument,
                         .presence = !keeps_nulls          ? argument
                                     : use->filter == NULL ? NULL
                                                           : filtered(use, NULL),
                         .is_distinct = use->call->is_distinct};
    return add_fold(use, values, ori_make_array_type(use->p, value->type));
}

static const expression *count_of(const aggregate_use *use)
{
    const bool is_constant = use->value != NULL && use->value->kind == EXPRESSION_CONSTANT &&
                             use->value->values[0].type != ORIEL_NULL;
    if (use->call->is_distinct) {
        return built_in(use, ORIEL_COUNT_DISTINCT, use->value, ori_plain_type(ORIEL_INT64));
    }
    return built_in(use, ORIEL_COUNT, is_constant ? NULL : use->value, ori_plain_type(ORIEL_INT64));
}

/* `value` follows from the call's argument, and is summed for each of those if it says DISTINCT. */
static const expression *total_of(const aggregate_use *use, const expression *value)
{
    const data_type type = value->type.kind == TYPE_DECIMAL
                               ? ori_decimal_type(MOST_DECIMAL_DIGITS, value->type.scale)
                               : value->type;
    const fold total = {FOLD_TOTAL, .argument = filtered(use, value),
                        .is_distinct = use->call->is_distinct};
    return type.kind == ORIEL_DOUBLE && !total.is_distinct ? built_in(use, ORIEL_SUM, value, type)
                                                           : add_fold(use, total, type);
}

/* ---- The functions ---- */

static const expression *make_sum(const aggregate_use *use)
{
    return total_of(use, use->value);
}

static data_type type_of_mean(data_type type)
{
    return type.kind != TYPE_DECIMAL
               ? type
               : ori_decimal_type(MOST_DECIMAL_DIGITS, type.scale > 6 ? type.scale : 6);
}

/* With no values the total is NULL, so nothing is divided by zero. */
static const expression *make_average(const aggregate_use *use)
{
    planner *p = use->p;
    const data_type type = use->value->type;
    const data_type summed = type.kind == TYPE_DECIMAL
                                 ? type
                                 : ori_plain_type(ori_is_real(type) ? ORIEL_DOUBLE : ORIEL_INT64);
    const expression *total = total_of(use, ori_make_cast(p, use->value, summed));
    return ori_make_cast(p, CALL(p, use->call->where, "/", total, count_of(use)),
                         type_of_mean(type));
}

/* From sums and squares in the argument's own arithmetic, as Flink has it: integers give integers.
 */
static const expression *make_spread(const aggregate_use *use)
{
    planner *p = use->p;
    const place where = use->call->where;
    const oriel_aggregate code = use->callee->code;
    const data_type type = type_of_mean(use->value->type);
    const expression *value = ori_make_cast(p, use->value, type);
    const expression *squares = total_of(use, CALL(p, where, "*", value, value));
    const expression *total = ori_make_cast(p, make_sum(use), type);
    const expression *count = count_of(use);
    const expression *deviations =
        CALL(p, where, "-", squares, CALL(p, where, "/", CALL(p, where, "*", total, total), count));
    if (code == ORIEL_STDDEV_SAMP || code == ORIEL_VAR_SAMP) {
        const expression *one = ori_make_integer(p, ORIEL_INT64, 1, where);
        count = CALL(p, where, "-", CALL(p, where, "nullif", count, one), one);
    }
    const expression *spread = CALL(p, where, "/", deviations, count);
    if (code == ORIEL_STDDEV_SAMP || code == ORIEL_STDDEV_POP) {
        const data_type real = ori_plain_type(ORIEL_DOUBLE);
        spread = CALL(p, where, "power", spread,
                      ori_make_constant(p, real, oriel_double_value(0.5), where));
    }
    return ori_make_cast(p, spread, type);
}

static const expression *make_extreme(const aggregate_use *use)
{
    if (ori_is_composite(use->value->type)) {
        reject(use->p, use->value->where, "%s has no order",
               ori_data_type_name(use->value->type).text);
    }
    return built_in(use, use->callee->code, use->value, use->value->type);
}

static const expression *make_first_or_last(const aggregate_use *use)
{
    if (use->call->is_distinct) {
        reject(use->p, use->call->where, "oriel does not support DISTINCT in %s",
               use->callee->name);
    }
    return built_in(use, use->callee->code, use->value, use->value->type);
}

static const expression *make_list(const aggregate_use *use)
{
    planner *p = use->p;
    const place where = use->call->where;
    const expression *separator =
        use->setting != NULL
            ? use->setting
            : ori_make_constant(p, ori_plain_type(ORIEL_TEXT), oriel_text_value(",", 1), where);
    if (!ori_is_string(use->value->type) || !ori_is_string(separator->type)) {
        reject(
            p, where, "LISTAGG joins strings, and this is %s; CAST it AS STRING",
            ori_data_type_name(ori_is_string(separator->type) ? use->value->type : separator->type)
                .text);
    }
    return CALL(p, where, "array_join", array_of(use, use->value, false), separator);
}

static const expression *make_array(const aggregate_use *use)
{
    return array_of(use, use->value, true);
}

static const expression *make_percentile(const aggregate_use *use)
{
    planner *p = use->p;
    const data_type real = ori_plain_type(ORIEL_DOUBLE);
    const bool has_several = use->setting->type.kind == TYPE_ARRAY;
    const data_type type = has_several ? ori_make_array_type(p, real) : real;
    if (!ori_is_numeric(has_several ? use->setting->type.parts[0].type : use->setting->type)) {
        reject(p, use->setting->where, "expected a fraction from 0 to 1, or an ARRAY of them");
    }
    const expression *values = array_of(use, ori_make_cast(p, use->value, real), false);
    return ori_make_own_call(p, &ori_percentile_of_array, type, values,
                             ori_make_cast(p, use->setting, type));
}

static const sql_aggregate aggregates[] = {
    {"COUNT", count_of, ORIEL_COUNT, 1, 1, false},
    {"SUM", make_sum, 0, 1, 1, true},
    {"AVG", make_average, 0, 1, 1, true},
    {"MIN", make_extreme, ORIEL_MIN, 1, 1, false},
    {"MAX", make_extreme, ORIEL_MAX, 1, 1, false},
    {"STDDEV", make_spread, ORIEL_STDDEV_SAMP, 1, 1, true},
    {"STDDEV_SAMP", make_spread, ORIEL_STDDEV_SAMP, 1, 1, true},
    {"STDDEV_POP", make_spread, ORIEL_STDDEV_POP, 1, 1, true},
    {"VARIANCE", make_spread, ORIEL_VAR_SAMP, 1, 1, true},
    {"VAR_SAMP", make_spread, ORIEL_VAR_SAMP, 1, 1, true},
    {"VAR_POP", make_spread, ORIEL_VAR_POP, 1, 1, true},
    {"FIRST_VALUE", make_first_or_last, ORIEL_FIRST_VALUE, 1, 1, false},
    {"LAST_VALUE", make_first_or_last, ORIEL_LAST_VALUE, 1, 1, false},
    {"LISTAGG", make_list, 0, 1, 2, false},
    {"ARRAY_AGG", make_array, 0, 1, 1, false},
    {"PERCENTILE", make_percentile, 0, 2, 2, true},
    {.name = "APPROX_COUNT_DISTINCT"},
    {.name = "COLLECT"},
    {.name = "JSON_ARRAYAGG"},
    {.name = "JSON_OBJECTAGG"},
};

/* ---- Calls ---- */

static void check_call(const name_scope *names, const sql_aggregate *callee, const syntax *call)
{
    planner *p = names->p;
    if (callee->make == NULL) {
        reject(p, call->where, "oriel does not support the aggregate %s", callee->name);
    } else if (names->group == NULL && names->is_selected) {
        reject(p, call->where,
               "the result would update without end, since no window closes this aggregate; add "
               "GROUP BY window_start, window_end");
    } else if (names->group == NULL) {
        reject(p, call->where, "an aggregate cannot stand in %s%s", names->clause,
               strcmp(names->clause, "WHERE") == 0 ? "; HAVING chooses among groups" : "");
    } else if (call->has_star && callee->code != ORIEL_COUNT) {
        reject(p, call->where, "only COUNT takes *");
    } else if (!call->has_star && !failed(p)) {
        p->status =
            ori_function_check_count(callee->name, call->operand_count, callee->least_arguments,
                                     callee->most_arguments, call->where, p->err);
    }
}

static const expression *plan_call(const name_scope *names, const sql_aggregate *callee,
                                   const syntax *call)
{
    planner *p = names->p;
    check_call(names, callee, call);
    const name_scope rows = {p, names->from, .clause = "another aggregate", .query = names->query};
    aggregate_use use = {p, names->group, callee, .call = call};
    if (call->operands != NULL) {
        use.value = ori_plan_expression(&rows, call->operands, TYPE_ANY);
    }
    if (call->operand_count > 1) {
        use.setting = ori_plan_expression(&rows, call->last_operand, TYPE_ANY);
    }
    if (call->filter != NULL) {
        use.filter = ori_plan_expression(&rows, call->filter, ORIEL_BOOLEAN);
    }
    if (use.setting != NULL && use.setting->kind != EXPRESSION_CONSTANT) {
        reject(p, use.setting->where, "the second argument of %s must be a constant", callee->name);
    } else if (use.value != NULL && callee->needs_numbers && !ori_is_numeric(use.value->type)) {
        reject(p, use.value->where, "%s takes numbers, and this is %s%s", callee->name,
               ori_data_type_name(use.value->type).text,
               ori_is_string(use.value->type) || use.value->type.kind == ORIEL_BOOLEAN
                   ? "; CAST it to one"
                   : "");
    }
    return failed(p) ? ori_make_null(p, (data_type){0}, call->where) : callee->make(&use);
}

const expression *ori_plan_aggregate(const name_scope *names, const syntax *call)
{
    for (size_t i = 0; i < ORI_COUNT(aggregates); i++) {
        if (strcasecmp(call->name, aggregates[i].name) == 0) {
            return plan_call(names, &aggregates[i], call);
        }
    }
    return NULL;
}
