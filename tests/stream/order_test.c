/* A whole job against a model that takes one row at a time, however the sources cut their rows. */
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "stream/graph.h"
#include "support/test.h"

enum {
    MOST_PARTITIONS = 4,
    MOST_THREADS = 3,
    MOST_ROWS = 1500,
    LOG_BYTES = 1 << 18
};
enum {
    TIME,
    FATE,
    COLUMN_COUNT
};

/* The second column says what happens to a row. */
enum {
    USED,
    FILTERED,
    BAD_IN_SOURCE,
    BAD_IN_FILTER,
    BAD_IN_MAP,
    BAD_IN_WINDOW
};

typedef struct table {
    size_t count;
    size_t next;
    int64_t cells[COLUMN_COUNT][MOST_ROWS];
    int64_t lines[MOST_ROWS];
    vector columns[COLUMN_COUNT];
    dice cuts;
    int64_t longest_cut;
} table;

typedef struct text_log {
    size_t length;
    char text[LOG_BYTES];
} text_log;

typedef struct outcome {
    text_log results, late, rejects;
    graph_counts counts;
} outcome;

static table tables[MOST_PARTITIONS];
static outcome expected, actual;

static void note(text_log *to, int64_t a, int64_t b, int64_t c)
{
    assert_true(to->length + 80 < LOG_BYTES);
    to->length += (size_t)snprintf(to->text + to->length, 80,
                                   "%" PRId64 " %" PRId64 " %" PRId64 "\n", a, b, c);
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    table *t = self;
    if (t->next == t->count || dice_chance(&t->cuts, 10)) {
        *event = t->next == t->count ? SOURCE_END : SOURCE_PENDING;
        return ORIEL_OK;
    }
    size_t first = t->next++;
    *rows = (chunk){.row_count = 1, .lines = t->lines + first};
    if (t->cells[FATE][first] == BAD_IN_SOURCE) {
        *event = SOURCE_BAD_ROW;
        ori_error_set(err, ORIEL_ERR_BAD_ROW, 0, "source");
        return ORIEL_OK;
    }
    size_t end = ori_min_size(t->count, first + (size_t)dice_between(&t->cuts, 1, t->longest_cut));
    while (t->next < end && t->cells[FATE][t->next] != BAD_IN_SOURCE) {
        t->next++;
    }
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        t->columns[i] = (vector){.storage = ORIEL_INT64, .integers = t->cells[i] + first};
    }
    *rows = (chunk){t->next - first, t->columns, COLUMN_COUNT, .lines = t->lines + first};
    *event = SOURCE_ROWS;
    return ORIEL_OK;
}

static oriel_status filter_rows(void *user, size_t thread, const chunk *rows, uint16_t *kept,
                                size_t *count, oriel_error *err)
{
    *count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        int64_t fate = rows->columns[FATE].integers[row];
        if (fate == BAD_IN_FILTER) {
            return ori_fail_row(err, row, "filter");
        }
        kept[*count] = (uint16_t)row;
        *count += fate != FILTERED;
    }
    return ORIEL_OK;
}

/* Refuses its last bad row first, and takes the time from the rows that the window is to refuse. */
static oriel_status map_rows(void *user, size_t thread, const chunk *rows, vector *columns,
                             oriel_error *err)
{
    static uint8_t all_nulls[MOST_THREADS][CHUNK_ROWS];
    uint8_t *nulls = all_nulls[thread];
    for (size_t row = rows->row_count; row-- > 0;) {
        if (rows->columns[FATE].integers[row] == BAD_IN_MAP) {
            return ori_fail_row(err, row, "map");
        }
        nulls[row] = rows->columns[FATE].integers[row] == BAD_IN_WINDOW;
    }
    columns[0] = rows->columns[TIME];
    columns[0].nulls = nulls;
    return ORIEL_OK;
}

/* Filtered results are not rows of the input, and must stay out of its counts. */
static oriel_status keep_plural(void *user, size_t thread, const chunk *rows, uint16_t *kept,
                                size_t *count, oriel_error *err)
{
    *count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        kept[*count] = (uint16_t)row;
        *count += rows->columns[2].integers[row] > 1;
    }
    return ORIEL_OK;
}

static oriel_status write_results(void *self, const chunk *rows, oriel_error *err)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        note(self, rows->columns[0].integers[row], rows->columns[2].integers[row],
             rows->sequences[row]);
    }
    return ORIEL_OK;
}

static oriel_status write_late(void *self, const chunk *rows, oriel_error *err)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        note(self, rows->partitions[row], rows->lines[row], rows->columns[0].integers[row]);
    }
    return ORIEL_OK;
}

static oriel_status write_reject(void *self, const rejected_row *row, oriel_error *err)
{
    int64_t fate = strcmp(row->reason, "source") == 0   ? BAD_IN_SOURCE
                   : strcmp(row->reason, "filter") == 0 ? BAD_IN_FILTER
                   : strcmp(row->reason, "map") == 0    ? BAD_IN_MAP
                                                        : BAD_IN_WINDOW;
    note(self, (int64_t)row->partition, row->line, fate);
    return ORIEL_OK;
}

/* Counts rows in the first 8 ms of every 10. A negative delay is none. */
static oriel_status run_job(size_t threads, size_t partitions, int64_t delay_ms, bool collects,
                            oriel_error *err)
{
    memset(&actual, 0, sizeof actual);
    source sources[MOST_PARTITIONS];
    for (size_t i = 0; i < partitions; i++) {
        tables[i].next = 0;
        sources[i] = (source){"table", &tables[i], next_rows};
    }
    oriel_spec *spec = oriel_spec_new(&(oriel_field){"time", ORIEL_TIMESTAMP}, 1, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_sliding(spec, 8, 10, 0);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, NULL);
    graph *job = ori_graph_new(&(oriel_job_options){.threads = threads});
    stream *rows = ori_graph_input(
        job, &(input_options){
                 sources, partitions, COLUMN_COUNT, {TIME_COLUMN, TIME, delay_ms >= 0, delay_ms}});
    rows = ori_stream_map(ori_stream_filter(rows, filter_rows, NULL), 1, map_rows, NULL);
    stream *results = ori_stream_window(rows, spec);
    stream *late = ori_stream_late_rows(results);
    oriel_spec_free(spec);
    ori_stream_sink(ori_stream_filter(results, keep_plural, NULL),
                    &(stream_sink){&actual.results, write_results});
    ori_stream_sink(late, &(stream_sink){&actual.late, write_late});
    if (collects) {
        ori_graph_collect_rejects(job, &(reject_sink){&actual.rejects, write_reject});
    }
    oriel_status status = ORIEL_OK;
    for (int64_t wake_ms; status == ORIEL_OK && !ori_graph_has_ended(job);) {
        status = ori_graph_step(job, &wake_ms, err);
    }
    actual.counts = ori_graph_counts(job);
    ori_graph_free(job);
    return status;
}

typedef struct model {
    int64_t rows_in_window[MOST_ROWS];
    int64_t closed; /* the number of windows that the watermark has passed */
    int64_t watermark_ms;
    int64_t sequence;
} model;

static void model_advance(model *m, int64_t watermark_ms)
{
    m->watermark_ms = watermark_ms;
    for (; m->closed < MOST_ROWS && m->closed * 10 + 7 <= watermark_ms; m->closed++) {
        int64_t rows = m->rows_in_window[m->closed];
        expected.counts.results += rows > 0;
        if (rows > 1) {
            note(&expected.results, m->closed * 10, rows, m->sequence - 1);
        }
    }
}

static void model_take(model *m, int64_t partition, int64_t line, int64_t time_ms, int64_t fate)
{
    expected.counts.read++;
    m->sequence += fate != BAD_IN_SOURCE ? 2 : 0;
    if (fate == FILTERED) {
        expected.counts.filtered++;
    } else if (fate != USED) {
        expected.counts.rejected++;
        note(&expected.rejects, partition, line, fate);
    } else if (time_ms % 10 < 8 && time_ms / 10 >= m->closed) {
        m->rows_in_window[time_ms / 10]++;
    } else if (time_ms <= m->watermark_ms) {
        expected.counts.late++;
        note(&expected.late, partition, line, time_ms);
    } else {
        expected.counts.outside++;
    }
}

static size_t lowest(const int64_t *marks, size_t partitions)
{
    size_t p = 0;
    for (size_t i = 1; i < ori_min_size(partitions, MOST_PARTITIONS); i++) {
        p = marks[i] < marks[p] ? i : p;
    }
    return p;
}

static void run_model(size_t partitions, int64_t delay_ms)
{
    memset(&expected, 0, sizeof expected);
    model m = {0};
    size_t next[MOST_PARTITIONS] = {0};
    int64_t marks[MOST_PARTITIONS] = {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN};
    for (;;) {
        size_t p = lowest(marks, partitions);
        model_advance(&m, marks[p]);
        if (marks[p] == INT64_MAX) {
            return;
        }
        size_t row = next[p]++;
        if (row == tables[p].count) {
            marks[p] = INT64_MAX;
            m.sequence += marks[lowest(marks, partitions)] > m.watermark_ms ? 2 : 0;
            continue;
        }
        int64_t time_ms = tables[p].cells[TIME][row];
        int64_t fate = tables[p].cells[FATE][row];
        model_take(&m, (int64_t)p, tables[p].lines[row], time_ms, fate);
        if (delay_ms >= 0 && (fate == USED || fate == FILTERED) &&
            time_ms - delay_ms - 1 > marks[p]) {
            marks[p] = time_ms - delay_ms - 1;
        }
    }
}

static void fill_table(table *t, dice *d, int bad_percent)
{
    t->count = (size_t)dice_between(d, 0, dice_chance(d, 30) ? MOST_ROWS : 20);
    int64_t pace = dice_between(d, 1, 4);
    for (size_t row = 0; row < t->count; row++) {
        t->cells[TIME][row] = (int64_t)row * pace + dice_between(d, 0, 25);
        t->cells[FATE][row] = dice_chance(d, bad_percent)
                                  ? dice_between(d, BAD_IN_SOURCE, BAD_IN_WINDOW)
                                  : dice_chance(d, 25);
        t->lines[row] = (int64_t)row + 1;
    }
    t->cuts = (dice){dice_next(d)};
}

static void any_cut_of_the_partitions_gives_what_the_model_gives(void **state)
{
    const int64_t longest_cuts[] = {1, 7, CHUNK_ROWS};
    for (uint64_t seed = 0; seed < 150; seed++) {
        dice d = {seed};
        size_t partitions = (size_t)dice_between(&d, 1, MOST_PARTITIONS);
        int64_t delay_ms = dice_between(&d, -2, 12);
        for (size_t i = 0; i < partitions; i++) {
            fill_table(&tables[i], &d, (int)(seed % 3 * (seed % 20)));
        }
        run_model(partitions, delay_ms);
        for (size_t cut = 0; cut < ORI_COUNT(longest_cuts); cut++) {
            for (size_t i = 0; i < partitions; i++) {
                tables[i].longest_cut = longest_cuts[cut];
            }
            size_t threads = 1 + (seed + cut) % MOST_THREADS;
            const char *wrong =
                run_job(threads, partitions, delay_ms, true, NULL) != ORIEL_OK        ? "status"
                : strcmp(actual.results.text, expected.results.text) != 0             ? "results"
                : strcmp(actual.late.text, expected.late.text) != 0                   ? "late rows"
                : strcmp(actual.rejects.text, expected.rejects.text) != 0             ? "rejects"
                : memcmp(&actual.counts, &expected.counts, sizeof actual.counts) != 0 ? "counts"
                                                                                      : NULL;
            if (wrong != NULL) {
                fail_msg("seed %" PRIu64 ", cut %zu: wrong %s", seed, cut, wrong);
            }
        }
    }
}

static void the_first_bad_row_stops_a_job_after_the_output_before_it(void **state)
{
    const char *const messages[] = {"table:5: source", "table:5: filter", "table:5: map",
                                    "table:5: column 'time' has no time"};
    for (int64_t fate = BAD_IN_SOURCE; fate <= BAD_IN_WINDOW; fate++) {
        for (int64_t cut = 1; cut <= CHUNK_ROWS; cut *= 4) {
            tables[0] =
                (table){6,
                        0,
                        {{1, 2, 15, 3, 30, 40}, {USED, USED, FILTERED, USED, fate, BAD_IN_FILTER}},
                        {1, 2, 3, 4, 5, 6},
                        .longest_cut = cut};
            oriel_error err;
            size_t threads = 1 + (size_t)(cut + fate) % MOST_THREADS;
            assert_int_equal(run_job(threads, 1, 0, false, &err), ORIEL_ERR_CALLBACK);
            assert_string_equal(err.message, messages[fate - BAD_IN_SOURCE]);
            assert_string_equal(actual.results.text, "0 2 5\n");
            assert_string_equal(actual.late.text, "0 4 3\n");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_of_the_partitions_gives_what_the_model_gives),
        cmocka_unit_test(the_first_bad_row_stops_a_job_after_the_output_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
