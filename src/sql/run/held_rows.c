/*
 * The process function of a join that has no windows. Each side's rows are in a map, in the order
 * in which they expire.
 */
#include <oriel/functions.h>

#include "io/scaled.h"
#include "sql/run/builder.h"

enum {
    COUNTER = 2 /* the state after those of the two sides */
};

typedef struct holding {
    size_t key_count;
    size_t widths[2];
    oriel_value **rooms; /* for each thread: a pair, or a row of a map */
} holding;

static void emit_pairs(const holding *rule, oriel_context *context, size_t side,
                       const oriel_value *pair)
{
    oriel_value *room = rule->rooms[context->thread];
    const size_t other = 1 - side;
    memcpy(room, pair, (rule->widths[0] + rule->widths[1]) * sizeof *room);
    for (const oriel_value *held = NULL; (held = oriel_map_next(context, other, held)) != NULL;) {
        memcpy(room + other * rule->widths[0], held + 1, rule->widths[other] * sizeof *room);
        oriel_context_emit(context, room);
    }
}

static void on_row(void *user, oriel_context *context, const oriel_element *element)
{
    const holding *rule = user;
    const oriel_value *row = element->row;
    const oriel_value *expiry = &row[rule->key_count + 1];
    bool can_match = expiry->type != ORIEL_NULL;
    for (size_t i = 0; i < rule->key_count; i++) {
        can_match &= row[i].type != ORIEL_NULL;
    }
    if (!can_match) {
        return;
    }
    const size_t side = (size_t)row[rule->key_count].integer;
    emit_pairs(rule, context, side, expiry + 1);
    if (expiry->integer <= context->watermark_ms) {
        return;
    }
    const oriel_value *last = oriel_state_get(context, COUNTER);
    const oriel_value number = oriel_int64_value(last == NULL ? 0 : last->integer + 1);
    oriel_state_set(context, COUNTER, &number);

    char map_key[WIDE_DECIMAL_SIZE];
    oriel_value *held = rule->rooms[context->thread];
    held[0] = ori_store_wide(map_key,
                             (int128)((uint128)expiry->integer << 64 | (uint64_t)number.integer));
    memcpy(held + 1, expiry + 1 + side * rule->widths[0], rule->widths[side] * sizeof *held);
    oriel_map_put(context, side, held);
    if (expiry->integer != ORIEL_TIME_MAX) {
        oriel_context_set_timer(context, ORIEL_EVENT_TIME, expiry->integer);
    }
}

static void on_timer(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    (void)user, (void)domain;
    for (size_t side = 0; side < 2; side++) {
        for (const oriel_value *first; (first = oriel_map_next(context, side, NULL)) != NULL &&
                                       (int64_t)(ori_unscaled(first) >> 64) <= time_ms;) {
            oriel_map_remove(context, side, *first);
        }
    }
    if (oriel_state_count(context, 0) + oriel_state_count(context, 1) == 0) {
        oriel_state_clear(context, COUNTER);
    }
}

void ori_spec_held_rows(sql_job *job, oriel_spec *spec, size_t key_count,
                        const join_columns *columns)
{
    const size_t width = columns->widths[0] + columns->widths[1];
    holding *rule = ori_job_alloc(job, sizeof *rule);
    oriel_value **rooms = ori_row_rooms(job, width);
    const oriel_field *pair = ori_fields_of_slots(job, columns->pair.slots.items, width);
    ORI_ARRAY(oriel_field) held[2] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        push(job, &held[side], ((oriel_field){"expiry", ORIEL_TEXT}));
        for (size_t i = 0; i < columns->widths[side]; i++) {
            push(job, &held[side], pair[side * columns->widths[0] + i]);
        }
    }
    if (is_broken(job)) {
        return;
    }
    *rule = (holding){key_count, {columns->widths[0], columns->widths[1]}, rooms};
    const oriel_state states[] = {
        {"left", ORIEL_MAP_STATE, held[0].items, held[0].count},
        {"right", ORIEL_MAP_STATE, held[1].items, held[1].count},
        [COUNTER] = {"counter", ORIEL_VALUE_STATE, &(oriel_field){"last", ORIEL_INT64}, 1},
    };
    const oriel_function_ops ops = {sizeof ops,
                                    pair,
                                    width,
                                    .states = states,
                                    .state_count = ORI_COUNT(states),
                                    .on_row = on_row,
                                    .on_timer = on_timer};
    ori_spec_function(spec, &ops, rule, NULL);
}
