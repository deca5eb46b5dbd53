/* Count, sum and average. */
#include "window/aggregates/aggregate.h"

static oriel_status count_add(const aggregator *self, const updates *batch)
{
    const size_t column = self->def->column;
    const uint8_t *nulls = column == NO_COLUMN ? NULL : batch->input->columns[column].nulls;
    const updates todo = *batch;
    const size_t offset = self->offset;
    for (size_t i = 0; i < todo.count; i++) {
        *(uint64_t *)(todo.accumulators[i] + offset) += nulls == NULL || !nulls[todo.rows[i]];
    }
    return ORIEL_OK;
}

static oriel_status count_merge(const aggregator *self, void *into, const void *from)
{
    (void)self;
    *(uint64_t *)into += *(const uint64_t *)from;
    return ORIEL_OK;
}

static oriel_status count_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    *out = oriel_int64_value((int64_t) * (const uint64_t *)state);
    return ORIEL_OK;
}

static void count_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    ori_wire_put_count(out, *(const uint64_t *)state);
}

static oriel_status count_load(const aggregator *self, void *state, wire_reader *in)
{
    (void)self;
    *(uint64_t *)state = ori_wire_tally(in);
    return ORIEL_OK;
}

const aggregate_kind ori_count = {
    .name = "count",
    .result_type = ORIEL_INT64,
    .state_size = sizeof(uint64_t),
    .add = count_add,
    .merge = count_merge,
    .result = count_result,
    .save = count_save,
    .load = count_load,
};

/*
 * Integers and doubles are summed apart. The integers come to wraps * 2^64 + low exactly, so a
 * total that passes 64 bits on its way and comes back is right in any order.
 */
typedef struct total {
    int64_t low;
    double reals;
    int32_t wraps; /* stays at a limit once it gets there */
    bool has_integers;
    bool has_reals;
} total;

static void add_wraps(total *sum, int32_t wraps)
{
    if (sum->wraps == INT32_MAX || wraps == INT32_MAX ||
        __builtin_add_overflow(sum->wraps, wraps, &sum->wraps)) {
        sum->wraps = INT32_MAX;
    }
}

static inline void add_integer(total *sum, int64_t integer)
{
    int64_t low;
    if (ORI_UNLIKELY(__builtin_add_overflow(sum->low, integer, &low))) {
        add_wraps(sum, integer < 0 ? -1 : 1);
    }
    sum->low = low;
}

static inline oriel_status sum_value(const aggregator *self, void *state, oriel_value value,
                                     int64_t sequence)
{
    (void)self, (void)sequence;
    total *sum = state;
    if (value.type == ORIEL_INT64) {
        add_integer(sum, value.integer);
        sum->has_integers = true;
    } else {
        sum->reals += value.real;
        sum->has_reals = true;
    }
    return ORIEL_OK;
}

static oriel_status sum_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, sum_value);
}

static oriel_status sum_merge(const aggregator *self, void *into, const void *from)
{
    (void)self;
    total *sum = into;
    const total *other = from;
    add_integer(sum, other->low);
    if (ORI_UNLIKELY(other->wraps != 0)) {
        add_wraps(sum, other->wraps);
    }
    sum->reals += other->reals;
    sum->has_integers |= other->has_integers;
    sum->has_reals |= other->has_reals;
    return ORIEL_OK;
}

static double as_real(const total *sum)
{
    return sum->wraps * 0x1p64 + (double)sum->low + sum->reals;
}

static oriel_status wrapping_sum_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    const total *sum = state;
    *out = sum->has_reals      ? oriel_double_value(as_real(sum))
           : sum->has_integers ? oriel_int64_value(sum->low)
                               : (oriel_value){.type = ORIEL_NULL};
    return ORIEL_OK;
}

static oriel_status sum_result(const aggregator *self, const void *state, oriel_value *out)
{
    const total *sum = state;
    if (ORI_UNLIKELY(sum->wraps != 0 && !sum->has_reals)) {
        return ori_fail(self->tools->err, ORIEL_ERR_OVERFLOW,
                        "%s is about %.3g, which overflows a 64-bit integer; sum doubles instead",
                        ori_quote_string(self->def->results.fields[0].name).text, as_real(sum));
    }
    return wrapping_sum_result(self, state, out);
}

static void sum_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    const total *sum = state;
    ori_wire_put_count(out, sum->has_integers + 2U * sum->has_reals);
    if (sum->has_integers) {
        ori_wire_put_integer(out, sum->low);
        ori_wire_put_integer(out, sum->wraps);
    }
    if (sum->has_reals) {
        ori_wire_put_real(out, sum->reals);
    }
}

static oriel_status sum_load(const aggregator *self, void *state, wire_reader *in)
{
    total *sum = state;
    uint64_t parts = ori_wire_count(in);
    sum->has_integers = (parts & 1) != 0;
    sum->has_reals = (parts & 2) != 0;
    oriel_type type = self->tools->input.fields[self->def->column].type;
    ori_wire_expect(in, parts <= 3 && (type != ORIEL_INT64 || !sum->has_reals) &&
                            (type != ORIEL_DOUBLE || !sum->has_integers));
    if (sum->has_integers) {
        sum->low = ori_wire_integer(in);
        int64_t wraps = ori_wire_integer(in);
        sum->wraps =
            ori_wire_expect(in, wraps >= INT32_MIN && wraps <= INT32_MAX) ? (int32_t)wraps : 0;
    }
    if (sum->has_reals) {
        sum->reals = ori_wire_real(in);
    }
    return ORIEL_OK;
}

#define SUM_MEMBERS                                                                         \
    .state_size = sizeof(total), .needs_numbers = true, .add = sum_add, .merge = sum_merge, \
    .save = sum_save, .load = sum_load

const aggregate_kind ori_sum = {.name = "sum", .result = sum_result, SUM_MEMBERS};
const aggregate_kind ori_wrapping_sum = {
    .name = "wrapping_sum", .result = wrapping_sum_result, SUM_MEMBERS};

typedef struct mean {
    total sum;
    uint64_t count;
} mean;

static inline oriel_status average_value(const aggregator *self, void *state, oriel_value value,
                                         int64_t sequence)
{
    mean *average = state;
    average->count++;
    return sum_value(self, &average->sum, value, sequence);
}

static oriel_status average_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, average_value);
}

static oriel_status average_merge(const aggregator *self, void *into, const void *from)
{
    mean *average = into;
    const mean *other = from;
    average->count += other->count;
    return sum_merge(self, &average->sum, &other->sum);
}

static oriel_status average_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    const mean *average = state;
    *out = average->count == 0
               ? (oriel_value){.type = ORIEL_NULL}
               : oriel_double_value(as_real(&average->sum) / (double)average->count);
    return ORIEL_OK;
}

static void average_save(const aggregator *self, const void *state, wire_writer *out)
{
    const mean *average = state;
    ori_wire_put_count(out, average->count);
    sum_save(self, &average->sum, out);
}

static oriel_status average_load(const aggregator *self, void *state, wire_reader *in)
{
    mean *average = state;
    average->count = ori_wire_tally(in);
    return sum_load(self, &average->sum, in);
}

const aggregate_kind ori_average = {
    .name = "avg",
    .result_type = ORIEL_DOUBLE,
    .state_size = sizeof(mean),
    .needs_numbers = true,
    .add = average_add,
    .merge = average_merge,
    .result = average_result,
    .save = average_save,
    .load = average_load,
};
