#include "values.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "io/number.h"
#include "io/text.h"
#include "sql/speller.h"

static const struct unit {
    const char *name;
    int64_t length_ms;
} units[] = {
    {"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}, {"d", 86400000}, {"w", 604800000},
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

/* One number and its unit. */
static bool take_term(const char **at, const char *end, int64_t *term_ms)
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
            bool fits = !__builtin_mul_overflow(number, units[i].length_ms, &number);
            *term_ms = number / scale;
            return fits && number % scale == 0;
        }
    }
    return false;
}

bool parse_duration(oriel_text text, int64_t *duration_ms)
{
    *duration_ms = 0;
    if (text.length == 0 || is_spelt(text, "0")) {
        return text.length > 0;
    }
    bool is_negative = text.bytes[0] == '-';
    const char *at = text.bytes + (is_negative || text.bytes[0] == '+');
    const char *end = text.bytes + text.length;
    do {
        int64_t term_ms;
        if (!take_term(&at, end, &term_ms) ||
            __builtin_add_overflow(*duration_ms, is_negative ? -term_ms : term_ms, duration_ms)) {
            return false;
        }
    } while (at < end);
    return true;
}

static oriel_status refuse(place where, const char *expected, const char *hint, oriel_error *err)
{
    return ori_fail_at(err, where, "expected %s, found %s%s", expected,
                       where.text.length > 0 ? ori_quote(where.text).text : "nothing", hint);
}

oriel_status read_duration(place where, duration_range range, int64_t *duration_ms,
                           oriel_error *err)
{
    if (!parse_duration(where.text, duration_ms)) {
        return refuse(where, "a duration such as 250ms, 10s, 5m, 2h, 1d or 1w", "", err);
    }
    if (range == LONGER_THAN_ZERO && *duration_ms <= 0) {
        return refuse(where, "a duration longer than 0", "", err);
    }
    if (range == ZERO_OR_LONGER && *duration_ms < 0) {
        return refuse(where, "a duration of 0 or longer", "", err);
    }
    return ORIEL_OK;
}

oriel_status read_row_count(place where, int64_t *count, oriel_error *err)
{
    oriel_value number = ori_parse_number(where.text);
    if (number.type != ORIEL_INT64 || number.integer < 1) {
        return refuse(where, "a number of rows, from 1 up", "", err);
    }
    *count = number.integer;
    return ORIEL_OK;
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
