/* Rounding, and the functions of doubles, which give NaN or an infinity outside their domains. */
#include <math.h>

#include "sql/expression/function.h"

enum {
    INTEGER_DIGITS = 19,
    DOUBLE_DIGITS = 308, /* on either side of the point */
};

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

/* For functions that leave an integer as it is. */
static oriel_status whole_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    return result->type == ORIEL_INT64 ? ORIEL_OK : real_row(call, result);
}

static bool whole_column(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    if (result->storage != ORIEL_DOUBLE) {
        return result->storage == ORIEL_INT64;
    }
    result->cells = call->room->cells;
    return real_column(call, result);
}

static oriel_status sign_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    if (result->type == ORIEL_INT64) {
        result->integer = (result->integer > 0) - (result->integer < 0);
    } else if (result->real != 0 && !isnan(result->real)) {
        result->real = copysign(1, result->real);
    }
    return ORIEL_OK;
}

static oriel_status power_row(const row_call *call, oriel_value *result)
{
    const oriel_value *arguments = call->arguments;
    *result = oriel_double_value(pow(ori_value_real(&arguments[0]), ori_value_real(&arguments[1])));
    return ORIEL_OK;
}

/* False on overflow. */
static bool round_integer(int64_t *integer, int64_t digits)
{
    if (digits < -INTEGER_DIGITS) {
        *integer = 0;
        return true;
    }
    uint64_t unit = 1;
    for (int64_t i = digits; i < 0; i++) {
        unit *= 10;
    }
    uint64_t size = *integer < 0 ? -(uint64_t)*integer : (uint64_t)*integer;
    uint64_t rounded = (size + unit / 2) / unit * unit;
    return !__builtin_mul_overflow(rounded, *integer < 0 ? -1 : 1, integer);
}

/* Like Flink, this rounds the decimal that the double is written as: 1.005 goes to 1.01, though
 * its double is a little less. So it compares with the double nearest to the halfway point. */
static double round_real(double real, int64_t digits)
{
    if (digits < -DOUBLE_DIGITS) {
        return isfinite(real) ? 0 : real;
    }
    double scale = pow(10, fabs((double)digits));
    double size = fabs(real);
    double units = floor(digits < 0 ? size / scale : size * scale);
    if (!(units < 0x1p52)) {
        return real;
    }
    units += size >= (digits < 0 ? (units + 0.5) * scale : (units + 0.5) / scale);
    return units == 0 ? 0 : copysign(digits < 0 ? units * scale : units / scale, real);
}

/* Halves go away from zero. */
static oriel_status round_row(const row_call *call, oriel_value *result)
{
    int64_t digits = call->node->operand_count > 1 ? call->arguments[1].integer : 0;
    *result = call->arguments[0];
    if (result->type == ORIEL_DOUBLE) {
        result->real = round_real(result->real, digits);
        return ORIEL_OK;
    }
    return round_integer(&result->integer, digits) ? ORIEL_OK : ori_call_overflow(call);
}

const function ori_math_functions[] = {
    {"ceil", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_column, .real = ceil},
    {"ceiling", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_column, .real = ceil},
    {"floor", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_column, .real = floor},
    {"round", 1, 2, {TYPE_NUMBER, ORIEL_INT64}, TYPE_NUMBER, .row = round_row},
    {"sign", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, .row = sign_row},
    {"power", 2, 2, {TYPE_NUMBER}, ORIEL_DOUBLE, .row = power_row},
    {"sqrt", 1, 1, {TYPE_NUMBER}, ORIEL_DOUBLE, real_row, real_column, .real = sqrt},
    {"exp", 1, 1, {TYPE_NUMBER}, ORIEL_DOUBLE, real_row, real_column, .real = exp},
    {"ln", 1, 1, {TYPE_NUMBER}, ORIEL_DOUBLE, real_row, real_column, .real = log},
    {"log2", 1, 1, {TYPE_NUMBER}, ORIEL_DOUBLE, real_row, real_column, .real = log2},
    {"log10", 1, 1, {TYPE_NUMBER}, ORIEL_DOUBLE, real_row, real_column, .real = log10},
    {0},
};
