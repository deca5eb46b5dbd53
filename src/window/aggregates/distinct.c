/* The exact count of distinct values: a set of their keys. */
#include "base/key_sort.h"
#include "window/aggregates/aggregate.h"

typedef struct value_set {
    key_table table;
    arena keys;
} value_set;

oriel_status ori_distinct_key(aggregate_tools *tools, oriel_value value, key *out)
{
    if (value.type == ORIEL_DOUBLE && value.real >= -0x1p63 && value.real < 0x1p63 &&
        value.real == (double)(int64_t)value.real) {
        value = oriel_int64_value((int64_t)value.real);
    }
    if (value.type == ORIEL_INT64) {
        *out = ori_key_from_integer(value.integer);
        return ORIEL_OK;
    }
    ori_arena_reset(&tools->scratch, tools->mem);
    return ori_key_encode(&value, 1, &tools->scratch, tools->mem, out) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static oriel_status include(value_set *set, memory *mem, const key *k, uint64_t hash)
{
    if (ori_key_table_slot(&set->table, k, hash) != NULL) {
        return ORIEL_OK;
    }
    key *copy = ori_arena_alloc(&set->keys, mem, sizeof *copy + ori_key_extra_size(k));
    if (copy == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    *copy = ori_key_copy(k, copy + 1);
    return ori_key_table_add(&set->table, mem, hash, copy) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static inline oriel_status distinct_value(const aggregator *self, void *state, oriel_value value,
                                          int64_t sequence)
{
    (void)sequence;
    key k;
    ORI_TRY(ori_distinct_key(self->tools, value, &k));
    return include(state, self->tools->mem, &k, ori_hash_key(self->tools->secret, &k));
}

static oriel_status distinct_add(const aggregator *self, const updates *batch)
{
    return ori_add_each_value(self, batch, distinct_value);
}

static oriel_status distinct_merge(const aggregator *self, void *into, const void *from)
{
    value_set *set = into;
    const value_set *other = from;
    if (!ori_key_table_reserve(&set->table, self->tools->mem, other->table.count)) {
        return ORIEL_ERR_NOMEM;
    }
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&other->table, &cursor)) != NULL;) {
        ORI_TRY(include(set, self->tools->mem, slot->entry, slot->hash));
    }
    return ORIEL_OK;
}

/* The smaller set is the one copied, so no value is copied more than a logarithm of times. */
static oriel_status distinct_absorb(const aggregator *self, void *into, void *from)
{
    value_set *set = into;
    value_set *other = from;
    if (set->table.count < other->table.count) {
        value_set smaller = *set;
        *set = *other;
        *other = smaller;
    }
    return distinct_merge(self, set, other);
}

static oriel_status distinct_result(const aggregator *self, const void *state, oriel_value *out)
{
    (void)self;
    *out = oriel_int64_value((int64_t)((const value_set *)state)->table.count);
    return ORIEL_OK;
}

static void distinct_release(const aggregator *self, void *state)
{
    value_set *set = state;
    ori_key_table_free(&set->table, self->tools->mem);
    ori_arena_free(&set->keys, self->tools->mem);
}

static void distinct_save(const aggregator *self, const void *state, wire_writer *out)
{
    sort_list sorted = {0};
    out->failed |=
        !ori_key_sort_table(&((const value_set *)state)->table, &sorted, self->tools->mem);
    ori_wire_put_count(out, sorted.count);
    for (size_t i = 0; i < sorted.count; i++) {
        ori_wire_put_key(out, sorted.items[i].entry);
    }
    ori_array_free(self->tools->mem, &sorted);
}

static oriel_status distinct_load(const aggregator *self, void *state, wire_reader *in)
{
    for (size_t left = ori_wire_length(in); left > 0 && !in->failed; left--) {
        key k = ori_wire_key(in);
        ORI_TRY(include(state, self->tools->mem, &k, ori_hash_key(self->tools->secret, &k)));
    }
    return ORIEL_OK;
}

const aggregate_kind ori_count_distinct = {
    .name = "count_distinct",
    .result_type = ORIEL_INT64,
    .state_size = sizeof(value_set),
    .grows_with_input = true,
    .add = distinct_add,
    .merge = distinct_merge,
    .absorb = distinct_absorb,
    .result = distinct_result,
    .release = distinct_release,
    .save = distinct_save,
    .load = distinct_load,
};
