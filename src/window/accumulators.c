#include "window/accumulators.h"

#include "base/row.h"

bool ori_accumulators_init(accumulators *set, const definition *def, memory *mem,
                           const hash_secret *secret, oriel_error *err)
{
    set->tools = (aggregate_tools){.mem = mem, .secret = secret, .err = err, .input = def->input};
    set->count = def->aggregate_count;
    set->all = ori_alloc(mem, set->count * sizeof *set->all);
    if (set->all == NULL) {
        return false;
    }
    for (size_t i = 0; i < set->count; i++) {
        const aggregate_def *one = &def->aggregates[i];
        set->all[i] = (aggregator){one, one->kind, set->size, &set->tools};
        set->size += ori_align8(one->state_size);
        set->result_count += one->results.count;
        set->own_memory |= one->owns_memory;
        set->grow_with_input |= one->kind->grows_with_input;
        set->call_user |= one->ops.add != NULL || one->combine != NULL;
    }
    set->tools.row = ori_alloc(mem, def->input.count * sizeof(oriel_value));
    set->tools.total = ori_alloc(mem, set->result_count * sizeof(oriel_value));
    set->element_columns = ori_alloc(mem, def->input.count * sizeof(vector));
    return set->tools.row != NULL && set->tools.total != NULL && set->element_columns != NULL;
}

void ori_accumulators_free(accumulators *set)
{
    memory *mem = set->tools.mem;
    ori_free(mem, set->all, set->count * sizeof *set->all);
    ori_free(mem, set->tools.row, set->tools.input.count * sizeof(oriel_value));
    ori_free(mem, set->tools.total, set->result_count * sizeof(oriel_value));
    ori_free(mem, set->element_columns, set->tools.input.count * sizeof(vector));
    ori_arena_free(&set->tools.scratch, mem);
}

static oriel_status add_all(const accumulators *set, const updates *batch)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        ORI_TRY(one->kind->add(one, batch));
    }
    return ORIEL_OK;
}

oriel_status ori_accumulators_settle(accumulators *set)
{
    updates batch = {set->input, set->waiting_rows, set->waiting_targets, set->waiting};
    set->waiting = 0;
    return batch.count == 0 ? ORIEL_OK : add_all(set, &batch);
}

void ori_accumulators_expect(const accumulators *set, size_t first, size_t count)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        const size_t column = one->def->column;
        if (column == NO_COLUMN || (one > set->all && one[-1].def->column == column)) {
            continue;
        }
        const int64_t *cells = set->input->columns[column].integers;
        for (size_t row = first; row < first + count; row += CACHE_LINE / sizeof *cells) {
            __builtin_prefetch(&cells[row]);
        }
    }
}

oriel_status ori_accumulator_add_element(accumulators *set, void *accumulator,
                                         const oriel_element *element)
{
    schema input = set->tools.input;
    ori_row_as_vectors(input.fields, input.count, element->row, set->element_columns);
    chunk one_row = {.row_count = 1,
                     .columns = set->element_columns,
                     .column_count = input.count,
                     .sequences = &element->sequence};
    return add_all(set, &(updates){&one_row, &(uint16_t){0}, &(char *){accumulator}, 1});
}

oriel_status ori_accumulator_merge(const accumulators *set, void *into, const void *from)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        ORI_TRY(
            one->kind->merge(one, (char *)into + one->offset, (const char *)from + one->offset));
    }
    return ORIEL_OK;
}

oriel_status ori_accumulator_absorb(const accumulators *set, void *into, void *from)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        void *state = (char *)into + one->offset;
        void *other = (char *)from + one->offset;
        ORI_TRY(one->kind->absorb != NULL ? one->kind->absorb(one, state, other)
                                          : one->kind->merge(one, state, other));
    }
    return ORIEL_OK;
}

oriel_status ori_accumulator_assign(const accumulators *set, void *into, const void *first,
                                    const void *second)
{
    if (set->own_memory) {
        ori_accumulator_clear(set, into);
        ORI_TRY(ori_accumulator_merge(set, into, first));
    } else {
        memcpy(into, first, set->size);
    }
    return second == NULL ? ORIEL_OK : ori_accumulator_merge(set, into, second);
}

oriel_status ori_accumulator_results(const accumulators *set, const void *accumulator,
                                     oriel_value *out, arena *store)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        ORI_TRY(one->kind->result(one, (const char *)accumulator + one->offset, out));
        for (size_t left = one->def->results.count; left > 0; left--) {
            if (!ori_value_keep(out++, store, set->tools.mem)) {
                return ORIEL_ERR_NOMEM;
            }
        }
    }
    return ORIEL_OK;
}

void ori_accumulator_release(const accumulators *set, void *accumulator)
{
    for (size_t i = 0; set->own_memory && i < set->count; i++) {
        const aggregator *one = &set->all[i];
        if (one->def->owns_memory) {
            one->kind->release(one, (char *)accumulator + one->offset);
        }
    }
}

void ori_accumulator_clear(const accumulators *set, void *accumulator)
{
    ori_accumulator_release(set, accumulator);
    memset(accumulator, 0, set->size);
}

oriel_status ori_accumulator_load(const accumulators *set, void *accumulator, wire_reader *in)
{
    for (const aggregator *one = set->all; one < set->all + set->count; one++) {
        ORI_TRY(one->kind->load(one, (char *)accumulator + one->offset, in));
    }
    return ORIEL_OK;
}
