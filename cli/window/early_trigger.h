/*
 * A trigger for early results: it does all that a window's default trigger does, and also fires
 * after a number of rows, or once a row has waited on the clock, whichever is first.
 *
 * Flink's own triggers cannot be put together to do this. Its count and continuous processing-time
 * triggers replace the firing at the window's end, and its timeout either runs only once or deletes
 * the timer for the end.
 */
#ifndef ORIEL_CLI_WINDOW_EARLY_TRIGGER_H
#define ORIEL_CLI_WINDOW_EARLY_TRIGGER_H

#include <oriel/window.h>

typedef struct early_trigger {
    oriel_domain end_domain; /* event time for a global window, whose end is that of the input */
    int64_t rows;            /* 0 for no such limit */
    int64_t wait_ms;         /* likewise */
} early_trigger;

/* Their `user` is an early_trigger. */
extern const oriel_trigger_ops early_trigger_ops;

#endif
