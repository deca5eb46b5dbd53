/* States that own memory: each is saved, loaded and released exactly once. */
#include <stdlib.h>

#include "api/rig.h"

static rig r;
static int live_notes;
static oriel_status load_status;

/* Text on the heap. */
typedef struct note {
    char *bytes;
    size_t length;
} note;

enum {
    NOTE_ROOM = 64
};

static void append(note *to, const void *bytes, size_t length)
{
    if (length == 0) {
        return;
    }
    if (to->bytes == NULL && (to->bytes = malloc(NOTE_ROOM)) != NULL) {
        live_notes++;
    }
    if (to->bytes == NULL || to->length + length > NOTE_ROOM) {
        abort();
    }
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
}

static void append_digit(note *to, const oriel_value *row)
{
    append(to, &(char){(char)('0' + row[VALUE].integer)}, 1);
}

static void release_note(void *user, void *state)
{
    note *n = state;
    live_notes -= n->bytes != NULL;
    free(n->bytes);
}

static size_t save_note(void *user, const void *state, void *bytes, size_t capacity)
{
    const note *n = state;
    if (n->length <= capacity) {
        memcpy(bytes, n->bytes, n->length);
    }
    return n->length;
}

static oriel_status load_note(void *user, void *state, const void *bytes, size_t length)
{
    append(state, bytes, length);
    return load_status;
}

static const oriel_state_ops note_ops = {sizeof note_ops, release_note, save_note, load_note};

static oriel_status add(void *user, void *state, const oriel_value *row)
{
    append_digit(state, row);
    return ORIEL_OK;
}

static oriel_status merge(void *user, void *into, const void *from)
{
    append(into, ((const note *)from)->bytes, ((const note *)from)->length);
    return ORIEL_OK;
}

static oriel_status give_note(void *user, const void *state, oriel_value *row)
{
    row[0] = oriel_text_value(((const note *)state)->bytes, ((const note *)state)->length);
    return ORIEL_OK;
}

static oriel_status give_digit_sum(void *user, const void *state, oriel_value *row)
{
    const note *n = state;
    row[0] = oriel_int64_value(0);
    for (size_t i = 0; i < n->length; i++) {
        row[0].integer += n->bytes[i] - '0';
    }
    return ORIEL_OK;
}

static void close_and_count(void)
{
    rig_close(&r);
    assert_int_equal(live_notes, 0);
}

static void open_summing(const char *strategy)
{
    oriel_spec *spec = spec_for_strategy(strategy);
    const oriel_aggregate_ops ops = {sizeof ops,
                                     sizeof(note),
                                     &note_ops,
                                     &(oriel_field){"digits", ORIEL_INT64},
                                     1,
                                     ORIEL_ANY_ORDER,
                                     add,
                                     merge,
                                     give_digit_sum};
    oriel_spec_custom_aggregate(spec, &ops, NULL);
    rig_open(&r, spec);
    assert_string_equal(rig_stats(&r).strategy, strategy);
}

static void accumulators_come_through_snapshots_in_every_strategy(void **state)
{
    const char *const expected[] = {"a 0 10 3 3", "a 0 10 3 3", "a 1 12 3 3", "a 3 3"};
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        open_summing(strategies[i]);
        assert_plays(&r, "a 1 1; b 50 4; restart; a 2 2; restart; watermark 20", expected[i]);
        assert_true(live_notes > 0);
        close_and_count();
    }
}

static void a_failed_load_releases_what_was_loaded(void **state)
{
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        open_summing(strategies[i]);
        load_status = ORIEL_ERR_IO;
        oriel_status status = rig_play(&r, "a 1 1; restart");
        load_status = ORIEL_OK;
        assert_fails(&r, status, ORIEL_ERR_CALLBACK, "a state's load failed");
        assert_null(r.window);
        close_and_count();
    }
}

static oriel_status merge_with_mark(void *user, void *into, const void *from)
{
    append(into, "<", 1);
    return merge(user, into, from);
}

static void the_earliest_sessions_accumulator_takes_in_the_others(void **state)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_dynamic_sessions(spec, "value");
    const oriel_aggregate_ops ops = {
        sizeof ops, sizeof(note),    &note_ops, &(oriel_field){"digits", ORIEL_TEXT}, 1, 0,
        add,        merge_with_mark, give_note};
    oriel_spec_custom_aggregate(spec, &ops, NULL);
    rig_open(&r, spec);
    assert_plays(&r, "a 8 3; a 0 1; a 4 2; a 1 9; a 11 1; end", "a 0 12 1<2<391");
    assert_int_equal(live_notes, 0);
    close_and_count();
}

static oriel_action fire_on_pattern(void *user, oriel_context *context, void *state,
                                    const oriel_element *element)
{
    note *seen = state;
    append_digit(seen, element->row);
    return seen->length == 3 && memcmp(seen->bytes, "123", 3) == 0 ? ORIEL_FIRE : ORIEL_CONTINUE;
}

static void join_patterns(void *user, oriel_context *context, void *state, void *const *replaced,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        merge(user, state, replaced[i]);
    }
}

static void trigger_states_are_saved_and_merged_earliest_first(void **state)
{
    oriel_spec *spec = spec_for_strategy("sessions");
    const oriel_trigger_ops ops = {sizeof ops, sizeof(note), &note_ops, fire_on_pattern,
                                   .on_merge = join_patterns};
    oriel_spec_custom_trigger(spec, &ops, NULL);
    oriel_spec_trigger_purging(spec);
    rig_open(&r, spec);
    assert_plays(&r, "a 20 2; a 0 1; restart; a 10 3; b 99 1; watermark 50", "a 0 30 6");
    assert_int_equal(live_notes, 1);
    close_and_count();
}

static void note_firings(void *user, oriel_context *context, const oriel_element *elements,
                         size_t count)
{
    note *notes[] = {oriel_context_key_state(context), oriel_context_window_state(context)};
    oriel_value row[2];
    for (size_t i = 0; i < 2; i++) {
        append_digit(notes[i], elements[count - 1].row);
        give_note(user, notes[i], &row[i]);
    }
    oriel_context_emit(context, row);
}

static void key_state_outlives_windows_and_window_state_does_not(void **state)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_tumbling(spec, 10, 0);
    oriel_spec_allowed_lateness(spec, 5);
    const oriel_field fields[] = {{"of_key", ORIEL_TEXT}, {"of_window", ORIEL_TEXT}};
    const oriel_window_function_ops ops = {
        sizeof ops, fields,       2,         .key_state_size = sizeof(note),
        &note_ops,  sizeof(note), &note_ops, note_firings};
    oriel_spec_window_function(spec, &ops, NULL);
    rig_open(&r, spec);
    assert_plays(&r, "a 1 1; watermark 9; restart; a 2 2", "a 0 10 1 1; a 0 10 12 12");
    assert_plays(&r, "watermark 14", "");
    assert_int_equal(live_notes, 1);
    assert_plays(&r, "restart; a 21 3; watermark 29", "a 20 30 123 3");
    close_and_count();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accumulators_come_through_snapshots_in_every_strategy),
        cmocka_unit_test(a_failed_load_releases_what_was_loaded),
        cmocka_unit_test(the_earliest_sessions_accumulator_takes_in_the_others),
        cmocka_unit_test(trigger_states_are_saved_and_merged_earliest_first),
        cmocka_unit_test(key_state_outlives_windows_and_window_state_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
