/* The live clock: rows stamped T come before the timers at T. */
#include "api/rig.h"

static rig r;

static void open_on_clock(const char *strategy, unsigned flags)
{
    oriel_spec *spec = spec_for_strategy(strategy);
    oriel_spec_processing_time(spec);
    oriel_spec_flags(spec, flags);
    rig_open(&r, spec);
}

static void a_window_takes_rows_through_its_last_millisecond(void **state)
{
    for (unsigned flags = 0; flags <= ORIEL_GENERAL_STRATEGY; flags++) {
        open_on_clock("slices", flags);
        assert_int_equal(rig_stats(&r).wake_at_ms, ORIEL_TIME_MAX);
        assert_plays(&r, "a 0 1; clock 9; a 0 2; restart; clock 9; clock 3; a 0 4; end", "");
        assert_int_equal(rig_stats(&r).wake_at_ms, 10);
        assert_plays(&r, "restart", "");
        assert_int_equal(rig_stats(&r).wake_at_ms, 10);
        assert_plays(&r, "clock 10; a 0 8", "a 0 10 7");
        assert_int_equal(rig_stats(&r).wake_at_ms, 20);
        assert_plays(&r, "clock 500", "a 10 20 8");
        assert_int_equal(rig_stats(&r).wake_at_ms, ORIEL_TIME_MAX);
        rig_close(&r);
    }
}

static void waking_when_asked_closes_a_session_on_time(void **state)
{
    for (unsigned flags = 0; flags <= ORIEL_GENERAL_STRATEGY; flags++) {
        open_on_clock("sessions", flags);
        assert_plays(&r, "a 0 1; clock 9; a 0 2", "");
        int64_t now_ms = 9;
        while (r.output[0] == '\0') {
            assert_in_range(rig_stats(&r).wake_at_ms, now_ms + 1, 19);
            now_ms = rig_stats(&r).wake_at_ms;
            assert_int_equal(oriel_window_advance_clock(r.window, now_ms, NULL), ORIEL_OK);
        }
        assert_int_equal(now_ms, 19);
        assert_plays(&r, "a 0 4; clock 29", "a 0 19 3; a 19 29 4");
        rig_close(&r);
    }
}

static void a_manual_clock_runs_the_timers_at_its_reading(void **state)
{
    open_on_clock("slices", ORIEL_MANUAL_CLOCK);
    assert_plays(&r, "a 0 1", "");
    assert_int_equal(rig_stats(&r).wake_at_ms, 9);
    assert_plays(&r, "clock 9; a 0 2; clock 9", "a 0 10 1; a 0 10 2");
    rig_close(&r);
}

static void a_timeout_wakes_an_event_time_window(void **state)
{
    oriel_spec *spec = spec_for_strategy("slices");
    oriel_spec_trigger_count(spec, 100);
    oriel_spec_trigger_timeout(spec, 50, 0);
    rig_open(&r, spec);
    assert_plays(&r, "clock 1000; a 1 1; clock 1050; a 2 2", "");
    assert_int_equal(rig_stats(&r).wake_at_ms, 1051);
    assert_plays(&r, "clock 1051", "a 0 10 3");
    rig_close(&r);
}

static void a_row_without_a_time_starts_no_event_time_interval(void **state)
{
    for (int is_global = 0; is_global <= 1; is_global++) {
        oriel_spec *spec = keyed_spec();
        if (is_global) {
            oriel_spec_global(spec);
        } else {
            oriel_spec_tumbling(spec, 100, 0);
            oriel_spec_processing_time(spec);
        }
        oriel_spec_trigger_every(spec, ORIEL_EVENT_TIME, 10);
        oriel_spec_aggregate(spec, ORIEL_SUM, "value", NULL);
        rig_open(&r, spec);
        assert_plays(&r, "a -9223372036854775808 1; watermark 5; a 12 2; watermark 19", "");
        assert_plays(&r, "watermark 20", is_global ? "a 3" : "a 0 100 3");
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_takes_rows_through_its_last_millisecond),
        cmocka_unit_test(waking_when_asked_closes_a_session_on_time),
        cmocka_unit_test(a_manual_clock_runs_the_timers_at_its_reading),
        cmocka_unit_test(a_timeout_wakes_an_event_time_window),
        cmocka_unit_test(a_row_without_a_time_starts_no_event_time_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
