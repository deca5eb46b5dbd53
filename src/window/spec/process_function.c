/* The setter for a process function that has no windows. */
#include "window/spec/builder.h"

static bool check_callbacks(oriel_spec *spec, const oriel_function_ops *ops, bool is_connect)
{
    return ori_spec_require(spec, ops->on_row != NULL, "oriel_function_ops needs on_row") &&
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

static bool copy_states(oriel_spec *spec, const oriel_function_ops *ops, function_def *function)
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

static bool copy_side_outputs(oriel_spec *spec, const oriel_function_ops *ops)
{
    if (!ori_spec_require(spec, ops->side_outputs != NULL || ops->side_output_count == 0,
                          "a function's side outputs are NULL")) {
        return false;
    }
    for (size_t i = 0; i < ops->side_output_count && ori_spec_is_good(spec); i++) {
        const oriel_side_output *side = &ops->side_outputs[i];
        oriel_spec_side_output(spec, side->tag, side->fields, side->field_count);
    }
    return ori_spec_is_good(spec);
}

void ori_spec_function(oriel_spec *spec, const oriel_function_ops *ops, void *user,
                       const function_inputs *inputs)
{
    oriel_function_ops known;
    if (!ori_spec_copy_ops(spec, &known, sizeof known, ops, "oriel_function_ops") ||
        !ori_spec_require(spec, !ori_is_function(&spec->def),
                          "there can be one process function") ||
        !check_callbacks(spec, &known, inputs != NULL) ||
        (inputs != NULL && !check_inputs(spec, inputs))) {
        return;
    }
    function_def function = {
        .on_row = {known.on_row, known.on_second_row},
        .on_timer = known.on_timer,
        .user = user,
        .inputs = inputs == NULL ? (function_inputs){.side_column = NO_COLUMN} : *inputs,
    };
    if (ori_spec_copy_schema(spec, known.fields, known.field_count, &function.results) &&
        copy_states(spec, &known, &function) && copy_side_outputs(spec, &known)) {
        spec->def.function = function;
    }
}
