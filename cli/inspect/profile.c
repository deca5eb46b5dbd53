#include "inspect/profile.h"

#include <math.h>

#include "base/text.h"
#include "base/time_math.h"
#include "io/numbers/decimal.h"
#include "io/read/flink/scalars.h"

enum {
    CELLS_THAT_PROVE_TEXT = 1000,
    NUMBERS_PER_ODD_CELL = 20,
    DIGITS_IN_GROUP = 3,
    GROUP = 1000,
};

void profile_start(column_profile *profile)
{
    const marked_numbers none = {.least = INFINITY, .greatest = -INFINITY};
    *profile = (column_profile){.least_integer = INT64_MAX,
                                .greatest_integer = INT64_MIN,
                                .with_point = none,
                                .with_comma = none};
}

static inline void add_integer(column_profile *profile, int64_t integer)
{
    profile->integers++;
    profile->least_integer = ori_min(profile->least_integer, integer);
    profile->greatest_integer = ori_max(profile->greatest_integer, integer);
}

static inline void add_real(marked_numbers *numbers, double real)
{
    numbers->count++;
    numbers->least = real < numbers->least ? real : numbers->least;
    numbers->greatest = real > numbers->greatest ? real : numbers->greatest;
}

static void add_marked(marked_numbers *numbers, oriel_value value, row_place at, oriel_text text)
{
    if (value.type == ORIEL_NULL) {
        example_add(&numbers->others, at, text);
        return;
    }
    add_real(numbers, ori_value_real(&value));
    numbers->has_fraction |= value.type == ORIEL_DOUBLE;
}

static bool has_only_digits(oriel_text text)
{
    size_t count = 0;
    while (count < text.length && ori_is_digit(text.bytes[count])) {
        count++;
    }
    return count == text.length;
}

static bool does_flink_read(oriel_text text, oriel_type type)
{
    char room[WIDE_DECIMAL_SIZE];
    return ori_read_scalar(&(flink_format){0}, ori_plain_type(type), text, false, room,
                           &(oriel_value){0}) == SCALAR_READ;
}

static void add_unusual(column_profile *profile, row_place at, oriel_text text)
{
    if (ori_is_missing(text)) {
        profile->missing++;
        return;
    }
    const bool is_boolean = ori_text_spells(text, "true") || ori_text_spells(text, "false");
    const bool is_list = text.bytes[0] == '[' && text.bytes[text.length - 1] == ']';
    profile->booleans += is_boolean;
    profile->lists += is_list;
    const written_number number =
        is_boolean || is_list ? (written_number){0} : ori_read_written_number(text);
    const oriel_value read =
        number.with_point.type != ORIEL_NULL ? number.with_point : number.with_comma;
    if (number.may_be_address || (read.type == ORIEL_DOUBLE && has_only_digits(text))) {
        profile->is_text = true;
        return;
    }
    if (read.type != ORIEL_NULL && !does_flink_read(text, read.type)) {
        example_add(&profile->foreign_numbers, at, text);
    }
    if (ori_depends_on_mark(&number)) {
        example_add(&profile->depends_on_mark, at, text);
    }
    if (number.with_point.type == ORIEL_INT64 && number.with_comma.type == ORIEL_INT64) {
        add_integer(profile, read.integer);
        return;
    }
    add_marked(&profile->with_point, number.with_point, at, text);
    add_marked(&profile->with_comma, number.with_comma, at, text);
    const int64_t numbers =
        profile->integers + ori_max(profile->with_point.count, profile->with_comma.count);
    const int64_t texts =
        ori_min(profile->with_point.others.count, profile->with_comma.others.count) -
        profile->booleans - profile->lists;
    profile->is_text = texts >= CELLS_THAT_PROVE_TEXT && texts > numbers;
}

/* The same for [-] digits . digits. Where the comma is the mark, 1.234 is above a thousand. */
static inline void add_fraction(column_profile *profile, row_place at, oriel_text text, double real)
{
    add_real(&profile->with_point, real);
    profile->with_point.has_fraction = true;
    if (text.length > DIGITS_IN_GROUP && text.bytes[text.length - DIGITS_IN_GROUP - 1] == '.' &&
        text.bytes[real < 0] != '0' && fabs(real) >= 1 && fabs(real) < GROUP) {
        add_real(&profile->with_comma, round(real * GROUP));
        example_add(&profile->depends_on_mark, at, text);
    } else {
        example_add(&profile->with_comma.others, at, text);
    }
}

void profile_add(column_profile *profile, const cell_run *cells)
{
    profile->present += (int64_t)cells->count;
    for (size_t i = 0; i < cells->count && !profile->is_text; i++) {
        const oriel_text text = cells->texts[i];
        int64_t integer;
        double real;
        if (ori_quick_integer(text, &integer)) {
            add_integer(profile, integer);
            profile->is_text = text.bytes[0] == '0' && text.length > 1;
        } else if (ori_quick_double(text, &real)) {
            add_fraction(profile, place_of_cell(cells, i), text, real);
        } else {
            add_unusual(profile, place_of_cell(cells, i), text);
        }
    }
}

decimal_mark profile_evident_mark(const column_profile *profile)
{
    const int64_t lead = profile->with_point.count - profile->with_comma.count;
    return lead == 0 ? MARK_UNKNOWN : lead > 0 ? MARK_POINT : MARK_COMMA;
}

content profile_content(const column_profile *profile, decimal_mark mark)
{
    const marked_numbers *numbers = profile_numbers(profile, mark);
    const int64_t values = profile->present - profile->missing;
    if (values == 0) {
        return HOLDS_NOTHING;
    }
    if (profile->booleans == values || profile->lists == values) {
        return profile->booleans == values ? HOLDS_BOOLEANS : HOLDS_LISTS;
    }
    if (profile->is_text || numbers->others.count * NUMBERS_PER_ODD_CELL > values) {
        return HOLDS_TEXT;
    }
    return numbers->has_fraction ? HOLDS_NUMBERS : HOLDS_INTEGERS;
}
