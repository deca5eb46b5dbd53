/* A capture holds what a snapshot does, whatever threads take it and restore it. */
#include <stdio.h>

#include "stream/api/job.h"
#include "stream/checkpoint/capture.h"
#include "stream/random_job.h"

static rig r;
static random_job j;

static buffer snapshot(void)
{
    buffer saved = {0};
    assert_succeeds(&r, oriel_job_snapshot(r.job, buffer_add, &saved, &r.err));
    return saved;
}

/* Frees the capture. */
static buffer bytes_of(capture *taken)
{
    buffer joined = {0};
    ori_capture_seal(taken);
    for (size_t i = 0; i < taken->pieces.count; i++) {
        (void)buffer_add(&joined, taken->pieces.items[i].bytes, taken->pieces.items[i].length);
    }
    ori_capture_free(taken);
    return joined;
}

static void assert_same_and_free(buffer a, buffer b)
{
    assert_int_equal(a.length, b.length);
    assert_memory_equal(a.bytes, b.bytes, a.length);
    buffer_free(&a);
    buffer_free(&b);
}

/* A snapshot's counts depend on its lanes, so the two are compared after the same restore. */
static void restart_from(capture *taken, size_t threads)
{
    buffer plain = snapshot();
    buffer quick = bytes_of(taken);
    assert_int_equal(quick.length, plain.length);
    assert_succeeds(&r, random_job_restore(&j, &r, threads, &plain));
    buffer expected = snapshot();
    assert_succeeds(&r, random_job_restore(&j, &r, threads, &quick));
    assert_same_and_free(snapshot(), expected);
    buffer_free(&plain);
    buffer_free(&quick);
}

static void random_jobs_go_on_from_captures(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig_open(&r, 1);
        random_job_init(&j, seed, 2000, MOST_BATCH_ROWS);
        random_job_build(&j, r.job);
        assert_succeeds(&r, oriel_job_run(r.job, &r.err));
        digest expected[MOST_STREAMS];
        memcpy(expected, j.digests, sizeof expected);

        dice d = {seed};
        rig_renew(&r, 2);
        random_job_init(&j, seed, 2000, 40);
        random_job_build(&j, r.job);
        capture taken = {0};
        int restarts = 0;
        while (!oriel_job_has_ended(r.job)) {
            assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
            assert_succeeds(&r, ori_capture_take(r.job->graph, &taken, &r.err));
            if (oriel_job_has_ended(r.job) || dice_chance(&d, 50)) {
                restart_from(&taken, thread_counts[dice_next(&d) % COUNT_OF(thread_counts)]);
                restarts++;
            }
        }
        assert_true(restarts > 1);
        assert_memory_equal(j.digests, expected, sizeof expected);
        rig_close(&r);
    }
}

static oriel_stream *build_sums(size_t threads)
{
    rig_renew(&r, threads);
    const oriel_source described = rig_source();
    oriel_stream *rows = oriel_job_source(r.job, &described);
    rig_print(&r, tumbling_sums(rows, 10));
    return rows;
}

/* Half of the keys are too long to lie in their entries. */
static void push_keys(oriel_stream *rows, int count)
{
    for (int i = 0; i < count; i++) {
        char name[40];
        snprintf(name, sizeof name, "%0*d", i % 2 * 30, i);
        assert_succeeds(&r, rig_push(&r, rows, 0, name, 1, i));
    }
}

static void check_restores(capture *taken, size_t threads)
{
    buffer expected = snapshot();
    buffer quick = bytes_of(taken);
    (void)build_sums(threads);
    assert_succeeds(&r, oriel_job_restore(r.job, quick.bytes, quick.length, &r.err));
    assert_same_and_free(snapshot(), expected);
    buffer_free(&quick);
}

static void buffers_are_reused_and_shrink_with_the_state(void **state)
{
    rig_open(&r, 1);
    oriel_stream *rows = build_sums(1);
    push_keys(rows, 30000);
    capture taken = {0};
    assert_succeeds(&r, ori_capture_take(r.job->graph, &taken, &r.err));
    const int64_t requests = r.memory.requests;
    assert_succeeds(&r, ori_capture_take(r.job->graph, &taken, &r.err));
    assert_in_range(r.memory.requests - requests, 0, 20);

    capture other = {0};
    assert_succeeds(&r, ori_capture_take(r.job->graph, &other, &r.err));
    buffer expected = snapshot();
    buffer quick = bytes_of(&other);
    assert_succeeds(&r, rig_push(&r, rows, 0, "next", 100, 1));
    const int64_t bytes = r.memory.live_bytes;
    assert_succeeds(&r, ori_capture_take(r.job->graph, &taken, &r.err));
    assert_true(bytes - r.memory.live_bytes > (int64_t)quick.length / 2);
    check_restores(&taken, 1);

    (void)build_sums(1);
    assert_succeeds(&r, oriel_job_restore(r.job, quick.bytes, quick.length, &r.err));
    assert_same_and_free(snapshot(), expected);
    buffer_free(&quick);
    rig_close(&r);
}

/* Refuses one of a capture's requests for memory, and says whether it made so many. */
static bool fails_and_recovers(size_t threads, int64_t refused)
{
    capture taken = {0};
    r.memory.first_refused = r.memory.last_refused = r.memory.requests + refused;
    const oriel_status status = ori_capture_take(r.job->graph, &taken, &r.err);
    r.memory.first_refused = r.memory.last_refused = 0;
    if (status != ORIEL_OK) {
        assert_int_equal(status, ORIEL_ERR_NOMEM);
        assert_int_equal(taken.pieces.count, 0);
        assert_succeeds(&r, ori_capture_take(r.job->graph, &taken, &r.err));
    }
    check_restores(&taken, threads);
    return status != ORIEL_OK;
}

static void a_capture_without_memory_can_be_taken_again(void **state)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        rig_open(&r, 1);
        push_keys(build_sums(threads), 200);
        int64_t refused = 1;
        while (fails_and_recovers(threads, refused)) {
            refused += refused < 20 ? 1 : 61;
        }
        assert_true(refused > 128);
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_go_on_from_captures),
        cmocka_unit_test(buffers_are_reused_and_shrink_with_the_state),
        cmocka_unit_test(a_capture_without_memory_can_be_taken_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
