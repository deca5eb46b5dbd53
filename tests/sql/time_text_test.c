/* The functions of times and text: what the recordings of Flink cannot show. */
#include <stdlib.h>

#include "io/calendar.h"
#include "sql/expression/function.h"
#include "sql/typed_table.h"

enum {
    ROWS = 200,
    SEEDS = 12,
};

/* ---- Shortcuts ---- */

static void check_shortcut(typed_table *table, const char *text, uint64_t seed)
{
    const expression *fast = table_bind(table, text);
    assert_true(fast != NULL && fast->callee->batch != NULL);
    function plain = *fast->callee;
    plain.batch = NULL;
    expression *slow = ori_expression_copy(&table->store, fast);
    assert_non_null(slow);
    slow->callee = &plain;

    const expression *const roots[] = {fast, slow};
    evaluator *machines[2];
    vector results[2];
    oriel_status statuses[2];
    for (size_t k = 0; k < 2; k++) {
        assert_int_equal(ori_evaluator_new(&roots[k], 1, &machines[k], NULL), ORIEL_OK);
        statuses[k] = table_evaluate(table, machines[k], 0, ROWS, &results[k]);
    }
    bool agree = statuses[0] == statuses[1];
    for (size_t row = 0; agree && statuses[0] == ORIEL_OK && row < ROWS; row++) {
        const oriel_value a = ori_vector_value(&results[0], row);
        const oriel_value b = ori_vector_value(&results[1], row);
        agree = a.type == b.type && a.integer == b.integer;
    }
    ori_evaluator_free(machines[0]);
    ori_evaluator_free(machines[1]);
    if (!agree) {
        fail_msg("seed %d: %s", (int)seed, text);
    }
}

static void add_integers(typed_table *table, dice *d, const char *name, const char *type,
                         int64_t centre, int64_t reach)
{
    typed_column *column = table_add_column(table, name, type);
    for (size_t row = 0; row < ROWS; row++) {
        const oriel_value value = oriel_int64_value(centre + dice_between(d, -reach, reach));
        table_append(table, column, dice_chance(d, 10) ? (oriel_value){0} : value);
    }
}

static void shortcuts_for_times_give_what_rows_give(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "ts + INTERVAL '5' MINUTE",     "lt - INTERVAL '1' SECOND * n", "us - INTERVAL '1' DAY * n",
        "CAST(ts AS TIMESTAMP_LTZ(3))", "CAST(lt AS TIMESTAMP(3))",     "CAST(lt AS TIMESTAMP(6))",
        "CAST(ts AS TIMESTAMP_LTZ(9))", "TRY_CAST(ts AS TIMESTAMP(9))", "TO_TIMESTAMP_LTZ(n, 3)",
        "TO_TIMESTAMP_LTZ(n, 0)",       "TO_TIMESTAMP_LTZ(n)",
    };
    static const char *const zones[] = {"UTC", "America/New_York", "+05:30"};
    static const int64_t reaches[] = {2 * HOUR_MS, 400 * DAY_MS, INT64_C(1) << 49,
                                      INT64_C(1) << 61};
    const int64_t clocks_go_back_ms = INT64_C(1730613600000);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        dice d = {seed};
        typed_table table = {0};
        const int64_t reach = reaches[seed % ORI_COUNT(reaches)];
        assert_int_equal(ori_time_zone_find(zones[seed % ORI_COUNT(zones)], &table.zone, NULL),
                         ORIEL_OK);
        add_integers(&table, &d, "ts", "TIMESTAMP(3)", clocks_go_back_ms - 4 * HOUR_MS, reach);
        add_integers(&table, &d, "lt", "TIMESTAMP_LTZ(3)", clocks_go_back_ms, reach);
        add_integers(&table, &d, "us", "TIMESTAMP(6)", clocks_go_back_ms * 1000, reach);
        add_integers(&table, &d, "n", "BIGINT", 0, reach);
        for (size_t i = 0; i < ORI_COUNT(texts); i++) {
            check_shortcut(&table, texts[i], seed);
        }
        table_clear(&table);
    }
}

static oriel_value random_text(dice *d, pool *store, const char *const *pieces, size_t piece_count,
                               int64_t most)
{
    char *text = ori_pool_alloc(store, 512);
    assert_non_null(text);
    char *end = text;
    for (int64_t left = dice_between(d, 0, most); left > 0; left--) {
        end = stpcpy(end, pieces[dice_next(d) % piece_count]);
    }
    return oriel_text_value(text, (size_t)(end - text));
}

static void the_shortcut_for_like_gives_what_rows_give(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a", "b", "é", "\\", "%", "%", "%"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        dice d = {seed};
        typed_table table = {0};
        typed_column *column = table_add_column(&table, "s", "STRING");
        for (size_t row = 0; row < ROWS; row++) {
            table_append(&table, column, random_text(&d, &table.store, pieces, 5, 6));
        }
        for (int i = 0; i < 50; i++) {
            char text[64];
            (void)snprintf(text, sizeof text, "s LIKE '%s'",
                           random_text(&d, &table.store, pieces, ORI_COUNT(pieces), 6).text.bytes);
            check_shortcut(&table, text, seed);
        }
        table_clear(&table);
    }
}

/* ---- Refusals ---- */

static oriel_status evaluate(typed_table *table, const char *text, size_t row, oriel_value *value)
{
    const expression *root = table_bind(table, text);
    assert_non_null(root);
    evaluator *machine;
    assert_int_equal(ori_evaluator_new(&root, 1, &machine, NULL), ORIEL_OK);
    vector result;
    const oriel_status status = table_evaluate(table, machine, row, 1, &result);
    *value = status == ORIEL_OK ? ori_vector_value(&result, 0) : (oriel_value){0};
    ori_evaluator_free(machine);
    return status;
}

static void mistakes_have_a_caret_and_a_fix(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"INTERVAL '150' SECOND", "write SECOND(3)\n  INTERVAL '150' SECOND\n           ^"},
        {"INTERVAL '1:2' DAY TO MINUTE", "such as '1 23:59'"},
        {"INTERVAL '10' MILLISECOND", "'0.5' SECOND"},
        {"DATE '2026-02-30'", "a date that exists"},
        {"TIMESTAMP '2300-01-01 00:00:00.123456789'", "between 1677 and 2262"},
        {"ts - ts", "TIMESTAMPDIFF"},
        {"ts + 5", "INTERVAL '5' MINUTE"},
        {"CAST(5 AS TIMESTAMP(3))", "TO_TIMESTAMP_LTZ"},
        {"TO_TIMESTAMP_LTZ(5, 6)", "0 for seconds or 3 for milliseconds"},
        {"EXTRACT(DAYS FROM ts)", "in the singular"},
        {"DATE_FORMAT(ts, 'yyyy-MM-ddTHH')", "put it in quotes: ''T''"},
        {"DATE_FORMAT(ts, 'HH XXX')", "X needs a zone"},
        {"FROM_UNIXTIME(5, 'HH z')", "does not support the pattern letter z"},
        {"REGEXP(s, '[a-z&&[x]]')", "does not support && in a class"},
        {"REGEXP(s, '(?<=a+)b')", "a look-behind of varying length"},
        {"JSON_VALUE(s, '$.a[*]')", "only paths of names and indexes"},
        {"JSON_QUERY(s, '$..a')", "only paths of names and indexes"},
        {"UPPER(ts)", "CAST(... AS STRING)"},
    };
    typed_table table = {0};
    (void)table_add_column(&table, "ts", "TIMESTAMP(3)");
    (void)table_add_column(&table, "s", "STRING");
    for (size_t i = 0; i < ORI_COUNT(mistakes); i++) {
        assert_null(table_bind(&table, mistakes[i][0]));
        assert_contains(table.err.message, mistakes[i][1]);
    }
    table_clear(&table);
}

static void runaway_work_is_a_bad_row(void **state)
{
    (void)state;
    static const char *const failures[][2] = {
        {"REGEXP(REPEAT(s, 60) || '!', '(a+)+$')", "the pattern '(a+)+$' backtracks too much"},
        /* No one position of these takes long. */
        {"REGEXP(REPEAT(REPEAT(s, 15) || '!', 5000), '(a+)+$')", "backtracks too much"},
        {"REGEXP_COUNT(REPEAT(REPEAT(s, 15) || '!', 5000), '(a+)+$|!')", "backtracks too much"},
        {"REGEXP(REPEAT(s, 500000), '(?=a*+[bc])')", "backtracks too much"},
        {"REPEAT(s, 2000000000)", "longer than 1 MiB"},
        {"LPAD(s, 2000000000, s)", "longer than 1,048,576 characters"},
        {"REPLACE(REPEAT(s, 100), s, REPEAT(s, 1000000))", "longer than 64 MiB"},
        {"JSON_VALUE(REPEAT('[', 300) || s, '$')", "nested more than 256 deep"},
    };
    typed_table table = {0};
    table_append(&table, table_add_column(&table, "s", "STRING"), oriel_text_value("a", 1));
    oriel_value value;
    for (size_t i = 0; i < ORI_COUNT(failures); i++) {
        assert_int_equal(evaluate(&table, failures[i][0], 0, &value), ORIEL_ERR_BAD_ROW);
        assert_contains(table.err.message, failures[i][1]);
    }
    assert_int_equal(evaluate(&table, "REGEXP_COUNT(REPEAT(s || 'b ', 100000), '\\w+')", 0, &value),
                     ORIEL_OK);
    assert_int_equal(value.integer, 100000);
    table_clear(&table);
}

/* For the sanitizers: any text, as a value or as a pattern, gives a result or a bad row. */
static void odd_arguments_do_no_harm(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "a",  "1",   "2024", "99999999999", "-", ":",  " ",    ".",    "é",     "\xff", "\x80",
        "\\", "\\p", "\\u",  "[",           "]", "{",  "}",    "(",    "(?",    ")",    "*",
        "'",  "\"",  "%",    "$",           ",", "yy", "MMMM", "ddHH", "SSS",   "X",    "s",
        "d",  "f",   "e",    "http://",     "@", "_",  "=",    "true", "\"a\":"};
    static const char *const texts[] = {
        "TO_TIMESTAMP(a, b)",
        "TO_DATE(a, b)",
        "UNIX_TIMESTAMP(a, b)",
        "FROM_UNIXTIME(n, b)",
        "DATE_FORMAT(ts, b)",
        "CONVERT_TZ(CAST(ts AS STRING), 'UTC', 'Asia/Tokyo')",
        "TRY_CAST(a AS TIME)",
        "TO_DATE(a)",
        "CEIL(ts TO MILLENNIUM)",
        "WEEK(TIMESTAMPADD(MONTH, n, ts))",
        "TIMESTAMPDIFF(MONTH, ts, CAST(TIMESTAMPADD(DAY, n, CAST(ts AS DATE)) AS TIMESTAMP(3)))",
        "REGEXP_REPLACE(a, b, a)",
        "STR_TO_MAP(a, b, b)",
        "a SIMILAR TO b ESCAPE '\\'",
        "a LIKE b",
        "JSON_QUERY(a, b WITH WRAPPER)",
        "JSON_ARRAY(JSON(a), b, ts)",
        "JSON_UNQUOTE(a)",
        "PRINTF(b, a, n, CAST(n AS DOUBLE))",
        "PARSE_URL(a, 'QUERY', b)",
        "URL_DECODE(a) || FROM_BASE64(b)",
        "TRIM(b FROM UPPER(LOWER(a)))",
        "OVERLAY(REVERSE(a) PLACING b FROM 2 FOR n)",
        "TRANSLATE(a, b, a)",
        "INSTR(a, b, -1, 2)",
        "SPLIT(a, b)",
    };
    dice d = {1};
    typed_table table = {0};
    add_integers(&table, &d, "n", "BIGINT", 0, INT64_MAX / 2);
    add_integers(&table, &d, "ts", "TIMESTAMP(3)", 0, INT64_MAX / 2);
    typed_column *columns[] = {table_add_column(&table, "a", "STRING"),
                               table_add_column(&table, "b", "STRING")};
    for (size_t i = 0; i < ORI_COUNT(columns) * ROWS; i++) {
        table_append(&table, columns[i % 2],
                     random_text(&d, &table.store, pieces, ORI_COUNT(pieces), 5));
    }
    for (size_t i = 0; i < ORI_COUNT(texts) * ROWS; i++) {
        oriel_value value;
        const oriel_status status = evaluate(&table, texts[i / ROWS], i % ROWS, &value);
        assert_true(status == ORIEL_OK || status == ORIEL_ERR_BAD_ROW);
    }
    table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_for_times_give_what_rows_give),
        cmocka_unit_test(the_shortcut_for_like_gives_what_rows_give),
        cmocka_unit_test(mistakes_have_a_caret_and_a_fix),
        cmocka_unit_test(runaway_work_is_a_bad_row),
        cmocka_unit_test(odd_arguments_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
