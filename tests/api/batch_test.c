/* Column layouts, bad rows and malformed batches. */
#include "api/rig.h"

static rig r;

/* Each row comes straight out again, as its key and its first value. */
static void open_echo(oriel_type type)
{
    oriel_spec *spec = oriel_spec_new(&(oriel_field){"cell", type}, 1, NULL);
    oriel_spec_key(spec, "cell");
    oriel_spec_count_windows(spec, 1, 0);
    oriel_spec_aggregate(spec, ORIEL_FIRST_VALUE, "cell", NULL);
    rig_open(&r, spec);
}

static oriel_status push_column(oriel_column column, size_t rows)
{
    return oriel_window_push(r.window, &(oriel_batch){sizeof(oriel_batch), rows, &column, 1},
                             &r.err);
}

/* The column has three cells, and `expected` echoes the last two. */
static void check_layout(oriel_type type, oriel_column column, const char *expected)
{
    open_echo(type);
    column.start = 1;
    assert_int_equal(push_column(column, 2), ORIEL_OK);
    assert_plays(&r, "", expected);
    column.validity = (const uint8_t[]){0x5};
    assert_int_equal(push_column(column, 2), ORIEL_OK);
    assert_memory_equal(r.output, "NULL NULL", 9);
    assert_string_equal(r.output + 9, strchr(expected, ';'));
    rig_close(&r);
}

#define COLUMN(layout, type, ...) ((oriel_column){(type[]){__VA_ARGS__}, ORIEL_LAYOUT_##layout})

static void numbers_are_read_in_every_layout(void **state)
{
    check_layout(ORIEL_INT64, COLUMN(INT8, int8_t, 0, -128, 1), "-128 -128; 1 1");
    check_layout(ORIEL_INT64, COLUMN(INT16, int16_t, 0, -300, 1), "-300 -300; 1 1");
    check_layout(ORIEL_INT64, COLUMN(INT32, int32_t, 0, -70000, 1), "-70000 -70000; 1 1");
    check_layout(ORIEL_TIMESTAMP, COLUMN(INT64, int64_t, 0, -5000000000, 1),
                 "-5000000000 -5000000000; 1 1");
    check_layout(ORIEL_INT64, COLUMN(UINT8, uint8_t, 0, 255, 1), "255 255; 1 1");
    check_layout(ORIEL_INT64, COLUMN(UINT16, uint16_t, 0, 65535, 1), "65535 65535; 1 1");
    check_layout(ORIEL_INT64, COLUMN(UINT32, uint32_t, 0, 4000000000, 1),
                 "4000000000 4000000000; 1 1");
    check_layout(ORIEL_BOOLEAN, COLUMN(BIT, uint8_t, 0x2), "1 1; 0 0");
    check_layout(ORIEL_DOUBLE, COLUMN(FLOAT, float, 0, 1.5F, -2), "1.5 1.5; -2 -2");
    check_layout(ORIEL_DOUBLE, COLUMN(DOUBLE, double, 0, 0.1, -2), "0.1 0.1; -2 -2");
    check_layout(ORIEL_INT64, COLUMN(VALUE, oriel_value, {0}, oriel_int64_value(7), {0}),
                 "7 7; NULL NULL");
}

static void text_is_read_in_every_layout(void **state)
{
    check_layout(ORIEL_TEXT, COLUMN(TEXT, oriel_text, {0}, {"abc", 2}, {NULL, 0}), "ab ab; '' ''");
    check_layout(ORIEL_TEXT, COLUMN(C_STRING, const char *, "", "ab", NULL), "ab ab; NULL NULL");
    check_layout(ORIEL_TEXT, (oriel_column){"xxxa\0zbcd", ORIEL_LAYOUT_CHARS, 3}, "a a; bcd bcd");
    oriel_column narrow = COLUMN(OFFSETS32, int32_t, 0, 1, 3, 4);
    oriel_column wide = COLUMN(OFFSETS64, int64_t, 0, 1, 1, 4);
    narrow.bytes = wide.bytes = "wxyz";
    check_layout(ORIEL_TEXT, narrow, "xy xy; z z");
    check_layout(ORIEL_TEXT, wide, "'' ''; xyz xyz");
    check_layout(ORIEL_TEXT, COLUMN(OFFSETS32, int32_t, 0, 0, 0, 0), "'' ''; '' ''");
}

static void cells_need_no_alignment_and_may_have_a_stride(void **state)
{
    for (size_t stride = 8; stride <= 16; stride++) {
        _Alignas(8) char bytes[64] = {0};
        memcpy(bytes + 1 + stride, &(int64_t){5}, 8);
        memcpy(bytes + 1 + 2 * stride, &(int64_t){6}, 8);
        check_layout(ORIEL_INT64, (oriel_column){bytes + 1, ORIEL_LAYOUT_INT64, 0, stride},
                     "5 5; 6 6");
    }
}

typedef struct reading {
    oriel_value key;
    int64_t time;
    int16_t value;
} reading;

/* Longer than the pieces in which the operator reads a batch. */
static void a_bad_row_is_named_and_the_rows_before_it_stand(void **state)
{
    static reading rows[2500];
    const size_t places[] = {0, 1, 1023, 1024, 2499};
    for (size_t run = 0; run < 2 * COUNT_OF(places) * 3; run++) {
        size_t bad = places[run / 2 % COUNT_OF(places)];
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            rows[i] = (reading){oriel_text_value("a", 1), 0, 1};
        }
        /* The last row is bad in the other way, and the first bad row must win. */
        rows[run % 2 == 0 ? bad : COUNT_OF(rows) - 1].key = oriel_int64_value(1);
        rows[run % 2 == 0 ? COUNT_OF(rows) - 1 : bad].time = ORIEL_TIME_MAX;
        const oriel_column columns[] = {ORIEL_MEMBER(rows, key, VALUE),
                                        ORIEL_MEMBER(rows, time, INT64),
                                        ORIEL_MEMBER(rows, value, INT16)};
        const oriel_watermark marks[] = {{bad, 3}, {bad + 1, 100}};
        const oriel_batch batch = {sizeof batch, COUNT_OF(rows), columns, 3, marks, 2};
        rig_open(&r, spec_for_strategy(strategies[run / 2 / COUNT_OF(places)]));
        assert_fails(&r, oriel_window_push(r.window, &batch, &r.err), ORIEL_ERR_BAD_ROW,
                     run % 2 == 0 || bad == 2499 ? "column 'key' needs a value of type text"
                                                 : "does not fit in 64 bits");
        assert_int_equal(r.err.row, bad);
        assert_int_equal(rig_stats(&r).rows, bad);
        assert_int_equal(rig_stats(&r).watermark_ms, 3);
        assert_int_equal(rig_push(&r, "a", 0, 7 - (int64_t)bad), ORIEL_OK);
        assert_plays(&r, "end", "a 0 10 7");
        rig_close(&r);
    }
}

static void a_row_needs_a_time_and_a_gap(void **state)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_dynamic_sessions(spec, "value");
    list_values(spec);
    rig_open(&r, spec);
    oriel_value row[COLUMN_COUNT] = {0};
    assert_fails(&r, oriel_window_push_row(r.window, row, &r.err), ORIEL_ERR_BAD_ROW,
                 "column 'time' has no time");
    row[TIME] = oriel_int64_value(1);
    assert_fails(&r, oriel_window_push_row(r.window, row, &r.err), ORIEL_ERR_BAD_ROW,
                 "column 'value' has no session gap");
    assert_fails(&r, rig_push(&r, "a", 1, 0), ORIEL_ERR_BAD_ROW, "a session gap of 0 ms");
    assert_fails(&r, rig_push(&r, "a", 1, INT64_MAX), ORIEL_ERR_BAD_ROW, "does not fit");
    assert_int_equal(oriel_window_push_row(r.window, NULL, NULL), ORIEL_ERR_BAD_ROW);
    assert_plays(&r, "a 1 5; end", "a 1 6 5");
    rig_close(&r);
}

static void offsets_that_fall_make_a_bad_row(void **state)
{
    open_echo(ORIEL_TEXT);
    oriel_column column = COLUMN(OFFSETS32, int32_t, 0, 2, 1);
    column.bytes = "ab";
    assert_fails(&r, push_column(column, 2), ORIEL_ERR_BAD_ROW,
                 "column 'cell' has offsets that are negative or fall");
    assert_int_equal(r.err.row, 1);
    assert_plays(&r, "", "ab ab");
    const oriel_batch batch = {sizeof batch, 2, &column, 1};
    assert_int_equal(oriel_batch_value(&batch, 0, 1).type, ORIEL_NULL);
    rig_close(&r);
}

static void a_malformed_batch_changes_nothing(void **state)
{
    open_echo(ORIEL_INT64);
    const int64_t cells[] = {1, 2};
    const struct {
        oriel_column column;
        const char *message;
    } cases[] = {
        {{cells, 0}, "column 'cell' has no known layout"},
        {{cells, 17}, "has no known layout"},
        {{cells, ORIEL_LAYOUT_DOUBLE}, "has a layout for another type"},
        {{NULL, ORIEL_LAYOUT_INT64}, "has no cells"},
        {{cells, ORIEL_LAYOUT_INT32, 8}, "has cells of another width"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(&r, push_column(cases[i].column, 2), ORIEL_ERR_INVALID, cases[i].message);
    }
    const oriel_column good = {cells, ORIEL_LAYOUT_INT64};
    oriel_batch batch = {sizeof batch, 2, &good, 1, (oriel_watermark[]){{2, 5}, {1, 6}}, 2};
    assert_fails(&r, oriel_window_push(r.window, &batch, &r.err), ORIEL_ERR_INVALID,
                 "watermark 1 is before row 1; expected 2 to 2");
    batch.columns = NULL;
    assert_fails(&r, oriel_window_push(r.window, &batch, &r.err), ORIEL_ERR_INVALID,
                 "the batch has 0 columns, and the schema 1");
    assert_int_equal(oriel_batch_value(&batch, 0, 0).type, ORIEL_NULL);
    assert_int_equal(push_column(good, 2), ORIEL_OK);
    assert_plays(&r, "", "1 1; 2 2");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_in_every_layout),
        cmocka_unit_test(text_is_read_in_every_layout),
        cmocka_unit_test(cells_need_no_alignment_and_may_have_a_stride),
        cmocka_unit_test(a_bad_row_is_named_and_the_rows_before_it_stand),
        cmocka_unit_test(a_row_needs_a_time_and_a_gap),
        cmocka_unit_test(offsets_that_fall_make_a_bad_row),
        cmocka_unit_test(a_malformed_batch_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
