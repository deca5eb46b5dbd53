/* The aggregates that keep one of their values: min, max, first_value and last_value. */
#include <math.h>

#include "base/time_math.h"
#include "window/aggregates/aggregate.h"

/* A value that owns its text, in two words. */
typedef struct pick {
    union {
        int64_t integer;
        double real;
        char *bytes;
    };
    uint32_t length;
    uint8_t type;
    bool met_real; /* in a column of mixed numbers, the min or max is then a double */
} pick;

static inline oriel_value value_of(const pick *kept)
{
    switch (kept->type) {
    case ORIEL_INT64:
        return oriel_int64_value(kept->integer);
    case ORIEL_DOUBLE:
        return oriel_double_value(kept->real);
    case ORIEL_TEXT:
        return oriel_text_value(kept->bytes, kept->length);
    default:
        return (oriel_value){.type = ORIEL_NULL};
    }
}

static void pick_release(const aggregator *self, void *state)
{
    pick *kept = state;
    if (kept->type == ORIEL_TEXT) {
        ori_free(self->tools->mem, kept->bytes, kept->length);
    }
}

static oriel_status keep_text(const aggregator *self, pick *kept, oriel_text text)
{
    if (kept->type != ORIEL_TEXT || kept->length != text.length) {
        char *bytes = ori_alloc(self->tools->mem, text.length);
        if (bytes == NULL) {
            return ORIEL_ERR_NOMEM;
        }
        pick_release(self, kept);
        kept->bytes = bytes;
        kept->length = (uint32_t)text.length;
        kept->type = ORIEL_TEXT;
    }
    if (text.length > 0) {
        memcpy(kept->bytes, text.bytes, text.length);
    }
    return ORIEL_OK;
}

static inline oriel_status keep(const aggregator *self, pick *kept, oriel_value value)
{
    if (value.type == ORIEL_TEXT) {
        return keep_text(self, kept, value.text);
    }
    pick_release(self, kept);
    kept->type = (uint8_t)value.type;
    if (value.type == ORIEL_DOUBLE) {
        kept->real = value.real;
    } else {
        kept->integer = value.integer;
    }
    return ORIEL_OK;
}

static void pick_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    oriel_value value = value_of(state);
    ori_wire_put_row(out, &value, 1);
}

static oriel_status pick_load(const aggregator *self, void *state, wire_reader *in)
{
    oriel_value value;
    ori_wire_row(in, self->def->results.fields, 1, &value);
    return in->failed ? ORIEL_OK : keep(self, state, value);
}

static bool is_negative_zero(oriel_value value)
{
    return value.type == ORIEL_DOUBLE && value.real == 0 && signbit(value.real);
}

/* `sign` is 1 for max and -1 for min. The zeros are ordered, or the first to come would win. */
static oriel_status compare_and_keep(const aggregator *self, pick *kept, oriel_value value,
                                     int sign)
{
    kept->met_real |= value.type == ORIEL_DOUBLE;
    if (kept->type != ORIEL_NULL) {
        oriel_value best = value_of(kept);
        int order = ori_value_compare(&value, &best);
        if (order == 0) {
            order = is_negative_zero(best) - is_negative_zero(value);
        }
        if (order != sign) {
            return ORIEL_OK;
        }
    }
    return keep(self, kept, value);
}

static inline oriel_status keep_extreme(const aggregator *self, pick *kept, oriel_value value,
                                        int sign)
{
    if (value.type == ORIEL_INT64 && ORI_LIKELY(kept->type <= ORIEL_INT64)) {
        /* Without branches: whether a state is new or a value is its best is hard to predict. */
        const int64_t is_known = -(int64_t)(kept->type == ORIEL_INT64);
        const int64_t best = (kept->integer & is_known) | (value.integer & ~is_known);
        kept->integer = sign > 0 ? ori_max(best, value.integer) : ori_min(best, value.integer);
        kept->type = ORIEL_INT64;
        return ORIEL_OK;
    }
    if (value.type == ORIEL_INT64) {
        /* A value made here, and not passed on, stays out of memory on the path above. */
        return compare_and_keep(self, kept, oriel_int64_value(value.integer), sign);
    }
    if (value.type == ORIEL_DOUBLE && kept->type == ORIEL_DOUBLE &&
        (sign > 0 ? value.real < kept->real : value.real > kept->real)) {
        return ORIEL_OK;
    }
    return compare_and_keep(self, kept, value, sign);
}

static inline oriel_status min_value(const aggregator *self, void *state, oriel_value value,
                                     int64_t sequence)
{
    (void)sequence;
    return keep_extreme(self, state, value, -1);
}

static inline oriel_status max_value(const aggregator *self, void *state, oriel_value value,
                                     int64_t sequence)
{
    (void)sequence;
    return keep_extreme(self, state, value, 1);
}

static oriel_status extreme_add(const aggregator *self, const updates *batch)
{
    return self->kind == &ori_maximum ? ori_add_each_value(self, batch, max_value)
                                      : ori_add_each_value(self, batch, min_value);
}

static oriel_status extreme_merge(const aggregator *self, void *into, const void *from)
{
    pick *kept = into;
    const pick *other = from;
    if (other->type == ORIEL_NULL) {
        return ORIEL_OK;
    }
    kept->met_real |= other->met_real;
    return keep_extreme(self, kept, value_of(other), self->kind == &ori_maximum ? 1 : -1);
}

static oriel_status extreme_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    const pick *kept = state;
    *out = kept->type == ORIEL_INT64 && kept->met_real ? oriel_double_value((double)kept->integer)
                                                       : value_of(kept);
    return ORIEL_OK;
}

static void extreme_save(const aggregator *self, const void *state, wire_writer *out)
{
    ori_wire_put_count(out, ((const pick *)state)->met_real);
    pick_save(self, state, out);
}

static oriel_status extreme_load(const aggregator *self, void *state, wire_reader *in)
{
    pick *kept = state;
    kept->met_real = ori_wire_count(in) != 0;
    oriel_type type = self->def->results.fields[0].type;
    ori_wire_expect(in, !kept->met_real || type == ORIEL_DOUBLE || type == TYPE_ANY);
    return pick_load(self, state, in);
}

#define EXTREME_MEMBERS                                                     \
    .state_size = sizeof(pick), .add = extreme_add, .merge = extreme_merge, \
    .result = extreme_result, .release = pick_release, .save = extreme_save, .load = extreme_load

const aggregate_kind ori_minimum = {.name = "min", EXTREME_MEMBERS};
const aggregate_kind ori_maximum = {.name = "max", EXTREME_MEMBERS};

/* The row's number makes the choice independent of the order of merging. */
typedef struct arrival {
    pick kept;
    int64_t sequence;
} arrival;

static inline oriel_status arrival_value(const aggregator *self, void *state, oriel_value value,
                                         int64_t sequence)
{
    arrival *chosen = state;
    bool is_earlier = sequence < chosen->sequence;
    if (chosen->kept.type != ORIEL_NULL && is_earlier != (self->kind == &ori_first_value)) {
        return ORIEL_OK;
    }
    chosen->sequence = sequence;
    return keep(self, &chosen->kept, value);
}

static oriel_status arrival_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, arrival_value);
}

static oriel_status arrival_merge(const aggregator *self, void *into, const void *from)
{
    const arrival *other = from;
    return other->kept.type == ORIEL_NULL
               ? ORIEL_OK
               : arrival_value(self, into, value_of(&other->kept), other->sequence);
}

static oriel_status arrival_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    *out = value_of(state);
    return ORIEL_OK;
}

static void arrival_save(const aggregator *self, const void *state, wire_writer *out)
{
    ori_wire_put_integer(out, ((const arrival *)state)->sequence);
    pick_save(self, state, out);
}

static oriel_status arrival_load(const aggregator *self, void *state, wire_reader *in)
{
    ((arrival *)state)->sequence = ori_wire_integer(in);
    return pick_load(self, state, in);
}

#define ARRIVAL_MEMBERS                                                        \
    .state_size = sizeof(arrival), .add = arrival_add, .merge = arrival_merge, \
    .result = arrival_result, .release = pick_release, .save = arrival_save, .load = arrival_load

const aggregate_kind ori_first_value = {.name = "first_value", ARRIVAL_MEMBERS};
const aggregate_kind ori_last_value = {.name = "last_value", ARRIVAL_MEMBERS};
