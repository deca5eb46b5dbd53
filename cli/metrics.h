/* --metrics: its address, and the server that shows the figures of whichever job runs. */
#ifndef ORIEL_CLI_METRICS_H
#define ORIEL_CLI_METRICS_H

#include "io/metrics/server.h"
#include "options/options.h"

/* Zeroed, there are none. */
typedef struct metrics {
    metrics_server *server;
    figure_board board;
} metrics;

/* Does nothing if the address was not given. A limit of 0 is none. */
oriel_status metrics_start(metrics *shown, const argument *address, const budget *limit,
                           oriel_error *err);

/* NULL if there are none. */
figure_board *metrics_board(metrics *shown);

void metrics_stop(metrics *shown);

#endif
