/* The functions that round a number, or take its sign, and keep its kind of type. */
#include <math.h>

#include "sql/expression/typing.h"
#include "sql/functions/decimals.h"

enum {
    DOUBLE_DIGITS = 308,   /* on either side of the point */
    TRUNCATED_PLACES = 18, /* Flink truncates a double as a DECIMAL(38, 18) */
};

static bool is_decimal(const expression *node)
{
    return node->type.kind == TYPE_DECIMAL;
}

/* Rounds to `places`, which may be negative, and gives that at `scale`. False beyond 128 bits. */
static bool round_exact(exact number, int64_t places, rounding way, int32_t scale, int128 *result)
{
    places = places > number.scale     ? number.scale
             : places < -DOUBLE_DIGITS ? -DOUBLE_DIGITS
                                       : places;
    *result = ori_drop_digits(number.unscaled, number.scale - places, way);
    return *result == 0 || ori_decimal_fit((exact){*result, (int32_t)places},
                                           ori_decimal_type(MOST_DECIMAL_DIGITS, scale), result);
}

static oriel_status round_decimal(const row_call *call, int64_t places, oriel_value *result)
{
    const expression *node = call->node;
    int128 unscaled;
    return round_exact(ori_exact(&call->arguments[0], node->operands[0]->type), places,
                       (rounding)node->callee->variant, node->type.scale, &unscaled)
               ? ori_call_decimal(call, unscaled, result)
               : ORIEL_OK;
}

/* ---- CEIL and FLOOR ---- */

static oriel_status whole_row(const row_call *call, oriel_value *result)
{
    if (is_decimal(call->node)) {
        return round_decimal(call, 0, result);
    }
    *result = call->arguments[0];
    if (result->type == ORIEL_DOUBLE) {
        result->real = call->node->callee->real(result->real);
    }
    return ORIEL_OK;
}

static bool whole_batch(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    if (result->storage != ORIEL_DOUBLE) {
        return result->storage == ORIEL_INT64 && !is_decimal(call->node);
    }
    for (size_t i = 0; i < call->row_count; i++) {
        call->room->reals[i] = call->callee->real(result->reals[i]);
    }
    result->cells = call->room->cells;
    return true;
}

static oriel_status settle_whole(const typing *context, expression **call)
{
    (void)context;
    (*call)->type.scale = 0;
    return ORIEL_OK;
}

/* ---- ROUND and TRUNCATE ---- */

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

static int64_t places_of(const row_call *call)
{
    return call->node->operand_count > 1 ? call->arguments[1].integer : 0;
}

static int128 round_integer(const row_call *call)
{
    int128 rounded = 0;
    (void)round_exact((exact){call->arguments[0].integer, 0}, places_of(call),
                      (rounding)call->node->callee->variant, 0, &rounded);
    return rounded;
}

static oriel_status loose_round_row(const row_call *call, oriel_value *result)
{
    if (call->arguments[0].type == ORIEL_DOUBLE) {
        *result = oriel_double_value(round_real(call->arguments[0].real, places_of(call)));
        return ORIEL_OK;
    }
    const int128 rounded = round_integer(call);
    *result = oriel_int64_value((int64_t)rounded);
    return rounded == result->integer ? ORIEL_OK : ori_call_overflow(call);
}

static bool truncate_real(double *real, int64_t places)
{
    const data_type type = ori_decimal_type(MOST_DECIMAL_DIGITS, TRUNCATED_PLACES);
    int128 unscaled;
    if (!ori_decimal_from_real(*real, type, &unscaled) ||
        !round_exact((exact){unscaled, type.scale}, places, TOWARD_ZERO, type.scale, &unscaled)) {
        return false;
    }
    *real = ori_decimal_to_real(unscaled, type);
    return true;
}

static oriel_status round_row(const row_call *call, oriel_value *result)
{
    const data_type type = call->node->type;
    if (type.kind == TYPE_DECIMAL) {
        return round_decimal(call, places_of(call), result);
    }
    if (!ori_is_real(type)) {
        *result = oriel_int64_value(
            ori_wrap_integer((int64_t)round_integer(call), ori_integer_bits(type)));
        return ORIEL_OK;
    }
    double real = call->arguments[0].real;
    if (!isfinite(real)) {
        return ori_call_fail(call, "only a finite number can be rounded");
    }
    if (call->node->callee->variant == HALF_AWAY) {
        real = round_real(real, places_of(call));
    } else if (!truncate_real(&real, places_of(call))) {
        return ori_call_fail(call, "only a number below 1e20 can be truncated");
    }
    *result = oriel_double_value(type.kind == TYPE_FLOAT ? (float)real : real);
    return ORIEL_OK;
}

/* A DECIMAL loses the places that it is known to lose, and gains a digit to carry into. */
static oriel_status settle_round(const typing *context, expression **call)
{
    static const oriel_value zero = {ORIEL_INT64, {0}};
    (void)context;
    expression *node = *call;
    const oriel_value *places =
        node->operand_count > 1 ? ori_constant_value(node->operands[1]) : &zero;
    if (is_decimal(node) && places != NULL && places->integer < node->type.scale) {
        const int32_t scale = places->integer < 0 ? 0 : (int32_t)places->integer;
        const int32_t digits = node->type.precision - node->type.scale + scale + 1;
        node->type = ori_decimal_type(ori_fewer_digits(digits, MOST_DECIMAL_DIGITS), scale);
    }
    return ORIEL_OK;
}

static oriel_status sign_row(const row_call *call, oriel_value *result)
{
    if (is_decimal(call->node)) {
        const int128 unscaled = ori_unscaled(&call->arguments[0]);
        const int128 one = ori_wide_power_of_ten(call->node->type.scale);
        return ori_call_decimal(call, unscaled > 0 ? one : unscaled < 0 ? -one : 0, result);
    }
    *result = call->arguments[0];
    if (result->type == ORIEL_INT64) {
        result->integer = (result->integer > 0) - (result->integer < 0);
    } else if (result->real != 0 && !isnan(result->real)) {
        result->real = copysign(1, result->real);
    }
    return ORIEL_OK;
}

/* clang-format off */
const function ori_rounding_functions[] = {
    {"ceil", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_batch, .variant = UPWARD,
     .real = ceil, .settle = settle_whole},
    {"ceiling", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_batch, .variant = UPWARD,
     .real = ceil, .settle = settle_whole},
    {"floor", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, whole_row, whole_batch, .variant = DOWNWARD,
     .real = floor, .settle = settle_whole},
    {"round", 1, 2, {TYPE_NUMBER, ORIEL_INT64}, TYPE_NUMBER, loose_round_row,
     .variant = HALF_AWAY, .dialects = LOOSE_ONLY},
    {"round", 1, 2, {TYPE_NUMBER, TYPE_INT}, TYPE_NUMBER, round_row, .variant = HALF_AWAY,
     .dialects = FLINK_ONLY, .settle = settle_round},
    {"truncate", 1, 2, {TYPE_NUMBER, TYPE_INT}, TYPE_NUMBER, round_row, .variant = TOWARD_ZERO,
     .dialects = FLINK_ONLY, .settle = settle_round},
    {"sign", 1, 1, {TYPE_NUMBER}, TYPE_NUMBER, .row = sign_row},
    {0},
};
/* clang-format on */
