/*
 * min and max take numbers and text, and put numbers first. In a column that has both, the text is
 * usually a stray such as "n/a", which would then pass for the maximum. This watches for that.
 */
#ifndef ORIEL_CLI_WINDOW_MIXED_EXTREMES_H
#define ORIEL_CLI_WINDOW_MIXED_EXTREMES_H

#include "stream/graph.h"
#include "window/window_columns.h"

typedef struct mixed_extremes {
    struct extreme_watch *watches; /* `count` for each thread */
    size_t count;
    size_t thread_count;
} mixed_extremes;

/* `rows` are those that go into the window. `watcher` must not move while the job runs. */
oriel_status mixed_extremes_watch(mixed_extremes *watcher, const window_columns *columns,
                                  stream *rows, size_t thread_count, pool *store, oriel_error *err);

void mixed_extremes_warn(const mixed_extremes *watcher, const graph *job);

#endif
