/* Making a ROW, ARRAY or MAP, and taking a part out of one. */
#include "sql/functions/composite.h"

#include <stdio.h>

#include "io/packed.h"

oriel_status ori_call_pack(const row_call *call, const oriel_value *values, size_t count,
                           oriel_value *result)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += ori_packed_size(&values[i]);
    }
    if (size > LONGEST_STRING) {
        return ori_call_fail(call, "the result is larger than 2 GB");
    }
    char *out = ori_call_new_text(call, size, result);
    for (size_t i = 0; out != NULL && i < count; i++) {
        out = ori_pack(out, &values[i]);
    }
    return out == NULL ? ori_fail_nomem(call->err) : ORIEL_OK;
}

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
        (void)snprintf(names[i], sizeof names[i], "EXPR$%u", i);
        fields[i] = (data_field){names[i], node->operands[i]->type};
    }
    node->type = (data_type){TYPE_ROW, .part_count = count, .parts = fields};
    node->members = node->operands;
    return ORIEL_OK;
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

/* clang-format off */
const function ori_composite_functions[] = {
    {"row", 1, ANY_NUMBER_OF, {TYPE_ANY}, TYPE_ANY, pack_row, .sees_nulls = true,
     .dialects = FLINK_ONLY, .settle = settle_row},
    {0},
};
/* clang-format on */
