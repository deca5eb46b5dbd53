/* Mistakes in building a job, in calling it, and in the rows that it is given. */
#include "stream/supplier.h"

static rig r;
static supplier s;

static oriel_stream *open_with_source(size_t threads, oriel_source described)
{
    rig_open(&r, threads);
    return oriel_job_source(r.job, &described);
}

static void check_refused_and_close(const char *message)
{
    const oriel_source good = rig_source();
    assert_null(oriel_job_source(r.job, &good));
    assert_fails(&r, oriel_job_start(r.job, &r.err), ORIEL_ERR_INVALID, message);
    assert_fails(&r, oriel_job_run(r.job, &r.err), ORIEL_ERR_INVALID, message);
    rig_close(&r);
}

static void pass_on(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_emit(context, element->row);
}

static int64_t no_watermark(void *user, void *state, const oriel_element *element)
{
    return ORIEL_TIME_MIN;
}

/* ---- Building ---- */

static void wrong_sources(void **state)
{
    const size_t size = sizeof(oriel_source);
    const struct {
        oriel_source described;
        const char *message;
    } cases[] = {
        {{0, "s", rig_fields, 3}, "oriel_source"},
        {{size, "s", NULL, 3}, "field"},
        {{size, "s", &(oriel_field){"a", 77}, 1}, "type"},
        {{size, "s", rig_fields, 3, 16385}, "16385 partitions; the limit is 16384"},
        {{size, "s", rig_fields, 3, .idle_ms = -1}, "idle_ms is negative"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(open_with_source(1, cases[i].described));
        check_refused_and_close(cases[i].message);
    }
    rig_open(&r, 1);
    assert_null(oriel_job_source(r.job, NULL));
    check_refused_and_close("oriel_source");
    assert_null(open_with_source(257, rig_source()));
    check_refused_and_close("257 threads; the limit is 256");
    rig_open(&r, 1);
    assert_int_equal(oriel_job_start(r.job, NULL), ORIEL_ERR_INVALID);
    check_refused_and_close("the job has no source");
}

static void wrong_timings_of_sources_and_streams(void **state)
{
    const size_t size = sizeof(oriel_timing);
    const struct {
        oriel_timing timing;
        const char *message;
    } cases[] = {
        {{0, "time"}, "oriel_timing"},
        {{size}, "a timing"},
        {{size, "tide"}, "'tide'"},
        {{size, "key"}, "'key'"},
        {{size, "time", 9}, "an unknown kind of watermarks"},
        {{size, "time", .delay_ms = -1}, "delay is negative"},
        {{size, "time", ORIEL_WATERMARKS_NONE, 5}, "only ORIEL_WATERMARKS_BOUNDED takes a delay"},
        {{size, "time", ORIEL_WATERMARKS_CUSTOM}, "need each other"},
        {{size, "time", .on_row = no_watermark}, "need each other"},
        {{size, "time", ORIEL_WATERMARKS_CUSTOM, 0, no_watermark, SIZE_MAX}, "the limit is"},
        {{size, "time", ORIEL_WATERMARKS_INGESTION}, "ingestion time takes no column"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        oriel_source described = rig_source();
        assert_null(oriel_stream_timestamps(open_with_source(1, described), &cases[i].timing));
        check_refused_and_close(cases[i].message);
        described.timing = &cases[i].timing;
        assert_null(open_with_source(1, described));
        check_refused_and_close(cases[i].message);
    }
}

/* `call` may use `rows`, a source, `keyed`, the same by "key", and `sums`, a window over it. */
#define assert_mistake(call, message)                           \
    do {                                                        \
        oriel_stream *rows = open_with_source(2, rig_source()); \
        oriel_stream *keyed = oriel_stream_key_by(rows, "key"); \
        oriel_stream *sums = tumbling_sums(rows, 10);           \
        (void)keyed, (void)sums, (void)(call);                  \
        check_refused_and_close(message);                       \
    } while (0)

static void wrong_operators(void **state)
{
    const oriel_timing ingestion = {sizeof ingestion, NULL, ORIEL_WATERMARKS_INGESTION};
    const oriel_process_ops one = {sizeof one, rig_fields, 3, .on_row = pass_on};
    const oriel_process_ops two = {sizeof two, rig_fields, 3, .on_row = pass_on,
                                   .on_second_row = pass_on};
    assert_mistake(oriel_stream_timestamps(rows, NULL), "oriel_timing");
    assert_mistake(oriel_stream_timestamps(rows, &ingestion), "only a source can take ingestion");
    assert_mistake(oriel_stream_filter(rows, NULL, NULL), "is NULL");
    assert_mistake(oriel_stream_map(rows, rig_fields, 3, NULL, NULL), "is NULL");
    assert_mistake(oriel_stream_flat_map(rows, rig_fields, 3, NULL, NULL), "is NULL");
    assert_mistake(oriel_stream_key_by(rows, "kay"), "'kay'");
    assert_mistake(oriel_stream_key_by(rows, NULL), "key");
    assert_mistake(oriel_stream_window(rows, NULL), "spec is NULL");
    assert_mistake(oriel_stream_window(keyed, oriel_stream_spec(keyed)), "window");
    assert_mistake(oriel_stream_window(keyed, oriel_stream_spec(rows)), "another key");
    assert_mistake(oriel_stream_window(sums, oriel_stream_spec(rows)), "other columns");
    assert_mistake(tumbling_sums(rows, 0), "size");
    assert_mistake(oriel_stream_process(keyed, NULL, NULL), "oriel_process_ops");
    assert_mistake(oriel_stream_process(keyed, &two, NULL), "on_second_row");
    assert_mistake(oriel_stream_connect(keyed, keyed, &one, NULL), "on_second_row");
    assert_mistake(oriel_stream_connect(keyed, rows, &two, NULL), "keys of the same types");
    assert_mistake(oriel_stream_connect(keyed, oriel_stream_key_by(rows, "value"), &two, NULL),
                   "keys of the same types");
    assert_mistake(oriel_stream_connect(NULL, rows, &two, NULL), "is NULL, or of another job");
    assert_mistake(oriel_stream_union((oriel_stream *[]){rows, NULL}, 2), "is NULL");
    assert_mistake(oriel_stream_union((oriel_stream *[]){rows, sums}, 2), "stream 2 of a union");
    assert_mistake(oriel_stream_side_output(rows, "tag"), "have side outputs");
    assert_mistake(oriel_stream_side_output(sums, NULL), "tag is NULL");
    assert_mistake(oriel_stream_side_output(sums, "tag"), "'tag' is not declared");
    assert_mistake(oriel_stream_late_rows(rows), "have late rows");
    assert_mistake(oriel_stream_late_rows(oriel_stream_process(rows, &one, NULL)), "late rows");
    assert_mistake(oriel_stream_sink(rows, NULL, NULL), "oriel_sink_ops");
    assert_mistake(oriel_stream_sink(rows, &(oriel_sink_ops){sizeof(oriel_sink_ops)}, NULL),
                   "needs write");
    assert_mistake((oriel_job_start(r.job, NULL), tumbling_sums(rows, 5)), "once it runs");

    oriel_job *other = oriel_job_new(NULL);
    const oriel_source described = rig_source();
    oriel_stream *foreign = oriel_job_source(other, &described);
    assert_mistake(oriel_stream_union((oriel_stream *[]){rows, foreign}, 2), "of another job");
    assert_int_equal(oriel_job_run(other, NULL), ORIEL_OK);
    oriel_job_free(other);
}

static void a_null_job_or_stream_is_accepted_everywhere(void **state)
{
    const oriel_source described = rig_source();
    size_t count = 1;
    assert_null(oriel_job_source(NULL, &described));
    assert_null(tumbling_sums(NULL, 10));
    assert_null(oriel_stream_connect(NULL, NULL, NULL, NULL));
    assert_null(oriel_stream_union(NULL, 2));
    assert_null(oriel_stream_fields(NULL, &count));
    assert_int_equal(count, 0);
    assert_int_equal(stats_of(NULL).rows_in + partition_stats_of(NULL, 0).rows, 0);
    assert_false(oriel_job_has_ended(NULL));
    assert_fails(&r, oriel_job_run(NULL, &r.err), ORIEL_ERR_NOMEM, "out of memory");
    assert_fails(&r, oriel_job_restore(NULL, "", 0, &r.err), ORIEL_ERR_NOMEM, "out of memory");
    assert_fails(&r, rig_push(&r, NULL, 0, "a", 1, 1), ORIEL_ERR_INVALID, "the source is NULL");
}

/* ---- Running ---- */

static void wrong_pushes_change_nothing(void **state)
{
    oriel_source described = rig_source();
    described.partition_count = 2;
    oriel_stream *rows = open_with_source(2, described);
    oriel_stream *sums = tumbling_sums(rows, 10);
    rig_print(&r, sums);
    supplier_init(&s, 1, 0, 0, 1);
    described = supplier_source(&s);
    oriel_stream *pulled = oriel_job_source(r.job, &described);
    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 1, 1));
    assert_succeeds(&r, oriel_source_end(rows, 1, &r.err));

    const oriel_status invalid = ORIEL_ERR_INVALID;
    assert_fails(&r, rig_push(&r, rows, 1, "a", 1, 2), invalid, "rows[1] has ended");
    assert_fails(&r, oriel_source_end(rows, 1, &r.err), invalid, "rows[1] has ended");
    assert_fails(&r, oriel_source_mark_idle(rows, 2, &r.err), invalid, "has no partition 2");
    assert_fails(&r, rig_push(&r, pulled, 0, "a", 1, 4), invalid, "a source with no pull");
    assert_fails(&r, rig_push(&r, sums, 0, "a", 1, 8), invalid, "a source with no pull");
    assert_fails(&r, oriel_source_push(rows, 0, NULL, &r.err), invalid, "oriel_batch");
    const oriel_batch narrow = {sizeof narrow, 1, s.partitions[0].columns, 2};
    assert_fails(&r, oriel_source_push(rows, 0, &narrow, &r.err), invalid, "2 columns");
    const oriel_batch astray = {sizeof astray, .watermarks = &(oriel_watermark){1, 99}, 1};
    assert_fails(&r, oriel_source_push(rows, 0, &astray, &r.err), invalid, "watermark");
    assert_fails(&r, oriel_source_push_row(rows, 0, NULL, &r.err), ORIEL_ERR_BAD_ROW, "is NULL");
    assert_fails(&r, oriel_job_snapshot(r.job, NULL, NULL, &r.err), invalid, "a write function");
    assert_fails(&r, oriel_job_restore(r.job, "", 0, &r.err), invalid, "has started already");

    assert_succeeds(&r, rig_push(&r, rows, 0, "a", 2, 16));
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_fails(&r, rig_push(&r, rows, 0, "a", 1, 32), invalid, "rows[0] has ended");
    assert_succeeds(&r, oriel_job_run(r.job, &r.err));
    assert_output(&r, "a 0 10 17");
    rig_close(&r);
}

static void a_push_stops_at_a_bad_row_and_the_job_goes_on(void **state)
{
    static oriel_value cells[3000][COLUMN_COUNT];
    const oriel_watermark marks[] = {{2500, 9}, {2501, 5000}};
    const struct {
        size_t column;
        oriel_value cell;
        const char *message;
    } cases[] = {{TIME, {0}, "'time'"}, {VALUE, oriel_text_value("x", 1), "'value'"}};
    for (size_t run = 0; run < 2 * COUNT_OF(cases); run++) {
        oriel_stream *rows = open_with_source(1 + run % 2 * 2, rig_source());
        rig_print(&r, tumbling_sums(rows, 10));
        oriel_column columns[COLUMN_COUNT];
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            columns[i] = (oriel_column){&cells[0][i], ORIEL_LAYOUT_VALUE, 0, sizeof cells[0]};
        }
        for (size_t row = 0; row < COUNT_OF(cells); row++) {
            cells[row][KEY] = oriel_text_value("a", 1);
            cells[row][TIME] = oriel_int64_value(row < 2500 ? 0 : 100);
            cells[row][VALUE] = oriel_int64_value(1);
        }
        cells[2500][cases[run / 2].column] = cases[run / 2].cell;
        const oriel_batch batch = {sizeof batch, COUNT_OF(cells), columns, COLUMN_COUNT, marks, 2};
        assert_fails(&r, oriel_source_push(rows, 0, &batch, &r.err), ORIEL_ERR_BAD_ROW,
                     cases[run / 2].message);
        assert_int_equal(r.err.row, 2500);
        assert_output(&r, "a 0 10 2500");
        assert_int_equal(partition_stats_of(rows, 0).rows, 2500);
        assert_succeeds(&r, rig_push(&r, rows, 0, "a", 10, 7));
        assert_succeeds(&r, oriel_job_run(r.job, &r.err));
        assert_output(&r, "a 10 20 7");
        rig_close(&r);
    }
}

/* `user` has the number of the mistake. */
static oriel_status pull_wrongly(void *user, size_t partition, oriel_batch *batch,
                                 oriel_supply *supply)
{
    static const oriel_value null;
    const int mistake = *(const int *)user;
    (void)supplier_pull(&s, partition, batch, supply);
    *supply = mistake == 0 ? (oriel_supply)9 : *supply;
    batch->column_count -= mistake == 1;
    s.partitions[0].columns[TIME] = (oriel_column){&null, ORIEL_LAYOUT_VALUE};
    return ORIEL_OK;
}

static void a_pull_that_gives_nonsense_fails_the_job(void **state)
{
    const char *const messages[] = {"rows: pull gave an unknown oriel_supply",
                                    "rows: ", "rows:1: "};
    for (int i = 0; i < (int)COUNT_OF(messages); i++) {
        supplier_init(&s, 1, 1, 0, MOST_BATCH_ROWS);
        oriel_source described = rig_source();
        described.pull = pull_wrongly;
        described.user = &i;
        rig_print(&r, open_with_source(2, described));
        assert_fails(&r, oriel_job_run(r.job, &r.err), ORIEL_ERR_CALLBACK, messages[i]);
        assert_output(&r, "");
        rig_close(&r);
    }
}

/* `user` has the source. */
static void misbehave(void *user, oriel_context *context, const oriel_value *row,
                      oriel_value *mapped)
{
    oriel_error inner = {0};
    switch (row[VALUE].integer) {
    case 0:
        mapped[KEY] = row[TIME];
        return;
    case 1:
        oriel_context_emit(context, row);
        return;
    case 2:
        (void)oriel_context_key(context);
        return;
    case 3:
        (void)oriel_value_state_get(context, 0);
        return;
    case 4:
        (void)oriel_source_push_row(user, 0, row, &inner);
        break;
    case 5:
        (void)oriel_job_step(r.job, NULL, &inner);
        break;
    default:
        (void)oriel_job_snapshot(r.job, buffer_add, NULL, &inner);
    }
    oriel_context_fail(context, inner.status == ORIEL_ERR_INVALID ? inner.message : "accepted");
}

static void a_map_may_not_use_what_it_lacks_or_call_its_job(void **state)
{
    const char *const messages[] = {"column 'key' needs",
                                    "a map cannot call oriel_context_emit",
                                    "a map cannot call oriel_context_key",
                                    "a map cannot call oriel_value_state_get",
                                    "a callback cannot call its own job",
                                    "a callback cannot call its own job",
                                    "a callback cannot call its own job"};
    for (size_t run = 0; run < 2 * COUNT_OF(messages); run++) {
        oriel_stream *rows = open_with_source(1 + run % 2 * 2, rig_source());
        rig_print(&r, oriel_stream_map(rows, rig_fields, COLUMN_COUNT, misbehave, rows));
        assert_fails(&r, rig_push(&r, rows, 0, "a", 1, (int64_t)run / 2), ORIEL_ERR_CALLBACK,
                     messages[run / 2]);
        assert_fails(&r, oriel_source_end(rows, 0, &r.err), ORIEL_ERR_CALLBACK, messages[run / 2]);
        assert_output(&r, "");
        rig_close(&r);
    }
}

static void a_window_in_event_time_refuses_a_row_with_no_timestamp(void **state)
{
    oriel_source described = rig_source();
    described.timing = NULL;
    oriel_stream *rows = open_with_source(2, described);
    rig_print(&r, tumbling_sums(rows, 10));
    assert_fails(&r, rig_push(&r, rows, 0, "a", 1, 1), ORIEL_ERR_CALLBACK, "timestamp");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_sources),
        cmocka_unit_test(wrong_timings_of_sources_and_streams),
        cmocka_unit_test(wrong_operators),
        cmocka_unit_test(a_null_job_or_stream_is_accepted_everywhere),
        cmocka_unit_test(wrong_pushes_change_nothing),
        cmocka_unit_test(a_push_stops_at_a_bad_row_and_the_job_goes_on),
        cmocka_unit_test(a_pull_that_gives_nonsense_fails_the_job),
        cmocka_unit_test(a_map_may_not_use_what_it_lacks_or_call_its_job),
        cmocka_unit_test(a_window_in_event_time_refuses_a_row_with_no_timestamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
