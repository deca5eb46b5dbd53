/* Rows that are in no result, though they were not late. */
#ifndef ORIEL_CLI_EXPLAIN_LEFTOVERS_H
#define ORIEL_CLI_EXPLAIN_LEFTOVERS_H

#include "explain/voice.h"

/* The first row that --max-jump has rejected in this run. Zeroed, there is none. */
typedef struct lone_row {
    const char *source_name;
    int64_t line;
} lone_row;

/* Each returns whether it has said anything. */
bool explain_lone_rows(const job_figures *figures, lone_row first, voice *speaker);
bool explain_rows_between_windows(const stream *results, const operator_figures *op,
                                  voice *speaker);

/* For a job whose input has ended. */
void explain_open_windows(const stream *results, const operator_figures *op, voice *speaker);

#endif
