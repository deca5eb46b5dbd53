/* Rows of CSV that hold no data: empty ones, and repeats of the header. */
#ifndef ORIEL_IO_READ_FILLERS_H
#define ORIEL_IO_READ_FILLERS_H

#include "io/text.h"

/* Whether the row has only spaces and empty fields, or repeats the header. With one column, `""` is
 * a NULL and its name is a value. Names that are all numbers are values too. */
bool ori_is_filler_row(oriel_text row, char delimiter, const char *const *names, size_t name_count);

/* Rules most rows out by a byte or two. */
typedef struct filler_sieve {
    uint8_t roles[UINT8_MAX + 1]; /* that each byte may have in a filler */
    size_t name_length;           /* of the first column */
    char delimiter;
} filler_sieve;

void ori_filler_sieve_init(filler_sieve *sieve, char delimiter, const char *first_name);

/* How many come before the first that may be a filler. None of the rows has length 0. */
size_t ori_sift_rows(const filler_sieve *sieve, const oriel_text *rows, size_t count);

#endif
