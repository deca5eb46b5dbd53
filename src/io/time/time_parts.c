#include "io/time/time_parts.h"

#include "io/text.h"

static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

bool ori_take_letters(time_cursor *text, const char *lower_case, size_t length)
{
    if ((size_t)(text->end - text->at) < length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if ((text->at[i] | ('a' - 'A')) != lower_case[i]) {
            return false;
        }
    }
    text->at += length;
    return true;
}

/* A whole name or its first three letters. Numbers start at 1. */
static bool take_name(time_cursor *text, const char *const *names, size_t count, uint32_t *number)
{
    for (size_t i = 0; i < count; i++) {
        if (ori_take_letters(text, names[i], 3)) {
            (void)ori_take_letters(text, names[i] + 3, strlen(names[i] + 3));
            *number = (uint32_t)i + 1;
            return true;
        }
    }
    return false;
}

bool ori_take_month_name(time_cursor *text, uint32_t *month)
{
    return take_name(text, MONTHS, ORI_COUNT(MONTHS), month);
}

bool ori_take_weekday_name(time_cursor *text)
{
    return take_name(text, WEEKDAYS, ORI_COUNT(WEEKDAYS), &(uint32_t){0});
}

void ori_skip_blanks(time_cursor *text)
{
    while (text->at < text->end && ori_is_blank(*text->at)) {
        text->at++;
    }
}

static bool take_offset_size(time_cursor *text, int64_t *size_ms)
{
    uint32_t hours;
    uint32_t minutes = 0;
    uint32_t seconds = 0;
    if (!ori_take_number(text, 1, 2, &hours)) {
        return false;
    }
    bool has_colon = ori_take_byte(text, ':');
    bool has_minutes = has_colon || (text->at < text->end && ori_is_digit(*text->at));
    if (has_minutes && !ori_take_number(text, 2, 2, &minutes)) {
        return false;
    }
    if (has_colon && ori_take_byte(text, ':') && !ori_take_number(text, 2, 2, &seconds)) {
        return false;
    }
    *size_ms = hours * HOUR_MS + minutes * MINUTE_MS + seconds * SECOND_MS;
    return minutes < 60 && seconds < 60 && *size_ms <= 18 * HOUR_MS;
}

bool ori_take_offset(time_cursor *text, int64_t *offset_ms)
{
    *offset_ms = 0;
    if (ori_take_letters(text, "z", 1)) {
        return true;
    }
    bool is_named = ori_take_letters(text, "utc", 3) || ori_take_letters(text, "gmt", 3);
    bool is_west = ori_take_byte(text, '-');
    if (!is_west && !ori_take_byte(text, '+')) {
        return is_named;
    }
    bool is_valid = take_offset_size(text, offset_ms);
    *offset_ms = is_west ? -*offset_ms : *offset_ms;
    return is_valid;
}

bool ori_instant_of_parts(const time_parts *parts, time_zone *zone, int64_t *instant_ms)
{
    int64_t since_midnight_ms;
    if (!ori_date_exists(parts->day) || !ori_time_of_day(parts, &since_midnight_ms)) {
        return false;
    }
    int64_t wall_ms = ori_days_of_date(parts->day) * DAY_MS + since_midnight_ms;
    *instant_ms =
        parts->has_offset ? wall_ms - parts->offset_ms : ori_time_zone_to_instant(zone, wall_ms);
    return true;
}
