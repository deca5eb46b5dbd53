/* What goes beyond Flink: zones, months, filling and the longest session. */
#include <stdlib.h>

#include "api/rig.h"

static rig r;

static oriel_spec *filled(const char *strategy, int64_t most_windows)
{
    oriel_spec *spec = spec_for_strategy(strategy);
    oriel_spec_fill(spec, most_windows);
    return spec;
}

static void keys_are_filled_from_their_first_row_to_the_newest_of_all(void **state)
{
    for (size_t s = 0; s < 2; s++) {
        rig_open(&r, filled(strategies[s], 0));
        assert_plays(&r, "b 5 1; a 25 2; watermark 19", "b 0 10 1; b 10 20 NULL");
        assert_plays(&r, "c 3 9; c 41 4; restart; end",
                     "late c 3 9; a 20 30 2; b 20 30 NULL; a 30 40 NULL; b 30 40 NULL; "
                     "a 40 50 NULL; b 40 50 NULL; c 40 50 4");
        rig_close(&r);
    }
}

static oriel_status keep_total(void *user, oriel_value *total, const oriel_value *row)
{
    return ORIEL_OK;
}

static void an_empty_fold_is_its_initial_row_and_an_empty_reduce_is_null(void **state)
{
    oriel_spec *spec = filled("general", 0);
    const oriel_value seven = oriel_int64_value(7);
    oriel_spec_fold(spec, &rig_fields[VALUE], 1, &seven, keep_total, NULL);
    oriel_spec_reduce(spec, keep_total, NULL, 0);
    rig_open(&r, spec);
    assert_plays(&r, "a 5 1; watermark 19", "a 0 10 1 7 a 5 1; a 10 20 NULL 7 NULL NULL NULL");
    rig_close(&r);
}

static void too_long_a_stretch_fails_before_any_of_it_and_a_restore_may_allow_it(void **state)
{
    static saved state_before;
    for (size_t s = 0; s < 2; s++) {
        rig_open(&r, filled(strategies[s], 2));
        assert_plays(&r, "a 5 1; watermark 28", "a 0 10 1; a 10 20 NULL");
        rig_save(&r, &state_before);
        assert_fails(&r, rig_play(&r, "watermark 49"), ORIEL_ERR_LIMIT, "more than 2 windows");
        assert_string_equal(r.output, "");
        rig_close(&r);
        const oriel_text piece = {state_before.bytes, state_before.length};
        assert_int_equal(rig_restore(&r, filled(strategies[s], 3), &piece, 1), ORIEL_OK);
        assert_plays(&r, "watermark 49", "a 20 30 NULL; a 30 40 NULL; a 40 50 NULL");
        rig_close(&r);
    }
    rig_open(&r, filled("slices", 0));
    assert_fails(&r, rig_play(&r, "a 0 1; a 253402214400000 1; end"), ORIEL_ERR_LIMIT,
                 "more than 1000000 windows to fill at once, from 1970-01-01 to 9999-12-31");
    rig_close(&r);
}

static oriel_status count_results(void *user, const oriel_batch *results)
{
    *(size_t *)user += results->row_count;
    return ORIEL_OK;
}

static void a_long_stretch_takes_no_memory(void **state)
{
    size_t count = 0;
    r.spec = filled("slices", 0);
    oriel_spec_memory_limit(r.spec, 500000);
    const oriel_window_sink sink = {sizeof sink, &count, count_results};
    assert_int_equal(oriel_window_new(r.spec, &sink, &r.window, NULL), ORIEL_OK);
    assert_int_equal(rig_play(&r, "a 0 1; b 0 1; a 1999999 1; end"), ORIEL_OK);
    assert_int_equal(count, 400000);
    rig_close(&r);
}

/* The clocks go back by 20 at 100. */
static int64_t falling_offset(void *user, int64_t time_ms, oriel_span *period)
{
    *(time_ms < 100 ? &period->end_ms : &period->start_ms) = 100;
    return time_ms < 100 ? 0 : -20;
}

static oriel_spec *in_zone(oriel_spec *spec, const char *name)
{
    oriel_spec_time_zone(spec, &(oriel_zone){sizeof(oriel_zone), name, falling_offset});
    return spec;
}

static void both_passes_of_a_repeated_time_share_their_windows(void **state)
{
    for (size_t s = 0; s < 2; s++) {
        rig_open(&r, in_zone(spec_for_strategy(strategies[s]), "here"));
        assert_plays(&r, "a 75 1; a 85 2; a 95 4; watermark 99", "a 70 80 1");
        assert_plays(&r, "restart; a 105 8; watermark 108", "");
        assert_int_equal(rig_stats(&r).watermark_ms, 108);
        assert_plays(&r, "watermark 109", "a 80 110 10");
        assert_plays(&r, "a 125 16; end", "a 90 120 4; a 120 130 16");
        rig_close(&r);
    }
}

static oriel_spec *ahead_by(const char *strategy, int64_t offset_ms)
{
    oriel_spec *spec = filled(strategy, 0);
    oriel_spec_time_zone(spec,
                         &(oriel_zone){sizeof(oriel_zone), "here", .fixed_offset_ms = offset_ms});
    return spec;
}

static void restore_ahead_by(const char *strategy, int64_t offset_ms, const saved *from)
{
    const oriel_text piece = {from->bytes, from->length};
    assert_int_equal(rig_restore(&r, ahead_by(strategy, offset_ms), &piece, 1), ORIEL_OK);
}

/* As when tzdata is brought up to date while a job is down. */
static void a_snapshot_outlives_a_change_of_its_zone_s_rules(void **state)
{
    static saved before;
    for (size_t s = 0; s < 2; s++) {
        rig_open(&r, ahead_by(strategies[s], 20));
        assert_plays(&r, "a 5 1; a 15 2; watermark 14", "a 0 10 1");
        rig_save(&r, &before);
        rig_close(&r);
        restore_ahead_by(strategies[s], 0, &before);
        assert_plays(&r, "a 25 4; restart; a 35 8; end", "late a 25 4; a 30 40 10");
        rig_close(&r);
        restore_ahead_by(strategies[s], 40, &before);
        assert_plays(&r, "a 15 4; restart; end", "a -10 0 2; a 0 10 NULL; a 10 20 4");
        rig_close(&r);
    }
}

static void the_clock_wakes_a_local_window_at_its_last_end(void **state)
{
    for (size_t s = 0; s < 2; s++) {
        oriel_spec *spec = in_zone(spec_for_strategy(strategies[s]), "here");
        oriel_spec_processing_time(spec);
        rig_open(&r, spec);
        assert_plays(&r, "clock 85; a 0 1; restart; clock 109; a 0 2", "");
        assert_int_equal(rig_stats(&r).wake_at_ms, 110);
        assert_plays(&r, "clock 110", "a 80 110 3");
        rig_close(&r);
    }
}

static oriel_spec *limited(int64_t length_ms)
{
    oriel_spec *spec = spec_for_strategy("sessions");
    oriel_spec_max_session(spec, length_ms);
    return spec;
}

static void a_session_that_never_pauses_still_ends(void **state)
{
    rig_open(&r, limited(20));
    assert_plays(&r, "a 0 1; a 9 2; a 18 4; a 20 8; watermark 19", "a 0 20 7");
    assert_plays(&r, "a 25 16; restart; end", "a 20 35 24");
    rig_close(&r);
}

/* Frees both specs. */
static void check_is_another_definition(oriel_spec *one, oriel_spec *other)
{
    static saved bytes;
    rig_open(&r, one);
    rig_save(&r, &bytes);
    rig_close(&r);
    assert_fails(&r, rig_restore(&r, other, &(oriel_text){bytes.bytes, bytes.length}, 1),
                 ORIEL_ERR_SNAPSHOT, "another definition");
    rig_close(&r);
}

static oriel_spec *calendar(oriel_interval size, oriel_interval offset)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_calendar_tumbling(spec, size, offset);
    return spec;
}

static void a_snapshot_belongs_to_its_extensions(void **state)
{
    const oriel_interval none = {0};
    const oriel_interval quarter = {3, 0};
    check_is_another_definition(spec_for_strategy("slices"), filled("slices", 0));
    check_is_another_definition(limited(20), limited(21));
    check_is_another_definition(in_zone(limited(20), "here"), in_zone(limited(20), "there"));
    check_is_another_definition(calendar(quarter, none), calendar((oriel_interval){0, 3}, none));
    check_is_another_definition(calendar(quarter, none), calendar(quarter, (oriel_interval){0, 1}));
}

typedef struct budget {
    int allocations_left;
    size_t bytes;
} budget;

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    budget *b = user;
    if (new_size > 0 && b->allocations_left-- <= 0) {
        return NULL;
    }
    b->bytes += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static oriel_status fill_on_a_budget(budget *b, unsigned flags)
{
    r.spec = oriel_spec_new(rig_fields, COLUMN_COUNT,
                            &(oriel_allocator){sizeof(oriel_allocator), resize, b});
    oriel_spec_key(r.spec, "key");
    oriel_spec_time(r.spec, "time");
    oriel_spec_sliding(in_zone(r.spec, "here"), 20, 10, 0);
    oriel_spec_fill(r.spec, 0);
    oriel_spec_flags(r.spec, flags);
    const oriel_window_sink sink = rig_sink(&r);
    oriel_status status = oriel_window_new(r.spec, &sink, &r.window, &r.err);
    if (status == ORIEL_OK) {
        status =
            rig_play(&r, "a 5 1; a-key-too-long-for-two-words 35 2; watermark 60; b 150 1; end");
    }
    rig_close(&r);
    return status;
}

static void each_allocation_may_fail_and_nothing_leaks(void **state)
{
    for (unsigned flags = 0; flags <= ORIEL_GENERAL_STRATEGY; flags++) {
        oriel_status status = ORIEL_ERR_NOMEM;
        for (int allowed = 0; status == ORIEL_ERR_NOMEM; allowed++) {
            budget b = {allowed};
            status = fill_on_a_budget(&b, flags);
            assert_int_equal(b.bytes, 0);
        }
        assert_int_equal(status, ORIEL_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_filled_from_their_first_row_to_the_newest_of_all),
        cmocka_unit_test(an_empty_fold_is_its_initial_row_and_an_empty_reduce_is_null),
        cmocka_unit_test(too_long_a_stretch_fails_before_any_of_it_and_a_restore_may_allow_it),
        cmocka_unit_test(a_long_stretch_takes_no_memory),
        cmocka_unit_test(both_passes_of_a_repeated_time_share_their_windows),
        cmocka_unit_test(a_snapshot_outlives_a_change_of_its_zone_s_rules),
        cmocka_unit_test(the_clock_wakes_a_local_window_at_its_last_end),
        cmocka_unit_test(a_session_that_never_pauses_still_ends),
        cmocka_unit_test(a_snapshot_belongs_to_its_extensions),
        cmocka_unit_test(each_allocation_may_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
