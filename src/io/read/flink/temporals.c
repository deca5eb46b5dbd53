/*
 * Dates and times. Flink reads each with another of java.time's formatters, some strict and some
 * "smart": a smart one takes 30 February for the month's last day, and 24:00:00 for midnight.
 */
#include "io/read/flink/scalars.h"
#include "io/time/time_parts.h"

enum {
    YEARS_IN_ERA = 400,
    NANOSECONDS_PER_MS = 1000000,
};

typedef struct clock_reading {
    int64_t second; /* since midnight */
    uint32_t nanosecond;
} clock_reading;

static int64_t days_of_any_year(date day)
{
    const int64_t era = ori_floor_div(day.year, YEARS_IN_ERA);
    day.year -= (int32_t)era * YEARS_IN_ERA;
    return ori_days_of_date(day) + era * DAYS_IN_400_YEARS;
}

/* yyyy-mm-dd, where a longer or negative year has a sign */
static bool take_date(time_cursor *text, bool is_smart, int64_t *days)
{
    const bool is_long = ori_take_byte(text, '+');
    const bool is_negative = !is_long && ori_take_byte(text, '-');
    uint32_t year;
    date day;
    if (!ori_take_number(text, is_long ? 5 : 4, is_long || is_negative ? 6 : 4, &year) ||
        !ori_take_byte(text, '-') || !ori_take_number(text, 2, 2, &day.month) ||
        !ori_take_byte(text, '-') || !ori_take_number(text, 2, 2, &day.day) || day.day > 31) {
        return false;
    }
    day.year = is_negative ? -(int32_t)year : (int32_t)year;
    while (is_smart && day.day > 28 && !ori_date_exists(day)) {
        day.day--;
    }
    *days = days_of_any_year(day);
    return ori_date_exists(day);
}

/* As java.sql.Date: a day beyond the month runs into the next, and the calendar has Julian years.
 */
static bool take_sql_date(time_cursor *text, int64_t *days)
{
    uint32_t year;
    uint32_t month;
    uint32_t day;
    if (!ori_take_number(text, 4, 4, &year) || !ori_take_byte(text, '-') ||
        !ori_take_number(text, 1, 2, &month) || !ori_take_byte(text, '-') ||
        !ori_take_number(text, 1, 2, &day) || month - 1 >= 12 || day - 1 >= 31) {
        return false;
    }
    const bool was_skipped = year == 1582 && month == 10 && day > 4 && day < 15;
    *days = ori_days_of_date((date){year == 0 ? 1 : (int32_t)year, month, day}) + 10 * was_skipped;
    return true;
}

static uint32_t take_nanoseconds(time_cursor *text)
{
    uint32_t fraction = 0;
    if (ori_take_byte(text, '.')) {
        const char *start = text->at;
        (void)ori_take_number(text, 0, 9, &fraction);
        for (ptrdiff_t places = text->at - start; places < 9; places++) {
            fraction *= 10;
        }
    }
    return fraction;
}

/* hh:mm:ss[.fffffffff] */
static bool take_clock(time_cursor *text, bool needs_seconds, bool is_smart, clock_reading *clock)
{
    uint32_t hour;
    uint32_t minute;
    uint32_t second = 0;
    if (!ori_take_number(text, 2, 2, &hour) || !ori_take_byte(text, ':') ||
        !ori_take_number(text, 2, 2, &minute)) {
        return false;
    }
    const bool has_seconds = ori_take_byte(text, ':');
    if (has_seconds ? !ori_take_number(text, 2, 2, &second) : needs_seconds) {
        return false;
    }
    *clock = (clock_reading){(hour * 60 + minute) * 60 + second,
                             has_seconds ? take_nanoseconds(text) : 0};
    const bool is_next_midnight =
        is_smart && hour == 24 && minute + second + clock->nanosecond == 0;
    return is_next_midnight || (hour < 24 && minute < 60 && second < 60);
}

static scalar_reading read_timestamp(time_cursor text, data_type type, bool is_iso, int64_t *ticks)
{
    const bool is_instant = type.kind == TYPE_TIMESTAMP_LTZ;
    const bool is_smart = is_instant || !is_iso;
    int64_t days;
    clock_reading clock;
    if (!take_date(&text, is_smart, &days) ||
        !(is_smart ? ori_take_byte(&text, is_iso ? 'T' : ' ') : ori_take_letters(&text, "t", 1)) ||
        !take_clock(&text, !is_iso, is_smart, &clock) ||
        (is_instant && !ori_take_byte(&text, 'Z')) || text.at != text.end) {
        return SCALAR_MALFORMED;
    }
    const int64_t per_ms = ori_ticks_per_ms(type);
    const int128 exact = (int128)(days * DAY_MS + clock.second * SECOND_MS) * per_ms +
                         clock.nanosecond / (NANOSECONDS_PER_MS / per_ms);
    *ticks = (int64_t)exact;
    return *ticks == exact ? SCALAR_READ : SCALAR_OUT_OF_RANGE;
}

scalar_reading ori_read_temporal(const flink_format *format, data_type type, oriel_text text,
                                 int64_t *out)
{
    const bool is_json = format->is_json;
    text = ori_is_timestamp(type) && !is_json ? ori_trim_controls(text) : text;
    time_cursor rest = {text.bytes, text.bytes + text.length};
    if (ori_is_timestamp(type)) {
        return read_timestamp(rest, type, format->has_iso_timestamps, out);
    }
    bool is_read;
    if (type.kind == TYPE_DATE) {
        is_read = is_json ? take_date(&rest, false, out) : take_sql_date(&rest, out);
    } else {
        /* Flink 2.2 reads every TIME in whole seconds, whatever its precision. */
        clock_reading clock = {0};
        is_read = take_clock(&rest, is_json, is_json, &clock);
        *out = clock.second * SECOND_MS % DAY_MS;
    }
    return is_read && rest.at == rest.end ? SCALAR_READ : SCALAR_MALFORMED;
}
