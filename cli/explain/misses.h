/* What is known of the rows that missed a window, in fixed memory. */
#ifndef ORIEL_CLI_EXPLAIN_MISSES_H
#define ORIEL_CLI_EXPLAIN_MISSES_H

#include "delays.h"
#include "stream/onlookers.h"

/* The rows that were late under one watermark. */
typedef struct late_run {
    int64_t watermark_ms;
    int64_t count;
    missed_row first;
    missed_row last;
    int64_t earliest_ms;
    int64_t latest_ms;
} late_run;

/* Zeroed, there are none. */
typedef struct misses {
    delay_tally late; /* by the delay that each needed */
    int64_t longest_shortfall_ms;
    late_run present;
    late_run longest; /* of those before */

    int64_t partly_late;
    int64_t whole_delay_ms; /* puts every row in all its windows */
} misses;

void misses_add(misses *all, const missed_row *row, int64_t delay_ms);

/* Sums those of all threads into zeros. Of the runs, it sets only `longest`. */
void misses_merge(misses *all, const misses *each, size_t count);

#endif
