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
    /* Rows are on their way, or may be, as from a server that does not answer. The job waits for
     * them in their turn, and that time does not count as quiet. The source needs a descriptor. */
    SOURCE_DELAYED,
    SOURCE_END,
} source_event;

/*
 * A source's `next` in two halves, so that several threads can read it at once. Each has a `hand`,
 * which starts as NULL, and which the source makes, owns and keeps a block in. Such a source's
 * chunks have no watermarks. Unless it is endless, they have rows and `lines`.
 */
typedef struct block_source {
    /* Gives the hand the next block, with SOURCE_ROWS and a bound on its rows. One thread at a time
     * may call it. */
    oriel_status (*cut)(void *self, void **hand, source_event *event, size_t *most_rows,
                        oriel_error *err);
    /* As `next`, where SOURCE_END is the end of the hand's block. */
    oriel_status (*parse)(void *self, void *hand, source_event *event, chunk *rows,
                          oriel_error *err);
    /* At the end of the input, when no hand is in use. */
    void (*drop_hands)(void *self);
} block_source;

/* ---- Reading again after a crash ---- */

enum {
    BOOKMARK_NUMBERS = 6
};

/*
 * A place at or before a chunk's first row, from which its source can read again. What the numbers
 * mean is up to the source, and is part of the stored format. A chunk of a bad row has one too, and
 * rows of one line have the same. One on a chunk with no rows says that all before it was given.
 */
typedef struct bookmark {
    int64_t numbers[BOOKMARK_NUMBERS];
} bookmark;

/* How far a job has taken a partition. */
typedef struct source_place {
    int64_t rows;         /* good and bad */
    bookmark mark;        /* the last that came with what was taken */
    int64_t line;         /* of the last row taken since the bookmark, or 0 */
    int64_t rows_on_line; /* that were taken */
    oriel_text preface;   /* only for `resume`, which borrows it */
} source_place;

typedef enum resumption {
    RESUME_OPEN,
    RESUME_ENDED, /* it will not be read, but may check that it is as it was */
    RESUME_NEW,   /* the checkpoint does not know it; it refuses, or sets the place's bookmark */
} resumption;

/* Zeroed for a source that cannot be read again, such as a pipe. */
typedef struct replay {
    void *self;
    bookmark start; /* stands for the partition until a chunk brings another */
    /* Before any read: goes back to the bookmark, and the job passes over the rows that it had
     * taken. A source with no bookmarks goes on after `rows`. Its message names the source. */
    oriel_status (*resume)(void *self, resumption how, source_place *place, oriel_error *err);
    /* Optional: a checkpoint with this place is complete. */
    void (*acknowledge)(void *self, const source_place *place);
    /* Optional: how many records are there to read after this place, or -1. It does not wait. */
    int64_t (*backlog)(void *self, const source_place *place);
    /* Optional: what else it needs to go on, such as a header that its file may no longer have. */
    oriel_text (*preface)(void *self);
} replay;

/* ---- Sources ---- */

typedef struct source {
    const char *name; /* for messages, which read "NAME:LINE: cause", and for checkpoints */
    void *self;
    /* NULL for a partition that is pushed into. It never waits for a writer. The chunk is valid
     * until its next call. Rows, bad rows and failures come in the order of the input. A failure
     * ends the job, and its message names the source itself. */
    oriel_status (*next)(void *self, source_event *event, chunk *rows, oriel_error *err);
    /* What becomes readable when a source that had nothing may have more. Optional, and may give
     * -1. */
    int (*descriptor)(void *self);
    const block_source *blocks; /* optional */
    replay again;
    bool is_endless;     /* so other partitions never wait while it is pending */
    bool counts_offsets; /* its `lines` are offsets plus one, and messages show the offsets */
} source;

/* Finds the partitions that an input gains while it runs. Zeroed, it finds none. */
typedef struct partition_finder {
    void *self;
    /* Called at every rest, so it does not wait. It leaves `found` zeroed if there is no new one.
     * The job rests whenever the descriptor of a waiting partition is readable. */
    oriel_status (*find)(void *self, source *found, oriel_error *err);
} partition_finder;

#endif
