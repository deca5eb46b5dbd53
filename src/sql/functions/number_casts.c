/* CAST among numbers and BOOLEAN, as Java converts. Only too narrow a DECIMAL gives NULL. */
#include <math.h>

#include "sql/functions/cast.h"
#include "sql/functions/decimals.h"

static data_type source_of(const expression *cast)
{
    return cast->operands[0]->type;
}

/* Java saturates at the ends of an int or a long, and wraps from there to anything narrower. */
static inline int64_t truncate_real(double real, int bits)
{
    const int64_t most = bits == 64 ? INT64_MAX : INT32_MAX;
    const int64_t whole = isnan(real)                   ? 0
                          : real >= (double)most        ? most
                          : real <= (double)(-most - 1) ? -most - 1
                                                        : (int64_t)real;
    return ori_wrap_integer(whole, bits);
}

static inline int64_t truncate_exact(int128 unscaled, int32_t scale, int bits)
{
    return ori_wrap_integer(
        (int64_t)(scale == 0 ? unscaled : ori_drop_digits(unscaled, scale, TOWARD_ZERO)), bits);
}

static oriel_status to_integer_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    const int bits = ori_integer_bits(call->node->type);
    *result =
        oriel_int64_value(a->type == ORIEL_DOUBLE
                              ? truncate_real(a->real, bits)
                              : truncate_exact(ori_unscaled(a), source_of(call->node).scale, bits));
    return ORIEL_OK;
}

static bool to_integer_batch(const batch_call *call, vector *result)
{
    const vector a = call->arguments[0];
    const int bits = ori_integer_bits(call->node->type);
    const int32_t scale = source_of(call->node).scale;
    const size_t count = call->row_count;
    int64_t *out = call->room->integers;
    for (size_t i = 0; i < count; i++) {
        out[i] = a.storage == ORIEL_DOUBLE ? truncate_real(a.reals[i], bits)
                                           : truncate_exact(ori_unscaled_at(&a, i), scale, bits);
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status to_real_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    const data_type from = source_of(call->node);
    const double real =
        from.kind == TYPE_DECIMAL ? ori_decimal_to_real(ori_unscaled(a), from) : ori_value_real(a);
    /* Through a double, a large integer would be rounded twice. */
    const float narrow = ori_integer_bits(from) != 0 ? (float)a->integer : (float)real;
    *result = oriel_double_value(call->node->type.kind == TYPE_FLOAT ? narrow : real);
    return ORIEL_OK;
}

static bool to_real_batch(const batch_call *call, vector *result)
{
    const vector a = call->arguments[0];
    const data_type from = source_of(call->node);
    const bool is_float = call->node->type.kind == TYPE_FLOAT;
    const size_t count = call->row_count;
    double *out = call->room->reals;
    if (a.storage == ORIEL_DOUBLE) {
        for (size_t i = 0; i < count; i++) {
            out[i] = (float)a.reals[i];
        }
    } else if (from.kind != TYPE_DECIMAL) {
        for (size_t i = 0; i < count; i++) {
            out[i] = is_float ? (float)a.integers[i] : (double)a.integers[i];
        }
    } else {
        const double unit = (double)ori_wide_power_of_ten(from.scale);
        for (size_t i = 0; i < count; i++) {
            const double real = a.storage == ORIEL_INT64
                                    ? (double)a.integers[i] / unit
                                    : ori_decimal_to_real(ori_unscaled_at(&a, i), from);
            out[i] = is_float ? (float)real : real;
        }
    }
    result->storage = ORIEL_DOUBLE;
    return true;
}

/* Flink fails on NaN and the infinities even in TRY_CAST. */
static oriel_status real_to_decimal_row(const row_call *call, oriel_value *result)
{
    int128 unscaled;
    if (!isfinite(call->arguments[0].real)) {
        return ori_call_fail(call, "a DECIMAL must be finite");
    }
    return ori_decimal_from_real(call->arguments[0].real, call->node->type, &unscaled)
               ? ori_call_decimal(call, unscaled, result)
               : ORIEL_OK;
}

static oriel_status exact_to_decimal_row(const row_call *call, oriel_value *result)
{
    int128 unscaled;
    return ori_decimal_fit(ori_exact(&call->arguments[0], source_of(call->node)), call->node->type,
                           &unscaled)
               ? ori_call_decimal(call, unscaled, result)
               : ORIEL_OK;
}

static bool exact_to_decimal_batch(const batch_call *call, vector *result)
{
    const vector a = call->arguments[0];
    const data_type to = call->node->type;
    const int32_t scale = source_of(call->node).scale;
    const size_t count = call->row_count;
    int128 unscaled[CHUNK_ROWS];
    bool all_fit = true;
    if (to.scale >= scale) {
        const uint128 unit = (uint128)ori_wide_power_of_ten(to.scale - scale);
        const int128 limit = ori_wide_power_of_ten(to.precision - (to.scale - scale));
        for (size_t i = 0; i < count; i++) {
            const int128 number = ori_unscaled_at(&a, i);
            unscaled[i] = (int128)((uint128)number * unit);
            all_fit &= (number < limit && number > -limit) || ori_vector_is_null(&a, i);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            all_fit &= ori_decimal_fit((exact){ori_unscaled_at(&a, i), scale}, to, &unscaled[i]) ||
                       ori_vector_is_null(&a, i);
        }
    }
    return all_fit && ori_batch_decimals(call, unscaled, result);
}

static oriel_status to_boolean_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    *result = oriel_int64_value(a->type == ORIEL_DOUBLE ? a->real != 0 : ori_unscaled(a) != 0);
    return ORIEL_OK;
}

const function *ori_number_cast(data_type from, data_type to)
{
    static const function to_integer = {"cast", .row = to_integer_row, .batch = to_integer_batch};
    static const function to_real = {"cast", .row = to_real_row, .batch = to_real_batch};
    static const function to_boolean = {"cast", .row = to_boolean_row};
    static const function real_to_decimal = {"cast", .row = real_to_decimal_row};
    static const function exact_to_decimal = {"cast", .row = exact_to_decimal_row,
                                              .batch = exact_to_decimal_batch};
    if (to.kind == TYPE_DECIMAL) {
        return ori_is_real(from) ? &real_to_decimal : &exact_to_decimal;
    }
    return to.kind == ORIEL_BOOLEAN ? &to_boolean : ori_is_real(to) ? &to_real : &to_integer;
}
