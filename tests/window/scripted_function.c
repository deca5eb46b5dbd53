#include "window/scripted_function.h"

#include "window/spec_internal.h"

enum {
    MOST_HELD = 4096
};

typedef struct call {
    const script *script;
    oriel_context *context;
    oriel_value result[3];
    uint64_t digest;
    /* The rows that came out of state, to be read again when the call ends. */
    const oriel_value **held;
    size_t held_count;
    uint64_t held_digest;
} call;

static const oriel_value *take(call *c, const oriel_value *row)
{
    assert_true(c->held_count < MOST_HELD);
    c->held[c->held_count++] = row;
    c->held_digest = digest_row(c->held_digest, row);
    c->digest = digest_row(c->digest, row);
    return row;
}

static void read_all(call *c, size_t state)
{
    size_t count = oriel_state_count(c->context, state);
    c->digest = digest_number(c->digest, count);
    const oriel_value *row = NULL;
    for (size_t at = 0; at <= count; at++) {
        row = take(c, state == LIST  ? oriel_list_state_get(c->context, LIST, at)
                      : state == MAP ? oriel_map_state_next(c->context, MAP, row)
                      : at == 0      ? oriel_value_state_get(c->context, VALUE)
                                     : NULL);
    }
}

/* From text that does not outlast the call. */
static void store(call *c, size_t state, oriel_value first, oriel_value word)
{
    char room[64];
    if (word.type == ORIEL_TEXT) {
        word.text.bytes = memcpy(room, word.text.bytes, word.text.length);
    }
    void (*const stores[])(oriel_context *, size_t,
                           const oriel_value *) = {[VALUE] = oriel_value_state_set,
                                                   [LIST] = oriel_list_state_add,
                                                   [MAP] = oriel_map_state_put};
    stores[state](c->context, state, (oriel_value[]){first, word});
    memset(room, '?', sizeof room);
}

static const oriel_value *result_of(call *c)
{
    c->result[1] = oriel_int64_value((int64_t)c->digest);
    return c->result;
}

static void act(call *c, const action *a)
{
    oriel_value first = value_of(c->script->map_key_type, a->choice);
    switch (a->kind) {
    case STORE:
        store(c, a->state, first, value_of(ORIEL_TEXT, a->word));
        break;
    case CLEAR:
        oriel_state_clear(c->context, a->state);
        break;
    case READ_ALL:
        read_all(c, a->state);
        break;
    case READ_AT:
        take(c, oriel_list_state_get(c->context, LIST, (size_t)a->choice));
        break;
    case MAP_GET:
        take(c, oriel_map_state_get(c->context, MAP, first));
        break;
    case MAP_NEXT:
        take(c, oriel_map_state_next(c->context, MAP, (oriel_value[]){first, {ORIEL_NULL}}));
        break;
    case MAP_REMOVE:
        oriel_map_state_remove(c->context, MAP, first);
        break;
    case SET_TIMER:
        oriel_context_set_timer(c->context, a->domain, a->time_ms);
        break;
    case DELETE_TIMER:
        oriel_context_delete_timer(c->context, a->domain, a->time_ms);
        break;
    case EMIT_ASIDE:
        oriel_context_emit_to(c->context, "aside", result_of(c));
        break;
    case FAIL:
        oriel_context_fail(c->context, "as planned");
        break;
    }
}

static int choice_of(oriel_value text)
{
    int choice = 0;
    while (digest_value(0, value_of(ORIEL_TEXT, choice)) != digest_value(0, text)) {
        assert_true(++choice < CHOICES);
    }
    return choice;
}

static void run(scripted_function *f, oriel_context *context, int64_t time_ms, int64_t detail)
{
    const oriel_value *keys = oriel_context_key(context);
    if (keys == NULL) {
        return;
    }
    oriel_value name = f->script->is_keyed ? keys[0] : (oriel_value){ORIEL_NULL};
    int choice = choice_of(name);
    occasion now = {choice, f->calls[choice]++, time_ms, context->watermark_ms, context->clock_ms,
                    detail};
    const oriel_value *held[MOST_HELD];
    call c = {
        f->script, context, {oriel_int64_value(choice), {0}, name}, digest_occasion(&now), held};
    action actions[MOST_ACTIONS];
    size_t count = plan_actions(f->script, &now, actions);
    for (size_t i = 0; i < count; i++) {
        act(&c, &actions[i]);
    }
    oriel_context_emit(context, result_of(&c));

    uint64_t again = 0;
    for (size_t i = 0; i < c.held_count; i++) {
        again = digest_row(again, held[i]);
    }
    assert_int_equal(again, c.held_digest);
}

static void on_row(void *user, oriel_context *context, const oriel_element *element)
{
    scripted_function *f = user;
    size_t column = f->script->is_connected ? 0 : NUMBER_COLUMNS;
    run(f, context, element->time_ms, 2 * element->row[column].integer);
}

static void on_second_row(void *user, oriel_context *context, const oriel_element *element)
{
    run(user, context, element->time_ms, 2 * element->row[0].integer + 1);
}

static void on_timer(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    run(user, context, time_ms, -(int64_t)domain);
}

oriel_spec *scripted_spec(scripted_function *f, const oriel_allocator *allocator)
{
    static const oriel_field input[COLUMN_COUNT] = {{"key", ORIEL_TEXT},
                                                    {"time", ORIEL_TIMESTAMP},
                                                    {"side", ORIEL_INT64},
                                                    {"first", ORIEL_INT64},
                                                    {"second", ORIEL_INT64}};
    static const oriel_field results[] = {
        {"choice", ORIEL_INT64}, {"digest", ORIEL_INT64}, {"key", ORIEL_TEXT}};
    static const function_inputs sides = {SIDE_COLUMN, {NUMBER_COLUMNS, NUMBER_COLUMNS + 1}};
    const script *s = f->script;
    const oriel_field kept[] = {{"first", s->map_key_type}, {"word", ORIEL_TEXT}};
    const oriel_state states[] = {[VALUE] = {"value", ORIEL_VALUE_STATE, kept, 2},
                                  [LIST] = {"list", ORIEL_LIST_STATE, kept, 2},
                                  [MAP] = {"map", ORIEL_MAP_STATE, kept, 2}};
    oriel_process_ops ops = {
        .size = sizeof ops,
        .fields = results,
        .field_count = 3,
        .side_outputs = &(oriel_side_output){"aside", results, 3},
        .side_output_count = 1,
        .states = states,
        .state_count = STATE_COUNT,
        .on_row = on_row,
        .on_second_row = s->is_connected ? on_second_row : NULL,
        .on_timer = on_timer,
    };
    oriel_spec *spec = oriel_spec_new(input, COLUMN_COUNT, allocator);
    if (s->is_keyed) {
        oriel_spec_key(spec, "key");
    }
    if (s->has_time_column) {
        oriel_spec_time(spec, "time");
    }
    oriel_spec_flags(spec, s->has_manual_clock ? ORIEL_MANUAL_CLOCK : 0);
    oriel_spec_key_groups(spec, 7, NULL);
    ori_spec_process_function(spec, &ops, f, s->is_connected ? &sides : NULL);
    return spec;
}
