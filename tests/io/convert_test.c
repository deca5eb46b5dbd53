#include "io/number.h"
#include "io/numbers/digit_column.h"
#include "io/read/convert.h"
#include "support.h"

static void converts_one_column_in_several_ways(void **state)
{
    static const reading how = {
        .requests = {{"v", CONVERT_TEXT}, {"v", CONVERT_ANY}, {"v", CONVERT_ANY_KEEPING_CODES}}};
    check_reading(&how,
                  BYTES("v\n7\n007\n+1555\n -2.5 \n0.5\n\"\"\n1e-1x\n12e3\n5e-1\nNaN\n"
                        "-9223372036854775808\n9223372036854775808\n"),
                  "2: '7' 7 7\n"
                  "3: '007' 7 '007'\n"
                  "4: '+1555' 1555 '+1555'\n"
                  "5: ' -2.5 ' -2.5d -2.5d\n"
                  "6: '0.5' 0.5d 0.5d\n"
                  "7: null null null\n"
                  "8: '1e-1x' '1e-1x' '1e-1x'\n"
                  "9: '12e3' 12000d '12e3'\n"
                  "10: '5e-1' 0.5d 0.5d\n"
                  "11: 'NaN' nand nand\n"
                  "12: '-9223372036854775808' -9223372036854775808 -9223372036854775808\n"
                  "13: '9223372036854775808' 9.2233720368547758e+18d '9223372036854775808'\n");
}

static void a_bad_time_is_a_bad_row(void **state)
{
    reading how = {.requests = {{"v", CONVERT_ANY}, {"t", CONVERT_TIME}}};
    assert_int_equal(ori_time_format_init(&how.requests[1].time, "s", NULL, NULL), ORIEL_OK);
    check_reading(&how, BYTES("t,v\n1,5\nsoon,x\n,6\n2\n2.5,7\n"),
                  "2: 5 1000\n"
                  "3: bad <soon,x> column 't' has 'soon'; expected seconds since 1970\n"
                  "4: bad <,6> column 't' has no value; expected seconds since 1970\n"
                  "5: bad <2> the row has 1 field; expected 2\n"
                  "6: 7 2500\n");
}

static void bad_rows_keep_their_place_in_a_long_input(void **state)
{
    static const reading how = {.requests = {{"v", CONVERT_ANY}, {"t", CONVERT_TIME}}};
    dice d = {1};
    buffer input = {0};
    buffer expected = {0};
    add(&input, "t,v\n");
    for (int line = 2; line < 20000; line++) {
        if (dice_between(&d, 0, line % 5000) < 3) {
            const char *row = dice_chance(&d, 50) ? "x,1" : "1";
            add(&input, "%s\n", row);
            add(&expected, "%d: bad <%s>\n", line, row);
        } else {
            add(&input, "%d,%d\n", line, -line);
            add(&expected, "%d: %d %d\n", line, -line, line);
        }
    }
    buffer actual = read_as_file(&how, contents(&input));
    assert_same_rows(&expected, &actual, 1);
    free(actual.bytes);
    free(expected.bytes);
    free(input.bytes);
}

enum {
    CELLS = 23,
    CELL_SIZE = 64,
};

/* Cells with digits after them, which the readers load and must ignore. */
typedef struct column {
    char bytes[CELLS][CELL_SIZE];
    oriel_text texts[CELLS];
    uint8_t nulls[CELLS];
} column;

static void fill_column(dice *d, column *cells)
{
    static const char noise[] = "-+. e/:\xba\xff";
    static const int percents[] = {0, 0, 5, 100};
    int fractions = PICK(d, percents);
    int negatives = PICK(d, percents);
    int oddities = PICK(d, percents);
    int64_t longest = dice_between(d, 3, 22);
    for (size_t row = 0; row < CELLS; row++) {
        char *bytes = cells->bytes[row];
        for (size_t i = 0; i < CELL_SIZE; i++) {
            bytes[i] = (char)dice_between(d, '0', '9');
        }
        int64_t length = dice_chance(d, 3) ? 0 : dice_between(d, 1, longest);
        if (dice_chance(d, fractions)) {
            bytes[dice_between(d, 0, length > 0 ? length - 1 : 0)] = '.';
        }
        if (dice_chance(d, negatives)) {
            bytes[0] = '-';
        }
        if (dice_chance(d, oddities)) {
            bytes[dice_between(d, 0, length)] = PICK(d, noise);
        }
        cells->texts[row] = (oriel_text){bytes, (size_t)length};
        cells->nulls[row] = length == 0;
    }
}

static void columns_agree_with_single_numbers(void **state)
{
    memory mem = {0};
    converter any;
    assert_true(ori_converter_init(&any, &mem, &(column_request){"v", CONVERT_ANY}));
    any.known = (convention){KIND_TEXT, .numbers = NUMBERS_ONLY_PLAIN};
    for (uint64_t seed = 1; seed <= 10000; seed++) {
        column cells;
        fill_column(&(dice){seed}, &cells);
        vector in = {ORIEL_TEXT, true, .texts = cells.texts, .nulls = cells.nulls};
        vector out;
        assert_int_equal(ori_convert(&any, &in, CELLS, &out), CELLS);
        buffer expected = {0};
        buffer actual = {0};
        oriel_type storage = ORIEL_NULL;
        for (size_t row = 0; row < CELLS; row++) {
            oriel_value value = ori_parse_number(cells.texts[row]);
            value = value.type != ORIEL_NULL ? value : ori_vector_value(&in, row);
            if (value.type != ORIEL_NULL) {
                bool is_alike = storage == ORIEL_NULL || storage == value.type;
                storage = is_alike && value.type != ORIEL_TEXT ? value.type : TYPE_ANY;
            }
            transcribe_value(&expected, value);
            transcribe_value(&actual, ori_vector_value(&out, row));
        }
        add(&expected, " in %u", storage);
        add(&actual, " in %u", out.storage);
        assert_same_rows(&expected, &actual, seed);
        free(expected.bytes);
        free(actual.bytes);
    }
    ori_converter_free(&any, &mem);
}

/* Or else the tests of the NEON code would compare the portable code with itself. */
static void arm_has_neon(void **state)
{
#ifdef __AARCH64EL__
    assert_int_equal(ori_instruction_set(), INSTRUCTIONS_NEON);
#endif
}

static void digit_columns_agree(void **state)
{
    for (uint64_t seed = 1; seed <= 10000; seed++) {
        column cells;
        fill_column(&(dice){seed}, &cells);
        int64_t portable[CELLS];
        int64_t fastest[CELLS];
        if (ori_read_digit_column(INSTRUCTIONS_PORTABLE, cells.texts, CELLS, portable) !=
                ori_read_digit_column(ori_instruction_set(), cells.texts, CELLS, fastest) ||
            memcmp(portable, fastest, sizeof portable) != 0) {
            fail_msg("seed %d", (int)seed);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(converts_one_column_in_several_ways),
        cmocka_unit_test(a_bad_time_is_a_bad_row),
        cmocka_unit_test(bad_rows_keep_their_place_in_a_long_input),
        cmocka_unit_test(columns_agree_with_single_numbers),
        cmocka_unit_test(arm_has_neon),
        cmocka_unit_test(digit_columns_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
