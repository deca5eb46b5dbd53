/*
 * Between instants and a zone's local times, which are counted in the same way. An operator with a
 * zone turns what comes in into local time, works in that alone, and turns its results back.
 * Results beyond the range of int64_t saturate.
 */
#ifndef ORIEL_WINDOW_LOCAL_TIME_H
#define ORIEL_WINDOW_LOCAL_TIME_H

#include <oriel/window.h>

#define LONGEST_OFFSET_MS INT64_C(86400000) /* a day */

/* Instants that have the same offset. */
typedef struct stretch {
    int64_t first_ms;
    int64_t last_ms;
    int64_t offset_ms;
} stretch;

/* Remembers what it last found out about the zone, since streams move slowly. */
typedef struct local_clock {
    const oriel_zone *zone; /* NULL for none */
    stretch recent[2];
    stretch of_watermarks;
    int64_t least_to_come_ms; /* of the local times after `of_watermarks` */
    oriel_span window;
    oriel_span window_instants;
} local_clock;

local_clock ori_local_clock(const oriel_zone *zone);

/* This and ori_instant_watermark also take a clock with no zone, and then change nothing. */
int64_t ori_local_time(local_clock *clock, int64_t instant_ms);

void ori_local_times(local_clock *clock, const int64_t *instants_ms, size_t count,
                     int64_t *locals_ms);

/*
 * The greatest local time below those of all instants after the watermark. It stands still while
 * the clocks show times that they will show again. The least and greatest watermarks stay.
 */
int64_t ori_local_watermark(local_clock *clock, int64_t watermark_ms);

/* The least watermark whose local one is at least this. */
int64_t ori_instant_watermark(local_clock *clock, int64_t local_watermark_ms);

/* From the first instant in the local window to just after its last. Empty if it is skipped. */
oriel_span ori_instants_of_window(local_clock *clock, oriel_span window);

#endif
