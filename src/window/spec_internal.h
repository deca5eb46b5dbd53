/* Settings of a spec that only oriel's own upper layers use. They may also use TYPE_ANY columns. */
#ifndef ORIEL_WINDOW_SPEC_INTERNAL_H
#define ORIEL_WINDOW_SPEC_INTERNAL_H

#include <oriel/functions.h>
#include <oriel/window.h>

/*
 * Emits only the last firing of each window, when the window is cleaned up or, if it is global, at
 * the end of the input. Unless `keep_firing_kinds`, every result may be called on time, which lets
 * the fast strategies serve.
 */
void ori_spec_last_firing_only(oriel_spec *spec, bool keep_firing_kinds);

/* With a time zone, leaves the bounds and timestamps of results in local time. */
void ori_spec_keep_local_bounds(oriel_spec *spec);

/* Takes event times from the timestamps of chunks, unless oriel_spec_time follows. */
void ori_spec_use_timestamps(oriel_spec *spec);

/* Adds an aggregate of a kind that an upper layer defines. Its `results` are copied. */
struct aggregate_def;
void ori_spec_add_aggregate(oriel_spec *spec, const struct aggregate_def *aggregate);

/* Where the rows of two connected streams lie in one input. */
typedef struct function_inputs {
    size_t side_column;      /* of integers: 0 for the first stream, 1 for the second */
    size_t first_columns[2]; /* of each stream's own row */
} function_inputs;

/*
 * Makes the operator a process function, with no windows. Its results are exactly `ops->fields`,
 * and its rows' times are their timestamps unless a column is named. `inputs` is NULL for one
 * stream.
 */
void ori_spec_process_function(oriel_spec *spec, const oriel_process_ops *ops, void *user,
                               const function_inputs *inputs);

#endif
