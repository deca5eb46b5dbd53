/*
 * SIGINT and SIGTERM stop a running job cleanly, and at other times end the process. SIGUSR1 asks
 * how the job stands.
 */
#ifndef ORIEL_CLI_SIGNALS_H
#define ORIEL_CLI_SIGNALS_H

#include "stream/graph.h"

/* From here on SIGUSR1 does not end the process. */
void signals_answer_state_requests(void);

/* Whether one has come since the last call. */
bool signals_take_state_request(void);

/* From the first call to the second. A second SIGINT does not wait for the job. */
void signals_stop_job(graph *job);
void signals_leave_job(bool leaves_work_undone);

/* The name of the signal that has come, or NULL. */
const char *signals_caught(void);

/* If a signal has left work undone, ends the process by it, so that no caller sees success. */
void signals_pass_on(void);

#endif
