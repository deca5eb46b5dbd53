/* One partition of a job's input, such as a file. The graph pulls from it. */
#ifndef ORIEL_STREAM_SOURCE_H
#define ORIEL_STREAM_SOURCE_H

#include "base/chunk.h"

typedef enum source_event {
    /* The chunk has rows or watermarks. Its rows have `columns` and, if asked for, `raw_rows`.
     * Without `lines` they are numbered from 1. */
    SOURCE_ROWS,
    /* The next row cannot be read, and the source has moved past it. The chunk has its `lines` and
     * `raw_rows` alone. The error's message gives the column, the value and the cause. */
    SOURCE_BAD_ROW,
    /* Nothing more can be read without waiting. */
    SOURCE_PENDING,
    /* The same, and the watermark need not wait. Only in a live input. */
    SOURCE_IDLE,
    SOURCE_END,
} source_event;

/*
 * A source's `next` in two halves, so that several threads can read it at once. Each has a `hand`,
 * which starts as NULL, and which the source makes, owns and keeps a block in. Such a source's
 * chunks have rows, rising `lines`, and no watermarks.
 */
typedef struct block_source {
    /* Gives the hand the next block, with SOURCE_ROWS. One thread at a time may call it. */
    oriel_status (*cut)(void *self, void **hand, source_event *event, oriel_error *err);
    /* As `next`, where SOURCE_END is the end of the hand's block. */
    oriel_status (*parse)(void *self, void *hand, source_event *event, chunk *rows,
                          oriel_error *err);
    /* At the end of the input, when no hand is in use. */
    void (*drop_hands)(void *self);
} block_source;

typedef struct source {
    const char *name; /* for messages, which read "NAME:LINE: cause" */
    void *self;
    /* NULL for a partition that is pushed into. It never waits for a writer. The chunk is valid
     * until its next call. Rows, bad rows and failures come in the order of the input. A failure
     * ends the job, and its message names the source itself. */
    oriel_status (*next)(void *self, source_event *event, chunk *rows, oriel_error *err);
    /* What becomes readable when a pending source may have more. Optional, and may give -1. */
    int (*descriptor)(void *self);
    const block_source *blocks; /* optional */
} source;

#endif
