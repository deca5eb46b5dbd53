#include "io/write/safe_text.h"

#include <stdio.h>

#include "base/error.h"
#include "io/numbers/decimal.h"
#include "io/spaces.h"

/* Where a spreadsheet that expects semicolons would start a cell, whatever the quotes. */
static bool is_break(char byte)
{
    return byte == ';' || byte == '\n' || byte == '\r';
}

static bool is_layout(char byte)
{
    return byte == '\t' || byte == '\n' || byte == '\r';
}

static bool starts_formula(oriel_text text)
{
    static const char *const signs[] = {"=",      "+",      "-",      "@", "\uff1d",
                                        "\uff0b", "\uff0d", "\uff20", NULL};
    while (text.length > 0 && (ori_is_blank(text.bytes[0]) || text.bytes[0] == '"')) {
        text = (oriel_text){text.bytes + 1, text.length - 1};
    }
    return ori_length_of_first(text, signs) > 0;
}

static bool needs_quotes(oriel_text text)
{
    bool needs = text.length == 0;
    for (size_t i = 0; i < text.length; i++) {
        needs |= text.bytes[i] == ',' || text.bytes[i] == '"' || text.bytes[i] == ';' ||
                 is_layout(text.bytes[i]);
    }
    return needs;
}

char *ori_print_safe_csv(char *out, oriel_text text)
{
    if (text.length > 0 && ori_split_decimal(text, &(decimal){0})) {
        return ori_put_text(out, text);
    }
    const bool is_quoted = needs_quotes(text);
    *out = '"';
    out += is_quoted;
    for (size_t i = 0; i < text.length;) {
        const oriel_text rest = {text.bytes + i, text.length - i};
        if (i == 0 ? is_layout(rest.bytes[0]) || starts_formula(rest)
                   : is_break(text.bytes[i - 1]) && starts_formula(rest)) {
            *out++ = '\'';
        }
        const size_t length = is_layout(rest.bytes[0]) ? 1 : ori_printable_length(rest);
        if (length == 0) {
            out += snprintf(out, sizeof "\\xff", "\\x%02x", (unsigned char)rest.bytes[0]);
        }
        out = ori_put_text(out, (oriel_text){rest.bytes, length});
        *out = '"';
        out += rest.bytes[0] == '"';
        i += ori_max_size(length, 1);
    }
    *out = '"';
    return out + is_quoted;
}
