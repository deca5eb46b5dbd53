#include "io/time_format.h"

#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "base/value.h"
#include "io/number.h"
#include "io/numbers/decimal.h"
#include "io/numbers/digit_column.h"
#include "io/numbers/written_number.h"
#include "io/spaces.h"
#include "io/time/time_parts.h"
#include "io/time/time_pattern.h"
#include "io/time/written_time.h"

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
    if (strcmp(spelling, "excel") == 0) {
        format->spelling = SPELLING_SHEET_DAYS;
        return ORIEL_OK;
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
    } else if (format->spelling == SPELLING_SHEET_DAYS) {
        (void)snprintf(out.text, sizeof out.text,
                       "a spreadsheet's number of days, such as 46053.5");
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

/* 1767225601,598 or 1,767,225,601, but not 1,234. */
static bool parse_written_epoch(oriel_text text, int scale, int64_t *instant_ms)
{
    const written_number number = ori_read_written_number(text);
    const oriel_value value =
        number.with_point.type != ORIEL_NULL ? number.with_point : number.with_comma;
    if (!ori_is_digit(text.bytes[0]) || value.type == ORIEL_NULL || ori_depends_on_mark(&number)) {
        return false;
    }
    char plain[NUMBER_TEXT_SIZE];
    const char *end = value.type == ORIEL_INT64 ? ori_print_integer(plain, value.integer)
                                                : ori_print_double(plain, value.real);
    decimal parts;
    return ori_split_decimal(ori_text_between(plain, end), &parts) &&
           ori_floor_decimal(&parts, scale, instant_ms);
}

/*
 * Days since 1899-12-30. Before March 1900 spreadsheets disagree. A fraction with few digits cannot
 * tell milliseconds apart, and 46053.33333 is meant for 08:00, not for just before it.
 */
static bool parse_sheet_days(oriel_text text, time_zone *zone, int64_t *instant_ms)
{
    enum {
        FIRST_DAY = 61,
        END_DAY = 2958466,
        DIGITS_FOR_MS = 8,
    };
    const written_number number = ori_read_written_number(text);
    const bool has_comma = memchr(text.bytes, ',', text.length) != NULL;
    const oriel_value value = has_comma ? number.with_comma : number.with_point;
    const double days = value.type == ORIEL_NULL ? 0 : ori_value_real(&value);
    if (!(days >= FIRST_DAY && days < END_DAY)) {
        return false;
    }
    const char *mark = memchr(text.bytes, has_comma ? ',' : '.', text.length);
    const int64_t step_ms =
        mark != NULL && text.bytes + text.length - mark > DIGITS_FOR_MS ? 1 : 1000;
    const int64_t wall_ms =
        llround((days - SHEET_DAY_OF_1970) * ((double)DAY_MS / (double)step_ms)) * step_ms;
    *instant_ms = ori_time_zone_to_instant(zone, wall_ms);
    return true;
}

bool ori_is_rounded_epoch(oriel_text text)
{
    /* A digit, a mark, at most five digits, and E+dd. */
    text = ori_trim_spaces(text);
    const char *end = text.bytes + text.length;
    return text.length >= 5 && text.length <= 11 && end[-4] == 'E' && end[-3] == '+' &&
           ori_is_digit(text.bytes[0]) && (end[-2] != '0' || end[-1] >= '9');
}

static bool parse_date(time_format *format, oriel_text text, int64_t *instant_ms)
{
    time_parts parts;
    return parse_iso(text, &format->zone, instant_ms) ||
           (ori_read_written_time(text, format->orders, &parts) &&
            ori_instant_of_parts(&parts, &format->zone, instant_ms));
}

bool ori_parse_time(time_format *format, oriel_text text, int64_t *instant_ms)
{
    text = ori_trim_spaces(text);
    if (text.length == 0) {
        return false;
    }
    if (format->spelling == SPELLING_PATTERN) {
        return ori_match_time_pattern(format->pattern, text, &format->zone, instant_ms);
    }
    if (format->spelling == SPELLING_SHEET_DAYS) {
        return parse_sheet_days(text, &format->zone, instant_ms);
    }
    if (ori_is_rounded_epoch(text)) {
        return false;
    }
    decimal number;
    if (ori_split_decimal(text, &number)) {
        return ori_floor_decimal(&number, UNITS[format->spelling].scale, instant_ms);
    }
    return (format->spelling == SPELLING_AUTOMATIC && parse_date(format, text, instant_ms)) ||
           parse_written_epoch(text, UNITS[format->spelling].scale, instant_ms);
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

/* Neighbouring rows mostly have the same date and offset, so the last of each is remembered. */
typedef struct iso_memo {
    uint64_t date_words[2]; /* the first 11 bytes, in two words that overlap */
    int64_t midnight_ms;
    uint64_t offset_word;
    int64_t offset_ms;
} iso_memo;

static bool remember_date(iso_memo *memo, const char *iso)
{
    time_cursor text = {iso, iso + 10};
    date day;
    if (!take_date(&text, &day) || text.at != text.end || !ori_date_exists(day) ||
        (iso[10] != 'T' && iso[10] != ' ')) {
        return false;
    }
    memo->date_words[0] = ori_load_word(iso);
    memo->date_words[1] = ori_load_word(iso + 3);
    memo->midnight_ms = ori_days_of_date(day) * DAY_MS;
    return true;
}

static bool remember_offset(iso_memo *memo, time_cursor text, uint64_t word)
{
    int64_t offset_ms;
    ori_skip_blanks(&text);
    if (!ori_take_offset(&text, &offset_ms) || text.at != text.end) {
        return false;
    }
    memo->offset_word = word;
    memo->offset_ms = offset_ms;
    return true;
}

static iso_memo new_iso_memo(void)
{
    const char *epoch = "1970-01-01T";
    return (iso_memo){{ori_load_word(epoch), ori_load_word(epoch + 3)}, .midnight_ms = 0};
}

/* Moves past a fraction, if there is one. */
static ORI_ALWAYS_INLINE uint32_t take_milliseconds(time_cursor *text)
{
    if (text->end - text->at < 2 || (*text->at != '.' && *text->at != ',') ||
        !ori_is_digit(text->at[1])) {
        return 0;
    }
    const char *first = text->at + 1;
    size_t count = ori_min_size(ori_quick_digit_count(first), (size_t)(text->end - first));
    text->at = first + count;
    uint32_t digits = (uint32_t)ori_load_digits(first) & (count > 2    ? 0xffffff
                                                          : count == 2 ? 0xffff
                                                                       : 0xff);
    return (digits & 0xff) * 100 + (digits >> 8 & 0xff) * 10 + (digits >> 16);
}

/* yyyy-mm-dd hh:mm:ss[.fff][offset] */
static ORI_ALWAYS_INLINE bool quick_iso(iso_memo *memo, oriel_text iso, time_zone *zone,
                                        int64_t *instant_ms)
{
    bool is_same_date = ori_load_word(iso.bytes) == memo->date_words[0] &&
                        ori_load_word(iso.bytes + 3) == memo->date_words[1];
    uint64_t clock;
    if (!(is_same_date || remember_date(memo, iso.bytes)) ||
        !match_shape(iso.bytes + 11, "00:00:00", &clock)) {
        return false;
    }
    time_cursor rest = {iso.bytes + 19, iso.bytes + iso.length};
    time_parts parts = {.hour = pair_at(clock, 0),
                        .minute = pair_at(clock, 3),
                        .second = pair_at(clock, 6),
                        .millisecond = take_milliseconds(&rest)};
    int64_t wall_ms;
    size_t offset_length = (size_t)(rest.end - rest.at);
    if (!ori_time_of_day(&parts, &wall_ms) || offset_length > 7) {
        return false;
    }
    wall_ms += memo->midnight_ms;
    if (offset_length == 0) {
        *instant_ms = zone->rules == NULL ? wall_ms - zone->offset_ms
                                          : ori_time_zone_to_instant(zone, wall_ms);
        return true;
    }
    uint64_t word = ori_load_word(rest.at) << (64 - 8 * offset_length) | offset_length;
    if (word != memo->offset_word && !remember_offset(memo, rest, word)) {
        return false;
    }
    *instant_ms = wall_ms - memo->offset_ms;
    return true;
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

/* Whether all the texts are whole numbers that can be read at once. */
static bool quick_epoch_column(const oriel_text *texts, size_t count, int scale,
                               int64_t *instants_ms)
{
    uint64_t first;
    if (count == 0 || !ori_quick_digits(texts[0].bytes, texts[0].length, &first) ||
        !ori_read_digit_column(ori_instruction_set(), texts, count, instants_ms)) {
        return false;
    }
    bool overflows = false;
    for (size_t i = 0; scale == 3 && i < count; i++) {
        overflows |= __builtin_mul_overflow(instants_ms[i], 1000, &instants_ms[i]);
    }
    for (size_t i = 0; scale == -3 && i < count; i++) {
        instants_ms[i] /= 1000;
    }
    return !overflows;
}

size_t ori_parse_padded_times(time_format *format, const oriel_text *texts, size_t count,
                              int64_t *instants_ms)
{
    bool takes_iso = format->spelling == SPELLING_AUTOMATIC;
    bool takes_numbers = format->spelling <= SPELLING_NANOSECONDS;
    int scale = takes_numbers ? UNITS[format->spelling].scale : 0;
    /* Nanoseconds have too many digits for it. */
    if (takes_numbers && scale >= -3 && quick_epoch_column(texts, count, scale, instants_ms)) {
        return count;
    }
    iso_memo memo = new_iso_memo();
    for (size_t i = 0; i < count; i++) {
        oriel_text text = texts[i];
        bool is_read = text.length >= 19 && takes_iso
                           ? quick_iso(&memo, text, &format->zone, &instants_ms[i])
                           : takes_numbers && quick_epoch(text, scale, &instants_ms[i]);
        if (ORI_UNLIKELY(!is_read) && !ori_parse_time(format, text, &instants_ms[i])) {
            return i;
        }
    }
    return count;
}
