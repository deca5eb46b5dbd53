/* CAST in Flink's dialect. */
#include "sql/expression/typing.h"

static oriel_status same_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    return ORIEL_OK;
}

static const function same = {.row = same_row};

oriel_status ori_typed_cast(const typing *context, expression **node, data_type type,
                            cast_mode mode)
{
    const data_type from = (*node)->type;
    if (ori_data_type_equal(from, type)) {
        return ORIEL_OK;
    }
    if (from.kind == ORIEL_NULL) {
        return ori_typed_constant(context, type, (oriel_value){0}, (*node)->where, node);
    }
    expression *cast = ori_expression_new(context->store, EXPRESSION_CALL, (*node)->where, 1);
    if (cast == NULL) {
        return ori_fail_nomem(context->err);
    }
    cast->type = type;
    cast->zone = context->zone;
    cast->operands[0] = *node;
    if (ori_is_temporal(from) || ori_is_temporal(type)) {
        ORI_TRY(ori_settle_time_cast(context, &cast, mode));
    } else if (ori_is_string(from) && ori_is_string(type)) {
        cast->callee = &same;
    } else if (from.kind != TYPE_DECIMAL && type.kind != TYPE_DECIMAL) {
        cast->callee = ori_function_cast(ori_data_storage(type),
                                         ori_is_string(type) ? CAST_IMPLICIT : CAST_EXPLICIT);
    }
    if (cast->kind == EXPRESSION_CALL && cast->callee == NULL) {
        return ori_fail_at(context->err, (*node)->where, "%s cannot be cast to %s",
                           ori_data_type_name(from).text, ori_data_type_name(type).text);
    }
    *node = cast;
    return ori_typed_fold(context, node);
}
