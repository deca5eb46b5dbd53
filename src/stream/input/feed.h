/* A feed is the stage of one input. It numbers its partitions' rows, and makes its watermarks. */
#ifndef ORIEL_STREAM_INPUT_FEED_H
#define ORIEL_STREAM_INPUT_FEED_H

#include <poll.h>

#include "stream/combiner.h"
#include "stream/threads/read_ahead.h"
#include "stream/weave.h"

typedef struct feed feed;

typedef struct partition {
    timer place; /* in the order of reading */
    bool is_queued;
    feed *feed;
    size_t index;  /* in its feed */
    size_t number; /* through all feeds */
    source source;
    read_ahead *ahead;
    const parcel_item *next_item; /* of the block that was read ahead */
    struct express *express;
    int64_t last_round; /* in which it was read */

    chunk rows;
    parcel *keeper;
    size_t next_row;
    size_t next_watermark;
    bool *will_be_rejected; /* for each of `rows`; NULL unless they are rehearsed */

    void *timing_state;
    int64_t row_count; /* bad rows too */
    int64_t restored_row_count;
    bool is_quiet;
    int64_t quiet_since_ms; /* by the job's patience */

    _Atomic int64_t shown_rows;
    _Atomic int64_t shown_watermark_ms;
    atomic_bool shows_idle;
    atomic_bool shows_end;
} partition;

struct feed {
    stage stage;
    input_options options;
    partition *partitions;
    combiner watermarks;
    oriel_value *values; /* room for a row */
    vector *columns;

    /* What has been taken and not yet sent. */
    weaver taken;
    parcel *keeper; /* of the last run */
    watermark_array marks;
    bool lacks_memory;
    bool numbers_lines;
    int64_t sequences[CHUNK_ROWS];
    int64_t numbers[CHUNK_ROWS]; /* of partitions */
    int64_t lines[CHUNK_ROWS];
    int64_t stamps[CHUNK_ROWS];
};

typedef struct reading {
    ORI_ARRAY(partition *) partitions;
    size_t open_count;
    timer_queue order;              /* of those that are pulled, and not waiting */
    ORI_ARRAY(partition *) waiting; /* that had nothing in the last round */
    ORI_ARRAY(struct pollfd) polls;
    int64_t round;
    size_t read_in_round; /* partitions */
    size_t read_ahead_depth;
} reading;

static inline const combined_input *ori_partition_state(const partition *p)
{
    return &p->feed->watermarks.inputs[p->index];
}

/* NULL if none is queued. */
static inline partition *ori_next_partition(const reading *all)
{
    timer *first = ori_timer_due(&all->order, ORIEL_TIME_MAX);
    return first == NULL ? NULL : ORI_CONTAINER(first, partition, place);
}

static inline bool ori_partition_has_more(const partition *p)
{
    return p->next_row < p->rows.row_count || p->next_watermark < p->rows.watermark_count;
}

/* Takes some of what the partition has, and stops if another becomes the next to be read. */
oriel_status ori_partition_take(partition *p, oriel_error *err);

/* Finds the rows that later stages will reject, so that their times move no watermark. Both arrays
 * have room for a chunk. */
oriel_status ori_feed_rehearse(feed *f, size_t thread, chunk rows, int64_t *sequences,
                               bool *will_be_rejected, oriel_error *err);

/* Adds news that no row has caused. */
void ori_feed_tell(feed *f, combiner_news news);

/* Sends what has been taken. */
oriel_status ori_feed_send(feed *f, oriel_error *err);

/* Notes that the partition has nothing now, and marks it idle if it has had nothing for long. */
void ori_partition_is_quiet(partition *p);
void ori_partition_mark_idle(partition *p);

#endif
