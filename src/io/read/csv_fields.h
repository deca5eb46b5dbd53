/* The fields of a few CSV rows, one at a time, where an index would not pay. */
#ifndef ORIEL_IO_READ_CSV_FIELDS_H
#define ORIEL_IO_READ_CSV_FIELDS_H

#include "io/text.h"

/* Set the first two members. A row ends with a line feed, or with the text. */
typedef struct field_cursor {
    oriel_text rest;
    char delimiter;
    bool has_ended;     /* the row */
    bool has_line_feed; /* it ended with one */
} field_cursor;

/* As it is written, with any quotes. */
oriel_text ori_take_field(field_cursor *row);

static inline bool ori_is_quoted_field(oriel_text field)
{
    return field.length >= 2 && field.bytes[0] == '"' && field.bytes[field.length - 1] == '"';
}

/* Without the spaces and quotes around it. Doubled quotes stay so. */
oriel_text ori_field_contents(oriel_text field);

/* Whether a space follows every delimiter that has a name after it. */
bool ori_is_padded_header(oriel_text line, char delimiter);

/* Whether it has one field more than the header, and nothing in that one. */
bool ori_has_trailing_delimiter(oriel_text row, char delimiter, size_t name_count);

/* What to tell the user if a first line is not that of CSV, or NULL. */
const char *ori_other_kind_of_file(oriel_text line);

#endif
