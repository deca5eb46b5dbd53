/*
 * Arithmetic in the loose dialect. Two integers give an integer, except under division, and
 * anything else a double. Integer overflow and a divisor of zero refuse the row; doubles otherwise
 * follow IEEE 754.
 */
#include <math.h>

#include "sql/expression/function.h"
#include "sql/functions/sign_change.h"

enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
};

/* False on overflow, or if the divisor is zero. */
static inline bool apply_to_integers(int operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case ADD:
        return !__builtin_add_overflow(a, b, result);
    case SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    default:
        *result = b == 0 || b == -1 ? 0 : a % b; /* INT64_MIN % -1 would trap */
        return b != 0;
    }
}

static inline double apply_to_reals(int operation, double a, double b)
{
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    default:
        return fmod(a, b);
    }
}

static bool divides(int operation)
{
    return operation == DIVIDE || operation == REMAINDER;
}

static oriel_status binary_row(const row_call *call, oriel_value *result)
{
    int operation = call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    const oriel_value *b = &call->arguments[1];
    if (divides(operation) && ori_value_real(b) == 0) {
        return ori_call_fail(call, "division by zero");
    }
    if (a->type != ORIEL_INT64 || b->type != ORIEL_INT64 || operation == DIVIDE) {
        *result =
            oriel_double_value(apply_to_reals(operation, ori_value_real(a), ori_value_real(b)));
        return ORIEL_OK;
    }
    result->type = ORIEL_INT64;
    bool fits = apply_to_integers(operation, a->integer, b->integer, &result->integer);
    return fits ? ORIEL_OK : ori_call_overflow(call);
}

/* Inlined with a constant operation, so that each gets loops of its own. */
static inline __attribute__((always_inline)) bool
binary_loops(int operation, const batch_call *call, vector *result)
{
    const vector *a = &call->arguments[0];
    const vector *b = &call->arguments[1];
    size_t count = call->row_count;
    bool is_sound = true;
    if (a->storage == ORIEL_INT64 && b->storage == ORIEL_INT64 && operation != DIVIDE) {
        int64_t *out = call->room->integers;
        for (size_t i = 0; i < count; i++) {
            if (ORI_UNLIKELY(
                    !apply_to_integers(operation, a->integers[i], b->integers[i], &out[i]))) {
                is_sound &= ori_vector_is_null(result, i);
            }
        }
        result->storage = ORIEL_INT64;
        return is_sound;
    }
    if (a->storage != ORIEL_DOUBLE && b->storage != ORIEL_DOUBLE && operation != DIVIDE) {
        return false; /* integers in some rows and doubles in others */
    }
    double rooms[2][CHUNK_ROWS];
    const double *left = ori_vector_reals(a, count, rooms[0]);
    const double *right = ori_vector_reals(b, count, rooms[1]);
    double *out = call->room->reals;
    for (size_t i = 0; i < count; i++) {
        out[i] = apply_to_reals(operation, left[i], right[i]);
    }
    for (size_t i = 0; divides(operation) && i < count; i++) {
        is_sound &= right[i] != 0 || ori_vector_is_null(result, i);
    }
    result->storage = ORIEL_DOUBLE;
    return is_sound;
}

static bool binary_column(const batch_call *call, vector *result)
{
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

static inline bool integer_with_sign(int change, int64_t a, int64_t *result)
{
    *result = a;
    bool flips = ori_flips_sign(change, a < 0);
    return !flips || !__builtin_sub_overflow(0, a, result);
}

static oriel_status unary_row(const row_call *call, oriel_value *result)
{
    int change = call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    if (a->type == ORIEL_DOUBLE) {
        *result = oriel_double_value(ori_real_with_sign(change, a->real));
        return ORIEL_OK;
    }
    result->type = ORIEL_INT64;
    bool fits = integer_with_sign(change, a->integer, &result->integer);
    return fits ? ORIEL_OK : ori_call_overflow(call);
}

static bool unary_column(const batch_call *call, vector *result)
{
    int change = call->callee->variant;
    const vector *a = &call->arguments[0];
    size_t count = call->row_count;
    result->storage = a->storage;
    if (a->storage == ORIEL_DOUBLE) {
        for (size_t i = 0; i < count; i++) {
            call->room->reals[i] = ori_real_with_sign(change, a->reals[i]);
        }
        return true;
    }
    bool fits = a->storage == ORIEL_INT64;
    for (size_t i = 0; fits && i < count; i++) {
        fits = integer_with_sign(change, a->integers[i], &call->room->integers[i]);
    }
    return fits;
}

#define BINARY(name, type, operation)                                                       \
    {                                                                                       \
        name, 2, 2, {TYPE_NUMBER}, type, binary_row, binary_column, .variant = (operation), \
                                                                    .dialects = LOOSE_ONLY  \
    }
#define UNARY(name, change)                                                                     \
    {                                                                                           \
        name, 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, unary_row, unary_column, .variant = (change),   \
                                                                         .dialects = LOOSE_ONLY \
    }

/* clang-format off */
const function ori_loose_arithmetic_functions[] = {
    BINARY("+", TYPE_NUMBER, ADD),
    BINARY("-", TYPE_NUMBER, SUBTRACT),
    BINARY("*", TYPE_NUMBER, MULTIPLY),
    BINARY("/", ORIEL_DOUBLE, DIVIDE),
    BINARY("%", TYPE_NUMBER, REMAINDER),
    BINARY("mod", TYPE_NUMBER, REMAINDER),
    UNARY("unary +", KEEP_SIGN),
    UNARY("unary -", FLIP_SIGN),
    UNARY("abs", DROP_SIGN),
    {0},
};
/* clang-format on */
