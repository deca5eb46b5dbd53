/* The reading half of date_pattern.h. */
#include <ctype.h>
#include <strings.h>
#include <time.h>

#include "sql/functions/date_pattern.h"

typedef enum field {
    FIELD_YEAR,
    FIELD_WEEK_YEAR,
    FIELD_MONTH,
    FIELD_DAY,
    FIELD_DAY_OF_YEAR,
    FIELD_WEEKDAY,
    FIELD_HALF_DAY,
    FIELD_HOUR,
    FIELD_HOUR_OF_HALF,
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_NANOS,
    FIELD_OFFSET_MS,
    FIELD_COUNT,
} field;

typedef struct reading {
    time_cursor text;
    unsigned found; /* a bit for each field */
    int64_t values[FIELD_COUNT];
} reading;

static field field_of(char letter)
{
    static const char letters[] = "yuYMLdDEaHkKhmsSn";
    static const field fields[] = {
        FIELD_YEAR,  FIELD_YEAR,         FIELD_WEEK_YEAR,    FIELD_MONTH,    FIELD_MONTH,
        FIELD_DAY,   FIELD_DAY_OF_YEAR,  FIELD_WEEKDAY,      FIELD_HALF_DAY, FIELD_HOUR,
        FIELD_HOUR,  FIELD_HOUR_OF_HALF, FIELD_HOUR_OF_HALF, FIELD_MINUTE,   FIELD_SECOND,
        FIELD_NANOS, FIELD_NANOS};
    const char *found = strchr(letters, letter);
    return found == NULL ? FIELD_OFFSET_MS : fields[found - letters];
}

static reading start_reading(oriel_text text)
{
    return (reading){{text.bytes, text.bytes + text.length},
                     .values = {[FIELD_YEAR] = 1970, [FIELD_MONTH] = 1, [FIELD_DAY] = 1}};
}

static bool has(const reading *state, field which)
{
    return (state->found >> which & 1) != 0;
}

static void set(reading *state, field which, int64_t value)
{
    state->found |= 1U << which;
    state->values[which] = value;
}

static size_t count_digits(time_cursor text)
{
    size_t count = 0;
    while (text.at + count < text.end && ori_is_digit(text.at[count])) {
        count++;
    }
    return count;
}

/* The digits are there. A number that is too large for any field stays so. */
static int64_t take_digits(time_cursor *text, size_t count)
{
    int64_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = ori_min(number * 10 + (*text->at++ - '0'), INT32_MAX);
    }
    return number;
}

static bool take_word(time_cursor *text, char letter, size_t count, bool in_any_case,
                      int64_t *value)
{
    const bool is_month = field_of(letter) == FIELD_MONTH;
    const int64_t last = is_month ? 12 : letter == 'E' ? 6 : 1;
    for (*value = is_month; *value <= last; ++*value) {
        const oriel_text word = ori_pattern_word(letter, count, *value);
        if (word.length <= (size_t)(text->end - text->at) &&
            (in_any_case ? strncasecmp : strncmp)(text->at, word.bytes, word.length) == 0) {
            text->at += word.length;
            return true;
        }
    }
    return false;
}

/* A sign, and from `fewest` to `most` pairs of digits. */
static bool take_offset(time_cursor *text, int fewest, int most, bool has_colons,
                        int64_t *offset_ms)
{
    const int64_t sign = ori_take_byte(text, '-') ? -1 : ori_take_byte(text, '+');
    int count = 0;
    *offset_ms = 0;
    for (int64_t unit_ms = HOUR_MS; sign != 0 && count < most; count++, unit_ms /= 60) {
        time_cursor ahead = *text;
        uint32_t number;
        if ((count > 0 && has_colons && !ori_take_byte(&ahead, ':')) ||
            !ori_take_number(&ahead, 2, 2, &number) || number >= (count == 0 ? 24U : 60U)) {
            break;
        }
        *offset_ms += sign * number * unit_ms;
        *text = ahead;
    }
    return count >= fewest;
}

static int64_t clock_ms(const int64_t *values)
{
    return values[FIELD_HOUR] * HOUR_MS + values[FIELD_MINUTE] * MINUTE_MS +
           values[FIELD_SECOND] * SECOND_MS + values[FIELD_NANOS] / NANOS_IN_MS;
}

/* ---- As DateTimeFormatter ---- */

static bool is_year(char letter)
{
    return letter == 'y' || letter == 'u' || letter == 'Y';
}

static bool has_fixed_width(pattern_item item)
{
    return item.letter == 'S' ||
           (item.letter == 'D' ? item.count == 3 : item.count == 2 && item.letter != 'n');
}

/* A number of no fixed width leaves their digits to those of fixed width that follow it. */
static size_t digits_to_leave(const date_pattern *pattern, size_t index)
{
    size_t count = 0;
    while (++index < pattern->count && ori_pattern_item_is_number(pattern->items[index]) &&
           has_fixed_width(pattern->items[index])) {
        count += pattern->items[index].count;
    }
    return count;
}

static bool take_strict_number(const date_pattern *pattern, size_t index, time_cursor *text,
                               int64_t *value)
{
    const pattern_item item = pattern->items[index];
    size_t count = count_digits(*text);
    if (count < item.count) {
        return false;
    }
    const size_t spare = count - item.count;
    count = has_fixed_width(item) ? item.count
                                  : count - ori_min_size(spare, digits_to_leave(pattern, index));
    *value = take_digits(text, count);
    for (size_t i = count; item.letter == 'S' && i < 9; i++) {
        *value *= 10;
    }
    *value += is_year(item.letter) && item.count == 2 ? 2000 : 0;
    return !is_year(item.letter) || item.count < 4 || count == item.count;
}

static bool take_strict_offset(time_cursor *text, pattern_item item, int64_t *offset_ms)
{
    const bool is_plain = item.letter == 'Z' && item.count <= 3;
    const int count = is_plain ? 2 : item.count;
    *offset_ms = 0;
    return (item.letter != 'x' && !is_plain && ori_take_byte(text, 'Z')) ||
           take_offset(text, count == 1 ? 1 : 2, count > 3 ? 3 : 2, count == 3 || count == 5,
                       offset_ms);
}

static bool take_strict_item(const date_pattern *pattern, size_t index, reading *state)
{
    const pattern_item item = pattern->items[index];
    if (item.letter == '\0') {
        return ori_take_byte(&state->text, (char)item.count);
    }
    const field which = field_of(item.letter);
    int64_t value;
    if (which == FIELD_OFFSET_MS ? !take_strict_offset(&state->text, item, &value)
        : ori_pattern_item_is_number(item)
            ? !take_strict_number(pattern, index, &state->text, &value)
            : !take_word(&state->text, item.letter, item.count, false, &value)) {
        return false;
    }
    const bool is_in_range = item.letter == 'y'   ? value > 0
                             : item.letter == 'h' ? value <= 12
                             : item.letter == 'K' ? value < 12
                                                  : true;
    value = (item.letter == 'h' && value == 12) || (item.letter == 'k' && value == 24) ? 0 : value;
    const bool agrees = !has(state, which) || state->values[which] == value;
    set(state, which, value);
    return is_in_range && agrees;
}

/* Goes on to the bracket that ends this part, or to the end. */
static bool take_strict_part(const date_pattern *pattern, size_t *index, reading *state)
{
    bool matches = true;
    for (; *index < pattern->count && pattern->items[*index].letter != ']'; ++*index) {
        if (pattern->items[*index].letter == '[') {
            reading attempt = *state;
            ++*index;
            if (take_strict_part(pattern, index, &attempt)) {
                *state = attempt;
            }
        } else {
            matches = matches && take_strict_item(pattern, *index, state);
        }
    }
    return matches;
}

static bool resolve_clock(reading *state)
{
    int64_t *values = state->values;
    if (has(state, FIELD_HALF_DAY) && has(state, FIELD_HOUR_OF_HALF) && !has(state, FIELD_HOUR)) {
        set(state, FIELD_HOUR, values[FIELD_HALF_DAY] * 12 + values[FIELD_HOUR_OF_HALF]);
    }
    const bool is_in_its_half = !has(state, FIELD_HALF_DAY) || !has(state, FIELD_HOUR) ||
                                values[FIELD_HOUR] % 24 / 12 == values[FIELD_HALF_DAY];
    return is_in_its_half && values[FIELD_MINUTE] < 60 && values[FIELD_SECOND] < 60 &&
           values[FIELD_NANOS] < 1000000000 &&
           (values[FIELD_HOUR] < 24 || (clock_ms(values) == DAY_MS && values[FIELD_NANOS] == 0));
}

date_reading ori_parse_strictly(const date_pattern *pattern, oriel_text text, int64_t *wall_ms)
{
    reading state = start_reading(text);
    size_t index = 0;
    const int64_t *values = state.values;
    if (!take_strict_part(pattern, &index, &state) || state.text.at != state.text.end ||
        !resolve_clock(&state) || values[FIELD_YEAR] > 99999999) {
        return DATE_MISMATCH;
    }
    const int64_t year = values[FIELD_YEAR];
    const int64_t month = values[FIELD_MONTH];
    const int64_t day = values[FIELD_DAY];
    int64_t days = ori_days_within_month(year, month, day);
    int64_t time_ms = clock_ms(values);
    if (has(&state, FIELD_YEAR) && has(&state, FIELD_MONTH) && has(&state, FIELD_DAY)) {
        if (month < 1 || month > 12 || day < 1 || day > 31) {
            return DATE_MISMATCH;
        }
    } else if (has(&state, FIELD_YEAR) && has(&state, FIELD_DAY_OF_YEAR)) {
        days = ori_days_of(year, 1, values[FIELD_DAY_OF_YEAR]);
        if (ori_date_of_days(days).year != year) {
            return DATE_MISMATCH;
        }
    } else if (ori_date_exists((date){(int32_t)year, (uint32_t)month, (uint32_t)day})) {
        /* With no whole date, Java has no weekday to check and no day for 24:00 to end. */
        state.found &= ~(1U << FIELD_WEEKDAY);
        time_ms %= DAY_MS;
    } else {
        return DATE_IMPOSSIBLE;
    }
    *wall_ms = days * DAY_MS + time_ms;
    const bool agrees = !has(&state, FIELD_WEEKDAY) || ori_weekday(days) == values[FIELD_WEEKDAY];
    return agrees ? DATE_READ : DATE_MISMATCH;
}

/* ---- As SimpleDateFormat ---- */

/* A number that another follows directly has as many characters as its letter is repeated. */
static bool take_lenient_number(const date_pattern *pattern, size_t index, time_cursor *text,
                                int64_t *value)
{
    const pattern_item item = pattern->items[index];
    time_cursor digits = *text;
    if (index + 1 < pattern->count && ori_pattern_item_is_number(pattern->items[index + 1])) {
        if (text->end - text->at < item.count) {
            return false;
        }
        digits.end = text->at + item.count;
    }
    ori_skip_blanks(&digits);
    const bool is_negative = ori_take_byte(&digits, '-');
    const size_t count = count_digits(digits);
    *value = take_digits(&digits, count) * (is_negative ? -1 : 1);
    text->at = digits.at;
    if (is_year(item.letter) && item.count <= 2 && count == 2 && !is_negative) {
        /* Two digits name one of the hundred years that started 80 years ago. */
        const int64_t first = ori_date_of_days(time(NULL) / (DAY_MS / SECOND_MS)).year - 80;
        *value = first + ori_floor_mod(*value - first, 100);
    }
    return count > 0;
}

static date_reading take_lenient_offset(time_cursor *text, pattern_item item, int64_t *offset_ms)
{
    *offset_ms = 0;
    bool is_read;
    if (item.letter == 'X') {
        const int pairs = item.count == 1 ? 1 : 2;
        is_read =
            ori_take_byte(text, 'Z') || take_offset(text, pairs, pairs, item.count == 3, offset_ms);
    } else if (ori_take_letters(text, "gmt", 3)) {
        const bool has_sign = text->at < text->end && (*text->at == '+' || *text->at == '-');
        is_read = !has_sign || ori_take_offset(text, offset_ms);
    } else if (ori_take_letters(text, "utc", 3)) {
        is_read = true;
    } else if (text->end - text->at > 2 && isalpha((unsigned char)*text->at)) {
        return DATE_UNKNOWN_ZONE;
    } else {
        is_read = take_offset(text, 2, 2, false, offset_ms);
    }
    return is_read ? DATE_READ : DATE_MISMATCH;
}

static date_reading take_lenient_item(const date_pattern *pattern, size_t index, reading *state)
{
    const pattern_item item = pattern->items[index];
    time_cursor *text = &state->text;
    if (item.letter == '\0') {
        return ori_take_byte(text, (char)item.count) ? DATE_READ : DATE_MISMATCH;
    }
    const field which = field_of(item.letter);
    int64_t value = 0;
    date_reading outcome;
    if (which == FIELD_OFFSET_MS) {
        ori_skip_blanks(text);
        outcome = take_lenient_offset(text, item, &value);
    } else if (ori_pattern_item_is_number(item)) {
        outcome = take_lenient_number(pattern, index, text, &value) ? DATE_READ : DATE_MISMATCH;
    } else {
        const bool is_read = take_word(text, item.letter, 4, true, &value) ||
                             take_word(text, item.letter, 3, true, &value);
        outcome = is_read ? DATE_READ : DATE_MISMATCH;
    }
    value = (item.letter == 'h' && value == 12) || (item.letter == 'k' && value == 24) ? 0 : value;
    set(state, which, item.letter == 'S' ? value * NANOS_IN_MS : value);
    return outcome;
}

/* Unlike java.time, a Calendar takes a wall time that occurs twice for the later instant. */
static int64_t later_instant(time_zone *zone, int64_t wall_ms)
{
    const int64_t earlier_ms = ori_time_zone_to_instant(zone, wall_ms);
    time_zone ahead = *zone;
    const int64_t next_day_ms = ori_add_saturating(earlier_ms, DAY_MS);
    const int64_t later_ms =
        ori_subtract_saturating(wall_ms, ori_time_zone_to_wall(&ahead, next_day_ms) - next_day_ms);
    return ori_time_zone_to_wall(&ahead, later_ms) == wall_ms ? later_ms : earlier_ms;
}

date_reading ori_parse_leniently(const date_pattern *pattern, oriel_text text, time_zone *zone,
                                 int64_t *instant_ms)
{
    reading state = start_reading(text);
    for (size_t i = 0; i < pattern->count; i++) {
        const date_reading outcome = take_lenient_item(pattern, i, &state);
        if (outcome != DATE_READ) {
            return outcome;
        }
    }
    int64_t *values = state.values;
    if (!has(&state, FIELD_HOUR)) {
        values[FIELD_HOUR] = values[FIELD_HALF_DAY] * 12 + values[FIELD_HOUR_OF_HALF];
    }
    /* The year of a week, with no week, stands for its first day, whatever the month. */
    const int64_t days =
        has(&state, FIELD_WEEK_YEAR) ? ori_first_week_start(values[FIELD_WEEK_YEAR])
        : has(&state, FIELD_DAY_OF_YEAR)
            ? ori_days_of(values[FIELD_YEAR], 1, values[FIELD_DAY_OF_YEAR])
            : ori_days_of(values[FIELD_YEAR], values[FIELD_MONTH], values[FIELD_DAY]);
    const int64_t wall_ms = ori_add_wrapping(ori_multiply_wrapping(days, DAY_MS), clock_ms(values));
    *instant_ms = has(&state, FIELD_OFFSET_MS) ? ori_add_wrapping(wall_ms, -values[FIELD_OFFSET_MS])
                                               : later_instant(zone, wall_ms);
    return state.text.at > text.bytes ? DATE_READ : DATE_MISMATCH;
}
