/* The function strategy's refusals, memory and large states. */
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "window/context.h"
#include "window/random_job.h"
#include "window/spec_internal.h"

enum {
    LATEST,
    HISTORY,
    COUNTS
};

typedef void row_fn(void *user, oriel_context *context, const oriel_element *element);

static const oriel_window_sink nowhere = {sizeof nowhere};
static const oriel_field pair[] = {{"id", ORIEL_INT64}, {"word", ORIEL_TEXT}};
static const oriel_state states[] = {[LATEST] = {"latest", ORIEL_VALUE_STATE, pair, 2},
                                     [HISTORY] = {"history", ORIEL_LIST_STATE, pair, 2},
                                     [COUNTS] = {"counts", ORIEL_MAP_STATE, pair, 2}};

static oriel_process_ops ops_with(row_fn *on_row)
{
    return (oriel_process_ops){.size = sizeof(oriel_process_ops),
                               .fields = pair,
                               .field_count = 2,
                               .states = states,
                               .state_count = ORI_COUNT(states),
                               .on_row = on_row};
}

static oriel_spec *spec_of(oriel_process_ops ops, void *user)
{
    oriel_spec *spec = oriel_spec_new(pair, 2, NULL);
    oriel_spec_key(spec, "id");
    ori_spec_process_function(spec, &ops, user, NULL);
    return spec;
}

static oriel_window *start(oriel_spec *spec, const oriel_window_sink *sink)
{
    oriel_window *window;
    assert_ok(oriel_window_new(spec, sink, &window, &err));
    oriel_spec_free(spec);
    return window;
}

static oriel_status push(oriel_window *window, int64_t id, oriel_error *err)
{
    oriel_value row[] = {oriel_int64_value(id), oriel_text_value("word", 4)};
    return oriel_window_push_row(window, row, err);
}

static oriel_window_stats stats_of(const oriel_window *window)
{
    oriel_window_stats stats = {sizeof stats};
    oriel_window_get_stats(window, &stats);
    return stats;
}

static void store_everywhere(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_value_state_set(context, LATEST, element->row);
    oriel_list_state_add(context, HISTORY, element->row);
    oriel_map_state_put(context, COUNTS, element->row);
}

/* ---- Mistakes ---- */

static const char *const mistakes[] = {
    "oriel_value_state_get: the state 'history' is a list, not a value",
    "oriel_value_state_set: the state 'counts' is a map, not a value",
    "oriel_list_state_get: the state 'latest' is a value, not a list",
    "oriel_list_state_add: the state 'counts' is a map, not a list",
    "oriel_map_state_get: the state 'history' is a list, not a map",
    "oriel_map_state_put: the state 'latest' is a value, not a map",
    "oriel_map_state_remove: the state 'latest' is a value, not a map",
    "oriel_map_state_next: the state 'history' is a list, not a map",
    "oriel_state_count: there is no state 3; the function declares 3",
    "oriel_state_clear: there is no state 9; the function declares 3",
    "oriel_value_state_set: the state 'latest': column 'word' needs a value of type",
    "oriel_list_state_add: the state 'history': the row is NULL",
    "oriel_map_state_get: the state 'counts': column 'id' needs a value of type",
    "a process function without on_timer cannot set a timer",
    "a timer has an unknown time domain",
    "column 'word' needs a value of type",
    "the side output 'other' is not declared",
    "a process function cannot call oriel_context_key_state",
    "a process function cannot call oriel_context_window_state",
};

enum {
    STATE_MISTAKES = 13 /* the first so many are calls on state */
};

static void make_mistake(oriel_context *context, size_t which, const oriel_value *row)
{
    const oriel_value numbers[] = {oriel_int64_value(1), oriel_int64_value(2)};
    /* clang-format off */
    switch (which) {
    case 0: assert_null(oriel_value_state_get(context, HISTORY)); break;
    case 1: oriel_value_state_set(context, COUNTS, row); break;
    case 2: assert_null(oriel_list_state_get(context, LATEST, 0)); break;
    case 3: oriel_list_state_add(context, COUNTS, row); break;
    case 4: assert_null(oriel_map_state_get(context, HISTORY, numbers[0])); break;
    case 5: oriel_map_state_put(context, LATEST, row); break;
    case 6: oriel_map_state_remove(context, LATEST, numbers[0]); break;
    case 7: assert_null(oriel_map_state_next(context, HISTORY, NULL)); break;
    case 8: assert_int_equal(oriel_state_count(context, 3), 0); break;
    case 9: oriel_state_clear(context, 9); break;
    case 10: oriel_value_state_set(context, LATEST, numbers); break;
    case 11: oriel_list_state_add(context, HISTORY, NULL); break;
    case 12: assert_null(oriel_map_state_get(context, COUNTS, oriel_double_value(1))); break;
    case 13: oriel_context_set_timer(context, ORIEL_EVENT_TIME, 1); break;
    case 14: oriel_context_delete_timer(context, (oriel_domain)3, 1); break;
    case 15: oriel_context_emit(context, numbers); break;
    case 16: oriel_context_emit_to(context, "other", row); break;
    case 17: assert_null(oriel_context_key_state(context)); break;
    default: assert_null(oriel_context_window_state(context)); break;
    }
    /* clang-format on */
}

/* The mistake that `user` names, and then all the others. */
static void make_mistakes(void *user, oriel_context *context, const oriel_element *element)
{
    store_everywhere(NULL, context, element);
    for (size_t i = 0; i < ORI_COUNT(mistakes); i++) {
        make_mistake(context, (*(size_t *)user + i) % ORI_COUNT(mistakes), element->row);
    }
    for (size_t i = 0; i < ORI_COUNT(states); i++) {
        assert_int_equal(oriel_state_count(context, i), 1);
    }
}

static void the_first_mistake_is_reported_and_none_changes_state(void **state)
{
    for (size_t which = 0; which < ORI_COUNT(mistakes); which++) {
        oriel_window *window = start(spec_of(ops_with(make_mistakes), &which), &nowhere);
        for (int round = 0; round < 2; round++) {
            oriel_error err;
            assert_int_equal(push(window, 1, &err), ORIEL_ERR_CALLBACK);
            assert_contains(err.message, mistakes[which]);
        }
        assert_int_equal(stats_of(window).results, 0);
        oriel_window_free(window);
    }
}

static void assert_call_refused(const oriel_error *err, const char *caller, size_t which)
{
    char expected[100];
    (void)snprintf(expected, sizeof expected, "%s cannot call %.*s", caller,
                   (int)strcspn(mistakes[which], ":"), mistakes[which]);
    assert_int_equal(err->status, ORIEL_ERR_CALLBACK);
    assert_contains(err->message, expected);
}

static void mistaken_window(void *user, oriel_context *context, const oriel_element *elements,
                            size_t count)
{
    make_mistake(context, *(size_t *)user, elements->row);
}

static void window_functions_and_maps_have_no_such_state(void **state)
{
    for (size_t which = 0; which < STATE_MISTAKES; which++) {
        oriel_spec *spec = oriel_spec_new(pair, 2, NULL);
        oriel_spec_count_windows(spec, 1, 1);
        oriel_window_function_ops ops = {sizeof ops, pair, 2, .process = mistaken_window};
        oriel_spec_window_function(spec, &ops, &which);
        oriel_window *window = start(spec, &nowhere);
        oriel_error err;
        assert_int_equal(push(window, 1, &err), ORIEL_ERR_CALLBACK);
        assert_call_refused(&err, "a window function", which);
        oriel_window_free(window);

        callback_context map = {.ops = &(context_ops){.caller = "a map"}, .error = &err};
        make_mistake(&map.view, which, NULL);
        assert_int_equal(map.status, ORIEL_ERR_CALLBACK);
        assert_call_refused(&err, "a map", which);
    }
}

static void assert_invalid(oriel_spec *spec, const char *reason)
{
    oriel_window *window;
    oriel_error err;
    assert_int_equal(oriel_window_new(spec, &nowhere, &window, &err), ORIEL_ERR_INVALID);
    assert_contains(err.message, reason);
    oriel_spec_free(spec);
}

static void wrong_declarations_are_refused(void **state)
{
    assert_invalid(spec_of(ops_with(NULL), NULL), "needs on_row");
    const struct {
        oriel_state second;
        const char *reason;
    } all[] = {
        {{"latest", ORIEL_LIST_STATE, pair, 2}, "the state 'latest' is declared twice"},
        {{"odd", 0, pair, 2}, "the state 'odd' has no known kind"},
        {{"empty", ORIEL_MAP_STATE, pair, 0}, "the state 'empty' has no fields"},
        {{NULL, ORIEL_MAP_STATE, pair, 2}, "a state"},
    };
    oriel_process_ops ops = ops_with(store_everywhere);
    ops.state_count = 2;
    for (size_t i = 0; i < ORI_COUNT(all); i++) {
        const oriel_state declared[] = {states[LATEST], all[i].second};
        ops.states = declared;
        assert_invalid(spec_of(ops, NULL), all[i].reason);
    }
    ops.states = NULL;
    assert_invalid(spec_of(ops, NULL), "states are NULL");

    ops = ops_with(store_everywhere);
    oriel_spec *spec = spec_of(ops, NULL);
    oriel_spec_sessions(spec, 5);
    assert_invalid(spec, "takes no windows");
    spec = oriel_spec_new(pair, 2, NULL);
    ori_spec_process_function(spec, &ops, NULL, &(function_inputs){0, {1, 1}});
    assert_invalid(spec, "needs on_second_row");
    ops.on_second_row = store_everywhere;
    assert_invalid(spec_of(ops, NULL), "cannot have on_second_row");
}

/* ---- Memory ---- */

static void store_until_timer(void *user, oriel_context *context, const oriel_element *element)
{
    store_everywhere(user, context, element);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, 10);
    oriel_context_set_timer(context, ORIEL_PROCESSING_TIME, 20);
}

static void forget(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    oriel_state_clear(context, LATEST);
    oriel_state_clear(context, HISTORY);
    oriel_map_state_remove(context, COUNTS, oriel_context_key(context)[0]);
    oriel_context_delete_timer(context, ORIEL_PROCESSING_TIME, 20);
}

static oriel_process_ops timed_ops(row_fn *on_row)
{
    oriel_process_ops ops = ops_with(on_row);
    ops.on_timer = forget;
    return ops;
}

static void store_and_forget(void *user, oriel_context *context, const oriel_element *element)
{
    store_until_timer(user, context, element);
    forget(user, context, ORIEL_EVENT_TIME, 10);
    oriel_context_delete_timer(context, ORIEL_EVENT_TIME, 10);
}

static void keys_with_nothing_take_no_memory(void **state)
{
    oriel_window *brief = start(spec_of(timed_ops(store_and_forget), NULL), &nowhere);
    oriel_window *timed = start(spec_of(timed_ops(store_until_timer), NULL), &nowhere);
    assert_ok(push(brief, -1, &err));
    size_t least = stats_of(brief).memory_bytes;
    for (int64_t id = 0; id < 20000; id++) {
        assert_ok(push(brief, id, &err));
        assert_ok(push(timed, id, &err));
    }
    assert_int_equal(stats_of(brief).memory_bytes, least);
    assert_true(stats_of(timed).memory_bytes > least + 2000000);
    assert_int_equal(stats_of(timed).wake_at_ms, 21);

    assert_ok(oriel_window_advance_watermark(timed, 10, &err));
    /* The table and the two heaps keep their smallest sizes. */
    assert_in_range(stats_of(timed).memory_bytes, 0, least + 16384);
    assert_int_equal(stats_of(timed).wake_at_ms, ORIEL_TIME_MAX);
    oriel_window_free(brief);
    oriel_window_free(timed);
}

static void state_counts_against_the_memory_limit(void **state)
{
    oriel_spec *spec = spec_of(ops_with(store_everywhere), NULL);
    oriel_spec_memory_limit(spec, 500000);
    oriel_window *window = start(spec, &nowhere);
    oriel_error err = {0};
    int64_t rows = 0;
    while (rows < 20000 && push(window, 1, &err) == ORIEL_OK) {
        rows++;
    }
    assert_in_range(rows, 1000, 19999);
    assert_int_equal(err.status, ORIEL_ERR_NOMEM);
    assert_contains(err.message, "limit");
    assert_in_range(stats_of(window).memory_bytes, 0, 500000);
    oriel_window_free(window);
}

/* ---- Large states ---- */

enum {
    MANY = 200000
};

/* Rising keys make the tree as deep as it is large. */
static void fill_then_drain(void *user, oriel_context *context, const oriel_element *element)
{
    if (oriel_state_count(context, COUNTS) == 0) {
        for (int64_t id = 0; id < MANY; id++) {
            oriel_map_state_put(context, COUNTS,
                                (oriel_value[]){oriel_int64_value(id), element->row[1]});
        }
        return;
    }
    int64_t *seen = user;
    for (const oriel_value *row = NULL;
         (row = oriel_map_state_next(context, COUNTS, row)) != NULL;) {
        oriel_map_state_remove(context, COUNTS, row[0]);
        assert_int_equal(row[0].integer, (*seen)++);
        oriel_context_emit(context, row);
    }
    assert_int_equal(oriel_state_count(context, COUNTS), 0);
}

static oriel_status count_or_refuse(void *user, const oriel_batch *results)
{
    if (user == NULL) {
        return ORIEL_ERR_CALLBACK;
    }
    *(size_t *)user += results->row_count;
    return ORIEL_OK;
}

static void a_large_map_is_restored_and_drained_even_if_the_sink_fails(void **state)
{
    int64_t seen = 0;
    oriel_spec *spec = spec_of(ops_with(fill_then_drain), &seen);
    oriel_window *window;
    oriel_text saved = {0};
    assert_ok(oriel_window_new(spec, &nowhere, &window, &err));
    assert_ok(push(window, 1, &err));
    append_snapshot(window, &saved);
    oriel_window_free(window);
    for (int fails = 0; fails < 2; fails++) {
        size_t written = seen = 0;
        oriel_window_sink sink = {sizeof sink, fails ? NULL : &written, count_or_refuse};
        assert_ok(oriel_window_restore(spec, &sink, &saved, 1, &window, &err));
        assert_int_equal(push(window, 1, NULL), fails ? ORIEL_ERR_CALLBACK : ORIEL_OK);
        assert_int_equal(seen, MANY);
        assert_int_equal(written, fails ? 0 : MANY);
        oriel_window_free(window);
    }
    free((char *)saved.bytes);
    oriel_spec_free(spec);
}

/* ---- Restoring ---- */

static void assert_not_restored(oriel_process_ops ops, oriel_text saved, const char *reason)
{
    oriel_spec *spec = spec_of(ops, NULL);
    oriel_window *window;
    oriel_error err;
    assert_int_equal(oriel_window_restore(spec, &nowhere, &saved, 1, &window, &err),
                     ORIEL_ERR_SNAPSHOT);
    assert_contains(err.message, reason);
    oriel_spec_free(spec);
}

static void a_snapshot_needs_the_same_states_and_on_timer(void **state)
{
    oriel_process_ops ops = timed_ops(store_until_timer);
    oriel_window *window = start(spec_of(ops, NULL), &nowhere);
    oriel_text saved = {0};
    assert_ok(push(window, 1, &err));
    append_snapshot(window, &saved);
    oriel_window_free(window);

    assert_not_restored(ops_with(store_everywhere), saved, "has no on_timer");
    const oriel_state changes[] = {{"renamed", ORIEL_MAP_STATE, pair, 2},
                                   {"counts", ORIEL_LIST_STATE, pair, 2},
                                   {"counts", ORIEL_MAP_STATE, pair, 1}};
    for (size_t i = 0; i < ORI_COUNT(changes); i++) {
        const oriel_state declared[] = {states[LATEST], states[HISTORY], changes[i]};
        ops.states = declared;
        assert_not_restored(ops, saved, "it has 'state: counts, a map of");
    }
    ops.states = states;
    ops.state_count = 2;
    assert_not_restored(ops, saved, "'states: 3' where the spec has 'states: 2'");
    free((char *)saved.bytes);
}

static void note_watermark(void *user, oriel_context *context, const oriel_element *element)
{
    *(int64_t *)user = context->watermark_ms;
}

static void a_key_keeps_the_watermark_of_the_operator_that_it_came_from(void **state)
{
    int64_t seen_ms = 0;
    oriel_text saved = {0};
    oriel_window *window;
    for (uint32_t half = 0; half < 2; half++) {
        oriel_spec *spec = spec_of(ops_with(note_watermark), &seen_ms);
        oriel_spec_own_key_groups(spec, 64 * half, 64);
        window = start(spec, &nowhere);
        assert_ok(oriel_window_advance_watermark(window, half == 0 ? 10 : 20, &err));
        append_snapshot(window, &saved);
        oriel_window_free(window);
    }
    oriel_spec *spec = spec_of(ops_with(note_watermark), &seen_ms);
    assert_ok(oriel_window_restore(spec, &nowhere, &saved, 1, &window, &err));
    for (int64_t id = 0; id < 20; id++) {
        uint32_t group;
        assert_ok(
            oriel_window_key_group(window, (oriel_value[2]){oriel_int64_value(id)}, &group, &err));
        assert_ok(push(window, id, &err));
        assert_int_equal(seen_ms, group < 64 ? 10 : 20);
    }
    oriel_window_free(window);
    oriel_spec_free(spec);
    free((char *)saved.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_mistake_is_reported_and_none_changes_state),
        cmocka_unit_test(window_functions_and_maps_have_no_such_state),
        cmocka_unit_test(wrong_declarations_are_refused),
        cmocka_unit_test(keys_with_nothing_take_no_memory),
        cmocka_unit_test(state_counts_against_the_memory_limit),
        cmocka_unit_test(a_large_map_is_restored_and_drained_even_if_the_sink_fails),
        cmocka_unit_test(a_snapshot_needs_the_same_states_and_on_timer),
        cmocka_unit_test(a_key_keeps_the_watermark_of_the_operator_that_it_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
