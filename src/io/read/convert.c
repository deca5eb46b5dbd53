#include "io/read/convert.h"

#include "base/error.h"
#include "io/number.h"
#include "io/numbers/decimal.h"
#include "io/numbers/digit_column.h"
#include "io/numbers/written_number.h"
#include "io/text.h"

_Static_assert((int)TEXT_PADDING >= (int)QUICK_PADDING, "cells go to the quick readers");

enum {
    NO_ORDER_YET = ANY_ORDER + 1, /* under which no date such as 01/02/2026 is read */
    TIME_TEXTS_SIZE = CHUNK_ROWS * TIMESTAMP_TEXT_SIZE + TEXT_PADDING,
};

static void search_input(converter *self)
{
    if (self->known.may_search) {
        self->known = ori_conventions_search(self->learnt, self->index);
    }
}

static size_t to_text(converter *self, const vector *cells, size_t count, vector *out)
{
    (void)self;
    *out = *cells;
    return count;
}

/* ---- Times ---- */

/* Even a date that shows its own order waits for the search, so that whether it contradicts the
 * file does not depend on which thread came to a doubtful one first. */
static size_t read_times(converter *self, const oriel_text *texts, size_t count, int64_t *out)
{
    time_format *format = &self->request.time;
    const bool waits = self->known.may_search && !ori_is_one_order(self->known.orders);
    format->orders = waits ? NO_ORDER_YET : self->known.orders;
    const size_t good = ori_parse_padded_times(format, texts, count, out);
    if (good == count || !waits || ori_date_orders_of(texts[good]) == 0) {
        return good;
    }
    search_input(self);
    return good + read_times(self, texts + good, count - good, out + good);
}

/* The text of a NULL is empty, so it is refused like any other that is not a time. */
static size_t to_time(converter *self, const vector *cells, size_t count, vector *out)
{
    *out = (vector){.storage = ORIEL_INT64, .integers = self->room.integers};
    return read_times(self, cells->texts, count, self->room.integers);
}

static const char *spell_orders(date_orders orders)
{
    static const char *const names[] = {"",    "dmy",        "mdy",        "dmy or mdy",
                                        "ymd", "dmy or ymd", "mdy or ymd", "dmy, mdy or ymd"};
    return names[orders & ANY_ORDER];
}

static oriel_status refuse_time(const converter *self, oriel_text text, oriel_error *err)
{
    const quoted name = ori_quote_string(self->request.name);
    const time_format *format = &self->request.time;
    const date_orders own = format->spelling == SPELLING_AUTOMATIC ? ori_date_orders_of(text) : 0;
    const date_orders left = own & (self->known.orders != 0 ? self->known.orders : ANY_ORDER);
    time_format with_one = {.orders = left & (0 - left)};
    if (left != 0 && ori_parse_time(&with_one, text, &(int64_t){0})) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "column %s has %s, and the input does not show which part is the day; add "
                        "--date-order %s",
                        name.text, ori_quote(text).text, spell_orders(left));
    }
    if (ori_is_rounded_epoch(text)) {
        return ori_fail_row(err, 0,
                            "column %s has %s, which a spreadsheet has rounded to six digits; "
                            "export the column again in full",
                            name.text, ori_quote(text).text);
    }
    if (own != 0 && left == 0) {
        return ori_fail_row(err, 0, "column %s has %s; expected a date in the column's order, %s",
                            name.text, ori_quote(text).text, spell_orders(self->known.orders));
    }
    return ori_fail_row(err, 0, "column %s has %s; expected %s", name.text,
                        text.length == 0 ? "no value" : ori_quote(text).text,
                        ori_time_format_expectation(format).text);
}

static inline bool sorts_as_time(oriel_text text)
{
    return text.length >= 10 && text.bytes[4] == '-' && text.bytes[7] == '-' &&
           (text.bytes[text.length - 1] | ' ') != 'm';
}

static void respell_time(converter *self, size_t row, oriel_value *value)
{
    int64_t instant_ms;
    if (read_times(self->clock, &value->text, 1, &instant_ms) == 1) {
        char *start = self->time_texts + row * TIMESTAMP_TEXT_SIZE;
        const int64_t wall_ms = ori_time_zone_to_wall(&self->clock->request.time.zone, instant_ms);
        value->text = ori_text_between(start, ori_print_timestamp(start, wall_ms));
    }
}

/* ---- Numbers ---- */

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

static bool takes_points(const converter *self)
{
    return self->known.numbers != NUMBERS_WITH_COMMA && self->known.numbers != NUMBERS_UNSURE;
}

/* [-] digits , digits */
static bool quick_double_with_comma(oriel_text text, double *real)
{
    char copy[2 * QUICK_PADDING] = {0};
    const char *comma = memchr(text.bytes, ',', text.length);
    if (comma == NULL || text.length > QUICK_PADDING || comma == text.bytes + text.length - 1) {
        return false;
    }
    memcpy(copy, text.bytes, QUICK_PADDING);
    copy[comma - text.bytes] = '.';
    return ori_quick_double((oriel_text){copy, text.length}, real);
}

/* False if it is in doubt. The value's type is ORIEL_NULL for text that is no number. */
static bool read_written(converter *self, oriel_text text, oriel_value *value)
{
    const written_number number = ori_read_written_number(text);
    const bool depends = ori_depends_on_mark(&number);
    const bool has_plain_point = depends && memchr(text.bytes, '.', text.length) != NULL;
    const decimal_mark evident = ori_evident_mark(&number);
    *value = (oriel_value){.type = ORIEL_NULL};
    if (number.may_be_address && self->known.kind == KIND_TEXT) {
        return true;
    }
    if (self->known.numbers == NUMBERS_UNSURE
            ? depends || evident != MARK_UNKNOWN
            : self->known.numbers == NUMBERS_LIKELY_POINT &&
                  (evident == MARK_COMMA || (depends && !has_plain_point))) {
        search_input(self);
    }
    const number_style style = self->known.numbers;
    if (depends &&
        (style == NUMBERS_UNSURE || (style == NUMBERS_LIKELY_POINT && !has_plain_point))) {
        return false;
    }
    const bool takes_comma =
        style == NUMBERS_WITH_COMMA || (style == NUMBERS_UNSURE && evident == MARK_COMMA);
    *value = takes_comma ? number.with_comma : number.with_point;
    return true;
}

/* False if it is in doubt. */
static ORI_ALWAYS_INLINE bool read_value(converter *self, oriel_text text, oriel_value *value)
{
    double real;
    if (takes_points(self)
            ? ori_quick_double(text, &real)
            : self->known.numbers == NUMBERS_WITH_COMMA && quick_double_with_comma(text, &real)) {
        *value = oriel_double_value(real);
        return true;
    }
    int64_t integer;
    if (ori_quick_integer(text, &integer)) {
        *value = oriel_int64_value(integer);
        return true;
    }
    /* Of the words, only NaN and the infinities are numbers, and no date is one. */
    const char first = (char)(text.bytes[0] | ' ');
    const bool is_word = text.length > 0 && first >= 'a' && first <= 'z';
    if (is_word ? first != 'n' && first != 'i' : sorts_as_time(text)) {
        value->type = ORIEL_NULL;
    } else if (is_word || self->known.numbers == NUMBERS_ONLY_PLAIN) {
        *value = ori_parse_number(text);
    } else if (takes_points(self) && (*value = ori_parse_number(text)).type != ORIEL_NULL) {
        return true;
    } else if (!read_written(self, text, value)) {
        return false;
    }
    if (value->type == ORIEL_NULL && (self->known.kind == KIND_TEXT || !ori_is_missing(text))) {
        *value = oriel_text_value(text.bytes, text.length);
    }
    return true;
}

static oriel_status refuse_number(const converter *self, oriel_text text, oriel_error *err)
{
    const bool has_comma = memchr(text.bytes, ',', text.length) != NULL;
    return ori_fail(
        err, ORIEL_ERR_IO,
        "column %s has %s, and the input does not show whether the %s starts a fraction "
        "or parts thousands; add --decimal %s for a fraction, or --decimal %s",
        ori_quote_string(self->request.name).text, ori_quote(text).text,
        has_comma ? "comma" : "point", has_comma ? "comma" : "point",
        has_comma ? "point" : "comma");
}

/* Whether a number is more likely an identifier: 007, +1555, 12e34, 555 123 456, or too
 * many digits. */
static bool is_code(oriel_text text, oriel_type type)
{
    decimal parts;
    text = ori_trim_blanks(text);
    if (!ori_split_decimal(text, &parts)) {
        return type == ORIEL_INT64 &&
               (text.bytes[0] == '+' || memchr(text.bytes, ' ', text.length) != NULL);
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

static ORI_ALWAYS_INLINE size_t read_values(converter *self, const vector *cells, size_t count,
                                            bool keeps_codes, vector *out)
{
    vector_buffer *room = &self->room;
    unsigned types = 0;
    size_t row = 0;
    for (; row < count; row++) {
        oriel_text text = cells->texts[row];
        oriel_value value = {.type = ORIEL_NULL};
        if (!ori_vector_is_null(cells, row)) {
            if (!read_value(self, text, &value)) {
                break;
            }
            if (keeps_codes && value.type != ORIEL_TEXT && is_code(text, value.type)) {
                value = oriel_text_value(text.bytes, text.length);
            }
            if (!keeps_codes && value.type == ORIEL_TEXT && self->clock != NULL &&
                !sorts_as_time(text)) {
                respell_time(self, row, &value);
            }
            types |= 1U << value.type;
        }
        room->values[row] = value;
    }
    const uint8_t *nulls = cells->nulls;
    if ((types & 1U << ORIEL_NULL) != 0) {
        for (size_t i = 0; i < row; i++) {
            room->nulls[i] = room->values[i].type == ORIEL_NULL;
        }
        nulls = room->nulls;
        types &= ~(1U << ORIEL_NULL);
    }
    oriel_type storage = (types & ~(1U << ORIEL_INT64)) == 0 ? ORIEL_INT64
                         : types == 1U << ORIEL_DOUBLE       ? ORIEL_DOUBLE
                                                             : TYPE_ANY;
    if (storage != TYPE_ANY) {
        pack_numbers(room, row);
    }
    *out = (vector){.storage = storage, .cells = room->cells, .nulls = nulls};
    return row;
}

static size_t to_any(converter *self, const vector *cells, size_t count, vector *out)
{
    vector_buffer *room = &self->room;
    *out = (vector){.cells = room->cells, .nulls = cells->nulls};
    /* The first cell says which kind of column this is likely to be. */
    bool starts_with_fraction =
        takes_points(self) && ori_quick_double(cells->texts[0], &room->reals[0]);
    if (starts_with_fraction && read_fractions(cells, count, room->reals)) {
        out->storage = ORIEL_DOUBLE;
    } else if (!starts_with_fraction && read_integers(cells, count, room->integers)) {
        out->storage = ORIEL_INT64;
    } else {
        return read_values(self, cells, count, false, out);
    }
    return count;
}

static size_t to_any_keeping_codes(converter *self, const vector *cells, size_t count, vector *out)
{
    return read_values(self, cells, count, true, out);
}

static const struct conversion_rule {
    oriel_type room; /* ORIEL_NULL if it needs none */
    size_t (*convert)(converter *self, const vector *cells, size_t count, vector *out);
    oriel_status (*refuse)(const converter *self, oriel_text text, oriel_error *err);
} RULES[] = {
    [CONVERT_TEXT] = {ORIEL_NULL, to_text, NULL},
    [CONVERT_ANY] = {TYPE_ANY, to_any, refuse_number},
    [CONVERT_ANY_KEEPING_CODES] = {TYPE_ANY, to_any_keeping_codes, refuse_number},
    [CONVERT_TIME] = {ORIEL_TIMESTAMP, to_time, refuse_time},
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
    if (self->time_texts != NULL) {
        ori_free(mem, self->time_texts, TIME_TEXTS_SIZE);
    }
}

bool ori_converter_share_clock(converter *self, memory *mem, converter *clock)
{
    self->clock = clock;
    self->time_texts = ori_alloc(mem, TIME_TEXTS_SIZE);
    return self->time_texts != NULL;
}

size_t ori_convert(converter *self, const vector *cells, size_t count, vector *out)
{
    return RULES[self->request.as].convert(self, cells, count, out);
}

oriel_status ori_converter_refuse(const converter *self, const vector *cells, oriel_error *err)
{
    return RULES[self->request.as].refuse(self, cells->texts[0], err);
}
