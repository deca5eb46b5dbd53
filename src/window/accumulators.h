/*
 * All the aggregates of an operator as one. An accumulator is `size` bytes that hold their states
 * side by side; zeros are the empty one.
 *
 * Rows are not added at once. A strategy notes which accumulator each row goes to, and settling
 * runs one tight loop per aggregate over the notes. So a strategy settles before it reads, moves or
 * frees an accumulator that may have rows waiting, and before its chunk is gone.
 */
#ifndef ORIEL_WINDOW_ACCUMULATORS_H
#define ORIEL_WINDOW_ACCUMULATORS_H

#include "window/aggregates/aggregate.h"

typedef struct accumulators {
    aggregator *all;
    size_t count;
    size_t size;
    size_t result_count;
    bool own_memory;
    bool grow_with_input;
    /* Adding a row may fail in the user's code. Output must then not wait behind later rows. */
    bool call_user;
    aggregate_tools tools;
    vector *element_columns;

    const chunk *input; /* that the waiting rows are in */
    size_t waiting;
    uint16_t waiting_rows[CHUNK_ROWS];
    char *waiting_targets[CHUNK_ROWS];
} accumulators;

/* Into zeros. False without memory; free them either way. */
bool ori_accumulators_init(accumulators *set, const definition *def, memory *mem,
                           const hash_secret *secret, oriel_error *err);
void ori_accumulators_free(accumulators *set);

oriel_status ori_accumulators_settle(accumulators *set);

/* Starts to fetch the numbers that these rows of the input will add. */
void ori_accumulators_expect(const accumulators *set, size_t first, size_t count);

static inline oriel_status ori_accumulator_add(accumulators *set, void *accumulator, size_t row)
{
    size_t at = set->waiting++;
    set->waiting_rows[at] = (uint16_t)row;
    set->waiting_targets[at] = accumulator;
    return ORI_UNLIKELY(at + 1 == CHUNK_ROWS) ? ori_accumulators_settle(set) : ORIEL_OK;
}

/* Adds a stored row, at once. */
oriel_status ori_accumulator_add_element(accumulators *set, void *accumulator,
                                         const oriel_element *element);

oriel_status ori_accumulator_merge(const accumulators *set, void *into, const void *from);

/* Merges an accumulator that is about to be cleared or released, and is fit for nothing else. */
oriel_status ori_accumulator_absorb(const accumulators *set, void *into, void *from);

/* Makes `into` the merge of `first` and then `second`, which may be NULL. */
oriel_status ori_accumulator_assign(const accumulators *set, void *into, const void *first,
                                    const void *second);

/* Writes `result_count` values, whose text is copied into `store`. */
oriel_status ori_accumulator_results(const accumulators *set, const void *accumulator,
                                     oriel_value *out, arena *store);

/* Frees what the accumulator owns. After clearing it is empty, and after releasing it is junk. */
void ori_accumulator_release(const accumulators *set, void *accumulator);
void ori_accumulator_clear(const accumulators *set, void *accumulator);

static inline void ori_accumulator_save(const accumulators *set, const void *accumulator,
                                        wire_writer *out)
{
    for (const aggregator *one = set->all, *end = one + set->count; one < end; one++) {
        one->kind->save(one, (const char *)accumulator + one->offset, out);
    }
}

oriel_status ori_accumulator_load(const accumulators *set, void *accumulator, wire_reader *in);

#endif
