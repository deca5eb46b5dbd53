/*
 * The approximate count of distinct values: HyperLogLog with 2^14 registers, whose standard error
 * is 1.04 / sqrt(2^14) = 0.81%.
 *
 * A value's fixed hash becomes a token: its top 26 bits, then 6 bits for the rank of the first 1 in
 * the other 38. Up to MOST_TOKENS are kept in a set and simply counted, so small windows are small
 * and nearly always exact. Past that they go to the registers that their top 14 bits choose. Either
 * form is a function of the set of values alone.
 */
#include <math.h>
#include <stdlib.h>

#include "window/aggregates/aggregate.h"

enum {
    REGISTERS = 1 << 14,
    RANK_BITS = 38,
    MOST_RANK = RANK_BITS + 1,
    MOST_TOKENS = 2048,
};

typedef struct sketch {
    uint8_t *registers; /* NULL while there are tokens */
    uint32_t *tokens;   /* open addressing, at most half full; 0 is free */
    uint32_t capacity;
    uint32_t count;
} sketch;

static uint32_t token_of(uint64_t hash)
{
    uint64_t rest = hash << (64 - RANK_BITS);
    int rank = rest == 0 ? MOST_RANK : __builtin_clzll(rest) + 1;
    return (uint32_t)(hash >> RANK_BITS) << 6 | (uint32_t)rank;
}

static void raise_register(uint8_t *registers, uint32_t token)
{
    uint8_t rank = token & 63;
    uint8_t *chosen = &registers[token >> 18];
    *chosen = rank > *chosen ? rank : *chosen;
}

static uint32_t *slot_of(const sketch *s, uint32_t token)
{
    for (uint32_t at = token >> 6;; at++) {
        uint32_t *slot = &s->tokens[at & (s->capacity - 1)];
        if (*slot == 0 || *slot == token) {
            return slot;
        }
    }
}

static void sketch_release(const aggregator *self, void *state)
{
    sketch *s = state;
    ori_free(self->tools->mem, s->registers, REGISTERS);
    ori_free(self->tools->mem, s->tokens, s->capacity * sizeof *s->tokens);
}

static void put_token(sketch *s, uint32_t token)
{
    if (s->registers != NULL) {
        raise_register(s->registers, token);
        return;
    }
    uint32_t *slot = slot_of(s, token);
    s->count += *slot == 0;
    *slot = token;
}

/* Moves the tokens to a set of this capacity or, with 0, to registers. */
static oriel_status rebuild(const aggregator *self, sketch *s, uint32_t capacity)
{
    void *room = ori_alloc_zeroed(self->tools->mem,
                                  capacity == 0 ? REGISTERS : capacity * sizeof *s->tokens);
    if (room == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    sketch rebuilt = capacity == 0 ? (sketch){.registers = room}
                                   : (sketch){.tokens = room, .capacity = capacity};
    for (uint32_t i = 0; i < s->capacity; i++) {
        if (s->tokens[i] != 0) {
            put_token(&rebuilt, s->tokens[i]);
        }
    }
    sketch_release(self, s);
    *s = rebuilt;
    return ORIEL_OK;
}

static oriel_status add_token(const aggregator *self, sketch *s, uint32_t token)
{
    if (s->registers == NULL && s->capacity == 0) {
        ORI_TRY(rebuild(self, s, 8));
    } else if (s->registers == NULL && s->count == s->capacity / 2 && *slot_of(s, token) == 0) {
        ORI_TRY(rebuild(self, s, s->count == MOST_TOKENS ? 0 : 2 * s->capacity));
    }
    put_token(s, token);
    return ORIEL_OK;
}

static inline oriel_status sketch_value(const aggregator *self, void *state, oriel_value value,
                                        int64_t sequence)
{
    (void)sequence;
    key k;
    ORI_TRY(ori_distinct_key(self->tools, value, &k));
    return add_token(self, state, token_of(ori_fixed_hash_key(&k)));
}

static oriel_status sketch_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, sketch_value);
}

static void merge_registers(uint8_t *restrict into, const uint8_t *restrict from)
{
    for (size_t i = 0; i < REGISTERS; i++) {
        into[i] = from[i] > into[i] ? from[i] : into[i];
    }
}

static oriel_status sketch_merge(const aggregator *self, void *into, const void *from)
{
    sketch *s = into;
    const sketch *other = from;
    if (s->registers == NULL && (other->registers != NULL || other->capacity > s->capacity)) {
        ORI_TRY(rebuild(self, s, other->capacity));
    }
    if (other->registers != NULL && s->registers != NULL) {
        merge_registers(s->registers, other->registers);
    }
    for (uint32_t i = 0; i < other->capacity; i++) {
        if (other->tokens[i] != 0) {
            ORI_TRY(add_token(self, s, other->tokens[i]));
        }
    }
    return ORIEL_OK;
}

/* x + the sum over k >= 1 of x^(2^k) * 2^(k-1), for x below 1. */
static double sigma(double x)
{
    double sum = x;
    double weight = 1;
    for (int k = 1; k < 64; k++) {
        x *= x;
        sum += x * weight;
        weight *= 2;
    }
    return sum;
}

/*
 * Ertl's estimator (2017), which needs no table of corrections. Its term for full registers matters
 * only near 2^52 values, and is left out.
 */
static int64_t estimate(const uint8_t *registers)
{
    size_t with_rank[64] = {0};
    for (size_t i = 0; i < REGISTERS; i++) {
        with_rank[registers[i]]++;
    }
    double sum = 0;
    for (int rank = MOST_RANK; rank >= 1; rank--) {
        sum = (sum + (double)with_rank[rank]) / 2;
    }
    sum += REGISTERS * sigma((double)with_rank[0] / REGISTERS);
    return llround((double)REGISTERS * REGISTERS / (2 * M_LN2) / sum);
}

static oriel_status sketch_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    const sketch *s = state;
    *out = oriel_int64_value(s->registers == NULL ? s->count : estimate(s->registers));
    return ORIEL_OK;
}

static int by_token(const void *a, const void *b)
{
    const uint32_t one = *(const uint32_t *)a;
    const uint32_t other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

/* Tokens are saved in rising order, which the set's history does not change. */
static void sketch_save(const aggregator *self, const void *state, wire_writer *out)
{
    (void)self;
    const sketch *s = state;
    ori_wire_put_bytes(out, s->registers, s->registers == NULL ? 0 : REGISTERS);
    uint32_t sorted[MOST_TOKENS];
    size_t count = 0;
    for (uint32_t i = 0; i < s->capacity; i++) {
        if (s->tokens[i] != 0) {
            sorted[count++] = s->tokens[i];
        }
    }
    qsort(sorted, count, sizeof *sorted, by_token);
    ori_wire_put_count(out, count);
    for (size_t i = 0; i < count; i++) {
        ori_wire_put_count(out, sorted[i]);
    }
}

static oriel_status sketch_load(const aggregator *self, void *state, wire_reader *in)
{
    sketch *s = state;
    oriel_text registers = ori_wire_bytes(in);
    if (registers.length > 0 && ori_wire_expect(in, registers.length == REGISTERS)) {
        ORI_TRY(rebuild(self, s, 0));
        memcpy(s->registers, registers.bytes, REGISTERS);
        for (size_t i = 0; i < REGISTERS; i++) {
            ori_wire_expect(in, s->registers[i] <= MOST_RANK);
        }
    }
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        uint64_t token = ori_wire_count(in);
        if (!ori_wire_expect(in, token <= UINT32_MAX && (token & 63) - 1 < MOST_RANK)) {
            break;
        }
        ORI_TRY(add_token(self, s, (uint32_t)token));
    }
    return ORIEL_OK;
}

const aggregate_kind ori_approx_count_distinct = {
    .name = "approx_count_distinct",
    .result_type = ORIEL_INT64,
    .state_size = sizeof(sketch),
    .add = sketch_add,
    .merge = sketch_merge,
    .result = sketch_result,
    .release = sketch_release,
    .save = sketch_save,
    .load = sketch_load,
};
