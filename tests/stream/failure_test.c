/* A callback that fails stops the job in the same way on any number of threads. */
#include <inttypes.h>
#include <stdio.h>

#include "stream/supplier.h"

/* In the order in which a row meets them. */
typedef enum callback {
    PULL,
    FILTER,
    MAP,
    FLAT_MAP,
    PROCESS,
    TIMER,
    WINDOW,
    WRITE,
    FLUSH,
    CALLBACK_COUNT
} callback;

enum {
    ROW_COUNT = 12000
};

static rig r;
static supplier s;
static digest written;
static int flushes;
static int writes_after_failure;

/* A callback fails for every row from this value on, and so on several threads. 0 is never. */
static int64_t fails_from[CALLBACK_COUNT];

static bool is_doomed(callback which, int64_t value)
{
    return fails_from[which] != 0 && value >= fails_from[which];
}

static void meet(callback which, oriel_context *context, int64_t value)
{
    if (is_doomed(which, value)) {
        char message[64];
        (void)snprintf(message, sizeof message, "callback %d refuses %" PRId64, which, value);
        oriel_context_fail(context, message);
    }
}

static oriel_status pull(void *user, size_t partition, oriel_batch *batch, oriel_supply *supply)
{
    return is_doomed(PULL, s.partitions[0].next_row)
               ? ORIEL_ERR_IO
               : supplier_pull(user, partition, batch, supply);
}

static bool filter(void *user, oriel_context *context, const oriel_value *row)
{
    meet(FILTER, context, row[VALUE].integer);
    return true;
}

static void map(void *user, oriel_context *context, const oriel_value *row, oriel_value *mapped)
{
    meet(MAP, context, row[VALUE].integer);
    memcpy(mapped, row, COLUMN_COUNT * sizeof *row);
}

static void flat_map(void *user, oriel_context *context, const oriel_value *row)
{
    meet(FLAT_MAP, context, row[VALUE].integer);
    oriel_context_emit(context, row);
}

static void process(void *user, oriel_context *context, const oriel_element *element)
{
    meet(PROCESS, context, element->row[VALUE].integer);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms);
    oriel_context_emit(context, element->row);
}

static void timer(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    meet(TIMER, context, time_ms);
}

static void window(void *user, oriel_context *context, const oriel_element *elements, size_t count)
{
    meet(WINDOW, context, elements[0].row[VALUE].integer);
    oriel_context_emit(context, &elements[0].row[VALUE]);
}

/* It takes the rows before the one that it fails for, wherever the batch is cut. */
static oriel_status write_rows(void *user, const oriel_batch *rows)
{
    writes_after_failure += is_doomed(WRITE, written.rows);
    oriel_batch taken = *rows;
    while (taken.row_count > 0 && is_doomed(WRITE, written.rows + (int64_t)taken.row_count - 1)) {
        taken.row_count--;
    }
    add_to_digest(&written, &taken);
    return is_doomed(WRITE, written.rows) ? ORIEL_ERR_IO : ORIEL_OK;
}

static oriel_status flush(void *user)
{
    flushes++;
    return fails_from[FLUSH] != 0 ? ORIEL_ERR_IO : ORIEL_OK;
}

/* Each row has its own time and window, so the sink gets the values in order. */
static oriel_status run(size_t threads)
{
    rig_open(&r, threads);
    supplier_init(&s, 1, ROW_COUNT, 0, 300);
    written = (digest){0};
    flushes = writes_after_failure = 0;
    oriel_source described = supplier_source(&s);
    described.pull = pull;
    oriel_stream *rows = oriel_stream_filter(oriel_job_source(r.job, &described), filter, NULL);
    rows = oriel_stream_map(rows, rig_fields, COLUMN_COUNT, map, NULL);
    rows = oriel_stream_flat_map(rows, rig_fields, COLUMN_COUNT, flat_map, NULL);
    const oriel_process_ops function = {sizeof function, rig_fields, COLUMN_COUNT,
                                        .on_row = process, .on_timer = timer};
    rows = oriel_stream_process(oriel_stream_key_by(rows, "key"), &function, NULL);
    rows = oriel_stream_key_by(rows, "key");
    oriel_spec *spec = oriel_stream_spec(rows);
    oriel_spec_tumbling(spec, 1, 0);
    const oriel_window_function_ops ops = {sizeof ops, &rig_fields[VALUE], 1, .process = window};
    oriel_spec_window_function(spec, &ops, NULL);
    oriel_stream_sink(oriel_stream_window(rows, spec),
                      &(oriel_sink_ops){sizeof(oriel_sink_ops), write_rows, flush}, NULL);
    return oriel_job_run(r.job, &r.err);
}

static void check_failure(const char *message, int64_t least_rows, int64_t most_rows)
{
    oriel_error first = {0};
    digest before = {0};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        assert_fails(&r, run(thread_counts[i]), ORIEL_ERR_CALLBACK, message);
        first = i == 0 ? r.err : first;
        before = i == 0 ? written : before;
        assert_string_equal(r.err.message, first.message);
        assert_in_range(written.rows, least_rows, most_rows);
        assert_int_equal(written.rows, before.rows);
        assert_int_equal(written.hash, before.hash);

        assert_fails(&r, oriel_job_run(r.job, &r.err), first.status, first.message);
        assert_fails(&r, oriel_job_step(r.job, NULL, &r.err), first.status, first.message);
        assert_fails(&r, oriel_job_snapshot(r.job, buffer_add, &r.output, &r.err), first.status,
                     first.message);
        assert_false(oriel_job_has_ended(r.job));
        assert_int_equal(flushes, 1);
        assert_int_equal(writes_after_failure, 0);
        rig_close(&r);
    }
    memset(fails_from, 0, sizeof fails_from);
}

static void each_kind_of_callback_stops_the_job_after_the_rows_before(void **state)
{
    const struct {
        const char *message;
        int64_t least_rows, most_rows;
    } cases[CALLBACK_COUNT] = {
        [PULL] = {"rows: pull failed with status 7", 8999, 9299},
        [FILTER] = {"rows:9001: callback 1 refuses 9000", 8999, 8999},
        [MAP] = {"rows:9001: callback 2 refuses 9000", 8999, 8999},
        [FLAT_MAP] = {"rows:9001: callback 3 refuses 9000", 8999, 8999},
        [PROCESS] = {"callback 4 refuses 9000", 8999, 8999},
        [TIMER] = {"callback 5 refuses 9000", 9000, 9000},
        [WINDOW] = {"callback 6 refuses 9000", 9000, 9000},
        [WRITE] = {"a sink's write failed with status 7", 9000, 9000},
        [FLUSH] = {"a sink's flush failed with status 7", ROW_COUNT, ROW_COUNT},
    };
    for (size_t i = 0; i < CALLBACK_COUNT; i++) {
        fails_from[i] = 9000;
        check_failure(cases[i].message, cases[i].least_rows, cases[i].most_rows);
    }
}

static void of_two_failures_in_a_line_that_of_the_earlier_row_is_reported(void **state)
{
    const callback kinds[] = {FILTER, FLAT_MAP, PROCESS, WINDOW};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(kinds); i++) {
        const callback earlier = kinds[i / COUNT_OF(kinds)];
        fails_from[kinds[i % COUNT_OF(kinds)]] = 3010;
        fails_from[earlier] = 3000;
        fails_from[FLUSH] = 1;
        char message[64];
        (void)snprintf(message, sizeof message, "callback %d refuses 3000", earlier);
        check_failure(message, 2999, 3000);
    }
}

/* ---- Threads that have paused with more results than they may hold ---- */

static void flood(void *user, oriel_context *context, const oriel_element *element)
{
    for (int i = 0; i < 4000; i++) {
        oriel_context_emit(context, &element->row[VALUE]);
    }
    meet(PROCESS, context, element->row[VALUE].integer);
}

static void a_failure_releases_the_threads_that_have_paused(void **state)
{
    for (size_t run = 0; run < 2 * COUNT_OF(thread_counts); run++) {
        const bool sink_fails = run % 2 == 0;
        fails_from[WRITE] = sink_fails ? 30 * 4000 : 0;
        fails_from[PROCESS] = sink_fails ? 0 : 30;
        written = (digest){0};
        rig_open(&r, thread_counts[run / 2]);
        supplier_init(&s, 1, 200, 0, MOST_BATCH_ROWS);
        const oriel_source described = supplier_source(&s);
        const oriel_process_ops function = {sizeof function, &rig_fields[VALUE], 1,
                                            .on_row = flood};
        oriel_stream *keyed = oriel_stream_key_by(oriel_job_source(r.job, &described), "key");
        oriel_stream_sink(oriel_stream_process(keyed, &function, NULL),
                          &(oriel_sink_ops){sizeof(oriel_sink_ops), write_rows}, NULL);
        assert_fails(&r, oriel_job_run(r.job, &r.err), ORIEL_ERR_CALLBACK,
                     sink_fails ? "a sink's write failed" : "callback 4 refuses 30");
        assert_int_equal(written.rows, (sink_fails ? 30 : 31) * 4000);
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_callback_stops_the_job_after_the_rows_before),
        cmocka_unit_test(of_two_failures_in_a_line_that_of_the_earlier_row_is_reported),
        cmocka_unit_test(a_failure_releases_the_threads_that_have_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
