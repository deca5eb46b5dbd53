#include "io/read/flink/scalars.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "io/number.h"
#include "io/numbers/decimal.h"
#include "io/text.h"

enum {
    LONGEST_HEXADECIMAL = 64
};

oriel_text ori_trim_controls(oriel_text text)
{
    while (text.length > 0 && (unsigned char)text.bytes[text.length - 1] <= ' ') {
        text.length--;
    }
    while (text.length > 0 && (unsigned char)text.bytes[0] <= ' ') {
        text = (oriel_text){text.bytes + 1, text.length - 1};
    }
    return text;
}

/* A JSON fraction loses what follows its point, but only in an INT or a BIGINT. */
static scalar_reading read_integer(oriel_text text, int bits, bool is_bare, int64_t *integer)
{
    decimal parts;
    if (!ori_split_decimal(text, &parts)) {
        return SCALAR_MALFORMED;
    }
    if (!parts.has_point && !parts.has_exponent) {
        return ori_floor_decimal(&parts, 0, integer) && ori_wrap_integer(*integer, bits) == *integer
                   ? SCALAR_READ
                   : SCALAR_OUT_OF_RANGE;
    }
    if (!is_bare || bits < 32) {
        return SCALAR_MALFORMED;
    }
    const double real = ori_parse_number(text).real;
    const int64_t greatest = INT64_MAX >> (64 - bits);
    if (real > (double)greatest || real < (double)(-greatest - 1)) {
        return SCALAR_OUT_OF_RANGE;
    }
    *integer = real == (double)greatest ? greatest : (int64_t)real;
    return SCALAR_READ;
}

/* Such as 0x1.8p3, where Java demands the exponent. */
static bool read_hexadecimal(oriel_text text, bool is_float, double *real)
{
    char copy[LONGEST_HEXADECIMAL + 1] = "";
    memcpy(copy, text.bytes, ori_min_size(text.length, LONGEST_HEXADECIMAL));
    if (strncasecmp(copy, "0x", 2) != 0 || strpbrk(copy, "pP") == NULL) {
        return false;
    }
    char *end;
    *real = is_float ? strtof(copy, &end) : strtod(copy, &end);
    return end == copy + text.length;
}

static bool read_magnitude(oriel_text text, bool is_float, double *real)
{
    bool is_infinite = ori_text_equals(text, ori_text_of("Infinity"));
    if (is_infinite || ori_text_equals(text, ori_text_of("NaN"))) {
        *real = is_infinite ? INFINITY : NAN;
        return true;
    }
    if (text.length == 0 || text.bytes[0] == '-' || text.bytes[0] == '+') {
        return false;
    }
    const char last = text.bytes[text.length - 1];
    text.length -= last == 'd' || last == 'D' || last == 'f' || last == 'F';
    decimal parts;
    if (!ori_split_decimal(text, &parts)) {
        return read_hexadecimal(text, is_float, real);
    }
    const oriel_value number = is_float ? ori_parse_float(text) : ori_parse_number(text);
    *real = ori_value_real(&number);
    return true;
}

static scalar_reading read_real(oriel_text text, bool is_float, double *real)
{
    const bool is_negative = text.length > 0 && text.bytes[0] == '-';
    const size_t sign = is_negative || (text.length > 0 && text.bytes[0] == '+');
    if (!read_magnitude((oriel_text){text.bytes + sign, text.length - sign}, is_float, real)) {
        return SCALAR_MALFORMED;
    }
    *real = is_negative && !isnan(*real) ? -*real : *real;
    return SCALAR_READ;
}

static scalar_reading read_decimal(oriel_text text, data_type type, char *room, oriel_value *out)
{
    int128 unscaled;
    const scaled_reading reading = ori_parse_scaled(text, type, &unscaled);
    *out = reading == SCALED_READ ? ori_decimal_value(type, unscaled, room)
                                  : (oriel_value){ORIEL_NULL, {0}};
    return reading == SCALED_NO_NUMBER ? SCALAR_MALFORMED : SCALAR_READ;
}

scalar_reading ori_read_scalar(const flink_format *format, data_type type, oriel_text text,
                               bool is_bare, char room[WIDE_DECIMAL_SIZE], oriel_value *out)
{
    const oriel_text trimmed = ori_trim_controls(text);
    *out = oriel_int64_value(0);
    switch (type.kind) {
    case ORIEL_NULL:
        out->type = ORIEL_NULL;
        return SCALAR_READ;
    case ORIEL_BOOLEAN:
        out->integer = ori_text_spells(trimmed, "true");
        return SCALAR_READ;
    case ORIEL_DOUBLE:
    case TYPE_FLOAT:
        out->type = ORIEL_DOUBLE;
        return read_real(trimmed, type.kind == TYPE_FLOAT, &out->real);
    case TYPE_DECIMAL:
        return read_decimal(format->is_json ? trimmed : text, type, room, out);
    case TYPE_DATE:
    case TYPE_TIME:
    case ORIEL_TIMESTAMP:
    case TYPE_TIMESTAMP_LTZ:
        return ori_read_temporal(format, type, text, &out->integer);
    case TYPE_DAY_INTERVAL:
        return read_integer(trimmed, 64, is_bare, &out->integer);
    case TYPE_MONTH_INTERVAL:
        return read_integer(trimmed, 32, is_bare, &out->integer);
    default:
        return read_integer(trimmed, ori_integer_bits(type), is_bare, &out->integer);
    }
}
