/* The pieces that all spellings of a time are made of. */
#ifndef ORIEL_IO_TIME_TIME_PARTS_H
#define ORIEL_IO_TIME_TIME_PARTS_H

#include "base/error.h"
#include "io/calendar.h"
#include "io/time_zone.h"
#include "io/words.h"

/* Each ori_take function moves past what it reads. */
typedef struct time_cursor {
    const char *at;
    const char *end;
} time_cursor;

typedef struct time_parts {
    date day;
    uint32_t hour;
    uint32_t minute;
    uint32_t second;
    uint32_t millisecond;
    bool has_offset;
    int64_t offset_ms;
} time_parts;

static inline bool ori_take_byte(time_cursor *text, char byte)
{
    if (text->at == text->end || *text->at != byte) {
        return false;
    }
    text->at++;
    return true;
}

/* As many digits as there are, within the bounds. */
static inline bool ori_take_number(time_cursor *text, int fewest, int most, uint32_t *number)
{
    uint32_t sum = 0;
    int count = 0;
    for (; count < most && text->at < text->end && ori_is_digit(*text->at); count++) {
        sum = sum * 10 + (uint32_t)(*text->at++ - '0');
    }
    *number = sum;
    return count >= fewest;
}

/* The digits after the point, of which the first three count. */
static inline bool ori_take_fraction(time_cursor *text, uint32_t *millisecond)
{
    const char *start = text->at;
    if (!ori_take_number(text, 1, 3, millisecond)) {
        return false;
    }
    *millisecond *= text->at - start == 3 ? 1 : text->at - start == 2 ? 10 : 100;
    while (text->at < text->end && ori_is_digit(*text->at)) {
        text->at++;
    }
    return true;
}

/* The letters of `lower_case`, in either case. It does not move unless they are all there. */
bool ori_take_letters(time_cursor *text, const char *lower_case, size_t length);

/* In English, whole or of three letters. */
bool ori_take_month_name(time_cursor *text, uint32_t *month);
bool ori_take_weekday_name(time_cursor *text);

/* A year of two digits is from 1969 to 2068, as in POSIX. */
static inline int32_t ori_full_year(uint32_t year, size_t digits)
{
    return (int32_t)year + (digits > 2 ? 0 : year < 69 ? 2000 : 1900);
}

void ori_skip_blanks(time_cursor *text);

/* Z, UTC, GMT, +h, +hh, +hhmm, +hh:mm or +hh:mm:ss; the signed ones also after UTC or GMT. */
bool ori_take_offset(time_cursor *text, int64_t *offset_ms);

/* False if there is no such time of day. A leap second is read as the second before it. */
static inline bool ori_time_of_day(const time_parts *parts, int64_t *since_midnight_ms)
{
    uint32_t second = parts->second;
    if (ORI_UNLIKELY(second == 60) && parts->minute == 59) {
        second = 59;
    }
    *since_midnight_ms =
        ((parts->hour * 60 + parts->minute) * 60 + second) * 1000 + parts->millisecond;
    return parts->hour < 24 && parts->minute < 60 && second < 60;
}

/* False if there is no such date or time. */
bool ori_instant_of_parts(const time_parts *parts, time_zone *zone, int64_t *instant_ms);

#endif
