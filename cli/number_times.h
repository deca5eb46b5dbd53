/* The ways in which a bare number may be a time. */
#ifndef ORIEL_CLI_NUMBER_TIMES_H
#define ORIEL_CLI_NUMBER_TIMES_H

#include "io/time_format.h"

typedef struct number_time {
    const char *spelling; /* as --time-format takes it */
    const char *name;
    const char *in_sql; /* or NULL */
    bool is_unit;       /* of a count since 1970 */
    size_t length;      /* or 0 for any */
} number_time;

enum {
    NUMBER_TIME_COUNT = 8
};

/* No number is a plausible time in two of the units. */
extern const number_time number_times[NUMBER_TIME_COUNT];

/* Whether a number that gives this time is likely to be one: from 1990 to 2099. */
static inline bool is_plausible_time(int64_t time_ms)
{
    return time_ms >= INT64_C(631152000000) && time_ms < INT64_C(4102444800000);
}

/* In UTC unless there is a zone. */
time_format number_time_format(const number_time *way, const time_zone *zone);

/* False unless the text is a plausible time when it is read in this way. */
bool read_plausible_time(const number_time *way, oriel_text text, int64_t *time_ms);

#endif
