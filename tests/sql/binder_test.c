/* Names, types, the conversions that columns are asked for, and aggregates. */
#include <stdlib.h>

#include "query.h"
#include "sql/syntax/parser.h"

/* Each use as its name and then t for text, n for any, or k for any that keeps codes. */
static void assert_uses(const scope *columns, const char *expected)
{
    char found[64] = "";
    char *end = found;
    for (size_t i = 0; i < columns->uses.count; i++) {
        const column_use *use = &columns->uses.items[i];
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), use->name);
        end = stpcpy(end, use->as == CONVERT_TEXT ? ":t" : use->as == CONVERT_ANY ? ":n" : ":k");
    }
    assert_string_equal(found, expected);
}

static void asks_for_the_conversion_that_a_use_needs(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a + a > b", "a:n b:n"},
        {"a = 'x' and a > 1", "a:t a:n"},
        {"a like b", "a:t b:t"},
        {"a in ('x', null)", "a:t"},
        {"a between '1' and b", "a:t a:n b:n"},
        {"left(a, b)", "a:t b:n"},
        {"cast(a as string)", "a:t"},
        {"case when a then b else coalesce(c, d) end || ''", "a:n b:t c:t d:t"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        query q;
        assert_int_equal(query_compile(&q, cases[i][0], TYPE_ANY), ORIEL_OK);
        assert_uses(&q.columns, cases[i][1]);
        query_free(&q);
    }
}

static void refuses_what_no_row_could_satisfy(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a + 'x'", "", "expected a number, but this is text"},
        {"upper(a) > 1", "", "expected text, but this is a number"},
        {"a in (1, 'x')", "", "expected a number"},
        {"(a > 1) + 1", "", "expected a number, but this is a condition"},
        {"a + 1 and b", "", "expected a condition, but this is a number"},
        {"case when a then 1 else 'x' end", "", "expected a number"},
        {"uper(a)", "", "there is no function 'uper'; did you mean 'upper'?\n  uper(a)\n  ^"},
        {"zzz(a)", "", "there is no function 'zzz'\n"},
        {"abs()", "", "'abs' takes 1 argument, not 0"},
        {"substr(a)", "", "takes at least 2 arguments"},
        {"round(a, 1, 2)", "", "takes at most 2 arguments"},
        {"abs(distinct a)", "", "takes no DISTINCT"},
        {"abs(a) filter (where b)", "", "takes no FILTER"},
        {"sum(a) > 1", "", "'sum' is an aggregate"},
    };
    check_failures(examples, ORI_COUNT(examples));
}

typedef struct grouped {
    query q;
    aggregation group;
    const expression *items[16];
} grouped;

/* Binds a select list over windows that have a key and a start. */
static oriel_status bind_list(grouped *g, const char *text, const oriel_allocator *allocator)
{
    static const oriel_field fields[] = {{"city", ORIEL_TEXT}, {"window_start", ORIEL_TIMESTAMP}};
    *g = (grouped){.q.source = {"test", {text, strlen(text)}}, .group.input = &g->q.columns};
    if (allocator != NULL) {
        g->q.store.mem.allocator = *allocator;
    }
    scope windowed = {.is_declared = true, .fields = fields, .field_count = ORI_COUNT(fields)};
    const select_item *item;
    ORI_TRY(ori_parse_select_list(&g->q.store, &g->q.source, &item, &g->q.err));
    for (const expression **out = g->items; item != NULL; item = item->next) {
        binding context = {&g->q.store, &windowed, &g->group};
        ORI_TRY(ori_bind(&context, item->value, TYPE_ANY, out++, &g->q.err));
    }
    return ORIEL_OK;
}

static void grouped_free(grouped *g)
{
    ori_aggregation_free(&g->group, &g->q.store);
    query_free(&g->q);
}

static void computes_each_aggregate_once(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t calls;
        size_t inputs;
        const char *uses;
    } cases[] = {
        {"count(*), COUNT( * ), sum(a) / count(*), sum(`a`), avg(a)", 3, 1, "a:n"},
        {"stddev(a), stddev_samp(a), stddev_pop(a)", 2, 1, "a:n"},
        {"sum(a + 1), sum(a+1), sum(a + 1.0)", 2, 2, "a:n"},
        {"approx_percentile(a, 0.5), approx_percentile(a, .50), approx_percentile(a, 1)", 2, 1,
         "a:n"},
        {"count(a), count(distinct a), first_value(a), max(a)", 4, 3, "a:n a:t a:k"},
        {"count(*) filter (where a > 1), count(*) filter (where a > 2), count(*)", 3, 2, "a:n"},
        {"count(distinct a) filter (where b), last_value(a) filter (where b)", 2, 2, "b:n a:t a:k"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        grouped g;
        assert_int_equal(bind_list(&g, cases[i].text, NULL), ORIEL_OK);
        assert_int_equal(g.group.calls.count, cases[i].calls);
        assert_int_equal(g.group.inputs.count, cases[i].inputs);
        assert_uses(&g.q.columns, cases[i].uses);
        grouped_free(&g);
    }
}

static void types_results_and_puts_them_after_the_fields(void **state)
{
    (void)state;
    grouped g;
    assert_int_equal(
        bind_list(&g, "city, window_start, count(*), avg(a), min(a), max(a > 1), min(upper(a))",
                  NULL),
        ORIEL_OK);
    const oriel_type types[] = {ORIEL_TEXT, ORIEL_TIMESTAMP, ORIEL_INT64, ORIEL_DOUBLE,
                                TYPE_ANY,   ORIEL_BOOLEAN,   ORIEL_TEXT};
    for (size_t i = 0; i < ORI_COUNT(types); i++) {
        assert_int_equal(g.items[i]->kind, EXPRESSION_COLUMN);
        assert_int_equal(g.items[i]->column, i);
        assert_int_equal(ori_expression_field_type(g.items[i]), types[i]);
    }
    grouped_free(&g);
}

static void refuses_wrong_aggregates(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"cty", "'cty' is not a key, so it must be inside an aggregate; did you mean 'city'?"},
        {"summ(a)", "did you mean 'sum'?"},
        {"sum(max(a))", "'max' is an aggregate"},
        {"count(*) filter (where sum(a) > 1)", "'sum' is an aggregate"},
        {"sum(*)", "takes no *"},
        {"sum(distinct a)", "takes no DISTINCT"},
        {"count(a, b)", "takes 1 argument, not 2"},
        {"sum(a > 1)", "is a condition"},
        {"approx_percentile(a)", "takes 2 arguments"},
        {"approx_percentile(a, 95)", "a fraction from 0 to 1"},
        {"approx_percentile(a, b)", "a fraction from 0 to 1"},
        {"window_start > 'x'", "expected a time"},
        {"count(*) n", "expected an operator, AS or a comma"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        grouped g;
        assert_int_equal(bind_list(&g, cases[i][0], NULL), ORIEL_ERR_INVALID);
        assert_contains(g.q.err.message, cases[i][1]);
        grouped_free(&g);
    }
}

/* Refuses once `user`, a count of allocations, is spent. */
static void *resize_on_a_budget(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return (*(int *)user)-- > 0 ? realloc(block, new_size) : NULL;
}

static void reports_each_failed_allocation(void **state)
{
    (void)state;
    oriel_status status = ORIEL_ERR_NOMEM;
    for (int allowed = 0; status == ORIEL_ERR_NOMEM; allowed++) {
        int left = allowed;
        grouped g;
        status = bind_list(&g,
                           "sum(case when a.b in (1, c) then -1 end) filter (where d in ('x')) as "
                           "s, max(cast(e as int)) between 1 and count(distinct f)",
                           &(oriel_allocator){sizeof(oriel_allocator), resize_on_a_budget, &left});
        grouped_free(&g);
    }
    assert_int_equal(status, ORIEL_OK);
}

static void finds_the_nearest_name(void **state)
{
    (void)state;
    static const char *const names[] = {"origin", "dest", "distance", "request.method", "ts"};
    static const char *const cases[][2] = {
        {"orign", "origin"},          {"ORIGIN", "origin"}, {"dset", "dest"}, {"dista", "distance"},
        {"method", "request.method"}, {"t", "ts"},          {"price", NULL},  {"", NULL},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        speller guess = {.word = cases[i][0]};
        for (size_t k = 0; k < ORI_COUNT(names); k++) {
            ori_speller_offer(&guess, names[k]);
        }
        assert_string_equal(guess.nearest != NULL ? guess.nearest : "none",
                            cases[i][1] != NULL ? cases[i][1] : "none");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(asks_for_the_conversion_that_a_use_needs),
        cmocka_unit_test(refuses_what_no_row_could_satisfy),
        cmocka_unit_test(computes_each_aggregate_once),
        cmocka_unit_test(types_results_and_puts_them_after_the_fields),
        cmocka_unit_test(refuses_wrong_aggregates),
        cmocka_unit_test(reports_each_failed_allocation),
        cmocka_unit_test(finds_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
