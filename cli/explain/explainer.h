/* Looks on while a job runs, and says what its user would otherwise wonder about. */
#ifndef ORIEL_CLI_EXPLAIN_EXPLAINER_H
#define ORIEL_CLI_EXPLAIN_EXPLAINER_H

#include "explain/lateness.h"
#include "explain/leftovers.h"
#include "explain/waiting.h"

/* Of one operator. */
typedef struct operator_watch {
    const stream *results;
    lateness *late;        /* NULL if no row can be */
    int64_t first_miss_ms; /* 0 before there is one */
    int64_t told_misses;
    bool has_told_of_gaps;
} operator_watch;

/* Zeroed, it can be freed. It must not move once it watches. */
typedef struct explainer {
    voice speaker;
    pool store;
    const graph *job;
    graph_counts (*count)(const void *user);
    const void *count_user;
    ORI_ARRAY(operator_watch) operators;
    job_figures figures;
    waiting waits;
    int64_t late_before; /* in the runs that it has resumed */
    int64_t next_look_ms;
    bool has_told_of_unit;
    lone_row first_lone;
    bool has_told_of_lone_rows;
} explainer;

typedef struct watched_job {
    graph *job;
    size_t thread_count;
    job_terms terms;
    listener to;
    /* Optional: in place of ori_graph_counts. */
    graph_counts (*count)(const void *user);
    const void *user;
} watched_job;

/* For the inputs of a job that it is going to watch. */
jump_limit explainer_jump_limit(explainer *self, int64_t most_ms);

/* For a job that is built and has not started. What it knew of an earlier one goes. */
oriel_status explainer_watch(explainer *self, const watched_job *given, oriel_error *err);

/* Once the job has started, and before its first step. */
void explainer_begin(explainer *self);

/* For a job that has ended or was stopped. Afterwards `speaker` has what was said. */
void explainer_conclude(explainer *self);

void explainer_free(explainer *self);

#endif
