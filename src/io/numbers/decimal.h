/*
 * Reading decimal numbers: their grammar, and quick readers for the usual short ones.
 *
 * The quick readers may load QUICK_PADDING bytes beyond the text. They decline what is unusual, and
 * what they accept they read as ori_parse_number does.
 */
#ifndef ORIEL_IO_NUMBERS_DECIMAL_H
#define ORIEL_IO_NUMBERS_DECIMAL_H

#include <oriel/batch.h>

#include "io/words.h"

enum {
    QUICK_PADDING = 16
};

/* [+-] digits [. digits] [e [+-] digits], with a digit on at least one side of the point. */
typedef struct decimal {
    bool is_negative;
    bool has_point;
    bool has_exponent;
    oriel_text whole;
    oriel_text fraction;
    int64_t exponent; /* saturates far beyond any double's */
} decimal;

bool ori_split_decimal(oriel_text text, decimal *parts);

/* Counted through the whole part and the fraction. Beyond both it is 0. */
static inline int ori_decimal_digit(const decimal *parts, int64_t index)
{
    const int64_t whole = (int64_t)parts->whole.length;
    return index < 0 || index >= whole + (int64_t)parts->fraction.length ? 0
           : index < whole ? parts->whole.bytes[index] - '0'
                           : parts->fraction.bytes[index - whole] - '0';
}

/* The greatest integer not above parts * 10^scale, exactly. False if that does not fit. */
bool ori_floor_decimal(const decimal *parts, int scale, int64_t *result);

/* Reads 1 to 19 digits. It loads eight bytes even if there are fewer. */
static ORI_ALWAYS_INLINE bool ori_quick_digits(const char *at, size_t count, uint64_t *number)
{
    if (count - 1 < 8) {
        uint64_t digits = ori_load_digits(at) << (64 - 8 * count);
        *number = ori_join_digits(digits);
        return ori_mark_above_nine(digits) == 0;
    }
    if (count - 1 < 16) {
        uint64_t high = ori_load_digits(at) << (128 - 8 * count);
        uint64_t low = ori_load_digits(at + count - 8);
        *number = ori_join_digits(high) * 100000000 + ori_join_digits(low);
        return (ori_mark_above_nine(high) | ori_mark_above_nine(low)) == 0;
    }
    if (count - 1 < 19) {
        uint64_t high = ori_load_digits(at) << (192 - 8 * count);
        uint64_t middle = ori_load_digits(at + count - 16);
        uint64_t low = ori_load_digits(at + count - 8);
        *number = (ori_join_digits(high) * 100000000 + ori_join_digits(middle)) * 100000000 +
                  ori_join_digits(low);
        return (ori_mark_above_nine(high) | ori_mark_above_nine(middle) |
                ori_mark_above_nine(low)) == 0;
    }
    return false;
}

/* [-] digits */
static ORI_ALWAYS_INLINE bool ori_quick_integer(oriel_text text, int64_t *integer)
{
    size_t sign = text.bytes[0] == '-';
    uint64_t magnitude;
    if (!ori_quick_digits(text.bytes + sign, text.length - sign, &magnitude) ||
        magnitude > INT64_MAX) {
        return false;
    }
    *integer = sign ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

/* The index of the first of 16 bytes that is not a digit, or 16. */
static ORI_ALWAYS_INLINE size_t ori_quick_digit_count(const char *at)
{
    uint64_t others = ori_mark_above_nine(ori_load_digits(at));
    if (others != 0) {
        return ori_first_mark(others);
    }
    others = ori_mark_above_nine(ori_load_digits(at + 8));
    return others != 0 ? 8 + ori_first_mark(others) : 16;
}

/* A number that was written as `digits` with a point before the last `places` of them. */
typedef struct fixed_point {
    uint64_t digits;
    size_t places;
} fixed_point;

static inline uint64_t ori_power_of_ten(size_t exponent)
{
    static const uint64_t powers[] = {
        (uint64_t)1e0,  (uint64_t)1e1,  (uint64_t)1e2,  (uint64_t)1e3,  (uint64_t)1e4,
        (uint64_t)1e5,  (uint64_t)1e6,  (uint64_t)1e7,  (uint64_t)1e8,  (uint64_t)1e9,
        (uint64_t)1e10, (uint64_t)1e11, (uint64_t)1e12, (uint64_t)1e13, (uint64_t)1e14,
        (uint64_t)1e15, (uint64_t)1e16, (uint64_t)1e17, (uint64_t)1e18,
    };
    return powers[exponent];
}

/* Two to eight bytes, of which one is a point and the rest are digits. */
static ORI_ALWAYS_INLINE bool ori_quick_short_fixed_point(oriel_text text, fixed_point *number)
{
    uint64_t digits = ori_load_digits(text.bytes) << (64 - 8 * text.length);
    uint64_t marks = ori_mark_above_nine(digits);
    uint64_t point = marks >> 7;
    if (marks == 0 || (marks & (marks - 1)) != 0 ||
        (digits & point * 0xff) != point * ('.' ^ '0')) {
        return false;
    }
    uint64_t whole = digits & (point - 1);
    uint64_t fraction = digits & (0 - (point << 8));
    *number = (fixed_point){ori_join_digits(whole << 8 | fraction), 7 - ori_first_mark(marks)};
    return true;
}

/* digits . digits, at most 19 of them. */
static ORI_ALWAYS_INLINE bool ori_quick_fixed_point(oriel_text text, fixed_point *number)
{
    if (text.length - 2 < 7) {
        return ori_quick_short_fixed_point(text, number);
    }
    size_t point = ori_quick_digit_count(text.bytes);
    uint64_t whole;
    uint64_t fraction;
    if (point >= text.length || text.bytes[point] != '.' || text.length > 20 ||
        !ori_quick_digits(text.bytes, point, &whole) ||
        !ori_quick_digits(text.bytes + point + 1, text.length - point - 1, &fraction)) {
        return false;
    }
    number->places = text.length - point - 1;
    number->digits = whole * ori_power_of_ten(number->places) + fraction;
    return true;
}

/* [-] digits . digits, where both sides of the division are exact, so that it rounds correctly. */
static ORI_ALWAYS_INLINE bool ori_quick_double(oriel_text text, double *real)
{
    size_t sign = text.bytes[0] == '-';
    fixed_point number;
    if (text.length == 0 ||
        !ori_quick_fixed_point((oriel_text){text.bytes + sign, text.length - sign}, &number) ||
        number.digits > UINT64_C(1) << 53) {
        return false;
    }
    int64_t divisor = (int64_t)ori_power_of_ten(number.places);
    *real = (double)(int64_t)number.digits / (double)(sign ? -divisor : divisor);
    return true;
}

#endif
