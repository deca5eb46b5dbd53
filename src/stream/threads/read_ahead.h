/*
 * Reads a source's blocks on any thread, before they are needed, and gives their rows in order.
 * Only the driving thread calls these.
 */
#ifndef ORIEL_STREAM_THREADS_READ_AHEAD_H
#define ORIEL_STREAM_THREADS_READ_AHEAD_H

#include "stream/stage.h"

typedef struct read_ahead read_ahead;

/* For a source with `blocks`. NULL without memory. */
read_ahead *ori_read_ahead_new(graph *job, const source *from);

/* Once it has given SOURCE_END, or the job's threads have ended. Accepts NULL. */
void ori_read_ahead_free(read_ahead *ahead);

/*
 * As the source's `next`, and keeps up to `depth` blocks under way, which is at most the job's
 * `round_chunks`. The rows are in *keeper. SOURCE_PENDING is how the source stands now, and nothing
 * reads it from then until the next call.
 */
oriel_status ori_read_ahead_next(read_ahead *ahead, size_t depth, source_event *event, chunk *rows,
                                 parcel **keeper, oriel_error *err);

#endif
