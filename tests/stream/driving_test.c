/* A job in its caller's event loop: the clock, waking up, and whose threads run. */
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "stream/story.h"

static rig r;

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *one; tasks != NULL && (one = readdir(tasks)) != NULL;) {
        count += one->d_name[0] != '.';
    }
    if (tasks != NULL) {
        (void)closedir(tasks);
    }
    return count;
}

/* Comes first, since threads that have been joined stay listed for a moment. */
static void a_job_on_one_thread_starts_none(void **state)
{
    const int before = count_threads();
    if (before == 0) {
        skip();
    }
    for (size_t threads = 0; threads <= 2; threads++) {
        rig_open(&r, threads);
        const oriel_source described = rig_source();
        oriel_stream *rows = oriel_job_source(r.job, &described);
        rig_print(&r, tumbling_sums(rows, 10));
        assert_succeeds(&r, rig_push(&r, rows, 0, "a", 1, 1));
        assert_int_equal(count_threads() > before, threads == 2);
        rig_close(&r);
    }
}

/* ---- The clock ---- */

static oriel_stream *untimed_source(void)
{
    oriel_source described = rig_source();
    described.timing = NULL;
    return story_source(described);
}

static oriel_stream *sums_by_the_clock(oriel_stream *input, int64_t size_ms)
{
    oriel_stream *keyed = oriel_stream_key_by(input, "key");
    oriel_spec *spec = oriel_stream_spec(keyed);
    oriel_spec_processing_time(spec);
    oriel_spec_tumbling(spec, size_ms, 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "value", "value");
    return oriel_stream_window(keyed, spec);
}

static oriel_stream *processing_time(void)
{
    return sums_by_the_clock(untimed_source(), 100);
}

static void processing_time_fires_by_the_clock_and_drops_what_is_open(void **state)
{
    const scene scenes[] = {{"clock 1010", "", ORIEL_TIME_MAX},
                            {"0 c 0 1; 0 a 0 2; 0 b 0 4; clock 1099; 0 a 0 8", "", 1100},
                            {"clock 1100", "a 1000 1100 10; b 1000 1100 4; c 1000 1100 1"},
                            {"clock 900; 0 a 0 16", "", 1200},
                            {"clock 5000", "a 1100 1200 16", ORIEL_TIME_MAX},
                            {"0 a 0 32; 0 end; clock 9000", "", ORIEL_TIME_MAX},
                            {0}};
    check_story_with_restarts(processing_time, scenes);
}

static oriel_stream *cascade(void)
{
    return sums_by_the_clock(processing_time(), 200);
}

static void results_of_the_clock_fall_in_the_window_that_is_open_then(void **state)
{
    const scene scenes[] = {{"clock 10; 0 a 0 1; clock 100; 0 a 0 2", "", 200},
                            {"clock 200", "a 0 200 1", 400},
                            {"clock 400", "a 200 400 2", ORIEL_TIME_MAX},
                            {0}};
    check_story_with_restarts(cascade, scenes);
}

static oriel_stream *ingestion_time(void)
{
    const oriel_timing timing = {sizeof timing, NULL, ORIEL_WATERMARKS_INGESTION};
    oriel_source described = rig_source();
    described.partition_count = 2;
    described.timing = &timing;
    return tumbling_sums(story_source(described), 100);
}

static void ingestion_time_moves_on_without_rows_and_fires_at_the_end(void **state)
{
    const scene scenes[] = {{"clock 1010; 0 b 7 1; clock 1099; 0 a 7 2", "", 1200},
                            {"clock 1100", "a 1000 1100 2; b 1000 1100 1", 1200},
                            {"1 a 7 4; 0 idle; 1 idle; clock 1250", "a 1100 1200 4", 1400},
                            {"0 a 7 8; 0 end", ""},
                            {"1 end", "a 1200 1300 8", ORIEL_TIME_MAX},
                            {0}};
    check_story_with_restarts(ingestion_time, scenes);
}

/* Sets a timer `value` ms ahead on the clock, or deletes the one at minus `value`. */
static void set_alarm(void *user, oriel_context *context, const oriel_element *element)
{
    const int64_t value = element->row[VALUE].integer;
    if (value < 0) {
        oriel_context_delete_timer(context, ORIEL_PROCESSING_TIME, -value);
    } else {
        oriel_context_set_timer(context, ORIEL_PROCESSING_TIME, context->clock_ms + value);
    }
}

static void ring(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    const oriel_value made[] = {oriel_context_key(context)[0], oriel_int64_value(time_ms),
                                oriel_int64_value(context->clock_ms)};
    oriel_context_emit(context, made);
}

static oriel_stream *alarms(void)
{
    const oriel_process_ops ops = {sizeof ops, rig_fields, COLUMN_COUNT, .on_row = set_alarm,
                                   .on_timer = ring};
    return oriel_stream_process(oriel_stream_key_by(untimed_source(), "key"), &ops, NULL);
}

static void processing_timers_run_by_time_and_then_key(void **state)
{
    const scene scenes[] = {
        {"clock 100; 0 d 0 50; 0 c 0 70; 0 b 0 50; 0 a 0 60; 0 e 0 20; 0 b 0 50", "", 121},
        {"0 e 0 -120; clock 150", "", 151},
        {"clock 165", "b 150 165; d 150 165; a 160 165", 171},
        {"0 a 0 0", "", 166},
        {"clock 171", "a 165 171; c 170 171", ORIEL_TIME_MAX},
        {0}};
    check_story_with_restarts(alarms, scenes);
}

/* ---- A descriptor ---- */

typedef struct line {
    int ends[2];
    bool has_descriptor;
    const char *unsent;
    int pulls;
    char letter;
    oriel_column column;
} line;

static oriel_status read_letter(void *user, size_t partition, oriel_batch *batch,
                                oriel_supply *supply)
{
    line *l = user;
    l->pulls++;
    const bool has_letter = read(l->ends[0], &l->letter, 1) == 1;
    l->column = (oriel_column){&l->letter, ORIEL_LAYOUT_CHARS, 1};
    *batch = (oriel_batch){sizeof *batch, has_letter, &l->column, 1};
    *supply = has_letter && l->letter == '.' ? ORIEL_SUPPLY_END : ORIEL_SUPPLY_WAIT;
    return ORIEL_OK;
}

static int reading_end(void *user, size_t partition)
{
    const line *l = user;
    return l->has_descriptor ? l->ends[0] : -1;
}

static oriel_status ignore_rows(void *user, const oriel_batch *rows)
{
    return ORIEL_OK;
}

/* A flush is the last thing before the job waits. */
static oriel_status send_letter(void *user)
{
    line *l = user;
    return *l->unsent == '\0' || write(l->ends[1], l->unsent++, 1) == 1 ? ORIEL_OK : ORIEL_ERR_IO;
}

/* With a descriptor the job plans no waking, so it would hang if it did not watch that. */
static void a_waiting_job_wakes_by_its_descriptor_or_else_polls(void **state)
{
    for (int way = 0; way < 4; way++) {
        line l = {.has_descriptor = way % 2 == 0, .unsent = "abc."};
        assert_int_equal(pipe(l.ends), 0);
        assert_int_equal(fcntl(l.ends[0], F_SETFL, O_NONBLOCK), 0);
        rig_open(&r, way < 2 ? 1 : 3);
        const oriel_source described = {sizeof described,    "pipe",      rig_fields, 1,
                                        .pull = read_letter, reading_end, .user = &l};
        oriel_stream *letters = oriel_job_source(r.job, &described);
        rig_print(&r, letters);
        oriel_stream_sink(letters,
                          &(oriel_sink_ops){sizeof(oriel_sink_ops), ignore_rows, send_letter}, &l);
        int64_t wake_ms;
        assert_succeeds(&r, oriel_job_step(r.job, &wake_ms, &r.err));
        assert_int_equal(wake_ms, l.has_descriptor ? ORIEL_TIME_MAX : 10);
        assert_succeeds(&r, oriel_job_run(r.job, &r.err));
        assert_output(&r, "a; b; c; .");
        assert_int_equal(l.pulls, 5);
        rig_close(&r);
        assert_int_equal(close(l.ends[0]) + close(l.ends[1]), 0);
    }
}

/* Blocks for ten seconds before each of three rows. */
static oriel_status pull_slowly(void *user, size_t partition, oriel_batch *batch,
                                oriel_supply *supply)
{
    static const int64_t one = 1;
    static const oriel_text key = {"a", 1};
    static const oriel_column columns[] = {
        {&key, ORIEL_LAYOUT_TEXT}, {&one, ORIEL_LAYOUT_INT64}, {&one, ORIEL_LAYOUT_INT64}};
    r.now_ms += 10000;
    *batch = (oriel_batch){
        .size = sizeof *batch, .row_count = 1, .columns = columns, .column_count = COLUMN_COUNT};
    *supply = r.now_ms < 30000 ? ORIEL_SUPPLY_MORE : ORIEL_SUPPLY_END;
    return ORIEL_OK;
}

static void rows_of_a_pull_that_blocks_get_the_time_at_which_they_came(void **state)
{
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        rig_open(&r, thread_counts[i]);
        r.now_ms = 0;
        oriel_source slow = rig_source();
        slow.timing =
            &(oriel_timing){.size = sizeof(oriel_timing), .watermarks = ORIEL_WATERMARKS_INGESTION};
        slow.pull = pull_slowly;
        rig_print(&r, tumbling_sums(oriel_job_source(r.job, &slow), 100));
        assert_succeeds(&r, oriel_job_run(r.job, &r.err));
        assert_output(&r, "a 10000 10100 1; a 20000 20100 1; a 30000 30100 1");
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_on_one_thread_starts_none),
        cmocka_unit_test(processing_time_fires_by_the_clock_and_drops_what_is_open),
        cmocka_unit_test(results_of_the_clock_fall_in_the_window_that_is_open_then),
        cmocka_unit_test(ingestion_time_moves_on_without_rows_and_fires_at_the_end),
        cmocka_unit_test(processing_timers_run_by_time_and_then_key),
        cmocka_unit_test(a_waiting_job_wakes_by_its_descriptor_or_else_polls),
        cmocka_unit_test(rows_of_a_pull_that_blocks_get_the_time_at_which_they_came),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
