/* A feed is the stage of one input. It numbers its partitions' rows, and makes its watermarks. */
#ifndef ORIEL_STREAM_INPUT_FEED_H
#define ORIEL_STREAM_INPUT_FEED_H

#include <poll.h>

#include "stream/combiner.h"
#include "stream/input/course.h"
#include "stream/input/jump_guard.h"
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

    jump_guard guard;           /* its limit is 0 if there is none */
    const oriel_error *failure; /* these two came from the source while the guard held rows */
    bool owes_idleness;
    int64_t newest_taken_ms; /* only with a guard */
    int64_t lone_rows;

    time_course course;
    void *timing_state;
    source_place taken;
    source_place saved; /* by the checkpoint that is being written */
    bool is_saved;
    bool is_restored;
    int64_t restored_row_count;
    int64_t rows_to_pass; /* on the last line taken, while it reads what was taken before */
    bool has_given_end;   /* which a stop, or rows in doubt, may keep from taking effect */
    bool is_quiet;
    int64_t quiet_since_ms; /* by the job's patience */

    _Atomic int64_t shown_rows;
    _Atomic int64_t shown_lone_rows;
    _Atomic int64_t shown_watermark_ms;
    atomic_bool shows_idle;
    atomic_bool shows_end;
} partition;

struct feed {
    stage stage;
    input_options options;
    ORI_ARRAY(partition *) partitions;
    size_t *restored_indexes; /* room for one for each of the first partitions */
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
    ORI_ARRAY(feed *) feeds;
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

/* At any time but during a round. NULL without memory. */
partition *ori_feed_add_partition(feed *f, const source *from);

/* As the source's `next`, into the partition's chunk. A lone row is a bad row with its cells. */
oriel_status ori_partition_ask(partition *p, const source *from, source_event *event, bool *is_lone,
                               oriel_error *err);

/* How much longer a quiet partition waits for votes on a row in doubt, or INT64_MAX. */
int64_t ori_partition_doubt_left_ms(const partition *p);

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

/* For how long it has had nothing, or -1 if it had something when it was last asked. */
int64_t ori_partition_quiet_ms(const partition *p);

/* Notes that the partition has nothing now, and marks it idle if it has had nothing for long. */
void ori_partition_is_quiet(partition *p);
void ori_partition_mark_idle(partition *p);

/* For a round that has found no more to read: moves the watermarks on if all is quiet. */
void ori_advance_in_quiet(graph *job);

#endif
