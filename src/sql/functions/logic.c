/* Comparisons, logic, and the functions that choose among their arguments. */
#include <math.h>
#include <string.h>

#include "sql/expression/function.h"

/* A comparison's variant is the set of orders that make it true. */
enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
};

static inline int64_t holds(int orders, int order)
{
    return (orders >> (order + 1)) & 1;
}

static bool tests_equality(int orders)
{
    return holds(orders, -1) == holds(orders, 1);
}

/* Two columns without declared types can bring text and a number together. */
static oriel_status check_comparable(const row_call *call, const oriel_value *a,
                                     const oriel_value *b)
{
    if ((a->type == ORIEL_TEXT) == (b->type == ORIEL_TEXT)) {
        return ORIEL_OK;
    }
    return ori_fail_row(call->err, call->row, "%s: text and a number have no order, with %s and %s",
                        ori_quote(call->node->where.text).text, ori_quote_value(a).text,
                        ori_quote_value(b).text);
}

static oriel_status compare_row(const row_call *call, oriel_value *result)
{
    int orders = call->node->callee->variant;
    const oriel_value *a = &call->arguments[0];
    const oriel_value *b = &call->arguments[1];
    *result = oriel_int64_value(holds(orders, ori_value_compare(a, b)));
    return tests_equality(orders) ? ORIEL_OK : check_comparable(call, a, b);
}

static void compare_texts(int orders, const oriel_text *a, const oriel_text *b, size_t count,
                          int64_t *out)
{
    if (!tests_equality(orders)) {
        for (size_t i = 0; i < count; i++) {
            out[i] = holds(orders, ori_text_compare(a[i], b[i]));
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bool differs = a[i].length != b[i].length ||
                       (a[i].length > 0 && memcmp(a[i].bytes, b[i].bytes, a[i].length) != 0);
        out[i] = holds(orders, differs);
    }
}

/* False if two numbers tie where doubles no longer tell all integers apart. */
static bool compare_as_reals(int orders, const vector *a, const vector *b, size_t count,
                             int64_t *out)
{
    double rooms[2][CHUNK_ROWS];
    const double *left = ori_vector_reals(a, count, rooms[0]);
    const double *right = ori_vector_reals(b, count, rooms[1]);
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        double x = left[i];
        double y = right[i];
        out[i] = holds(orders, isunordered(x, y) ? ori_real_compare(x, y) : (x > y) - (x < y));
        is_exact &= (x != y) | (fabs(x) < 0x1p53);
    }
    return is_exact;
}

static bool compare_column(const batch_call *call, vector *result)
{
    int orders = call->callee->variant;
    const vector *a = &call->arguments[0];
    const vector *b = &call->arguments[1];
    size_t count = call->row_count;
    int64_t *out = call->room->integers;
    result->storage = ORIEL_INT64;
    if (a->storage == ORIEL_INT64 && b->storage == ORIEL_INT64) {
        for (size_t i = 0; i < count; i++) {
            int64_t x = a->integers[i];
            int64_t y = b->integers[i];
            out[i] = holds(orders, (x > y) - (x < y));
        }
        return true;
    }
    if (a->storage == ORIEL_TEXT && b->storage == ORIEL_TEXT) {
        compare_texts(orders, a->texts, b->texts, count, out);
        return true;
    }
    return ori_vector_has_only_numbers(a, count) && ori_vector_has_only_numbers(b, count) &&
           compare_as_reals(orders, a, b, count, out);
}

static oriel_status not_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value(call->arguments[0].integer == 0);
    return ORIEL_OK;
}

static bool not_column(const batch_call *call, vector *result)
{
    size_t count = call->row_count;
    for (size_t i = 0; i < count; i++) {
        call->room->integers[i] = call->arguments[0].integers[i] ^ 1;
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status is_null_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value(call->arguments[0].type == ORIEL_NULL);
    return ORIEL_OK;
}

static bool is_null_column(const batch_call *call, vector *result)
{
    size_t count = call->row_count;
    for (size_t i = 0; i < count; i++) {
        call->room->integers[i] = ori_vector_is_null(&call->arguments[0], i);
    }
    result->storage = ORIEL_INT64;
    return true;
}

static oriel_status is_truth_row(const row_call *call, oriel_value *result)
{
    const oriel_value *a = &call->arguments[0];
    *result = oriel_int64_value(a->type != ORIEL_NULL && a->integer == call->node->callee->variant);
    return ORIEL_OK;
}

static oriel_status nullif_row(const row_call *call, oriel_value *result)
{
    if (ori_value_compare(&call->arguments[0], &call->arguments[1]) != 0) {
        *result = call->arguments[0];
    }
    return ORIEL_OK;
}

static oriel_status extreme_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    for (size_t i = 1; i < call->node->operand_count; i++) {
        const oriel_value *rival = &call->arguments[i];
        ORI_TRY(check_comparable(call, result, rival));
        if (holds(call->node->callee->variant, ori_value_compare(rival, result))) {
            *result = *rival;
        }
    }
    return ORIEL_OK;
}

/* clang-format off */
const function ori_logic_functions[] = {
    {"=", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = EQUAL, .compares = COMPARES_EQUALITY},
    {"<>", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = LESS | GREATER, .compares = COMPARES_EQUALITY},
    {"!=", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = LESS | GREATER, .compares = COMPARES_EQUALITY},
    {"<", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = LESS, .compares = COMPARES_ORDER},
    {"<=", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = LESS | EQUAL, .compares = COMPARES_ORDER},
    {">", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = GREATER, .compares = COMPARES_ORDER},
    {">=", 2, 2, {TYPE_COMMON}, ORIEL_BOOLEAN, compare_row, compare_column,
     .variant = GREATER | EQUAL, .compares = COMPARES_ORDER},
    {"and", 1, ANY_NUMBER_OF, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, .kind = EXPRESSION_AND},
    {"or", 1, ANY_NUMBER_OF, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, .kind = EXPRESSION_OR},
    {"not", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, not_row, .batch = not_column},
    {"is null", 1, 1, {TYPE_ANY}, ORIEL_BOOLEAN, is_null_row, is_null_column, .sees_nulls = true},
    {"is true", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, is_truth_row, .sees_nulls = true,
     .variant = true},
    {"is false", 1, 1, {ORIEL_BOOLEAN}, ORIEL_BOOLEAN, is_truth_row, .sees_nulls = true,
     .variant = false},
    {"case when", 3, ANY_NUMBER_OF, {TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_CASE},
    {"if", 3, 3, {ORIEL_BOOLEAN, TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_CASE},
    {"coalesce", 1, ANY_NUMBER_OF, {TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_COALESCE},
    {"ifnull", 2, 2, {TYPE_COMMON}, TYPE_COMMON, .kind = EXPRESSION_COALESCE},
    {"nullif", 2, 2, {TYPE_COMMON}, TYPE_COMMON, nullif_row, .sees_nulls = true},
    {"greatest", 1, ANY_NUMBER_OF, {TYPE_COMMON}, TYPE_COMMON, extreme_row, .variant = GREATER},
    {"least", 1, ANY_NUMBER_OF, {TYPE_COMMON}, TYPE_COMMON, extreme_row, .variant = LESS},
    {0},
};
/* clang-format on */
