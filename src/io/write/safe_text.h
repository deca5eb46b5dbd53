/* Text that a spreadsheet will not run as a formula, and that cannot act on a terminal. */
#ifndef ORIEL_IO_WRITE_SAFE_TEXT_H
#define ORIEL_IO_WRITE_SAFE_TEXT_H

#include "io/text.h"

enum {
    SAFE_GROWTH = 5 /* the most bytes that one byte of text becomes */
};

/* Writes a field of CSV, which may take two more bytes for its quotes. Returns its end. */
char *ori_print_safe_csv(char *out, oriel_text text);

#endif
