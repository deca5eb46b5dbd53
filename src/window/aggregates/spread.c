/*
 * Variance and standard deviation, by Welford's update and Chan's merge. Values are measured from
 * the first one, so that large values with a small spread, such as times, keep their digits.
 */
#include <math.h>

#include "window/aggregates/aggregate.h"

typedef struct spread {
    uint64_t count;
    double origin;
    double mean;    /* from the origin */
    double squares; /* of the distances from the mean */
} spread;

static inline oriel_status spread_value(const aggregator *self, void *state, oriel_value value,
                                        int64_t sequence)
{
    (void)self, (void)sequence;
    spread *s = state;
    double x = ori_value_real(&value);
    if (s->count++ == 0) {
        s->origin = x;
    }
    x -= s->origin;
    double distance = x - s->mean;
    s->mean += distance / (double)s->count;
    s->squares += distance * (x - s->mean);
    return ORIEL_OK;
}

static oriel_status spread_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, spread_value);
}

static oriel_status spread_merge(const aggregator *self, void *into, const void *from)
{
    (void)self;
    spread *s = into;
    const spread *other = from;
    if (s->count == 0) {
        *s = *other;
    } else if (other->count > 0) {
        double distance = (other->origin - s->origin) + (other->mean - s->mean);
        double share = (double)other->count / ((double)s->count + (double)other->count);
        s->mean += distance * share;
        s->squares += other->squares + distance * distance * share * (double)s->count;
        s->count += other->count;
    }
    return ORIEL_OK;
}

static oriel_status spread_result(const aggregator *self, const void *state, oriel_value *out)
{
    const spread *s = state;
    const aggregate_kind *kind = self->kind;
    uint64_t spent = kind == &ori_var_samp || kind == &ori_stddev_samp;
    if (s->count <= spent) {
        *out = (oriel_value){.type = ORIEL_NULL};
        return ORIEL_OK;
    }
    double variance = s->squares / (double)(s->count - spent);
    bool is_variance = kind == &ori_var_samp || kind == &ori_var_pop;
    *out = oriel_double_value(is_variance ? variance : sqrt(variance));
    return ORIEL_OK;
}

static void spread_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    const spread *s = state;
    ori_wire_put_count(out, s->count);
    ori_wire_put_real(out, s->origin);
    ori_wire_put_real(out, s->mean);
    ori_wire_put_real(out, s->squares);
}

static oriel_status spread_load(const aggregator *self, void *state, wire_reader *in)
{
    (void)self;
    spread *s = state;
    s->count = ori_wire_tally(in);
    s->origin = ori_wire_real(in);
    s->mean = ori_wire_real(in);
    s->squares = ori_wire_real(in);
    return ORIEL_OK;
}

#define SPREAD_MEMBERS                                                                      \
    .result_type = ORIEL_DOUBLE, .state_size = sizeof(spread), .needs_numbers = true,       \
    .add = spread_add, .merge = spread_merge, .result = spread_result, .save = spread_save, \
    .load = spread_load

const aggregate_kind ori_stddev_samp = {.name = "stddev_samp", SPREAD_MEMBERS};
const aggregate_kind ori_stddev_pop = {.name = "stddev_pop", SPREAD_MEMBERS};
const aggregate_kind ori_var_samp = {.name = "var_samp", SPREAD_MEMBERS};
const aggregate_kind ori_var_pop = {.name = "var_pop", SPREAD_MEMBERS};
