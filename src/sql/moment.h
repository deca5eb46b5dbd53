/* Timestamps of any precision, and the calendar for any year. */
#ifndef ORIEL_SQL_MOMENT_H
#define ORIEL_SQL_MOMENT_H

#include "io/data_type.h"
#include "io/time/time_parts.h"

#define BEYOND_NANOSECONDS "a timestamp with more than 6 places must lie between 1677 and 2262"

enum {
    NANOS_IN_MS = 1000000
};

/* A timestamp of any precision. */
typedef struct moment {
    int64_t ms;
    int32_t nanos; /* within that millisecond */
} moment;

static inline moment ori_moment_of(data_type timestamp, int64_t ticks)
{
    const int64_t per_ms = ori_ticks_per_ms(timestamp);
    if (per_ms == 1) {
        return (moment){ticks, 0};
    }
    return (moment){ori_floor_div(ticks, per_ms),
                    (int32_t)(ori_floor_mod(ticks, per_ms) * (NANOS_IN_MS / per_ms))};
}

/* False if the type cannot hold it. */
static inline bool ori_ticks_of(data_type timestamp, moment when, int64_t *ticks)
{
    const int64_t per_ms = ori_ticks_per_ms(timestamp);
    return !__builtin_mul_overflow(when.ms, per_ms, ticks) &&
           !__builtin_add_overflow(*ticks, when.nanos * per_ms / NANOS_IN_MS, ticks);
}

/* Days since 1970. A month or day that is out of range carries over. */
static inline int64_t ori_days_of(int64_t year, int64_t month, int64_t day)
{
    year += ori_floor_div(month - 1, 12);
    const date first = {(int32_t)ori_floor_mod(year, 400),
                        (uint32_t)ori_floor_mod(month - 1, 12) + 1, 1};
    return ori_floor_div(year, 400) * DAYS_IN_400_YEARS + ori_days_of_date(first) + day - 1;
}

/* The same, but a day beyond the end of the month is its last. */
static inline int64_t ori_days_within_month(int64_t year, int64_t month, int64_t day)
{
    return ori_min(ori_days_of(year, month, day), ori_days_of(year, month + 1, 0));
}

/* From 0 for Sunday. */
static inline int64_t ori_weekday(int64_t days)
{
    return ori_floor_mod(days + 4, 7);
}

/* Reads up to `most` digits after a point, at most 9, and returns how many there were. */
static inline int32_t ori_take_nanos(time_cursor *text, int32_t most, uint32_t *nanos)
{
    const char *start = text->at;
    (void)ori_take_number(text, 0, most, nanos);
    const int32_t places = (int32_t)(text->at - start);
    for (int32_t i = places; i < 9; i++) {
        *nanos *= 10;
    }
    return places;
}

#endif
