#include "io/read/fillers.h"

#include "io/read/csv_fields.h"
#include "io/spaces.h"
#include "io/words.h"

enum {
    MAY_START = 1,  /* the row, after any one quote */
    IS_BETWEEN = 2, /* may start what comes before or after a name */
    SIFTED_AT_ONCE = 16,
};

bool ori_is_filler_row(oriel_text row, char delimiter, const char *const *names, size_t name_count)
{
    row = ori_without_byte_order_mark(row);
    if (name_count <= 1) {
        return ori_trim_spaces(row).length == 0;
    }
    field_cursor fields = {row, .delimiter = delimiter};
    bool is_empty = true;
    bool is_header = true;
    bool has_word = false;
    size_t count = 0;
    for (; !fields.has_ended && (is_empty || is_header); count++) {
        const oriel_text text = ori_field_contents(ori_take_field(&fields));
        /* ^Z ends a file from DOS. */
        is_empty &= text.length == 0 || (row.length == 1 && row.bytes[0] == '\x1a');
        is_header = is_header && count < name_count &&
                    ori_text_equals(text, ori_trim_spaces(ori_text_of(names[count])));
        has_word |= text.length > 0 && !ori_is_digit(text.bytes[0]);
    }
    return is_empty || (is_header && has_word && count == name_count);
}

void ori_filler_sieve_init(filler_sieve *sieve, char delimiter, const char *first_name)
{
    const oriel_text name = ori_trim_spaces(ori_text_of(first_name));
    *sieve = (filler_sieve){.name_length = name.length, .delimiter = delimiter};
    if (name.length > 0) {
        sieve->roles[(unsigned char)name.bytes[0]] = MAY_START;
    }
    const char others[] = {delimiter, '"', '\xef', '\x1a', '\0'};
    for (const char *byte = others; *byte != '\0'; byte++) {
        sieve->roles[(unsigned char)*byte] = MAY_START | IS_BETWEEN;
    }
    for (const char *const *space = ori_spaces(); *space != NULL; space++) {
        sieve->roles[(unsigned char)**space] = MAY_START | IS_BETWEEN;
    }
}

static inline bool may_be_filler(const filler_sieve *sieve, oriel_text row)
{
    const unsigned char *bytes = (const unsigned char *)row.bytes;
    const size_t quote = bytes[0] == '"';
    const uint8_t role = sieve->roles[bytes[quote]];
    if (row.bytes[0] == sieve->delimiter && sieve->name_length > 0) {
        const char last = row.bytes[row.length - 1];
        return last == sieve->delimiter || last == '"' || !ori_is_visible_ascii(last);
    }
    if (role != MAY_START) {
        return role != 0;
    }
    /* Many a row starts as its header does: user17 under user. */
    const size_t after_name = quote + sieve->name_length;
    return after_name < row.length && (sieve->roles[bytes[after_name]] & IS_BETWEEN) != 0;
}

size_t ori_sift_rows(const filler_sieve *sieve, const oriel_text *rows, size_t count)
{
    size_t row = 0;
    for (uint8_t roles = 0; row + SIFTED_AT_ONCE <= count; row += SIFTED_AT_ONCE) {
        for (size_t i = 0; i < SIFTED_AT_ONCE; i++) {
            roles |= sieve->roles[(unsigned char)rows[row + i].bytes[0]];
        }
        if (roles != 0) {
            break;
        }
    }
    while (row < count && !may_be_filler(sieve, rows[row])) {
        row++;
    }
    return row;
}
