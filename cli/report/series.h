/*
 * The results of one key, in bounded memory. They are kept in buckets of time, which widen whenever
 * there are too many. Only buckets with results exist, so one far-off result does not widen the
 * others.
 */
#ifndef ORIEL_CLI_REPORT_SERIES_H
#define ORIEL_CLI_REPORT_SERIES_H

#include "base/memory.h"
#include "report/axis.h"

enum {
    MOST_VALUES = 3, /* of a result, that get a chart */
    MOST_BUCKETS = 400,
    OPENING_WINDOWS = 24,
};

typedef struct result {
    oriel_span window;          /* without times, the key's nth result has that from n - 1 to n */
    double values[MOST_VALUES]; /* NaN for one that cannot be drawn */
} result;

/* Of one value over some results. */
typedef struct value_summary {
    int64_t count; /* with none, the rest means nothing */
    range extremes;
    double mean;
    double last;
} value_summary;

typedef struct bucket {
    oriel_span covered; /* by all its windows */
    bool has_one_window;
    value_summary values[MOST_VALUES];
} bucket;

typedef struct window_value {
    oriel_span window;
    double value; /* the first of its last result */
} window_value;

/* Zeroed, it is empty. Both arrays are in the order of their ends. */
typedef struct series {
    ORI_ARRAY(bucket) buckets;
    size_t widenings;
    ORI_ARRAY(window_value) opening; /* the earliest windows, one by one */
    bool outgrows_opening;
} series;

/* False without memory. */
bool series_add(series *all, memory *mem, const result *one);
void series_free(series *all, memory *mem);

/* Windows share a bucket if they end in the same period of this length. */
int64_t series_width_ms(const series *all);

void series_widen(series *all);

/* What stands for a value: a lone window's last result, or else the mean. NaN if there is none. */
double bucket_value(const bucket *one, size_t index);

#endif
