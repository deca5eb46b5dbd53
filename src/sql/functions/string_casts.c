/* CAST from strings to numbers and BOOLEAN, and back. Flink has a reader of its own for each. */
#include <math.h>

#include "io/number.h"
#include "io/numbers/decimal.h"
#include "io/text.h"
#include "sql/functions/cast.h"
#include "sql/functions/decimals.h"

static oriel_status refuse(const row_call *call)
{
    if (call->node->callee->variant == CAST_OR_NULL) {
        return ORIEL_OK;
    }
    return ori_fail_row(call->err, call->row, "%s: %s is no valid %s; TRY_CAST would give NULL",
                        ori_quote(call->node->where.text).text,
                        ori_quote(call->arguments[0].text).text,
                        ori_data_type_name(call->node->type).text);
}

/* Takes the bytes from `least` to the space off both ends. */
static oriel_text trim(oriel_text text, unsigned char least)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t start = 0;
    size_t end = text.length;
    while (start < end && bytes[start] >= least && bytes[start] <= ' ') {
        start++;
    }
    while (start < end && bytes[end - 1] >= least && bytes[end - 1] <= ' ') {
        end--;
    }
    return end == start ? (oriel_text){"", 0} : (oriel_text){text.bytes + start, end - start};
}

static size_t sign_length(oriel_text text)
{
    return text.length > 0 && (text.bytes[0] == '-' || text.bytes[0] == '+');
}

static size_t skip_digits(oriel_text text, size_t at)
{
    while (at < text.length && text.bytes[at] >= '0' && text.bytes[at] <= '9') {
        at++;
    }
    return at;
}

/* The end of a sign, digits, a point and digits, any of which may be missing. */
static size_t skip_fixed_point(oriel_text text)
{
    const size_t point = skip_digits(text, sign_length(text));
    return point < text.length && text.bytes[point] == '.' ? skip_digits(text, point + 1) : point;
}

/* A fraction is dropped. */
static oriel_status to_integer_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = trim(call->arguments[0].text, ' ');
    const size_t sign = sign_length(text);
    const size_t point = skip_digits(text, sign);
    if (text.length == sign || skip_fixed_point(text) != text.length) {
        return refuse(call);
    }
    const oriel_value whole =
        point == sign ? oriel_int64_value(0) : ori_parse_number((oriel_text){text.bytes, point});
    if (whole.type != ORIEL_INT64 ||
        whole.integer != ori_wrap_integer(whole.integer, ori_integer_bits(call->node->type))) {
        return refuse(call);
    }
    *result = whole;
    return ORIEL_OK;
}

/* Java's reader takes the suffix of a literal, as in 1.5f. */
static oriel_status to_real_row(const row_call *call, oriel_value *result)
{
    oriel_text text = trim(call->arguments[0].text, '\0');
    const oriel_text word = {text.bytes + sign_length(text), text.length - sign_length(text)};
    if (!ori_text_equals(word, ori_text_of("NaN")) &&
        !ori_text_equals(word, ori_text_of("Infinity"))) {
        const int last = text.length == 0 ? 0 : text.bytes[text.length - 1] | ('a' - 'A');
        text.length -= last == 'f' || last == 'd';
        decimal parts;
        if (text.length == 0 || !ori_split_decimal(text, &parts)) {
            return refuse(call);
        }
    }
    const oriel_value number =
        call->node->type.kind == TYPE_FLOAT ? ori_parse_float(text) : ori_parse_number(text);
    *result = oriel_double_value(copysign(ori_value_real(&number), text.bytes[0] == '-' ? -1 : 1));
    return ORIEL_OK;
}

/* Flink's reader for up to 18 digits needs no digit, and overlooks one byte after the number. */
static scaled_reading read_carelessly(oriel_text text, data_type type, int128 *unscaled)
{
    const size_t end = skip_fixed_point(text);
    const bool has_two_points = end < text.length && text.bytes[end] == '.';
    if (text.length == sign_length(text) || end + 1 < text.length || has_two_points) {
        return SCALED_NO_NUMBER;
    }
    *unscaled = 0;
    const scaled_reading reading = ori_parse_scaled((oriel_text){text.bytes, end}, type, unscaled);
    return reading == SCALED_NO_NUMBER ? SCALED_READ : reading;
}

static oriel_status to_decimal_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = trim(call->arguments[0].text, '\t');
    const data_type type = call->node->type;
    int128 unscaled;
    scaled_reading reading = ori_parse_scaled(text, type, &unscaled);
    if (reading == SCALED_NO_NUMBER && !ori_is_wide_decimal(type)) {
        reading = read_carelessly(text, type, &unscaled);
    }
    return reading == SCALED_READ ? ori_call_decimal(call, unscaled, result) : refuse(call);
}

static oriel_status to_boolean_row(const row_call *call, oriel_value *result)
{
    static const char *const words[] = {"false", "true", "f", "t", "no", "yes", "n", "y", "0", "1"};
    const oriel_text text = call->arguments[0].text;
    for (size_t i = 0; i < ORI_COUNT(words); i++) {
        if (ori_text_spells(text, words[i])) {
            *result = oriel_int64_value((int64_t)(i % 2));
            return ORIEL_OK;
        }
    }
    return refuse(call);
}

/* Cuts to the length of the type, and fills a CHAR up to it with spaces. */
static oriel_status to_length_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    size_t missing = (size_t)call->node->type.precision;
    size_t end = 0;
    for (; end < text.length && missing > 0; missing--) {
        do {
            end++;
        } while (end < text.length && (text.bytes[end] & 0xC0) == 0x80);
    }
    if (missing == 0 || call->node->type.kind != TYPE_CHAR) {
        *result = oriel_text_value(text.bytes, end);
        return ORIEL_OK;
    }
    char *out = ori_call_new_text(call, end + missing, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    memset(out + end, ' ', missing);
    if (end > 0) {
        memcpy(out, text.bytes, end);
    }
    return ORIEL_OK;
}

const function *ori_cast_from_string(data_type to, cast_mode mode)
{
    static const function to_length = {"cast", .row = to_length_row};
    static const function readers[][2] = {
        {{"cast", .row = to_integer_row},
         {"try_cast", .row = to_integer_row, .variant = CAST_OR_NULL}},
        {{"cast", .row = to_real_row}, {"try_cast", .row = to_real_row, .variant = CAST_OR_NULL}},
        {{"cast", .row = to_decimal_row},
         {"try_cast", .row = to_decimal_row, .variant = CAST_OR_NULL}},
        {{"cast", .row = to_boolean_row},
         {"try_cast", .row = to_boolean_row, .variant = CAST_OR_NULL}},
    };
    const size_t reader = ori_integer_bits(to) != 0 ? 0
                          : ori_is_real(to)         ? 1
                          : to.kind == TYPE_DECIMAL ? 2
                                                    : 3;
    return ori_is_string(to) ? &to_length : &readers[reader][mode == CAST_OR_NULL];
}

static oriel_status to_string_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    const data_type from = call->node->operands[0]->type;
    if (from.kind == ORIEL_BOOLEAN) {
        const char *word = a->integer != 0 ? "TRUE" : "FALSE";
        *result = oriel_text_value(word, strlen(word));
        return ORIEL_OK;
    }
    char *start = ori_call_new_text(call, ori_max_size(NUMBER_TEXT_SIZE, SCALED_TEXT_SIZE), result);
    if (start == NULL) {
        return ori_fail_nomem(call->err);
    }
    const char *end = from.kind == TYPE_DECIMAL
                          ? ori_print_scaled(start, ori_unscaled(a), from.scale)
                      : from.kind == TYPE_FLOAT   ? ori_print_float(start, a->real)
                      : from.kind == ORIEL_DOUBLE ? ori_print_double(start, a->real)
                                                  : ori_print_integer(start, a->integer);
    result->text.length = (size_t)(end - start);
    return ORIEL_OK;
}

const function ori_cast_to_string = {"cast", .row = to_string_row};
