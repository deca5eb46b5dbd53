/*
 * Approximate percentiles, by a DDSketch whose buckets need no logarithm: a value is rounded to a
 * double with 6 bits of fraction, and those are counted. Rounding moves it by at most 2^-7 of
 * itself and leaves integers up to 128 exact. There are 64 buckets for each power of two that the
 * values span, however many they are, and counts merge exactly.
 */
#include <math.h>

#include "window/aggregates/aggregate.h"

enum {
    COUNT_BITS = 46 /* below a double's sign, exponent and 6 bits of fraction */
};

#define COUNT_MASK ((UINT64_C(1) << COUNT_BITS) - 1)

typedef struct histogram {
    /* In rising order. Each is the top bits of ori_real_order, over a count. */
    ORI_ARRAY(uint64_t) buckets;
    uint64_t least; /* as ori_real_order; no answer lies outside these two */
    uint64_t greatest;
} histogram;

static uint64_t bucket_of(double real)
{
    uint64_t bits = ori_real_bits(real);
    double rounded = ori_real_from_bits((bits + (COUNT_MASK + 1) / 2) & ~COUNT_MASK);
    /* The greatest doubles must not round up to infinity. */
    return ori_real_order(isfinite(real) && isfinite(rounded) ? rounded : real) & ~COUNT_MASK;
}

static double value_of(uint64_t bucket)
{
    return ori_real_from_bits(ori_real_bits(ori_real_from_order(bucket)) & ~COUNT_MASK);
}

/* Comes before the buckets change. */
static void widen(histogram *h, uint64_t least, uint64_t greatest)
{
    bool is_empty = h->buckets.count == 0;
    h->least = is_empty || least < h->least ? least : h->least;
    h->greatest = is_empty || greatest > h->greatest ? greatest : h->greatest;
}

static size_t first_not_below(const histogram *h, uint64_t bucket)
{
    size_t at = 0;
    size_t left = h->buckets.count;
    for (; left > 1; left -= left / 2) {
        at += h->buckets.items[at + left / 2 - 1] < bucket ? left / 2 : 0;
    }
    return at + (left == 1 && h->buckets.items[at] < bucket);
}

static inline oriel_status percentile_value(const aggregator *self, void *state, oriel_value value,
                                            int64_t sequence)
{
    (void)sequence;
    histogram *h = state;
    double real = ori_value_real(&value);
    widen(h, ori_real_order(real), ori_real_order(real));
    uint64_t bucket = bucket_of(real);
    size_t at = first_not_below(h, bucket);
    if (at == h->buckets.count || (h->buckets.items[at] & ~COUNT_MASK) != bucket) {
        if (!ori_array_reserve(self->tools->mem, &h->buckets, h->buckets.count + 1)) {
            return ORIEL_ERR_NOMEM;
        }
        uint64_t *slot = &h->buckets.items[at];
        memmove(slot + 1, slot, (h->buckets.count++ - at) * sizeof *slot);
        *slot = bucket;
    }
    h->buckets.items[at]++;
    return ORIEL_OK;
}

static oriel_status percentile_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, percentile_value);
}

/* Merges from the top down into the spare room, then closes the gap that shared buckets leave. */
static oriel_status percentile_merge(const aggregator *self, void *into, const void *from)
{
    histogram *h = into;
    const histogram *other = from;
    size_t mine = h->buckets.count;
    size_t theirs = other->buckets.count;
    size_t end = mine + theirs;
    if (theirs == 0) {
        return ORIEL_OK;
    }
    if (!ori_array_reserve(self->tools->mem, &h->buckets, end)) {
        return ORIEL_ERR_NOMEM;
    }
    widen(h, other->least, other->greatest);
    uint64_t *items = h->buckets.items;
    size_t out = end;
    while (theirs > 0) {
        uint64_t next = other->buckets.items[--theirs];
        while (mine > 0 && items[mine - 1] > (next | COUNT_MASK)) {
            items[--out] = items[--mine];
        }
        if (mine > 0 && items[mine - 1] >> COUNT_BITS == next >> COUNT_BITS) {
            next += items[--mine] & COUNT_MASK;
        }
        items[--out] = next;
    }
    memmove(items + mine, items + out, (end - out) * sizeof *items);
    h->buckets.count = mine + (end - out);
    return ORIEL_OK;
}

static oriel_status percentile_result(const aggregator *self, const void *state, oriel_value *out)
{
    const histogram *h = state;
    uint64_t total = 0;
    for (size_t i = 0; i < h->buckets.count; i++) {
        total += h->buckets.items[i] & COUNT_MASK;
    }
    if (total == 0) {
        *out = (oriel_value){.type = ORIEL_NULL};
        return ORIEL_OK;
    }
    uint64_t rank = (uint64_t)(self->def->fraction * (double)(total - 1));
    size_t at = 0;
    for (uint64_t seen = 0; at + 1 < h->buckets.count; at++) {
        seen += h->buckets.items[at] & COUNT_MASK;
        if (seen > rank) {
            break;
        }
    }
    uint64_t answer = ori_real_order(value_of(h->buckets.items[at]));
    answer = rank == 0 || answer < h->least ? h->least : answer;
    answer = rank == total - 1 || answer > h->greatest ? h->greatest : answer;
    *out = oriel_double_value(ori_real_from_order(answer));
    return ORIEL_OK;
}

static void percentile_release(const aggregator *self, void *state)
{
    ori_array_free(self->tools->mem, &((histogram *)state)->buckets);
}

static void percentile_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    const histogram *h = state;
    ori_wire_put_real(out, ori_real_from_order(h->least));
    ori_wire_put_real(out, ori_real_from_order(h->greatest));
    ori_wire_put_count(out, h->buckets.count);
    for (size_t i = 0; i < h->buckets.count; i++) {
        ori_wire_put_count(out, h->buckets.items[i] >> COUNT_BITS);
        ori_wire_put_count(out, h->buckets.items[i] & COUNT_MASK);
    }
}

static oriel_status percentile_load(const aggregator *self, void *state, wire_reader *in)
{
    histogram *h = state;
    double least = ori_wire_real(in);
    double greatest = ori_wire_real(in);
    size_t count = ori_wire_length(in);
    if (count > 0) {
        widen(h, ori_real_order(least), ori_real_order(greatest));
    }
    for (size_t i = 0; i < count && !in->failed; i++) {
        uint64_t bucket = ori_wire_count(in) << COUNT_BITS;
        uint64_t values = ori_wire_count(in);
        ori_wire_expect(in, values > 0 && values <= COUNT_MASK &&
                                (i == 0 || bucket > h->buckets.items[i - 1]));
        if (!ori_array_push(self->tools->mem, &h->buckets, bucket | values)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ORIEL_OK;
}

const aggregate_kind ori_approx_percentile = {
    .name = "approx_percentile",
    .result_type = ORIEL_DOUBLE,
    .state_size = sizeof(histogram),
    .needs_numbers = true,
    .add = percentile_add,
    .merge = percentile_merge,
    .result = percentile_result,
    .release = percentile_release,
    .save = percentile_save,
    .load = percentile_load,
};
