/* The plain reader of one cell, of any type. The quick ones in typed_column.c must agree with it.
 */
#ifndef ORIEL_IO_READ_FLINK_VALUES_H
#define ORIEL_IO_READ_FLINK_VALUES_H

#include "base/arena.h"
#include "io/read/flink/scalars.h"
#include "io/text.h"

/* The value, perhaps a part of the cell, that could not be read. */
typedef struct value_flaw {
    data_type type;
    oriel_text text;
    bool is_out_of_range;
    const char *missing_field; /* of a ROW */
} value_flaw;

/* Set the first two members and zero the rest. */
typedef struct value_reader {
    const flink_format *format;
    memory *mem;
    arena texts; /* of the values read, until its user resets it */
    ORI_ARRAY(oriel_value) parts;
    byte_array compact;
    int64_t ignored_count;
    value_flaw flaw;
} value_reader;

/*
 * A cell of JSON is as ori_json_cell gives it. Fails with ORIEL_ERR_NOMEM, or with
 * ORIEL_ERR_BAD_ROW and a `flaw`. If the format ignores errors, a flawed value is counted instead,
 * and is NULL.
 */
oriel_status ori_read_value(value_reader *self, data_type type, oriel_text cell, oriel_value *out);

void ori_value_reader_free(value_reader *self);

#endif
