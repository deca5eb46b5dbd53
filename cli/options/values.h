/* The kinds of value that options take. A bad one is a wrong call that points at its place. */
#ifndef ORIEL_CLI_OPTIONS_VALUES_H
#define ORIEL_CLI_OPTIONS_VALUES_H

#include <oriel/window.h>

#include "io/time_format.h"
#include "options/options.h"

/* 250ms, 10s, 1.5h, 1h30m, -8h or 0; the units go on with d and w. False if the text is none of
 * these, or is not a whole number of milliseconds that fits. */
bool parse_duration(oriel_text text, int64_t *duration_ms);

typedef enum duration_range {
    ANY_DURATION,
    ZERO_OR_LONGER,
    LONGER_THAN_ZERO,
} duration_range;

oriel_status read_duration(place where, duration_range range, int64_t *duration_ms,
                           oriel_error *err);

/* A duration that may also have the units mo and y. */
oriel_status read_interval(place where, duration_range range, oriel_interval *length,
                           oriel_error *err);

/* Leaves the duration alone if the option was not given. */
oriel_status read_optional_duration(const argument *given, duration_range range,
                                    int64_t *duration_ms, oriel_error *err);

/* Either option may be left out. */
oriel_status read_time_format(const argument *spelling, const argument *zone_name,
                              time_format *format, oriel_error *err);

/* An option that can have no meaning here is a misunderstanding, so it does not pass. */
oriel_status allow_only(const argument *given, bool applies, const char *with, oriel_error *err);

/* Both are at least 1. */
oriel_status read_count(place where, const char *expected, int64_t *count, oriel_error *err);
oriel_status read_row_count(place where, int64_t *count, oriel_error *err);

/* `choices` ends with NULL. */
oriel_status read_choice(place where, const char *const *choices, size_t *index, oriel_error *err);

typedef struct name_list {
    const char **names;
    place *places;
    size_t count;
} name_list;

/* Names between commas, without the spaces around them; backticks or double quotes hold one
 * together. None may be empty or come twice. An argument that was not given is an empty list. */
oriel_status read_names(const argument *given, pool *store, name_list *list, oriel_error *err);

#endif
