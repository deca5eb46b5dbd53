/* Reads a column of unsigned integers, which is what most times and many values are. */
#ifndef ORIEL_IO_NUMBERS_DIGIT_COLUMN_H
#define ORIEL_IO_NUMBERS_DIGIT_COLUMN_H

#include <oriel/batch.h>

#include "io/cpu.h"

/*
 * A text of 1 to 16 digits gives its number, and any other gives -1. Returns whether there was no
 * other. It loads 16 bytes from the start of each text.
 */
bool ori_read_digit_column(instruction_set use, const oriel_text *texts, size_t count,
                           int64_t *numbers);

#endif
