/*
 * The job graph: inputs of several partitions, then stages that chunks flow through.
 *
 * Building reports nothing: the graph keeps its first failure, later calls return NULL and accept
 * it, and ori_graph_start returns the failure. Sources and `user` pointers must outlive the graph.
 *
 * A callback that is given `thread` may run on several threads at once, and on none twice at once.
 * All others run on the thread that drives the graph.
 *
 * A filter or map refuses one row with ori_fail_row. The graph then calls it again for the rows
 * before that one, rejects the row and goes on after it, so it must have no side effects.
 */
#ifndef ORIEL_STREAM_GRAPH_H
#define ORIEL_STREAM_GRAPH_H

#include <oriel/stream.h>

#include "base/row.h"
#include "stream/listener.h"
#include "stream/source.h"

typedef struct graph graph;

/* An output of a stage. Any number of stages may read it. */
typedef struct stream stream;

enum {
    MAX_THREADS = 256
};

/* `threads` is from 1 to MAX_THREADS. NULL without memory, which ori_graph_start reports. */
graph *ori_graph_new(const oriel_job_options *options);
void ori_graph_free(graph *job);

/* ---- Inputs ---- */

typedef enum time_source {
    TIME_NONE,
    TIME_COLUMN,    /* a column of integers; a source gives no NULL in it */
    TIME_INGESTION, /* the clock, which is also the watermark */
} time_source;

typedef struct time_rule {
    time_source source;
    size_t column;
    /* After each row of a column, the watermark is the newest time - delay - 1, or what `on_row`
     * says. With neither, a partition's only watermarks are its own and the last. */
    bool has_delay;
    int64_t delay_ms;
    /* Flink SQL's rule for a delay: no 1 is taken off, and there is no watermark up to 0. */
    bool follows_sql;
    bool is_computed; /* the column is a watermark that was worked out from the time */
    int64_t (*on_row)(void *user, void *state, const oriel_element *element);
    size_t state_size;
    void *user;
} time_rule;

/* Rejects lone rows from the far future, as stream/input/jump_guard.h says, and goes on. */
typedef struct jump_limit {
    int64_t most_ms; /* 0 for no limit */
    /* Optional. It gets the row with its cells and its origin, and its partition's index. */
    oriel_status (*tell)(void *user, size_t partition, const chunk *row, oriel_error *err);
    void *user;
} jump_limit;

/* The next row of a job comes from the partition with the lowest watermark, or the first of ties.
 */
typedef struct input_options {
    const source *sources;
    size_t source_count; /* at least 1 */
    size_t column_count;
    time_rule time;
    jump_limit jumps;
    /* Whether times become the rows' timestamps. If not, ingestion time is one more column. */
    bool sets_timestamps;
    /* Whether the job reads on while a partition is pending. If not, it keeps its order and waits.
     */
    bool is_live;
    int64_t idle_ms; /* 0 for never. It makes the input live, as does the job's advance_after_ms. */
    partition_finder finder;
    /* Whether a snapshot's partitions are found again by their names, and not by their order. */
    bool has_named_partitions;
} input_options;

stream *ori_graph_input(graph *job, const input_options *options);

/* ---- Stages ---- */

/* Writes the indexes of the rows that stay, in rising order. */
typedef oriel_status (*filter_fn)(void *user, size_t thread, const chunk *rows, uint16_t *kept,
                                  size_t *kept_count, oriel_error *err);

stream *ori_stream_filter(stream *input, filter_fn filter, void *user);

/* Gives the same rows other columns, which must stay valid until its next call on this thread. */
typedef oriel_status (*map_fn)(void *user, size_t thread, const chunk *rows, vector *columns,
                               oriel_error *err);

stream *ori_stream_map(stream *input, size_t column_count, map_fn map, void *user);

/*
 * Gives any number of copies of each row to ori_expansion_emit, with more columns. If it refuses a
 * row, it has given all the copies of the rows before.
 */
typedef struct expansion expansion;
typedef oriel_status (*expand_fn)(void *user, size_t thread, const chunk *rows, expansion *out,
                                  oriel_error *err);

stream *ori_stream_expand(stream *input, size_t added_count, expand_fn expand, void *user);

/* Sends at most CHUNK_ROWS copies of the rows `causes`, which never fall from one to the next. */
oriel_status ori_expansion_emit(expansion *out, const uint16_t *causes, size_t count,
                                const vector *added, oriel_error *err);

/* Counts a row that has no copy because it is in no window. */
void ori_expansion_count_outside(expansion *out);

/* Adds a column with the watermark before each row, or NULL while there is none. */
stream *ori_stream_stamp_watermarks(stream *input);

/* Adds a column with the clock's reading. From here on, the watermarks follow the clock. */
stream *ori_stream_stamp_clock(stream *input);

/* Moves watermarks to another time scale, such as a wall clock's. The function never falls as its
 * argument rises, and is not given ORIEL_TIME_MIN or ORIEL_TIME_MAX. */
typedef int64_t (*watermark_map_fn)(void *user, size_t thread, int64_t watermark_ms);

stream *ori_stream_map_watermarks(stream *input, watermark_map_fn map, void *user);

/* One of the three functions of <oriel/functions.h>. */
typedef struct row_function {
    oriel_filter_fn filter;
    oriel_map_fn map;
    oriel_flat_map_fn flat_map;
    void *user;
    schema results; /* outlives the graph */
} row_function;

stream *ori_stream_apply(stream *input, const row_function *function);

/* Takes timestamps and watermarks from a column, whose name outlives the graph. */
stream *ori_stream_timestamps(stream *input, const time_rule *time, const char *column_name);

/* Flink's ways to make one watermark of several: tests/conformance/SEMANTICS.md has them. */
typedef enum combining_rule {
    COMBINE_CHANNELS = 0,   /* of a union */
    COMBINE_TWO_INPUTS = 1, /* of an operator */
    COMBINE_PARTITIONS = 2, /* of a source */
} combining_rule;

/* What rows remember of where they were read. One that was not read is then on line 0. */
typedef enum origins {
    NO_ORIGINS,
    LINES,
    LINES_AND_RAW_ROWS,
} origins;

/*
 * Merges streams of the same columns by the input rows that caused their rows, and then in the
 * order given. Rows keep their timestamps.
 */
stream *ori_stream_union(stream *const *inputs, size_t count, combining_rule rule, origins kept);

/*
 * Runs the spec's operator on rows of its schema, and returns the results. The spec may be freed
 * after the call.
 */
stream *ori_stream_window(stream *input, const oriel_spec *spec);

/*
 * Has the windows that make `results` filled up to the time of the newest row, even if an earlier
 * filter drops it. `filtered` is that filter's output, and has the times in `column`.
 */
void ori_stream_fill_past_filter(stream *results, stream *filtered, size_t column);

/* Of the operator that makes `results`: what it is, the schema of those, and its other outputs. */
const struct definition *ori_stream_definition(const stream *results);
schema ori_stream_results(const stream *results);
const char *ori_stream_strategy(const stream *results);
stream *ori_stream_side_output(stream *results, size_t index);
stream *ori_stream_late_rows(stream *results);

/* ---- Sinks ---- */

typedef struct stream_sink {
    void *self;
    oriel_status (*write)(void *self, const chunk *rows, oriel_error *err);
    /* Optional. Runs when the job has no input for now, and when it ends or fails. */
    oriel_status (*flush)(void *self, oriel_error *err);
    /* In place of `write`: the first turns rows into bytes, valid until its next call on this
     * thread, and the second gets those that are not empty, in order. */
    oriel_status (*encode)(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                           oriel_error *err);
    oriel_status (*write_bytes)(void *self, oriel_text bytes, oriel_error *err);
    /* Optional: the clock's reading at which it needs a flush even in a quiet job. */
    int64_t (*wake_ms)(void *self);
    bool reads_watermarks; /* `write` gets them too, even in chunks with no rows */
} stream_sink;

void ori_stream_sink(stream *input, const stream_sink *sink);

typedef struct rejected_row {
    size_t partition; /* counted through all inputs */
    const char *source_name;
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

/* ---- Running. Once a call has failed, all return that failure. ---- */

/* Records a mistake in building, unless there is one already, and returns NULL. */
void *ori_graph_refuse(graph *job, oriel_status status, const char *message);

/* The first failure so far, such as a mistake in a spec, or ORIEL_OK. */
oriel_status ori_graph_check(const graph *job, oriel_error *err);

/* These are as in <oriel/stream.h>, and start a graph that is not. */
oriel_status ori_graph_start(graph *job, oriel_error *err);
oriel_status ori_graph_step(graph *job, int64_t *wake_ms, oriel_error *err);
oriel_status ori_graph_run(graph *job, oriel_error *err);
bool ori_graph_has_ended(const graph *job);
oriel_status ori_graph_snapshot(graph *job, oriel_write_fn write, void *user, oriel_error *err);
oriel_status ori_graph_restore(graph *job, oriel_text snapshot, oriel_error *err);
oriel_status ori_graph_checkpoint(graph *job, oriel_error *err);
void ori_graph_stop(graph *job);

/* For a sink that wants no more rows, and is about to fail: the job then ends, and does not fail.
 */
void ori_graph_cut_short(graph *job);
bool ori_graph_was_cut_short(const graph *job);

/* `number` counts through all inputs. */
size_t ori_partition_count(const graph *job);
const source *ori_partition_source(const graph *job, size_t number);

/* Whether it can only be stopped. */
bool ori_graph_is_endless(const graph *job);

/* Runs a partition that is pushed into on what `from` gives, until that is not SOURCE_ROWS. */
oriel_status ori_graph_push(stream *input, size_t partition, const source *from, oriel_error *err);

/* ---- Counters ---- */

/* Any thread may call these two. */
oriel_stream_stats ori_stream_stats(const stream *output);
oriel_partition_stats ori_partition_stats(const stream *input, size_t index);

/* Every row that was read is used, or counted in one of the four that follow. */
typedef struct graph_counts {
    int64_t read;
    int64_t filtered;
    int64_t rejected;
    int64_t late;
    int64_t outside;
    int64_t results; /* of the windows */
    int64_t open_windows;
} graph_counts;

graph_counts ori_graph_counts(const graph *job);

#endif
