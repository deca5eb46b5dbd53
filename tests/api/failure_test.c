/* The memory limit, and callbacks that fail or misbehave. */
#include <stdio.h>

#include "api/rig.h"

static rig r;

/* Every later call gives the error that the rig holds. */
static void check_stuck_and_close(void)
{
    oriel_error first = r.err;
    const char *const scripts[] = {"z 1 1", "end", "clock 5"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        r.err = (oriel_error){0};
        assert_fails(&r, rig_play(&r, scripts[i]), first.status, first.message);
    }
    rig_close(&r);
}

static void the_memory_limit_is_never_passed(void **state)
{
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        oriel_spec *spec = spec_for_strategy(strategies[s]);
        oriel_spec_memory_limit(spec, 500000);
        rig_open(&r, spec);
        oriel_status status = ORIEL_OK;
        for (int i = 0; status == ORIEL_OK && i < 100000; i++) {
            char key[16];
            (void)snprintf(key, sizeof key, "%d", i);
            status = rig_push(&r, key, 1, 1);
            assert_true(rig_stats(&r).memory_bytes <= 500000);
        }
        assert_fails(&r, status, ORIEL_ERR_NOMEM, "the memory limit of 500000 bytes is reached");
        check_stuck_and_close();
    }
}

static oriel_status refuse_results(void *user, const oriel_batch *results)
{
    ++*(int *)user;
    return ORIEL_ERR_BAD_ROW;
}

static void a_sink_that_fails_is_not_called_again(void **state)
{
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        int calls = 0;
        r.spec = spec_for_strategy(strategies[s]);
        const oriel_window_sink sink = {sizeof sink, &calls, refuse_results};
        assert_int_equal(oriel_window_new(r.spec, &sink, &r.window, NULL), ORIEL_OK);
        assert_fails(&r, rig_play(&r, "a 1 1; a 2 2; end"), ORIEL_ERR_CALLBACK,
                     "on_results failed with status 2");
        check_stuck_and_close();
        assert_int_equal(calls, 1);
    }
}

static oriel_status fail_to_combine(void *user, oriel_value *total, const oriel_value *row)
{
    total[KEY] = oriel_int64_value(1);
    return *(oriel_status *)user;
}

static void a_reduce_may_fail_or_give_the_wrong_type(void **state)
{
    oriel_status answers[] = {ORIEL_ERR_INVALID, ORIEL_ERR_NOMEM, ORIEL_OK};
    const char *const messages[] = {"failed with status 1", "out of memory", "column 'key' needs"};
    for (size_t run = 0; run < 3 * COUNT_OF(strategies); run++) {
        oriel_spec *spec = spec_for_strategy(strategies[run / 3]);
        oriel_spec_reduce(spec, fail_to_combine, &answers[run % 3], ORIEL_ANY_ORDER);
        rig_open(&r, spec);
        assert_fails(&r, rig_play(&r, "a 1 1; a 2 2; end"),
                     run % 3 == 1 ? ORIEL_ERR_NOMEM : ORIEL_ERR_CALLBACK, messages[run % 3]);
        check_stuck_and_close();
    }
}

static oriel_status refuse_value_13(void *user, oriel_value *total, const oriel_value *row)
{
    return row[VALUE].integer == 13 ? ORIEL_ERR_INVALID : ORIEL_OK;
}

static oriel_status refuse_late(void *user, const oriel_value *row)
{
    return ORIEL_ERR_IO;
}

/* Pushes (time, value) pairs of one key as one batch, with a watermark after the second. */
static oriel_status push_as_batch(const int64_t (*rows)[2], size_t count)
{
    const char *const keys[] = {"a", "a", "a", "a", "a"};
    const oriel_column columns[] = {
        {.cells = keys, .layout = ORIEL_LAYOUT_C_STRING},
        {.cells = &rows[0][0], .layout = ORIEL_LAYOUT_INT64, .stride = sizeof rows[0]},
        {.cells = &rows[0][1], .layout = ORIEL_LAYOUT_INT64, .stride = sizeof rows[0]}};
    const oriel_batch batch = {
        sizeof batch, count, columns, COLUMN_COUNT, &(oriel_watermark){2, 20}, 1};
    return oriel_window_push(r.window, &batch, &r.err);
}

static void a_batch_stops_at_the_row_whose_reduce_fails(void **state)
{
    const int64_t rows[][2] = {{0, 1}, {0, 2}, {30, 4}, {30, 13}, {0, 8}};
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        oriel_spec *spec = spec_for_strategy(strategies[s]);
        oriel_spec_reduce(spec, refuse_value_13, NULL, ORIEL_ANY_ORDER);
        rig_open(&r, spec);
        assert_fails(&r, push_as_batch(rows, COUNT_OF(rows)), ORIEL_ERR_CALLBACK, "reduce failed");
        assert_string_equal(r.output, s < 3 ? "a 0 10 3 a 0 1" : "a 3 a 0 1");
        check_stuck_and_close();
    }
}

static void a_batch_stops_at_the_late_row_that_is_refused(void **state)
{
    const int64_t rows[][2] = {{0, 1}, {0, 2}, {0, 4}};
    for (size_t s = 0; s < 3; s++) {
        r.spec = spec_for_strategy(strategies[s]);
        r.output[0] = '\0';
        oriel_window_sink sink = rig_sink(&r);
        sink.on_late = refuse_late;
        assert_int_equal(oriel_window_new(r.spec, &sink, &r.window, NULL), ORIEL_OK);
        assert_fails(&r, push_as_batch(rows, COUNT_OF(rows)), ORIEL_ERR_CALLBACK, "on_late failed");
        assert_string_equal(r.output, "a 0 10 3");
        check_stuck_and_close();
    }
}

static void a_batch_gives_no_late_row_after_an_overflow(void **state)
{
    const int64_t rows[][2] = {{0, INT64_MAX}, {0, 1}, {0, 4}};
    for (size_t s = 0; s < 3; s++) {
        rig_open(&r, spec_for_strategy(strategies[s]));
        assert_fails(&r, push_as_batch(rows, COUNT_OF(rows)), ORIEL_ERR_OVERFLOW, "overflows");
        assert_string_equal(r.output, "");
        check_stuck_and_close();
    }
}

static void misbehave(void *user, oriel_context *context, const oriel_element *elements,
                      size_t count)
{
    switch (elements[0].row[VALUE].integer) {
    case 0:
        oriel_context_fail(context, "100% mine");
        oriel_context_fail(context, "second");
        break;
    case 1:
        oriel_context_set_timer(context, ORIEL_EVENT_TIME, 5);
        break;
    case 2:
        oriel_context_emit_to(context, "nowhere", elements[0].row);
        break;
    case 3:
        oriel_context_emit(context, elements[0].row);
        break;
    case 4:
        assert_null(oriel_context_key_state(context));
        break;
    default:
        assert_int_equal(oriel_window_advance_clock(r.window, 1, user), ORIEL_ERR_INVALID);
        oriel_context_fail(context, ((oriel_error *)user)->message);
    }
}

static void a_misused_context_fails_the_operator(void **state)
{
    const char *const messages[] = {"100% mine",
                                    "a window function cannot call oriel_context_set_timer",
                                    "the side output 'nowhere' is not declared",
                                    "column 'value' needs a value of type int64",
                                    "gives no size",
                                    "a callback cannot call its own operator"};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        oriel_error inner;
        oriel_spec *spec = keyed_spec();
        oriel_spec_count_windows(spec, 1, 0);
        const oriel_window_function_ops ops = {sizeof ops, &rig_fields[VALUE], 1,
                                               .process = misbehave};
        oriel_spec_window_function(spec, &ops, &inner);
        rig_open(&r, spec);
        assert_fails(&r, rig_push(&r, "a", 1, (int64_t)i), ORIEL_ERR_CALLBACK, messages[i]);
        check_stuck_and_close();
    }
}

static oriel_status refuse_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    return group == 5 ? ORIEL_ERR_IO : ORIEL_OK;
}

static void a_failed_snapshot_leaves_the_operator_as_it_was(void **state)
{
    rig_open(&r, spec_for_strategy("slices"));
    assert_plays(&r, "a 1 1", "");
    assert_fails(&r, oriel_window_snapshot(r.window, refuse_section, NULL, &r.err),
                 ORIEL_ERR_CALLBACK, "the snapshot's write function failed");
    assert_plays(&r, "a 2 2; end", "a 0 10 3");
    rig_close(&r);
}

static void an_overflow_names_its_window_after_the_results_before_it(void **state)
{
    rig_open(&r, spec_for_strategy("slices"));
    assert_fails(&r, rig_play(&r, "a 1 1; b 1 9223372036854775807; b 2 1; end"), ORIEL_ERR_OVERFLOW,
                 "key 'b', window [0, 10) ms: ");
    assert_string_equal(r.output, "a 0 10 1");
    check_stuck_and_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_limit_is_never_passed),
        cmocka_unit_test(a_sink_that_fails_is_not_called_again),
        cmocka_unit_test(a_reduce_may_fail_or_give_the_wrong_type),
        cmocka_unit_test(a_batch_stops_at_the_row_whose_reduce_fails),
        cmocka_unit_test(a_batch_stops_at_the_late_row_that_is_refused),
        cmocka_unit_test(a_batch_gives_no_late_row_after_an_overflow),
        cmocka_unit_test(a_misused_context_fails_the_operator),
        cmocka_unit_test(a_failed_snapshot_leaves_the_operator_as_it_was),
        cmocka_unit_test(an_overflow_names_its_window_after_the_results_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
