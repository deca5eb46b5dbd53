/*
 * The job graph: one input of several partitions, then a tree of stages that chunks flow through.
 *
 * Building reports nothing: the graph keeps its first failure, later calls return NULL and accept
 * it, and ori_graph_run returns the failure. Sources and `user` pointers must outlive the graph.
 *
 * A callback refuses one row with ori_fail_row. The graph then calls it again for the rows before
 * that one, rejects the row and goes on after it, so a filter or map must have no side effects.
 */
#ifndef ORIEL_STREAM_GRAPH_H
#define ORIEL_STREAM_GRAPH_H

#include <oriel/window.h>

#include "stream/source.h"

typedef struct graph graph;

/* The output of a stage. Any number of stages may read it. */
typedef struct stream stream;

/* NULL without memory, which ori_graph_run reports. */
graph *ori_graph_new(void);
void ori_graph_free(graph *job);

typedef enum time_source {
    TIME_NONE,      /* the only watermark is the last, at the end of the input */
    TIME_COLUMN,    /* a column of integers with no NULL */
    TIME_INGESTION, /* the clock, as one more column after those of the sources */
} time_source;

typedef struct input_options {
    const source *sources; /* the next row comes from the lowest watermark, or the first of ties */
    size_t source_count;
    size_t column_count;
    time_source time;
    size_t time_column;
    /* After each row, a partition's watermark is its newest time - delay - 1. Without a delay the
     * partitions are read one after another, and no row is late. Ingestion time needs none. */
    bool has_delay;
    int64_t delay_ms;
} input_options;

stream *ori_graph_input(graph *job, const input_options *options);

/* Writes the indexes of the rows that stay, in rising order. */
typedef oriel_status (*filter_fn)(void *user, const chunk *rows, uint16_t *kept, size_t *kept_count,
                                  oriel_error *err);

stream *ori_stream_filter(stream *input, filter_fn filter, void *user);

/* Gives the same rows other columns, which must stay valid until its next call. */
typedef oriel_status (*map_fn)(void *user, const chunk *rows, vector *columns, oriel_error *err);

stream *ori_stream_map(stream *input, size_t column_count, map_fn map, void *user);

/* Moves watermarks to another time scale, such as a wall clock's. The function never falls as its
 * argument rises, and is not given ORIEL_TIME_MIN or ORIEL_TIME_MAX. */
typedef int64_t (*watermark_map_fn)(void *user, int64_t watermark_ms);

stream *ori_stream_map_watermarks(stream *input, watermark_map_fn map, void *user);

/*
 * Windows rows of the spec's schema, and returns the results, which have no watermarks. If `late`
 * is not NULL it gets the stream of late rows. The spec may be freed after the call. If
 * `clock_scale` is not NULL, the operator's clock is the graph's, moved as a watermark would be.
 */
stream *ori_stream_window(stream *input, const oriel_spec *spec, watermark_map_fn clock_scale,
                          void *user, stream **late);

typedef struct stream_sink {
    void *self;
    oriel_status (*write)(void *self, const chunk *rows, oriel_error *err);
    /* Optional. Runs before the job waits for input, and when it ends or fails. */
    oriel_status (*flush)(void *self, oriel_error *err);
} stream_sink;

void ori_stream_sink(stream *input, const stream_sink *sink);

typedef struct rejected_row {
    size_t partition;
    int64_t line;
    oriel_text raw;
    const char *reason;
} rejected_row;

typedef struct reject_sink {
    void *self;
    oriel_status (*write)(void *self, const rejected_row *row, oriel_error *err);
    oriel_status (*flush)(void *self, oriel_error *err); /* as a stream_sink's */
} reject_sink;

/*
 * Collects bad input rows, in the order of the input. Without this, the first stops the job. A
 * rejected row moves no watermark, so filters and maps then see each row once more, beforehand.
 */
void ori_graph_collect_rejects(graph *job, const reject_sink *sink);

/* Replaces the system's clock, in milliseconds since 1970. */
void ori_graph_use_clock(graph *job, int64_t (*now_ms)(void *user), void *user);

/* The first failure in building the graph, such as a mistake in a spec, or ORIEL_OK. */
oriel_status ori_graph_check(const graph *job, oriel_error *err);

/* Runs to the end of the input. A graph runs once. */
oriel_status ori_graph_run(graph *job, oriel_error *err);

/* Every row that was read is used, or counted in one of the four that follow. */
typedef struct graph_counts {
    int64_t read;
    int64_t filtered;
    int64_t rejected;
    int64_t late;
    int64_t outside;
    int64_t results; /* of the windows */
} graph_counts;

graph_counts ori_graph_counts(const graph *job);

#endif
