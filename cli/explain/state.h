/* How a job stands, for whoever asks. */
#ifndef ORIEL_CLI_EXPLAIN_STATE_H
#define ORIEL_CLI_EXPLAIN_STATE_H

#include "explain/voice.h"

/* The counts as the last line of a run has them, with no line end. */
void print_counts(graph_counts counts);

void print_state(const job_figures *figures, voice *speaker);

#endif
