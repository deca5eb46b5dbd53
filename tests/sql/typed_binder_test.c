/* Flink's dialect: what the recordings cannot show, which is messages and the shape of trees. */
#include "sql/typed_table.h"

static int make_table(void **state)
{
    static typed_table table;
    table_append(&table, table_add_column(&table, "i", "INT"), oriel_int64_value(0));
    table_append(&table, table_add_column(&table, "n", "DECIMAL(5, 2)"), oriel_int64_value(125));
    table_append(&table, table_add_column(&table, "x", "STRING"), oriel_text_value("abc", 3));
    (void)table_add_column(&table, "r", "ROW<price INT>");
    *state = &table;
    return 0;
}

static int free_table(void **state)
{
    table_clear(*state);
    return 0;
}

static void mistakes_name_the_types_and_a_fix(void **state)
{
    static const char *const mistakes[][2] = {
        {"i + x", "expected a number, but this is STRING; join strings with ||"},
        {"i * x", "  i * x\n      ^"},
        {"i = '1'", "a string cannot be equal to INT; CAST one side, or drop the quotes"},
        {"i != 1", "Flink SQL has no !=; write <>"},
        {"i AND TRUE", "expected a BOOLEAN, but this is INT"},
        {"MOD(i, 2e0)", "expected an integer or a DECIMAL, but this is DOUBLE"},
        {"IF(i > 0, n, NULL)", "a NULL needs a type"},
        {"COALESCE(n, x)", "this is STRING, which does not mix with DECIMAL(5, 2)"},
        {"CAST(r AS INT)", "ROW<`price` INT> cannot be cast to INT"},
        {"(r).prise", "has no field 'prise'; did you mean 'price'?"},
        {"ARRAY[1][0]", "the first element of an ARRAY is at 1"},
        {"ROUND(n, 1, 2)", "takes at most 2 arguments, not 3"},
        {"ABS(DISTINCT i)", "no aggregate"},
        {"typeof(i)", "oriel does not support Flink's function TYPEOF"},
        {"nvl(i, 0)", "Flink SQL has no function NVL; use COALESCE"},
        {"rond(n)", "there is no function 'rond'; did you mean"},
    };
    typed_table *table = *state;
    for (size_t i = 0; i < ORI_COUNT(mistakes); i++) {
        assert_null(table_bind(table, mistakes[i][0]));
        assert_contains(table->err.message, mistakes[i][1]);
    }
}

static void a_bad_row_shows_the_call_and_its_values(void **state)
{
    static const char *const failures[][2] = {
        {"1 + n / i", "'n / i': division by zero, with 1.25 and 0"},
        {"CAST(x AS INT)", "'CAST(x AS INT)': 'abc' is no valid INT; TRY_CAST would give NULL"},
        {"ELEMENT(ARRAY[i, i])", "more than one element, with an ARRAY"},
    };
    typed_table *table = *state;
    for (size_t i = 0; i < ORI_COUNT(failures); i++) {
        const expression *root = table_bind(table, failures[i][0]);
        evaluator *machine;
        vector result;
        assert_int_equal(ori_evaluator_new(&root, 1, &machine, NULL), ORIEL_OK);
        assert_int_equal(table_evaluate(table, machine, 0, 1, &result), ORIEL_ERR_BAD_ROW);
        assert_contains(table->err.message, failures[i][1]);
        ori_evaluator_free(machine);
    }
}

static void constants_are_folded_unless_they_fail_or_vary(void **state)
{
    typed_table *table = *state;
    const expression *folded = table_bind(table, "CASE WHEN 1 < 2 THEN -(2 * 3) ELSE 1 / 0 END");
    assert_int_equal(folded->kind, EXPRESSION_CONSTANT);
    assert_int_equal(folded->values->integer, -6);
    assert_int_equal(table_bind(table, "1 / 0")->kind, EXPRESSION_CALL);
    assert_int_equal(table_bind(table, "RAND(1) + 1")->kind, EXPRESSION_CALL);
    assert_int_equal(table_bind(table, "ROW(i, x).EXPR$1")->kind, EXPRESSION_COLUMN);
}

static void equality_sees_through_spelling_only(void **state)
{
    typed_table *table = *state;
    assert_true(ori_expression_equal(table_bind(table, "i IN (1, 1 + 1)"),
                                     table_bind(table, "i in (2, 1)")));
    assert_false(ori_expression_equal(table_bind(table, "CAST(x AS INT)"),
                                      table_bind(table, "TRY_CAST(x AS INT)")));
    assert_false(ori_expression_equal(table_bind(table, "n * 1.0"), table_bind(table, "n * 0.10")));
}

static void a_uuid_has_its_version_and_is_new_each_time(void **state)
{
    typed_table *table = *state;
    const expression *root = table_bind(table, "UUID()");
    evaluator *machine;
    vector result;
    assert_int_equal(ori_evaluator_new(&root, 1, &machine, NULL), ORIEL_OK);
    assert_int_equal(table_evaluate(table, machine, 0, 2, &result), ORIEL_OK);
    assert_int_equal(result.texts[0].length, 36);
    assert_memory_equal(result.texts[0].bytes + 13, "-4", 2);
    assert_int_not_equal(ori_text_compare(result.texts[0], result.texts[1]), 0);
    ori_evaluator_free(machine);
}

static void operands_that_are_used_twice_count_twice(void **state)
{
    typed_table *table = *state;
    char text[1024];
    char *end = text;
    for (int i = 0; i < 60; i++) {
        end = stpcpy(end, "NULLIF(");
    }
    end = stpcpy(end, "i");
    for (int i = 0; i < 60; i++) {
        end = stpcpy(end, ", 1)");
    }
    assert_null(table_bind(table, text));
    assert_contains(table->err.message, "more than 10000 parts");
}

static void insert_widens_but_does_not_narrow_integers(void **state)
{
    (void)state;
    assert_true(ori_is_assignable(ori_plain_type(TYPE_INT), ori_plain_type(ORIEL_INT64)));
    assert_false(ori_is_assignable(ori_plain_type(ORIEL_INT64), ori_plain_type(TYPE_INT)));
    assert_true(ori_is_assignable(ori_plain_type(ORIEL_DOUBLE), ori_decimal_type(5, 2)));
    assert_false(ori_is_assignable(ori_plain_type(TYPE_INT), ori_plain_type(ORIEL_TEXT)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_the_types_and_a_fix),
        cmocka_unit_test(a_bad_row_shows_the_call_and_its_values),
        cmocka_unit_test(constants_are_folded_unless_they_fail_or_vary),
        cmocka_unit_test(equality_sees_through_spelling_only),
        cmocka_unit_test(a_uuid_has_its_version_and_is_new_each_time),
        cmocka_unit_test(operands_that_are_used_twice_count_twice),
        cmocka_unit_test(insert_widens_but_does_not_narrow_integers),
    };
    return cmocka_run_group_tests(tests, make_table, free_table);
}
