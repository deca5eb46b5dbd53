/* What values show of their column's decimal mark, or of the order in its dates. */
#ifndef ORIEL_IO_READ_EVIDENCE_H
#define ORIEL_IO_READ_EVIDENCE_H

#include "io/read/conventions.h"

/* Semicolons are what a spreadsheet writes where the comma is the decimal mark. */
bool ori_has_semicolons(const reader_options *options);

/* Adds a bit, 1 << mark, for each decimal mark that a fraction in the row shows. */
void ori_note_marks_in_row(const reader_options *options, oriel_text row, unsigned *marks);

/* For a column that does not show its own mark. Other columns may hold lists or versions, so they
 * count only where the delimiter does not speak against them. */
number_style ori_style_by_rows(const reader_options *options, unsigned row_marks);

number_style ori_style_of_mark(decimal_mark mark);

/* A date that contradicts those before it is a bad row, and no evidence. */
void ori_narrow_orders(date_orders *possible, oriel_text text);

/* A search through rows for what settles one column. Set the first three members, and zero the
 * rest. */
typedef struct finding {
    const reader_options *options;
    convention column;
    bool is_time;

    bool is_over;
    bool has_comma; /* in the column, which is settled only if nothing was read with a point */
    bool has_likely_point;
    unsigned row_marks;
} finding;

/* The chunk has its raw rows, and the column as text. */
void ori_weigh_rows(finding *found, const chunk *rows, size_t column);

/* At the end of the input. */
void ori_conclude_finding(finding *found);

#endif
