/* The sources of one job, and the ways of driving the input through them. */
#ifndef PIPELINES_FEED_H
#define PIPELINES_FEED_H

#include <oriel/stream.h>

#include "input.h"

/* The columns of every source. */
enum {
    TIME,
    USER,
    ITEM,
    AMOUNT,
    EVENT_WIDTH
};
extern const oriel_field event_fields[EVENT_WIDTH];

typedef enum feed_mode {
    FEED_PULL,
    FEED_PUSH, /* in batches of many sizes */
    FEED_PUSH_ROWS,
} feed_mode;

/* Which rows a source has, and in how many partitions. */
typedef enum feed_share {
    ALL_ROWS,
    LEFT_ROWS,   /* those of the input's first partition */
    RIGHT_ROWS,  /* the others, as one partition */
    PARTITIONED, /* as in the input */
    PAUSING,     /* the same, with its pauses; always pushed, as only pushes keep its order */
} feed_share;

typedef struct feed feed;

/* Borrows the job and the rows. */
feed *feed_new(oriel_job *job, feed_mode mode, const input_row *rows, size_t row_count);
void feed_free(feed *feed);

oriel_stream *feed_source(feed *feed, feed_share share, const oriel_timing *timing);

/* Makes each partition go on after the rows that the job has counted for it. */
void feed_resume(feed *feed);

/* Feeds no row from `line` on. Pulls may stop short, with rows that the job has yet to use. */
oriel_status feed_until(feed *feed, size_t line, oriel_error *err);
oriel_status feed_to_end(feed *feed, oriel_error *err);

#endif
