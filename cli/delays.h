/*
 * How many rows each delay would lose, in fixed memory. Rows are counted by the least round delay
 * that keeps them, so the figures are exact for every delay that oriel proposes.
 */
#ifndef ORIEL_CLI_DELAYS_H
#define ORIEL_CLI_DELAYS_H

#include <stddef.h>
#include <stdint.h>

enum {
    ROUND_DELAY_COUNT = 624
};

/* They rise from 0, by steps such as 1ms, 100ms, 1s, 1m, 1h and 1d. The last is INT64_MAX. */
int64_t round_delay(size_t index);

/* The index of the least round delay that is at least this long. */
size_t round_delay_index(int64_t delay_ms);

/* Zeroed, it is empty. */
typedef struct delay_tally {
    int64_t rows[ROUND_DELAY_COUNT];
    int64_t total;
    int64_t longest_ms;
} delay_tally;

/* Counts a row that is kept by this delay or a longer one. */
void delay_tally_add(delay_tally *tally, int64_t needed_ms);

void delay_tally_merge(delay_tally *tally, const delay_tally *more);

/* The rows that a round delay loses. */
int64_t delay_tally_lost(const delay_tally *tally, int64_t delay_ms);

/* The least round delay that loses no more than this many. */
int64_t delay_tally_enough(const delay_tally *tally, int64_t most_lost);

#endif
