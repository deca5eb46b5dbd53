/* Serves /metrics over HTTP, on a thread of its own that takes no signal. */
#ifndef ORIEL_IO_METRICS_SERVER_H
#define ORIEL_IO_METRICS_SERVER_H

#include "base/budget.h"
#include "stream/figures.h"

typedef struct metrics_server metrics_server;

typedef struct metrics_options {
    const char *host;
    uint16_t port;       /* 0 for any that is free */
    figure_board *board; /* outlives the server, as does the next */
    const budget *limit; /* optional */
} metrics_options;

oriel_status ori_metrics_start(const metrics_options *options, metrics_server **out,
                               oriel_error *err);

/* With the address and port that it listens on. */
const char *ori_metrics_url(const metrics_server *server);

/* Accepts NULL. */
void ori_metrics_stop(metrics_server *server);

#endif
