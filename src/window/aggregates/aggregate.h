/*
 * What a kind of aggregate supplies. Its state starts as zeros, which are the empty state, and may
 * be moved. Built-in states give the same result however their rows are grouped before merging,
 * apart from the rounding of doubles.
 */
#ifndef ORIEL_WINDOW_AGGREGATES_AGGREGATE_H
#define ORIEL_WINDOW_AGGREGATES_AGGREGATE_H

#include "base/key_wire.h"
#include "window/definition.h"

/* What an operator lends to its aggregates. */
typedef struct aggregate_tools {
    memory *mem;
    const hash_secret *secret;
    oriel_error *err; /* may be left unfilled with ORIEL_ERR_NOMEM */
    schema input;
    oriel_value *row;   /* room for an input row */
    oriel_value *total; /* room for the results of any one aggregate */
    arena scratch;      /* for the length of one call */
} aggregate_tools;

typedef struct aggregator {
    const aggregate_def *def;
    const struct aggregate_kind *kind;
    size_t offset; /* of its state in an accumulator */
    aggregate_tools *tools;
} aggregator;

/* Add rows[i] of the input to accumulators[i], in this order. */
typedef struct updates {
    const chunk *input;
    const uint16_t *rows;
    char *const *accumulators;
    size_t count;
} updates;

typedef struct aggregate_kind {
    const char *name;       /* is stored in snapshots */
    oriel_type result_type; /* ORIEL_NULL for that of the input */
    size_t state_size;
    bool needs_numbers;
    bool grows_with_input;

    oriel_status (*add)(const aggregator *self, const updates *batch);
    oriel_status (*merge)(const aggregator *self, void *into, const void *from);
    /* Optional: a cheaper merge, which may leave any state in `from`. */
    oriel_status (*absorb)(const aggregator *self, void *into, void *from);
    /* Text is borrowed from the state. */
    oriel_status (*result)(const aggregator *self, const void *state, oriel_value *out);
    void (*release)(const aggregator *self, void *state); /* optional */
    void (*save)(const aggregator *self, const void *state, wire_writer *out);
    /* Into zeros. Damage fails the reader, and leaves a state that can be released. */
    oriel_status (*load)(const aggregator *self, void *state, wire_reader *in);
} aggregate_kind;

extern const aggregate_kind ori_count, ori_sum, ori_wrapping_sum, ori_average;
extern const aggregate_kind ori_minimum, ori_maximum, ori_first_value, ori_last_value;
extern const aggregate_kind ori_stddev_samp, ori_stddev_pop, ori_var_samp, ori_var_pop;
extern const aggregate_kind ori_count_distinct, ori_approx_count_distinct, ori_approx_percentile;
extern const aggregate_kind ori_custom_aggregate, ori_reduce, ori_fold;

typedef oriel_status (*add_value_fn)(const aggregator *self, void *state, oriel_value value,
                                     int64_t sequence);

/*
 * Calls `add` for each value of the aggregate's column that is not NULL. Both are inlined, which
 * makes a loop for integers and one for doubles in which the tests of the value's type are gone.
 */
__attribute__((always_inline)) static inline oriel_status
ori_add_each_value(const aggregator *self, const updates *batch, add_value_fn add)
{
    const vector column = batch->input->columns[self->def->column];
    const int64_t *sequences = batch->input->sequences;
    const updates todo = *batch;
    const size_t offset = self->offset;
    if (column.nulls == NULL && column.storage == ORIEL_INT64) {
        for (size_t i = 0; i < todo.count; i++) {
            oriel_value value = oriel_int64_value(column.integers[todo.rows[i]]);
            ORI_TRY(add(self, todo.accumulators[i] + offset, value, sequences[todo.rows[i]]));
        }
    } else if (column.nulls == NULL && column.storage == ORIEL_DOUBLE) {
        for (size_t i = 0; i < todo.count; i++) {
            oriel_value value = oriel_double_value(column.reals[todo.rows[i]]);
            ORI_TRY(add(self, todo.accumulators[i] + offset, value, sequences[todo.rows[i]]));
        }
    } else {
        for (size_t i = 0; i < todo.count; i++) {
            oriel_value value;
            ori_vector_read(&column, todo.rows[i], &value);
            if (value.type != ORIEL_NULL) {
                ORI_TRY(add(self, todo.accumulators[i] + offset, value, sequences[todo.rows[i]]));
            }
        }
    }
    return ORIEL_OK;
}

/* The key under which a value is distinct: 1 and 1.0 are one. It lasts until the next call. */
oriel_status ori_distinct_key(aggregate_tools *tools, oriel_value value, key *out);

#endif
