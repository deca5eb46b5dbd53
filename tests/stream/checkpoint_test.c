/* Jobs that keep checkpoints. Freeing one stands for a crash. */
#include <pthread.h>
#include <unistd.h>

#include "stream/random_job.h"
#include "support/scratch.h"

static rig r;
static random_job job;
static scratch folder;

static void hear(void *user, const char *message)
{
    (void)buffer_add(&r.output, message, strlen(message));
}

static void keep_checkpoints(oriel_job *into, const char *description)
{
    const oriel_checkpoint_options options = {sizeof options, folder.path, 10, description, hear};
    oriel_job_keep_checkpoints(into, &options);
}

/* ---- Random jobs, whose sinks go back to where a checkpoint had them ---- */

static oriel_status save_digests(void *user, int64_t number, oriel_write_fn write, void *write_user)
{
    return write(write_user, job.digests, sizeof job.digests);
}

static oriel_status restore_digests(void *user, int64_t number, const void *bytes, size_t length)
{
    assert_int_equal(length, sizeof job.digests);
    memcpy(job.digests, bytes, length);
    ++*(int *)user;
    return ORIEL_OK;
}

static void build_random_job(uint64_t seed, int64_t rows, size_t threads, int *restores)
{
    static const oriel_participant_ops ops = {sizeof ops, save_digests, .restore = restore_digests};
    rig_renew(&r, threads);
    random_job_init(&job, seed, rows, 10);
    random_job_build(&job, r.job);
    oriel_job_participant(r.job, "digests", &ops, restores);
    keep_checkpoints(r.job, NULL);
}

static void run_unbroken(uint64_t seed, int64_t rows, digest *expected)
{
    rig_open(&r, 1);
    random_job_init(&job, seed, rows, 10);
    random_job_build(&job, r.job);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    memcpy(expected, job.digests, sizeof job.digests);
}

static void take_steps(int64_t count)
{
    for (; count > 0; count--) {
        assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
        r.now_ms += 10;
    }
}

static void a_job_that_crashes_often_gives_the_same_results(void **state)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        digest expected[MOST_STREAMS];
        run_unbroken(seed, 700, expected);
        folder = scratch_open();
        dice d = {seed};
        int restores = 0;
        do {
            build_random_job(seed, 700, thread_counts[dice_next(&d) % 3], &restores);
            take_steps(dice_between(&d, 1, 4));
        } while (!oriel_job_has_ended(r.job));
        assert_true(restores > 1);
        assert_memory_equal(job.digests, expected, sizeof expected);
        rig_close(&r);
        scratch_remove(&folder);
    }
}

/* ---- A small job, whose participant notes its calls ---- */

static char calls[200];
static char failing_call;

static oriel_status note(char call, int64_t number)
{
    const size_t length = strlen(calls);
    (void)snprintf(calls + length, sizeof calls - length, "%c%.0d", call, (int)number);
    return call == failing_call ? ORIEL_ERR_IO : ORIEL_OK;
}

static oriel_status note_save(void *user, int64_t number, oriel_write_fn write, void *write_user)
{
    return note('s', number);
}

static oriel_status note_sync(void *user)
{
    return note('y', 0);
}

static oriel_status note_commit(void *user)
{
    return note('c', 0);
}

static oriel_status note_restore(void *user, int64_t number, const void *bytes, size_t length)
{
    return note('r', number);
}

static const oriel_participant_ops noting = {sizeof noting, note_save, note_sync, note_commit,
                                             note_restore};

static oriel_stream *build(const char *description, const char *participant)
{
    rig_renew(&r, 1);
    calls[0] = failing_call = '\0';
    const oriel_source described = rig_source();
    oriel_stream *rows = oriel_job_source(r.job, &described);
    rig_print(&r, tumbling_sums(rows, 10));
    oriel_job_participant(r.job, participant, &noting, NULL);
    keep_checkpoints(r.job, description);
    return rows;
}

static int64_t step_at(int64_t now_ms)
{
    int64_t wake_ms;
    r.now_ms = now_ms;
    assert_succeeds(&r, oriel_job_step(r.job, &wake_ms, &r.err));
    return wake_ms;
}

static void one_is_taken_at_the_start_when_due_and_at_the_end(void **state)
{
    oriel_stream *rows = build("v1", "notes");
    assert_int_equal(step_at(0), ORIEL_TIME_MAX);
    assert_int_equal(step_at(5), ORIEL_TIME_MAX);
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 1, 1));
    assert_int_equal(step_at(9), 10);
    assert_string_equal(calls, "s1yc");
    while (step_at(10) != ORIEL_TIME_MAX) {
    }
    assert_int_equal(step_at(1000), ORIEL_TIME_MAX);
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 2, 100));
    assert_string_equal(calls, "s1ycs2yc");

    rows = build("v1", "notes");
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 2, 2));
    assert_int_equal(partition_stats_of(rows, 0).rows, 2);
    assert_succeeds(&r, oriel_source_end(rows, 0, &r.err));
    assert_output(&r, "a 0 10 3");
    assert_string_equal(calls, "r2s3yc");

    (void)build("v1", "notes");
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_succeeds(&r, oriel_job_checkpoint(r.job, &r.err));
    assert_output(&r, "");
    assert_string_equal(calls, "r3");
}

static void a_participant_that_fails_stops_the_job(void **state)
{
    const struct {
        char call;
        const char *message;
        const char *resumed;
    } cases[] = {{'s', "'notes': save failed", "r1"},
                 {'y', "'notes': sync failed", "r1"},
                 {'c', "'notes': commit failed", "r2"}};
    (void)build(NULL, "notes");
    assert_succeeds(&r, oriel_job_start(r.job, &r.err));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failing_call = cases[i].call;
        assert_fails(&r, oriel_job_checkpoint(r.job, &r.err), ORIEL_ERR_CALLBACK, cases[i].message);
        assert_fails(&r, oriel_job_run(r.job, &r.err), ORIEL_ERR_CALLBACK, cases[i].message);
        (void)build(NULL, "notes");
        assert_succeeds(&r, oriel_job_start(r.job, &r.err));
        assert_string_equal(calls, cases[i].resumed);
    }
}

static void another_job_is_refused(void **state)
{
    (void)build("v1", "notes");
    assert_succeeds(&r, oriel_job_start(r.job, &r.err));
    oriel_job *second = oriel_job_new(NULL);
    oriel_job_keep_checkpoints(
        second, &(oriel_checkpoint_options){sizeof(oriel_checkpoint_options), folder.path});
    assert_fails(&r, oriel_job_start(second, &r.err), ORIEL_ERR_IO, "is in use");
    oriel_job_free(second);

    (void)build("v2", "notes");
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_SNAPSHOT,
                 "had 'v1', and now has 'v2'");
    (void)build("v1", "other");
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_SNAPSHOT,
                 "had 'notes', and now has 'other'");
    rig_print(&r, tumbling_sums(build("v1", "notes"), 20));
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_SNAPSHOT, "part 3 with state");
    assert_string_equal(calls, "");
}

static void wrong_calls_are_refused(void **state)
{
    const oriel_source described = rig_source();
    (void)oriel_job_source(r.job, &described);
    assert_fails(&r, oriel_job_checkpoint(r.job, &r.err), ORIEL_ERR_INVALID,
                 "keeps no checkpoints");
    (void)build(NULL, NULL);
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_INVALID, "needs a name");
    (void)build(NULL, "notes");
    assert_fails(&r, oriel_job_restore(r.job, "", 0, &r.err), ORIEL_ERR_INVALID, "from its folder");
    keep_checkpoints(r.job, NULL);
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_INVALID, "already");
    rig_renew(&r, 1);
    oriel_job_keep_checkpoints(r.job,
                               &(oriel_checkpoint_options){sizeof(oriel_checkpoint_options)});
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_INVALID, "need a folder");
}

/* It goes through a resume and a checkpoint, and leaves the folder fit to resume from. */
static void each_allocation_fails_in_turn(void **state)
{
    assert_succeeds(&r, rig_push(&r, build(NULL, "notes"), 0, "a", 1, 1));
    assert_succeeds(&r, oriel_job_checkpoint(r.job, &r.err));
    for (int64_t refused = 1;; refused++) {
        rig_renew(&r, 1);
        r.memory.first_refused = r.memory.last_refused = r.memory.requests + refused;
        (void)build(NULL, "notes");
        const oriel_status status = oriel_job_checkpoint(r.job, &r.err);
        if (r.memory.requests < r.memory.first_refused) {
            assert_succeeds(&r, status);
            break;
        }
        assert_true(status == ORIEL_ERR_NOMEM || status == ORIEL_OK);
        r.memory.last_refused = 0;
    }
    r.memory.last_refused = 0;
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_output(&r, "a 0 10 1");
}

/* ---- Stopping ---- */

static int ends[2];
static pthread_t stopper;

static void *stop_job(void *argument)
{
    oriel_job_stop(r.job);
    return NULL;
}

/* Gives a row, has another thread stop the job, and from then on ends when it may. */
static oriel_status pull_and_stop(void *user, size_t partition, oriel_batch *batch,
                                  oriel_supply *supply)
{
    int *pulls = user;
    static supplier one_row;
    *supply = *pulls < 0 ? ORIEL_SUPPLY_END : ORIEL_SUPPLY_WAIT;
    if (++*pulls == 1) {
        supplier_init(&one_row, 1, 1, 0, 1000);
        (void)supplier_pull(&one_row, 0, batch, &(oriel_supply){0});
        assert_int_equal(pthread_create(&stopper, NULL, stop_job, NULL), 0);
    }
    return ORIEL_OK;
}

static int silent_descriptor(void *user, size_t partition)
{
    return ends[0];
}

static void a_stop_ends_the_wait_and_closes_no_window(void **state)
{
    assert_int_equal(pipe(ends), 0);
    int pulls = 0;
    oriel_source described = rig_source();
    described.pull = pull_and_stop;
    described.descriptor = silent_descriptor;
    described.user = &pulls;
    oriel_stream *sums = tumbling_sums(oriel_job_source(r.job, &described), 10);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_int_equal(pthread_join(stopper, NULL), 0);
    assert_false(oriel_job_has_ended(r.job));
    assert_int_equal(stats_of(sums).open_windows, 1);

    pulls = -1;
    oriel_job_stop(r.job);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_int_equal(stats_of(sums).rows_out, 0);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_true(oriel_job_has_ended(r.job));
    assert_int_equal(stats_of(sums).rows_out, 1);
    assert_int_equal(close(ends[0]) | close(ends[1]), 0);
}

static void run_in_a_folder(void **state)
{
    rig_open(&r, 1);
    folder = scratch_open();
    (*(CMUnitTestFunction *)*state)(state);
    rig_close(&r);
    scratch_remove(&folder);
}

#define in_a_folder(test)                                              \
    {                                                                  \
#test, run_in_a_folder, .initial_state = &(CMUnitTestFunction) \
        {                                                              \
            test                                                       \
        }                                                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_crashes_often_gives_the_same_results),
        in_a_folder(one_is_taken_at_the_start_when_due_and_at_the_end),
        in_a_folder(a_participant_that_fails_stops_the_job),
        in_a_folder(another_job_is_refused),
        in_a_folder(wrong_calls_are_refused),
        in_a_folder(each_allocation_fails_in_turn),
        in_a_folder(a_stop_ends_the_wait_and_closes_no_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
