/* Flink's JSON, however the input is cut. The scripts in tests/sql hold its rules to recordings. */
#include "support.h"

#define STRING_TYPE                             \
    {                                           \
        ORIEL_TEXT, .precision = LONGEST_STRING \
    }

static const data_field INNER[] = {{"x", {.kind = TYPE_INT}}, {"y", {.kind = TYPE_INT}}};
static const data_field FIELDS[] = {
    {"n", {.kind = ORIEL_INT64}},
    {"s", STRING_TYPE},
    {"r", {TYPE_ROW, .part_count = 2, .parts = INNER}},
    {"r.x", {.kind = TYPE_INT}},
    {"t", {ORIEL_TIMESTAMP, .precision = 3}},
};
static const size_t PATHS[][2] = {{0}, {1}, {2, 0}, {3}, {4}};

static flink_format format_of(bool ignores_errors)
{
    return (flink_format){true, .row = {TYPE_ROW, .part_count = ORI_COUNT(FIELDS), .parts = FIELDS},
                          .ignores_errors = ignores_errors};
}

static reading all_of(const flink_format *format)
{
    reading how = {.options = {.flink = format}};
    for (size_t i = 0; i < ORI_COUNT(PATHS); i++) {
        how.requests[i] =
            (column_request){"", CONVERT_DECLARED, .path = {PATHS[i], i == 2 ? 2 : 1}};
    }
    return how;
}

static void a_dot_in_a_name_is_no_step(void **state)
{
    (void)state;
    const flink_format format = format_of(false);
    const reading how = all_of(&format);
    check_reading(&how, BYTES("{\"r\":{\"x\":1}}\n{\"r.x\":2}\n{\"r\":null}\n{\"r\":{\"x\":3}}"),
                  "1: null null 1 null null\n2: null null null 2 null\n"
                  "3: null null null null null\n4: null null 3 null null\n");
}

static void bad_rows_say_what_to_change(void **state)
{
    (void)state;
    const flink_format format = format_of(false);
    const reading how = all_of(&format);
    check_reading(&how,
                  BYTES("{\"t\":\"2026-01-01T00:00:00\"}\n{\"r\":5}\n{\"r\":{\"x\":\"a\"}}\n{\n"),
                  "1: bad <{\"t\":\"2026-01-01T00:00:00\"}> column 't' has '2026-01-01T00:00:00'; "
                  "expected TIMESTAMP(3), such as 2026-01-31 23:59:59.123 (for the T, set "
                  "'json.timestamp-format.standard' = 'ISO-8601')\n"
                  "2: bad <{\"r\":5}> member 'r' has '5'; expected an object, for a ROW\n"
                  "3: bad <{\"r\":{\"x\":\"a\"}}> column 'r.x' has 'a'; expected INT\n"
                  "4: bad <{> expected a valid JSON object on one line, found '{'\n");
}

static void an_array_may_have_more_rows_than_a_chunk(void **state)
{
    (void)state;
    const flink_format format = format_of(false);
    const reading how = all_of(&format);
    buffer input = {0};
    buffer expected = {0};
    for (int i = 0; i < 2 * CHUNK_ROWS; i++) {
        add(&input, "%c{\"n\":%d}", i == 0 ? '[' : ',', i);
        add(&expected, "1: %d null null null null\n", i);
    }
    add(&input, "]\n{}\n");
    add(&expected, "2: null null null null null\n");
    buffer actual = read_as_file(&how, contents(&input));
    assert_string_equal(actual.bytes, expected.bytes);
    free(actual.bytes);
    free(expected.bytes);
    free(input.bytes);
}

static void add_random_line(buffer *to, dice *d, uint64_t layout)
{
    static const char *const keys[] = {"n", "s", "r", "r.x", "z", "\\u006e"};
    static const char *const values[] = {"1",
                                         "-20",
                                         "2.5",
                                         "null",
                                         "true",
                                         "\"7\"",
                                         "\"a\\nb\"",
                                         "\"{\"",
                                         "\"\\u005b\"",
                                         "\"\\ud800\"",
                                         "\"a\tb\"",
                                         "[]",
                                         "[1, {\"a\":2}]",
                                         "{}",
                                         "{\"x\":4}",
                                         "{\"x\":5,\"y\":6,\"x\":7}",
                                         "{\"x\":null}",
                                         "{\"x\":{\"x\":1}}",
                                         "01",
                                         "tru"};
    dice shape = {layout};
    const size_t start = to->length;
    add(to, "{");
    for (int64_t count = dice_between(&shape, 0, 6); count > 0; count--) {
        add(to, "\"%s\":%s%s", PICK(&shape, keys), PICK(d, values), count > 1 ? "," : "");
    }
    add(to, "}");
    if (dice_chance(d, 5)) {
        to->length = start + dice_next(d) % (to->length - start);
    }
    add(to, "\n");
}

/* A reader has learnt no layout at its first line, so each line alone is the reference. */
static void known_layouts_agree_with_the_walk(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        dice d = {seed};
        const flink_format format = format_of(seed % 2 == 0);
        const reading how = all_of(&format);
        buffer input = {0};
        buffer expected = {0};
        for (int line = 1; line <= 150; line++) {
            const size_t start = input.length;
            add_random_line(&input, &d, 3 * seed + dice_next(&d) % 3);
            buffer alone =
                read_as_file(&how, (oriel_text){input.bytes + start, input.length - start});
            if (alone.length > 0) {
                add(&expected, "%d", line);
                add_bytes(&expected, (oriel_text){alone.bytes + 1, alone.length - 1});
            }
            free(alone.bytes);
        }
        buffer actual = read_as_file(&how, contents(&input));
        assert_same_rows(&expected, &actual, seed);
        free(actual.bytes);
        free(expected.bytes);
        free(input.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dot_in_a_name_is_no_step),
        cmocka_unit_test(bad_rows_say_what_to_change),
        cmocka_unit_test(an_array_may_have_more_rows_than_a_chunk),
        cmocka_unit_test(known_layouts_agree_with_the_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
