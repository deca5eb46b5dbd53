#include "io/read/flink/typed_column.h"

#include "base/error.h"
#include "io/calendar.h"
#include "io/numbers/decimal.h"
#include "io/numbers/digit_column.h"
#include "io/read/flink/json_items.h"

enum {
    DATE_LENGTH = 10,
    SECONDS_LENGTH = 19, /* of a timestamp, up to its point */
};

bool ori_typed_column_init(typed_column *self, memory *mem, const flink_format *format,
                           data_type cell_type, field_path inner)
{
    *self = (typed_column){
        .values = {.format = format, .mem = mem}, .cell_type = cell_type, .inner = inner};
    return ori_vector_buffer_init(&self->room, mem,
                                  ori_data_storage(ori_type_at(cell_type, inner)));
}

void ori_typed_column_free(typed_column *self)
{
    ori_vector_buffer_free(&self->room, self->values.mem);
    ori_value_reader_free(&self->values);
}

static bool convert_plainly(typed_column *self, const vector *cells, size_t row)
{
    oriel_value value = {ORIEL_NULL, {0}};
    if (!ori_vector_is_null(cells, row)) {
        self->failure = ori_read_value(&self->values, self->cell_type, cells->texts[row], &value);
        if (self->failure != ORIEL_OK) {
            return false;
        }
    }
    ori_vector_buffer_set(&self->room, row, ori_value_at(value, self->inner));
    if (value.type == ORIEL_NULL && ori_is_string(self->cell_type)) {
        self->room.texts[row] = cells->texts[row];
    }
    return true;
}

/* Stores the cell in the room and returns true, or else declines it, as it must an empty one. */
typedef bool (*quick_fn)(void *state, oriel_text cell, vector_buffer *room, size_t row);

static ORI_ALWAYS_INLINE size_t convert_with(quick_fn quick, void *state, typed_column *self,
                                             const vector *cells, size_t count)
{
    const oriel_text *texts = cells->texts;
    vector_buffer room = self->room;
    for (size_t row = 0; row < count; row++) {
        if (ORI_UNLIKELY(!quick(state, texts[row], &room, row)) &&
            !convert_plainly(self, cells, row)) {
            return row;
        }
    }
    return count;
}

static bool decline(void *state, oriel_text cell, vector_buffer *room, size_t row)
{
    (void)state, (void)cell, (void)room, (void)row;
    return false;
}

/* ---- Numbers ---- */

/* After ori_read_digit_column. */
static ORI_ALWAYS_INLINE bool quick_integer(void *state, oriel_text cell, vector_buffer *room,
                                            size_t row)
{
    int64_t *integer = &room->integers[row];
    return (*integer >= 0 || ori_quick_integer(cell, integer)) &&
           ori_wrap_integer(*integer, *(const int *)state) == *integer;
}

static size_t convert_integers(typed_column *self, const vector *cells, size_t count)
{
    int bits = ori_integer_bits(self->cell_type);
    int64_t *integers = self->room.integers;
    if (ori_read_digit_column(ori_instruction_set(), cells->texts, count, integers)) {
        const size_t checked = bits < 64 ? count : 0;
        int64_t all = 0;
#pragma GCC unroll 4
        for (size_t row = 0; row < checked; row++) {
            all |= integers[row];
        }
        if (all >> (bits - 1) == 0) {
            return count;
        }
    }
    return convert_with(quick_integer, &bits, self, cells, count);
}

/* [-] digits [. digits] */
static ORI_ALWAYS_INLINE bool quick_number(oriel_text cell, bool *is_negative, fixed_point *number)
{
    *is_negative = cell.bytes[0] == '-';
    const oriel_text digits = {cell.bytes + *is_negative, cell.length - *is_negative};
    if (ORI_UNLIKELY(cell.length == 0)) {
        return false;
    }
    if (ori_quick_fixed_point(digits, number)) {
        return true;
    }
    number->places = 0;
    return ori_quick_digits(digits.bytes, digits.length, &number->digits);
}

/* Both sides of each division are exact, so it rounds correctly. */
static ORI_ALWAYS_INLINE bool quick_double(void *state, oriel_text cell, vector_buffer *room,
                                           size_t row)
{
    (void)state;
    bool is_negative;
    fixed_point number;
    if (!quick_number(cell, &is_negative, &number) || number.digits > UINT64_C(1) << 53) {
        return false;
    }
    const int64_t divisor = (int64_t)ori_power_of_ten(number.places);
    room->reals[row] = (double)(int64_t)number.digits / (double)(is_negative ? -divisor : divisor);
    return true;
}

static ORI_ALWAYS_INLINE bool quick_float(void *state, oriel_text cell, vector_buffer *room,
                                          size_t row)
{
    (void)state;
    bool is_negative;
    fixed_point number;
    if (!quick_number(cell, &is_negative, &number) || number.digits > 1U << 24 ||
        number.places > 10) {
        return false;
    }
    const int64_t divisor = (int64_t)ori_power_of_ten(number.places);
    room->reals[row] = (float)(int64_t)number.digits / (float)(is_negative ? -divisor : divisor);
    return true;
}

typedef struct decimal_shape {
    size_t scale;
    uint64_t limit; /* of the unscaled numbers that are read quickly */
    char (*wide)[WIDE_DECIMAL_SIZE];
} decimal_shape;

static ORI_ALWAYS_INLINE bool quick_unscaled(const decimal_shape *shape, oriel_text cell,
                                             int64_t *unscaled)
{
    bool is_negative;
    fixed_point number;
    uint64_t size;
    if (!quick_number(cell, &is_negative, &number) ||
        shape->scale - number.places > MOST_NARROW_DIGITS ||
        __builtin_mul_overflow(number.digits, ori_power_of_ten(shape->scale - number.places),
                               &size) ||
        size >= shape->limit) {
        return false;
    }
    *unscaled = is_negative ? -(int64_t)size : (int64_t)size;
    return true;
}

static ORI_ALWAYS_INLINE bool quick_narrow(void *state, oriel_text cell, vector_buffer *room,
                                           size_t row)
{
    return quick_unscaled(state, cell, &room->integers[row]);
}

static ORI_ALWAYS_INLINE bool quick_wide(void *state, oriel_text cell, vector_buffer *room,
                                         size_t row)
{
    const decimal_shape *shape = state;
    int64_t unscaled;
    if (!quick_unscaled(shape, cell, &unscaled)) {
        return false;
    }
    room->texts[row] = ori_store_wide(shape->wide[row], unscaled).text;
    return true;
}

static size_t convert_decimals(typed_column *self, const vector *cells, size_t count)
{
    const data_type type = self->cell_type;
    decimal_shape shape = {(size_t)type.scale, .limit = ori_power_of_ten(ori_min_size(
                                                   (size_t)type.precision, MOST_NARROW_DIGITS))};
    if (!ori_is_wide_decimal(type)) {
        return convert_with(quick_narrow, &shape, self, cells, count);
    }
    shape.wide = ori_arena_alloc(&self->values.texts, self->values.mem, count * WIDE_DECIMAL_SIZE);
    self->failure = ORIEL_ERR_NOMEM;
    return shape.wide != NULL ? convert_with(quick_wide, &shape, self, cells, count) : 0;
}

/* ---- Timestamps ---- */

/* Neighbouring rows mostly have the same date, so the last is remembered. */
typedef struct timestamp_shape {
    char separator;
    bool has_zone;
    int64_t ticks_per_second;
    size_t places;
    uint64_t date_words[2]; /* the date and the separator, in two words that overlap */
    int64_t midnight_seconds;
} timestamp_shape;

static bool remember_date(timestamp_shape *shape, const char *at)
{
    static const flink_format strict = {.is_json = true};
    int64_t days;
    if (at[DATE_LENGTH] != shape->separator ||
        ori_read_temporal(&strict, ori_plain_type(TYPE_DATE), (oriel_text){at, DATE_LENGTH},
                          &days) != SCALAR_READ) {
        return false;
    }
    const int64_t reach = INT64_MAX / shape->ticks_per_second / (DAY_MS / SECOND_MS);
    if (days >= reach || days <= -reach) {
        return false;
    }
    shape->date_words[0] = ori_load_word(at);
    shape->date_words[1] = ori_load_word(at + 3);
    shape->midnight_seconds = days * (DAY_MS / SECOND_MS);
    return true;
}

/* hh:mm:ss */
static ORI_ALWAYS_INLINE bool quick_clock(const char *at, int64_t *seconds)
{
    const uint64_t colons = UINT64_C(0xff) << 16 | UINT64_C(0xff) << 40;
    const uint64_t digits = ori_load_word(at) ^ ori_load_word("00:00:00");
    const uint64_t pairs = digits * 10 + (digits >> 8);
    const uint32_t hour = pairs & 0xff;
    const uint32_t minute = pairs >> 24 & 0xff;
    const uint32_t second = pairs >> 48 & 0xff;
    *seconds = (hour * 60 + minute) * 60 + second;
    return (ori_mark_above_nine(digits) | (digits & colons)) == 0 && hour < 24 && minute < 60 &&
           second < 60;
}

/* Nothing, or a point and up to nine digits. */
static ORI_ALWAYS_INLINE bool quick_fraction(oriel_text text, size_t places, uint64_t *ticks)
{
    *ticks = 0;
    if (text.length == 0) {
        return true;
    }
    const size_t count = text.length - 1;
    if (text.bytes[0] != '.' || count > 9 || !ori_quick_digits(text.bytes + 1, count, ticks)) {
        return false;
    }
    *ticks = count <= places ? *ticks * ori_power_of_ten(places - count)
                             : (uint32_t)*ticks / (uint32_t)ori_power_of_ten(count - places);
    return true;
}

static ORI_ALWAYS_INLINE bool quick_timestamp(void *state, oriel_text cell, vector_buffer *room,
                                              size_t row)
{
    timestamp_shape *shape = state;
    const char *at = cell.bytes;
    if (cell.length < (size_t)SECONDS_LENGTH + shape->has_zone ||
        (shape->has_zone && at[cell.length - 1] != 'Z')) {
        return false;
    }
    const bool is_same_date =
        ori_load_word(at) == shape->date_words[0] && ori_load_word(at + 3) == shape->date_words[1];
    int64_t seconds;
    uint64_t fraction;
    if (!(is_same_date || remember_date(shape, at)) ||
        !quick_clock(at + DATE_LENGTH + 1, &seconds) ||
        !quick_fraction(ori_text_between(at + SECONDS_LENGTH, at + cell.length - shape->has_zone),
                        shape->places, &fraction)) {
        return false;
    }
    room->integers[row] =
        (shape->midnight_seconds + seconds) * shape->ticks_per_second + (int64_t)fraction;
    return true;
}

static size_t convert_timestamps(typed_column *self, const vector *cells, size_t count)
{
    const int64_t per_ms = ori_ticks_per_ms(self->cell_type);
    const char *epoch = self->values.format->has_iso_timestamps ? "1970-01-01T" : "1970-01-01 ";
    timestamp_shape shape = {.separator = epoch[DATE_LENGTH],
                             .has_zone = self->cell_type.kind == TYPE_TIMESTAMP_LTZ,
                             .ticks_per_second = per_ms * SECOND_MS,
                             .places = 3 + 3 * (size_t)((per_ms > 1) + (per_ms > 1000)),
                             .date_words = {ori_load_word(epoch), ori_load_word(epoch + 3)}};
    return convert_with(quick_timestamp, &shape, self, cells, count);
}

/* ---- Strings ---- */

static bool has_json_container(const vector *cells, size_t count)
{
    const oriel_text *texts = cells->texts;
    for (size_t row = 0; row < count; row++) {
        if (ORI_UNLIKELY(ori_json_is_container(texts[row].bytes)) && texts[row].length > 0 &&
            ori_json_cell_is_bare(texts[row])) {
            return true;
        }
    }
    return false;
}

static size_t convert_into_room(typed_column *self, const vector *cells, size_t count)
{
    switch (self->cell_type.kind) {
    case TYPE_TINYINT:
    case TYPE_SMALLINT:
    case TYPE_INT:
    case ORIEL_INT64:
        return convert_integers(self, cells, count);
    case ORIEL_DOUBLE:
        return convert_with(quick_double, NULL, self, cells, count);
    case TYPE_FLOAT:
        return convert_with(quick_float, NULL, self, cells, count);
    case TYPE_DECIMAL:
        return convert_decimals(self, cells, count);
    case ORIEL_TIMESTAMP:
    case TYPE_TIMESTAMP_LTZ:
        return convert_timestamps(self, cells, count);
    default:
        return convert_with(decline, NULL, self, cells, count);
    }
}

size_t ori_typed_convert(typed_column *self, const vector *cells, size_t count, vector *out)
{
    if (ori_is_string(self->cell_type) &&
        !(self->values.format->is_json && has_json_container(cells, count))) {
        *out = *cells;
        return count;
    }
    ori_arena_reset(&self->values.texts, self->values.mem);
    memset(self->room.nulls, 0, count);
    self->room.has_nulls = false;
    count = convert_into_room(self, cells, count);
    *out = ori_vector_buffer_view(&self->room);
    out->padded = ori_is_string(self->cell_type);
    return count;
}
