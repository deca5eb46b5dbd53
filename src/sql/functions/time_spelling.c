#include "sql/functions/time_spelling.h"

#include <inttypes.h>
#include <stdio.h>

#include "io/text.h"
#include "io/time_format.h"

/* ---- Writing ---- */

/* The last `count` digits, which is also all that Flink shows of a year. */
static char *put_digits(char *out, int64_t number, int32_t count)
{
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    for (int32_t i = count; i-- > 0; rest /= 10) {
        out[i] = (char)('0' + rest % 10);
    }
    return out + count;
}

static char *spell_date(char *out, int64_t days)
{
    const date day = ori_date_of_days(days);
    out = put_digits(out, day.year, 4);
    *out++ = '-';
    out = put_digits(out, day.month, 2);
    *out++ = '-';
    return put_digits(out, day.day, 2);
}

static char *spell_clock(char *out, moment when, int32_t places)
{
    char *end = ori_print_time_of_day(out, (uint32_t)ori_floor_mod(when.ms, DAY_MS));
    (void)put_digits(end, when.nanos, 6);
    return out + strlen("00:00:00") + (places > 0) + places;
}

static char *spell_interval(char *out, data_type type, int64_t length)
{
    const char sign = length < 0 ? '-' : '+';
    const uint64_t size = length < 0 ? -(uint64_t)length : (uint64_t)length;
    if (type.kind == TYPE_MONTH_INTERVAL) {
        return out + snprintf(out, SPELT_TIME_SIZE, "%c%" PRIu64 "-%02" PRIu64, sign, size / 12,
                              size % 12);
    }
    out += snprintf(out, SPELT_TIME_SIZE, "%c%" PRIu64 " ", sign, size / DAY_MS);
    return ori_print_time_of_day(out, (uint32_t)(size % DAY_MS));
}

char *ori_spell_time(char out[SPELT_TIME_SIZE], data_type type, int64_t value, time_zone *zone)
{
    if (type.kind == TYPE_DATE) {
        return spell_date(out, value);
    }
    if (type.kind == TYPE_TIME) {
        /* Flink's planner takes every TIME for a TIME(0). */
        return spell_clock(out, (moment){value, 0}, 0);
    }
    if (!ori_is_timestamp(type)) {
        return spell_interval(out, type, value);
    }
    const moment wall = ori_wall_moment(type, value, zone);
    char *end = spell_date(out, ori_floor_div(wall.ms, DAY_MS));
    *end++ = ' ';
    return spell_clock(end, wall, type.precision);
}

/* ---- Reading ---- */

static time_cursor cursor_over(oriel_text text)
{
    return (time_cursor){text.bytes, text.bytes + text.length};
}

static bool take_spaced_number(time_cursor *text, uint32_t *number)
{
    ori_skip_blanks(text);
    const bool is_read = ori_take_number(text, 1, 9, number);
    ori_skip_blanks(text);
    return is_read;
}

/* One to `most` numbers. Those that are not there keep their values. */
static bool take_numbers(time_cursor *text, char separator, uint32_t *numbers, size_t most)
{
    bool is_read = take_spaced_number(text, numbers);
    for (size_t i = 1; is_read && i < most && ori_take_byte(text, separator); i++) {
        is_read = take_spaced_number(text, &numbers[i]);
    }
    return is_read;
}

bool ori_read_date(oriel_text text, int64_t *days)
{
    time_cursor rest = cursor_over(text);
    const char *space = memchr(text.bytes, ' ', text.length);
    if (space != NULL && space != text.bytes) {
        rest.end = space;
    }
    uint32_t parts[] = {0, 1, 1};
    if (!take_numbers(&rest, '-', parts, 3) || rest.at != rest.end || parts[0] > 9999) {
        return false;
    }
    const date day = {(int32_t)parts[0], parts[1], parts[2]};
    *days = ori_days_of_date(day);
    return ori_date_exists(day);
}

bool ori_read_time_of_day(oriel_text text, int64_t *time_ms)
{
    time_cursor rest = cursor_over(text);
    uint32_t parts[] = {0, 0, UINT32_MAX};
    if (!take_numbers(&rest, ':', parts, 3)) {
        return false;
    }
    uint32_t nanos = 0;
    if (parts[2] == UINT32_MAX) {
        parts[2] = 0;
    } else if (ori_take_byte(&rest, '.')) {
        (void)ori_take_nanos(&rest, 4, &nanos);
        while (rest.at < rest.end && *rest.at != '-' && *rest.at != '+') {
            rest.at++;
        }
    }
    const int64_t sign = ori_take_byte(&rest, '-') ? -1 : ori_take_byte(&rest, '+') ? 1 : 0;
    uint32_t offset[] = {0, 0};
    if (sign != 0 && !take_numbers(&rest, ':', offset, 2)) {
        return false;
    }
    *time_ms = ori_floor_mod((parts[0] + sign * offset[0]) * HOUR_MS +
                                 (parts[1] + sign * offset[1]) * MINUTE_MS + parts[2] * SECOND_MS +
                                 (nanos + NANOS_IN_MS / 2) / NANOS_IN_MS,
                             DAY_MS);
    return rest.at == rest.end && parts[0] < 24 && parts[1] < 60 && parts[2] < 60;
}

typedef struct timestamp_parts {
    uint32_t year;
    uint32_t month;
    uint32_t day;
    uint32_t hour;
    uint32_t minute;
    uint32_t second;
    uint32_t nanos;
} timestamp_parts;

static bool split_timestamp(oriel_text text, int clock_digits, timestamp_parts *parts)
{
    time_cursor rest = cursor_over(text);
    *parts = (timestamp_parts){0};
    bool is_read = ori_take_number(&rest, 4, 4, &parts->year) && ori_take_byte(&rest, '-') &&
                   ori_take_number(&rest, 1, 2, &parts->month) && ori_take_byte(&rest, '-') &&
                   ori_take_number(&rest, 1, 2, &parts->day);
    if (is_read && ori_take_byte(&rest, ' ')) {
        is_read =
            ori_take_number(&rest, 1, clock_digits, &parts->hour) && ori_take_byte(&rest, ':') &&
            ori_take_number(&rest, 1, clock_digits, &parts->minute) && ori_take_byte(&rest, ':') &&
            ori_take_number(&rest, 1, clock_digits, &parts->second);
        if (is_read && ori_take_byte(&rest, '.')) {
            (void)ori_take_nanos(&rest, 9, &parts->nanos);
        }
    }
    return is_read && rest.at == rest.end && parts->year > 0 && parts->month - 1 < 12 &&
           parts->day - 1 < 31;
}

static int64_t clock_ms(const timestamp_parts *parts)
{
    return parts->hour * HOUR_MS + parts->minute * MINUTE_MS + parts->second * SECOND_MS +
           parts->nanos / NANOS_IN_MS;
}

bool ori_read_timestamp(oriel_text text, moment *wall)
{
    timestamp_parts parts;
    if (!split_timestamp(text, 2, &parts)) {
        return false;
    }
    const int64_t days = parts.day <= 28
                             ? ori_days_of_date((date){(int32_t)parts.year, parts.month, parts.day})
                             : ori_days_within_month(parts.year, parts.month, parts.day);
    *wall = (moment){days * DAY_MS + clock_ms(&parts), (int32_t)(parts.nanos % NANOS_IN_MS)};
    return parts.minute < 60 && parts.second < 60 &&
           (parts.hour < 24 || (clock_ms(&parts) == DAY_MS && parts.nanos == 0));
}

bool ori_read_jdbc_timestamp(oriel_text text, int64_t *wall_ms)
{
    timestamp_parts parts;
    if (!split_timestamp(ori_trim_blanks(text), 9, &parts)) {
        return false;
    }
    *wall_ms = ori_days_of(parts.year, parts.month, parts.day) * DAY_MS + clock_ms(&parts);
    return true;
}
