/* The parts of a page. Each writes its own heading, or nothing where it has nothing to show. */
#ifndef ORIEL_CLI_REPORT_CHARTS_H
#define ORIEL_CLI_REPORT_CHARTS_H

#include "explain/voice.h"
#include "report/arrivals.h"
#include "report/top_keys.h"

/* For both, the keys are ranked. */
void draw_results(page *out, top_keys *top, bool are_sessions);
void draw_windows(page *out, const top_keys *top, bool are_sessions);

void draw_arrivals(page *out, const arrivals *seen, bool in_sql);

/* `sees_all_rows`: the job has one partition, and has filtered no row. */
void draw_delay_table(page *out, const arrivals *seen, const voice *speaker, bool sees_all_rows);

#endif
