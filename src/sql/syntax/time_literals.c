/* Literals of dates, times, timestamps and intervals. */
#include "io/text.h"
#include "io/time/time_parts.h"
#include "sql/moment.h"
#include "sql/syntax/special_forms.h"
#include "sql/syntax/time_units.h"

/* What stands between the quotes of a string, less the spaces around it. */
static time_cursor inside(oriel_text string)
{
    const oriel_text text = ori_trim_blanks((oriel_text){string.bytes + 1, string.length - 2});
    return (time_cursor){text.bytes, text.bytes + text.length};
}

/* ---- Points in time ---- */

static bool take_date(time_cursor *text, moment *when)
{
    uint32_t year;
    date day;
    if (!ori_take_number(text, 1, 4, &year) || !ori_take_byte(text, '-') ||
        !ori_take_number(text, 1, 2, &day.month) || !ori_take_byte(text, '-') ||
        !ori_take_number(text, 1, 2, &day.day)) {
        return false;
    }
    day.year = (int32_t)year;
    when->ms = ori_days_of_date(day) * DAY_MS;
    return year > 0 && ori_date_exists(day);
}

/* Adds the time of day to `when`. */
static bool take_time(time_cursor *text, moment *when, int32_t *places)
{
    uint32_t hour;
    uint32_t minute;
    uint32_t second;
    if (!ori_take_number(text, 1, 2, &hour) || !ori_take_byte(text, ':') ||
        !ori_take_number(text, 1, 2, &minute) || !ori_take_byte(text, ':') ||
        !ori_take_number(text, 1, 2, &second)) {
        return false;
    }
    uint32_t nanos = 0;
    if (ori_take_byte(text, '.')) {
        *places = ori_take_nanos(text, 9, &nanos);
        while (text->at < text->end && ori_is_digit(*text->at)) {
            text->at++;
        }
    }
    when->ms += hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS + nanos / NANOS_IN_MS;
    when->nanos = (int32_t)(nanos % NANOS_IN_MS);
    return hour < 24 && minute < 60 && second < 60;
}

/* point: ( DATE | TIME | TIMESTAMP [WITH LOCAL TIME ZONE] ) string. Flink reads the last in UTC. */
static syntax *parse_point(parser *p, oriel_type kind)
{
    const char *start = here(p);
    advance(p);
    if (kind == ORIEL_TIMESTAMP && accept(p, "WITH")) {
        expect(p, "LOCAL");
        expect(p, "TIME");
        expect(p, "ZONE");
        kind = TYPE_TIMESTAMP_LTZ;
    }
    const place where = p->current.where;
    if (ori_string_rule(p) == NULL) {
        return NULL;
    }
    time_cursor text = inside(where.text);
    data_type type = {.kind = kind};
    moment when = {0};
    int32_t places = 0;
    bool is_read = kind == TYPE_TIME ? take_time(&text, &when, &places) : take_date(&text, &when);
    if (is_read && ori_is_timestamp(type) && ori_take_byte(&text, ' ')) {
        is_read = take_time(&text, &when, &type.precision);
    }
    int64_t value = kind == TYPE_DATE ? when.ms / DAY_MS : when.ms;
    if (!is_read || text.at != text.end) {
        refuse(p, where, "expected %s",
               kind == TYPE_DATE   ? "a date that exists, written as '2026-01-31'"
               : kind == TYPE_TIME ? "a time of day, written as '23:59:00'"
                                   : "a time that exists, written as '2026-01-31 23:59:00.000'");
    } else if (ori_is_timestamp(type) && !ori_ticks_of(type, when, &value)) {
        refuse(p, where, BEYOND_NANOSECONDS);
    }
    return literal(p, type, oriel_int64_value(value), start);
}

/* ---- Intervals ---- */

static const struct interval_field {
    const char *singular;
    const char *plural;
    time_unit unit;
    char separator; /* before it, where it is not the first */
    uint32_t limit; /* there */
    const char *example;
} fields[] = {
    {"YEAR", "YEARS", UNIT_YEAR, 0, 0, "1"},
    {"MONTH", "MONTHS", UNIT_MONTH, '-', 12, "11"},
    {"DAY", "DAYS", UNIT_DAY, 0, 0, "1"},
    {"HOUR", "HOURS", UNIT_HOUR, ' ', 24, "23"},
    {"MINUTE", "MINUTES", UNIT_MINUTE, ':', 60, "59"},
    {"SECOND", "SECONDS", UNIT_SECOND, ':', 60, "59"},
    /* Flink 2.2 forgets to scale these two, so that a week is an hour and a quarter a month. */
    {"WEEK", "WEEKS", UNIT_HOUR, 0, 0, "1"},
    {"QUARTER", "QUARTERS", UNIT_MONTH, 0, 0, "1"},
};

enum {
    MOST_LEADING_DIGITS = 10
};

typedef struct qualifier {
    const struct interval_field *first;
    const struct interval_field *last;
    int32_t digits; /* of the first field */
    int32_t places; /* of the seconds */
} qualifier;

static bool accept_field(parser *p, const struct interval_field *field)
{
    return accept(p, field->singular) || accept(p, field->plural);
}

static const struct interval_field *parse_last_field(parser *p, const struct interval_field *first)
{
    for (const struct interval_field *field = first + 1;
         field < fields + ORI_COUNT(fields) && field->separator != 0; field++) {
        if (accept_field(p, field)) {
            return field;
        }
    }
    refuse_token(p, "a smaller unit, as in YEAR TO MONTH or DAY TO SECOND");
    return first;
}

/* qualifier: field [ "(" digits [ "," places ] ")" ] [ TO field [ "(" places ")" ] ] */
static qualifier parse_qualifier(parser *p)
{
    qualifier range = {fields, fields, .digits = 2, .places = 6};
    while (!accept_field(p, range.first)) {
        if (range.first == &fields[ORI_COUNT(fields) - 1]) {
            refuse_token(p, "YEAR, MONTH, DAY, HOUR, MINUTE or SECOND, as in '0.5' SECOND");
            break;
        }
        range.first++;
    }
    if (accept(p, "(")) {
        range.digits = ori_count_rule(p, "a precision", 1, MOST_LEADING_DIGITS);
        if (range.first->unit == UNIT_SECOND && accept(p, ",")) {
            range.places = ori_count_rule(p, "a precision", 1, 9);
        }
        expect(p, ")");
    }
    range.last = accept(p, "TO") ? parse_last_field(p, range.first) : range.first;
    if (range.last != range.first && range.last->unit == UNIT_SECOND && accept(p, "(")) {
        range.places = ori_count_rule(p, "a precision", 1, 9);
        expect(p, ")");
    }
    return range;
}

/* `digits` is what the first field needs. The length means nothing if they are too many. */
static bool read_interval(time_cursor text, qualifier range, int64_t *length, size_t *digits)
{
    const bool is_negative = ori_take_byte(&text, '-');
    (void)(is_negative || ori_take_byte(&text, '+'));
    const char *first_digit = text.at;
    int64_t sum = 0;
    for (*digits = 0; text.at < text.end && ori_is_digit(*text.at); text.at++) {
        *digits += sum > 0 || *text.at != '0';
        sum = *digits > MOST_LEADING_DIGITS ? sum : sum * 10 + (*text.at - '0');
    }
    bool is_read = text.at > first_digit;
    sum *= ori_unit_length(range.first->unit);
    for (const struct interval_field *field = range.first + 1; field <= range.last; field++) {
        uint32_t number = 0;
        is_read = is_read && ori_take_byte(&text, field->separator) &&
                  ori_take_number(&text, 1, 2, &number) && number < field->limit;
        sum += number * ori_unit_length(field->unit);
    }
    if (range.last->unit == UNIT_SECOND && ori_take_byte(&text, '.')) {
        uint32_t nanos;
        is_read &= ori_take_nanos(&text, range.places, &nanos) > 0;
        sum += nanos / NANOS_IN_MS;
    }
    *length = is_negative ? -sum : sum;
    return is_read && text.at == text.end;
}

static void refuse_interval(parser *p, place where, qualifier range)
{
    char example[sizeof "1 23:59:59"];
    char *end = stpcpy(example, range.first->example);
    for (const struct interval_field *field = range.first + 1; field <= range.last; field++) {
        *end++ = field->separator;
        end = stpcpy(end, field->example);
    }
    if (range.last->unit == UNIT_SECOND) {
        refuse(p, where, "expected an interval such as '%s.5', with at most %d places", example,
               range.places);
    } else {
        refuse(p, where, "expected an interval such as '%s', in whole numbers", example);
    }
}

static int64_t interval_length(parser *p, place where, qualifier range)
{
    int64_t length;
    size_t digits;
    if (!read_interval(inside(where.text), range, &length, &digits)) {
        refuse_interval(p, where, range);
    } else if (digits > MOST_LEADING_DIGITS ||
               (ori_unit_counts_months(range.first->unit) && length != (int32_t)length)) {
        refuse(p, where, "this interval is too long");
    } else if (digits > (size_t)range.digits) {
        refuse(p, where, "%s takes %d digit%s here; write %s(%zu)", range.first->singular,
               range.digits, range.digits == 1 ? "" : "s", range.first->singular, digits);
    }
    return length;
}

/* interval: INTERVAL [ "-" | "+" ] ( string | sum ) qualifier */
static syntax *parse_interval(parser *p)
{
    const char *start = here(p);
    advance(p);
    const int64_t sign = accept(p, "-") ? -1 : 1;
    (void)(sign < 0 || accept(p, "+"));
    const token amount = p->current;
    const syntax *factor = NULL;
    if (amount.kind == TOKEN_STRING) {
        advance(p);
    } else {
        factor = ori_sum_rule(p);
    }
    const qualifier range = parse_qualifier(p);
    const time_unit unit = range.first->unit;
    const int64_t length = amount.kind == TOKEN_STRING ? interval_length(p, amount.where, range)
                                                       : ori_unit_length(unit);
    const oriel_type kind = ori_unit_counts_months(unit) ? TYPE_MONTH_INTERVAL : TYPE_DAY_INTERVAL;
    syntax *interval = literal(p, ori_plain_type(kind), oriel_int64_value(sign * length), start);
    return factor == NULL ? interval : binary(p, "*", interval, factor, start);
}

static bool next_is_string(const parser *p)
{
    lexer ahead = p->input;
    token next;
    return ori_lexer_next(&ahead, &next, NULL) == ORIEL_OK && next.kind == TOKEN_STRING;
}

syntax *ori_time_literal_rule(parser *p)
{
    if (at(p, "INTERVAL") && !next_is(p, ",") && !next_is(p, "FROM")) {
        return parse_interval(p);
    }
    const oriel_type kind = at(p, "DATE")        ? TYPE_DATE
                            : at(p, "TIME")      ? TYPE_TIME
                            : at(p, "TIMESTAMP") ? ORIEL_TIMESTAMP
                                                 : ORIEL_NULL;
    bool is_literal = kind != ORIEL_NULL &&
                      (next_is_string(p) || (kind == ORIEL_TIMESTAMP && next_is(p, "WITH")));
    return is_literal ? parse_point(p, kind) : NULL;
}
