/* Turns chunks into the text of an output format, and does no I/O. */
#ifndef ORIEL_IO_WRITE_FORMATTER_H
#define ORIEL_IO_WRITE_FORMATTER_H

#include "base/chunk.h"
#include "io/number.h"
#include "io/text.h"
#include "io/time_format.h"
#include "io/writer.h"

/* The first member of each format's own struct. The functions append to `out`, which grows through
 * the formatter's memory, and return false if there is none. */
typedef struct formatter formatter;
struct formatter {
    /* Runs once, before any rows. */
    bool (*begin)(formatter *self, byte_array *out);
    bool (*add_rows)(formatter *self, const chunk *rows, byte_array *out);
    /* Appends what was held back. NULL for a format whose rows do not depend on each other, which
     * can therefore be formatted by several formatters at once. */
    bool (*flush)(formatter *self, byte_array *out);
    void (*free)(formatter *self);
};

/* These borrow the fields, and return NULL without memory. */
formatter *ori_csv_formatter_new(memory *mem, const oriel_field *fields, size_t count);
formatter *ori_safe_csv_formatter_new(memory *mem, const oriel_field *fields, size_t count);
formatter *ori_json_formatter_new(memory *mem, const oriel_field *fields, size_t count);
formatter *ori_table_formatter_new(memory *mem, const oriel_field *fields, size_t count);

enum {
    SCALAR_TEXT_SIZE = 32
};
_Static_assert((int)SCALAR_TEXT_SIZE >= (int)NUMBER_TEXT_SIZE &&
                   (int)SCALAR_TEXT_SIZE >= (int)TIMESTAMP_TEXT_SIZE,
               "every scalar fits");

/* Writes an integer of a column of `type`, and returns its end. */
static inline char *ori_print_typed_integer(char *out, oriel_type type, int64_t integer)
{
    switch (type) {
    case ORIEL_TIMESTAMP:
        return ori_print_timestamp(out, integer);
    case ORIEL_BOOLEAN:
        return stpcpy(out, integer != 0 ? "true" : "false");
    default:
        return ori_print_integer(out, integer);
    }
}

#endif
