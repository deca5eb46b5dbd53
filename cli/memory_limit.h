/* --memory-limit: its value, and what a job that reaches it tells its user. */
#ifndef ORIEL_CLI_MEMORY_LIMIT_H
#define ORIEL_CLI_MEMORY_LIMIT_H

#include "base/budget.h"
#include "explain/voice.h"
#include "options/options.h"
#include "stream/graph.h"

/* Leaves the limit 0 if it was not given. */
oriel_status memory_limit_read(const argument *given, budget *limit, oriel_error *err);

/* These are for a limit that has refused something, and replace the message. `job` is optional. */
void memory_limit_explain(const budget *limit, const graph *job, job_language language,
                          oriel_error *err);
void memory_limit_explain_resuming(const budget *limit, oriel_error *err);

#endif
