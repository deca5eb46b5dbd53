/*
 * The window operator as a stage. Its key groups are shared out among lanes, each an operator that
 * runs on one thread. The stage's `push` sorts a chunk's rows by lane, and its `take` holds them.
 * Then all lanes run at once, each on its own rows and on every watermark, and the driving thread
 * merges what they give. A single lane needs none of that, and takes each chunk as it comes.
 *
 * The stage's outputs are the operator's, and last the late rows.
 */
#ifndef ORIEL_STREAM_KEYED_KEYED_H
#define ORIEL_STREAM_KEYED_KEYED_H

#include "stream/face.h"
#include "stream/keyed/timeline.h"
#include "stream/weave.h"
#include "window/operator.h"

enum {
    /* A lane that has this many results pauses until they are merged, so that a watermark which
     * fires millions of windows takes no memory for them, and they are still in the cache. */
    MOST_UNMERGED_ROWS = 4 * CHUNK_ROWS
};

typedef struct keyed_stage keyed_stage;

/* The note of a chunk whose rows are sorted by lane. */
typedef struct routing {
    const uint16_t *order; /* the place that each row had; watermarks still count in those */
    const key *keys;
    int64_t newest_ms;           /* of the rows of all lanes, if windows are filled */
    const uint16_t *rows_before; /* for each watermark, of each lane */
    uint16_t starts[];           /* of each lane's rows, and then their end */
} routing;

/* What a lane has given to one output: chunks, each in a parcel, whose note is their places. */
typedef struct backlog {
    ORI_ARRAY(parcel_item *) items;
    size_t next_item;
    size_t next_row;
} backlog;

typedef enum lane_state {
    LANE_DONE,
    LANE_RUNNING,
    LANE_PAUSED,
} lane_state;

/* Follows the watermark through a chunk. */
typedef struct watermark_cursor {
    size_t next_mark;
    int64_t time_ms;
} watermark_cursor;

typedef struct lane {
    task task;
    keyed_stage *owner;
    size_t index; /* and its thread */
    window_operator *op;

    /* The driving thread may use these while the lane does not run. */
    lane_state state;
    oriel_status status;
    oriel_error error;
    memory mem;
    parcel_pool parcels;
    backlog *backlogs;
    size_t unmerged_rows;
    result_place reached; /* nothing that is still to come is before this */
    arena reached_key;

    task capture;
    wire_writer *sections; /* that it is to fill */

    bool is_awaited; /* for the driving thread alone */
    atomic_bool has_stopped;
    atomic_bool may_go_on;

    const chunk *input;
    vector *columns;
    watermark_array marks;
    watermark_cursor late_cursor;
    local_clock local;
    size_t late_count;
    uint16_t late_rows[CHUNK_ROWS];
    gatherer late_room;
} lane;

struct keyed_stage {
    stage stage;
    definition def; /* for all key groups */
    oriel_spec *spec;
    operator_face face;
    const stream *filtered; /* optional: whose dropped rows' times count for filling */
    int64_t clock_ms;

    lane **lanes;
    size_t lane_count;
    uint8_t *lane_of_group;
    bool *reads_column;

    /* The lanes' work: the chunks that are held or, if there is none, the clock. */
    ORI_ARRAY(parcel_item *) held;
    int64_t clock_position;

    timeline line;
    outlet *outlets;
    weaver *weavers;
    /* Once this is a failure, nothing more is merged, and lanes stop when they can. */
    oriel_status status;
    oriel_error error;
};

static inline size_t ori_late_output(const keyed_stage *k)
{
    return k->stage.output_count - 1;
}

static inline int ori_place_compare(const result_place *a, const result_place *b)
{
    if (a->cause != b->cause) {
        return a->cause < b->cause ? -1 : 1;
    }
    if (a->rank.timer_ms != b->rank.timer_ms) {
        return a->rank.timer_ms < b->rank.timer_ms ? -1 : 1;
    }
    return ori_key_compare(&a->rank.key, &b->rank.key);
}

/* ---- route.c ---- */

typedef struct routing_room {
    stage_room room;
    key_batch keys;
    uint16_t (*places)[CHUNK_ROWS]; /* of each lane's rows */
} routing_room;

/* The stage's `push`. */
oriel_status ori_route(stage *self, const trip *way, const chunk *rows, oriel_error *err);

/* ---- lane.c ---- */

/* NULL if the graph has failed. Free a lane even so: it is in `k->lanes`. */
lane *ori_lane_new(keyed_stage *k, size_t index);
void ori_lane_free(lane *l);

/* For a single lane: runs a chunk that has positions, or the clock if it is NULL. */
oriel_status ori_run_alone(keyed_stage *k, const chunk *rows, oriel_error *err);

/* For several: runs them all on the stage's work. */
oriel_status ori_run_lanes(keyed_stage *k, oriel_error *err);

/* ---- misses.c ---- */

/* Both are of the lane's input. The first is for mid-push, and the second for after it. */
void ori_tell_of_late_row(lane *l, size_t row);
void ori_tell_of_partly_late_rows(lane *l, watermark_cursor start);

/* ---- capture_lanes.c ---- */

/* The stage's `capture_sections`. */
oriel_status ori_capture_lanes(stage *self, wire_writer *sections, oriel_error *err);

/* ---- merge.c ---- */

/* Sends on all that the lanes have given up to `bound`, which is NULL for no bound. */
oriel_status ori_merge_lanes(keyed_stage *k, const result_place *bound, oriel_error *err);

#endif
