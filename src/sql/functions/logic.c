/* Logic, and the functions that choose among their arguments. */
#include "sql/functions/comparison.h"

static oriel_status not_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value(call->arguments[0].integer == 0);
    return ORIEL_OK;
}

static bool not_column(const batch_call *call, vector *result)
{
    size_t count = call->row_count;
    for (size_t i = 0; i < count; i++) {
        call->room->integers[i] = call->arguments[0].integers[i] ^ 1;
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status is_null_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value(call->arguments[0].type == ORIEL_NULL);
    return ORIEL_OK;
}

static bool is_null_column(const batch_call *call, vector *result)
{
    size_t count = call->row_count;
    for (size_t i = 0; i < count; i++) {
        call->room->integers[i] = ori_vector_is_null(&call->arguments[0], i);
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status is_truth_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    *result = oriel_int64_value(a->type != ORIEL_NULL && a->integer == call->node->callee->variant);
    return ORIEL_OK;
}

static oriel_status nullif_row(const row_call *call, oriel_value *result)
{
    if (ori_value_compare(&call->arguments[0], &call->arguments[1]) != 0) {
        *result = call->arguments[0];
    }
    return ORIEL_OK;
}

/* Flink turns NOT (a < b) into a >= b, which differs for NaN. */
static oriel_status settle_not(const typing *context, expression **call)
{
    expression *operand = (*call)->operands[0];
    if (!ori_has_order_of_reals(operand)) {
        return ORIEL_OK;
    }
    expression *opposite = ori_expression_copy(context->store, operand);
    if (opposite == NULL) {
        return ori_fail_nomem(context->err);
    }
    opposite->where = (*call)->where;
    *call = opposite;
    if (operand->kind == EXPRESSION_CALL) {
        opposite->callee = ori_opposite_comparison(operand->callee);
        return ORIEL_OK;
    }
    opposite->callee = ori_function_find(operand->kind == EXPRESSION_AND ? "or" : "and", true);
    opposite->kind = opposite->callee->kind;
    for (size_t i = 0; i < operand->operand_count; i++) {
        ORI_TRY(ori_typed_call(context, "not", &operand->operands[i], 1, operand->where,
                               &opposite->operands[i]));
    }
    return ORIEL_OK;
}

/* Unlike CASE, it takes no bare NULL, and two timestamps get the type of the first. */
static oriel_status settle_if(const typing *context, expression **call)
{
    expression **operands = (*call)->operands;
    ORI_TRY(ori_refuse_bare_null(context, operands[1]));
    ORI_TRY(ori_refuse_bare_null(context, operands[2]));
    if (ori_is_timestamp(operands[1]->type) && ori_is_timestamp(operands[2]->type)) {
        ORI_TRY(ori_typed_cast(context, &operands[2], operands[1]->type, CAST_IMPLICIT));
    }
    return ori_typed_call(context, "case when", operands, 3, (*call)->where, call);
}

static oriel_status settle_nullif(const typing *context, expression **call)
{
    const expression *node = *call;
    expression *parts[3] = {NULL, NULL, node->operands[0]};
    ORI_TRY(ori_typed_call(context, "=", node->operands, 2, node->where, &parts[0]));
    ORI_TRY(ori_typed_constant(context, parts[2]->type, (oriel_value){0}, node->where, &parts[1]));
    return ori_typed_call(context, "case when", parts, 3, node->where, call);
}

/* clang-format off */
const function ori_logic_functions[] = {
    {"and", 1, ANY_NUMBER_OF, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, .kind = EXPRESSION_AND},
    {"or", 1, ANY_NUMBER_OF, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, .kind = EXPRESSION_OR},
    {"not", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, not_row, not_column, .settle = settle_not},
    {"is null", 1, 1, {TYPE_ANY}, ORIEL_BOOLEAN, is_null_row, is_null_column, .sees_nulls = true},
    {"is unknown", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, is_null_row, is_null_column,
     .sees_nulls = true, .dialects = FLINK_ONLY},
    {"is true", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, is_truth_row, .sees_nulls = true,
     .variant = true},
    {"is false", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, is_truth_row, .sees_nulls = true,
     .variant = false},
    {"case when", 3, ANY_NUMBER_OF, {TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_CASE},
    {"if", 3, 3, {ORIEL_BOOLEAN, TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_CASE,
     .dialects = LOOSE_ONLY},
    {"if", 3, 3, {TYPE_ANY}, TYPE_ANY, .dialects = FLINK_ONLY, .settle = settle_if},
    {"coalesce", 1, ANY_NUMBER_OF, {TYPE_MERGED}, TYPE_COMMON, .kind = EXPRESSION_COALESCE},
    {"ifnull", 2, 2, {TYPE_MERGED}, TYPE_COMMON, .kind = EXPRESSION_COALESCE},
    {"nullif", 2, 2, {TYPE_COMMON}, TYPE_COMMON, nullif_row, .sees_nulls = true,
     .dialects = LOOSE_ONLY},
    {"nullif", 2, 2, {TYPE_ANY}, TYPE_ANY, .dialects = FLINK_ONLY, .settle = settle_nullif},
    {0},
};
/* clang-format on */
