/*
 * Java's patterns for dates, such as yyyy-MM-dd, in English. Java has two families of them, which
 * share most letters, and Flink's functions use both.
 */
#ifndef ORIEL_SQL_FUNCTIONS_DATE_PATTERN_H
#define ORIEL_SQL_FUNCTIONS_DATE_PATTERN_H

#include "sql/functions/time_values.h"

typedef enum pattern_use {
    STRICT_PRINTING, /* DateTimeFormatter, on a time that has no zone */
    STRICT_PARSING,
    LENIENT_PRINTING, /* SimpleDateFormat */
    LENIENT_PARSING,
} pattern_use;

enum {
    LONGEST_DATE_PATTERN = 200,
    PRINTED_DATE_SIZE = 16 * (LONGEST_DATE_PATTERN + 1),
};

/* A letter and how often it is repeated; a bracket of an optional part; or, with no letter, a byte
 * that stands for itself. */
typedef struct pattern_item {
    char letter;
    uint8_t count;
} pattern_item;

typedef struct date_pattern {
    pattern_use use;
    bool is_invalid; /* Java refuses it too */
    size_t count;
    pattern_item items[LONGEST_DATE_PATTERN];
} date_pattern;

/* Fails with ORIEL_ERR_INVALID, and a message that names the letter at fault. */
oriel_status ori_date_pattern_compile(oriel_text text, pattern_use use, date_pattern *pattern,
                                      oriel_error *err);

/* Whether the item stands for digits. */
bool ori_pattern_item_is_number(pattern_item item);

/* The word for a month, from 1; a weekday, from 0 for Sunday; a half of the day; or an era. */
oriel_text ori_pattern_word(char letter, size_t count, int64_t value);

/* The Sunday that starts the week of the 1st of January. */
static inline int64_t ori_first_week_start(int64_t year)
{
    const int64_t first = ori_days_of(year, 1, 1);
    return first - ori_weekday(first);
}

/* date_print.c. It writes no terminator, and returns the end. */
char *ori_date_pattern_print(const date_pattern *pattern, moment wall, int64_t offset_ms,
                             char out[PRINTED_DATE_SIZE]);

/* date_parse.c */
typedef enum date_reading {
    DATE_READ,
    DATE_MISMATCH,
    DATE_IMPOSSIBLE,   /* it matches, but the fields that are missing cannot complete it */
    DATE_UNKNOWN_ZONE, /* it has the name of a zone, which Java might know */
} date_reading;

/* An offset in the text is read and dropped, as Flink does. */
date_reading ori_parse_strictly(const date_pattern *pattern, oriel_text text, int64_t *wall_ms);

/* Fields that are out of range carry over, and text after the last is ignored. */
date_reading ori_parse_leniently(const date_pattern *pattern, oriel_text text, time_zone *zone,
                                 int64_t *instant_ms);

#endif
