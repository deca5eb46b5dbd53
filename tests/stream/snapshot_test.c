/* Snapshots of jobs that are damaged, foreign or cannot be written. */
#include "stream/rig.h"

static rig r;

/* One source, windows of 10 ms and nothing else if all is zero. */
typedef struct shape {
    size_t more_partitions;
    size_t timing_state_size;
    int64_t more_window_ms;
    bool restamps;
    bool lacks_window;
    bool has_second_window;
} shape;

/* The watermark is 10 ms for each row that the partition has had. */
static int64_t count_rows(void *user, void *state, const oriel_element *element)
{
    return 10 * ++*(int64_t *)state - 11;
}

static oriel_stream *build(size_t threads, shape how)
{
    rig_renew(&r, threads);
    const oriel_timing timing = {sizeof timing,
                                 "time",
                                 ORIEL_WATERMARKS_CUSTOM,
                                 0,
                                 count_rows,
                                 sizeof(int64_t) + how.timing_state_size};
    oriel_source described = rig_source();
    described.partition_count += how.more_partitions;
    described.timing = &timing;
    oriel_stream *source = oriel_job_source(r.job, &described);
    oriel_stream *rows = how.restamps ? oriel_stream_timestamps(source, &timing) : source;
    rig_print(&r, how.lacks_window ? rows : tumbling_sums(rows, 10 + how.more_window_ms));
    if (how.has_second_window) {
        rig_print(&r, tumbling_sums(rows, 10));
    }
    return source;
}

static buffer save(size_t threads)
{
    rig_open(&r, 1);
    oriel_stream *rows = build(threads, (shape){0});
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 21, 1));
    assert_succeeds(&r, rig_push(&r, rows, 0, "b", 22, 2));
    buffer saved = {0};
    assert_succeeds(&r, oriel_job_snapshot(r.job, buffer_add, &saved, &r.err));
    return saved;
}

static void check_goes_on_and_close(oriel_stream *rows)
{
    assert_int_equal(partition_stats_of(rows, 0).rows, 2);
    assert_int_equal(partition_stats_of(rows, 0).watermark_ms, 9);
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 23, 4));
    assert_output(&r, "");
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 24, 8));
    assert_output(&r, "a 20 30 13; b 20 30 2");
    rig_close(&r);
}

static void check_refused(size_t threads, shape how, const buffer *saved, const char *message)
{
    (void)build(threads, how);
    assert_fails(&r, oriel_job_restore(r.job, saved->bytes, saved->length, &r.err),
                 ORIEL_ERR_SNAPSHOT, message);
    assert_fails(&r, oriel_job_run(r.job, &r.err), ORIEL_ERR_SNAPSHOT, message);
    assert_output(&r, "");
}

static void a_generator_goes_on_from_its_state(void **state)
{
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        buffer saved = save(3);
        oriel_stream *rows = build(thread_counts[i], (shape){0});
        assert_fails(&r, oriel_job_restore(r.job, NULL, 0, &r.err), ORIEL_ERR_INVALID, "is NULL");
        assert_succeeds(&r, oriel_job_restore(r.job, saved.bytes, saved.length, &r.err));
        buffer_free(&saved);
        check_goes_on_and_close(rows);
    }
}

static void a_snapshot_of_another_job_is_refused(void **state)
{
    const struct {
        shape how;
        const char *message;
    } cases[] = {
        {{.more_partitions = 1}, "part 1 with state (source): the snapshot has one with other"},
        {{.timing_state_size = 8}, "part 1 with state (source): the snapshot has one with other"},
        {{.more_window_ms = 1}, "part 2 with state (operator): "},
        {{.restamps = true}, "(timestamps): the snapshot has 'operator' in its place"},
        {{.lacks_window = true}, "the snapshot has more parts than this job"},
        {{.has_second_window = true}, "part 3 with state (operator): the snapshot ends before"},
    };
    buffer saved = save(1);
    for (size_t run = 0; run < 2 * COUNT_OF(cases); run++) {
        check_refused(1 + run % 2 * 2, cases[run / 2].how, &saved, cases[run / 2].message);
    }
    buffer_free(&saved);
    rig_close(&r);
}

/* Every byte of the job's own section, and a sample of those of the key groups. */
static void a_snapshot_that_is_changed_cut_or_extended_is_refused(void **state)
{
    buffer saved = save(2);
    for (size_t at = 0; at < saved.length; at += at < 150 || at + 101 > saved.length ? 1 : 97) {
        const size_t threads = 1 + at % 3;
        saved.bytes[at] ^= 0x10;
        check_refused(threads, (shape){0}, &saved, "");
        saved.bytes[at] ^= 0x10;
        check_refused(threads, (shape){0}, &(buffer){saved.bytes, at}, "");
    }
    (void)buffer_add(&saved, "", 1);
    check_refused(1, (shape){0}, &saved, "more parts than this job");
    buffer_free(&saved);
    rig_close(&r);
}

static oriel_status refuse_after(void *user, const void *bytes, size_t length)
{
    return (*(int *)user)-- > 0 ? ORIEL_OK : ORIEL_ERR_IO;
}

static void a_write_that_fails_leaves_the_job_as_it_was(void **state)
{
    buffer saved = save(1);
    oriel_stream *rows = build(3, (shape){0});
    assert_succeeds(&r, oriel_job_restore(r.job, saved.bytes, saved.length, &r.err));
    buffer_free(&saved);
    for (int writes = 0; writes <= 128; writes++) {
        int left = writes;
        assert_fails(&r, oriel_job_snapshot(r.job, refuse_after, &left, &r.err), ORIEL_ERR_CALLBACK,
                     "the snapshot's write function failed");
        assert_int_equal(left, -1);
    }
    check_goes_on_and_close(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generator_goes_on_from_its_state),
        cmocka_unit_test(a_snapshot_of_another_job_is_refused),
        cmocka_unit_test(a_snapshot_that_is_changed_cut_or_extended_is_refused),
        cmocka_unit_test(a_write_that_fails_leaves_the_job_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
