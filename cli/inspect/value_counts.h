/*
 * How many different values a column has, and which are commonest, in bounded memory. Both are
 * exact up to MOST_COUNTED_VALUES.
 */
#ifndef ORIEL_CLI_INSPECT_VALUE_COUNTS_H
#define ORIEL_CLI_INSPECT_VALUE_COUNTS_H

#include "inspect/example.h"

enum {
    MOST_COUNTED_VALUES = 4096,
    KEPT_VALUE_BYTES = 23,
    COMMONEST_COUNT = 3,
};

typedef struct counted_value {
    uint64_t hash;
    int64_t count;                /* too low, unless the summary is exact */
    char start[KEPT_VALUE_BYTES]; /* a longer value ends with three dots */
    uint8_t length;
} counted_value;

typedef struct value_summary {
    int64_t distinct;
    bool is_exact;
    counted_value commonest[COMMONEST_COUNT]; /* those that there are not have a count of 0 */
} value_summary;

typedef struct value_counts value_counts;

/* NULL without memory. */
value_counts *value_counts_new(void);

/* Accepts NULL. */
void value_counts_free(value_counts *counts);

/* These two are false without memory. */
bool value_counts_add(value_counts *counts, const cell_run *cells);
bool value_counts_sum_up(value_counts *counts, value_summary *out);

#endif
