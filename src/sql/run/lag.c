/* The process function of LAG. Each key has its last few values in a map, by their numbers. */
#include <oriel/functions.h>

#include "sql/run/builder.h"

enum {
    HISTORY,
    COUNTER,
};

/* A row has its keys, the value, and then `width` columns that pass through. */
typedef struct lagging {
    size_t key_count;
    size_t width;
    int64_t distance;
    oriel_value **rooms;
} lagging;

static void on_row(void *user, oriel_context *context, const oriel_element *element)
{
    const lagging *rule = user;
    const oriel_value *value = element->row + rule->key_count;
    const oriel_value *last = oriel_state_get(context, COUNTER);
    const oriel_value entry[] = {oriel_int64_value(last == NULL ? 0 : last->integer + 1), *value};
    oriel_state_set(context, COUNTER, entry);
    oriel_map_put(context, HISTORY, entry);

    const oriel_value number = oriel_int64_value(entry[0].integer - rule->distance);
    const oriel_value *earlier = oriel_map_get(context, HISTORY, number);
    oriel_map_remove(context, HISTORY, number);
    oriel_value *result = rule->rooms[context->thread];
    result[0] = earlier == NULL ? (oriel_value){0} : earlier[1];
    result[1] = oriel_int64_value(earlier != NULL);
    memcpy(result + 2, value + 1, rule->width * sizeof *result);
    oriel_context_emit(context, result);
}

flow ori_build_lag(sql_job *job, const plan_node *node)
{
    const flow in = input_of(job, node, 0);
    operator_input input = ori_input_by_keys(job, node);
    push(job, &input.columns, node->value);
    flow out = {0};
    push(job, &out.slots, node->first_slot);
    push(job, &out.slots, node->first_slot + 1);
    for (size_t i = 0; i < in.slots.count; i++) {
        if (ori_node_needs(node, in.slots.items[i])) {
            push(job, &out.slots, in.slots.items[i]);
            push(job, &input.columns, ori_slot_expression(job, in.slots.items[i]));
        }
    }
    const oriel_field *fields = ori_fields_of_slots(job, out.slots.items, out.slots.count);
    oriel_value **rooms = ori_row_rooms(job, out.slots.count);
    lagging *rule = ori_job_alloc(job, sizeof *rule);
    if (rule == NULL) {
        return out;
    }
    *rule = (lagging){input.key_count, out.slots.count - 2, node->most_rows, rooms};
    const oriel_field entry[] = {{"number", ORIEL_INT64}, {"value", fields[0].type}};
    const oriel_state states[] = {[HISTORY] = {"history", ORIEL_MAP_STATE, entry, 2},
                                  [COUNTER] = {"counter", ORIEL_VALUE_STATE, entry, 1}};
    const oriel_function_ops ops = {sizeof ops, fields, out.slots.count, .states = states,
                                    .state_count = ORI_COUNT(states), .on_row = on_row};
    oriel_spec *spec = ori_spec_for(job, &input);
    ori_spec_function(spec, &ops, rule, NULL);
    out.rows = ori_run_operator(job, node, ori_project(job, &in, &input.columns), spec);
    return out;
}
