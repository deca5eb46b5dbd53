/* The batch evaluator against a plain reading of each row, on random expressions and columns. */
#include <inttypes.h>
#include <math.h>

#include "query.h"

enum {
    SEEDS = 4000,
    COLUMNS = 4,
    MOST_USES = 3 * COLUMNS, /* as text, as any value, and keeping codes */
    MOST_OPERANDS = 8,
};

/* ---- The plain reading: one row, no masks, and none of the functions' batch loops ---- */

typedef struct reading {
    const vector *columns;
    size_t row;
    pool texts;
    oriel_error err;
} reading;

static oriel_status read_plainly(reading *r, const expression *node, oriel_value *out);

static oriel_status read_call(reading *r, const expression *node, oriel_value *out)
{
    oriel_value arguments[MOST_OPERANDS];
    bool has_null = false;
    for (size_t k = 0; k < node->operand_count; k++) {
        ORI_TRY(read_plainly(r, node->operands[k], &arguments[k]));
        has_null |= arguments[k].type == ORIEL_NULL;
    }
    if (has_null && !node->callee->sees_nulls) {
        return ORIEL_OK;
    }
    return node->callee->row(&(row_call){node, arguments, r->row, &r->texts, &r->err}, out);
}

static oriel_status read_in(reading *r, const expression *node, oriel_value *out)
{
    oriel_value subject;
    ORI_TRY(read_plainly(r, node->operands[0], &subject));
    bool is_unknown = subject.type == ORIEL_NULL;
    for (size_t k = 0; k < node->value_count && subject.type != ORIEL_NULL; k++) {
        if (ori_value_compare(&subject, &node->values[k]) == 0) {
            *out = oriel_int64_value(true);
            return ORIEL_OK;
        }
        is_unknown |= node->values[k].type == ORIEL_NULL;
    }
    *out = is_unknown ? (oriel_value){0} : oriel_int64_value(false);
    return ORIEL_OK;
}

static oriel_status read_connective(reading *r, const expression *node, oriel_value *out)
{
    bool is_or = node->kind == EXPRESSION_OR;
    bool is_unknown = false;
    for (size_t k = 0; k < node->operand_count; k++) {
        ORI_TRY(read_plainly(r, node->operands[k], out));
        if (out->type != ORIEL_NULL && out->integer == is_or) {
            return ORIEL_OK;
        }
        is_unknown |= out->type == ORIEL_NULL;
    }
    *out = is_unknown ? (oriel_value){0} : oriel_int64_value(!is_or);
    return ORIEL_OK;
}

static oriel_status read_case(reading *r, const expression *node, oriel_value *out)
{
    for (size_t k = 0; k + 1 < node->operand_count; k += 2) {
        ORI_TRY(read_plainly(r, node->operands[k], out));
        if (out->type != ORIEL_NULL && out->integer) {
            return read_plainly(r, node->operands[k + 1], out);
        }
    }
    return read_plainly(r, node->operands[node->operand_count - 1], out);
}

static oriel_status read_plainly(reading *r, const expression *node, oriel_value *out)
{
    *out = (oriel_value){0};
    switch (node->kind) {
    case EXPRESSION_CONSTANT:
        *out = node->values[0];
        return ORIEL_OK;
    case EXPRESSION_COLUMN:
        *out = ori_vector_value(&r->columns[node->column], r->row);
        return ORIEL_OK;
    case EXPRESSION_CALL:
        return read_call(r, node, out);
    case EXPRESSION_IN:
        return read_in(r, node, out);
    case EXPRESSION_AND:
    case EXPRESSION_OR:
        return read_connective(r, node, out);
    case EXPRESSION_CASE:
        return read_case(r, node, out);
    default:
        for (size_t k = 0; k < node->operand_count && out->type == ORIEL_NULL; k++) {
            ORI_TRY(read_plainly(r, node->operands[k], out));
        }
        return ORIEL_OK;
    }
}

/* ---- Random expressions. N, T and B in a form stand for a number, a text and a condition. ---- */

#define PICK(d, choices) ((choices)[dice_between(d, 0, ORI_COUNT(choices) - 1)])

static const char *const number_leaves[] = {"a", "b", "c",  "d",   "a",    "b",
                                            "0", "1", "-3", "2.5", "null", "9007199254740992.0"};
static const char *const text_leaves[] = {"a", "b", "c", "d", "'1'", "'x'", "''", "null"};
static const char *const truth_leaves[] = {"(a > b)", "(c = d)", "(a < 1)", "(b = '1')",
                                           "true",    "false",   "null",    "(d is null)"};
/* clang-format off */
static const char *const number_forms[] = {
    "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "(- N)", "abs(N)", "floor(N)", "ceil(N)",
    "sqrt(N)", "round(N, 1)", "sign(N)", "length(T)", "coalesce(N, N, N)", "nullif(N, N)",
    "least(N, N)", "if(B, N, N)", "case when B then N when B then N end", "cast(N as double)",
    "cast(N as bigint)", "try_cast(T as double)", "cast(B as int)",
};
static const char *const text_forms[] = {
    "(T || T)", "upper(T)", "left(T, 1)", "cast(N as string)", "coalesce(T, T)", "if(B, T, T)",
    "nullif(T, T)", "replace(T, '1', T)",
};
static const char *const truth_forms[] = {
    "(N = N)", "(N <> N)", "(N < N)", "(N <= N)", "(N > N)", "(N >= N)", "(T = T)", "(T <> T)",
    "(T < T)", "(B = B)", "(B and B)", "(B or B or B)", "(B and B and B)", "(not B)", "(N is null)",
    "(B is true)", "(N in (1, 2.5, -3, 0))", "(T not in ('1', 'x', null))", "(N between N and N)",
    "(T like '%1%')", "if(B, B, B)", "coalesce(B, B)",
};
/* clang-format on */

static char *write_expression(dice *d, char sort, int depth, char *out)
{
    if (depth == 0 || dice_chance(d, 15)) {
        return stpcpy(out, sort == 'N'   ? PICK(d, number_leaves)
                           : sort == 'T' ? PICK(d, text_leaves)
                                         : PICK(d, truth_leaves));
    }
    const char *form = sort == 'N'   ? PICK(d, number_forms)
                       : sort == 'T' ? PICK(d, text_forms)
                                     : PICK(d, truth_forms);
    for (; *form != '\0'; form++) {
        if (strchr("NTB", *form) != NULL) {
            out = write_expression(d, *form, depth - 1, out);
        } else {
            *out++ = *form;
        }
    }
    *out = '\0';
    return out;
}

/* ---- Random columns, in every storage ---- */

static const char *random_cell(dice *d, oriel_type storage, int extreme_percent)
{
    static const char *const integers[] = {"1", "2", "-3", "7", "10", "0"};
    static const char *const extreme_integers[] = {"9223372036854775807", "-9223372036854775808",
                                                   "9007199254740993", "-1"};
    static const char *const reals[] = {"2.5", "1.0", "-0.75", "1e3"};
    static const char *const extreme_reals[] = {"NaN", "-Infinity", "-0.0", "9007199254740992.0"};
    static const char *const texts[] = {"x", "x1", "true"};
    bool is_extreme = dice_chance(d, extreme_percent);
    if (storage == ORIEL_TEXT || (storage == TYPE_ANY && is_extreme && dice_chance(d, 30))) {
        return PICK(d, texts);
    }
    if (storage == ORIEL_INT64 || (storage == TYPE_ANY && dice_chance(d, 50))) {
        return is_extreme ? PICK(d, extreme_integers) : PICK(d, integers);
    }
    return is_extreme ? PICK(d, extreme_reals) : PICK(d, reals);
}

static vector random_column(dice *d, conversion as, size_t count, vector_buffer *room)
{
    static const oriel_type storages[] = {ORIEL_INT64,  ORIEL_INT64, ORIEL_INT64, ORIEL_DOUBLE,
                                          ORIEL_DOUBLE, TYPE_ANY,    TYPE_ANY,    ORIEL_TEXT};
    oriel_type storage = as == CONVERT_TEXT ? TYPE_ANY : PICK(d, storages);
    int null_percent = dice_chance(d, 50) ? 0 : 25;
    int extreme_percent = dice_chance(d, 60) ? 0 : 20;
    vector_buffer typed = *room;
    typed.storage = as == CONVERT_TEXT ? ORIEL_TEXT : storage;
    for (size_t i = 0; i < count; i++) {
        const char *cell =
            dice_chance(d, null_percent) ? "" : random_cell(d, storage, extreme_percent);
        ori_vector_buffer_set(&typed, i, read_cell(cell, as));
        if (cell[0] == '\0' && typed.storage == ORIEL_INT64) {
            typed.integers[i] =
                dice_chance(d, 50) ? INT64_MIN : 0; /* a NULL's cell is any number */
        }
    }
    return ori_vector_buffer_view(&typed);
}

/* ---- Comparing the two ---- */

static bool same_value(oriel_value a, oriel_value b)
{
    return a.type == b.type && ori_value_compare(&a, &b) == 0 &&
           (a.type != ORIEL_DOUBLE || isnan(a.real) || signbit(a.real) == signbit(b.real));
}

static bool filter_agrees(evaluator *machine, const chunk *rows, const oriel_value *expected)
{
    uint16_t kept[CHUNK_ROWS];
    size_t kept_count;
    assert_int_equal(ori_evaluator_filter(machine, rows, kept, &kept_count, NULL), ORIEL_OK);
    size_t matched = 0;
    for (size_t i = 0; i < rows->row_count; i++) {
        bool stays = expected[i].type != ORIEL_NULL && expected[i].integer;
        if (stays && (matched == kept_count || kept[matched++] != i)) {
            return false;
        }
    }
    return matched == kept_count;
}

/* Like the graph, it tries again on the rows before a bad one. Returns what differs, or NULL. */
static const char *compare_on(const query *q, evaluator *machine, chunk rows, size_t *good_rows)
{
    reading plain = {.columns = rows.columns};
    oriel_value expected[CHUNK_ROWS] = {0};
    while (plain.row < rows.row_count &&
           read_plainly(&plain, q->root, &expected[plain.row]) == ORIEL_OK) {
        plain.row++;
    }
    vector result;
    oriel_error err = {0};
    while (ori_evaluator_map(machine, &rows, &result, &err) != ORIEL_OK) {
        assert_int_equal(err.status, ORIEL_ERR_BAD_ROW);
        assert_true(err.row < rows.row_count);
        rows.row_count = err.row;
    }
    const char *fault = rows.row_count != plain.row                   ? "the first bad row"
                        : strcmp(err.message, plain.err.message) != 0 ? "the message"
                                                                      : NULL;
    for (size_t i = 0; fault == NULL && i < rows.row_count; i++) {
        fault = same_value(ori_vector_value(&result, i), expected[i]) ? NULL : "a value";
    }
    if (fault == NULL && q->root->type.kind == ORIEL_BOOLEAN &&
        !filter_agrees(machine, &rows, expected)) {
        fault = "the filter";
    }
    *good_rows += plain.row;
    ori_pool_free(&plain.texts);
    return fault;
}

static void try_seed(uint64_t seed, vector_buffer *rooms, size_t *good_rows)
{
    dice d = {seed};
    static char text[1 << 16];
    (void)write_expression(&d, "NNTBB"[seed % 5], (int)dice_between(&d, 1, 4), text);
    query q;
    if (query_compile(&q, text, TYPE_ANY) != ORIEL_OK) {
        fail_msg("seed %" PRIu64 ": %s", seed, q.err.message);
    }
    evaluator *machine;
    assert_int_equal(ori_evaluator_new(&q.root, 1, &machine, NULL), ORIEL_OK);
    for (int round = 0; round < 6; round++) {
        size_t count = dice_chance(&d, 2) ? CHUNK_ROWS : (size_t)dice_between(&d, 0, 40);
        vector columns[MOST_USES];
        for (size_t i = 0; i < q.columns.uses.count; i++) {
            columns[i] = random_column(&d, q.columns.uses.items[i].as, count, &rooms[i]);
        }
        const char *fault =
            compare_on(&q, machine, (chunk){.row_count = count, .columns = columns}, good_rows);
        if (fault != NULL) {
            fail_msg("seed %" PRIu64 ": %s differs in %s", seed, fault, text);
        }
    }
    ori_evaluator_free(machine);
    query_free(&q);
}

static void agrees_with_the_plain_reading(void **state)
{
    (void)state;
    memory mem = {0};
    vector_buffer rooms[MOST_USES];
    for (size_t i = 0; i < MOST_USES; i++) {
        assert_true(ori_vector_buffer_init(&rooms[i], &mem, TYPE_ANY));
    }
    size_t good_rows = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        try_seed(seed, rooms, &good_rows);
    }
    assert_true(good_rows > 100 * SEEDS); /* so bad rows have not crowded out the values */
    for (size_t i = 0; i < MOST_USES; i++) {
        ori_vector_buffer_free(&rooms[i], &mem);
    }
}

static void passes_plain_numbers_through_without_a_copy(void **state)
{
    (void)state;
    const int64_t integers[] = {1, 2};
    const double reals[] = {1, 2};
    const uint8_t nulls[] = {0, 1};
    const vector columns[] = {{.storage = ORIEL_INT64, .integers = integers},
                              {.storage = ORIEL_DOUBLE, .reals = reals, .nulls = nulls}};
    const oriel_type types[] = {TYPE_ANY, TYPE_NUMBER};
    for (size_t i = 0; i < ORI_COUNT(types) * ORI_COUNT(columns); i++) {
        const vector *column = &columns[i / 2];
        query q;
        evaluator *machine;
        vector result;
        assert_int_equal(query_compile(&q, "a", types[i % 2]), ORIEL_OK);
        assert_int_equal(ori_evaluator_new(&q.root, 1, &machine, NULL), ORIEL_OK);
        const chunk rows = {.row_count = 2, .columns = column};
        assert_int_equal(ori_evaluator_map(machine, &rows, &result, NULL), ORIEL_OK);
        assert_ptr_equal(result.cells, column->cells);
        assert_ptr_equal(result.nulls, column->nulls);
        ori_evaluator_free(machine);
        query_free(&q);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_plain_reading),
        cmocka_unit_test(passes_plain_numbers_through_without_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
