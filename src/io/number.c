#include "io/number.h"

#include <math.h>

#include "base/error.h"
#include "io/numbers/charconv_shim.h"
#include "io/numbers/decimal.h"
#include "io/text.h"

/* Java's spellings, then those of C and Python. */
static oriel_value parse_word(oriel_text text)
{
    static const struct {
        oriel_text word;
        double real;
    } words[] = {
        {{"NaN", 3}, NAN}, {{"Infinity", 8}, INFINITY}, {{"nan", 3}, NAN}, {{"inf", 3}, INFINITY}};

    size_t sign = text.bytes[0] == '-' || text.bytes[0] == '+';
    oriel_text word = {text.bytes + sign, text.length - sign};
    for (size_t i = 0; i < ORI_COUNT(words); i++) {
        if (ori_text_equals(word, words[i].word)) {
            double real = words[i].real;
            return oriel_double_value(text.bytes[0] == '-' && !isnan(real) ? -real : real);
        }
    }
    return (oriel_value){.type = ORIEL_NULL};
}

static double nearest_double(const decimal *parts, const char *end)
{
    double magnitude;
    if (!ori_double_from_chars(parts->whole.bytes, end, &magnitude)) {
        int64_t floored;
        bool is_tiny = ori_floor_decimal(parts, 0, &floored);
        magnitude = is_tiny ? 0 : INFINITY;
    }
    return parts->is_negative ? -magnitude : magnitude;
}

oriel_value ori_parse_number(oriel_text text)
{
    text = ori_trim_blanks(text);
    if (text.length == 0) {
        return (oriel_value){.type = ORIEL_NULL};
    }
    decimal parts;
    if (!ori_split_decimal(text, &parts)) {
        return parse_word(text);
    }
    int64_t integer;
    if (!parts.has_point && !parts.has_exponent && ori_floor_decimal(&parts, 0, &integer)) {
        return oriel_int64_value(integer);
    }
    return oriel_double_value(nearest_double(&parts, text.bytes + text.length));
}

oriel_value ori_parse_float(oriel_text text)
{
    text = ori_trim_blanks(text);
    decimal parts;
    float magnitude;
    if (text.length == 0 || !ori_split_decimal(text, &parts)) {
        return ori_parse_number(text);
    }
    const char *end = text.bytes + text.length;
    if (!ori_float_from_chars(parts.whole.bytes, end, &magnitude)) {
        magnitude = fabs(nearest_double(&parts, end)) < 1 ? 0 : INFINITY;
    }
    return oriel_double_value(parts.is_negative ? -magnitude : magnitude);
}

static char *print_eight_digits(char *out, uint64_t number)
{
    ori_store_word(out, ori_split_digits(number) | ori_each_byte('0'));
    return out + 8;
}

static char *print_leading_digits(char *out, uint64_t number)
{
    uint64_t digits = ori_split_digits(number);
    size_t zeros = ori_first_mark(digits | UINT64_C(1) << 63);
    ori_store_word(out, (digits | ori_each_byte('0')) >> 8 * zeros);
    return out + 8 - zeros;
}

char *ori_print_integer(char *out, int64_t integer)
{
    const uint64_t group = 100000000;
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    *out = '-';
    out += integer < 0;
    if (magnitude < group) {
        return print_leading_digits(out, magnitude);
    }
    uint64_t high = magnitude / group;
    out = high < group ? print_leading_digits(out, high)
                       : print_eight_digits(print_leading_digits(out, high / group), high % group);
    return print_eight_digits(out, magnitude % group);
}

static char *print_word(char *out, oriel_text word)
{
    memcpy(out, word.bytes, word.length);
    return out + word.length;
}

/* Writes scaled / 10^8, without the zeros at its end but with one place at least. */
static char *print_eight_places(char *out, uint64_t scaled)
{
    out = print_leading_digits(out, scaled / 100000000);
    *out++ = '.';
    uint64_t places = ori_split_digits(scaled % 100000000);
    ori_store_word(out, places | ori_each_byte('0'));
    return out + 8 - __builtin_clzll(places | 1) / 8;
}

/* From 1e+07 to 1.0E7. */
static char *print_scientific(char *out, double magnitude)
{
    char *end = ori_double_to_chars(out, out + NUMBER_TEXT_SIZE - 1, magnitude, true);
    char *mark = end[-4] == 'e' ? end - 4 : end - 5;
    int64_t exponent = 0;
    for (const char *digit = mark + 2; digit < end; digit++) {
        exponent = exponent * 10 + (*digit - '0');
    }
    exponent = mark[1] == '-' ? -exponent : exponent;
    out = mark == out + 1 ? print_word(mark, ori_text_of(".0")) : mark;
    *out++ = 'E';
    return ori_print_integer(out, exponent);
}

char *ori_print_double(char *out, double real)
{
    if (isnan(real)) {
        return print_word(out, ori_text_of("NaN"));
    }
    *out = '-';
    out += signbit(real) != 0;
    double magnitude = fabs(real);
    if (isinf(magnitude)) {
        return print_word(out, ori_text_of("Infinity"));
    }
    if (magnitude >= 1e7 || (magnitude < 1e-3 && magnitude != 0)) {
        return print_scientific(out, magnitude);
    }
    /* No two decimals of 15 digits are the same double, so one that reads back is the shortest. */
    int64_t scaled = (int64_t)(magnitude * 1e8 + 0.5);
    if ((double)scaled / 1e8 == magnitude) {
        return print_eight_places(out, (uint64_t)scaled);
    }
    return ori_double_to_chars(out, out + NUMBER_TEXT_SIZE - 1, magnitude, false);
}

char *ori_print_float(char *out, double real)
{
    const double magnitude = fabs(real);
    if (!(magnitude >= 0x1p24 && magnitude < 0x1p63)) {
        return ori_print_double(out, ori_float_as_written((float)real));
    }
    /* Java 17 prints these as integers, rounded to what a quarter of their last bit is worth. */
    const int spare_bits = ilogb(magnitude) - 25;
    const uint64_t unit =
        ori_power_of_ten(spare_bits < 0 ? 0 : (size_t)spare_bits * 30103 / 100000);
    const uint64_t rounded = ((uint64_t)magnitude + unit / 2) / unit * unit;
    return ori_print_double(out, copysign((double)rounded, real));
}
