/* Tokens, precedence, and the messages for text that is not SQL. */
#include <stdlib.h>

#include "query.h"
#include "sql/syntax/parser.h"

static void reads_tokens(void **state)
{
    (void)state;
    static const example examples[] = {
        {"'it''s'", "", "'it's'"},
        {"''", "", "''"},
        {"`a` + \"b\"", "1,2", "3"},
        {"1 /* one\n */ + -- and\n 2 -- two", "", "3"},
        {"CaSe WhEn TrUe ThEn AbS(-1) eNd", "", "1"},
        {".5 + 1. + 1e2 + 25E-2", "", "101.75"},
        {"-9223372036854775808", "", "-9223372036854775808"},
        {"1--2", "", "1"},
        {"1- -2", "", "3"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void follows_precedence(void **state)
{
    (void)state;
    static const example examples[] = {
        {"1 + 2 * 3", "", "7"},
        {"(1 + 2) * 3", "", "9"},
        {"10 - 3 - 2", "", "5"},
        {"12 / 2 / 3", "", "2.0"},
        {"-a * -b", "2,3", "6"},
        {"true or true and false", "", "true"},
        {"not false and false", "", "false"},
        {"not 1 = 2", "", "true"},
        {"1 + 1 between 1 and 1 + 1 and true", "", "true"},
        {"a = 1 is null", "", "true"},
        {"not a is null", "1", "true"},
        {"'a' || 'b' like 'ab'", "", "true"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void joins_and_unquotes_names(void **state)
{
    (void)state;
    query q;
    assert_int_equal(
        query_compile(&q, "request.method + `a``b`.\"c d\".in + end + größe", TYPE_ANY), ORIEL_OK);
    const char *const expected[] = {"request.method", "a`b.c d.in", "end", "größe"};
    assert_int_equal(q.columns.uses.count, ORI_COUNT(expected));
    for (size_t i = 0; i < ORI_COUNT(expected); i++) {
        assert_string_equal(q.columns.uses.items[i].name, expected[i]);
    }
    query_free(&q);
}

static void names_items_by_alias_or_text(void **state)
{
    (void)state;
    const char *text = " COUNT( * ) , (a+b) /* no */, sum(x) As `the total`";
    pool store = {0};
    const select_item *items;
    const sql_text source = {"test", {text, strlen(text)}};
    assert_int_equal(ori_parse_select_list(&store, &source, &items, NULL), ORIEL_OK);
    assert_string_equal(items->name, "COUNT( * )");
    assert_string_equal(items->next->name, "(a+b)");
    assert_string_equal(items->next->next->name, "the total");
    assert_null(items->next->next->next);
    ori_pool_free(&store);
}

static void points_at_mistakes(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a + * b", "", "test: expected an expression, found '*'\n  a + * b\n      ^"},
        {"(a", "", "test: expected ')', found the end\n  (a\n    ^"},
        {"'é' 'x", "", "test: this quote is never closed\n  'é' 'x\n      ^"},
        {"a +\n\tb b\n+ c", "",
         "test:2: expected an operator or the end, found 'b'\n   b b\n     ^"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void explains_mistakes(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", "", "expected an expression, found the end"},
        {"a == 1", "", "SQL compares with ="},
        {"a && b", "", "SQL has AND"},
        {"1 /* a", "", "this comment is never closed"},
        {"5xx > 1", "", "'5xx' is not a number"},
        {"@t", "", "'@' has no meaning here"},
        {"a \x1b[2J", "", "'\\x1b' has no meaning here"},
        {"9223372036854775808", "", "is too large"},
        {"1e999", "", "is too large"},
        {"a is 5", "", "expected NULL, TRUE or FALSE"},
        {"a not 5", "", "expected IN, BETWEEN or LIKE"},
        {"a in ()", "", "expected an expression, found ')'"},
        {"a between 1", "", "expected 'AND'"},
        {"a < b < c", "", "found '<'"},
        {"cast(a as date)", "", "expected BIGINT, DOUBLE, STRING or BOOLEAN"},
        {"case a end", "", "expected 'WHEN'"},
        {"a.", "", "expected a name"},
    };
    check_failures(examples, ORI_COUNT(examples));
}

static char *nest(const char *opening, const char *core, const char *closing, size_t times)
{
    char *text = malloc(times * (strlen(opening) + strlen(closing)) + strlen(core) + 1);
    char *end = text;
    for (size_t i = 0; i < 2 * times + 1; i++) {
        end = stpcpy(end, i < times ? opening : i == times ? core : closing);
    }
    return text;
}

static void limits_depth_and_size(void **state)
{
    (void)state;
    static const struct {
        const char *opening;
        const char *closing;
        size_t times;
        const char *expected;
    } cases[] = {
        {"(", ")", 100000, "nested more than"},
        {"- ", "", 100000, "nested more than"},
        {"not ", "", 100000, "nested more than"},
        {"abs(", ")", 100000, "nested more than"},
        {"", "+1", 100000, "nested more than"},
        {"", ".a", 100000, "nested more than"},
        {"", " is null", 100000, "nested more than"},
        {"(", " between true and true)", 60, "more than 10000 parts"},
        {"(", ")", 150, "1"},
        {"", " or a", 2000, "true"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        char *text = nest(cases[i].opening, "a", cases[i].closing, cases[i].times);
        assert_contains(outcome(text, "1"), cases[i].expected);
        free(text);
    }
}

/* Wherever the text ends, the parser must stop cleanly. */
static void takes_or_refuses_every_beginning(void **state)
{
    (void)state;
    const char *whole = "case a when 1 then cast(-b as double precision) else abs(`c`) end not in "
                        "(1, a) or 'x' like 'y' escape '!' is not true and a between .5 and 1e3";
    for (size_t length = 1; length <= strlen(whole); length++) {
        char *text = strndup(whole, length);
        query q;
        oriel_status status = query_compile(&q, text, TYPE_ANY);
        if (status != ORIEL_OK) {
            assert_int_equal(status, ORIEL_ERR_INVALID);
            assert_int_not_equal(length, strlen(whole));
            assert_contains(q.err.message, "^");
        }
        query_free(&q);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_tokens),
        cmocka_unit_test(follows_precedence),
        cmocka_unit_test(joins_and_unquotes_names),
        cmocka_unit_test(names_items_by_alias_or_text),
        cmocka_unit_test(points_at_mistakes),
        cmocka_unit_test(explains_mistakes),
        cmocka_unit_test(limits_depth_and_size),
        cmocka_unit_test(takes_or_refuses_every_beginning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
