#include "io/time_format.h"

#include <stdio.h>

#include "base/error.h"
#include "io/decimal.h"
#include "io/number.h"
#include "io/text.h"
#include "io/time_parts.h"
#include "io/time_pattern.h"

/* What a bare number counts. One of the unit is 10^scale milliseconds. */
static const struct unit {
    const char *symbol;
    const char *name;
    int scale;
} UNITS[] = {
    [SPELLING_AUTOMATIC] = {NULL, "milliseconds", 0},
    [SPELLING_SECONDS] = {"s", "seconds", 3},
    [SPELLING_MILLISECONDS] = {"ms", "milliseconds", 0},
    [SPELLING_MICROSECONDS] = {"us", "microseconds", -3},
    [SPELLING_NANOSECONDS] = {"ns", "nanoseconds", -6},
};

oriel_status ori_time_format_init(time_format *format, const char *spelling, const time_zone *zone,
                                  oriel_error *err)
{
    *format = (time_format){.zone = zone != NULL ? *zone : (time_zone){0}};
    if (spelling == NULL) {
        return ORIEL_OK;
    }
    for (time_spelling unit = SPELLING_SECONDS; unit <= SPELLING_NANOSECONDS; unit++) {
        if (strcmp(spelling, UNITS[unit].symbol) == 0) {
            format->spelling = unit;
            return ORIEL_OK;
        }
    }
    ORI_TRY(ori_check_time_pattern(spelling, err));
    format->spelling = SPELLING_PATTERN;
    format->pattern = spelling;
    return ORIEL_OK;
}

time_expectation ori_time_format_expectation(const time_format *format)
{
    time_expectation out;
    if (format->spelling == SPELLING_PATTERN) {
        (void)snprintf(out.text, sizeof out.text, "a time in the format %s",
                       ori_quote_string(format->pattern).text);
    } else {
        bool is_automatic = format->spelling == SPELLING_AUTOMATIC;
        (void)snprintf(out.text, sizeof out.text, "%s%s since 1970",
                       is_automatic ? "a time such as 2026-01-31 23:59:59, or " : "",
                       UNITS[format->spelling].name);
    }
    return out;
}

/* ---- Reading any spelling ---- */

/* yyyy-mm-dd, yyyy/mm/dd or yyyymmdd */
static bool take_date(time_cursor *text, date *day)
{
    uint32_t year;
    if (!ori_take_number(text, 4, 4, &year)) {
        return false;
    }
    day->year = (int32_t)year;
    if (ori_take_byte(text, '-') || ori_take_byte(text, '/')) {
        char separator = text->at[-1];
        return ori_take_number(text, 1, 2, &day->month) && ori_take_byte(text, separator) &&
               ori_take_number(text, 1, 2, &day->day);
    }
    return ori_take_number(text, 2, 2, &day->month) && ori_take_number(text, 2, 2, &day->day);
}

static inline bool take_optional_fraction(time_cursor *text, time_parts *parts)
{
    bool has_point = ori_take_byte(text, '.') || ori_take_byte(text, ',');
    return !has_point || ori_take_fraction(text, &parts->millisecond);
}

/* hh:mm[:ss[.fff]] or hhmm[ss[.fff]] */
static bool take_clock(time_cursor *text, time_parts *parts)
{
    if (!ori_take_number(text, 1, 2, &parts->hour)) {
        return false;
    }
    bool has_colons = ori_take_byte(text, ':');
    if (!ori_take_number(text, 2, 2, &parts->minute)) {
        return false;
    }
    bool has_seconds =
        has_colons ? ori_take_byte(text, ':') : text->at < text->end && ori_is_digit(*text->at);
    return !has_seconds ||
           (ori_take_number(text, 2, 2, &parts->second) && take_optional_fraction(text, parts));
}

static bool parse_iso(oriel_text iso, time_zone *zone, int64_t *instant_ms)
{
    time_cursor text = {iso.bytes, iso.bytes + iso.length};
    time_parts parts = {0};
    if (!take_date(&text, &parts.day)) {
        return false;
    }
    if (text.at < text.end) {
        bool is_separated = ori_take_letters(&text, "t", 1) || ori_take_byte(&text, ' ');
        if (!is_separated || !take_clock(&text, &parts)) {
            return false;
        }
        ori_skip_blanks(&text);
        parts.has_offset = text.at < text.end;
    }
    if (parts.has_offset && (!ori_take_offset(&text, &parts.offset_ms) || text.at != text.end)) {
        return false;
    }
    return ori_instant_of_parts(&parts, zone, instant_ms);
}

bool ori_parse_time(time_format *format, oriel_text text, int64_t *instant_ms)
{
    text = ori_trim_blanks(text);
    if (text.length == 0) {
        return false;
    }
    if (format->spelling == SPELLING_PATTERN) {
        return ori_match_time_pattern(format->pattern, text, &format->zone, instant_ms);
    }
    decimal number;
    if (ori_split_decimal(text, &number)) {
        return ori_floor_decimal(&number, UNITS[format->spelling].scale, instant_ms);
    }
    return format->spelling == SPELLING_AUTOMATIC && parse_iso(text, &format->zone, instant_ms);
}

/* ---- Reading the usual spellings quickly. What these decline goes to ori_parse_time. ---- */

/* Matches eight bytes to a shape such as "00:00:00". Byte i of `pairs` is then the number that the
 * digits at i and i + 1 spell. */
static ORI_ALWAYS_INLINE bool match_shape(const char *at, const char *shape, uint64_t *pairs)
{
    uint64_t digits = ori_load_word(at) ^ ori_load_word(shape);
    uint64_t is_literal = ori_mark_above_nine(ori_load_digits(shape)) >> 7;
    *pairs = digits * 10 + (digits >> 8);
    return (ori_mark_above_nine(digits) | (digits & is_literal * 0xff)) == 0;
}

static inline uint32_t pair_at(uint64_t pairs, int index)
{
    return (uint32_t)(pairs >> 8 * index) & 0xff;
}

/* yyyy-mm-dd hh:mm:ss[.fff][offset] */
static ORI_ALWAYS_INLINE bool quick_iso(oriel_text iso, time_zone *zone, int64_t *instant_ms)
{
    uint64_t century;
    uint64_t day;
    uint64_t clock;
    if (!match_shape(iso.bytes, "0000-00-", &century) ||
        !match_shape(iso.bytes + 2, "00-00-00", &day) ||
        (iso.bytes[10] != 'T' && iso.bytes[10] != ' ') ||
        !match_shape(iso.bytes + 11, "00:00:00", &clock)) {
        return false;
    }
    time_parts parts = {
        .day = {(int32_t)(pair_at(century, 0) * 100 + pair_at(day, 0)), pair_at(day, 3),
                pair_at(day, 6)},
        .hour = pair_at(clock, 0),
        .minute = pair_at(clock, 3),
        .second = pair_at(clock, 6),
    };
    time_cursor rest = {iso.bytes + 19, iso.bytes + iso.length};
    if (!take_optional_fraction(&rest, &parts)) {
        return false;
    }
    parts.has_offset = rest.at < rest.end;
    if (parts.has_offset && !ori_take_byte(&rest, 'Z') &&
        !ori_take_offset(&rest, &parts.offset_ms)) {
        return false;
    }
    return rest.at == rest.end && ori_instant_of_parts(&parts, zone, instant_ms);
}

/* digits[.digits] */
static ORI_ALWAYS_INLINE bool quick_epoch(oriel_text text, int scale, int64_t *instant_ms)
{
    fixed_point number = {0};
    if (!ori_quick_digits(text.bytes, text.length, &number.digits) &&
        !ori_quick_fixed_point(text, &number)) {
        return false;
    }
    int shift = scale - (int)number.places;
    if (shift >= 0) {
        return !__builtin_mul_overflow(number.digits, ori_power_of_ten((size_t)shift), instant_ms);
    }
    if (shift < -18) {
        return false;
    }
    *instant_ms = (int64_t)(number.digits / ori_power_of_ten((size_t)-shift));
    return true;
}

size_t ori_parse_padded_times(time_format *format, const oriel_text *texts, size_t count,
                              int64_t *instants_ms)
{
    bool takes_iso = format->spelling == SPELLING_AUTOMATIC;
    bool takes_numbers = format->spelling != SPELLING_PATTERN;
    int scale = takes_numbers ? UNITS[format->spelling].scale : 0;
    for (size_t i = 0; i < count; i++) {
        oriel_text text = texts[i];
        bool is_read = text.length >= 19 && takes_iso
                           ? quick_iso(text, &format->zone, &instants_ms[i])
                           : takes_numbers && quick_epoch(text, scale, &instants_ms[i]);
        if (ORI_UNLIKELY(!is_read) && !ori_parse_time(format, text, &instants_ms[i])) {
            return i;
        }
    }
    return count;
}

/* ---- Printing ---- */

/* Fills a shape such as "00:00:00" with three numbers below 100. */
static void print_three_pairs(char *out, const char *shape, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t pairs = a | b << 24 | c << 48;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f00000f00000f;
    ori_store_word(out, ori_load_word(shape) | tens | (pairs - 10 * tens) << 8);
}

/* All of the year but its last two digits. */
static char *print_century(char *out, int32_t year)
{
    if (year < 0 || year > 9999) {
        *out++ = year < 0 ? '-' : '+';
    }
    int32_t century = (year < 0 ? -year : year) / 100;
    if (century > 99) {
        return ori_print_integer(out, century);
    }
    out[0] = (char)('0' + century / 10);
    out[1] = (char)('0' + century % 10);
    return out + 2;
}

char *ori_print_timestamp(char *out, int64_t time_ms)
{
    date day = ori_date_of_days(ori_floor_div(time_ms, DAY_MS));
    uint32_t of_day_ms = (uint32_t)ori_floor_mod(time_ms, DAY_MS);
    uint32_t seconds = of_day_ms / 1000;
    uint32_t millisecond = of_day_ms % 1000;

    out = print_century(out, day.year);
    uint32_t year = (uint32_t)(day.year < 0 ? -day.year : day.year) % 100;
    print_three_pairs(out, "00-00-00", year, day.month, day.day);
    out[8] = ' ';
    print_three_pairs(out + 9, "00:00:00", seconds / 3600, seconds / 60 % 60, seconds % 60);
    out[17] = '.';
    out[18] = (char)('0' + millisecond / 100);
    out[19] = (char)('0' + millisecond / 10 % 10);
    out[20] = (char)('0' + millisecond % 10);
    return out + 21;
}
