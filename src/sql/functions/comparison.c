/*
 * Comparisons. In Flink's dialect doubles compare as Java's operators do, so NaN is neither less,
 * equal nor greater. Against a DECIMAL they compare as Double.compare does, so NaN is the greatest
 * and -0.0 is below 0.0.
 */
#include "sql/functions/comparison.h"

#include <math.h>
#include <string.h>

#include "sql/expression/binder.h"
#include "sql/functions/decimal_math.h"
#include "sql/functions/sameness.h"

/* A comparison's variant is the set of orders that make it true. */
enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
    ALL_ORDERS = 7,
};

static inline int64_t holds(int orders, int order)
{
    return (orders >> (order + 1)) & 1;
}

static bool tests_equality(int orders)
{
    return holds(orders, -1) == holds(orders, 1);
}

/* Two columns without declared types can bring text and a number together. */
static oriel_status check_comparable(const row_call *call, const oriel_value *a,
                                     const oriel_value *b)
{
    if ((a->type == ORIEL_TEXT) == (b->type == ORIEL_TEXT)) {
        return ORIEL_OK;
    }
    return ori_fail_row(call->err, call->row, "%s: text and a number have no order, with %s and %s",
                        ori_quote(call->node->where.text).text, ori_quote_value(a).text,
                        ori_quote_value(b).text);
}

static oriel_status compare_row(const row_call *call, oriel_value *result)
{
    int orders = call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    const oriel_value *b = &call->arguments[1];
    *result = oriel_int64_value(holds(orders, ori_value_compare(a, b)));
    return tests_equality(orders) ? ORIEL_OK : check_comparable(call, a, b);
}

static void compare_texts(int orders, const oriel_text *a, const oriel_text *b, size_t count,
                          int64_t *out)
{
    if (!tests_equality(orders)) {
        for (size_t i = 0; i < count; i++) {
            out[i] = holds(orders, ori_text_compare(a[i], b[i]));
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bool differs = a[i].length != b[i].length ||
                       (a[i].length > 0 && memcmp(a[i].bytes, b[i].bytes, a[i].length) != 0);
        out[i] = holds(orders, differs);
    }
}

/* False if two numbers tie where doubles no longer tell all integers apart. */
static bool compare_as_reals(int orders, const vector *a, const vector *b, size_t count,
                             int64_t *out)
{
    double rooms[2][CHUNK_ROWS];
    const double *left = ori_vector_reals(a, count, rooms[0]);
    const double *right = ori_vector_reals(b, count, rooms[1]);
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        double x = left[i];
        double y = right[i];
        out[i] = holds(orders, isunordered(x, y) ? ori_real_compare(x, y) : (x > y) - (x < y));
        is_exact &= (x != y) | (fabs(x) < 0x1p53);
    }
    return is_exact;
}

static bool compare_column(const batch_call *call, vector *result)
{
    int orders = call->callee->variant;
    const vector *a = &call->arguments[0];
    const vector *b = &call->arguments[1];
    size_t count = call->row_count;
    int64_t *out = call->room->integers;
    result->storage = ORIEL_INT64;
    if (a->storage == ORIEL_INT64 && b->storage == ORIEL_INT64) {
        for (size_t i = 0; i < count; i++) {
            int64_t x = a->integers[i];
            int64_t y = b->integers[i];
            out[i] = holds(orders, (x > y) - (x < y));
        }
        return true;
    }
    if (a->storage == ORIEL_TEXT && b->storage == ORIEL_TEXT) {
        compare_texts(orders, a->texts, b->texts, count, out);
        return true;
    }
    return ori_vector_has_only_numbers(a, count) && ori_vector_has_only_numbers(b, count) &&
           compare_as_reals(orders, a, b, count, out);
}

static inline int total_order(double a, double b)
{
    return a == 0 && b == 0 ? !signbit(a) - !signbit(b) : ori_real_compare(a, b);
}

static oriel_status extreme_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    for (size_t i = 1; i < call->node->operand_count; i++) {
        const oriel_value *rival = &call->arguments[i];
        ORI_TRY(check_comparable(call, result, rival));
        const bool are_real = rival->type == ORIEL_DOUBLE && result->type == ORIEL_DOUBLE;
        const int order =
            are_real ? total_order(rival->real, result->real) : ori_value_compare(rival, result);
        if (holds(call->node->callee->variant, order)) {
            *result = *rival;
        }
    }
    return ORIEL_OK;
}

/* ---- Flink's dialect ---- */

static inline int64_t holds_for_reals(int orders, double a, double b)
{
    return orders == (LESS | GREATER) ? a != b
                                      : (((a < b) | (a == b) << 1 | (a > b) << 2) & orders) != 0;
}

/* Decimals are cast to one type first, unless none holds both. */
static bool differ_in_form(const expression *call)
{
    const data_type a = call->operands[0]->type;
    const data_type b = call->operands[1]->type;
    return a.scale != b.scale || ori_data_storage(a) != ori_data_storage(b);
}

static oriel_status typed_row(const row_call *call, oriel_value *result)
{
    const int orders = call->node->callee->variant;
    const data_type type = call->node->operands[0]->type;
    const oriel_value *a = &call->arguments[0];
    const oriel_value *b = &call->arguments[1];
    if (ori_is_real(type)) {
        *result = oriel_int64_value(holds_for_reals(orders, a->real, b->real));
        return ORIEL_OK;
    }
    if (ori_is_composite(type)) {
        bool is_same;
        ORI_TRY(ori_call_same(call, type, *a, *b, &is_same));
        *result = oriel_int64_value(holds(orders, !is_same));
        return ORIEL_OK;
    }
    const int order =
        differ_in_form(call->node)
            ? ori_decimal_compare(ori_exact(a, type), ori_exact(b, call->node->operands[1]->type))
            : ori_value_compare(a, b);
    *result = oriel_int64_value(holds(orders, order));
    return ORIEL_OK;
}

static bool typed_batch(const batch_call *call, vector *result)
{
    const data_type type = call->node->operands[0]->type;
    if (!ori_is_real(type)) {
        return !ori_is_composite(type) && !differ_in_form(call->node) &&
               compare_column(call, result);
    }
    const int orders = call->callee->variant;
    const double *a = call->arguments[0].reals;
    const double *b = call->arguments[1].reals;
    const size_t count = call->row_count;
    int64_t *out = call->room->integers;
    for (size_t i = 0; i < count; i++) {
        out[i] = holds_for_reals(orders, a[i], b[i]);
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status total_row(const row_call *call, oriel_value *result)
{
    const int order = total_order(call->arguments[0].real, call->arguments[1].real);
    *result = oriel_int64_value(holds(call->node->callee->variant, order));
    return ORIEL_OK;
}

static bool total_batch(const batch_call *call, vector *result)
{
    const int orders = call->callee->variant;
    const double *a = call->arguments[0].reals;
    const double *b = call->arguments[1].reals;
    const size_t count = call->row_count;
    int64_t *out = call->room->integers;
    for (size_t i = 0; i < count; i++) {
        const int order = (a[i] > b[i]) - (a[i] < b[i]);
        out[i] = holds(orders, ORI_LIKELY(order != 0) ? order : total_order(a[i], b[i]));
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status never_equal_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value(holds(call->node->callee->variant, 1));
    return ORIEL_OK;
}

#define TOTAL(name, orders) [orders] = {name, .row = total_row, total_batch, .variant = (orders)}

/* clang-format off */
static const function totally_ordered[] = {
    TOTAL("<", LESS), TOTAL("<=", LESS | EQUAL), TOTAL("=", EQUAL),
    TOTAL(">", GREATER), TOTAL(">=", GREATER | EQUAL), TOTAL("<>", LESS | GREATER),
};
/* clang-format on */

bool ori_has_order_of_reals(const expression *condition)
{
    bool has_one = condition->kind == EXPRESSION_CALL && condition->callee->row == typed_row &&
                   condition->callee->compares == COMPARES_ORDER &&
                   ori_is_real(condition->operands[0]->type);
    const bool is_connective =
        condition->kind == EXPRESSION_AND || condition->kind == EXPRESSION_OR;
    for (size_t i = 0; is_connective && !has_one && i < condition->operand_count; i++) {
        has_one = ori_has_order_of_reals(condition->operands[i]);
    }
    return has_one;
}

const function *ori_opposite_comparison(const function *callee)
{
    return ori_function_find(totally_ordered[callee->variant ^ ALL_ORDERS].name, true);
}

/* Flink reads the string as the other side's type, but by different rules for = and for <. */
static oriel_status read_string(const typing *context, expression *call, size_t side)
{
    static const function never_equal[] = {
        {"=", .row = never_equal_row, .variant = EQUAL},
        {"<>", .row = never_equal_row, .variant = LESS | GREATER}};
    expression **string = &call->operands[side];
    data_type type = call->operands[!side]->type;
    if (call->callee->compares == COMPARES_ORDER) {
        ORI_TRY(ori_is_numeric(type)
                    ? ori_common_type(context->store, &type, ori_plain_type(ORIEL_INT64),
                                      call->where, context->err)
                    : ORIEL_OK);
        return ori_typed_cast(context, string, type, CAST_IMPLICIT);
    }
    if (type.kind == ORIEL_BOOLEAN) {
        call->callee = &never_equal[call->callee->variant != EQUAL];
        return ORIEL_OK;
    }
    if (!ori_is_temporal(type)) {
        return ori_fail_at(context->err, (*string)->where,
                           "a string cannot be equal to %s; CAST one side%s",
                           ori_data_type_name(type).text,
                           (*string)->kind == EXPRESSION_CONSTANT ? ", or drop the quotes" : "");
    }
    return ori_typed_cast(context, string, type,
                          (*string)->kind == EXPRESSION_CONSTANT ? CAST_IMPLICIT : CAST_OR_NULL);
}

static bool holds_all(data_type common, data_type type)
{
    return common.kind != TYPE_DECIMAL || common.scale >= type.scale;
}

static oriel_status settle_comparison(const typing *context, expression **call)
{
    expression *node = *call;
    expression **sides = node->operands;
    const bool is_order = node->callee->compares == COMPARES_ORDER;
    for (size_t i = 0; i < 2; i++) {
        const data_type other = sides[!i]->type;
        if (is_order && ori_is_composite(other)) {
            return ori_refuse_type(context, sides[!i], "a value with an order", NULL);
        }
        if (ori_is_string(sides[i]->type) && !ori_is_string(other) && other.kind != ORIEL_NULL) {
            ORI_TRY(read_string(context, node, i));
        }
    }
    const data_type a = sides[0]->type;
    const data_type b = sides[1]->type;
    if (node->callee->row == never_equal_row || (ori_is_string(a) && ori_is_string(b)) ||
        (ori_integer_bits(a) != 0 && ori_integer_bits(b) != 0)) {
        return ORIEL_OK;
    }
    data_type common = a;
    ORI_TRY(ori_common_type(context->store, &common, b, sides[1]->where, context->err));
    if (is_order && (!holds_all(common, a) || !holds_all(common, b))) {
        return ORIEL_OK;
    }
    common = is_order && b.kind == ORIEL_DOUBLE ? b : common;
    const bool meets_decimal = is_order && (a.kind == TYPE_DECIMAL || b.kind == TYPE_DECIMAL);
    /* Flink's planner takes any value to be equal to itself. */
    if (ori_is_real(common) && (meets_decimal || ori_expression_equal(sides[0], sides[1]))) {
        node->callee = &totally_ordered[node->callee->variant];
    }
    ORI_TRY(ori_typed_cast(context, &sides[0], common, CAST_IMPLICIT));
    return ori_typed_cast(context, &sides[1], common, CAST_IMPLICIT);
}

/* (a IS NULL AND b IS NULL) OR (a = b) IS TRUE */
static oriel_status settle_not_distinct(const typing *context, expression **call)
{
    const place where = (*call)->where;
    expression *const *sides = (*call)->operands;
    expression *nulls[2];
    expression *ways[2];
    ORI_TRY(ori_typed_call(context, "is null", &sides[0], 1, where, &nulls[0]));
    ORI_TRY(ori_typed_call(context, "is null", &sides[1], 1, where, &nulls[1]));
    ORI_TRY(ori_typed_call(context, "and", nulls, 2, where, &ways[0]));
    ORI_TRY(ori_typed_call(context, "=", sides, 2, where, &ways[1]));
    ORI_TRY(ori_typed_call(context, "is true", &ways[1], 1, where, &ways[1]));
    return ori_typed_call(context, "or", ways, 2, where, call);
}

static oriel_status settle_extreme(const typing *context, expression **call)
{
    return ori_is_composite((*call)->type)
               ? ori_refuse_type(context, (*call)->operands[0], "a value with an order", NULL)
               : ORIEL_OK;
}

/* The dialects differ in which types they compare, so each operator has two entries. */
#define COMPARISON(name, orders, kind)                                       \
    {name,                                                                   \
     2,                                                                      \
     2,                                                                      \
     {TYPE_COMMON},                                                          \
     ORIEL_BOOLEAN,                                                          \
     compare_row,                                                            \
     compare_column,                                                         \
     .variant = (orders),                                                    \
     .compares = (kind),                                                     \
     .dialects = LOOSE_ONLY},                                                \
    {                                                                        \
        name, 2, 2, {TYPE_ANY}, ORIEL_BOOLEAN, typed_row, typed_batch,       \
            .variant = (orders), .compares = (kind), .dialects = FLINK_ONLY, \
            .settle = settle_comparison                                      \
    }

/* clang-format off */
const function ori_comparison_functions[] = {
    COMPARISON("=", EQUAL, COMPARES_EQUALITY),
    COMPARISON("<>", LESS | GREATER, COMPARES_EQUALITY),
    COMPARISON("!=", LESS | GREATER, COMPARES_EQUALITY),
    COMPARISON("<", LESS, COMPARES_ORDER),
    COMPARISON("<=", LESS | EQUAL, COMPARES_ORDER),
    COMPARISON(">", GREATER, COMPARES_ORDER),
    COMPARISON(">=", GREATER | EQUAL, COMPARES_ORDER),
    {"is not distinct from", 2, 2, {TYPE_ANY}, ORIEL_BOOLEAN, .dialects = FLINK_ONLY,
     .settle = settle_not_distinct},
    {"greatest", 1, ANY_NUMBER_OF, {TYPE_MERGED}, TYPE_COMMON, extreme_row, .variant = GREATER,
     .settle = settle_extreme},
    {"least", 1, ANY_NUMBER_OF, {TYPE_MERGED}, TYPE_COMMON, extreme_row, .variant = LESS,
     .settle = settle_extreme},
    {0},
};
/* clang-format on */
