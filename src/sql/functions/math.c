/* The functions of doubles, which give NaN or an infinity outside their domains; and BIN and HEX.
 */
#include <math.h>

#include "sql/expression/typing.h"

#define PI 3.14159265358979323846
#define EULER 2.7182818284590452354

static oriel_status real_row(const row_call *call, oriel_value *result)
{
    *result = oriel_double_value(call->node->callee->real(ori_value_real(&call->arguments[0])));
    return ORIEL_OK;
}

static bool real_column(const batch_call *call, vector *result)
{
    double *out = call->room->reals;
    const double *reals = ori_vector_reals(&call->arguments[0], call->row_count, out);
    for (size_t i = 0; i < call->row_count; i++) {
        out[i] = call->callee->real(reals[i]);
    }
    result->storage = ORIEL_DOUBLE;
    return true;
}

static double cotangent(double angle)
{
    return 1 / tan(angle);
}

static double degrees(double angle)
{
    return angle * (180 / PI);
}

static double radians(double angle)
{
    return angle * (PI / 180);
}

/* Flink's is not exact even for powers of two, which FLOOR and CEIL can show. */
static double divided_log2(double real)
{
    return log(real) / log(2);
}

static oriel_status log_row(const row_call *call, oriel_value *result)
{
    const double first = log(call->arguments[0].real);
    *result = oriel_double_value(
        call->node->operand_count == 1 ? first : log(call->arguments[1].real) / first);
    return ORIEL_OK;
}

/* Where C gives 1 for a power of 1 or -1 that is not finite, Java gives NaN. */
static oriel_status power_row(const row_call *call, oriel_value *result)
{
    const double base = call->arguments[0].real;
    const double exponent = call->arguments[1].real;
    *result =
        oriel_double_value(fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent));
    return ORIEL_OK;
}

static oriel_status atan2_row(const row_call *call, oriel_value *result)
{
    *result = oriel_double_value(atan2(call->arguments[0].real, call->arguments[1].real));
    return ORIEL_OK;
}

static oriel_status constant_row(const row_call *call, oriel_value *result)
{
    *result = oriel_double_value(call->node->callee->variant == 'e' ? EULER : PI);
    return ORIEL_OK;
}

/* The variant is the bits in a digit. A negative number shows all 64 bits. */
static oriel_status radix_row(const row_call *call, oriel_value *result)
{
    static const char digits[] = "0123456789ABCDEF";
    const oriel_value *a = &call->arguments[0];
    const unsigned bits = (unsigned)call->node->callee->variant;
    const size_t length = a->type == ORIEL_TEXT
                              ? 2 * a->text.length
                              : (63 - (size_t)__builtin_clzll((uint64_t)a->integer | 1)) / bits + 1;
    char *out = ori_call_new_text(call, length, result);
    for (size_t i = 0; out != NULL && i < length; i++) {
        const uint64_t digit =
            a->type == ORIEL_TEXT
                ? (uint64_t)(uint8_t)a->text.bytes[i / 2] >> (i % 2 == 0 ? bits : 0)
                : (uint64_t)a->integer >> (length - 1 - i) * bits;
        out[i] = digits[digit & ((1U << bits) - 1)];
    }
    return out == NULL ? ori_fail_nomem(call->err) : ORIEL_OK;
}

static oriel_status settle_hex(const typing *context, expression **call)
{
    expression **operand = &(*call)->operands[0];
    return ori_is_string((*operand)->type) ? ORIEL_OK
                                           : ori_typed_match(context, operand, ORIEL_INT64);
}

#define OF_REAL(name, code, in)                                                           \
    {                                                                                     \
        name, 1, 1, {ORIEL_DOUBLE}, ORIEL_DOUBLE, real_row, real_column, .real = (code),  \
                                                                         .dialects = (in) \
    }

/* clang-format off */
const function ori_math_functions[] = {
    OF_REAL("sqrt", sqrt, BOTH_DIALECTS),
    OF_REAL("exp", exp, BOTH_DIALECTS),
    OF_REAL("ln", log, BOTH_DIALECTS),
    OF_REAL("log2", log2, LOOSE_ONLY),
    OF_REAL("log2", divided_log2, FLINK_ONLY),
    OF_REAL("cot", cotangent, BOTH_DIALECTS),
    OF_REAL("log10", log10, BOTH_DIALECTS),
    OF_REAL("sin", sin, BOTH_DIALECTS),
    OF_REAL("cos", cos, BOTH_DIALECTS),
    OF_REAL("tan", tan, BOTH_DIALECTS),
    OF_REAL("asin", asin, BOTH_DIALECTS),
    OF_REAL("acos", acos, BOTH_DIALECTS),
    OF_REAL("atan", atan, BOTH_DIALECTS),
    OF_REAL("sinh", sinh, BOTH_DIALECTS),
    OF_REAL("cosh", cosh, BOTH_DIALECTS),
    OF_REAL("tanh", tanh, BOTH_DIALECTS),
    OF_REAL("degrees", degrees, BOTH_DIALECTS),
    OF_REAL("radians", radians, BOTH_DIALECTS),
    {"log", 1, 2, {ORIEL_DOUBLE}, ORIEL_DOUBLE, .row = log_row},
    {"power", 2, 2, {ORIEL_DOUBLE}, ORIEL_DOUBLE, .row = power_row},
    {"atan2", 2, 2, {ORIEL_DOUBLE}, ORIEL_DOUBLE, .row = atan2_row},
    {"pi", 0, 0, {TYPE_ANY}, ORIEL_DOUBLE, constant_row, .variant = 'p'},
    {"e", 0, 0, {TYPE_ANY}, ORIEL_DOUBLE, constant_row, .variant = 'e'},
    {"bin", 1, 1, {ORIEL_INT64}, ORIEL_TEXT, radix_row, .variant = 1, .dialects = FLINK_ONLY},
    {"hex", 1, 1, {TYPE_ANY}, ORIEL_TEXT, radix_row, .variant = 4, .dialects = FLINK_ONLY,
     .settle = settle_hex},
    {0},
};
/* clang-format on */
