#include <math.h>

#include "io/packed.h"
#include "io/write/spelling.h"

enum {
    STRING_GROWTH = 6 /* the most bytes that one byte becomes */
};

static char *print_code_unit(char *out, uint32_t unit)
{
    *out++ = '\\';
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) {
        *out++ = "0123456789ABCDEF"[unit >> shift & 0xf];
    }
    return out;
}

static char *print_ascii(char *out, char byte)
{
    static const char named[] = "\"\\\b\f\n\r\t";
    if (byte >= ' ' && byte != '"' && byte != '\\') {
        *out = byte;
        return out + 1;
    }
    const char *found = memchr(named, byte, sizeof named - 1);
    if (found == NULL) {
        return print_code_unit(out, (uint32_t)byte);
    }
    *out++ = '\\';
    *out++ = "\"\\bfnrt"[found - named];
    return out;
}

/* A byte that is not part of valid UTF-8 becomes U+FFFD. */
void ori_spell_json_string(spelling *text, oriel_text string, bool escapes_surrogates)
{
    char *out = ori_spelling_room(text, STRING_GROWTH * string.length + 2);
    if (out == NULL) {
        return;
    }
    *out++ = '"';
    for (size_t i = 0; i < string.length;) {
        if ((string.bytes[i] & 0x80) == 0) {
            out = print_ascii(out, string.bytes[i++]);
            continue;
        }
        uint32_t code;
        const size_t length = ori_decode_utf8(string.bytes + i, string.length - i, &code);
        if (length == 0) {
            out = stpcpy(out, "\xef\xbf\xbd");
        } else if (code > 0xffff && escapes_surrogates) {
            out = print_code_unit(print_code_unit(out, 0xd7c0 + (code >> 10)),
                                  0xdc00 + (code & 0x3ff));
        } else {
            out = (char *)memcpy(out, string.bytes + i, length) + length;
        }
        i += ori_max_size(length, 1);
    }
    *out++ = '"';
    ori_spelt_until(text, out);
}

/* Returns what is to come before the next member. */
static const char *spell_member(spelling *text, const char *before, oriel_text name, data_type type,
                                const oriel_value *value)
{
    ori_spell(text, before);
    ori_spell_json_string(text, name, true);
    ori_spell(text, ":");
    ori_spell_json(text, type, value);
    return ",";
}

static const char *spell_field(spelling *text, const char *before, const data_field *field,
                               const oriel_value *value)
{
    return value->type == ORIEL_NULL && text->format->omits_null_members
               ? before
               : spell_member(text, before, ori_text_of(field->name), field->type, value);
}

static const char *spell_entry(spelling *text, const char *before, data_type map, oriel_value key,
                               const oriel_value *value)
{
    const flink_format *format = text->format;
    if (key.type == ORIEL_NULL) {
        text->has_refused_null_key |= format->null_keys == NULL_KEY_FAILS;
        return format->null_keys == NULL_KEY_IS_LITERAL
                   ? spell_member(text, before, format->null_key_literal, map.parts[1].type, value)
                   : before;
    }
    if (ori_is_string(map.parts[0].type)) {
        return spell_member(text, before, key.text, map.parts[1].type, value);
    }
    /* The format refuses such a map, but a query's result may have one. */
    byte_array name = {0};
    spelling as_java = {&name, .mem = text->mem};
    ori_spell_java(&as_java, map.parts[0].type, &key);
    text->lacks_memory |= as_java.lacks_memory;
    before =
        spell_member(text, before, (oriel_text){name.items, name.count}, map.parts[1].type, value);
    ori_array_free(text->mem, &name);
    return before;
}

static void spell_composite(spelling *text, data_type type, oriel_text packed)
{
    ori_spell(text, type.kind == TYPE_ARRAY ? "[" : "{");
    const char *before = "";
    for (size_t i = 0; packed.length > 0; i++) {
        const oriel_value part = ori_unpack(&packed);
        if (type.kind == TYPE_ROW) {
            before = spell_field(text, before, &type.parts[i], &part);
        } else if (type.kind == TYPE_MAP) {
            const oriel_value value = ori_unpack(&packed);
            before = spell_entry(text, before, type, part, &value);
        } else {
            ori_spell(text, i > 0 ? "," : "");
            ori_spell_json(text, type.parts[0].type, &part);
        }
    }
    ori_spell(text, type.kind == TYPE_ARRAY ? "]" : "}");
}

void ori_spell_json(spelling *text, data_type type, const oriel_value *value)
{
    if (value->type == ORIEL_NULL) {
        ori_spell(text, "null");
    } else if (ori_is_string(type)) {
        ori_spell_json_string(text, value->text, true);
    } else if (ori_is_composite(type)) {
        spell_composite(text, type, value->text);
    } else if (ori_is_temporal(type) || (ori_is_real(type) && !isfinite(value->real))) {
        ori_spell(text, "\"");
        ori_spell_scalar(text, type, value);
        ori_spell(text, "\"");
    } else {
        ori_spell_scalar(text, type, value);
    }
}

void ori_spell_json_row(spelling *text, data_type row, const oriel_value *values)
{
    ori_spell(text, "{");
    const char *before = "";
    for (size_t i = 0; i < row.part_count; i++) {
        before = spell_field(text, before, &row.parts[i], &values[i]);
    }
    ori_spell(text, "}");
}
