/*
 * The inside of a join, which runs on the driving thread. A port on each input copies a chunk's
 * rows to where they are held as soon as it comes. Only the chunk's sequence numbers and watermarks
 * wait for their turn, and then a method pairs the rows and puts them in its index.
 *
 * Functions here that give a status fill `err`, except that ORIEL_ERR_NOMEM may come bare.
 */
#ifndef ORIEL_STREAM_JOIN_JOINER_H
#define ORIEL_STREAM_JOIN_JOINER_H

#include "stream/combiner.h"
#include "stream/face.h"
#include "stream/join/held_rows.h"
#include "stream/join/join.h"
#include "stream/merging.h"
#include "stream/weave.h"

typedef struct joiner joiner;

typedef struct joined_side {
    held_rows held;
    uint64_t arrived; /* the rows before this number have had their turn */

    /* The chunks that wait, each in a parcel. With windows, their one column is the expiry. */
    parcel_item *first_waiting;
    parcel_item *last_waiting;
    chunk_cursor next; /* in the first */

    vector *columns; /* room for those that are held */
    row_list list;   /* room for a method */
} joined_side;

/* Its state starts as zeros. */
typedef struct join_method {
    size_t state_size;
    void (*close)(joiner *j);
    /* Takes the side's next `count` rows. Afterwards its cursor and `arrived` move past them. */
    oriel_status (*take_rows)(joiner *j, size_t side, size_t count, oriel_error *err);
    /* Optional: gives what the watermark causes, before that is passed on. */
    oriel_status (*advance)(joiner *j, int64_t cause, oriel_error *err);
    /* For a side whose rows have all arrived, and have new numbers. False without memory. */
    bool (*index_anew)(joiner *j, size_t side);
} join_method;

extern const join_method ori_interval_method, ori_window_method;

/* Rows on their way to one output, with the watermarks between them. */
typedef struct outflow {
    stream *to;
    weaver rows;
    watermark_array marks;
} outflow;

/* Rows of both sides, side by side. */
typedef struct pair_batch {
    size_t count;
    held_row rows[2][CHUNK_ROWS];
    vector_buffer *buffers;
    vector *columns;
} pair_batch;

enum {
    JOIN_RESULTS,
    JOIN_ARRIVALS, /* the waiting rows in their turn, for onlookers */
    JOIN_LATE_ROWS,
    JOIN_OUTPUT_COUNT
};

struct joiner {
    stage stage;
    operator_face face;
    definition def; /* only for onlookers */
    join_options options;
    memory mem;
    const join_method *method;
    void *state;

    hash_secret secret;
    key_batch keys;
    parcel_pool parcels;
    combiner watermarks;
    joined_side sides[2];

    pair_batch results;
    int64_t causes[CHUNK_ROWS];
    watermark_array result_marks;
    outflow arrivals;
    outflow late;

    int64_t row_count;
    int64_t late_count;
    int64_t result_count;
    int64_t open_windows; /* this and the next are the method's to keep */
    int64_t due_ms;
};

static inline int64_t ori_join_watermark(const joiner *j)
{
    return j->watermarks.watermark_ms;
}

/* A hash as rows are held with it. */
static inline uint32_t ori_held_hash(uint64_t hash)
{
    return (uint32_t)hash | UINT32_C(1) << 31;
}

/* ---- turns.c ---- */

/* The `take` of a side's port. */
oriel_status ori_join_take(joiner *j, size_t side, const chunk *rows, oriel_error *err);

/* The stage's `drain`. */
oriel_status ori_join_drain(stage *self, oriel_error *err);

/* ---- results.c ---- */

/* Into zeros. False without memory; free it either way. */
bool ori_pair_batch_init(pair_batch *batch, joiner *j);
void ori_pair_batch_free(pair_batch *batch, joiner *j);

static inline void ori_pair_batch_add(pair_batch *batch, held_row left, held_row right)
{
    batch->rows[0][batch->count] = left;
    batch->rows[1][batch->count++] = right;
}

/* Empties the batch into a chunk that has only columns. */
chunk ori_pair_batch_take(pair_batch *batch, const joiner *j);

oriel_status ori_join_send_results(joiner *j, oriel_error *err);

static inline oriel_status ori_join_give(joiner *j, held_row left, held_row right, int64_t cause,
                                         oriel_error *err)
{
    j->causes[j->results.count] = cause;
    ori_pair_batch_add(&j->results, left, right);
    return j->results.count == CHUNK_ROWS ? ori_join_send_results(j, err) : ORIEL_OK;
}

/* Passes a watermark on to every output. */
oriel_status ori_join_give_mark(joiner *j, int64_t time_ms, int64_t cause, oriel_error *err);

/* Passes a row of a waiting chunk on, if the output is read. */
oriel_status ori_outflow_add(outflow *out, const chunk *rows, size_t row, oriel_error *err);
oriel_status ori_outflow_send(outflow *out, oriel_error *err);

/* ---- records.c: the stage's `save` and `load` ---- */

void ori_join_save(const stage *self, wire_writer *out);
bool ori_join_load(stage *self, wire_reader *in);

#endif
