/* x IN (a, b, ...) */
#include <math.h>
#include <string.h>

#include "sql/expression/binder.h"
#include "sql/expression/member_set.h"
#include "sql/functions/composite.h"

/* ---- Flink's dialect ---- */

/* Flink casts a member of another kind of type to the subject's, even 1.5 to an INT. */
static oriel_status cast_members(const typing *context, expression *call)
{
    const data_type type = call->operands[0]->type;
    data_type common = {0};
    for (size_t i = 1; i < call->operand_count; i++) {
        expression **member = &call->operands[i];
        const data_type given = (*member)->type;
        ORI_TRY(ori_common_type(context->store, &common, given, (*member)->where, context->err));
        if (!ori_is_string(type) && !ori_is_string(given)) {
            data_type both = type;
            ORI_TRY(ori_common_type(context->store, &both, given, (*member)->where, context->err));
        }
        if (given.kind != type.kind && type.kind != ORIEL_NULL &&
            !(ori_is_string(type) && ori_is_string(given))) {
            ORI_TRY(ori_typed_cast(context, member, type, CAST_IMPLICIT));
        }
    }
    return ORIEL_OK;
}

/* A search of the set would find NaN, which equals nothing. */
static bool suits_set(data_type type, const expression *member)
{
    if (member->kind != EXPRESSION_CONSTANT || ori_is_composite(type) || type.kind == ORIEL_NULL) {
        return false;
    }
    return member->values->type != ORIEL_DOUBLE || !isnan(member->values->real);
}

static oriel_status make_set(const typing *context, expression *call)
{
    const size_t count = call->operand_count - 1;
    oriel_value *members = ori_pool_alloc(context->store, count * sizeof *members);
    if (members == NULL) {
        return ori_fail_nomem(context->err);
    }
    data_type common = {0};
    for (size_t i = 0; i <= count; i++) {
        ORI_TRY(ori_common_type(context->store, &common, call->operands[i]->type, call->where,
                                context->err));
    }
    for (size_t i = 0; i <= count && !ori_is_string(common); i++) {
        ORI_TRY(ori_typed_cast(context, &call->operands[i], common, CAST_IMPLICIT));
    }
    for (size_t i = 0; i < count; i++) {
        const expression *member = call->operands[i + 1];
        if (member->kind != EXPRESSION_CONSTANT) {
            return ori_fail_at(context->err, member->where, "this is beyond the range of %s",
                               ori_data_type_name(common).text);
        }
        members[i] = member->values[0];
    }
    ori_sort_members(members, count);
    call->kind = EXPRESSION_IN;
    call->values = members;
    call->value_count = count;
    call->operand_count = 1;
    return ORIEL_OK;
}

/* Against ROW(...), a NULL field makes the answer unknown, though it does not with = itself. */
static oriel_status match_member(const typing *context, expression *subject, expression **member,
                                 place where)
{
    if (subject->members == NULL || (*member)->type.kind != TYPE_ROW) {
        return ori_typed_call(context, "=", (expression *[]){subject, *member}, 2, where, member);
    }
    const size_t count = subject->type.part_count;
    expression **tests = ori_pool_alloc(context->store, count * sizeof(expression *));
    if (tests == NULL) {
        return ori_fail_nomem(context->err);
    }
    for (size_t i = 0; i < count; i++) {
        expression *sides[] = {subject->members[i], *member};
        ORI_TRY(ori_typed_field(context, &sides[1], i, (*member)->where));
        ORI_TRY(ori_typed_call(context, "=", sides, 2, where, &tests[i]));
    }
    return ori_typed_call(context, "and", tests, count, where, member);
}

static oriel_status settle_in(const typing *context, expression **call)
{
    expression *node = *call;
    expression **operands = node->operands;
    ORI_TRY(cast_members(context, node));
    bool is_set = true;
    for (size_t i = 1; i < node->operand_count; i++) {
        is_set &= suits_set(operands[0]->type, operands[i]);
    }
    if (is_set) {
        return make_set(context, node);
    }
    for (size_t i = 1; i < node->operand_count; i++) {
        ORI_TRY(match_member(context, operands[0], &operands[i], node->where));
    }
    return ori_typed_call(context, "or", operands + 1, node->operand_count - 1, node->where, call);
}

const function ori_membership_functions[] = {
    {"is in",
     2,
     ANY_NUMBER_OF,
     {TYPE_ANY},
     ORIEL_BOOLEAN,
     .dialects = FLINK_ONLY,
     .settle = settle_in},
    {0},
};
