/*
 * The times of a column in their order of arrival: their range, their disorder, and the rows that
 * each delay would lose.
 *
 * A job takes its next row from the file that is furthest behind, so the watermark that a row meets
 * is that of its own file. Files can therefore be followed one after the other.
 */
#ifndef ORIEL_CLI_INSPECT_TIMELINE_H
#define ORIEL_CLI_INSPECT_TIMELINE_H

#include "base/time_math.h"
#include "delays.h"
#include "inspect/example.h"
#include "io/time_zone.h"
#include "window/local_time.h"

enum {
    USUAL_SIZE_COUNT = 6,
    DISTANCE_LEVELS = 65,
};

/* Of tumbling windows of one size. Only the rows that some delay would lose are tallied. */
typedef struct window_losses {
    int64_t size_ms;
    delay_tally late;
    bool is_tight[ROUND_DELAY_COUNT]; /* a row may need this delay, of whole seconds, to the full */
} window_losses;

typedef struct time_range {
    int64_t rows;
    int64_t earliest_ms;
    int64_t latest_ms;
    row_place first;
} time_range;

static inline int64_t span_of(time_range range)
{
    return ori_subtract_saturating(range.latest_ms, range.earliest_ms);
}

typedef struct timeline {
    time_zone zone;
    oriel_zone window_zone;
    local_clock clock; /* as the operator has */
    int64_t rows;
    int64_t rises; /* from one row to the next */
    int64_t falls;
    uint64_t checksum;

    size_t input; /* these five are of the file that is being read */
    int64_t first_ms;
    int64_t previous_ms;
    int64_t newest_ms;
    int64_t newest_line;

    delay_tally behind; /* the rows that come behind the newest, by how far */
    row_place furthest_behind;
    int64_t furthest_ahead_line; /* of the newest row before that one */
    window_losses windows[USUAL_SIZE_COUNT];
    size_t window_count; /* each size is a multiple of the one before */

    /* The rows before and after a typical time, by the number of bits in their distance from it. */
    int64_t typical_ms;
    time_range before[DISTANCE_LEVELS];
    time_range after[DISTANCE_LEVELS];
} timeline;

/* It is zeroed, and stays in its place. With a size of 0, it tallies the usual ones from a second
 * to a day. */
void timeline_start(timeline *line, time_zone zone, int64_t size_ms, int64_t typical_ms);

void timeline_add(timeline *line, size_t input, const int64_t *times_ms, const int64_t *lines,
                  size_t count);

/* The strays are few, and much further from the rest than those are from each other. */
typedef struct time_spread {
    time_range usual;
    time_range early_strays;
    time_range late_strays;
} time_spread;

time_spread timeline_spread(const timeline *line);

#endif
