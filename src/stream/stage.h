/* The inside of the graph: a stage, and the way chunks go from one stage to the next. */
#ifndef ORIEL_STREAM_STAGE_H
#define ORIEL_STREAM_STAGE_H

#include "base/error.h"
#include "stream/graph.h"

typedef struct stage stage;

struct stream {
    graph *job;
    size_t column_count;
    stage *readers;
};

typedef struct stage_ops {
    size_t size; /* of the struct that starts with the stage */
    /* With ORIEL_ERR_BAD_ROW, the rows and watermarks before err->row have been taken. */
    oriel_status (*push)(stage *self, const chunk *rows, oriel_error *err);
    /* The rest are optional. */
    oriel_status (*flush)(stage *self, oriel_error *err);
    /* Lowers *wake_ms to the graph's clock reading at which the stage next has work. */
    oriel_status (*tick)(stage *self, int64_t now_ms, int64_t *wake_ms, oriel_error *err);
    void (*count)(const stage *self, graph_counts *counts);
    void (*release)(stage *self);
} stage_ops;

struct stage {
    const stage_ops *ops;
    stream output;
    stage *next_reader; /* of the same stream */
    stage *next;        /* in the order of creation, so upstream comes first */
    ORI_ARRAY(oriel_watermark) piece_watermarks; /* for going on after a bad row */
    vector *piece_columns;
    size_t input_column_count;
};

struct graph {
    memory mem;
    oriel_error error; /* the first in building */
    struct input *input;
    const source *sources;
    stage *first_stage;
    stage *last_stage;
    reject_sink rejects;
    int64_t (*now_ms)(void *user);
    void *clock_user;
    graph_counts counts;
    bool *refused; /* in a rehearsal, by sequence number; otherwise NULL */
};

/* In a rehearsal a stage refuses the rows that it would refuse, and keeps, counts and writes none.
 */
static inline bool ori_is_rehearsal(const stage *self)
{
    return self->output.job->refused != NULL;
}

/* Records that building ran out of memory, and returns NULL. */
void *ori_graph_out_of_memory(graph *job);

/* A zeroed stage that reads `input`, or NULL if the graph has failed. */
void *ori_stage_new(stream *input, const stage_ops *ops, size_t output_column_count);

/* Hands a chunk to every reader of the stream, and deals with the rows that they refuse. */
oriel_status ori_stream_push(const stream *from, const chunk *rows, oriel_error *err);

/* Collects the row, whose reason is in `err`, or fails with its place put in front of that. */
oriel_status ori_graph_reject(graph *job, const chunk *rows, size_t row, oriel_error *err);

#endif
