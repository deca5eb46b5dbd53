/*
 * Time zones. An instant is milliseconds since 1970 in UTC; a wall time is what a zone's clocks
 * show, counted in the same way. Results beyond the range of int64_t saturate.
 */
#ifndef ORIEL_IO_TIME_ZONE_H
#define ORIEL_IO_TIME_ZONE_H

#include <oriel/window.h>

/* A small value that caches the offset last used, so each user keeps a copy of its own. It owns
 * nothing. Zeroed, it is UTC. */
typedef struct time_zone {
    const struct zone_rules *rules; /* NULL if the offset is fixed */
    int64_t offset_ms;              /* wall time - instant */
    int64_t from_ms;                /* with rules, the offset holds for the instants from here */
    int64_t until_ms;               /* to just before here */
    int64_t previous_offset_ms;
    int64_t next_offset_ms;
} time_zone;

/* Takes UTC, GMT+08:00, +08:00 or a name such as Europe/Paris. Else ORIEL_ERR_INVALID. */
oriel_status ori_time_zone_find(const char *name, time_zone *zone, oriel_error *err);

static inline bool ori_time_zone_is_utc(const time_zone *zone)
{
    return zone->rules == NULL && zone->offset_ms == 0;
}

/* For oriel_spec_time_zone, or a local_clock, which needs no name. It borrows the name. */
oriel_zone ori_time_zone_for_windows(const time_zone *zone, const char *name);

int64_t ori_time_zone_to_wall(time_zone *zone, int64_t instant_ms);

/* The two arrays may be the same. */
void ori_time_zone_to_wall_column(time_zone *zone, const int64_t *instants_ms, size_t count,
                                  int64_t *walls_ms);

/* As in java.time: a wall time that occurs twice is the earlier instant, and one that was skipped
 * moves later by the length of the gap. */
int64_t ori_time_zone_to_instant(time_zone *zone, int64_t wall_ms);

#endif
