#include "sql/functions/decimal_math.h"

#include <gmp.h>

#include "io/number.h"
#include "io/numbers/decimal.h"
#include "io/text.h"

enum {
    LEAST_KEPT_SCALE = 6, /* when a result has too many digits, places go first, down to this */
    LIMBS = 6,            /* the most that is needed is 38 digits times 10^44 */
};

_Static_assert(GMP_NUMB_BITS == 64, "two limbs must make a uint128");

/* ---- Types ---- */

static data_type type_within_limit(int32_t whole, int32_t scale)
{
    if (whole + scale <= MOST_DECIMAL_DIGITS) {
        return ori_decimal_type(whole + scale, scale);
    }
    return ori_decimal_type(
        MOST_DECIMAL_DIGITS,
        ori_more_digits(MOST_DECIMAL_DIGITS - whole, ori_fewer_digits(scale, LEAST_KEPT_SCALE)));
}

data_type ori_decimal_result_type(operation action, data_type a, data_type b)
{
    a = ori_as_decimal(a);
    b = ori_as_decimal(b);
    const int32_t a_whole = a.precision - a.scale;
    const int32_t b_whole = b.precision - b.scale;
    switch (action) {
    case MULTIPLY:
        return type_within_limit(a_whole + b_whole + 1, a.scale + b.scale);
    case DIVIDE:
        return type_within_limit(a_whole + b.scale,
                                 ori_more_digits(LEAST_KEPT_SCALE, a.scale + b.precision + 1));
    case REMAINDER:
        return type_within_limit(ori_fewer_digits(a_whole, b_whole),
                                 ori_more_digits(a.scale, b.scale));
    default:
        return type_within_limit(ori_more_digits(a_whole, b_whole) + 1,
                                 ori_more_digits(a.scale, b.scale));
    }
}

/* ---- Magnitudes beyond 128 bits ---- */

typedef struct big {
    mp_limb_t limbs[LIMBS];
} big;

static uint128 magnitude(int128 number)
{
    return number < 0 ? -(uint128)number : (uint128)number;
}

static big big_of(uint128 number)
{
    return (big){{(mp_limb_t)number, (mp_limb_t)(number >> 64)}};
}

static uint128 low_bits(const big *number)
{
    return (uint128)number->limbs[1] << 64 | number->limbs[0];
}

static big big_times(big number, int128 factor)
{
    const big other = big_of(magnitude(factor));
    big product;
    mpn_mul(product.limbs, number.limbs, LIMBS - 2, other.limbs, 2);
    return product;
}

static big big_shifted(int128 number, int32_t digits)
{
    const int32_t first = ori_fewer_digits(digits, MOST_DECIMAL_DIGITS);
    return big_times(big_times(big_of(magnitude(number)), ori_wide_power_of_ten(first)),
                     ori_wide_power_of_ten(digits - first));
}

static big big_divide(big number, big divisor, big *rest)
{
    mp_size_t length = LIMBS;
    while (divisor.limbs[length - 1] == 0) {
        length--;
    }
    big quotient = {{0}};
    *rest = quotient;
    mpn_tdiv_qr(quotient.limbs, rest->limbs, 0, number.limbs, LIMBS, divisor.limbs, length);
    return quotient;
}

static bool big_fits(const big *number, int32_t digits)
{
    return mpn_zero_p(number->limbs + 2, LIMBS - 2) &&
           low_bits(number) < (uint128)ori_wide_power_of_ten(digits);
}

static bool big_fit(big number, bool is_negative, int32_t scale, data_type type, int128 *result)
{
    if (scale > type.scale) {
        const big unit = big_shifted(1, scale - type.scale);
        const big half = big_shifted(5, scale - type.scale - 1);
        big rest;
        mpn_add_n(number.limbs, number.limbs, half.limbs, LIMBS);
        number = big_divide(number, unit, &rest);
    }
    *result = (int128)(is_negative ? -low_bits(&number) : low_bits(&number));
    return big_fits(&number, type.precision);
}

/* ---- Operations ---- */

/* 64 bits divide several times as fast. */
static uint128 divide_magnitudes(uint128 number, uint128 divisor, uint128 *rest)
{
    const uint128 quotient =
        (number | divisor) >> 64 == 0 ? (uint64_t)number / (uint64_t)divisor : number / divisor;
    *rest = number - quotient * divisor;
    return quotient;
}

int128 ori_drop_digits(int128 unscaled, int64_t count, rounding way)
{
    const bool is_beyond = count > MOST_DECIMAL_DIGITS;
    const uint128 unit = is_beyond ? ~(uint128)0 : (uint128)ori_wide_power_of_ten((int32_t)count);
    uint128 rest;
    uint128 size = divide_magnitudes(magnitude(unscaled), unit, &rest);
    size += way == HALF_AWAY ? !is_beyond && rest >= unit - rest
                             : rest != 0 && way == (unscaled < 0 ? DOWNWARD : UPWARD);
    return (int128)(unscaled < 0 ? -size : size);
}

/* False beyond 128 bits. */
static bool add_digits(int128 unscaled, int32_t count, int128 *result)
{
    return count <= MOST_DECIMAL_DIGITS &&
           !__builtin_mul_overflow(unscaled, ori_wide_power_of_ten(count), result);
}

bool ori_decimal_fit(exact number, data_type type, int128 *result)
{
    if (number.scale > type.scale) {
        *result = ori_drop_digits(number.unscaled, number.scale - type.scale, HALF_AWAY);
    } else if (!add_digits(number.unscaled, type.scale - number.scale, result)) {
        return false;
    }
    return ori_fits_digits(*result, type.precision);
}

static bool add(exact a, exact b, data_type type, int128 *result)
{
    exact sum = {.scale = ori_more_digits(a.scale, b.scale)};
    int128 left;
    int128 right;
    if (add_digits(a.unscaled, sum.scale - a.scale, &left) &&
        add_digits(b.unscaled, sum.scale - b.scale, &right) &&
        !__builtin_add_overflow(left, right, &sum.unscaled)) {
        return ori_decimal_fit(sum, type, result);
    }
    const big sizes[] = {big_shifted(a.unscaled, sum.scale - a.scale),
                         big_shifted(b.unscaled, sum.scale - b.scale)};
    const bool b_leads = mpn_cmp(sizes[0].limbs, sizes[1].limbs, LIMBS) < 0;
    big size;
    if ((a.unscaled < 0) == (b.unscaled < 0)) {
        mpn_add_n(size.limbs, sizes[0].limbs, sizes[1].limbs, LIMBS);
    } else {
        mpn_sub_n(size.limbs, sizes[b_leads].limbs, sizes[!b_leads].limbs, LIMBS);
    }
    return big_fit(size, (b_leads ? b : a).unscaled < 0, sum.scale, type, result);
}

static bool multiply(exact a, exact b, data_type type, int128 *result)
{
    exact product = {.scale = a.scale + b.scale};
    if (product.scale - type.scale <= MOST_DECIMAL_DIGITS &&
        !__builtin_mul_overflow(a.unscaled, b.unscaled, &product.unscaled)) {
        return ori_decimal_fit(product, type, result);
    }
    return big_fit(big_times(big_of(magnitude(a.unscaled)), b.unscaled),
                   (a.unscaled < 0) != (b.unscaled < 0), product.scale, type, result);
}

/* Flink rounds a quotient to 38 digits first, which can lift it to the half. */
static bool rounds_up(uint128 quotient, uint128 rest, uint128 divisor)
{
    if (rest >= divisor - rest) {
        return true;
    }
    /* Then it takes more than 19 nines after the four, which this divisor cannot give. */
    if ((quotient | divisor) >> 62 == 0) {
        return false;
    }
    int32_t spare = MOST_DECIMAL_DIGITS;
    for (; quotient > 0; quotient /= 10) {
        spare--;
    }
    return spare > 0 && divisor - 2 * rest <= divisor / (uint128)ori_wide_power_of_ten(spare);
}

static bool divide(exact a, exact b, data_type type, int128 *result)
{
    const int32_t shift = type.scale - a.scale + b.scale;
    const uint128 divisor = magnitude(b.unscaled);
    uint128 quotient;
    uint128 rest;
    int128 dividend;
    if (add_digits(a.unscaled, shift, &dividend)) {
        quotient = divide_magnitudes(magnitude(dividend), divisor, &rest);
    } else {
        big big_rest;
        const big size = big_divide(big_shifted(a.unscaled, shift), big_of(divisor), &big_rest);
        if (!big_fits(&size, type.precision)) {
            return false;
        }
        quotient = low_bits(&size);
        rest = low_bits(&big_rest);
    }
    quotient += rounds_up(quotient, rest, divisor);
    *result = (int128)((a.unscaled < 0) != (b.unscaled < 0) ? -quotient : quotient);
    return ori_fits_digits(*result, type.precision);
}

static bool take_remainder(exact a, exact b, data_type type, int128 *result)
{
    const int32_t scale = ori_more_digits(a.scale, b.scale);
    int128 left;
    int128 right;
    if (add_digits(a.unscaled, scale - a.scale, &left) &&
        add_digits(b.unscaled, scale - b.scale, &right)) {
        return ori_decimal_fit((exact){left % right, scale}, type, result);
    }
    big rest;
    (void)big_divide(big_shifted(a.unscaled, scale - a.scale),
                     big_shifted(b.unscaled, scale - b.scale), &rest);
    return big_fit(rest, a.unscaled < 0, scale, type, result);
}

bool ori_decimal_apply(operation action, exact a, exact b, data_type type, int128 *result)
{
    switch (action) {
    case ADD:
        return add(a, b, type, result);
    case SUBTRACT:
        return add(a, (exact){-b.unscaled, b.scale}, type, result);
    case MULTIPLY:
        return multiply(a, b, type, result);
    case DIVIDE:
        return divide(a, b, type, result);
    default:
        return take_remainder(a, b, type, result);
    }
}

int ori_decimal_compare(exact a, exact b)
{
    if (a.scale > b.scale) {
        return -ori_decimal_compare(b, a);
    }
    int128 shifted;
    if (!add_digits(a.unscaled, b.scale - a.scale, &shifted)) {
        return a.unscaled < 0 ? -1 : 1;
    }
    return (shifted > b.unscaled) - (shifted < b.unscaled);
}

/* ---- Doubles ---- */

double ori_decimal_to_real(int128 unscaled, data_type type)
{
    const bool is_exact = magnitude(unscaled) >> 53 == 0 && type.scale <= MOST_NARROW_DIGITS;
    if (is_exact || !ori_is_wide_decimal(type)) {
        return (double)(int64_t)unscaled / (double)(int64_t)ori_power_of_ten((size_t)type.scale);
    }
    char digits[SCALED_TEXT_SIZE];
    const oriel_value number =
        ori_parse_number(ori_text_between(digits, ori_print_scaled(digits, unscaled, type.scale)));
    return ori_value_real(&number);
}

bool ori_decimal_from_real(double real, data_type type, int128 *result)
{
    char digits[NUMBER_TEXT_SIZE + 1];
    return ori_parse_scaled(ori_text_between(digits, ori_print_double(digits, real)), type,
                            result) == SCALED_READ;
}
