#include "io/time/time_pattern.h"

#include "base/error.h"
#include "io/numbers/decimal.h"
#include "io/text.h"
#include "io/time/time_parts.h"

static const char DIRECTIVES[] = "YymdejbBhaAHkIlMSfpzZsFTDRrcxXnt%";

typedef struct match {
    time_cursor text;
    time_parts parts;
    uint32_t day_of_year; /* or 0 */
    bool has_half_day_hour;
    bool is_afternoon;
    oriel_text epoch_seconds; /* or empty */
} match;

/* The letter after a %. Flags of padding, as in %-d, and of a locale's forms mean nothing here. */
static const char *directive_of(const char *percent)
{
    return percent + 1 + strspn(percent + 1, "-_0EO");
}

oriel_status ori_check_time_pattern(const char *pattern, oriel_error *err)
{
    const char *at = strchr(pattern, '%');
    if (at == NULL) {
        return ori_fail(
            err, ORIEL_ERR_INVALID,
            "unknown time format %s; expected s, ms, us, ns, excel or a pattern such as "
            "'%%d/%%m/%%Y %%H:%%M:%%S'",
            ori_quote_string(pattern).text);
    }
    for (; at != NULL; at = strchr(directive_of(at) + 1, '%')) {
        const char *letter = directive_of(at);
        if (*letter == '\0' || strchr(DIRECTIVES, *letter) == NULL) {
            return ori_fail(
                err, ORIEL_ERR_INVALID, "the time format %s has %s; after %% expected one of %s",
                ori_quote_string(pattern).text,
                ori_quote((oriel_text){at, strnlen(at, (size_t)(letter - at) + 1)}).text,
                DIRECTIVES);
        }
    }
    return ORIEL_OK;
}

static bool take_field(time_cursor *text, int most_digits, uint32_t *number)
{
    ori_skip_blanks(text);
    return ori_take_number(text, 1, most_digits, number);
}

/* A year has all its digits, so that 26 is not taken for the year 26. */
static bool take_year(match *found, int digits)
{
    uint32_t year;
    bool is_there = ori_take_number(&found->text, digits, digits, &year);
    found->parts.day.year = ori_full_year(year, (size_t)digits);
    return is_there;
}

static bool take_epoch_seconds(match *found)
{
    time_cursor *text = &found->text;
    const char *start = text->at;
    (void)ori_take_byte(text, '-');
    uint32_t ignored;
    bool is_there = ori_take_fraction(text, &ignored);
    found->epoch_seconds = ori_text_between(start, text->at);
    return is_there;
}

static bool take_pattern(match *found, const char *pattern);

static bool take_directive(match *found, char directive)
{
    time_cursor *text = &found->text;
    time_parts *parts = &found->parts;
    switch (directive) {
    case 'Y':
        return take_year(found, 4);
    case 'y':
        return take_year(found, 2);
    case 'm':
        return take_field(text, 2, &parts->day.month);
    case 'd':
    case 'e':
        return take_field(text, 2, &parts->day.day);
    case 'j':
        return take_field(text, 3, &found->day_of_year) && found->day_of_year > 0;
    case 'b':
    case 'B':
    case 'h':
        return ori_take_month_name(text, &parts->day.month);
    case 'a':
    case 'A':
        return ori_take_weekday_name(text);
    case 'H':
    case 'k':
        return take_field(text, 2, &parts->hour);
    case 'I':
    case 'l':
        found->has_half_day_hour = true;
        return take_field(text, 2, &parts->hour) && parts->hour >= 1 && parts->hour <= 12;
    case 'M':
        return take_field(text, 2, &parts->minute);
    case 'S':
        return take_field(text, 2, &parts->second);
    case 'f':
        return ori_take_fraction(text, &parts->millisecond);
    case 'p':
        found->is_afternoon = ori_take_letters(text, "pm", 2);
        return found->is_afternoon || ori_take_letters(text, "am", 2);
    case 'z':
    case 'Z':
        parts->has_offset = true;
        return ori_take_offset(text, &parts->offset_ms);
    case 's':
        return take_epoch_seconds(found);
    case 'F':
        return take_pattern(found, "%Y-%m-%d");
    case 'T':
    case 'X':
        return take_pattern(found, "%H:%M:%S");
    case 'D':
    case 'x':
        return take_pattern(found, "%m/%d/%y");
    case 'R':
        return take_pattern(found, "%H:%M");
    case 'r':
        return take_pattern(found, "%I:%M:%S %p");
    case 'c':
        return take_pattern(found, "%a %b %e %T %Y");
    case 'n':
    case 't':
        return take_pattern(found, " ");
    default:
        return ori_take_byte(text, '%');
    }
}

static bool take_pattern(match *found, const char *pattern)
{
    for (const char *at = pattern; *at != '\0'; at++) {
        if (ori_is_blank(*at)) {
            ori_skip_blanks(&found->text);
        } else if (*at == '%') {
            at = directive_of(at);
            if (!take_directive(found, *at)) {
                return false;
            }
        } else if (!ori_take_byte(&found->text, *at)) {
            /* Many programs leave out a fraction that is zero. */
            if (strncmp(at, ".%f", 3) != 0) {
                return false;
            }
            at += 2;
        }
    }
    return true;
}

static bool instant_of_epoch_seconds(const match *found, int64_t *instant_ms)
{
    decimal seconds;
    int64_t fraction_ms = found->parts.millisecond;
    return ori_split_decimal(found->epoch_seconds, &seconds) &&
           ori_floor_decimal(&seconds, 3, instant_ms) &&
           !__builtin_add_overflow(*instant_ms, seconds.is_negative ? -fraction_ms : fraction_ms,
                                   instant_ms);
}

bool ori_match_time_pattern(const char *pattern, oriel_text text, time_zone *zone,
                            int64_t *instant_ms)
{
    match found = {.text = {text.bytes, text.bytes + text.length}, .parts.day = {1970, 1, 1}};
    if (!take_pattern(&found, pattern) || found.text.at != found.text.end) {
        return false;
    }
    if (found.epoch_seconds.length > 0) {
        return instant_of_epoch_seconds(&found, instant_ms);
    }
    time_parts *parts = &found.parts;
    /* With %H and %p, 1 PM still means 13. */
    if (found.has_half_day_hour || (found.is_afternoon && parts->hour < 12)) {
        parts->hour = parts->hour % 12 + (found.is_afternoon ? 12 : 0);
    }
    if (found.day_of_year > 0) {
        int32_t year = parts->day.year;
        parts->day = ori_date_of_days(ori_days_of_date((date){year, 1, 1}) + found.day_of_year - 1);
        if (parts->day.year != year) {
            return false;
        }
    }
    return ori_instant_of_parts(parts, zone, instant_ms);
}
