/* Jobs on a simulated clock, which moves only while the source waits. */
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "stream/graph.h"
#include "support/test.h"

typedef struct world {
    const int64_t *arrivals_ms; /* of each row, and then of the end */
    size_t rows_left;
    int64_t now_ms;
    bool is_flushed;
    vector column;
    char output[256];
} world;

static int64_t read_clock(void *user)
{
    return ((world *)user)->now_ms;
}

static oriel_status next_row(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    world *w = self;
    *event = *w->arrivals_ms > w->now_ms ? SOURCE_PENDING
             : w->rows_left == 0         ? SOURCE_END
                                         : SOURCE_ROWS;
    if (*event == SOURCE_ROWS) {
        w->column = (vector){.storage = ORIEL_INT64, .integers = w->arrivals_ms};
        *rows = (chunk){1, &w->column, 1, .lines = w->arrivals_ms++};
        w->rows_left--;
    }
    return ORIEL_OK;
}

/* A source that has one is not asked again and again. */
static int some_descriptor(void *self)
{
    return 0;
}

static void run_in_simulated_time(graph *job, world *w)
{
    for (int64_t wake_ms; !ori_graph_has_ended(job);) {
        assert_int_equal(ori_graph_step(job, &wake_ms, NULL), ORIEL_OK);
        if (wake_ms != ORIEL_TIME_MIN && !ori_graph_has_ended(job)) {
            assert_true(w->is_flushed);
            assert_true(wake_ms > w->now_ms);
            w->now_ms = wake_ms < *w->arrivals_ms ? wake_ms : *w->arrivals_ms;
        }
    }
}

static oriel_status write_results(void *self, const chunk *rows, oriel_error *err)
{
    world *w = self;
    w->is_flushed = false;
    for (size_t row = 0; row < rows->row_count; row++) {
        size_t used = strlen(w->output);
        (void)snprintf(w->output + used, sizeof w->output - used,
                       "%" PRId64 " from %" PRId64 " at %" PRId64 "; ",
                       rows->columns[2].integers[row], rows->columns[0].integers[row], w->now_ms);
    }
    return ORIEL_OK;
}

static oriel_status flush(void *self, oriel_error *err)
{
    ((world *)self)->is_flushed = true;
    return ORIEL_OK;
}

static void check_job(time_source time, const oriel_zone *zone, const char *expected)
{
    for (unsigned flags = 0; flags <= ORIEL_GENERAL_STRATEGY; flags++) {
        world w = {(const int64_t[]){1010, 1099, 1100, 5050, 5060}, 4, .now_ms = 1000};
        const oriel_field fields[] = {{"arrival", ORIEL_TIMESTAMP}, {"stamp", ORIEL_TIMESTAMP}};
        oriel_spec *spec = oriel_spec_new(fields, time == TIME_INGESTION ? 2 : 1, NULL);
        if (time == TIME_NONE) {
            oriel_spec_processing_time(spec);
        } else {
            oriel_spec_time(spec, time == TIME_INGESTION ? "stamp" : "arrival");
        }
        if (zone != NULL) {
            oriel_spec_time_zone(spec, zone);
        }
        oriel_spec_tumbling(spec, 100, 0);
        oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, NULL);
        oriel_spec_flags(spec, flags);
        graph *job =
            ori_graph_new(&(oriel_job_options){.threads = 1, .clock = read_clock, .user = &w});
        const source live = {"live", &w, next_row, some_descriptor};
        stream *rows =
            ori_graph_input(job, &(input_options){&live, 1, 1, {time, .has_delay = true}});
        ori_stream_sink(ori_stream_window(rows, spec), &(stream_sink){&w, write_results, flush});
        oriel_spec_free(spec);
        run_in_simulated_time(job, &w);
        ori_graph_free(job);
        assert_true(w.is_flushed);
        assert_string_equal(w.output, expected);
    }
}

static void processing_time_wakes_a_quiet_job_and_drops_the_open_window(void **state)
{
    check_job(TIME_NONE, NULL, "2 from 1000 at 1100; 1 from 1100 at 1200; ");
}

static void a_zone_moves_the_windows_of_the_clock(void **state)
{
    const oriel_zone ahead = {sizeof ahead, "ahead", .fixed_offset_ms = 30};
    check_job(TIME_NONE, &ahead, "1 from 970 at 1070; 2 from 1070 at 1170; ");
    const oriel_zone behind = {sizeof behind, "behind", .fixed_offset_ms = -9970};
    check_job(TIME_NONE, &behind, "1 from 970 at 1070; 2 from 1070 at 1170; ");
}

static void ingestion_time_moves_on_without_rows_and_fires_at_the_end(void **state)
{
    check_job(TIME_INGESTION, NULL,
              "2 from 1000 at 1100; 1 from 1100 at 1200; 1 from 5000 at 5060; ");
}

static void event_time_waits_for_the_next_row(void **state)
{
    check_job(TIME_COLUMN, NULL, "2 from 1000 at 1100; 1 from 1100 at 5050; 1 from 5000 at 5060; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(processing_time_wakes_a_quiet_job_and_drops_the_open_window),
        cmocka_unit_test(a_zone_moves_the_windows_of_the_clock),
        cmocka_unit_test(ingestion_time_moves_on_without_rows_and_fires_at_the_end),
        cmocka_unit_test(event_time_waits_for_the_next_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
