/* The setter for a process function, which has no windows. */
#include "window/spec/builder.h"

static bool check_callbacks(oriel_spec *spec, const oriel_process_ops *ops, bool is_connect)
{
    return ori_spec_require(spec, ops->on_row != NULL, "oriel_process_ops needs on_row") &&
           ori_spec_require(spec, !is_connect || ops->on_second_row != NULL,
                            "a function of two streams needs on_second_row") &&
           ori_spec_require(spec, is_connect || ops->on_second_row == NULL,
                            "a function of one stream cannot have on_second_row");
}

static bool check_inputs(oriel_spec *spec, const function_inputs *inputs)
{
    schema input = spec->def.input;
    return ori_spec_require(spec,
                            inputs->side_column < input.count &&
                                input.fields[inputs->side_column].type == ORIEL_INT64 &&
                                inputs->first_columns[0] <= input.count &&
                                inputs->first_columns[1] <= input.count,
                            "the columns of the two streams are not in the input");
}

static bool copy_state(oriel_spec *spec, const oriel_state *given, keyed_state_def *out)
{
    out->name = ori_spec_copy_name(spec, given->name, "a state");
    out->kind = given->kind;
    return out->name != NULL &&
           ori_spec_require(spec, out->kind >= ORIEL_VALUE_STATE && out->kind <= ORIEL_MAP_STATE,
                            "the state %s has no known kind", ori_quote_string(out->name).text) &&
           ori_spec_require(spec, given->field_count > 0, "the state %s has no fields",
                            ori_quote_string(out->name).text) &&
           ori_spec_copy_schema(spec, given->fields, given->field_count, &out->rows);
}

static bool copy_states(oriel_spec *spec, const oriel_process_ops *ops,
                        process_function_def *function)
{
    size_t count = ops->state_count;
    if (!ori_spec_require(spec, count <= MAX_FIELDS, "a function has %zu states; the limit is %d",
                          count, MAX_FIELDS) ||
        !ori_spec_require(spec, ops->states != NULL || count == 0,
                          "a function's states are NULL")) {
        return false;
    }
    keyed_state_def *states = ori_spec_alloc(spec, count * sizeof *states);
    for (size_t i = 0; states != NULL && i < count; i++) {
        if (!copy_state(spec, &ops->states[i], &states[i])) {
            return false;
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!ori_spec_require(spec, strcmp(states[earlier].name, states[i].name) != 0,
                                  "the state %s is declared twice",
                                  ori_quote_string(states[i].name).text)) {
                return false;
            }
        }
    }
    function->states = states;
    function->state_count = count;
    return states != NULL;
}

void ori_spec_process_function(oriel_spec *spec, const oriel_process_ops *ops, void *user,
                               const function_inputs *inputs)
{
    oriel_process_ops known;
    if (!ori_spec_copy_ops(spec, &known, sizeof known, ops, "oriel_process_ops") ||
        !ori_spec_require(spec, !ori_is_process_function(&spec->def),
                          "there can be one process function") ||
        !check_callbacks(spec, &known, inputs != NULL) ||
        (inputs != NULL && !check_inputs(spec, inputs))) {
        return;
    }
    process_function_def function = {
        .on_row = {known.on_row, known.on_second_row},
        .on_timer = known.on_timer,
        .user = user,
        .inputs = inputs == NULL ? (function_inputs){.side_column = NO_COLUMN} : *inputs,
    };
    if (ori_spec_copy_schema(spec, known.fields, known.field_count, &function.results) &&
        copy_states(spec, &known, &function) &&
        ori_spec_copy_side_outputs(spec, known.side_outputs, known.side_output_count)) {
        spec->def.process_function = function;
    }
}
