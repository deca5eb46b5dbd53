/* The values of the built-in aggregates, both as added and as merged from slices. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <oriel/window.h>

#include "base/value.h"
#include "support/test.h"

enum {
    SLICES = 7,
    PERCENTILE = 0
};

typedef struct question {
    oriel_type type;
    int aggregate; /* an oriel_aggregate, or PERCENTILE */
    double fraction;
} question;

typedef struct answer {
    oriel_value value;
    char text[32];
    size_t memory_bytes;
    oriel_error err;
} answer;

static oriel_status keep_last(void *user, const oriel_batch *batch)
{
    answer *a = user;
    a->value = oriel_batch_value(batch, 2, batch->row_count - 1);
    if (a->value.type == ORIEL_TEXT) {
        memcpy(a->text, a->value.text.bytes, a->value.text.length);
        a->text[a->value.text.length] = '\0';
    }
    return ORIEL_OK;
}

/* Spreads the values over the slices of one cumulating period, whose last window has them all. */
static answer ask_over(question q, const oriel_value *values, size_t count, int64_t slices)
{
    const oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"x", q.type}};
    oriel_spec *spec = oriel_spec_new(fields, 2, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_cumulating(spec, slices, 1, 0);
    if (q.aggregate == PERCENTILE) {
        oriel_spec_approx_percentile(spec, "x", q.fraction, "answer");
    } else {
        oriel_spec_aggregate(spec, (oriel_aggregate)q.aggregate, "x", "answer");
    }
    answer a = {0};
    oriel_window *window;
    assert_int_equal(
        oriel_window_new(spec, &(oriel_window_sink){sizeof(oriel_window_sink), &a, keep_last},
                         &window, NULL),
        ORIEL_OK);
    oriel_window_stats before = {sizeof before};
    oriel_window_stats after = {sizeof after};
    oriel_window_get_stats(window, &before);
    for (size_t i = 0; i < count; i++) {
        oriel_value row[] = {oriel_int64_value(slices - 1 - (int64_t)i % slices), values[i]};
        assert_int_equal(oriel_window_push_row(window, row, NULL), ORIEL_OK);
    }
    oriel_window_get_stats(window, &after);
    a.memory_bytes = after.memory_bytes - before.memory_bytes;
    oriel_window_advance_watermark(window, ORIEL_TIME_MAX, &a.err);
    oriel_window_free(window);
    oriel_spec_free(spec);
    return a;
}

#define I(x) oriel_int64_value(x)
#define R(x) oriel_double_value(x)
#define T(x) oriel_text_value(x, sizeof(x) - 1)
#define N ((oriel_value){ORIEL_NULL})

static void check(question q, oriel_value expected, const oriel_value *values, size_t count)
{
    for (int64_t slices = 1; slices <= SLICES; slices += SLICES - 1) {
        answer a = ask_over(q, values, count, slices);
        assert_int_equal(a.err.status, ORIEL_OK);
        assert_int_equal(a.value.type, expected.type);
        if (expected.type == ORIEL_TEXT) {
            assert_string_equal(a.text, expected.text.bytes);
        } else if (expected.type == ORIEL_INT64) {
            assert_int_equal(a.value.integer, expected.integer);
        } else if (expected.type == ORIEL_DOUBLE && isfinite(expected.real)) {
            assert_true(fabs(a.value.real - expected.real) <= 1e-12 * fabs(expected.real));
            assert_int_equal(!signbit(a.value.real), !signbit(expected.real));
        } else {
            assert_int_equal(ori_value_compare(&a.value, &expected), 0);
        }
    }
}

#define CHECK(type, aggregate, expected, ...)                                       \
    check((question){type, aggregate, 0.5}, expected, (oriel_value[]){__VA_ARGS__}, \
          sizeof((oriel_value[]){__VA_ARGS__}) / sizeof(oriel_value))

static void each_aggregate_skips_null(void **state)
{
#define VALUES N, I(4), I(-2), N, I(9), I(4), I(5), N
    CHECK(ORIEL_INT64, ORIEL_COUNT, I(5), VALUES);
    CHECK(ORIEL_INT64, ORIEL_SUM, I(20), VALUES);
    CHECK(ORIEL_INT64, ORIEL_MIN, I(-2), VALUES);
    CHECK(ORIEL_INT64, ORIEL_MAX, I(9), VALUES);
    CHECK(ORIEL_INT64, ORIEL_AVG, R(4), VALUES);
    CHECK(ORIEL_INT64, ORIEL_VAR_POP, R(62.0 / 5), VALUES);
    CHECK(ORIEL_INT64, ORIEL_VAR_SAMP, R(62.0 / 4), VALUES);
    CHECK(ORIEL_INT64, ORIEL_STDDEV_POP, R(sqrt(62.0 / 5)), VALUES);
    CHECK(ORIEL_INT64, ORIEL_STDDEV_SAMP, R(sqrt(62.0 / 4)), VALUES);
    CHECK(ORIEL_INT64, ORIEL_FIRST_VALUE, I(4), VALUES);
    CHECK(ORIEL_INT64, ORIEL_LAST_VALUE, I(5), VALUES);
    CHECK(ORIEL_INT64, ORIEL_COUNT_DISTINCT, I(4), VALUES);
    CHECK(ORIEL_INT64, ORIEL_APPROX_COUNT_DISTINCT, I(4), VALUES);
    CHECK(ORIEL_INT64, PERCENTILE, R(4), VALUES);
#undef VALUES
}

static void over_no_values_counts_are_zero_and_the_rest_null(void **state)
{
    for (int aggregate = PERCENTILE; aggregate <= ORIEL_APPROX_COUNT_DISTINCT; aggregate++) {
        bool counts = aggregate == ORIEL_COUNT || aggregate >= ORIEL_COUNT_DISTINCT;
        CHECK(ORIEL_DOUBLE, aggregate, counts ? I(0) : N, N, N);
    }
    CHECK(ORIEL_DOUBLE, ORIEL_VAR_SAMP, N, R(3));
    CHECK(ORIEL_DOUBLE, ORIEL_VAR_POP, R(0), R(3));
}

static void an_integer_sum_is_exact_or_an_error(void **state)
{
    oriel_value there_and_back[] = {I(INT64_MAX), I(INT64_MAX), I(-INT64_MAX), I(-5)};
    answer a = ask_over((question){ORIEL_INT64, ORIEL_SUM}, there_and_back, 4, 1);
    assert_int_equal(a.value.integer, INT64_MAX - 5);

    a = ask_over((question){ORIEL_INT64, ORIEL_SUM}, there_and_back, 2, SLICES);
    assert_int_equal(a.err.status, ORIEL_ERR_OVERFLOW);
    assert_contains(a.err.message, "window [0, 7) ms: 'answer' is about 1.84e+19");
    CHECK(ORIEL_INT64, ORIEL_WRAPPING_SUM, I(-2), I(INT64_MAX), I(INT64_MAX));
    CHECK(ORIEL_INT64, ORIEL_AVG, R(0x1p63), I(INT64_MAX), I(INT64_MAX));
}

static void untyped_numbers_stay_integers_until_they_meet_a_fraction(void **state)
{
    CHECK(TYPE_ANY, ORIEL_SUM, I(9007199254740993), I(9007199254740992), I(1));
    CHECK(TYPE_ANY, ORIEL_SUM, R(3.5), I(1), R(0.5), I(2));
    CHECK(TYPE_ANY, ORIEL_MAX, I(3), I(1), I(3));
    CHECK(TYPE_ANY, ORIEL_MAX, R(3), I(1), R(0.5), I(3));
    CHECK(TYPE_ANY, ORIEL_MIN, I(7), T("x"), I(7));
    CHECK(TYPE_ANY, ORIEL_MAX, T("x"), T("x"), I(7));
    CHECK(TYPE_ANY, ORIEL_COUNT_DISTINCT, I(3), I(1), R(1), T("1"), R(0), R(-0.0));
}

static void doubles_have_one_order(void **state)
{
    CHECK(ORIEL_DOUBLE, ORIEL_MAX, R(NAN), R(1), R(NAN), R(INFINITY));
    CHECK(ORIEL_DOUBLE, ORIEL_MIN, R(1), R(NAN), R(1));
    CHECK(ORIEL_DOUBLE, ORIEL_MIN, R(-0.0), R(0), R(-0.0));
    CHECK(ORIEL_DOUBLE, ORIEL_MAX, R(0), R(-0.0), R(0));
    CHECK(ORIEL_DOUBLE, ORIEL_COUNT_DISTINCT, I(1), R(NAN), R(-NAN));
    CHECK(ORIEL_DOUBLE, PERCENTILE, R(INFINITY), R(NAN), R(INFINITY), R(-INFINITY));
    CHECK(ORIEL_DOUBLE, PERCENTILE, R(DBL_MAX), R(DBL_MAX), R(DBL_MAX), R(DBL_MAX));
}

static void text_is_compared_by_bytes(void **state)
{
    CHECK(ORIEL_TEXT, ORIEL_MIN, T(""), T("b"), T(""), N);
    CHECK(ORIEL_TEXT, ORIEL_MAX, T("\xc3\xa9"), T("z"), T("\xc3\xa9"), T("zz"));
    CHECK(ORIEL_TEXT, ORIEL_FIRST_VALUE, T("one"), N, T("one"), T("three"));
    CHECK(ORIEL_TEXT, ORIEL_LAST_VALUE, T("three"), T("one"), T("three"), N);
}

static void variance_keeps_its_digits_far_from_zero(void **state)
{
    const int64_t far = 1767225600000;
    CHECK(ORIEL_INT64, ORIEL_VAR_POP, R(14.0 / 9), I(far), I(far + 1), I(far + 3));
}

static void approximate_counts_keep_their_stated_error_and_size(void **state)
{
    enum {
        MOST = 300000
    };
    oriel_value *values = malloc(MOST * sizeof *values);
    double squares = 0;
    int trials = 0;
    for (size_t count = 1500; count <= MOST; count += count / 3, trials++) {
        for (size_t i = 0; i < count; i++) {
            values[i] = I((int64_t)(count * MOST + i));
        }
        question q = {ORIEL_INT64, ORIEL_APPROX_COUNT_DISTINCT};
        answer whole = ask_over(q, values, count, 1);
        assert_int_equal(whole.value.integer, ask_over(q, values, count, SLICES).value.integer);
        assert_in_range(whole.memory_bytes, 1, 17 * 1024);
        double error = (double)whole.value.integer / (double)count - 1;
        assert_true(fabs(error) < 4 * 0.0081);
        squares += error * error;
    }
    assert_true(sqrt(squares / trials) < 1.25 * 0.0081);
    free(values);
}

static int by_value(const void *a, const void *b)
{
    return ori_value_compare(a, b);
}

static void percentiles_are_within_one_percent(void **state)
{
    enum {
        COUNT = 20000
    };
    static oriel_value values[COUNT];
    static oriel_value sorted[COUNT];
    dice d = {7};
    for (size_t i = 0; i < COUNT; i++) {
        double size = exp((double)dice_between(&d, -8000, 16000) / 1000);
        sorted[i] = values[i] = R(dice_chance(&d, 30) ? -size : dice_chance(&d, 5) ? 0 : size);
    }
    qsort(sorted, COUNT, sizeof *sorted, by_value);
    for (int percent = 0; percent <= 100; percent += 4) {
        question q = {ORIEL_DOUBLE, PERCENTILE, percent / 100.0};
        double exact = sorted[(size_t)(q.fraction * (COUNT - 1))].real;
        answer whole = ask_over(q, values, COUNT, 1);
        assert_true(fabs(whole.value.real - exact) <=
                    (percent % 100 == 0 ? 0 : 0.01) * fabs(exact));
        assert_true(whole.value.real == ask_over(q, values, COUNT, SLICES).value.real);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_aggregate_skips_null),
        cmocka_unit_test(over_no_values_counts_are_zero_and_the_rest_null),
        cmocka_unit_test(an_integer_sum_is_exact_or_an_error),
        cmocka_unit_test(untyped_numbers_stay_integers_until_they_meet_a_fraction),
        cmocka_unit_test(doubles_have_one_order),
        cmocka_unit_test(text_is_compared_by_bytes),
        cmocka_unit_test(variance_keeps_its_digits_far_from_zero),
        cmocka_unit_test(approximate_counts_keep_their_stated_error_and_size),
        cmocka_unit_test(percentiles_are_within_one_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
