/* What an axis of a chart spans, and where its ticks are. */
#ifndef ORIEL_CLI_REPORT_AXIS_H
#define ORIEL_CLI_REPORT_AXIS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "words/spelling.h"

/* Sums and differences of numbers up to this size are finite. */
#define LARGEST_DRAWN 1e300

typedef struct range {
    double low;
    double high;
} range;

#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

static inline bool range_is_empty(range span)
{
    return span.low > span.high;
}

static inline range range_join(range a, range b)
{
    return (range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline range range_with(range span, double value)
{
    return range_join(span, (range){value, value});
}

static inline bool range_holds(range span, double value)
{
    return value >= span.low && value <= span.high;
}

/* That of the values without a few far-off ones, which would squeeze the rest into a dot. It sorts
 * them. There is at least one. */
range range_of_most(double *values, size_t count);

typedef enum axis_unit {
    UNIT_NUMBER,
    UNIT_COUNT, /* whole numbers */
    UNIT_TIME,  /* milliseconds since 1970 */
} axis_unit;

typedef struct axis {
    axis_unit unit;
    range span;  /* of some length */
    double from; /* the pixels of its low and high ends */
    double to;
} axis;

/* It has no pixels yet. A span of no length is widened. */
axis axis_over(axis_unit unit, range span);

/* With room at both ends, as a share of its length. */
axis axis_padded(axis line, double share);

/* A value beyond an end is put at that end. */
double axis_place(const axis *line, double value);

enum {
    MOST_TICKS = 16
};

typedef struct tick {
    double value;
    spelled label;
    spelled context; /* such as the date of a time of day; empty where the tick before has it */
} tick;

/* Round values, some `spacing` pixels apart or more. Returns how many. */
size_t axis_ticks(const axis *line, double spacing, tick ticks[MOST_TICKS]);

/* To about six digits. */
spelled spell_real(double value);

/* To two or three digits: 0.25, 1.4k, 320M. */
spelled spell_briefly(double value, int digits);

#endif
