/* Threads, batches and restarts change nothing that a sink gets. A number runs that many seeds. */
#include <inttypes.h>
#include <stdlib.h>

#include "stream/random_job.h"

enum {
    ROW_COUNT = 5000 /* of each partition, of which a job has two to six */
};

static rig r;
static random_job j;
static uint64_t seed_count;

typedef struct way {
    size_t threads;
    int64_t most_batch_rows;
    bool restarts;
} way;

/* Returns the number of restarts. */
static int run(uint64_t seed, way how)
{
    rig_open(&r, how.threads);
    random_job_init(&j, seed, ROW_COUNT, how.most_batch_rows);
    random_job_build(&j, r.job);
    dice d = {seed};
    int restarts = 0;
    while (!oriel_job_has_ended(r.job)) {
        assert_succeeds(&r, oriel_job_step(r.job, NULL, &r.err));
        if (how.restarts) {
            buffer saved = {0};
            assert_succeeds(&r, oriel_job_snapshot(r.job, buffer_add, &saved, &r.err));
            size_t threads = thread_counts[dice_next(&d) % COUNT_OF(thread_counts)];
            assert_succeeds(&r, random_job_restore(&j, &r, threads, &saved));
            buffer_free(&saved);
            restarts++;
        }
    }
    rig_close(&r);
    return restarts;
}

static void random_jobs_give_the_same_in_every_way(void **state)
{
    const way ways[] = {
        {1, 3}, {2, MOST_BATCH_ROWS}, {3, 40}, {8, 700}, {2, 100, .restarts = true}};
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        (void)run(seed, (way){1, MOST_BATCH_ROWS});
        digest expected[MOST_STREAMS];
        memcpy(expected, j.digests, sizeof expected);
        for (size_t i = 0; seed == EVERY_KIND && i < j.stream_count; i++) {
            assert_true(expected[i].rows > 20);
        }
        for (size_t w = 0; w < COUNT_OF(ways); w++) {
            assert_int_equal(run(seed, ways[w]) > 1, ways[w].restarts);
            for (size_t i = 0; i < j.stream_count; i++) {
                if (j.digests[i].rows != expected[i].rows ||
                    j.digests[i].hash != expected[i].hash) {
                    fail_msg("seed %" PRIu64 ", way %zu: stream %zu differs, with %" PRId64
                             " rows for %" PRId64,
                             seed, w, i, j.digests[i].rows, expected[i].rows);
                }
            }
        }
    }
}

/* ---- A partition that runs alone has a loop of its own for bounded disorder ---- */

static int64_t lag_behind(void *user, void *state, const oriel_element *element)
{
    int64_t watermark_ms;
    return __builtin_sub_overflow(element->time_ms - 1, *(const int64_t *)user, &watermark_ms)
               ? ORIEL_TIME_MIN
               : watermark_ms;
}

static void tell_watermark(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_emit(context, (oriel_value[]){oriel_int64_value(context->watermark_ms)});
}

/* The second partition ends early. The first has times at the ends of the range, and watermarks of
 * its own that lie ahead of its rows or behind them. */
static oriel_status pull_oddly(void *user, size_t partition, oriel_batch *batch,
                               oriel_supply *supply)
{
    static oriel_watermark mark;
    supplier *s = user;
    const int64_t first = s->partitions[partition].next_row;
    oriel_status status = supplier_pull(s, partition, batch, supply);
    if (partition == 1) {
        *supply = first > 500 ? ORIEL_SUPPLY_END : *supply;
    } else if (batch->row_count > 0) {
        event *last = &s->partitions[0].rows[batch->row_count - 1];
        last->time_ms = first == 0                    ? ORIEL_TIME_MIN + 2
                        : *supply == ORIEL_SUPPLY_END ? ORIEL_TIME_MAX
                                                      : last->time_ms;
        mark = (oriel_watermark){batch->row_count / 2, first + dice_between(&s->cuts, -50, 300)};
        batch->watermarks = &mark;
        batch->watermark_count = dice_chance(&s->cuts, 30);
    }
    return status;
}

static digest watermarks_seen(uint64_t seed, const oriel_timing *timing)
{
    rig_open(&r, 1);
    supplier_init(&j.suppliers[0], seed, ROW_COUNT, 300, seed % 3 == 0 ? MOST_BATCH_ROWS : 100);
    oriel_source described = supplier_source(&j.suppliers[0]);
    described.partition_count = 1 + seed % 2;
    described.timing = timing;
    described.pull = pull_oddly;
    const oriel_process_ops ops = {sizeof ops, &rig_fields[TIME], 1, .on_row = tell_watermark};
    digest seen = {0};
    sink_into_digest(oriel_stream_process(oriel_job_source(r.job, &described), &ops, NULL), &seen);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    rig_close(&r);
    assert_true(seen.rows >= ROW_COUNT);
    return seen;
}

static void bounded_disorder_equals_a_generator_that_does_the_same(void **state)
{
    int64_t delays_ms[] = {0, 1, 25, INT64_MAX - 1};
    for (uint64_t seed = 0; seed < 6 * COUNT_OF(delays_ms); seed++) {
        int64_t *delay_ms = &delays_ms[seed / 6];
        const oriel_timing bounded = {sizeof bounded, "time", .delay_ms = *delay_ms};
        const oriel_timing custom = {sizeof custom, "time", ORIEL_WATERMARKS_CUSTOM,
                                     .on_row = lag_behind, .user = delay_ms};
        if (watermarks_seen(seed, &bounded).hash != watermarks_seen(seed, &custom).hash) {
            fail_msg("seed %" PRIu64 ", with a delay of %" PRId64, seed, *delay_ms);
        }
    }
}

int main(int argc, char **argv)
{
    seed_count = argc > 1 ? strtoull(argv[1], NULL, 10) : is_brief() ? 3 : 8;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_give_the_same_in_every_way),
        cmocka_unit_test(bounded_disorder_equals_a_generator_that_does_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
