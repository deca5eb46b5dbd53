/* Cuts an input's text into blocks. This is the only part of reading that must go in order. */
#ifndef ORIEL_IO_READ_CUTTER_H
#define ORIEL_IO_READ_CUTTER_H

#include "io/bytes/trail.h"
#include "io/read/block.h"
#include "io/read/block_place.h"
#include "io/read/flink/csv_syntax.h"
#include "io/read/scan.h"
#include "stream/source.h"

enum {
    LONGEST_ROW_MIB = 64 /* with its line feed */
};

/* Set the first four members and zero the rest. */
typedef struct cutter {
    memory *mem;
    trail *input;
    const csv_dialect *dialect; /* of Flink's CSV, or NULL */
    scan_state state;           /* after the surveyed bytes */
    csv_cursor cursor;          /* in its place, with a dialect */
    byte_array pending;         /* from the start of a row */
    size_t surveyed;            /* no row ends in this many of the pending bytes */
    size_t surveyed_line_feeds;
    int64_t lines_before; /* the pending bytes; after a failure, before the place to blame */
    int64_t offset;       /* of the pending bytes in their file's text */
    bool has_added_line_feed;
    bool expects_line_end; /* an earlier run took the pending bytes for a whole row */
} cutter;

/*
 * Gives SOURCE_ROWS with all the whole rows that one read brought, or SOURCE_PENDING or SOURCE_END.
 * The block is zeroed or was filled before; the cutter takes its old storage in exchange.
 *
 * Messages give the cause, and not the place.
 */
oriel_status ori_cutter_next(cutter *self, source_event *event, row_block *out, oriel_error *err);

/* Adds the next rows to the block that it last gave. Unlike the rest it waits for them, and takes
 * the time from `patience_ms`. It gives SOURCE_PENDING once none is left. */
oriel_status ori_cutter_extend(cutter *self, row_block *last, int *patience_ms, source_event *event,
                               oriel_error *err);

/* Adds to the pending bytes what one read brings, which may be nothing yet. False at the end, or at
 * a failure, either of which ori_cutter_next will come to. */
bool ori_cutter_read_ahead(cutter *self);

/* Before a file's first block: drops whole lines of the pending bytes, and sets the delimiter. */
void ori_cutter_start_at(cutter *self, size_t length, char delimiter);

/* Of a block that it has just given, or of the start of a file for an empty one. */
block_place ori_cutter_place(const cutter *self, const row_block *last);

/* Goes back to the place, from which it cuts the same block again. */
oriel_status ori_cutter_return(cutter *self, const block_place *to, oriel_error *err);

/* After an end: goes on to the next file of a log, if there is one. */
bool ori_cutter_move_on(cutter *self, bool restarts_lines);

void ori_cutter_free(cutter *self);

#endif
