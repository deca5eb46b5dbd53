/* The printing half of date_pattern.h. Weeks start on Sunday, and the first has the 1st in it. */
#include "io/number.h"
#include "sql/functions/date_pattern.h"
#include "sql/functions/text_values.h"

typedef struct printed_time {
    bool is_strict;
    int64_t days;
    date day;
    int64_t clock_ms;
    int64_t nanos; /* within the second */
} printed_time;

static char *put_number(char *out, int64_t number, size_t width)
{
    char digits[NUMBER_TEXT_SIZE];
    const oriel_text text =
        ori_text_between(digits, ori_print_integer(digits, number < 0 ? -number : number));
    if (number < 0) {
        *out++ = '-';
    }
    for (size_t i = text.length; i < width; i++) {
        *out++ = '0';
    }
    return ori_put_text(out, text);
}

static int64_t week_year(const printed_time *time)
{
    return time->day.year + (time->days >= ori_first_week_start(time->day.year + 1));
}

static int64_t value_of(const printed_time *time, char letter)
{
    const date day = time->day;
    const int64_t hour = time->clock_ms / HOUR_MS;
    switch (letter) {
    case 'G':
        return day.year > 0;
    case 'y':
        return day.year > 0 ? day.year : 1 - day.year;
    case 'u':
        return time->is_strict ? day.year : ori_weekday(time->days - 1) + 1;
    case 'Y':
        return week_year(time);
    case 'Q':
    case 'q':
        return (day.month + 2) / 3;
    case 'M':
    case 'L':
        return day.month;
    case 'w':
        return (time->days - ori_first_week_start(week_year(time))) / 7 + 1;
    case 'W':
        return (day.day + 12 - ori_weekday(time->days)) / 7;
    case 'D':
        return time->days - ori_days_of(day.year, 1, 0);
    case 'd':
        return day.day;
    case 'F':
        return (day.day + 6) / 7;
    case 'E':
    case 'e':
    case 'c':
        return ori_weekday(time->days);
    case 'a':
        return hour / 12;
    case 'H':
        return hour;
    case 'k':
        return (hour + 23) % 24 + 1;
    case 'K':
        return hour % 12;
    case 'h':
        return (hour + 11) % 12 + 1;
    case 'm':
        return time->clock_ms / MINUTE_MS % 60;
    case 's':
        return time->clock_ms / SECOND_MS % 60;
    case 'S':
        return time->is_strict ? time->nanos : time->nanos / NANOS_IN_MS;
    case 'A':
        return time->clock_ms;
    case 'N':
        return time->clock_ms * NANOS_IN_MS + time->nanos % NANOS_IN_MS;
    default:
        return time->nanos;
    }
}

static char *put_offset(char *out, pattern_item item, int64_t offset_ms)
{
    const bool is_iso = item.letter == 'X';
    if (is_iso && offset_ms == 0) {
        *out++ = 'Z';
        return out;
    }
    const int64_t minutes = (offset_ms < 0 ? -offset_ms : offset_ms) / MINUTE_MS;
    *out++ = offset_ms < 0 ? '-' : '+';
    out = put_number(out, minutes / 60, 2);
    if (is_iso && item.count == 3) {
        *out++ = ':';
    }
    return is_iso && item.count == 1 ? out : put_number(out, minutes % 60, 2);
}

static char *put_field(char *out, pattern_item item, const printed_time *time)
{
    const char letter = item.letter;
    int64_t value = value_of(time, letter);
    if (!ori_pattern_item_is_number(item)) {
        const size_t count = time->is_strict ? item.count
                             : letter == 'G' ? 1
                                             : ori_min_size(item.count, 4);
        return ori_put_text(out, ori_pattern_word(letter, count, value));
    }
    if (letter == 'S' && time->is_strict) {
        (void)put_number(out, value, 9);
        return out + item.count;
    }
    const bool is_year = letter == 'y' || letter == 'Y' || (letter == 'u' && time->is_strict);
    if (is_year && item.count == 2) {
        value = (value < 0 ? -value : value) % 100;
    } else if (is_year && time->is_strict && item.count == 4 && value > 9999) {
        *out++ = '+';
    }
    return put_number(out, value + (letter == 'e' || letter == 'c'), item.count);
}

char *ori_date_pattern_print(const date_pattern *pattern, moment wall, int64_t offset_ms,
                             char out[PRINTED_DATE_SIZE])
{
    printed_time time = {pattern->use == STRICT_PRINTING, ori_floor_div(wall.ms, DAY_MS),
                         .clock_ms = ori_floor_mod(wall.ms, DAY_MS)};
    time.day = ori_date_of_days(time.days);
    time.nanos = time.clock_ms % SECOND_MS * NANOS_IN_MS + wall.nanos;
    char *end = out;
    for (size_t i = 0; i < pattern->count; i++) {
        const pattern_item item = pattern->items[i];
        if (item.letter == '\0') {
            *end++ = (char)item.count;
        } else if (item.letter == 'Z' || item.letter == 'X') {
            end = put_offset(end, item, offset_ms);
        } else if (item.letter != '[' && item.letter != ']') {
            end = put_field(end, item, &time);
        }
    }
    return end;
}
