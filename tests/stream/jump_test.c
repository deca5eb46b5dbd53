/* A source's max_jump_ms. */
#include "stream/story.h"

static rig r;
static int64_t idle_ms;

static oriel_source guarded(void)
{
    oriel_source described = rig_source();
    described.max_jump_ms = 100;
    described.idle_ms = idle_ms;
    return described;
}

static oriel_stream *sums(void)
{
    return tumbling_sums(story_source(guarded()), 10);
}

static void a_lone_row_makes_no_other_late(void **state)
{
    const scene scenes[] = {{"0 a 1 1; 0 a 2 2; 0 a 3 4; 0 a 5000 8; 0 a 4 16; 0 a 5 32", ""},
                            {"0 a 10 64", "a 0 10 55"},
                            {"0 end", "a 10 20 64"},
                            {0}};
    idle_ms = 0;
    check_story(sums, scenes);
}

static void a_pause_passes_once_two_rows_confirm_it(void **state)
{
    const scene scenes[] = {{"0 a 1 1; 0 a 2 2; 0 a 3 4; 0 a 5000 8; 0 a 5001 16", ""},
                            {"0 a 5002 32", "a 0 10 7"},
                            {"0 a 9000 64", ""},
                            {"0 end", "a 5000 5010 56; a 9000 9010 64"},
                            {0}};
    idle_ms = 0;
    check_story(sums, scenes);
}

static void rows_in_doubt_are_judged_when_their_partition_goes_idle(void **state)
{
    const char *const script = "0 a 1 1; 0 a 2 2; 0 a 3 4; 0 a 5000 8; 0 a 5001 16";
    const scene marked[] = {{script, ""}, {"0 idle", "a 0 10 7"}, {0}};
    const scene timed[] = {{script, "", 50}, {"clock 50", "a 0 10 7"}, {0}};
    idle_ms = 0;
    check_story(sums, marked);
    idle_ms = 50;
    check_story(sums, timed);
}

static void a_push_that_ends_a_doubt_returns(void **state)
{
    idle_ms = 50;
    rig_open(&r, 1);
    oriel_source described = guarded();
    oriel_stream *rows = oriel_job_source(r.job, &described);
    rig_print(&r, tumbling_sums(rows, 10));
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 1, 1));
    r.now_ms += idle_ms;
    assert_succeeds(&r, oriel_source_advance_watermark(rows, 0, 9, &r.err));
    assert_output(&r, "a 0 10 1");
    rig_close(&r);
}

static void note_jump(void *user, size_t partition, const oriel_value *row)
{
    *(int64_t *)user += row[TIME].integer + (int64_t)partition;
}

static oriel_stream *build_with(int64_t *noted)
{
    oriel_source described = guarded();
    described.partition_count = 2;
    described.on_jump = note_jump;
    described.user = noted;
    oriel_stream *rows = oriel_job_source(r.job, &described);
    rig_print(&r, tumbling_sums(rows, 10));
    return rows;
}

static void push_times(oriel_stream *rows, const int64_t *times_ms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_succeeds(&r, rig_push(&r, rows, 1, "a", times_ms[i], 1));
    }
}

static void rejected_rows_are_told_of_and_counted_across_a_snapshot(void **state)
{
    int64_t noted = 0;
    idle_ms = 0;
    rig_open(&r, 1);
    oriel_stream *rows = build_with(&noted);
    push_times(rows, (int64_t[]){7000, 1, 2, 3, 5000, 4}, 6);
    assert_int_equal(noted, 7001);
    assert_int_equal(partition_stats_of(rows, 1).rows, 4);
    buffer snapshot = {0};
    assert_succeeds(&r, oriel_job_snapshot(r.job, buffer_add, &snapshot, &r.err));

    rig_renew(&r, 3);
    rows = build_with(&noted);
    assert_succeeds(&r, oriel_job_restore(r.job, snapshot.bytes, snapshot.length, &r.err));
    push_times(rows, (int64_t[]){5000, 4, 5}, 3);
    assert_int_equal(noted, 12002);
    assert_int_equal(partition_stats_of(rows, 1).rows, 7);
    assert_int_equal(partition_stats_of(rows, 1).rejected_rows, 2);
    buffer_free(&snapshot);
    rig_close(&r);
}

static void it_needs_times(void **state)
{
    rig_open(&r, 1);
    oriel_source described = guarded();
    described.timing = NULL;
    assert_null(oriel_job_source(r.job, &described));
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_INVALID, "needs a timing");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_row_makes_no_other_late),
        cmocka_unit_test(a_pause_passes_once_two_rows_confirm_it),
        cmocka_unit_test(rows_in_doubt_are_judged_when_their_partition_goes_idle),
        cmocka_unit_test(a_push_that_ends_a_doubt_returns),
        cmocka_unit_test(rejected_rows_are_told_of_and_counted_across_a_snapshot),
        cmocka_unit_test(it_needs_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
