/* Times as text. Nothing here depends on the machine's zone or locale. */
#ifndef ORIEL_IO_TIME_FORMAT_H
#define ORIEL_IO_TIME_FORMAT_H

#include <oriel/batch.h>

#include "io/time_zone.h"

typedef enum time_spelling {
    SPELLING_AUTOMATIC, /* the usual spellings of a date, or a number of milliseconds */
    SPELLING_SECONDS,
    SPELLING_MILLISECONDS,
    SPELLING_MICROSECONDS,
    SPELLING_NANOSECONDS,
    SPELLING_PATTERN,
    SPELLING_SHEET_DAYS, /* as a spreadsheet counts them, on the wall clock */
} time_spelling;

enum {
    SHEET_DAY_OF_1970 = 25569
};

/* A set of the orders that day, month and year may have in a date such as 01/02/2026. */
typedef unsigned date_orders;
enum {
    ORDER_DMY = 1,
    ORDER_MDY = 2,
    ORDER_YMD = 4,
    ANY_ORDER = 7,
};

static inline bool ori_is_one_order(date_orders orders)
{
    return orders != 0 && (orders & (orders - 1)) == 0;
}

/* Those under which such a date exists. It is empty for any other text, and for a date that starts
 * with a year of four digits. */
date_orders ori_date_orders_of(oriel_text text);

/* How to read times. Each user keeps a copy, as of a time_zone. Zeroed, it is automatic, in UTC. */
typedef struct time_format {
    time_spelling spelling;
    const char *pattern; /* borrowed */
    time_zone zone;      /* of times that have no offset */
    date_orders orders;  /* that are possible; 0 for any */
} time_format;

/* `spelling` is s, ms, us, ns, excel or a strptime pattern, or NULL for automatic. `zone` is
 * copied, and NULL is UTC. Fails with ORIEL_ERR_INVALID. */
oriel_status ori_time_format_init(time_format *format, const char *spelling, const time_zone *zone,
                                  oriel_error *err);

/* Reads an instant, rounded down to a millisecond. Spaces around it are ignored. A date that
 * the possible orders read differently is not read. */
bool ori_parse_time(time_format *format, oriel_text text, int64_t *instant_ms);

/* Whether it is such as 1.76723E+12, to which a spreadsheet rounds a time since 1970. It is not
 * read. */
bool ori_is_rounded_epoch(oriel_text text);

/* Does the same for many texts, faster, and returns how many came before the first bad one. It may
 * load 16 bytes beyond each text. */
size_t ori_parse_padded_times(time_format *format, const oriel_text *texts, size_t count,
                              int64_t *instants_ms);

typedef struct time_expectation {
    char text[224];
} time_expectation;

/* What ori_parse_time accepts, to follow "expected " in a message. */
time_expectation ori_time_format_expectation(const time_format *format);

enum {
    TIMESTAMP_TEXT_SIZE = 32,
    TIME_OF_DAY_LENGTH = 12,
};

/* Writes 2026-01-01 00:00:01.598, with no terminator, and returns its end. A year outside 0 to 9999
 * has a sign, as in Java. It may write to all of TIMESTAMP_TEXT_SIZE bytes. */
char *ori_print_timestamp(char *out, int64_t time_ms);

/* Writes the 00:00:01.598 with which a timestamp ends, and nothing more. */
char *ori_print_time_of_day(char *out, uint32_t since_midnight_ms);

#endif
