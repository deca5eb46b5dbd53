/* Which rows missed their windows, why, and what would have kept them. */
#ifndef ORIEL_CLI_EXPLAIN_LATENESS_H
#define ORIEL_CLI_EXPLAIN_LATENESS_H

#include "explain/voice.h"
#include "sql/pool.h"

/* Of one operator with windows in event time. */
typedef struct lateness lateness;

/* Before the job starts. NULL without memory. */
lateness *lateness_watch(stream *results, size_t thread_count, pool *store);

/* Once it has started, and before its first step. `index` is the operator's among the figures. */
void lateness_begin(lateness *watch, const job_figures *figures, size_t index);

/* With the job at rest: how many rows of this run have missed a window. */
int64_t lateness_count(const lateness *watch);

/* `most_late` is the job's own count for this run, which counts a row and its copies once. */
void lateness_explain(const lateness *watch, const job_figures *figures, int64_t most_late,
                      bool is_running, voice *speaker);

#endif
