#include "sql/expression/typing.h"

#include <string.h>

#include "sql/expression/binder.h"
#include "sql/expression/evaluator.h"
#include "sql/expression/unknown_function.h"

/* ---- Constants ---- */

oriel_status ori_typed_constant(const typing *context, data_type type, oriel_value value,
                                place where, expression **out)
{
    expression *node = ori_expression_new(context->store, EXPRESSION_CONSTANT, where, 0);
    oriel_value *kept = ori_pool_alloc(context->store, sizeof *kept);
    if (value.type == ORIEL_TEXT) {
        value.text.bytes = ori_pool_string(context->store, value.text);
    }
    if (node == NULL || kept == NULL || (value.type == ORIEL_TEXT && value.text.bytes == NULL)) {
        return ori_fail_nomem(context->err);
    }
    *kept = value;
    node->type = type;
    node->values = kept;
    node->value_count = 1;
    *out = node;
    return ORIEL_OK;
}

static bool needs_no_row(const expression *node)
{
    bool is_fixed =
        node->kind != EXPRESSION_COLUMN &&
        (node->callee == NULL || !(node->callee->is_volatile || node->callee->can_run_away));
    for (size_t i = 0; is_fixed && i < node->operand_count; i++) {
        is_fixed = needs_no_row(node->operands[i]);
    }
    return is_fixed;
}

oriel_status ori_typed_fold(const typing *context, expression **node)
{
    const expression *tree = *node;
    if (tree->kind == EXPRESSION_CONSTANT || !needs_no_row(tree)) {
        return ORIEL_OK;
    }
    evaluator *machine;
    ORI_TRY(ori_evaluator_new(&tree, 1, &machine, context->err));
    vector result;
    oriel_error failure;
    oriel_status status = ori_evaluator_map(machine, &(chunk){.row_count = 1}, &result, &failure);
    if (status == ORIEL_OK) {
        status = ori_typed_constant(context, tree->type, ori_vector_value(&result, 0), tree->where,
                                    node);
    } else {
        /* No row may ever reach it, as in a branch of CASE. */
        status = status == ORIEL_ERR_NOMEM ? ori_fail_nomem(context->err) : ORIEL_OK;
    }
    ori_evaluator_free(machine);
    return status;
}

/* ---- Patterns ---- */

oriel_status ori_refuse_type(const typing *context, const expression *node, const char *expected,
                             const char *fix)
{
    return ori_fail_at(context->err, node->where, "expected %s, but this is %s%s%s", expected,
                       ori_data_type_name(node->type).text, fix != NULL ? "; " : "",
                       fix != NULL ? fix : "");
}

oriel_status ori_refuse_bare_null(const typing *context, const expression *node)
{
    return node->type.kind != ORIEL_NULL
               ? ORIEL_OK
               : ori_fail_at(context->err, node->where,
                             "here a NULL needs a type, as in CAST(NULL AS INT)");
}

static bool matches(data_type type, oriel_type pattern)
{
    switch (pattern) {
    case TYPE_ANY:
        return true;
    case TYPE_NUMBER:
    case ORIEL_DOUBLE:
        return ori_is_numeric(type);
    case ORIEL_INT64:
        return ori_integer_bits(type) != 0;
    case TYPE_INT:
        return ori_integer_bits(type) != 0 && type.kind != ORIEL_INT64;
    case ORIEL_TEXT:
        return ori_is_string(type);
    case ORIEL_TIMESTAMP:
        return ori_is_timestamp(type);
    default:
        return type.kind == pattern;
    }
}

static oriel_status refuse_pattern(const typing *context, const expression *node,
                                   oriel_type pattern)
{
    static const struct {
        oriel_type pattern;
        const char *expected;
        const char *fix;
    } advice[] = {
        {TYPE_NUMBER, "a number", "convert it with CAST(... AS DOUBLE) or to another number"},
        {ORIEL_DOUBLE, "a number", "convert it with CAST(... AS DOUBLE)"},
        {ORIEL_INT64, "an integer", "convert it with CAST(... AS BIGINT)"},
        {TYPE_INT, "an INT", "convert it with CAST(... AS INT)"},
        {ORIEL_TEXT, "a string", "convert it with CAST(... AS STRING)"},
        {ORIEL_BOOLEAN, "a BOOLEAN", "compare it with something, or use IS NOT NULL"},
        {ORIEL_TIMESTAMP, "a timestamp", "TO_TIMESTAMP reads text, and TO_TIMESTAMP_LTZ a number"},
        {TYPE_ARRAY, "an ARRAY", NULL},
        {TYPE_MAP, "a MAP", NULL},
    };
    for (size_t i = 0; i < ORI_COUNT(advice); i++) {
        if (advice[i].pattern == pattern) {
            return ori_refuse_type(context, node, advice[i].expected,
                                   ori_is_composite(node->type) ? NULL : advice[i].fix);
        }
    }
    return ori_refuse_type(context, node, ori_data_type_name(ori_plain_type(pattern)).text, NULL);
}

oriel_status ori_typed_match(const typing *context, expression **node, oriel_type pattern)
{
    const data_type wanted = ori_plain_type(pattern == TYPE_NUMBER ? TYPE_INT : pattern);
    bool takes_null = pattern != TYPE_ANY && !ori_is_composite(wanted);
    if ((*node)->type.kind == ORIEL_NULL && takes_null) {
        return ori_typed_cast(context, node, wanted, CAST_IMPLICIT);
    }
    if (!matches((*node)->type, pattern)) {
        return refuse_pattern(context, *node, pattern);
    }
    return pattern == ORIEL_DOUBLE ? ori_typed_cast(context, node, wanted, CAST_IMPLICIT)
                                   : ORIEL_OK;
}

/* ---- Calls ---- */

static oriel_status match_operands(const typing *context, expression *call)
{
    data_type common = {0};
    for (size_t i = 0; i < call->operand_count; i++) {
        const expression *operand = call->operands[i];
        const oriel_type pattern = ori_parameter_of(call, i);
        if (pattern == TYPE_COMMON) {
            ORI_TRY(ori_common_type(context->store, &common, operand->type, operand->where,
                                    context->err));
        } else if (pattern == TYPE_MERGED) {
            ORI_TRY(ori_merged_type(context, &common, operand->type, operand->where));
        } else {
            ORI_TRY(ori_typed_match(context, &call->operands[i], pattern));
        }
    }
    for (size_t i = 0; i < call->operand_count; i++) {
        const oriel_type pattern = ori_parameter_of(call, i);
        if (pattern == TYPE_COMMON || pattern == TYPE_MERGED) {
            ORI_TRY(ori_typed_cast(context, &call->operands[i], common, CAST_IMPLICIT));
        }
    }
    const oriel_type result = call->callee->result;
    bool follows_first = (result == TYPE_FIRST || result == TYPE_NUMBER) && call->operand_count > 0;
    call->type = result == TYPE_COMMON ? common
                 : follows_first       ? call->operands[0]->type
                                       : ori_plain_type(result);
    return ORIEL_OK;
}

oriel_status ori_typed_call_of(const typing *context, const function *callee,
                               expression *const *operands, size_t count, place where,
                               expression **out)
{
    expression *call = ori_expression_new(context->store, callee->kind, where, count);
    if (call == NULL) {
        return ori_fail_nomem(context->err);
    }
    for (size_t i = 0; i < count; i++) {
        call->operands[i] = operands[i];
    }
    call->callee = callee;
    call->zone = context->zone;
    ORI_TRY(match_operands(context, call));
    ORI_TRY(callee->settle != NULL ? callee->settle(context, &call) : ORIEL_OK);
    *out = call;
    return ori_typed_fold(context, out);
}

oriel_status ori_typed_call(const typing *context, const char *name, expression *const *operands,
                            size_t count, place where, expression **out)
{
    const function *callee = ori_function_find(name, true);
    if (callee == NULL) {
        return ori_refuse_function(name, where, context->err);
    }
    ORI_TRY(ori_function_check_count(name, count, callee->least_arguments, callee->most_arguments,
                                     where, context->err));
    return ori_typed_call_of(context, callee, operands, count, where, out);
}
