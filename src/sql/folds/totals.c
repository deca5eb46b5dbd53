#include "sql/folds/totals.h"

static inline int128 exact_part(const sql_total *sum)
{
    return (int128)((uint128)sum->high << 64 | sum->low);
}

static inline void add_exactly(sql_total *sum, int128 addend)
{
    int128 total;
    if (ORI_UNLIKELY(__builtin_add_overflow(exact_part(sum), addend, &total))) {
        sum->wraps = (int32_t)((uint32_t)sum->wraps + (addend < 0 ? UINT32_MAX : 1));
    }
    sum->low = (uint64_t)total;
    sum->high = (int64_t)(total >> 64);
}

static inline void add_value(const total_rule *rule, sql_total *sum, oriel_value value)
{
    sum->has_values = true;
    if (value.type != ORIEL_DOUBLE) {
        add_exactly(sum, ori_unscaled(&value));
    } else {
        const double real = sum->real + value.real;
        sum->real = rule->type.kind == TYPE_FLOAT ? (float)real : real;
    }
}

void ori_total_add(const total_rule *rule, sql_total *sum, oriel_value value)
{
    add_value(rule, sum, value);
}

oriel_status ori_total_result(total_rule *rule, const sql_total *sum, aggregate_tools *tools,
                              oriel_value *out)
{
    *out = (oriel_value){0};
    if (!sum->has_values || ori_is_real(rule->type)) {
        *out = sum->has_values ? oriel_double_value(sum->real) : *out;
        return ORIEL_OK;
    }
    const int128 total = exact_part(sum);
    bool fits = sum->wraps == 0;
    if (rule->type.kind != TYPE_DECIMAL) {
        *out = oriel_int64_value(ori_wrap_integer((int64_t)sum->low, ori_integer_bits(rule->type)));
        fits &= out->integer == total;
    } else if ((fits &= ori_fits_digits(total, rule->type.precision))) {
        ori_arena_reset(&tools->scratch, tools->mem);
        char *room = ori_arena_alloc(&tools->scratch, tools->mem, WIDE_DECIMAL_SIZE);
        if (room == NULL) {
            return ORIEL_ERR_NOMEM;
        }
        *out = ori_decimal_value(rule->type, total, room);
    }
    if (ORI_UNLIKELY(!fits)) {
        atomic_fetch_add_explicit(&rule->overflows, 1, memory_order_relaxed);
    }
    return ORIEL_OK;
}

static inline oriel_status total_value(const aggregator *self, void *state, oriel_value value,
                                       int64_t sequence)
{
    (void)sequence;
    add_value(self->def->user, state, value);
    return ORIEL_OK;
}

static oriel_status total_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, total_value);
}

static bool is_real(const aggregator *self)
{
    return ori_is_real(((const total_rule *)self->def->user)->type);
}

static oriel_status total_merge(const aggregator *self, void *into, const void *from)
{
    sql_total *sum = into;
    const sql_total *other = from;
    if (is_real(self)) {
        if (other->has_values) {
            add_value(self->def->user, sum, oriel_double_value(other->real));
        }
        return ORIEL_OK;
    }
    add_exactly(sum, exact_part(other));
    sum->wraps = (int32_t)((uint32_t)sum->wraps + (uint32_t)other->wraps);
    sum->has_values |= other->has_values;
    return ORIEL_OK;
}

static oriel_status total_result(const aggregator *self, const void *state, oriel_value *out)
{
    return ori_total_result(self->def->user, state, self->tools, out);
}

static void total_save(const aggregator *self, const void *state, wire_writer *out)
{
    const sql_total *sum = state;
    ori_wire_put_count(out, sum->has_values);
    if (is_real(self)) {
        ori_wire_put_real(out, sum->real);
        return;
    }
    ori_wire_put_integer(out, (int64_t)sum->low);
    ori_wire_put_integer(out, sum->high);
    ori_wire_put_integer(out, sum->wraps);
}

static oriel_status total_load(const aggregator *self, void *state, wire_reader *in)
{
    sql_total *sum = state;
    const uint64_t has_values = ori_wire_count(in);
    sum->has_values = ori_wire_expect(in, has_values <= 1) && has_values == 1;
    if (is_real(self)) {
        sum->real = ori_wire_real(in);
        return ORIEL_OK;
    }
    sum->low = (uint64_t)ori_wire_integer(in);
    sum->high = ori_wire_integer(in);
    const int64_t wraps = ori_wire_integer(in);
    sum->wraps = ori_wire_expect(in, wraps == (int32_t)wraps) ? (int32_t)wraps : 0;
    return ORIEL_OK;
}

void ori_spec_total(oriel_spec *spec, total_rule *rule, size_t column)
{
    static const aggregate_kind kind = {
        .name = "sql_total",
        .add = total_add,
        .merge = total_merge,
        .result = total_result,
        .save = total_save,
        .load = total_load,
    };
    const oriel_field result = {kind.name, ori_data_storage(rule->type)};
    ori_spec_add_aggregate(spec, &(aggregate_def){&kind,
                                                  {&result, 1},
                                                  sizeof(sql_total),
                                                  .can_merge = true,
                                                  .any_order = true,
                                                  .column = column,
                                                  .user = rule});
}
