#include "options/values.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/dates.h"
#include "io/number.h"
#include "io/text.h"
#include "sql/speller.h"

static const struct unit {
    const char *name;
    int64_t length;
    bool is_in_months; /* and not in milliseconds */
} units[] = {
    {"ms", 1, false},     {"s", SECOND_MS, false},  {"m", MINUTE_MS, false}, {"h", HOUR_MS, false},
    {"d", DAY_MS, false}, {"w", 7 * DAY_MS, false}, {"mo", 1, true},         {"y", 12, true},
};

static bool is_spelt(oriel_text text, const char *word)
{
    return ori_text_equals(text, ori_text_of(word));
}

/* Appends the digits at *at to *number, and multiplies *scale by ten for each. */
static bool take_digits(const char **at, const char *end, int64_t *number, int64_t *scale)
{
    const char *start = *at;
    for (; *at < end && isdigit((unsigned char)**at); ++*at) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **at - '0', number) ||
            (scale != NULL && __builtin_mul_overflow(*scale, 10, scale))) {
            return false;
        }
    }
    return *at > start;
}

/* Adds one number and its unit to the sum. */
static bool take_term(const char **at, const char *end, int64_t sign, oriel_interval *sum)
{
    int64_t number = 0;
    int64_t scale = 1;
    if (!take_digits(at, end, &number, NULL)) {
        return false;
    }
    if (*at < end && **at == '.') {
        ++*at;
        if (!take_digits(at, end, &number, &scale)) {
            return false;
        }
    }
    oriel_text unit = {*at, 0};
    for (; *at < end && isalpha((unsigned char)**at); ++*at) {
        unit.length++;
    }
    for (size_t i = 0; i < ORI_COUNT(units); i++) {
        if (is_spelt(unit, units[i].name)) {
            int64_t *part = units[i].is_in_months ? &sum->months : &sum->ms;
            return !__builtin_mul_overflow(number, units[i].length, &number) &&
                   number % scale == 0 &&
                   !__builtin_add_overflow(*part, sign * (number / scale), part);
        }
    }
    return false;
}

static bool parse_interval(oriel_text text, oriel_interval *length)
{
    *length = (oriel_interval){0};
    if (text.length == 0 || is_spelt(text, "0")) {
        return text.length > 0;
    }
    bool is_negative = text.bytes[0] == '-';
    const char *at = text.bytes + (is_negative || text.bytes[0] == '+');
    const char *end = text.bytes + text.length;
    do {
        if (!take_term(&at, end, is_negative ? -1 : 1, length)) {
            return false;
        }
    } while (at < end);
    return true;
}

bool parse_duration(oriel_text text, int64_t *duration_ms)
{
    oriel_interval length;
    const bool is_sound = parse_interval(text, &length) && length.months == 0;
    *duration_ms = length.ms;
    return is_sound;
}

static oriel_status refuse(place where, const char *expected, const char *hint, oriel_error *err)
{
    return ori_fail_at(err, where, "expected %s, found %s%s", expected,
                       where.text.length > 0 ? ori_quote(where.text).text : "nothing", hint);
}

/* Both parts have the same sign. */
static oriel_status check_range(place where, duration_range range, oriel_interval length,
                                oriel_error *err)
{
    if (range == LONGER_THAN_ZERO && length.months <= 0 && length.ms <= 0) {
        return refuse(where, "a duration longer than 0", "", err);
    }
    if (range == ZERO_OR_LONGER && (length.months < 0 || length.ms < 0)) {
        return refuse(where, "a duration of 0 or longer", "", err);
    }
    return ORIEL_OK;
}

oriel_status read_duration(place where, duration_range range, int64_t *duration_ms,
                           oriel_error *err)
{
    oriel_interval length;
    const bool is_interval = parse_interval(where.text, &length);
    *duration_ms = length.ms;
    if (!is_interval || length.months != 0) {
        return refuse(where, "a duration such as 250ms, 10s, 5m, 2h, 1d or 1w",
                      is_interval ? "; months and years have no fixed length" : "", err);
    }
    return check_range(where, range, length, err);
}

oriel_status read_interval(place where, duration_range range, oriel_interval *length,
                           oriel_error *err)
{
    return parse_interval(where.text, length)
               ? check_range(where, range, *length, err)
               : refuse(where, "a duration such as 250ms, 10s, 5m, 2h, 1d, 1w, 1mo or 1y", "", err);
}

oriel_status read_count(place where, const char *expected, int64_t *count, oriel_error *err)
{
    oriel_value number = ori_parse_number(where.text);
    if (number.type != ORIEL_INT64 || number.integer < 1) {
        return refuse(where, expected, "", err);
    }
    *count = number.integer;
    return ORIEL_OK;
}

oriel_status read_row_count(place where, int64_t *count, oriel_error *err)
{
    return read_count(where, "a number of rows, from 1 up", count, err);
}

oriel_status read_choice(place where, const char *const *choices, size_t *index, oriel_error *err)
{
    char word[sizeof(quoted)];
    (void)snprintf(word, sizeof word, "%.*s", (int)where.text.length, where.text.bytes);
    speller guess = {.word = word};
    char listed[128] = "";
    for (*index = 0; choices[*index] != NULL; ++*index) {
        const char *choice = choices[*index];
        if (is_spelt(where.text, choice)) {
            return ORIEL_OK;
        }
        ori_speller_offer(&guess, choice);
        const char *joint = *index == 0 ? "" : choices[*index + 1] == NULL ? " or " : ", ";
        size_t used = strlen(listed);
        (void)snprintf(listed + used, sizeof listed - used, "%s%s", joint, choice);
    }
    return refuse(where, listed, ori_speller_hint(&guess).text, err);
}

static oriel_status add_name(name_list *list, place where, pool *store, oriel_error *err)
{
    if (where.text.length == 0) {
        return refuse(where, "the name of a column", "", err);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (is_spelt(where.text, list->names[i])) {
            return ori_fail_at(err, where, "%s is named twice", ori_quote(where.text).text);
        }
    }
    list->places[list->count] = where;
    list->names[list->count] = ori_pool_string(store, where.text);
    return list->names[list->count++] == NULL ? ori_fail_nomem(err) : ORIEL_OK;
}

/* Leaves *at on the comma after the name, or at the end. */
static oriel_text take_name(const char **at)
{
    static const char blanks[] = " \t";
    const char *start = *at + strspn(*at, blanks);
    const char *closing = *start == '`' || *start == '"' ? strchr(start + 1, *start) : NULL;
    if (closing != NULL) {
        *at = closing + 1 + strspn(closing + 1, blanks);
        if (**at == ',' || **at == '\0') {
            return (oriel_text){start + 1, (size_t)(closing - start) - 1};
        }
    }
    *at = start + strcspn(start, ",");
    return ori_trim_blanks((oriel_text){start, (size_t)(*at - start)});
}

oriel_status read_names(const argument *given, pool *store, name_list *list, oriel_error *err)
{
    *list = (name_list){0};
    if (!is_given(given)) {
        return ORIEL_OK;
    }
    size_t most = given->text.length / 2 + 1;
    list->names = ori_pool_alloc(store, most * sizeof *list->names);
    list->places = ori_pool_alloc(store, most * sizeof *list->places);
    if (list->names == NULL || list->places == NULL) {
        return ori_fail_nomem(err);
    }
    const char *at = given->text.bytes;
    do {
        ORI_TRY(add_name(list, (place){given, take_name(&at)}, store, err));
    } while (*at++ == ',');
    return ORIEL_OK;
}

oriel_status allow_only(const argument *given, bool applies, const char *with, oriel_error *err)
{
    return is_given(given) && !applies ? wrong_call(err, "%s goes only with %s", given->name, with)
                                       : ORIEL_OK;
}

oriel_status read_optional_duration(const argument *given, duration_range range,
                                    int64_t *duration_ms, oriel_error *err)
{
    return is_given(given) ? read_duration(whole_of(given), range, duration_ms, err) : ORIEL_OK;
}

static oriel_status name_option(oriel_status status, const argument *given, oriel_error *err)
{
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", given->name);
    }
    return status;
}

oriel_status read_time_format(const argument *spelling, const argument *zone_name,
                              time_format *format, oriel_error *err)
{
    time_zone zone = {0};
    if (is_given(zone_name)) {
        ORI_TRY(name_option(ori_time_zone_find(zone_name->text.bytes, &zone, err), zone_name, err));
    }
    return name_option(ori_time_format_init(format, spelling->text.bytes, &zone, err), spelling,
                       err);
}
