/* The quick conversions of declared columns against the plain reader, on seeded random cells. */
#include <inttypes.h>

#include "io/read/flink/typed_column.h"
#include "support.h"

enum {
    CELLS = 300,
    ROUNDS = 40,
};

static void add_digits(buffer *to, dice *d, int64_t count)
{
    while (count-- > 0) {
        add(to, "%d", (int)dice_between(d, 0, 9));
    }
}

static void add_number(buffer *to, dice *d, int64_t most_digits, int odd_percent)
{
    static const char *const edges[] = {"127",
                                        "128",
                                        "32767",
                                        "32768",
                                        "2147483647",
                                        "2147483648",
                                        "16777217",
                                        "0",
                                        "0.0",
                                        "9007199254740993",
                                        "9223372036854775807",
                                        "9223372036854775808"};
    add(to, "%s", dice_chance(d, odd_percent) ? "-" : "");
    if (dice_chance(d, odd_percent / 2)) {
        add(to, "%s", PICK(d, edges));
        return;
    }
    add_digits(to, d, dice_between(d, 1, most_digits));
    if (dice_chance(d, 2 * odd_percent)) {
        add(to, ".");
        add_digits(to, d, dice_between(d, 0, most_digits));
    }
}

static void add_timestamp(buffer *to, dice *d, const flink_format *format, data_type type)
{
    static const char *const dates[] = {"1970-01-01", "2024-02-29", "2023-02-29", "1969-12-31",
                                        "1677-09-21", "2262-04-11", "0000-01-01", "9999-12-31"};
    add(to, "%s%c%02d:%02d:%02d", PICK(d, dates), format->has_iso_timestamps ? 'T' : ' ',
        (int)dice_between(d, 0, 24), (int)dice_between(d, 0, 60), (int)dice_between(d, 0, 60));
    if (dice_chance(d, 70)) {
        add(to, ".");
        add_digits(to, d, dice_between(d, 0, 10));
    }
    add(to, "%s", type.kind == TYPE_TIMESTAMP_LTZ ? "Z" : "");
}

/* Each cell follows a quote or not, at random, and is followed by bytes that could continue it. */
static vector make_cells(dice *d, const flink_format *format, data_type type, buffer *bytes,
                         oriel_text *texts, uint8_t *nulls)
{
    static const char strays[] = " +-.:eETZ0/";
    const int odd_percent = dice_chance(d, 30) ? 0 : 30;
    const int64_t most_digits = dice_between(d, 1, 21);
    size_t starts[CELLS];
    for (size_t row = 0; row < CELLS; row++) {
        add(bytes, "%c", dice_chance(d, 50) ? '"' : ':');
        starts[row] = bytes->length;
        ori_is_timestamp(type) ? add_timestamp(bytes, d, format, type)
                               : add_number(bytes, d, most_digits, odd_percent);
        size_t length = bytes->length - starts[row];
        if (dice_chance(d, odd_percent / 2)) {
            bytes->bytes[starts[row] + dice_next(d) % length] =
                strays[dice_next(d) % strlen(strays)];
        }
        nulls[row] = dice_chance(d, odd_percent / 5);
        texts[row].length = nulls[row]                        ? 0
                            : dice_chance(d, odd_percent / 3) ? dice_next(d) % length
                                                              : length;
    }
    add_run(bytes, '7', TEXT_PADDING);
    for (size_t row = 0; row < CELLS; row++) {
        texts[row].bytes = bytes->bytes + starts[row];
    }
    return (vector){ORIEL_TEXT, true, .texts = texts, .nulls = nulls};
}

static bool is_same(oriel_value a, oriel_value b)
{
    return a.type == b.type &&
           (a.type == ORIEL_NULL ||
            (a.type == ORIEL_TEXT ? ori_text_equals(a.text, b.text) : a.integer == b.integer));
}

static void compare_column(const flink_format *format, data_type type, uint64_t seed)
{
    memory mem = {0};
    buffer bytes = {0};
    oriel_text texts[CELLS];
    uint8_t nulls[CELLS];
    const vector cells = make_cells(&(dice){seed}, format, type, &bytes, texts, nulls);
    typed_column column;
    value_reader plain = {format, .mem = &mem};
    assert_true(ori_typed_column_init(&column, &mem, format, type, (field_path){0}));
    for (size_t first = 0; first < CELLS;) {
        const vector rest = ori_vector_from(&cells, first);
        vector out;
        const size_t count = ori_typed_convert(&column, &rest, CELLS - first, &out);
        for (size_t row = 0; row <= count && first < CELLS; row++, first++) {
            oriel_value expected = {ORIEL_NULL, {0}};
            const bool is_read =
                nulls[first] || ori_read_value(&plain, type, texts[first], &expected) == ORIEL_OK;
            if (is_read != (row < count) ||
                (is_read && !is_same(expected, ori_vector_value(&out, row)))) {
                fail_msg("seed %" PRIu64 ": %s of %s", seed, ori_data_type_name(type).text,
                         ori_quote(texts[first]).text);
            }
        }
    }
    assert_int_equal(column.values.ignored_count, plain.ignored_count);
    ori_typed_column_free(&column);
    ori_value_reader_free(&plain);
    assert_int_equal(mem.used, 0);
    free(bytes.bytes);
}

static void quick_conversions_agree_with_the_plain_ones(void **state)
{
    (void)state;
    static const flink_format formats[] = {
        {.is_json = false},
        {.ignores_errors = true},
        {.is_json = true, .ignores_errors = true, .has_iso_timestamps = true},
    };
    static const data_type types[] = {
        {.kind = TYPE_TINYINT},
        {.kind = TYPE_SMALLINT},
        {.kind = TYPE_INT},
        {.kind = ORIEL_INT64},
        {.kind = TYPE_FLOAT},
        {.kind = ORIEL_DOUBLE},
        {TYPE_DECIMAL, 5, .scale = 2},
        {TYPE_DECIMAL, 18, .scale = 0},
        {TYPE_DECIMAL, 18, .scale = 18},
        {TYPE_DECIMAL, 20, .scale = 4},
        {TYPE_DECIMAL, 38, .scale = 30},
        {ORIEL_TIMESTAMP, .precision = 0},
        {ORIEL_TIMESTAMP, .precision = 6},
        {ORIEL_TIMESTAMP, .precision = 9},
        {TYPE_TIMESTAMP_LTZ, .precision = 3},
    };
    for (uint64_t seed = 0; seed < ROUNDS * ORI_COUNT(types) * ORI_COUNT(formats); seed++) {
        compare_column(&formats[seed / ORI_COUNT(types) % ORI_COUNT(formats)],
                       types[seed % ORI_COUNT(types)], seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_conversions_agree_with_the_plain_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
