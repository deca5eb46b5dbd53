#include "io/numbers/decimal.h"

#include "base/time_math.h"
#include "io/text.h"

static const int64_t GREATEST_EXPONENT = INT64_C(1) << 40;

static oriel_text take_digits(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && ori_is_digit(**at)) {
        ++*at;
    }
    return ori_text_between(start, *at);
}

static bool take_byte(const char **at, const char *end, char byte)
{
    bool is_there = *at < end && **at == byte;
    *at += is_there;
    return is_there;
}

/* Returns whether it was a minus. */
static bool take_sign(const char **at, const char *end)
{
    return !take_byte(at, end, '+') && take_byte(at, end, '-');
}

static bool take_exponent(const char **at, const char *end, int64_t *exponent)
{
    bool is_negative = take_sign(at, end);
    oriel_text digits = take_digits(at, end);
    int64_t magnitude = 0;
    for (size_t i = 0; i < digits.length; i++) {
        magnitude = ori_min(magnitude * 10 + (digits.bytes[i] - '0'), GREATEST_EXPONENT);
    }
    *exponent = is_negative ? -magnitude : magnitude;
    return digits.length > 0;
}

bool ori_split_decimal(oriel_text text, decimal *parts)
{
    const char *at = text.bytes;
    const char *end = at + text.length;
    parts->is_negative = take_sign(&at, end);
    parts->whole = take_digits(&at, end);
    parts->has_point = take_byte(&at, end, '.');
    parts->fraction = take_digits(&at, end);
    parts->has_exponent = take_byte(&at, end, 'e') || take_byte(&at, end, 'E');
    parts->exponent = 0;
    if (parts->has_exponent && !take_exponent(&at, end, &parts->exponent)) {
        return false;
    }
    return at == end && parts->whole.length + parts->fraction.length > 0;
}

bool ori_floor_decimal(const decimal *parts, int scale, int64_t *result)
{
    int64_t count = (int64_t)(parts->whole.length + parts->fraction.length);
    int64_t point = (int64_t)parts->whole.length + parts->exponent + scale;
    int64_t sign = parts->is_negative ? -1 : 1;
    int64_t sum = 0;
    bool has_remainder = false;
    for (int64_t i = 0; i < count || (i < point && sum != 0); i++) {
        int digit = ori_decimal_digit(parts, i);
        if (i >= point) {
            has_remainder |= digit != 0;
        } else if (__builtin_mul_overflow(sum, 10, &sum) ||
                   __builtin_add_overflow(sum, sign * digit, &sum)) {
            return false;
        }
    }
    return !__builtin_sub_overflow(sum, (int64_t)(parts->is_negative && has_remainder), result);
}
