/* The readers' slow, plain twins. They take whole lines with no zero byte, and give transcripts. */
#ifndef ORIEL_TESTS_IO_PLAIN_H
#define ORIEL_TESTS_IO_PLAIN_H

#include "support.h"

/* Of one to three columns, with no header. */
reading csv_reading(char delimiter, size_t width);
buffer read_csv_plainly(const char *at, char delimiter, size_t width);

/* Ends the rows from `start` on, if they end within quotes. */
void close_last_row(buffer *text, size_t start, char delimiter);

extern const reading JSON_READING;
buffer read_json_plainly(const char *at, uint64_t seed);

#endif
