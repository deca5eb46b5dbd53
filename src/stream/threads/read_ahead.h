/*
 * Reads a source's blocks on any thread, before they are needed, and gives them in order.
 * Only the driving thread calls these.
 */
#ifndef ORIEL_STREAM_THREADS_READ_AHEAD_H
#define ORIEL_STREAM_THREADS_READ_AHEAD_H

#include "stream/stage.h"

typedef struct read_ahead read_ahead;

/*
 * Runs on the thread that has parsed a chunk, and puts what is to be kept of it in the trip's
 * parcel. `flaw` is NULL, or says what is wrong with the chunk's one row. Rows are counted from
 * `first_row` on: the counts rise through the source, with gaps between its blocks.
 */
typedef oriel_status (*parsed_fn)(void *user, const trip *way, chunk rows, int64_t first_row,
                                  const char *flaw, oriel_error *err);

/* For a source with `blocks`. NULL without memory. */
read_ahead *ori_read_ahead_new(graph *job, const source *from, parsed_fn on_parsed, void *user);

/* Once it has given SOURCE_END, or the job's threads have ended. Accepts NULL. */
void ori_read_ahead_free(read_ahead *ahead);

/*
 * As the source's `cut`, and keeps up to `depth` blocks under way, which is at most the job's
 * `round_chunks`. It holds *block until the next call, which gives any failure in that block.
 * SOURCE_PENDING is how the source stands now, and nothing reads it from then until the next call.
 */
oriel_status ori_read_ahead_next(read_ahead *ahead, size_t depth, source_event *event,
                                 parcel **block, oriel_error *err);

/* Whether no block is under way, and no failure is still to be given. */
bool ori_read_ahead_is_still(const read_ahead *ahead);

#endif
