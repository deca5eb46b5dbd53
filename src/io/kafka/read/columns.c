#include "io/kafka/read/columns.h"

#include "io/java_map.h"
#include "io/text.h"

static oriel_value text_or_null(oriel_text text)
{
    return text.bytes != NULL ? oriel_text_value(text.bytes, text.length)
                              : (oriel_value){ORIEL_NULL, {0}};
}

static oriel_value integer_as(data_type type, int64_t integer)
{
    return oriel_int64_value(ori_wrap_integer(integer, ori_integer_bits(type)));
}

/* A producer may give any time at all. One that the type cannot hold is NULL. */
static oriel_value time_as(field_reader *self, data_type type, int64_t time_ms)
{
    static const int64_t ms_per_digit[] = {1000, 100, 10};
    if (type.kind == ORIEL_TIMESTAMP) {
        time_ms = ori_time_zone_to_wall(&self->zone, time_ms);
    }
    if (type.precision < 3) {
        time_ms -= time_ms % ms_per_digit[type.precision];
    }
    int64_t ticks;
    return __builtin_mul_overflow(time_ms, ori_ticks_per_ms(type), &ticks)
               ? (oriel_value){ORIEL_NULL, {0}}
               : oriel_int64_value(ticks);
}

/* A MAP as Flink has it, in which the last header of a name counts. */
static bool read_headers(field_reader *self, oriel_text headers, oriel_value *out)
{
    char *map = ori_arena_alloc(&self->texts, self->mem, headers.length);
    bool has_memory = map != NULL;
    for (self->pairs.count = 0; has_memory && headers.length > 0;) {
        has_memory = ori_array_push(self->mem, &self->pairs, ori_unpack(&headers));
    }
    size_t count = self->pairs.count / 2;
    if (!has_memory || !ori_merge_equal_keys(self->mem, self->pairs.items, &count) ||
        !ori_order_as_flink_map(self->mem, self->pairs.items, count)) {
        return false;
    }
    char *end = map;
    for (size_t i = 0; i < 2 * count; i++) {
        end = ori_pack(end, &self->pairs.items[i]);
    }
    *out = text_or_null(ori_text_between(map, end));
    return true;
}

bool ori_read_record_field(field_reader *self, const fetched_record *record,
                           const record_column *column, oriel_value *out)
{
    switch (column->field) {
    case FIELD_HEADERS:
        return read_headers(self, record->headers, out);
    case FIELD_KEY:
        *out = text_or_null(record->key);
        break;
    case FIELD_TOPIC:
        *out = text_or_null(ori_text_of(self->topic));
        break;
    case FIELD_PARTITION:
        *out = integer_as(column->type, self->partition);
        break;
    case FIELD_OFFSET:
        *out = integer_as(column->type, record->offset);
        break;
    case FIELD_TIME:
        *out = time_as(self, column->type, record->time_ms);
        break;
    case FIELD_TIME_TYPE:
        *out = text_or_null(ori_text_of(record->time_type));
        break;
    default:
        *out = text_or_null(record->value);
    }
    return true;
}

void ori_field_reader_free(field_reader *self)
{
    ori_arena_free(&self->texts, self->mem);
    ori_array_free(self->mem, &self->pairs);
}
