/* A job's figures in Prometheus's text format. docs/monitoring.md lists them. */
#ifndef ORIEL_IO_METRICS_EXPOSITION_H
#define ORIEL_IO_METRICS_EXPOSITION_H

#include "base/budget.h"
#include "stream/figures.h"

/* The caller has the board's lock. `limit` is optional. */
void ori_expose_figures(const figure_board *board, const budget *limit, int64_t now_ms,
                        wire_writer *out);

#endif
