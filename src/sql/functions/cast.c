/* Chooses the function that does a CAST in Flink's dialect. */
#include "sql/functions/cast.h"

#include "sql/functions/decimal_math.h"

static oriel_status same_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    return ORIEL_OK;
}

static bool same_batch(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    return true;
}

/* Whether every value of the one type is held in the same bits in the other. */
static bool keeps_bits(data_type from, data_type to)
{
    if (ori_is_string(from)) {
        return to.kind == ORIEL_TEXT && to.precision >= from.precision;
    }
    if (ori_integer_bits(to) != 0) {
        return from.kind == ORIEL_BOOLEAN ||
               (ori_integer_bits(from) != 0 && ori_integer_bits(from) <= ori_integer_bits(to));
    }
    if (to.kind == TYPE_DECIMAL) {
        const data_type digits = ori_as_decimal(from);
        return digits.kind == TYPE_DECIMAL && digits.scale == to.scale &&
               digits.precision <= to.precision && ori_data_storage(from) == ori_data_storage(to);
    }
    return from.kind == TYPE_FLOAT && to.kind == ORIEL_DOUBLE;
}

static bool is_countable(data_type type)
{
    return ori_is_numeric(type) || type.kind == ORIEL_BOOLEAN;
}

static oriel_status choose_callee(const typing *context, expression **cast, cast_mode mode)
{
    static const function same = {"cast", .row = same_row, .batch = same_batch};
    expression *node = *cast;
    const data_type from = node->operands[0]->type;
    const data_type to = node->type;
    if (keeps_bits(from, to)) {
        node->callee = &same;
    } else if (ori_is_string(to) && !ori_data_type_equal(to, ori_plain_type(ORIEL_TEXT))) {
        node->callee = ori_cast_from_string(to, mode);
        return ori_is_string(from)
                   ? ORIEL_OK
                   : ori_typed_cast(context, &node->operands[0], ori_plain_type(ORIEL_TEXT), mode);
    } else if (ori_is_composite(from)) {
        return ori_settle_composite_cast(context, node, mode);
    } else if (!ori_is_composite(to) && (ori_is_temporal(from) || ori_is_temporal(to))) {
        return ori_settle_time_cast(context, cast, mode);
    } else if (is_countable(to)) {
        node->callee =
            ori_is_string(from) ? ori_cast_from_string(to, mode) : ori_number_cast(from, to);
    } else if (ori_is_string(to)) {
        node->callee = &ori_cast_to_string;
    }
    return ORIEL_OK;
}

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
    ORI_TRY(choose_callee(context, &cast, mode));
    if (cast->kind == EXPRESSION_CALL && cast->callee == NULL) {
        return ori_fail_at(context->err, (*node)->where, "%s cannot be cast to %s",
                           ori_data_type_name(from).text, ori_data_type_name(type).text);
    }
    *node = cast;
    return ori_typed_fold(context, node);
}
