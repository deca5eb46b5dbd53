/* One partition of a job's input, such as a file. The graph pulls from it. */
#ifndef ORIEL_STREAM_SOURCE_H
#define ORIEL_STREAM_SOURCE_H

#include "base/chunk.h"

typedef enum source_event {
    /* The chunk has at least one row, with `columns`, `lines` and, if asked for, `raw_rows`. */
    SOURCE_ROWS,
    /* The next row cannot be read, and the source has moved past it. The chunk has its `lines` and
     * `raw_rows` alone. The error's message gives the column, the value and the cause. */
    SOURCE_BAD_ROW,
    /* Nothing more can be read without waiting. */
    SOURCE_PENDING,
    SOURCE_END,
} source_event;

typedef struct source {
    const char *name; /* for messages, which read "NAME:LINE: cause" */
    void *self;
    /* Never waits for a writer. The chunk is valid until the next call of either function. Rows,
     * bad rows and failures come in the order of the input. A failure ends the job, and its message
     * names the source itself. */
    oriel_status (*next)(void *self, source_event *event, chunk *rows, oriel_error *err);
    /* Sleeps until `next` may have something new, or for at most `timeout_ms` unless that is -1. */
    oriel_status (*wait)(void *self, int timeout_ms, oriel_error *err);
} source;

#endif
