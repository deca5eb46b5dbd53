/* Making a ROW, ARRAY or MAP, and taking a part out of one. */
#include <stdio.h>

#include "io/packed.h"
#include "io/text.h"
#include "sql/expression/binder.h"
#include "sql/functions/sameness.h"

static oriel_status pack_row(const row_call *call, oriel_value *result)
{
    return ori_call_pack(call, call->arguments, call->node->operand_count, result);
}

static oriel_status settle_row(const typing *context, expression **call)
{
    typedef char field_name[sizeof "EXPR$4294967295"];
    expression *node = *call;
    const uint32_t count = (uint32_t)node->operand_count;
    data_field *fields = ori_pool_alloc(context->store, count * sizeof *fields);
    field_name *names = ori_pool_alloc(context->store, count * sizeof *names);
    if (fields == NULL || names == NULL) {
        return ori_fail_nomem(context->err);
    }
    for (uint32_t i = 0; i < count; i++) {
        ORI_TRY(ori_refuse_bare_null(context, node->operands[i]));
        (void)snprintf(names[i], sizeof names[i], "EXPR$%u", i);
        fields[i] = (data_field){names[i], node->operands[i]->type};
    }
    node->type = (data_type){TYPE_ROW, .part_count = count, .parts = fields};
    node->members = node->operands;
    return ORIEL_OK;
}

static oriel_status map_row(const row_call *call, oriel_value *result)
{
    const size_t count = call->node->operand_count;
    value_list entries = {ori_arena_copy(&call->texts->blocks, &call->texts->mem, call->arguments,
                                         count * sizeof *call->arguments),
                          count};
    return entries.items == NULL ? ori_fail_nomem(call->err)
                                 : ori_call_pack_map(call, entries, result);
}

/* The operands take turns at the parts of the type, which is the callee's variant. */
static oriel_status settle_collection(const typing *context, expression **call)
{
    expression *node = *call;
    const oriel_type kind = (oriel_type)node->callee->variant;
    const size_t count = kind == TYPE_MAP ? 2 : 1;
    if (node->operand_count % count != 0) {
        return ori_fail_at(context->err, node->where, "the last key of this MAP has no value");
    }
    data_field parts[2] = {{.name = ""}, {.name = ""}};
    for (size_t i = 0; i < node->operand_count; i++) {
        const expression *operand = node->operands[i];
        ORI_TRY(ori_common_type(context->store, &parts[i % count].type, operand->type,
                                operand->where, context->err));
    }
    for (size_t i = 0; i < node->operand_count; i++) {
        ORI_TRY(ori_typed_cast(context, &node->operands[i], parts[i % count].type, CAST_IMPLICIT));
        ORI_TRY(ori_refuse_bare_null(context, node->operands[i]));
    }
    return ori_composite_type(context, kind, parts, count, &node->type);
}

/* Counts from 1, and gives NULL outside the ROW or ARRAY. */
static oriel_status part_row(const row_call *call, oriel_value *result)
{
    oriel_text rest = call->arguments[0].text;
    int64_t position = call->arguments[1].integer;
    for (; position > 1 && rest.length > 0; position--) {
        (void)ori_unpack(&rest);
    }
    if (position == 1) {
        *result = ori_unpack(&rest);
    }
    return ORIEL_OK;
}

static oriel_status settle_field(const typing *context, expression **call)
{
    (void)context;
    expression *node = *call;
    node->type = node->operands[0]->type.parts[node->operands[1]->values->integer - 1].type;
    return ORIEL_OK;
}

oriel_status ori_typed_field(const typing *context, expression **node, size_t field, place where)
{
    static const function field_of = {
        "field", 2, 2, {TYPE_ROW, ORIEL_INT64}, TYPE_ANY, part_row, .settle = settle_field};
    expression *operands[2] = {*node};
    if (operands[0]->members != NULL) {
        *node = ori_expression_copy(context->store, operands[0]->members[field]);
        if (*node == NULL) {
            return ori_fail_nomem(context->err);
        }
        (*node)->where = where;
        return ORIEL_OK;
    }
    ORI_TRY(ori_typed_constant(context, ori_plain_type(TYPE_INT),
                               oriel_int64_value((int64_t)field + 1), where, &operands[1]));
    return ori_typed_call_of(context, &field_of, operands, 2, where, node);
}

static oriel_status item_row(const row_call *call, oriel_value *result)
{
    const data_type type = call->node->operands[0]->type;
    if (type.kind != TYPE_MAP) {
        return part_row(call, result);
    }
    for (oriel_text rest = call->arguments[0].text; rest.length > 0;) {
        const oriel_value key = ori_unpack(&rest);
        const oriel_value value = ori_unpack(&rest);
        bool is_same;
        ORI_TRY(ori_call_same(call, type.parts[0].type, key, call->arguments[1], &is_same));
        if (is_same) {
            *result = value;
            break;
        }
    }
    return ORIEL_OK;
}

static oriel_status settle_item_of_row(const typing *context, expression **call)
{
    const expression *node = *call;
    const data_type row = node->operands[0]->type;
    const expression *index = node->operands[1];
    const oriel_value *wanted = ori_constant_value(index);
    const bool is_name = ori_is_string(index->type);
    if (wanted == NULL || (!is_name && ori_integer_bits(index->type) == 0)) {
        return ori_fail_at(context->err, index->where,
                           "expected the name of a field, or its position");
    }
    speller guess = {.word = is_name ? wanted->text.bytes : ""};
    for (size_t i = 0; i < row.part_count; i++) {
        if (is_name ? ori_text_equals(wanted->text, ori_text_of(row.parts[i].name))
                    : wanted->integer == (int64_t)i + 1) {
            *call = node->operands[0];
            return ori_typed_field(context, call, i, node->where);
        }
        ori_speller_offer(&guess, row.parts[i].name);
    }
    return ori_fail_at(context->err, index->where, "%s has no field %s%s",
                       ori_data_type_name(row).text, ori_quote_value(wanted).text,
                       is_name ? ori_speller_hint(&guess).text : "");
}

static oriel_status settle_item(const typing *context, expression **call)
{
    expression *node = *call;
    const data_type type = node->operands[0]->type;
    expression **index = &node->operands[1];
    if (!ori_is_composite(type)) {
        return ori_refuse_type(context, node->operands[0], "a ROW, an ARRAY or a MAP", NULL);
    }
    if (type.kind == TYPE_ROW) {
        return settle_item_of_row(context, call);
    }
    node->type = type.parts[type.part_count - 1].type;
    if (type.kind == TYPE_MAP) {
        const data_type key = type.parts[0].type;
        data_type common = key;
        ORI_TRY(ori_common_type(context->store, &common, (*index)->type, (*index)->where,
                                context->err));
        return ori_is_string(key) ? ORIEL_OK : ori_typed_cast(context, index, key, CAST_IMPLICIT);
    }
    ORI_TRY(ori_typed_match(context, index, TYPE_INT));
    const oriel_value *position = ori_constant_value(*index);
    return position != NULL && position->integer < 1
               ? ori_fail_at(context->err, (*index)->where, "the first element of an ARRAY is at 1")
               : ORIEL_OK;
}

static oriel_status cardinality_row(const row_call *call, oriel_value *result)
{
    const size_t parts = ori_count_parts(call->arguments[0].text);
    *result = oriel_int64_value((int64_t)(parts / call->node->operands[0]->type.part_count));
    return ORIEL_OK;
}

static oriel_status settle_cardinality(const typing *context, expression **call)
{
    const expression *operand = (*call)->operands[0];
    if (operand->type.kind == TYPE_ARRAY || operand->type.kind == TYPE_MAP) {
        return ORIEL_OK;
    }
    return ori_refuse_type(context, operand, "an ARRAY or a MAP",
                           ori_is_string(operand->type) ? "CHAR_LENGTH counts characters" : NULL);
}

/* clang-format off */
const function ori_constructor_functions[] = {
    {"row", 1, ANY_NUMBER_OF, {TYPE_ANY}, TYPE_ANY, pack_row, .sees_nulls = true,
     .dialects = FLINK_ONLY, .settle = settle_row},
    {"array []", 1, ANY_NUMBER_OF, {TYPE_ANY}, TYPE_ANY, pack_row, .sees_nulls = true,
     .variant = TYPE_ARRAY, .dialects = FLINK_ONLY, .settle = settle_collection},
    {"map []", 1, ANY_NUMBER_OF, {TYPE_ANY}, TYPE_ANY, map_row, .sees_nulls = true,
     .variant = TYPE_MAP, .dialects = FLINK_ONLY, .settle = settle_collection},
    {"item", 2, 2, {TYPE_ANY}, TYPE_ANY, item_row, .dialects = FLINK_ONLY, .settle = settle_item},
    {"cardinality", 1, 1, {TYPE_ANY}, TYPE_INT, cardinality_row, .dialects = FLINK_ONLY,
     .settle = settle_cardinality},
    {0},
};
/* clang-format on */
