#include <inttypes.h>
#include <math.h>

#include "io/number.h"
#include "support.h"

static void reads_the_edges(void **state)
{
    static const char *const cases[][2] = {
        {"+5", " 5"},
        {" 007\t", " 7"},
        {"-0", " 0"},
        {"-0.0", " -0d"},
        {"5.", " 5d"},
        {".5", " 0.5d"},
        {"1E3", " 1000d"},
        {"9223372036854775807", " 9223372036854775807"},
        {"-9223372036854775809", " -9.2233720368547758e+18d"},
        {"00000000000000000000001", " 1"},
        {"1e999", " infd"},
        {"-1e-999", " -0d"},
        {"0e99999999999999999999", " 0d"},
        {"1e99999999999999999999", " infd"},
        {"-Infinity", " -infd"},
        {"-NaN", " nand"},
        {"inf", " infd"},
        {"", " null"},
        {" ", " null"},
        {"-", " null"},
        {".", " null"},
        {"1e", " null"},
        {"e1", " null"},
        {"0x10", " null"},
        {"1,5", " null"},
        {"1 2", " null"},
        {"+-1", " null"},
        {"Nan", " null"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        buffer actual = {0};
        transcribe_value(&actual, ori_parse_number(ori_text_of(cases[i][0])));
        assert_string_equal(actual.bytes, cases[i][1]);
        free(actual.bytes);
    }
}

static void reads_doubles_as_strtod_does(void **state)
{
    for (uint64_t seed = 1; seed <= 50000; seed++) {
        dice d = {seed};
        char text[96];
        (void)snprintf(text, sizeof text, "%" PRId64 ".%" PRIu64 "e%" PRId64,
                       (int64_t)dice_next(&d) >> dice_between(&d, 0, 63),
                       dice_next(&d) >> dice_between(&d, 0, 63), dice_between(&d, -350, 350));
        oriel_value number = ori_parse_number(ori_text_of(text));
        if (number.type != ORIEL_DOUBLE || number.real != strtod(text, NULL)) {
            fail_msg("seed %" PRIu64 ": %s", seed, text);
        }
    }
}

static void prints_integers_as_printf_does(void **state)
{
    dice d = {1};
    for (int i = 0; i < 50000; i++) {
        int64_t integer = i == 0 ? INT64_MIN : (int64_t)dice_next(&d) >> dice_between(&d, 0, 63);
        char expected[NUMBER_TEXT_SIZE];
        char actual[NUMBER_TEXT_SIZE];
        (void)snprintf(expected, sizeof expected, "%" PRId64, integer);
        *ori_print_integer(actual, integer) = '\0';
        assert_string_equal(actual, expected);
    }
}

static void lays_doubles_out_as_java_does(void **state)
{
    static const struct {
        double real;
        const char *text;
    } cases[] = {
        {2, "2.0"},
        {0, "0.0"},
        {-0.0, "-0.0"},
        {0.001, "0.001"},
        {0.0009, "9.0E-4"},
        {9999999.5, "9999999.5"},
        {1e7, "1.0E7"},
        {-1.25e10, "-1.25E10"},
        {0.1 + 0.2, "0.30000000000000004"},
        {-1.7976931348623157e308, "-1.7976931348623157E308"},
        {1e-100, "1.0E-100"},
        {NAN, "NaN"},
        {-INFINITY, "-Infinity"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        char actual[NUMBER_TEXT_SIZE];
        *ori_print_double(actual, cases[i].real) = '\0';
        assert_string_equal(actual, cases[i].text);
    }
}

static int count_significant_digits(const char *text)
{
    int count = 0;
    int zeros = 0;
    for (; *text != '\0' && *text != 'E'; text++) {
        if (*text >= '1' && *text <= '9') {
            count += 1 + (count > 0 ? zeros : 0);
            zeros = 0;
        }
        zeros += *text == '0';
    }
    return count;
}

static void prints_the_shortest_digits_that_read_back(void **state)
{
    for (uint64_t seed = 1; seed <= 50000; seed++) {
        dice d = {seed};
        double digits = (double)(dice_next(&d) >> dice_between(&d, 11, 60) | 1);
        double real = seed % 4 == 0 ? ldexp(digits, (int)dice_between(&d, -1074, 960))
                                    : digits / pow(10, (double)dice_between(&d, 0, 12));
        char text[NUMBER_TEXT_SIZE];
        *ori_print_double(text, real) = '\0';
        int count = count_significant_digits(text);
        char shorter[64];
        (void)snprintf(shorter, sizeof shorter, "%.*g", count - 1, real);
        if (strtod(text, NULL) != real || (count > 1 && strtod(shorter, NULL) == real)) {
            fail_msg("seed %" PRIu64 ": %s", seed, text);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_edges),
        cmocka_unit_test(reads_doubles_as_strtod_does),
        cmocka_unit_test(prints_integers_as_printf_does),
        cmocka_unit_test(lays_doubles_out_as_java_does),
        cmocka_unit_test(prints_the_shortest_digits_that_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
