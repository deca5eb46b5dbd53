/* <oriel/sql.h>, through the shared library. */
#include <inttypes.h>
#include <stdio.h>

#include <oriel/sql.h>

#include "support/scratch.h"

typedef struct transcript {
    char text[2000];
    size_t row_count;
    size_t most_rows; /* after which on_rows refuses; 0 for no limit */
} transcript;

#define say(t, ...) \
    (void)snprintf((t)->text + strlen((t)->text), sizeof(t)->text - strlen((t)->text), __VA_ARGS__)

static oriel_status on_columns(void *user, const oriel_sql_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        say((transcript *)user, "%s %s %u;", columns[i].name, columns[i].sql_type, columns[i].type);
    }
    return ORIEL_OK;
}

static oriel_status on_rows(void *user, const oriel_batch *rows)
{
    transcript *t = user;
    for (size_t cell = 0; cell < rows->row_count * rows->column_count; cell++) {
        const oriel_value value =
            oriel_batch_value(rows, cell % rows->column_count, cell / rows->column_count);
        if (value.type == ORIEL_INT64) {
            say(t, " %" PRId64, value.integer);
        } else if (value.type == ORIEL_DOUBLE) {
            say(t, " %g", value.real);
        } else if (value.type == ORIEL_TEXT) {
            say(t, " '%.*s'", (int)value.text.length, value.text.bytes);
        } else {
            say(t, " NULL");
        }
    }
    t->row_count += rows->row_count;
    return t->most_rows != 0 && t->row_count >= t->most_rows ? ORIEL_ERR_IO : ORIEL_OK;
}

static void on_end(void *user, const oriel_sql_stats *stats)
{
    say((transcript *)user, " [%" PRId64 " read, %" PRId64 " results, %" PRId64 " late]",
        stats->rows, stats->results, stats->late_rows);
}

static void on_warning(void *user, const char *message)
{
    say((transcript *)user, " warning: %s", message);
}

static oriel_status run(const char *script, size_t threads, transcript *t, oriel_error *err)
{
    const oriel_sql_options options = {sizeof options,
                                       "test",
                                       threads,
                                       .on_columns = on_columns,
                                       .on_rows = on_rows,
                                       .on_end = on_end,
                                       .on_warning = on_warning,
                                       .user = t};
    return oriel_sql_run(script, strlen(script), &options, err);
}

static void each_type_comes_as_the_header_says(void **state)
{
    (void)state;
    transcript t = {0};
    assert_int_equal(run("SET 'table.local-time-zone' = 'Asia/Tokyo';"
                         "SELECT 1 AS i, CAST(0.5 AS FLOAT) AS f, 1.50 AS d, TRUE AS b,"
                         "TO_TIMESTAMP_LTZ(7, 3) AS t, DATE '2026-01-31' AS y, ARRAY[1] AS a,"
                         "CAST(NULL AS STRING) AS s",
                         0, &t, NULL),
                     ORIEL_OK);
    assert_string_equal(t.text,
                        "i INT 1;f FLOAT 2;d DECIMAL(3, 2) 3;b BOOLEAN 4;t TIMESTAMP_LTZ(3) 5;"
                        "y DATE 3;a ARRAY<INT> 3;s STRING 3;"
                        " 1 0.5 '1.50' 1 7 '2026-01-31' '[1]' NULL [1 read, 1 results, 0 late]");
}

#define COUNTING                                                                               \
    "CREATE TABLE t (n INT, ts AS TO_TIMESTAMP_LTZ(MOD(n, 5000), 3), WATERMARK FOR ts AS ts) " \
    "WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', "    \
    "'fields.n.end' = '5009', 'rows-per-second' = '1000000000');"

static void windows_give_results_counts_and_warnings(void **state)
{
    (void)state;
    for (size_t threads = 1; threads <= 3; threads++) {
        transcript t = {0};
        assert_int_equal(run(COUNTING "SELECT MAX(n) AS m, SUM(CAST(1 AS TINYINT)) AS s FROM t "
                                      "GROUP BY TUMBLE(ts, INTERVAL '3' SECOND)",
                             threads, &t, NULL),
                         ORIEL_OK);
        assert_contains(t.text, "m INT 1;s TINYINT 1; 2999 -72 4999 -48 warning: test: a sum here "
                                "overflowed TINYINT in 2 results");
        assert_contains(t.text, "[5010 read, 2 results, 10 late]");
    }
}

static void explain_is_one_row_of_text(void **state)
{
    (void)state;
    transcript t = {0};
    assert_int_equal(run("EXPLAIN SELECT 1 AS n", 1, &t, NULL), ORIEL_OK);
    assert_string_equal(t.text, "plan STRING 3; 'Select n INT\n  One row\n'");
}

static void a_callback_stops_the_script(void **state)
{
    (void)state;
    transcript t = {.most_rows = 1};
    oriel_error err;
    assert_int_equal(run("SELECT 1 AS a; SELECT 2 AS b", 2, &t, &err), ORIEL_ERR_CALLBACK);
    assert_string_equal(err.message, "on_rows stopped the script, with status 7");
    assert_string_equal(t.text, "a INT 1; 1");
}

static bool has_had_rows(void *user)
{
    return ((const transcript *)user)->row_count > 0;
}

static void a_script_of_short_jobs_stops_between_them(void **state)
{
    (void)state;
    const char *script = "SELECT 1; SELECT 2";
    transcript heard = {0};
    const oriel_sql_options options = {sizeof options, .on_rows = on_rows,
                                       .should_stop = has_had_rows, .user = &heard};
    assert_int_equal(oriel_sql_run(script, strlen(script), &options, NULL), ORIEL_OK);
    assert_string_equal(heard.text, " 1");
}

static void a_script_with_no_end_stops_when_asked_and_resumes(void **state)
{
    (void)state;
    const char *script =
        "CREATE TABLE t (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1', "
        "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '1000000');"
        "SELECT n FROM t; SELECT 'later' AS s";
    scratch folder = scratch_open();
    transcript heard = {0};
    const oriel_sql_options options = {
        sizeof options,   .checkpoint_folder = folder.path, .on_rows = on_rows,
        .on_end = on_end, .should_stop = has_had_rows,      .user = &heard};
    assert_int_equal(oriel_sql_run(script, strlen(script), &options, NULL), ORIEL_OK);
    const size_t first_count = heard.row_count;
    heard.row_count = 0;
    assert_int_equal(oriel_sql_run(script, strlen(script), &options, NULL), ORIEL_OK);
    assert_true(first_count > 0 && heard.row_count > 0);

    transcript each_once = {0};
    for (size_t n = 1; n <= first_count + heard.row_count; n++) {
        say(&each_once, " %zu", n);
    }
    assert_string_equal(heard.text, each_once.text);
    scratch_remove(&folder);
}

static void mistakes_run_nothing(void **state)
{
    (void)state;
    transcript t = {0};
    oriel_error err;
    assert_int_equal(run("SELECT 1;\nSELECT x", 1, &t, &err), ORIEL_ERR_INVALID);
    assert_contains(err.message, "test:2: there is no column 'x'");
    assert_int_equal(run("SELECT 1", 257, &t, &err), ORIEL_ERR_INVALID);
    assert_string_equal(t.text, "");
    assert_int_equal(oriel_sql_run(NULL, 0, NULL, NULL), ORIEL_ERR_INVALID);
    assert_int_equal(oriel_sql_run("SELECT 1", 8, &(oriel_sql_options){0}, NULL),
                     ORIEL_ERR_INVALID);
}

static void the_script_needs_no_terminator_and_the_options_may_be_absent(void **state)
{
    (void)state;
    assert_int_equal(oriel_sql_run("SELECT 1 +", strlen("SELECT 1"), NULL, NULL), ORIEL_OK);
}

static void a_script_resumes_from_its_folder(void **state)
{
    scratch folder = scratch_open();
    const char *script = "SELECT 1 AS a; SELECT 2 AS b";
    transcript heard = {.most_rows = 2};
    oriel_sql_options options = {sizeof options, .user = &heard, .on_rows = on_rows,
                                 .checkpoint_folder = folder.path};
    oriel_error err;
    assert_int_equal(oriel_sql_run(script, strlen(script), &options, &err), ORIEL_ERR_CALLBACK);
    heard.most_rows = 0;
    for (int run = 0; run < 2; run++) {
        assert_int_equal(oriel_sql_run(script, strlen(script), &options, &err), ORIEL_OK);
        assert_string_equal(heard.text, " 1 2 2");
    }
    assert_int_equal(oriel_sql_run(script, 8, &options, &err), ORIEL_ERR_SNAPSHOT);
    assert_contains(err.message, "the job has changed");
    scratch_remove(&folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_resumes_from_its_folder),
        cmocka_unit_test(each_type_comes_as_the_header_says),
        cmocka_unit_test(windows_give_results_counts_and_warnings),
        cmocka_unit_test(explain_is_one_row_of_text),
        cmocka_unit_test(a_callback_stops_the_script),
        cmocka_unit_test(a_script_of_short_jobs_stops_between_them),
        cmocka_unit_test(a_script_with_no_end_stops_when_asked_and_resumes),
        cmocka_unit_test(mistakes_run_nothing),
        cmocka_unit_test(the_script_needs_no_terminator_and_the_options_may_be_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
