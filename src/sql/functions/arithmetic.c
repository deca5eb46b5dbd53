/*
 * Arithmetic in Flink's dialect, which is Java's: integers wrap at the width of their type, and
 * only exact numbers fail on a divisor of zero.
 */
#include <math.h>

#include "io/words.h"
#include "sql/expression/binder.h"
#include "sql/expression/typing.h"
#include "sql/functions/decimals.h"
#include "sql/functions/sign_change.h"

/* A divisor of zero gives some number. */
static ORI_ALWAYS_INLINE int64_t apply_to_integers(operation action, int64_t a, int64_t b)
{
    switch (action) {
    case ADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case SUBTRACT:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case MULTIPLY:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case DIVIDE:
        return b == 0 || b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b; /* INT64_MIN / -1 traps */
    default:
        return b == 0 || b == -1 ? 0 : a % b;
    }
}

/* On floats, rounding this to a float gives what arithmetic in floats would. */
static ORI_ALWAYS_INLINE double apply_to_reals(operation action, double a, double b)
{
    return action == ADD ? a + b : action == SUBTRACT ? a - b : action == MULTIPLY ? a * b : a / b;
}

static oriel_status binary_row(const row_call *call, oriel_value *result)
{
    const data_type type = call->node->type;
    const operation action = (operation)call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    const oriel_value *b = &call->arguments[1];
    if (type.kind == TYPE_DECIMAL) {
        return ori_decimal_operator_row(call, result);
    }
    if (ori_is_real(type)) {
        const double real = apply_to_reals(action, a->real, b->real);
        *result = oriel_double_value(type.kind == TYPE_FLOAT ? (float)real : real);
        return ORIEL_OK;
    }
    if (action >= DIVIDE && b->integer == 0) {
        return ori_call_fail(call, "division by zero");
    }
    *result = oriel_int64_value(ori_wrap_integer(apply_to_integers(action, a->integer, b->integer),
                                                 ori_integer_bits(type)));
    return ORIEL_OK;
}

/* Inlined with a constant operation, so that each gets loops of its own. */
static ORI_ALWAYS_INLINE bool binary_loops(operation action, const batch_call *call, vector *result)
{
    const vector *a = &call->arguments[0];
    const vector *b = &call->arguments[1];
    const size_t count = call->row_count;
    const int bits = ori_integer_bits(call->node->type);
    result->storage = a->storage;
    if (bits == 0) {
        double *out = call->room->reals;
        for (size_t i = 0; i < count; i++) {
            out[i] = apply_to_reals(action, a->reals[i], b->reals[i]);
        }
        for (size_t i = 0; call->node->type.kind == TYPE_FLOAT && i < count; i++) {
            out[i] = (float)out[i];
        }
        return true;
    }
    int64_t *out = call->room->integers;
    bool is_sound = true;
    for (size_t i = 0; i < count; i++) {
        out[i] = ori_wrap_integer(apply_to_integers(action, a->integers[i], b->integers[i]), bits);
        if (action >= DIVIDE && ORI_UNLIKELY(b->integers[i] == 0)) {
            is_sound &= ori_vector_is_null(result, i);
        }
    }
    return is_sound;
}

static bool binary_batch(const batch_call *call, vector *result)
{
    if (call->node->type.kind == TYPE_DECIMAL) {
        return ori_decimal_operator_batch(call, result);
    }
    switch (call->callee->variant) {
    case ADD:
        return binary_loops(ADD, call, result);
    case SUBTRACT:
        return binary_loops(SUBTRACT, call, result);
    case MULTIPLY:
        return binary_loops(MULTIPLY, call, result);
    case DIVIDE:
        return binary_loops(DIVIDE, call, result);
    default:
        return binary_loops(REMAINDER, call, result);
    }
}

static bool has_time(const expression *call)
{
    return ori_is_temporal(call->operands[0]->type) ||
           ori_is_temporal(call->operands[call->operand_count - 1]->type);
}

static oriel_status expect_numbers(const typing *context, expression *call)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        const expression *operand = call->operands[i];
        if (ori_is_string(operand->type) && strcmp(call->callee->name, "+") == 0) {
            return ori_refuse_type(context, operand, "a number",
                                   "join strings with ||, or CAST it to a number");
        }
        ORI_TRY(ori_refuse_bare_null(context, operand));
        ORI_TRY(ori_typed_match(context, &call->operands[i], TYPE_NUMBER));
    }
    return ORIEL_OK;
}

static oriel_status settle_binary(const typing *context, expression **call)
{
    expression *node = *call;
    const operation action = (operation)node->callee->variant;
    if (action != REMAINDER && has_time(node)) {
        return ori_settle_time_arithmetic(context, call);
    }
    ORI_TRY(expect_numbers(context, node));
    const data_type a = node->operands[0]->type;
    const data_type b = node->operands[1]->type;
    node->type = a;
    ORI_TRY(ori_common_type(context->store, &node->type, b, node->where, context->err));
    const bool is_real = ori_is_real(node->type);
    if (action == REMAINDER && !is_real && a.scale == 0 && b.scale == 0) {
        node->type = b;
        if (a.kind == TYPE_DECIMAL && b.kind != TYPE_DECIMAL) {
            return ori_typed_cast(context, &node->operands[0], ori_plain_type(ORIEL_INT64),
                                  CAST_IMPLICIT);
        }
    } else if (node->type.kind == TYPE_DECIMAL) {
        node->type = ori_decimal_result_type(action, a, b);
    } else if (is_real && action == REMAINDER) {
        return ori_refuse_type(context, node->operands[ori_is_real(a) ? 0 : 1],
                               "an integer or a DECIMAL",
                               "convert it with CAST(... AS DECIMAL(20, 6)) or to BIGINT");
    } else if (is_real) {
        ORI_TRY(ori_typed_cast(context, &node->operands[0], node->type, CAST_IMPLICIT));
        ORI_TRY(ori_typed_cast(context, &node->operands[1], node->type, CAST_IMPLICIT));
    }
    return ORIEL_OK;
}

/* A narrow DECIMAL never reaches the end of its 64 bits. */
static inline int64_t integer_with_sign(int change, int64_t a, data_type type)
{
    const bool flips = ori_flips_sign(change, a < 0);
    return ori_wrap_integer(flips ? (int64_t)(0 - (uint64_t)a) : a, ori_integer_bits(type));
}

static oriel_status unary_row(const row_call *call, oriel_value *result)
{
    const int change = call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    if (call->node->type.kind == TYPE_DECIMAL) {
        const int128 unscaled = ori_unscaled(a);
        const bool flips = ori_flips_sign(change, unscaled < 0);
        return ori_call_decimal(call, flips ? -unscaled : unscaled, result);
    }
    *result = a->type == ORIEL_DOUBLE
                  ? oriel_double_value(ori_real_with_sign(change, a->real))
                  : oriel_int64_value(integer_with_sign(change, a->integer, call->node->type));
    return ORIEL_OK;
}

static bool unary_batch(const batch_call *call, vector *result)
{
    const int change = call->callee->variant;
    const data_type type = call->node->type;
    const vector *a = &call->arguments[0];
    const size_t count = call->row_count;
    result->storage = a->storage;
    for (size_t i = 0; result->storage == ORIEL_DOUBLE && i < count; i++) {
        call->room->reals[i] = ori_real_with_sign(change, a->reals[i]);
    }
    for (size_t i = 0; result->storage == ORIEL_INT64 && i < count; i++) {
        call->room->integers[i] = integer_with_sign(change, a->integers[i], type);
    }
    return result->storage != ORIEL_TEXT;
}

static oriel_status settle_unary(const typing *context, expression **call)
{
    return has_time(*call) ? ori_settle_time_arithmetic(context, call)
                           : expect_numbers(context, *call);
}

#define BINARY(name, action)                                                     \
    {                                                                            \
        name, 2, 2, {TYPE_ANY}, TYPE_ANY, binary_row, binary_batch,              \
            .variant = (action), .dialects = FLINK_ONLY, .settle = settle_binary \
    }
#define UNARY(name, change)                                                     \
    {                                                                           \
        name, 1, 1, {TYPE_ANY}, TYPE_FIRST, unary_row, unary_batch,             \
            .variant = (change), .dialects = FLINK_ONLY, .settle = settle_unary \
    }

/* clang-format off */
const function ori_arithmetic_functions[] = {
    BINARY("+", ADD),
    BINARY("-", SUBTRACT),
    BINARY("*", MULTIPLY),
    BINARY("/", DIVIDE),
    BINARY("%", REMAINDER),
    BINARY("mod", REMAINDER),
    UNARY("unary +", KEEP_SIGN),
    UNARY("unary -", FLIP_SIGN),
    UNARY("abs", DROP_SIGN),
    {0},
};
/* clang-format on */
