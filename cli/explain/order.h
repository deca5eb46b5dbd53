/* Input that runs from its newest row to its oldest. */
#ifndef ORIEL_CLI_EXPLAIN_ORDER_H
#define ORIEL_CLI_EXPLAIN_ORDER_H

#include "explain/voice.h"

/* The remedy for such input, as a sentence. */
const char *order_remedy(const job_figures *figures, const voice *speaker);

/* Where no row was late, but the results depend on the order. */
void explain_falling_times(const job_figures *figures, voice *speaker);

#endif
