/*
 * Finds the header of a CSV file below any titles, and its delimiter. The header is the row that
 * has the columns that the job wants or, failing that, the one that has a header's shape.
 *
 * The outcome depends on the text alone, not on the pieces in which it comes. A first row that has
 * the wanted names is taken at once.
 */
#ifndef ORIEL_IO_READ_HEADER_SEARCH_H
#define ORIEL_IO_READ_HEADER_SEARCH_H

#include "io/read/cutter.h"
#include "io/reader.h"

/* Set the first four members and zero the rest. */
typedef struct header_search {
    const column_request *wanted;
    size_t wanted_count;
    char delimiter;   /* 0 if it is to be found */
    bool is_patient;  /* no result waits while it looks at more rows */
    size_t looked_at; /* of the cutter's pending bytes */
} header_search;

typedef struct header_place {
    bool is_known; /* or else more input must come first */
    size_t start;  /* among the cutter's pending bytes */
    oriel_text line;
    char delimiter;
    bool has_titles; /* above it is more than empty rows and Excel's sep= */
} header_place;

/* For a cutter at the start of a file. It never waits, and leaves any failure for the cutter. */
header_place ori_search_header(header_search *search, cutter *blocks);

#endif
