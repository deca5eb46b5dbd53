/* Keys and partitions that fall silent. */
#include "stream/story.h"
#include "stream/supplier.h"

static rig r;

static void note_thread(void *user, oriel_context *context, const oriel_element *elements,
                        size_t count)
{
    oriel_context_emit(context, (oriel_value[]){oriel_int64_value((int64_t)context->thread)});
}

static void a_key_with_no_more_rows_fires_by_the_rows_of_another_thread(void **state)
{
    rig_open(&r, 2);
    const oriel_source described = rig_source();
    oriel_stream *rows = oriel_job_source(r.job, &described);
    oriel_stream *keyed = oriel_stream_key_by(rows, "key");
    oriel_spec *spec = oriel_stream_spec(keyed);
    oriel_spec_tumbling(spec, 10, 0);
    oriel_spec_key_groups(spec, 2, "value");
    const oriel_window_function_ops ops = {sizeof ops, &rig_fields[VALUE], 1,
                                           .process = note_thread};
    oriel_spec_window_function(spec, &ops, NULL);
    rig_print(&r, oriel_stream_window(keyed, spec));

    assert_succeeds(&r, rig_push(&r, rows, 0, "quiet", 1, 1));
    assert_succeeds(&r, rig_push(&r, rows, 0, "busy", 9, 0));
    assert_output(&r, "");
    assert_succeeds(&r, rig_push(&r, rows, 0, "busy", 10, 0));
    assert_output(&r, "busy 0 10 0; quiet 0 10 1");
    assert_succeeds(&r, rig_push(&r, rows, 0, "quiet", 20, 1));
    assert_output(&r, "busy 10 20 0");
    rig_close(&r);
}

/* ---- Two inputs, of which the second falls silent ---- */

static int64_t idle_ms;

static oriel_stream *source_of(size_t partition_count)
{
    oriel_source described = rig_source();
    described.partition_count = partition_count;
    described.idle_ms = idle_ms;
    return story_source(described);
}

static oriel_stream *two_partitions(void)
{
    return tumbling_sums(source_of(2), 10);
}

static oriel_stream *united(void)
{
    oriel_stream *first = source_of(1);
    return tumbling_sums(oriel_stream_union((oriel_stream *[]){first, source_of(1)}, 2), 10);
}

static void pass_on(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_emit(context, element->row);
}

static oriel_stream *connected(void)
{
    const oriel_process_ops ops = {sizeof ops, rig_fields, COLUMN_COUNT, .on_row = pass_on,
                                   .on_second_row = pass_on};
    oriel_stream *first = oriel_stream_key_by(source_of(1), "key");
    oriel_stream *second = oriel_stream_key_by(source_of(1), "key");
    return tumbling_sums(oriel_stream_connect(first, second, &ops, NULL), 10);
}

static bool keep(void *user, oriel_context *context, const oriel_value *row)
{
    return true;
}

/* The news of idleness has to pass a filter, a keyed operator and a union. */
static oriel_stream *united_downstream(void)
{
    const oriel_process_ops ops = {sizeof ops, rig_fields, COLUMN_COUNT, .on_row = pass_on};
    oriel_stream *first = source_of(1);
    oriel_stream *second = oriel_stream_filter(source_of(1), keep, NULL);
    second = oriel_stream_process(oriel_stream_key_by(second, "key"), &ops, NULL);
    second = oriel_stream_union(&second, 1);
    return tumbling_sums(oriel_stream_union((oriel_stream *[]){first, second}, 2), 10);
}

static oriel_stream *(*const joins[])(void) = {two_partitions, united, connected,
                                               united_downstream};

static void nothing_fires_until_the_silent_input_is_marked_idle(void **state)
{
    const scene scenes[] = {
        {"1 b 2 1; 0 a 1 2; 0 a 15 4; 0 a 25 8; clock 1000000", "", ORIEL_TIME_MAX},
        {"1 idle", "a 0 10 2; b 0 10 1; a 10 20 4"},
        {"1 idle; 0 a 31 16", "a 20 30 8"},
        {"1 b 35 32; 0 a 55 64", ""},
        {"1 watermark 39", "a 30 40 16; b 30 40 32"},
        {"1 end", ""},
        {"0 end", "a 50 60 64"},
        {0}};
    idle_ms = 0;
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        check_story_with_restarts(joins[i], scenes);
    }
}

static void when_all_are_idle_the_watermark_is_the_greatest(void **state)
{
    const scene scenes[] = {{"0 a 1 1; 0 a 15 2; 1 b 2 4; 0 idle", ""},
                            {"1 idle", "a 0 10 1; b 0 10 4"},
                            {"1 b 3 8; 1 b 20 16", "a 10 20 2"},
                            {0}};
    idle_ms = 0;
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        check_story_with_restarts(joins[i], scenes);
    }
}

/* As Flink's CombinedWatermarkStatus does, and its StatusWatermarkValve does not. */
static void an_input_that_returns_behind_holds_back_all_but_a_union(void **state)
{
    const char *const script = "1 b 1 1; 1 idle; 0 a 15 2; 1 b 5 4; 0 a 25 8";
    const scene held[] = {{script, "b 0 10 1"}, {"1 b 20 1", "a 10 20 2"}, {0}};
    const scene passed[] = {{script, "b 0 10 1; a 10 20 2"}, {0}};
    idle_ms = 0;
    check_story_with_restarts(two_partitions, held);
    check_story_with_restarts(connected, held);
    check_story_with_restarts(united, passed);
}

static void an_input_goes_idle_after_idle_ms_without_a_row(void **state)
{
    const scene scenes[] = {{"0 a 1 1; clock 20; 1 b 2 2; clock 60; 0 a 15 4", "", 120},
                            {"clock 119", "", 120},
                            {"clock 120", "a 0 10 1; b 0 10 2", 160},
                            {"clock 130; 1 b 16 8; clock 150; 0 a 25 16", "", 230},
                            {"clock 229", ""},
                            {"clock 230", "a 10 20 4; b 10 20 8", 250},
                            {"clock 250", "", ORIEL_TIME_MAX},
                            {0}};
    idle_ms = 100;
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        check_story(joins[i], scenes);
    }
}

static void an_input_that_never_had_a_row_goes_idle_too(void **state)
{
    const scene scenes[] = {
        {"clock 50; 0 a 1 1; 0 a 10 2; clock 99", "", 100}, {"clock 100", "a 0 10 1"}, {0}};
    idle_ms = 100;
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        check_story(joins[i], scenes);
    }
}

/* ---- Back-pressure ---- */

static oriel_status take_a_minute(void *user, const oriel_batch *rows)
{
    r.now_ms += 60000;
    return ORIEL_OK;
}

static oriel_stream *open_slow_job(oriel_source described, size_t threads, oriel_stream **sums)
{
    rig_open(&r, threads);
    described.partition_count = 2;
    described.idle_ms = 1000;
    oriel_stream *rows = oriel_job_source(r.job, &described);
    *sums = tumbling_sums(rows, 10);
    oriel_stream_sink(*sums, &(oriel_sink_ops){sizeof(oriel_sink_ops), take_a_minute}, NULL);
    return rows;
}

static void a_pushed_partition_that_waits_for_a_slow_sink_is_not_idle(void **state)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        oriel_stream *sums;
        oriel_stream *rows = open_slow_job(rig_source(), threads, &sums);
        for (size_t i = 0; i < 200; i++) {
            assert_succeeds(&r, rig_push(&r, rows, i % 2, "a", (int64_t)i / 2 * 10, 1));
            assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
            assert_false(partition_stats_of(rows, 1 - i % 2).is_idle);
        }
        assert_int_equal(r.now_ms, 99 * 60000);
        r.now_ms += 1000;
        assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
        assert_true(partition_stats_of(rows, 0).is_idle);
        rig_close(&r);
    }
}

static oriel_status take_a_moment(void *user, const oriel_batch *rows)
{
    r.now_ms += 5;
    return ORIEL_OK;
}

static void short_waits_for_a_sink_do_not_add_up_to_idleness(void **state)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        rig_open(&r, threads);
        oriel_source described = rig_source();
        described.partition_count = 2;
        described.idle_ms = 100;
        oriel_stream *rows = oriel_job_source(r.job, &described);
        oriel_stream_sink(rows, &(oriel_sink_ops){sizeof(oriel_sink_ops), take_a_moment}, NULL);
        rig_print(&r, tumbling_sums(rows, 10));
        for (int64_t i = 0; i < 50; i++) {
            assert_succeeds(&r, rig_push(&r, rows, 0, "a", i, 1));
        }
        assert_succeeds(&r, rig_push(&r, rows, 1, "a", 0, 100));
        assert_succeeds(&r, rig_push(&r, rows, 1, "a", 10, 100));
        assert_output(&r, "a 0 10 110");

        int64_t wake_ms;
        assert_succeeds(&r, oriel_job_step(r.job, &wake_ms, &r.err));
        assert_int_equal(wake_ms, r.now_ms + 100);
        rig_close(&r);
    }
}

/* The second partition has nothing to give at two pulls in three. */
static oriel_status pull_haltingly(void *user, size_t partition, oriel_batch *batch,
                                   oriel_supply *supply)
{
    static int pulls;
    *supply = ORIEL_SUPPLY_WAIT;
    return partition == 1 && ++pulls % 3 != 0 ? ORIEL_OK
                                              : supplier_pull(user, partition, batch, supply);
}

static void a_pulled_partition_that_waits_for_a_slow_sink_is_not_idle(void **state)
{
    static supplier s;
    for (size_t threads = 1; threads <= 3; threads += 2) {
        supplier_init(&s, 1, 3000, 0, 50);
        oriel_source described = supplier_source(&s);
        described.pull = pull_haltingly;
        oriel_stream *sums;
        oriel_stream *rows = open_slow_job(described, threads, &sums);
        while (!oriel_job_has_ended(r.job)) {
            assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
            assert_false(partition_stats_of(rows, 0).is_idle);
            assert_false(partition_stats_of(rows, 1).is_idle);
        }
        assert_true(r.now_ms > 10 * 60000);
        assert_int_equal(stats_of(sums).rows_in, 6000);
        assert_int_equal(stats_of(sums).late_rows, 0);
        rig_close(&r);
    }
}

static void in_quiet_event_time_moves_on_with_the_clock(void **state)
{
    const scene scenes[] = {
        {"0 a 1 1; 1 b 3 2; clock 4", "", 5},
        {"0 a 2 4; clock 8", "", 9},    /* a row of any input starts the quiet anew */
        {"clock 9; clock 10", "", 210}, /* the newest time is 3, and 6 ms have passed */
        {"clock 11; clock 12", "a 0 10 5; b 0 10 2", ORIEL_TIME_MAX},
        {"clock 5000; 0 a 4 8; 0 a 15 16", ""}, /* with nothing open, it has stood still */
        {"clock 5020", "a 10 20 16", ORIEL_TIME_MAX},
        {0}};
    const scene one_sided[] = {{"0 a 1 1; clock 8", ""}, {"clock 9", "a 0 10 1"}, {0}};
    idle_ms = 0;
    rig_advance_after_ms = 5;
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        check_story(joins[i], scenes);
        check_story(joins[i], one_sided);
    }
    rig_advance_after_ms = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_with_no_more_rows_fires_by_the_rows_of_another_thread),
        cmocka_unit_test(nothing_fires_until_the_silent_input_is_marked_idle),
        cmocka_unit_test(when_all_are_idle_the_watermark_is_the_greatest),
        cmocka_unit_test(an_input_that_returns_behind_holds_back_all_but_a_union),
        cmocka_unit_test(an_input_goes_idle_after_idle_ms_without_a_row),
        cmocka_unit_test(an_input_that_never_had_a_row_goes_idle_too),
        cmocka_unit_test(a_pushed_partition_that_waits_for_a_slow_sink_is_not_idle),
        cmocka_unit_test(short_waits_for_a_sink_do_not_add_up_to_idleness),
        cmocka_unit_test(a_pulled_partition_that_waits_for_a_slow_sink_is_not_idle),
        cmocka_unit_test(in_quiet_event_time_moves_on_with_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
