/* The counters of streams and partitions. */
#include <pthread.h>
#include <semaphore.h>

#include "stream/random_job.h"

static rig r;
static random_job j;

static bool is_positive(void *user, oriel_context *context, const oriel_value *row)
{
    return row[VALUE].integer > 0;
}

static void check_stats(const oriel_stream *output, int64_t rows_in, int64_t rows_out,
                        int64_t watermark_ms)
{
    assert_int_equal(stats_of(output).rows_in, rows_in);
    assert_int_equal(stats_of(output).rows_out, rows_out);
    assert_int_equal(stats_of(output).watermark_ms, watermark_ms);
}

static void check_partition(const oriel_stream *output, size_t partition,
                            oriel_partition_stats expected)
{
    const oriel_partition_stats found = partition_stats_of(output, partition);
    assert_int_equal(found.rows, expected.rows);
    assert_int_equal(found.watermark_ms, expected.watermark_ms);
    assert_int_equal(found.is_idle, expected.is_idle);
    assert_int_equal(found.has_ended, expected.has_ended);
}

static void each_operator_and_partition_has_its_own(void **state)
{
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        rig_open(&r, thread_counts[i]);
        oriel_source described = rig_source();
        described.partition_count = 2;
        oriel_stream *rows = oriel_job_source(r.job, &described);
        oriel_stream *kept = oriel_stream_filter(rows, is_positive, NULL);
        oriel_stream *keyed = oriel_stream_key_by(kept, "key");
        oriel_spec *spec = oriel_stream_spec(keyed);
        oriel_spec_sliding(spec, 10, 20, 0);
        oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "count");
        oriel_stream *counts = oriel_stream_window(keyed, spec);
        oriel_stream *late = oriel_stream_late_rows(counts);
        oriel_stream *both = oriel_stream_union((oriel_stream *[]){rows, late}, 2);
        check_stats(counts, 0, 0, ORIEL_TIME_MIN);
        check_partition(rows, 1, (oriel_partition_stats){.watermark_ms = ORIEL_TIME_MIN});

        assert_succeeds(&r, oriel_source_mark_idle(rows, 1, &r.err));
        const event events[] = {{"fires", 1, 1}, {"dropped", 2, 0}, {"outside", 15, 1},
                                {"late", 3, 1},  {"a", 21, 1},      {"b", 22, 1},
                                {"c", 23, 1},    {"a", 24, 1}};
        for (const event *e = events; e < events + COUNT_OF(events); e++) {
            assert_succeeds(&r, rig_push(&r, rows, 0, e->key, e->time_ms, e->value));
        }
        check_stats(rows, 8, 8, 23);
        check_stats(kept, 8, 7, 23);
        check_stats(counts, 7, 1, 23);
        check_stats(late, 7, 1, 23);
        check_stats(both, 9, 9, 23);
        assert_int_equal(stats_of(counts).late_rows, 1);
        assert_int_equal(stats_of(counts).outside_rows, 1);
        assert_int_equal(stats_of(counts).open_windows, 3);
        assert_in_range(stats_of(counts).memory_bytes, 1, r.memory.live_bytes);
        check_partition(rows, 0, (oriel_partition_stats){.rows = 8, .watermark_ms = 23});
        check_partition(rows, 1,
                        (oriel_partition_stats){.watermark_ms = ORIEL_TIME_MIN, .is_idle = true});

        assert_succeeds(&r, oriel_job_run(r.job, &r.err));
        check_stats(counts, 7, 4, ORIEL_TIME_MAX);
        assert_int_equal(stats_of(counts).open_windows, 0);
        check_partition(rows, 1,
                        (oriel_partition_stats){.watermark_ms = ORIEL_TIME_MAX, .has_ended = true});

        oriel_stream_stats older = {offsetof(oriel_stream_stats, rows_out), .rows_out = -1};
        oriel_stream_get_stats(counts, &older);
        assert_int_equal(older.rows_in, 7);
        assert_int_equal(older.rows_out, -1);
        rig_close(&r);
    }
}

/* ---- From another thread ---- */

typedef struct watcher {
    sem_t asked;
    atomic_bool is_dismissed;
    bool saw_a_fall;
    oriel_stream_stats last[MOST_STREAMS];
} watcher;

/* Reads all counters each time that it is asked, while the job goes on. */
static void *watch(void *argument)
{
    watcher *w = argument;
    for (bool is_last = false; !is_last;) {
        (void)sem_wait(&w->asked);
        is_last = w->is_dismissed;
        for (size_t i = 0; i < j.stream_count; i++) {
            const oriel_stream_stats now = stats_of(j.streams[i]);
            w->saw_a_fall |= now.rows_out < w->last[i].rows_out ||
                             now.watermark_ms < w->last[i].watermark_ms ||
                             partition_stats_of(j.streams[i], 0).rows < 0;
            w->last[i] = now;
        }
    }
    return NULL;
}

static oriel_status ask_watcher(void *user, const oriel_batch *rows)
{
    (void)sem_post(&((watcher *)user)->asked);
    return ORIEL_OK;
}

static void another_thread_reads_them_while_the_job_runs(void **state)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        watcher w = {0};
        assert_int_equal(sem_init(&w.asked, 0, 0), 0);
        rig_open(&r, threads);
        random_job_init(&j, EVERY_KIND, 5000, 50);
        random_job_build(&j, r.job);
        oriel_stream_sink(j.streams[0], &(oriel_sink_ops){sizeof(oriel_sink_ops), ask_watcher}, &w);
        for (size_t i = 0; i < j.stream_count; i++) {
            w.last[i] = stats_of(j.streams[i]);
        }
        pthread_t other;
        assert_int_equal(pthread_create(&other, NULL, watch, &w), 0);
        oriel_status status = oriel_job_run(r.job, &r.err);
        w.is_dismissed = true;
        (void)sem_post(&w.asked);
        assert_int_equal(pthread_join(other, NULL), 0);
        (void)sem_destroy(&w.asked);

        assert_succeeds(&r, status);
        assert_false(w.saw_a_fall);
        for (size_t i = 0; i < j.stream_count; i++) {
            assert_int_equal(w.last[i].rows_out, j.digests[i].rows);
            assert_int_equal(w.last[i].watermark_ms, ORIEL_TIME_MAX);
        }
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operator_and_partition_has_its_own),
        cmocka_unit_test(another_thread_reads_them_while_the_job_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
