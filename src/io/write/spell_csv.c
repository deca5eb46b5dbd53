/* A field is written bare, and then put in quotes where it stands if it needs them. */
#include "io/packed.h"
#include "io/write/spelling.h"

enum {
    LONGEST_BARE_STRING = 24 /* in units of UTF-16 */
};

/* Flink's writer is cautious: it quotes any long string, and any with a character up to the
 * greatest of its marks. */
static bool needs_quotes(const csv_dialect *dialect, oriel_text field)
{
    const uint32_t delimiter = ori_next_character(
        (oriel_text){dialect->delimiter, dialect->delimiter_length}, &(size_t){0});
    const size_t greatest = ori_max_size(ori_max_size(delimiter, (size_t)dialect->quote), '\r');
    size_t units = 0;
    for (size_t at = 0; at < field.length;) {
        const uint32_t code = ori_next_character(field, &at);
        units += 1 + (code > 0xffff);
        if (code <= greatest || code == '\\' || (int)code == dialect->escape ||
            units > LONGEST_BARE_STRING || (code == '#' && dialect->allows_comments)) {
            return true;
        }
    }
    return false;
}

static bool is_doubled(const csv_dialect *dialect, char byte)
{
    return (unsigned char)byte == dialect->quote || (unsigned char)byte == dialect->escape;
}

static void quote_from(spelling *text, size_t start)
{
    const csv_dialect *dialect = &text->format->dialect;
    const size_t length = text->out->count - start;
    char *end = ori_spelling_room(text, length + 2);
    if (end == NULL || dialect->quote == NO_MARK ||
        !needs_quotes(dialect, (oriel_text){end - length, length})) {
        return;
    }
    const char *field = end - length;
    char *out = end + 2;
    for (size_t i = 0; i < length; i++) {
        out += is_doubled(dialect, field[i]);
    }
    ori_spelt_until(text, out);
    *--out = (char)dialect->quote;
    for (size_t i = length; i-- > 0;) {
        const char byte = field[i];
        *--out = byte;
        if (is_doubled(dialect, byte)) {
            *--out = byte;
        }
    }
    *--out = (char)dialect->quote;
}

static void spell_bare(spelling *text, data_type type, const oriel_value *value)
{
    if (value->type == ORIEL_NULL) {
        ori_spell_bytes(text, text->format->null_literal);
    } else if (ori_is_string(type)) {
        ori_spell_bytes(text, value->text);
    } else if (!ori_is_composite(type)) {
        ori_spell_scalar(text, type, value);
    } else {
        oriel_text packed = value->text;
        for (size_t i = 0; packed.length > 0; i++) {
            const oriel_value part = ori_unpack(&packed);
            ori_spell_bytes(text, i > 0 ? text->format->element_delimiter : (oriel_text){"", 0});
            spell_bare(text, type.parts[type.kind == TYPE_ROW ? i : 0].type, &part);
        }
    }
}

void ori_spell_csv_row(spelling *text, data_type row, const oriel_value *values)
{
    const csv_dialect *dialect = &text->format->dialect;
    for (size_t i = 0; i < row.part_count; i++) {
        const data_type type = row.parts[i].type;
        ori_spell_bytes(text,
                        (oriel_text){dialect->delimiter, i > 0 ? dialect->delimiter_length : 0});
        const size_t start = text->out->count;
        spell_bare(text, type, &values[i]);
        if (values[i].type != ORIEL_NULL &&
            (ori_is_string(type) || ori_is_composite(type) || ori_is_temporal(type))) {
            quote_from(text, start);
        }
    }
}
