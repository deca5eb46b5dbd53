/* CSV as in RFC 4180, with any delimiter, LF or CRLF, and blank lines skipped. */
#ifndef ORIEL_IO_READ_CSV_H
#define ORIEL_IO_READ_CSV_H

#include "io/read/splitter.h"

/*
 * Removes the first row from the block and appends its fields to `names`, with all text in `store`.
 * A block of blank lines becomes empty and gives no names. A malformed header is ORIEL_ERR_IO, and
 * the block then starts with it.
 */
oriel_status ori_csv_take_header(row_block *rows, char delimiter, memory *mem, arena *store,
                                 name_array *names, oriel_text *line, oriel_error *err);

typedef struct csv_layout {
    char delimiter;
    bool is_padded; /* spaces around a field, and quotes within those, are no part of it */
    const char *const *columns; /* if NULL, fields are found by their paths */
    size_t column_count;
} csv_layout;

/* A field that matches no column, or several, is ORIEL_ERR_INVALID. */
oriel_status ori_csv_splitter_new(cell_table *table, csv_layout layout, splitter **out,
                                  oriel_error *err);

/* Whether each row of the block that was started is one line, with a field for each column. */
bool ori_csv_block_is_regular(const splitter *self);

/* Refuses a row for what follows a closing quote, which starts at `junk`. */
oriel_status ori_fail_after_quote(const char *junk, oriel_text row, oriel_error *err);

#endif
