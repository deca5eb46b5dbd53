/* Cuts an input's text into blocks. This is the only part of reading that must go in order. */
#ifndef ORIEL_IO_READ_CUTTER_H
#define ORIEL_IO_READ_CUTTER_H

#include "io/bytes/text_input.h"
#include "io/read/block.h"
#include "io/read/flink/csv_syntax.h"
#include "io/read/scan.h"
#include "stream/source.h"

enum {
    LONGEST_ROW_MIB = 64 /* with its line feed */
};

/* Set the first four members and zero the rest. */
typedef struct cutter {
    memory *mem;
    text_input *input;
    const csv_dialect *dialect; /* of Flink's CSV, or NULL */
    scan_state state;           /* after the surveyed bytes */
    csv_cursor cursor;          /* in its place, with a dialect */
    byte_array pending;         /* from the start of a row */
    size_t surveyed;            /* no row ends in this many of the pending bytes */
    size_t surveyed_line_feeds;
    int64_t lines_before; /* the pending bytes; after a failure, before the place to blame */
} cutter;

/*
 * Gives SOURCE_ROWS with all the whole rows that one read brought, or SOURCE_PENDING or SOURCE_END.
 * The block is zeroed or was filled before; the cutter takes its old storage in exchange.
 *
 * Messages give the cause, and not the place.
 */
oriel_status ori_cutter_next(cutter *self, source_event *event, row_block *out, oriel_error *err);

void ori_cutter_free(cutter *self);

#endif
