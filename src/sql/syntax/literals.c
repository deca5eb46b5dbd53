/* Numbers and strings as they are written, and the types that they get. */
#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/scaled.h"
#include "sql/syntax/parser_state.h"

/* An exponent makes it a DOUBLE, and places a DECIMAL. Otherwise it is an INT if it can be. */
static syntax *parse_typed_number(parser *p, oriel_text spelling, const char *start)
{
    const place where = p->current.where;
    const char *point = strchr(spelling.bytes, '.');
    const size_t scale = point == NULL ? 0 : strlen(point + 1);
    oriel_value value = ori_parse_number(spelling);
    advance(p);
    if (strpbrk(spelling.bytes, "eE") != NULL) {
        if (isinf(ori_value_real(&value))) {
            refuse(p, where, "the number %s is too large", ori_quote(where.text).text);
        }
        return literal(p, ori_plain_type(ORIEL_DOUBLE), oriel_double_value(ori_value_real(&value)),
                       start);
    }
    const size_t digits = spelling.length - 1 - (point != NULL);
    const data_type type = ori_decimal_type((int32_t)ori_min_size(digits, MOST_DECIMAL_DIGITS),
                                            (int32_t)ori_min_size(scale, MOST_DECIMAL_DIGITS));
    int128 unscaled = 0;
    if (digits > MOST_DECIMAL_DIGITS ||
        ori_parse_scaled(spelling, type, &unscaled) != SCALED_READ ||
        unscaled != (int64_t)unscaled) {
        refuse(p, where,
               "%s has too many digits for a literal; put it in quotes and CAST it to DECIMAL",
               ori_quote(where.text).text);
    }
    if (scale == 0) {
        return literal(p, ori_plain_type(unscaled == (int32_t)unscaled ? TYPE_INT : ORIEL_INT64),
                       oriel_int64_value((int64_t)unscaled), start);
    }
    char *room = allocate(p, WIDE_DECIMAL_SIZE);
    return room == NULL ? NULL : literal(p, type, ori_decimal_value(type, unscaled, room), start);
}

syntax *ori_number_rule(parser *p, bool is_negative, const char *start)
{
    oriel_text digits = p->current.where.text;
    char *spelling = allocate(p, digits.length + 2);
    if (spelling == NULL) {
        return NULL;
    }
    spelling[0] = is_negative ? '-' : '+';
    memcpy(spelling + 1, digits.bytes, digits.length);
    if (p->is_flink) {
        return parse_typed_number(p, (oriel_text){spelling, digits.length + 1}, start);
    }
    oriel_value value = ori_parse_number((oriel_text){spelling, digits.length + 1});
    if (value.type != ORIEL_INT64 && (strpbrk(spelling, ".eE") == NULL || isinf(value.real))) {
        refuse(p, p->current.where, "the number %s is too large", ori_quote(digits).text);
    }
    advance(p);
    return literal(p, ori_plain_type(value.type), value, start);
}

syntax *ori_string_literal_rule(parser *p)
{
    const char *start = here(p);
    char *bytes = allocate(p, p->current.where.text.length);
    if (bytes == NULL) {
        return NULL;
    }
    size_t length = ori_token_unquote(&p->current, bytes);
    advance(p);
    if (p->current.kind == TOKEN_STRING) {
        refuse(p, p->current.where,
               "oriel does not support a string that continues another; put || or a comma between "
               "them");
    }
    data_type type = p->is_flink ? (data_type){.kind = TYPE_CHAR} : ori_plain_type(ORIEL_TEXT);
    for (size_t i = 0; p->is_flink && i < length; i++) {
        /* Java counts a character beyond U+FFFF as two. */
        type.precision += ((bytes[i] & 0xC0) != 0x80) + ((bytes[i] & 0xF8) == 0xF0);
    }
    return literal(p, type, oriel_text_value(bytes, length), start);
}
