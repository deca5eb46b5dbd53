/* A job keeps its board up to date, and never waits for whoever reads it. */
#include "stream/figures.h"
#include "support/test.h"

static int64_t now_ms = 1000;
static int64_t waiting_records = 7;
static bool has_new_partition;

static int64_t read_clock(void *user)
{
    return now_ms;
}

static oriel_status give_nothing(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    *event = SOURCE_PENDING;
    return ORIEL_OK;
}

/* No test waits on it. With one, the job has no need to poll. */
static int some_descriptor(void *self)
{
    return 0;
}

static int64_t count_backlog(void *self, const source_place *place)
{
    return waiting_records - place->rows;
}

static source quiet_source(const char *name)
{
    return (source){name, .next = give_nothing, .descriptor = some_descriptor, .is_endless = true};
}

static oriel_status find(void *self, source *found, oriel_error *err)
{
    *found = has_new_partition ? quiet_source("second") : *found;
    has_new_partition = false;
    return ORIEL_OK;
}

/* Returns when the job wants its next. */
static int64_t step(graph *job)
{
    int64_t wake_ms = ORIEL_TIME_MIN;
    while (wake_ms == ORIEL_TIME_MIN) {
        assert_int_equal(ori_graph_step(job, &wake_ms, NULL), ORIEL_OK);
    }
    return wake_ms;
}

static void backlogs_and_new_partitions_are_posted_in_time(void **state)
{
    figure_board board = {.lock = PTHREAD_MUTEX_INITIALIZER};
    graph *job = ori_graph_new(&(oriel_job_options){.threads = 1, .clock = read_clock});
    source first = quiet_source("first");
    first.again.backlog = count_backlog;
    assert_non_null(ori_graph_input(job, &(input_options){&first, 1, .finder.find = find}));
    ori_graph_post_figures(job, (figure_posting){&board, .job_number = 1});
    assert_int_equal(step(job), ORIEL_TIME_MAX);
    assert_int_equal(board.figures.partitions.items[0].backlog, 7);

    has_new_partition = true;
    waiting_records = 9;
    now_ms = step(job);
    assert_int_equal(now_ms, 1100);
    pthread_mutex_lock(&board.lock);
    now_ms = step(job);
    assert_int_equal(board.figures.partitions.count, 1);
    pthread_mutex_unlock(&board.lock);
    assert_int_equal(step(job), ORIEL_TIME_MAX);

    ori_graph_free(job);
    assert_int_equal(board.figures.partitions.count, 2);
    assert_int_equal(board.figures.partitions.items[0].backlog, 9);
    assert_int_equal(board.figures.partitions.items[1].backlog, -1);
    assert_string_equal(board.figures.partitions.items[1].name, "second");
    ori_figures_free(&board.figures);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backlogs_and_new_partitions_are_posted_in_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
