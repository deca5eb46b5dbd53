/* Flink's dialect: each shortcut for a batch against the function's own row by row. */
#include <math.h>
#include <stdlib.h>

#include "io/scaled.h"
#include "sql/expression/function.h"
#include "sql/typed_table.h"

enum {
    ROWS = 100,
    SEEDS = 6,
};

static const char *const types[] = {
    "TINYINT",         "INT",
    "BIGINT",          "FLOAT",
    "DOUBLE",          "DECIMAL(4, 2)",
    "DECIMAL(18, 0)",  "DECIMAL(18, 17)",
    "DECIMAL(24, 3)",  "DECIMAL(38, 0)",
    "DECIMAL(38, 30)",
};

static int128 random_digits(dice *d, int32_t most)
{
    const uint128 bits = (uint128)dice_next(d) << 64 | dice_next(d);
    const int128 limit = ori_wide_power_of_ten((int32_t)dice_between(d, 1, most));
    const int128 size = dice_chance(d, 10) ? limit - 1 : (int128)(bits % (uint128)limit);
    return dice_chance(d, 50) ? size : -size;
}

/* Tame values are small and never zero, so that no shortcut has a reason to decline. */
static oriel_value random_value(dice *d, pool *store, data_type type, bool is_tame)
{
    static const double odd[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, 0x1p63, -0x1p31, 1e300};
    const int64_t small = dice_between(d, 1, 9) * (dice_chance(d, 50) ? 1 : -1);
    if (ori_is_real(type)) {
        const double real =
            !is_tame && dice_chance(d, 30) ? odd[dice_next(d) % ORI_COUNT(odd)] : (double)small / 3;
        return oriel_double_value(type.kind == TYPE_FLOAT ? (float)real : real);
    }
    if (type.kind == TYPE_DECIMAL) {
        const int128 unscaled = is_tame ? small * ori_wide_power_of_ten(type.scale) / 2 + 5
                                        : random_digits(d, type.precision);
        return ori_decimal_value(type, unscaled, ori_pool_alloc(store, WIDE_DECIMAL_SIZE));
    }
    const int bits = ori_integer_bits(type);
    const uint64_t wild = dice_chance(d, 20) ? UINT64_C(1) << ((bits - 1) & 63)
                                             : dice_next(d) >> dice_between(d, 0, 63);
    return oriel_int64_value(is_tame || dice_chance(d, 30) ? small
                                                           : ori_wrap_integer((int64_t)wild, bits));
}

static void add_random_column(typed_table *table, dice *d, const char *name, const char *type,
                              bool is_tame)
{
    typed_column *column = table_add_column(table, name, type);
    for (size_t row = 0; row < ROWS; row++) {
        const bool is_null = dice_chance(d, 10);
        table_append(table, column,
                     is_null ? (oriel_value){0}
                             : random_value(d, &table->store, column->type, is_tame));
        if (is_null && column->cells.storage == ORIEL_INT64) {
            column->cells.integers[row] = dice_chance(d, 50) ? INT64_MIN : 0;
        }
    }
}

static const expression *without_shortcuts(pool *store, const expression *node)
{
    expression *copy = ori_expression_copy(store, node);
    assert_non_null(copy);
    if (node->callee != NULL) {
        function *callee = ori_pool_alloc(store, sizeof *callee);
        assert_non_null(callee);
        *callee = *node->callee;
        callee->batch = NULL;
        copy->callee = callee;
    }
    for (size_t i = 0; i < node->operand_count; i++) {
        copy->operands[i] = (expression *)without_shortcuts(store, node->operands[i]);
    }
    return copy;
}

static bool is_same(oriel_value a, oriel_value b)
{
    return a.type == b.type && ori_value_compare(&a, &b) == 0 &&
           (a.type != ORIEL_DOUBLE || isnan(a.real) || signbit(a.real) == signbit(b.real));
}

static bool agree(typed_table *table, const expression *const roots[2])
{
    evaluator *machines[2];
    vector results[2];
    oriel_status statuses[2];
    for (size_t k = 0; k < 2; k++) {
        assert_int_equal(ori_evaluator_new(&roots[k], 1, &machines[k], NULL), ORIEL_OK);
        statuses[k] = table_evaluate(table, machines[k], 0, ROWS, &results[k]);
    }
    bool are_alike = statuses[0] == statuses[1];
    for (size_t row = 0; are_alike && statuses[0] == ORIEL_OK && row < ROWS; row++) {
        are_alike = results[0].storage == ori_data_storage(roots[0]->type) &&
                    is_same(ori_vector_value(&results[0], row), ori_vector_value(&results[1], row));
    }
    ori_evaluator_free(machines[0]);
    ori_evaluator_free(machines[1]);
    return are_alike;
}

static void check_types(uint64_t seed, const char *a_type, const char *b_type)
{
    char cast[64];
    (void)snprintf(cast, sizeof cast, "CAST(a AS %s)", b_type);
    const char *const texts[] = {"a + b",  "a - b",    "a * b",   "a / b",  "a % b",
                                 "a = b",  "a <> b",   "a < b",   "a >= b", "-a",
                                 "ABS(a)", "FLOOR(a)", "SQRT(a)", cast};
    dice d = {seed};
    typed_table table = {0};
    add_random_column(&table, &d, "a", a_type, seed % 2 == 0);
    add_random_column(&table, &d, "b", b_type, seed % 3 == 0);
    for (size_t i = 0; i < ORI_COUNT(texts); i++) {
        const expression *root = table_bind(&table, texts[i]);
        if (root == NULL) {
            assert_string_equal(texts[i], "a % b");
        } else if (!agree(&table,
                          (const expression *[]){root, without_shortcuts(&table.store, root)})) {
            fail_msg("seed %d: %s, of %s and %s", (int)seed, texts[i], a_type, b_type);
        }
    }
    table_clear(&table);
}

static void shortcuts_give_what_rows_give(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        for (size_t i = 0; i < ORI_COUNT(types) * ORI_COUNT(types); i++) {
            check_types(seed, types[i / ORI_COUNT(types)], types[i % ORI_COUNT(types)]);
        }
    }
}

static void a_set_gives_what_comparisons_give(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"a IN (1, -3, 7)", "a = 1 OR a = -3 OR a = 7"},
        {"a IN (2, NULL)", "a = 2 OR a = NULL"},
        {"a IN (9, 8, 7, 6, 5, 4, 3, 2, 1)",
         "a = 1 OR a = 2 OR a = 3 OR a = 4 OR a = 5 OR a = 6 OR a = 7 OR a = 8 OR a = 9"},
        {"CAST(a AS STRING) IN ('', '1', '-1', '1.0')",
         "CAST(a AS STRING) = '1' OR CAST(a AS STRING) = '-1' OR CAST(a AS STRING) = '1.0'"},
    };
    /* Not the last type, which = rounds when it meets an INT. */
    for (uint64_t seed = 0; seed < SEEDS * (ORI_COUNT(types) - 1); seed++) {
        dice d = {seed};
        typed_table table = {0};
        add_random_column(&table, &d, "a", types[seed / SEEDS], seed % 2 == 0);
        for (size_t i = 0; i < ORI_COUNT(pairs); i++) {
            const expression *const roots[] = {table_bind(&table, pairs[i][0]),
                                               table_bind(&table, pairs[i][1])};
            assert_true(roots[0] != NULL && roots[0]->kind == EXPRESSION_IN && roots[1] != NULL);
            if (!agree(&table, roots)) {
                fail_msg("seed %d: %s", (int)seed, pairs[i][0]);
            }
        }
        table_clear(&table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_give_what_rows_give),
        cmocka_unit_test(a_set_gives_what_comparisons_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
