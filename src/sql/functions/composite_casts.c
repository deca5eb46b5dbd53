/*
 * CAST of a ROW, ARRAY or MAP. The call's `prepared` has, for each part of the type, the cast of a
 * stand-in column, which is worked out value by value.
 */
#include "io/packed.h"
#include "io/text.h"
#include "sql/functions/cast.h"
#include "sql/functions/composite.h"

/* Replaces the stand-in's value with that of `node`, a tree of constants and calls. */
static oriel_status convert(const row_call *outer, const expression *node, oriel_value *value)
{
    if (node->kind != EXPRESSION_CALL) {
        *value = node->kind == EXPRESSION_CONSTANT ? node->values[0] : *value;
        return ORIEL_OK;
    }
    oriel_value *arguments = ori_pool_alloc(outer->texts, node->operand_count * sizeof *arguments);
    void *state = ori_pool_alloc(outer->texts, node->callee->state_size);
    if (arguments == NULL || state == NULL) {
        return ori_fail_nomem(outer->err);
    }
    bool has_null = false;
    for (size_t i = 0; i < node->operand_count; i++) {
        arguments[i] = *value;
        ORI_TRY(convert(outer, node->operands[i], &arguments[i]));
        has_null |= arguments[i].type == ORIEL_NULL;
    }
    *value = (oriel_value){0};
    const row_call call = {node, arguments, outer->row, outer->texts, outer->err, state};
    const oriel_status status = has_null ? ORIEL_OK : node->callee->row(&call, value);
    if (node->callee->release != NULL) {
        node->callee->release(state);
    }
    return status;
}

static oriel_status convert_parts(const row_call *call, value_list *parts)
{
    const expression *const *casts = call->node->prepared;
    ORI_TRY(ori_call_unpack(call, call->arguments[0].text, 0, parts));
    for (size_t i = 0; i < parts->count; i++) {
        ORI_TRY(
            convert(call, casts[i % call->node->operands[0]->type.part_count], &parts->items[i]));
    }
    return ORIEL_OK;
}

static oriel_status to_composite_row(const row_call *call, oriel_value *result)
{
    value_list parts;
    const oriel_status status = convert_parts(call, &parts);
    if (status != ORIEL_OK) {
        bool is_forgiven =
            status == ORIEL_ERR_BAD_ROW && call->node->callee->variant == CAST_OR_NULL;
        return is_forgiven ? ORIEL_OK : status;
    }
    return ori_call_pack(call, parts.items, parts.count, result);
}

static oriel_status to_string_row(const row_call *call, oriel_value *result)
{
    const oriel_type kind = call->node->operands[0]->type.kind;
    const char *brackets = kind == TYPE_ROW ? "()" : kind == TYPE_MAP ? "{}" : "[]";
    value_list parts;
    ORI_TRY(convert_parts(call, &parts));
    size_t size = sizeof "[]";
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i].text =
            parts.items[i].type == ORIEL_NULL ? ori_text_of("NULL") : parts.items[i].text;
        size += parts.items[i].text.length + strlen(", ");
    }
    char *out = ori_call_new_text(call, size, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    *out++ = brackets[0];
    for (size_t i = 0; i < parts.count; i++) {
        out = stpcpy(out, i == 0 ? "" : kind == TYPE_MAP && i % 2 == 1 ? "=" : ", ");
        out = ori_put_text(out, parts.items[i].text);
    }
    *out++ = brackets[1];
    result->text.length = (size_t)(out - result->text.bytes);
    return ORIEL_OK;
}

oriel_status ori_settle_composite_cast(const typing *context, expression *cast, cast_mode mode)
{
    static const function to_string = {"cast", .row = to_string_row};
    static const function to_composite = {"cast", .row = to_composite_row};
    static const function or_null = {"try_cast", .row = to_composite_row, .variant = CAST_OR_NULL};
    const data_type from = cast->operands[0]->type;
    const data_type to = cast->type;
    if (!ori_is_string(to) && (from.kind != to.kind || from.part_count != to.part_count)) {
        return ORIEL_OK;
    }
    expression **casts = ori_pool_alloc(context->store, from.part_count * sizeof(expression *));
    if (casts == NULL) {
        return ori_fail_nomem(context->err);
    }
    for (size_t i = 0; i < from.part_count; i++) {
        casts[i] = ori_expression_new(context->store, EXPRESSION_COLUMN, cast->where, 0);
        if (casts[i] == NULL) {
            return ori_fail_nomem(context->err);
        }
        casts[i]->type = from.parts[i].type;
        ORI_TRY(ori_typed_cast(context, &casts[i], ori_is_string(to) ? to : to.parts[i].type,
                               CAST_EXPLICIT));
    }
    cast->prepared = casts;
    cast->callee = ori_is_string(to) ? &to_string : mode == CAST_OR_NULL ? &or_null : &to_composite;
    return ORIEL_OK;
}
