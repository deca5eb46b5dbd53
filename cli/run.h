/* Running a job: the options for it, and the line that says how it went. */
#ifndef ORIEL_CLI_RUN_H
#define ORIEL_CLI_RUN_H

#include "outputs.h"

typedef struct run_arguments {
    output_arguments files;
    argument threads;
    argument quiet;
} run_arguments;

/* The options that fill a run_arguments. */
extern const option_entry run_options[];

oriel_status read_thread_count(const run_arguments *given, size_t *count, oriel_error *err);

/* Runs a graph whose outputs are open, and closes them. It never fails as a wrong call. */
oriel_status run_graph(graph *job, outputs *files, oriel_error *err);

void print_summary(graph_counts counts);

#endif
