#include <math.h>

#include "io/writer.h"
#include "support.h"

/* Writes the chunks with a flush after each, and returns the text. */
static buffer write_chunks(output_format format, const oriel_field *fields, size_t field_count,
                           const chunk *chunks, size_t chunk_count)
{
    file_name name = make_file(BYTES("to be overwritten"));
    output_file *file;
    writer *results;
    assert_int_equal(ori_output_file_open(name.path, &file, NULL), ORIEL_OK);
    assert_int_equal(ori_writer_new(file, format, fields, field_count, &results, NULL), ORIEL_OK);
    for (size_t i = 0; i < chunk_count; i++) {
        assert_int_equal(ori_writer_write(results, &chunks[i], NULL), ORIEL_OK);
        assert_int_equal(ori_writer_flush(results, NULL), ORIEL_OK);
    }
    assert_int_equal(ori_writer_finish(results, NULL), ORIEL_OK);
    assert_int_equal(ori_output_file_close(file, NULL), ORIEL_OK);
    ori_writer_free(results);
    ori_output_file_free(file);
    return take_file(name.path);
}

static void check_every_type(output_format format, size_t row_count, const char *expected)
{
    const oriel_field fields[] = {{"k,\"", ORIEL_TEXT}, {"at", ORIEL_TIMESTAMP}, {"n", ORIEL_INT64},
                                  {"x", ORIEL_DOUBLE},  {"ok", ORIEL_BOOLEAN},   {"any", TYPE_ANY}};
    const uint8_t nulls[] = {0, 0, 0, 1};
    const oriel_text texts[] = {BYTES("\xe6\x97\xa5"
                                      "e\xcc\x81"),
                                BYTES(""), BYTES("\"\n\x1b\xff"), BYTES("")};
    const oriel_value values[] = {
        oriel_int64_value(1), oriel_double_value(2), oriel_text_value("a,b", 3), {0}};
    const vector columns[] = {
        {ORIEL_TEXT, .texts = texts, .nulls = nulls},
        {ORIEL_INT64, .integers = (int64_t[]){0, 1598, -1, 0}, .nulls = nulls},
        {ORIEL_INT64, .integers = (int64_t[]){7, -12, 0, 0}, .nulls = nulls},
        {ORIEL_DOUBLE, .reals = (double[]){1e10, NAN, 0.5, 0}, .nulls = nulls},
        {ORIEL_INT64, .integers = (int64_t[]){1, 0, 1, 0}, .nulls = nulls},
        {TYPE_ANY, .values = values},
    };
    const chunk rows = {.row_count = row_count, .columns = columns, .column_count = 6};
    buffer text = write_chunks(format, fields, 6, &rows, 1);
    assert_string_equal(text.bytes, expected);
    free(text.bytes);
}

static void writes_csv(void **state)
{
    check_every_type(OUTPUT_CSV, 0, "\"k,\"\"\",at,n,x,ok,any\n");
    check_every_type(OUTPUT_CSV, 4,
                     "\"k,\"\"\",at,n,x,ok,any\n"
                     "\xe6\x97\xa5"
                     "e\xcc\x81,1970-01-01 00:00:00.000,7,1.0E10,true,1\n"
                     "\"\",1970-01-01 00:00:01.598,-12,NaN,false,2.0\n"
                     "\"\"\"\n\x1b\xff\",1969-12-31 23:59:59.999,0,0.5,true,\"a,b\"\n"
                     ",,,,,\n");
}

static void writes_json_lines(void **state)
{
    check_every_type(OUTPUT_JSONL, 0, "");
    check_every_type(
        OUTPUT_JSONL, 4,
        "{\"k,\\\"\":\"\xe6\x97\xa5"
        "e\xcc\x81\",\"at\":\"1970-01-01 "
        "00:00:00.000\",\"n\":7,\"x\":1.0E10,\"ok\":true,\"any\":1}\n"
        "{\"k,\\\"\":\"\",\"at\":\"1970-01-01 "
        "00:00:01.598\",\"n\":-12,\"x\":\"NaN\",\"ok\":false,\"any\":2.0}\n"
        "{\"k,\\\"\":\"\\\"\\n\\u001b\\ufffd\",\"at\":\"1969-12-31 "
        "23:59:59.999\",\"n\":0,\"x\":0.5,\"ok\":true,\"any\":\"a,b\"}\n"
        "{\"k,\\\"\":null,\"at\":null,\"n\":null,\"x\":null,\"ok\":null,\"any\":null}\n");
}

static void aligns_a_table_by_display_width(void **state)
{
    check_every_type(OUTPUT_TABLE, 0, "k,\"  at  n  x  ok  any\n---  --  -  -  --  ---\n");
    check_every_type(OUTPUT_TABLE, 4,
                     "k,\"          at                         n       x  ok     any\n"
                     "-----------  -----------------------  ---  ------  -----  ---\n"
                     "\xe6\x97\xa5"
                     "e\xcc\x81          1970-01-01 00:00:00.000    7  1.0E10  true   1\n"
                     "             1970-01-01 00:00:01.598  -12     NaN  false  2.0\n"
                     "\"\\n\\x1b\\xff  1969-12-31 23:59:59.999    0     0.5  true   a,b\n"
                     "\n");
}

static void a_table_repeats_its_heading_when_it_widens(void **state)
{
    /* The last has a C1 control and a right-to-left override. */
    static const char hostile[] = {'\xc2', '\x9b', '\xe2', '\x80', '\xae'};
    const oriel_text texts[] = {BYTES("ab"), BYTES("c"), {hostile, sizeof hostile}};
    vector columns[3];
    chunk chunks[3];
    for (size_t i = 0; i < 3; i++) {
        columns[i] = (vector){ORIEL_TEXT, .texts = &texts[i]};
        chunks[i] = (chunk){.row_count = 1, .columns = &columns[i], .column_count = 1};
    }
    buffer text = write_chunks(OUTPUT_TABLE, &(oriel_field){"k", ORIEL_TEXT}, 1, chunks, 3);
    assert_string_equal(text.bytes, "k\n--\nab\nc\n\nk\n--------------\n\\u{9b}\\u{202e}\n");
    free(text.bytes);
}

enum {
    ROWS = 200,
    CELL_SIZE = 64,
};

static void check_round_trip(output_format format, uint64_t seed)
{
    static const char *const pieces[] = {"a",  "b",  "c",  ",",    "\"",
                                         "\\", "\n", "\r", "\x01", "\xc3\xa9"};
    static char cells[ROWS][CELL_SIZE];
    dice d = {seed};
    oriel_text texts[ROWS];
    int64_t times[ROWS];
    buffer expected = {0};
    int line = format == OUTPUT_CSV ? 2 : 1;
    for (size_t row = 0; row < ROWS; row++) {
        memset(cells[row], '"', CELL_SIZE);
        char *end = cells[row];
        for (int64_t left = dice_between(&d, 1, 24); left > 0; left--) {
            end = stpcpy(end, dice_chance(&d, 90) ? "x" : PICK(&d, pieces));
        }
        texts[row] = ori_text_between(cells[row], end);
        times[row] = row > 0 && dice_chance(&d, 30) ? times[row - 1]
                                                    : dice_between(&d, -200000000, 200000000);
        add(&expected, "%d: '%s' %d\n", line, cells[row], (int)times[row]);
        line += 1 + (format == OUTPUT_CSV ? (int)ori_count_line_feeds(texts[row]) : 0);
    }
    const oriel_field fields[] = {{"k", ORIEL_TEXT}, {"t", ORIEL_TIMESTAMP}};
    const vector columns[] = {{ORIEL_TEXT, seed % 2 == 0, .texts = texts},
                              {ORIEL_INT64, .integers = times}};
    buffer text = write_chunks(format, fields, 2, &(chunk){ROWS, columns, 2}, 1);
    reading how = {.options.format = format == OUTPUT_CSV ? INPUT_CSV : INPUT_JSONL,
                   .requests = {{"k", CONVERT_TEXT}, {"t", CONVERT_TIME}}};
    buffer actual = read_as_file(&how, contents(&text));
    assert_same_rows(&expected, &actual, seed);
    free(actual.bytes);
    free(expected.bytes);
    free(text.bytes);
}

static void what_is_written_reads_back(void **state)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        check_round_trip(OUTPUT_CSV, seed);
        check_round_trip(OUTPUT_JSONL, seed);
    }
}

static void any_bytes_give_valid_json_and_a_harmless_table(void **state)
{
    static char bytes[CHUNK_ROWS][8];
    static oriel_text texts[CHUNK_ROWS];
    dice d = {1};
    for (size_t row = 0; row < CHUNK_ROWS; row++) {
        for (size_t i = 0; i < sizeof bytes[row]; i++) {
            bytes[row][i] = (char)dice_next(&d);
        }
        texts[row] = (oriel_text){bytes[row], sizeof bytes[row]};
    }
    const oriel_field field = {"k", ORIEL_TEXT};
    const chunk rows = {CHUNK_ROWS, &(vector){ORIEL_TEXT, .texts = texts}, 1};
    buffer json = write_chunks(OUTPUT_JSONL, &field, 1, &rows, 1);
    buffer transcript = read_as_file(&(reading){.options.format = INPUT_JSONL}, contents(&json));
    assert_null(strstr(transcript.bytes, "bad"));
    assert_int_equal(ori_count_line_feeds(contents(&transcript)), CHUNK_ROWS);

    buffer table = write_chunks(OUTPUT_TABLE, &field, 1, &rows, 1);
    assert_int_equal(ori_count_line_feeds(contents(&table)), CHUNK_ROWS + 2);
    for (size_t i = 0; i < table.length; i++) {
        assert_true((unsigned char)table.bytes[i] >= ' ' || table.bytes[i] == '\n');
    }
    free(table.bytes);
    free(transcript.bytes);
    free(json.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_csv),
        cmocka_unit_test(writes_json_lines),
        cmocka_unit_test(aligns_a_table_by_display_width),
        cmocka_unit_test(a_table_repeats_its_heading_when_it_widens),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(any_bytes_give_valid_json_and_a_harmless_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
