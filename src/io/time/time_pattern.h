/*
 * strptime's patterns, and %f for a fraction. The C library's strptime cannot serve: it follows the
 * locale, reads %s in the machine's zone, has no fractions and accepts 31 February.
 */
#ifndef ORIEL_IO_TIME_TIME_PATTERN_H
#define ORIEL_IO_TIME_TIME_PATTERN_H

#include <oriel/batch.h>

#include "io/time_zone.h"

oriel_status ori_check_time_pattern(const char *pattern, oriel_error *err);

/* The pattern has passed the check. What it leaves out comes from 1970-01-01 00:00:00. */
bool ori_match_time_pattern(const char *pattern, oriel_text text, time_zone *zone,
                            int64_t *instant_ms);

#endif
