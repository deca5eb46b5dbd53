/* Times that were read in the wrong unit. */
#ifndef ORIEL_CLI_EXPLAIN_UNITS_H
#define ORIEL_CLI_EXPLAIN_UNITS_H

#include "explain/voice.h"

/* Returns whether it has said anything. */
bool explain_wrong_unit(const job_figures *figures, voice *speaker);

#endif
