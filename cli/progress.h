/* The line at the foot of a terminal that shows how far a long run has come. */
#ifndef ORIEL_CLI_PROGRESS_H
#define ORIEL_CLI_PROGRESS_H

#include "explain/voice.h"

/* Turns it on if standard error is a terminal that can redraw a line, and has `to` feed it. */
void progress_offer(listener *to);

/* Before each job opens its inputs. */
void progress_begin(void);

/* With the job at rest. Returns within how many milliseconds to call it again, or INT64_MAX. */
int64_t progress_show(const job_figures *figures, int64_t now_ms, voice *speaker);

/* Wipes the line, before anything else is written. Any thread may call it. */
void progress_make_way(void);

#endif
