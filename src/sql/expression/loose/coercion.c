#include "sql/expression/loose/coercion.h"

#include "io/number.h"

static bool is_number(oriel_type type)
{
    return type == ORIEL_INT64 || type == ORIEL_DOUBLE || type == TYPE_NUMBER;
}

static bool is_unknown(oriel_type type)
{
    return type == TYPE_ANY || type == TYPE_VERBATIM;
}

static const char *describe(oriel_type type)
{
    return is_number(type)           ? "a number"
           : type == ORIEL_TEXT      ? "text"
           : type == ORIEL_BOOLEAN   ? "a condition"
           : type == ORIEL_TIMESTAMP ? "a time"
                                     : "a value of any type";
}

static oriel_status mismatch(oriel_type expected, oriel_type found, place where, oriel_error *err)
{
    return ori_fail_at(err, where, "expected %s, but this is %s", describe(expected),
                       describe(found));
}

/* A value of unknown type that meets a number is any number, and one that meets a time is a number
 * of milliseconds. */
static oriel_type meeting_unknown(oriel_type type)
{
    return is_number(type) || type == ORIEL_TIMESTAMP ? TYPE_NUMBER
           : is_unknown(type)                         ? TYPE_ANY
                                                      : type;
}

oriel_status ori_widen_type(oriel_type *common, oriel_type type, place where, oriel_error *err)
{
    if (type == ORIEL_NULL || type == *common) {
        return ORIEL_OK;
    }
    if (*common == ORIEL_NULL) {
        *common = type;
    } else if (is_unknown(*common) || is_unknown(type)) {
        *common = meeting_unknown(is_unknown(type) ? *common : type);
    } else if (meeting_unknown(*common) == meeting_unknown(type)) {
        *common = TYPE_NUMBER;
    } else {
        return mismatch(*common, type, where, err);
    }
    return ORIEL_OK;
}

bool ori_is_branch(const expression *node, size_t operand)
{
    return node->kind == EXPRESSION_COALESCE ||
           (node->kind == EXPRESSION_CASE &&
            (operand % 2 == 1 || operand + 1 == node->operand_count));
}

static oriel_status wrap(pool *store, expression **node, oriel_type type, cast_mode mode,
                         place where, oriel_error *err)
{
    expression *cast = ori_expression_new(store, EXPRESSION_CALL, where, 1);
    if (cast == NULL) {
        return ori_fail_nomem(err);
    }
    cast->type = ori_plain_type(type);
    cast->callee = ori_function_cast(type, mode);
    cast->operands[0] = *node;
    *node = cast;
    return ORIEL_OK;
}

/*
 * Text must be asked for where the column is read, since 007 or 1.50 cannot be had back from a
 * number. So the wish passes down through whatever only chooses among its operands.
 */
static oriel_status read_as(pool *store, expression **node, oriel_type type, oriel_error *err)
{
    expression *value = *node;
    bool chooses = value->kind == EXPRESSION_CASE || value->kind == EXPRESSION_COALESCE;
    if (!value->is_undeclared && !chooses) {
        return type == ORIEL_TEXT ? wrap(store, node, type, CAST_IMPLICIT, value->where, err)
                                  : ORIEL_OK;
    }
    value->type = ori_plain_type(type);
    for (size_t i = 0; i < value->operand_count; i++) {
        if (ori_is_branch(value, i)) {
            ORI_TRY(ori_coerce(store, &value->operands[i], type, err));
        }
    }
    return ORIEL_OK;
}

static bool can_become(const expression *node, oriel_type type)
{
    if (type == ORIEL_TEXT || is_unknown(node->type.kind)) {
        return true;
    }
    if (type == ORIEL_BOOLEAN || node->type.kind == ORIEL_BOOLEAN) {
        return false;
    }
    return node->type.kind != ORIEL_TEXT || node->kind != EXPRESSION_CONSTANT ||
           ori_parse_number(node->values[0].text).type != ORIEL_NULL;
}

static bool already_fits(oriel_type found, oriel_type needed)
{
    return found == needed || needed == TYPE_ANY || needed == ORIEL_NULL ||
           (needed == TYPE_NUMBER && (is_number(found) || found == ORIEL_TIMESTAMP));
}

oriel_status ori_coerce(pool *store, expression **node, oriel_type type, oriel_error *err)
{
    expression *value = *node;
    if (already_fits(value->type.kind, type)) {
        return ORIEL_OK;
    }
    if (value->type.kind == ORIEL_NULL) {
        /* Whatever has no type gives only NULL. */
        static const oriel_value null = {0};
        *value = (expression){.kind = EXPRESSION_CONSTANT,
                              .type = ori_plain_type(type),
                              .where = value->where,
                              .values = &null,
                              .value_count = 1};
        return ORIEL_OK;
    }
    if (is_unknown(value->type.kind) && (type == ORIEL_TEXT || type == TYPE_VERBATIM)) {
        return read_as(store, node, type, err);
    }
    if (type == TYPE_VERBATIM) {
        return ORIEL_OK;
    }
    if (!can_become(value, type)) {
        return mismatch(type, value->type.kind, value->where, err);
    }
    return wrap(store, node, type, CAST_IMPLICIT, value->where, err);
}

oriel_status ori_cast(pool *store, expression **node, oriel_type type, cast_mode mode, place where,
                      oriel_error *err)
{
    if (type == ORIEL_TEXT || (*node)->type.kind == type || (*node)->type.kind == ORIEL_NULL) {
        return ori_coerce(store, node, type, err);
    }
    return wrap(store, node, type, mode, where, err);
}
