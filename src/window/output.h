/* Collects rows for one of an operator's outputs, and hands them on a chunk at a time. */
#ifndef ORIEL_WINDOW_OUTPUT_H
#define ORIEL_WINDOW_OUTPUT_H

#include "window/definition.h"

enum {
    MAIN_OUTPUT = 0 /* side outputs follow, in the order of their declaration */
};

typedef struct operator_sink {
    void *self;
    oriel_status (*write)(void *self, size_t output, const chunk *rows, oriel_error *err);
    /* Optional. `row` is an index into the chunk that is being pushed. */
    oriel_status (*late)(void *self, const chunk *input, size_t row, oriel_error *err);
    bool needs_ranks; /* to merge the outputs of operators that share the key groups */
} operator_sink;

/* Orders the results that one watermark or clock reading causes in different key groups. */
typedef struct result_rank {
    int64_t timer_ms;
    key key;
} result_rank;

/* One firing of a window. */
typedef struct firing {
    oriel_span window;
    int64_t last_ms;
    int64_t cause; /* a sequence number */
    uint8_t kind;  /* ORIEL_EARLY, ORIEL_ON_TIME or ORIEL_LATE */
} firing;

typedef struct output {
    size_t index;
    schema columns;
    const operator_sink *sink;
    memory *mem;
    vector_buffer *buffers;
    vector *views;
    arena text; /* of the rows collected so far */
    size_t row_count;
    int64_t sequences[CHUNK_ROWS];
    int64_t timestamps_ms[CHUNK_ROWS];
    uint8_t firings[CHUNK_ROWS];
    result_rank *ranks; /* only if the sink needs them */
    bool sink_failed;
} output;

/* Into zeros. False without memory; free it either way. */
bool ori_output_init(output *out, size_t index, schema columns, const operator_sink *sink,
                     memory *mem);
void ori_output_free(output *out);

/* The row's text is in `out->text`. */
oriel_status ori_output_add(output *out, const oriel_value *row, const firing *how,
                            int64_t timer_ms, const key *k, oriel_error *err);
oriel_status ori_output_flush(output *out, oriel_error *err);

#endif
