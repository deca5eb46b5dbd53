/* A job's memory under back-pressure, and allocations that fail. */
#include <inttypes.h>
#include <sched.h>

#include "stream/random_job.h"

static rig r;
static random_job j;

/* ---- Back-pressure ---- */

typedef struct slow_sink {
    int64_t rows;
    int64_t most_lead; /* of the source over this sink, in rows */
} slow_sink;

/* Lets every other thread run before it returns. */
static oriel_status write_slowly(void *user, const oriel_batch *rows)
{
    slow_sink *sink = user;
    const int64_t lead = j.suppliers[0].partitions[0].next_row - sink->rows;
    sink->most_lead = lead > sink->most_lead ? lead : sink->most_lead;
    for (size_t row = 0; row < rows->row_count; row++) {
        sink->rows += oriel_batch_value(rows, 3, row).integer;
    }
    (void)sched_yield();
    return ORIEL_OK;
}

static void give_one(void *user, oriel_context *context, const oriel_value *row,
                     oriel_value *mapped)
{
    memcpy(mapped, row, COLUMN_COUNT * sizeof *row);
    mapped[VALUE] = oriel_int64_value(1);
}

static int64_t peak_bytes(size_t threads, int64_t row_count)
{
    rig_open(&r, threads);
    supplier_init(&j.suppliers[0], 1, row_count, 0, 200);
    const oriel_source described = supplier_source(&j.suppliers[0]);
    oriel_stream *ones = oriel_stream_map(oriel_job_source(r.job, &described), rig_fields,
                                          COLUMN_COUNT, give_one, NULL);
    slow_sink sink = {0};
    oriel_stream_sink(tumbling_sums(oriel_stream_union(&ones, 1), 100),
                      &(oriel_sink_ops){sizeof(oriel_sink_ops), write_slowly}, &sink);
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    rig_close(&r);
    assert_int_equal(sink.rows, row_count);
    assert_in_range(sink.most_lead, 1, 30000);
    return r.memory.peak_bytes;
}

/* The parcels that are used again take some ten rounds to reach their full size. */
static void ten_times_the_input_takes_no_more_memory_behind_a_slow_sink(void **state)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        const int64_t usual = peak_bytes(threads, 60000);
        assert_in_range(peak_bytes(threads, 600000), usual / 2, usual * 3 / 2);
    }
}

/* ---- Failed allocations ---- */

/* Builds, runs a round, saves, restores and runs to the end. */
static oriel_status live_a_life(size_t threads, int64_t first_refused, int64_t last_refused)
{
    r = (rig){.memory = {.first_refused = first_refused, .last_refused = last_refused}};
    rig_renew(&r, threads);
    random_job_init(&j, EVERY_KIND, 60, 4);
    random_job_build(&j, r.job);
    oriel_status status = oriel_job_step(r.job, NULL, &r.err);
    buffer saved = {0};
    if (status == ORIEL_OK && oriel_job_snapshot(r.job, buffer_add, &saved, &r.err) == ORIEL_OK) {
        status = random_job_restore(&j, &r, threads, &saved);
    }
    buffer_free(&saved);
    status = status == ORIEL_OK ? oriel_job_run(r.job, &r.err) : status;
    assert_int_equal(oriel_job_step(r.job, NULL, NULL), status);
    rig_close(&r);
    return status;
}

/* A job may do without the memory, as after a snapshot that failed, but must then lose nothing. */
static void refuse_in_turn(size_t threads, int64_t stride)
{
    assert_succeeds(&r, live_a_life(threads, 0, 0));
    const int64_t requests = r.memory.requests;
    digest expected[MOST_STREAMS];
    memcpy(expected, j.digests, sizeof expected);
    assert_true(expected[j.stream_count - 1].rows > 0);
    int64_t failures = 0;
    for (int64_t n = 1; n <= requests; n += stride) {
        for (int for_good = 0; for_good <= (n % 5 == 0); for_good++) {
            oriel_status status = live_a_life(threads, n, for_good ? INT64_MAX : n);
            if (status == ORIEL_OK ? memcmp(j.digests, expected, sizeof expected) != 0
                                   : status != ORIEL_ERR_NOMEM || r.err.status != status ||
                                         strstr(r.err.message, "out of memory") == NULL) {
                fail_msg("request %" PRId64 " of %" PRId64 ": status %d, \"%s\"", n, requests,
                         status, r.err.message);
            }
            failures += status != ORIEL_OK;
        }
    }
    assert_true(failures > requests / stride / 2);
}

static void each_allocation_fails_in_turn(void **state)
{
    refuse_in_turn(1, 1);
}

static void allocations_fail_on_several_threads(void **state)
{
    refuse_in_turn(3, 13);
}

static void set_timer(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms);
}

static void emit_twice(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    const oriel_value time = oriel_int64_value(time_ms);
    oriel_context_emit(context, &time);
    oriel_context_emit_to(context, "again", &time);
}

/* With one key the requests come in nearly a fixed order, so this need not sample them. */
static void each_allocation_fails_while_a_thread_keeps_the_results_of_a_long_key(void **state)
{
    const oriel_side_output again = {"again", &rig_fields[TIME], 1};
    const oriel_process_ops ops = {sizeof ops,          &rig_fields[TIME],     1, &again, 1,
                                   .on_row = set_timer, .on_timer = emit_twice};
    const oriel_source described = rig_source();
    for (int64_t n = 1; n == 1 || r.memory.requests >= r.memory.first_refused; n++) {
        rig_open(&r, 2);
        oriel_stream *rows = oriel_job_source(r.job, &described);
        rig_print(&r, oriel_stream_process(oriel_stream_key_by(rows, "key"), &ops, NULL));
        assert_succeeds(&r, rig_push(&r, rows, 0, "a key that does not fit in two words", 7, 1));
        r.memory.first_refused = r.memory.last_refused = r.memory.requests + n;
        if (oriel_job_run(r.job, &r.err) == ORIEL_OK) {
            assert_output(&r, "7");
        } else {
            assert_int_equal(r.err.status, ORIEL_ERR_NOMEM);
        }
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_input_takes_no_more_memory_behind_a_slow_sink),
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(allocations_fail_on_several_threads),
        cmocka_unit_test(each_allocation_fails_while_a_thread_keeps_the_results_of_a_long_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
