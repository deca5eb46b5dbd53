/*
 * The process function of LAG. Each key has its last few values in a map, by their numbers. As in
 * Flink, rows of one event time wait for each other, and all get the value that the last would.
 */
#include <oriel/functions.h>

#include "sql/run/builder.h"

enum {
    HISTORY,
    LATEST, /* the number and time of the key's last row */
    WAITING,
};

/* A row has its keys, its time, the value, and then the columns that pass through. */
typedef struct lagging {
    size_t key_count;
    size_t width; /* of a result */
    int64_t distance;
    bool has_event_time;
    oriel_value **rooms;
} lagging;

static void emit_waiting(const lagging *rule, oriel_context *context)
{
    const oriel_value *latest = oriel_value_state_get(context, LATEST);
    const int64_t number = latest == NULL ? -1 : latest->integer - rule->distance;
    const oriel_value *earlier = oriel_map_state_get(context, HISTORY, oriel_int64_value(number));
    oriel_value *result = rule->rooms[context->thread];
    for (size_t i = 0; i < oriel_state_count(context, WAITING); i++) {
        memcpy(result, oriel_list_state_get(context, WAITING, i), rule->width * sizeof *result);
        result[0] = earlier == NULL ? (oriel_value){0} : earlier[1];
        result[1] = oriel_int64_value(earlier != NULL);
        oriel_context_emit(context, result);
    }
    oriel_state_clear(context, WAITING);
}

static void on_row(void *user, oriel_context *context, const oriel_element *element)
{
    const lagging *rule = user;
    const oriel_value *time = element->row + rule->key_count;
    const oriel_value *latest = oriel_value_state_get(context, LATEST);
    if (latest != NULL && latest[1].integer != time->integer) {
        emit_waiting(rule, context);
    }
    const oriel_value number = oriel_int64_value(latest == NULL ? 0 : latest->integer + 1);
    oriel_value_state_set(context, LATEST, (oriel_value[]){number, *time});
    oriel_map_state_put(context, HISTORY, (oriel_value[]){number, time[1]});
    oriel_map_state_remove(context, HISTORY,
                           oriel_int64_value(number.integer - rule->distance - 1));

    oriel_value *result = rule->rooms[context->thread];
    result[0] = result[1] = (oriel_value){0};
    memcpy(result + 2, time + 2, (rule->width - 2) * sizeof *result);
    oriel_list_state_add(context, WAITING, result);
    if (rule->has_event_time) {
        oriel_context_set_timer(context, ORIEL_EVENT_TIME, time->integer);
    } else {
        emit_waiting(rule, context);
    }
}

/* The rows come in order, just before the watermark that has released them. */
static void on_timer(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    (void)domain, (void)time_ms;
    emit_waiting(user, context);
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
    const bool has_event_time = node->at.time->kind == EXPRESSION_COLUMN &&
                                job->plan->slots.items[node->at.time->column].time == EVENT_TIME;
    *rule = (lagging){input.key_count, out.slots.count, node->most_rows, has_event_time, rooms};
    const oriel_field entry[] = {{"number", ORIEL_INT64}, {"value", fields[0].type}};
    const oriel_field latest[] = {{"number", ORIEL_INT64}, {"time", ORIEL_INT64}};
    const oriel_state states[] = {
        [HISTORY] = {"history", ORIEL_MAP_STATE, entry, ORI_COUNT(entry)},
        [LATEST] = {"latest", ORIEL_VALUE_STATE, latest, ORI_COUNT(latest)},
        [WAITING] = {"waiting", ORIEL_LIST_STATE, fields, out.slots.count},
    };
    const oriel_process_ops ops = {sizeof ops,
                                   fields,
                                   out.slots.count,
                                   .states = states,
                                   .state_count = ORI_COUNT(states),
                                   .on_row = on_row,
                                   .on_timer = on_timer};
    oriel_spec *spec = ori_spec_for(job, &input);
    ori_spec_process_function(spec, &ops, rule, NULL);
    out.rows = ori_run_operator(job, node, ori_project(job, &in, &input.columns), spec);
    return out;
}
