/* PRINTF, with the conversions s, d, f, x and X of Java's Formatter. Where Java refuses a format or
 * an argument, the result is NULL. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "io/number.h"
#include "io/scaled.h"
#include "io/time/time_parts.h"
#include "sql/expression/typing.h"
#include "sql/functions/text_values.h"

enum {
    FLAG_LEFT = 1,
    FLAG_ZEROS = 2,
    FLAG_PLUS = 4,
    FLAG_SPACE = 8,
    FLAG_COMMAS = 16,
    FLAG_UNSUPPORTED = 32,
};

typedef struct conversion {
    uint32_t argument; /* from 1; 0 for the next */
    unsigned flags;
    uint32_t width;
    bool has_precision;
    uint32_t precision;
    char letter;
} conversion;

/* What follows a %. The letter is 0 if Java would refuse it whatever its argument. */
static conversion take_conversion(time_cursor *format)
{
    static const char flag_marks[] = "-0+ ,#(<";
    conversion spec = {0};
    time_cursor ahead = *format;
    uint32_t index;
    bool is_valid = true;
    if (ori_take_number(&ahead, 1, 9, &index) && ori_take_byte(&ahead, '$')) {
        spec.argument = index;
        is_valid = index > 0;
        *format = ahead;
    }
    for (; format->at < format->end && ori_is_among(*format->at, flag_marks); format->at++) {
        const unsigned flag = 1U << (strchr(flag_marks, *format->at) - flag_marks);
        is_valid &= (spec.flags & flag) == 0;
        spec.flags |= flag;
    }
    (void)ori_take_number(format, 0, 9, &spec.width);
    spec.has_precision = ori_take_byte(format, '.');
    is_valid &= !spec.has_precision || ori_take_number(format, 1, 9, &spec.precision);
    const unsigned padding = spec.flags & (FLAG_LEFT | FLAG_ZEROS);
    is_valid &= padding != (FLAG_LEFT | FLAG_ZEROS) && (padding == 0 || spec.width > 0) &&
                (spec.flags & (FLAG_PLUS | FLAG_SPACE)) != (FLAG_PLUS | FLAG_SPACE);
    if (is_valid && format->at < format->end) {
        spec.letter = *format->at++;
    }
    return spec;
}

static bool suits(conversion spec, data_type type, bool is_null)
{
    const bool is_integer = (is_null || ori_integer_bits(type) != 0) && !spec.has_precision;
    switch (spec.letter) {
    case 's':
        return (spec.flags & ~(unsigned)FLAG_LEFT) == 0;
    case 'd':
        return is_integer;
    case 'f':
        return is_null || ori_is_real(type);
    default:
        return is_integer && spec.flags < FLAG_PLUS;
    }
}

static void add_repeated(text_builder *out, char byte, int64_t count)
{
    for (; count > 0 && out->status == ORIEL_OK; count--) {
        ori_add_byte(out, byte);
    }
}

static void add_padded(text_builder *out, conversion spec, oriel_text sign, oriel_text body)
{
    const int64_t missing = spec.width - (int64_t)(sign.length + ori_utf16_length(body));
    add_repeated(out, ' ', spec.flags & (FLAG_LEFT | FLAG_ZEROS) ? 0 : missing);
    ori_add_text(out, sign);
    add_repeated(out, '0', spec.flags & FLAG_ZEROS ? missing : 0);
    ori_add_text(out, body);
    add_repeated(out, ' ', spec.flags & FLAG_LEFT ? missing : 0);
}

static void add_as_text(text_builder *out, conversion spec, data_type type, oriel_value value)
{
    char room[SCALED_TEXT_SIZE];
    const oriel_text text =
        value.type == ORIEL_NULL     ? ori_text_of("null")
        : ori_is_string(type)        ? value.text
        : type.kind == ORIEL_BOOLEAN ? ori_text_of(value.integer ? "true" : "false")
        : type.kind == TYPE_FLOAT    ? ori_text_between(room, ori_print_float(room, value.real))
        : type.kind == ORIEL_DOUBLE
            ? ori_text_between(room, ori_print_double(room, value.real))
            : ori_text_between(room, ori_print_scaled(room, ori_unscaled(&value), type.scale));
    size_t end = spec.has_precision ? 0 : text.length;
    for (uint32_t i = 0; i < spec.precision && end < text.length; i++) {
        end = ori_utf8_next(text, end);
    }
    spec.flags &= FLAG_LEFT;
    add_padded(out, spec, ori_text_of(""), ori_text_slice(text, 0, end));
}

static void add_number(text_builder *out, conversion spec, bool is_negative, oriel_text digits)
{
    char grouped[2 * SCALED_TEXT_SIZE];
    char *end = grouped;
    const size_t point = ori_text_find(digits, 0, ori_text_of("."));
    for (size_t i = 0; i < digits.length; i++) {
        if ((spec.flags & FLAG_COMMAS) != 0 && i > 0 && i < point && (point - i) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = digits.bytes[i];
    }
    const char *sign = is_negative               ? "-"
                       : spec.flags & FLAG_PLUS  ? "+"
                       : spec.flags & FLAG_SPACE ? " "
                                                 : "";
    add_padded(out, spec, ori_text_of(sign), ori_text_between(grouped, end));
}

static void add_integer(text_builder *out, conversion spec, data_type type, int64_t integer)
{
    const uint64_t bits = (uint64_t)integer;
    const bool is_negative = spec.letter == 'd' && integer < 0;
    const uint64_t mask = UINT64_MAX >> (64 - ori_integer_bits(type));
    char digits[NUMBER_TEXT_SIZE];
    (void)snprintf(digits, sizeof digits,
                   spec.letter == 'd'   ? "%" PRIu64
                   : spec.letter == 'x' ? "%" PRIx64
                                        : "%" PRIX64,
                   is_negative ? -bits : bits & mask);
    add_number(out, spec, is_negative, ori_text_of(digits));
}

/* Java rounds the shortest digits of the number, and not its exact value as C does. */
static oriel_status add_real(text_builder *out, conversion spec, double real)
{
    char digits[SCALED_TEXT_SIZE];
    const oriel_text shortest = ori_text_between(digits, ori_print_double(digits, fabs(real)));
    if (!isfinite(real)) {
        spec.flags &= isnan(real) ? FLAG_LEFT : FLAG_LEFT | FLAG_PLUS | FLAG_SPACE;
        add_number(out, spec, real < 0, shortest);
        return ORIEL_OK;
    }
    const int32_t places = spec.has_precision ? (int32_t)spec.precision : 6;
    int128 unscaled;
    if (places > MOST_DECIMAL_DIGITS ||
        ori_parse_scaled(shortest, ori_decimal_type(MOST_DECIMAL_DIGITS, places), &unscaled) !=
            SCALED_READ) {
        return ori_call_fail(out->call, "oriel writes at most 38 digits for %f");
    }
    add_number(out, spec, signbit(real),
               ori_text_between(digits, ori_print_scaled(digits, unscaled, places)));
    return ORIEL_OK;
}

static oriel_status add_argument(text_builder *out, conversion spec, data_type type,
                                 oriel_value value)
{
    if (spec.letter == 's' || value.type == ORIEL_NULL) {
        const bool is_capital = spec.letter == 'X';
        add_as_text(out, spec, is_capital ? ori_plain_type(ORIEL_TEXT) : type,
                    is_capital ? oriel_text_value("NULL", 4) : value);
    } else if (spec.letter == 'f') {
        return add_real(out, spec, value.real);
    } else {
        add_integer(out, spec, type, value.integer);
    }
    return ORIEL_OK;
}

static oriel_status printf_row(const row_call *call, oriel_value *result)
{
    if (call->arguments[0].type == ORIEL_NULL) {
        return ORIEL_OK;
    }
    const oriel_text text = call->arguments[0].text;
    time_cursor format = {text.bytes, text.bytes + text.length};
    text_builder out = ori_start_text(call, 2 * text.length);
    size_t used = 0;
    while (format.at < format.end) {
        const char byte = *format.at++;
        if (byte != '%' || ori_take_byte(&format, '%')) {
            ori_add_byte(&out, byte);
            continue;
        }
        if (ori_take_byte(&format, 'n')) {
            ori_add_byte(&out, '\n');
            continue;
        }
        const conversion spec = take_conversion(&format);
        if (ori_is_among(spec.letter, "SbBcCeEgGaAhHotT%") || spec.flags >= FLAG_UNSUPPORTED) {
            return ori_call_fail(call, "oriel supports the conversions s, d, f, x and X, and the "
                                       "flags -, 0, +, space and comma");
        }
        const size_t index = spec.argument > 0 ? spec.argument : ++used;
        if (!ori_is_among(spec.letter, "sdfxX") || index >= call->node->operand_count) {
            return ORIEL_OK;
        }
        const data_type type = call->node->operands[index]->type;
        if (!suits(spec, type, call->arguments[index].type == ORIEL_NULL)) {
            return ORIEL_OK;
        }
        ORI_TRY(add_argument(&out, spec, type, call->arguments[index]));
    }
    return ori_give_built(&out, result);
}

static oriel_status settle_printf(const typing *context, expression **call)
{
    for (size_t i = 1; i < (*call)->operand_count; i++) {
        const data_type type = (*call)->operands[i]->type;
        if (ori_is_temporal(type) || ori_is_composite(type)) {
            return ori_typed_match(context, &(*call)->operands[i], ORIEL_TEXT);
        }
    }
    return ORIEL_OK;
}

/* clang-format off */
const function ori_text_printf_functions[] = {
    {"printf", 1, ANY_NUMBER_OF, {ORIEL_TEXT, TYPE_ANY}, ORIEL_TEXT, printf_row, .sees_nulls = true,
     .dialects = FLINK_ONLY, .settle = settle_printf},
    {0},
};
/* clang-format on */
