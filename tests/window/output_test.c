/* An output gives back what it was given, whatever storage its untyped columns take. */
#include "base/seeds.h"
#include "window/output.h"

enum {
    ROWS = 3 * CHUNK_ROWS + 7
};

static oriel_value given[ROWS];

static oriel_status check_rows(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    size_t *seen = self;
    for (size_t row = 0; row < rows->row_count; row++) {
        const oriel_value got = ori_vector_value(&rows->columns[0], row);
        const oriel_value *expected = &given[(*seen)++];
        expect(got.type == expected->type && ori_value_compare(&got, expected) == 0);
    }
    return ORIEL_OK;
}

static oriel_value value_of(dice *d, oriel_type type)
{
    const int64_t number = dice_between(d, 0, 9);
    return type == ORIEL_INT64    ? oriel_int64_value(number - 5)
           : type == ORIEL_DOUBLE ? oriel_double_value((double)number / 4)
           : type == ORIEL_TEXT   ? oriel_text_value("some words", (size_t)number)
                                  : (oriel_value){ORIEL_NULL};
}

static void an_untyped_column_keeps_the_type_of_each_value(dice *d)
{
    const oriel_type types[] = {ORIEL_NULL, ORIEL_INT64, ORIEL_DOUBLE, ORIEL_TEXT};
    const int64_t run = dice_chance(d, 50) ? 3 : 2 * CHUNK_ROWS;
    memory mem = {0};
    size_t seen = 0;
    const operator_sink sink = {&seen, check_rows};
    static output out;
    memset(&out, 0, sizeof out);
    oriel_field field = {"x", TYPE_ANY};
    expect(ori_output_init(&out, 0, (schema){&field, 1}, &sink, &mem));
    oriel_type usual = ORIEL_NULL;
    for (size_t i = 0; i < ROWS; i++) {
        usual = i == 0 || dice_between(d, 0, run) == 0 ? types[dice_between(d, 0, 3)] : usual;
        given[i] = value_of(d, dice_chance(d, 10) ? ORIEL_NULL : usual);
        expect(ori_output_add(&out, &given[i], &(firing){0}, 0, NULL, NULL) == ORIEL_OK);
    }
    expect(ori_output_flush(&out, NULL) == ORIEL_OK && seen == ROWS);
    ori_output_free(&out);
    expect(mem.used == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        seeded_test(an_untyped_column_keeps_the_type_of_each_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
