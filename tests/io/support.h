/* What the tests of src/io share. */
#ifndef ORIEL_TESTS_IO_SUPPORT_H
#define ORIEL_TESTS_IO_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "io/reader.h"
#include "io/text.h"
#include "support/test.h"

#define BYTES(literal) ((oriel_text){literal, sizeof(literal) - 1})
#define PICK(d, array) ((array)[dice_next(d) % ORI_COUNT(array)])

/* Bytes that grow, with zeros after them. Zeroed, it is empty. Free `bytes`. */
typedef struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} buffer;

void add_bytes(buffer *to, oriel_text bytes);
void add(buffer *to, const char *format, ...) ORI_PRINTF(2);
void add_run(buffer *to, char byte, size_t count);

static inline oriel_text contents(const buffer *of)
{
    return (oriel_text){of->length > 0 ? of->bytes : "", of->length};
}

/* A new file, to be removed by the caller. */
typedef struct file_name {
    char path[512];
} file_name;

file_name make_file(oriel_text bytes);
buffer take_file(const char *path); /* reads and removes it */

/* What to read. The requests end at the first without a name. */
typedef struct reading {
    reader_options options;
    column_request requests[6];
} reading;

/*
 * A transcript has a line for each event:
 *
 *     2: 'text' 7 1.5d null        a row, after its line number; then <raw text> if it was kept
 *     3: bad <raw text> message
 *     failed: message
 */
void transcribe_value(buffer *to, oriel_value value);

/* Adds events until the source is pending or ends, and returns which. A failure ends it. */
source_event transcribe(source from, buffer *to);

/* Until a pending source has more. */
void wait_for(source from);

/* The transcript of standard input as a file, or as reads of `piece` bytes, at most 4,096. */
buffer read_as_file(const reading *how, oriel_text input);
buffer read_in_pieces(const reading *how, oriel_text input, size_t piece);

/* Checks the transcript of a file, and of reads of one, two and seven bytes. */
void check_reading(const reading *how, oriel_text input, const char *expected);

/* Compares transcripts. Where `expected` has only "bad <raw>", any message may follow. */
void assert_same_rows(const buffer *expected, const buffer *actual, uint64_t seed);

#endif
