/* The texts that CAST makes of times, and those that it takes for times. */
#ifndef ORIEL_SQL_FUNCTIONS_TIME_SPELLING_H
#define ORIEL_SQL_FUNCTIONS_TIME_SPELLING_H

#include "sql/functions/time_values.h"

enum {
    SPELT_TIME_SIZE = 48
};

/* Writes a value of any type of time or interval, with no terminator, and returns the end. */
char *ori_spell_time(char out[SPELT_TIME_SIZE], data_type type, int64_t value, time_zone *zone);

/* y[-m[-d]], up to the first space. */
bool ori_read_date(oriel_text text, int64_t *days);

/* h[:m[:s[.f]]], and an offset that is added. */
bool ori_read_time_of_day(oriel_text text, int64_t *time_ms);

/* yyyy-m-d[ h:m:s[.f]]. The 30th of February is its last day, and 24:00:00 the next midnight. */
bool ori_read_timestamp(oriel_text text, moment *wall);

/* The same shape as JDBC reads it: spaces may surround it, and fields that are too large carry. */
bool ori_read_jdbc_timestamp(oriel_text text, int64_t *wall_ms);

#endif
