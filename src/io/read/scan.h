/*
 * Finds the line feeds and delimiters that are outside quotes, 64 bytes at a time.
 *
 * A quote opens only at the start of a field, or straight after a closing quote, which is how a
 * doubled quote reads. Anywhere else outside quotes it is an ordinary byte.
 *
 * The scanners load up to SCAN_PADDING bytes beyond the text.
 */
#ifndef ORIEL_IO_READ_SCAN_H
#define ORIEL_IO_READ_SCAN_H

#include <oriel/batch.h>

#include "base/memory.h"
#include "io/cpu.h"

enum {
    SCAN_PADDING = 64
};

/* Where a scan stands. Zeroed but for the first two members, it is at the start of a row. */
typedef struct scan_state {
    char delimiter;
    bool has_quoting; /* false for JSON Lines, where every line feed ends a row */
    bool is_in_quotes;
    bool is_in_field; /* the last byte was not a delimiter, a line feed or a closing quote */
    bool is_after_closing_quote;
} scan_state;

typedef struct row_survey {
    size_t whole_length; /* up to and with the last row's end, or 0 if no row ends */
    size_t line_feeds;   /* in all the text, within quotes too */
} row_survey;

typedef ORI_ARRAY(uint32_t) offset_array;

/* Offsets in a text of whole CSV rows, each list in rising order. */
typedef struct csv_index {
    /* Delimiters and line feeds. Before them comes UINT32_MAX, so that every field starts at the
     * offset before its end plus one. */
    offset_array field_ends;
    offset_array junk; /* bytes that follow a closing quote and may not */
    size_t row_count;
    bool has_quotes;
    bool has_doubled_quotes;
    bool has_quoted_line_feeds;
} csv_index;

typedef struct scanner {
    /* Goes on from `state`, so the text may come in any pieces but empty ones. */
    row_survey (*survey)(scan_state *state, oriel_text text);
    /* Replaces the contents of `index`. False without memory. */
    bool (*index)(char delimiter, oriel_text rows, memory *mem, csv_index *index);
    /* Lists the offsets of the first `most`, within quotes too, and returns how many there are.
     * `offsets` has room for SCAN_PADDING more. */
    size_t (*list_line_feeds)(oriel_text text, size_t most, uint32_t *offsets);
    /* Copies the texts that a quote follows, with each doubled quote made single, and points them
     * to their copies. `out` has room for them and SCAN_PADDING bytes more. */
    void (*undouble)(oriel_text *texts, size_t count, char *out);
} scanner;

const scanner *ori_scanner(instruction_set use);

void ori_csv_index_free(csv_index *index, memory *mem);

#endif
