/* Looking on while a job runs, to explain it or to draw it. Nothing here changes a result. */
#ifndef ORIEL_STREAM_ONLOOKERS_H
#define ORIEL_STREAM_ONLOOKERS_H

#include "stream/graph.h"

/* Is called on the driving thread after each step. It returns within how many milliseconds it wants
 * another, or INT64_MAX. */
typedef int64_t (*rest_fn)(void *user, const graph *job);

void ori_graph_at_each_rest(graph *job, rest_fn look, void *user);

/* Has a job that waits in ori_graph_run take a step. A signal handler may call it. */
void ori_graph_wake(graph *job);

/* ---- Operators. Each is known by its results. ---- */

/* In the order of their making. NULL gives the first, and follows the last. */
stream *ori_next_operator(const graph *job, const stream *results);

stream *ori_operator_rows(const stream *results);
const char *ori_operator_name(const stream *results);

/* Of the input that the stream comes from with no operator or union between, or else NULL. */
const time_rule *ori_stream_time_rule(const stream *rows);

/* A row that came after one of its windows had closed. Its times are as the operator sees them. */
typedef struct missed_row {
    int64_t sequence;
    int64_t time_ms;
    int64_t watermark_ms;
    /* A watermark lower by this much would have let it into its first window, or its last. The
     * latter is 0 unless it is late, and so in none. A session might have taken it sooner. */
    int64_t first_shortfall_ms;
    int64_t last_shortfall_ms;
} missed_row;

/* Each thread's calls are in the order of the input, but for those of one chunk, where late rows
 * come first. */
typedef void (*miss_fn)(void *user, size_t thread, const missed_row *row);

/* At most once for an operator. It costs next to nothing while no row misses a window. */
void ori_operator_watch_misses(stream *results, miss_fn note, void *user);

#endif
