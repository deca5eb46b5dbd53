#include "io/read/convert.h"

#include "base/error.h"
#include "io/decimal.h"
#include "io/digit_column.h"
#include "io/number.h"
#include "io/text.h"

_Static_assert((int)TEXT_PADDING >= (int)QUICK_PADDING, "cells go to the quick readers");

static size_t to_text(converter *self, const vector *cells, size_t count, vector *out)
{
    (void)self;
    *out = *cells;
    return count;
}

/* The text of a NULL is empty, so it is refused like any other that is not a time. */
static size_t to_time(converter *self, const vector *cells, size_t count, vector *out)
{
    *out = (vector){.storage = ORIEL_INT64, .integers = self->room.integers};
    return ori_parse_padded_times(&self->request.time, cells->texts, count, self->room.integers);
}

static time_expectation expect_time(const column_request *request)
{
    return ori_time_format_expectation(&request->time);
}

/* Whether all the cells are plain integers or NULL. */
static bool read_integers(const vector *cells, size_t count, int64_t *integers)
{
    const oriel_text *texts = cells->texts;
    if (ori_read_digit_column(ori_instruction_set(), texts, count, integers)) {
        return true;
    }
    for (size_t row = 0; row < count; row++) {
        if (integers[row] < 0 && !ori_quick_integer(texts[row], &integers[row])) {
            if (!ori_vector_is_null(cells, row)) {
                return false;
            }
            integers[row] = 0;
        }
    }
    return true;
}

/* Whether all the cells are plain fractions or NULL. */
static bool read_fractions(const vector *cells, size_t count, double *reals)
{
    const oriel_text *texts = cells->texts;
    for (size_t row = 0; row < count; row++) {
        if (ORI_UNLIKELY(!ori_quick_double(texts[row], &reals[row]))) {
            if (!ori_vector_is_null(cells, row)) {
                return false;
            }
            reals[row] = 0;
        }
    }
    return true;
}

static ORI_ALWAYS_INLINE oriel_value read_value(oriel_text text)
{
    double real;
    if (ori_quick_double(text, &real)) {
        return oriel_double_value(real);
    }
    int64_t integer;
    if (ori_quick_integer(text, &integer)) {
        return oriel_int64_value(integer);
    }
    oriel_value number = ori_parse_number(text);
    return number.type != ORIEL_NULL ? number : oriel_text_value(text.bytes, text.length);
}

/* Whether a number is more likely an identifier: 007, +1555, 12e34, or too many digits. */
static bool is_code(oriel_text text, oriel_type type)
{
    decimal parts;
    text = ori_trim_blanks(text);
    if (!ori_split_decimal(text, &parts)) {
        return false;
    }
    if (text.bytes[0] == '+' || (parts.whole.length > 1 && parts.whole.bytes[0] == '0')) {
        return true;
    }
    const char *after_whole = parts.whole.bytes + parts.whole.length;
    return type == ORIEL_DOUBLE && !parts.has_point &&
           (!parts.has_exponent || ori_is_digit(after_whole[1]));
}

/* Packs values that are all of one numeric type, or NULL, in place. */
static void pack_numbers(vector_buffer *room, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        memmove(&room->integers[row], &room->values[row].integer, sizeof(int64_t));
    }
}

static ORI_ALWAYS_INLINE vector read_values(const vector *cells, size_t count, bool keeps_codes,
                                            vector_buffer *room)
{
    unsigned types = 0;
    for (size_t row = 0; row < count; row++) {
        oriel_text text = cells->texts[row];
        oriel_value value = {.type = ORIEL_NULL};
        if (!ori_vector_is_null(cells, row)) {
            value = read_value(text);
            if (keeps_codes && value.type != ORIEL_TEXT && is_code(text, value.type)) {
                value = oriel_text_value(text.bytes, text.length);
            }
            types |= 1U << value.type;
        }
        room->values[row] = value;
    }
    oriel_type storage = (types & ~(1U << ORIEL_INT64)) == 0 ? ORIEL_INT64
                         : types == 1U << ORIEL_DOUBLE       ? ORIEL_DOUBLE
                                                             : TYPE_ANY;
    if (storage != TYPE_ANY) {
        pack_numbers(room, count);
    }
    return (vector){.storage = storage, .cells = room->cells, .nulls = cells->nulls};
}

static size_t to_any(converter *self, const vector *cells, size_t count, vector *out)
{
    vector_buffer *room = &self->room;
    *out = (vector){.cells = room->cells, .nulls = cells->nulls};
    /* The first cell says which kind of column this is likely to be. */
    bool starts_with_fraction = ori_quick_double(cells->texts[0], &room->reals[0]);
    if (starts_with_fraction && read_fractions(cells, count, room->reals)) {
        out->storage = ORIEL_DOUBLE;
    } else if (!starts_with_fraction && read_integers(cells, count, room->integers)) {
        out->storage = ORIEL_INT64;
    } else {
        *out = read_values(cells, count, false, room);
    }
    return count;
}

static size_t to_any_keeping_codes(converter *self, const vector *cells, size_t count, vector *out)
{
    *out = read_values(cells, count, true, &self->room);
    return count;
}

static const struct conversion_rule {
    oriel_type room; /* ORIEL_NULL if it needs none */
    size_t (*convert)(converter *self, const vector *cells, size_t count, vector *out);
    time_expectation (*expect)(const column_request *request); /* NULL if it takes anything */
} RULES[] = {
    [CONVERT_TEXT] = {ORIEL_NULL, to_text, NULL},
    [CONVERT_ANY] = {TYPE_ANY, to_any, NULL},
    [CONVERT_ANY_KEEPING_CODES] = {TYPE_ANY, to_any_keeping_codes, NULL},
    [CONVERT_TIME] = {ORIEL_TIMESTAMP, to_time, expect_time},
};

bool ori_converter_init(converter *self, memory *mem, const column_request *request)
{
    *self = (converter){.request = *request};
    oriel_type room = RULES[request->as].room;
    return room == ORIEL_NULL || ori_vector_buffer_init(&self->room, mem, room);
}

void ori_converter_free(converter *self, memory *mem)
{
    ori_vector_buffer_free(&self->room, mem);
}

size_t ori_convert(converter *self, const vector *cells, size_t count, vector *out)
{
    return RULES[self->request.as].convert(self, cells, count, out);
}

oriel_status ori_converter_refuse(const converter *self, const vector *cells, oriel_error *err)
{
    const column_request *request = &self->request;
    bool is_null = ori_vector_is_null(cells, 0);
    return ori_fail_row(err, 0, "column %s has %s; expected %s",
                        ori_quote_string(request->name).text,
                        is_null ? "no value" : ori_quote(cells->texts[0]).text,
                        RULES[request->as].expect(request).text);
}
