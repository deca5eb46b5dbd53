/* The user's own windows, merging or not. */
#include "api/rig.h"

static rig r;

/* As many windows as the row's value, each 1 ms longer than the one before. */
static size_t assign_nested(void *user, const oriel_value *row, int64_t time_ms,
                            oriel_span *windows, size_t capacity)
{
    size_t count = (size_t)row[VALUE].integer;
    for (size_t i = 0; i < count && count <= capacity; i++) {
        windows[i] = (oriel_span){time_ms, time_ms + 1 + (int64_t)i};
    }
    return count;
}

static size_t assign_ten_ms(void *user, const oriel_value *row, int64_t time_ms,
                            oriel_span *windows, size_t capacity)
{
    if (capacity > 0) {
        windows[0] = (oriel_span){time_ms, time_ms + 10};
    }
    return 1;
}

static void merge_touching(void *user, oriel_span *windows, size_t count)
{
    for (size_t first = 0, end; first < count; first = end) {
        oriel_span merged = windows[first];
        for (end = first + 1; end < count && windows[end].start_ms <= merged.end_ms; end++) {
            if (windows[end].end_ms > merged.end_ms) {
                merged.end_ms = windows[end].end_ms;
            }
        }
        for (size_t i = first; i < end; i++) {
            windows[i] = merged;
        }
    }
}

static void a_row_goes_to_each_of_its_windows(void **state)
{
    oriel_spec *spec = keyed_spec();
    const oriel_assigner_ops ops = {sizeof ops, assign_nested};
    oriel_spec_custom_windows(spec, &ops, NULL);
    oriel_spec_aggregate(spec, ORIEL_SUM, "value", NULL);
    rig_open(&r, spec);
    assert_plays(&r, "a 5 1; a 5 2; a 9 0; restart; watermark 5", "a 5 6 3");
    assert_plays(&r, "a 5 1; a 5 3", "late a 5 1");
    assert_plays(&r, "watermark 20", "a 5 7 5; a 5 8 3");
    assert_int_equal(rig_stats(&r).outside_rows, 1);
    assert_int_equal(rig_play(&r, "b 100 300; end"), ORIEL_OK);
    assert_int_equal(rig_stats(&r).results, 303);
    rig_close(&r);
}

static void the_clock_places_rows_in_processing_time(void **state)
{
    oriel_spec *spec = keyed_spec();
    const oriel_assigner_ops ops = {sizeof ops, assign_ten_ms};
    oriel_spec_custom_windows(spec, &ops, NULL);
    oriel_spec_processing_time(spec);
    list_values(spec);
    rig_open(&r, spec);
    assert_plays(&r, "clock 50; a 1 1; a 2 2; clock 51; a 3 3; clock 60", "a 50 60 1,2");
    rig_close(&r);
}

static void open_sessions(rig *into, bool is_custom, uint64_t seed)
{
    oriel_spec *spec = keyed_spec();
    const oriel_assigner_ops ops = {sizeof ops, assign_ten_ms, merge_touching};
    if (is_custom) {
        oriel_spec_custom_windows(spec, &ops, NULL);
    } else {
        oriel_spec_sessions(spec, 10);
    }
    oriel_spec_allowed_lateness(spec, seed % 2 == 0 ? 0 : 15);
    if (seed % 5 == 1) {
        oriel_spec_trigger_count(spec, 3);
    } else if (seed % 5 == 2) {
        oriel_spec_trigger_every(spec, ORIEL_EVENT_TIME, 7);
    }
    if (seed % 3 == 0) {
        oriel_spec_aggregate(spec, ORIEL_SUM, "value", NULL);
    } else {
        list_values(spec);
    }
    oriel_spec_key_groups(spec, 2, NULL);
    rig_open(into, spec);
}

static void the_session_rule_gives_the_built_in_sessions(void **state)
{
    static rig pair[2];
    for (uint64_t seed = 0; seed < 150; seed++) {
        for (int i = 0; i < 2; i++) {
            open_sessions(&pair[i], i == 1, seed);
            dice d = {seed};
            for (int64_t step = 0; step < 80; step++) {
                int64_t time_ms = 4 * step + dice_between(&d, -30, 30);
                oriel_status status =
                    dice_chance(&d, 15)
                        ? oriel_window_advance_watermark(pair[i].window, time_ms - 20, NULL)
                    : dice_chance(&d, 3)
                        ? rig_play(&pair[i], "restart")
                        : rig_push(&pair[i], dice_chance(&d, 50) ? "a" : "b", time_ms, step);
                assert_int_equal(status, ORIEL_OK);
            }
            assert_int_equal(rig_play(&pair[i], "end"), ORIEL_OK);
            rig_close(&pair[i]);
        }
        if (pair[0].output[0] == '\0' || strcmp(pair[0].output, pair[1].output) != 0) {
            fail_msg("seed %d:\n%s\n%s", (int)seed, pair[0].output, pair[1].output);
        }
    }
}

static void open_merging(void (*merge)(void *, oriel_span *, size_t), void *user)
{
    oriel_spec *spec = keyed_spec();
    const oriel_assigner_ops ops = {sizeof ops, assign_ten_ms, merge};
    oriel_spec_custom_windows(spec, &ops, user);
    list_values(spec);
    rig_open(&r, spec);
}

/* `user` has what to write over three windows. */
static void merge_three(void *user, oriel_span *windows, size_t count)
{
    if (count == 3) {
        memcpy(windows, user, count * sizeof *windows);
    }
}

static void windows_may_merge_without_the_new_one(void **state)
{
    open_merging(merge_three, (oriel_span[]){{0, 30}, {0, 30}, {40, 50}});
    assert_plays(&r, "a 20 1; a 0 2; a 40 3; restart; end", "a 0 30 2,1; a 40 50 3");
    rig_close(&r);
}

static void contents_join_in_window_order_when_a_live_window_is_the_target(void **state)
{
    open_merging(merge_three, (oriel_span[]){{20, 30}, {20, 30}, {20, 30}});
    assert_plays(&r, "a 20 1; a 0 2; a 40 3; end", "a 20 30 2,1,3");
    rig_close(&r);
}

static void a_target_is_not_the_live_window_that_moves_elsewhere(void **state)
{
    open_merging(merge_three, (oriel_span[]){{20, 30}, {20, 50}, {20, 50}});
    assert_fails(&r, rig_play(&r, "a 0 1; a 20 2; a 40 3"), ORIEL_ERR_CALLBACK,
                 "the assigner merged into [20, 30), and that window into another");
    rig_close(&r);
}

static void a_merge_into_an_empty_or_expired_window_fails(void **state)
{
    open_merging(merge_three, (oriel_span[]){{5, 5}, {5, 5}, {5, 5}});
    assert_fails(&r, rig_play(&r, "a 0 1; a 20 2; a 40 3"), ORIEL_ERR_CALLBACK,
                 "the empty window [5, 5)");
    rig_close(&r);
    open_merging(merge_three, (oriel_span[]){{0, 2}, {0, 2}, {0, 2}});
    assert_fails(&r, rig_play(&r, "watermark 5; a 0 1; a 20 2; a 40 3"), ORIEL_ERR_CALLBACK,
                 "[0, 2), which has expired");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_goes_to_each_of_its_windows),
        cmocka_unit_test(the_clock_places_rows_in_processing_time),
        cmocka_unit_test(the_session_rule_gives_the_built_in_sessions),
        cmocka_unit_test(windows_may_merge_without_the_new_one),
        cmocka_unit_test(contents_join_in_window_order_when_a_live_window_is_the_target),
        cmocka_unit_test(a_target_is_not_the_live_window_that_moves_elsewhere),
        cmocka_unit_test(a_merge_into_an_empty_or_expired_window_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
