/* Fold, reduce, count windows and evictors. */
#include <stdio.h>

#include "api/rig.h"

static rig r;

static oriel_status append_digit(void *user, oriel_value *total, const oriel_value *row)
{
    (void)user;
    total[0].integer = total[0].integer * 10 + row[VALUE].integer;
    return ORIEL_OK;
}

static oriel_spec *folding_spec(void)
{
    char label[] = "label";
    const oriel_field fields[] = {{"digits", ORIEL_INT64}, {"label", ORIEL_TEXT}};
    const oriel_value initial[] = {oriel_int64_value(9), oriel_text_value(label, 5)};
    oriel_spec *spec = keyed_spec();
    oriel_spec_fold(spec, fields, 2, initial, append_digit, NULL);
    return spec;
}

static void fold_starts_each_window_from_its_initial_row(void **state)
{
    oriel_spec *spec = folding_spec();
    oriel_spec_sliding(spec, 10, 5, 0);
    rig_open(&r, spec);
    assert_plays(&r, "a 7 1; a 2 2; restart; a 8 3; end",
                 "a -5 5 92 label; a 0 10 9123 label; a 5 15 913 label");
    rig_close(&r);
}

static void fold_over_no_rows_gives_its_initial_row(void **state)
{
    oriel_spec *spec = folding_spec();
    oriel_spec_tumbling(spec, 10, 0);
    oriel_spec_evict_count(spec, 0, ORIEL_EVICT_BEFORE);
    rig_open(&r, spec);
    assert_plays(&r, "a 1 1; end", "a 0 10 9 label");
    rig_close(&r);
}

static void fold_takes_sessions_whose_rows_are_stored(void **state)
{
    oriel_spec *spec = folding_spec();
    oriel_spec_sessions(spec, 10);
    oriel_spec_evict_count(spec, 5, ORIEL_EVICT_BEFORE);
    rig_open(&r, spec);
    assert_plays(&r, "a 20 1; a 0 2; a 10 3; end", "a 0 30 9213 label");
    rig_close(&r);
}

/* The new text is in a buffer that the next call overwrites. */
static oriel_status join_keys(void *user, oriel_value *total, const oriel_value *row)
{
    static char joined[256];
    char next[sizeof joined];
    int length = snprintf(next, sizeof next, "%.*s+%.*s", (int)total[KEY].text.length,
                          total[KEY].text.bytes, (int)row[KEY].text.length, row[KEY].text.bytes);
    total[KEY] = oriel_text_value(memcpy(joined, next, sizeof next), (size_t)length);
    total[VALUE].integer += row[VALUE].integer;
    return ORIEL_OK;
}

static void reduce_copies_text_and_joins_sessions_in_window_order(void **state)
{
    oriel_spec *spec = oriel_spec_new(rig_fields, COLUMN_COUNT, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_sessions(spec, 10);
    oriel_spec_reduce(spec, join_keys, NULL, 0);
    rig_open(&r, spec);
    assert_plays(&r, "c 20 1; d 21 2; a 0 4; x 90 5; b 1 8; y 91 5; restart; e 10 16; end",
                 "0 31 a+b+c+d+e 0 31; 90 101 x+y 90 10");
    rig_close(&r);
}

/* Points the total into its own old text, or at the row's. */
static oriel_status shorten_or_take(void *user, oriel_value *total, const oriel_value *row)
{
    if (row[VALUE].integer == 0) {
        total[KEY] = oriel_text_value(total[KEY].text.bytes + 1, total[KEY].text.length - 1);
    } else {
        total[KEY] = row[KEY];
    }
    return ORIEL_OK;
}

static void reduce_may_keep_text_of_either_argument(void **state)
{
    oriel_spec *spec = oriel_spec_new(rig_fields, COLUMN_COUNT, NULL);
    oriel_spec_global(spec);
    oriel_spec_trigger_count(spec, 1);
    oriel_spec_reduce(spec, shorten_or_take, NULL, 0);
    rig_open(&r, spec);
    assert_plays(&r, "abc 1 1; x 2 0; a-much-longer-text 3 1; x 4 0",
                 "abc 1 1; bc 1 1; a-much-longer-text 1 1; -much-longer-text 1 1");
    rig_close(&r);
}

typedef void (*count_windows_fn)(oriel_spec *spec, int64_t size, int64_t slide);

/* Each result is the first and the last of a window's values, which count from 1. */
static void check_counted(count_windows_fn choose, int64_t size, int64_t slide, int64_t rows,
                          const char *expected)
{
    for (int variant = 0; variant < 4; variant++) {
        bool is_general = variant & 1;
        oriel_spec *spec = keyed_spec();
        choose(spec, size, slide);
        oriel_spec_aggregate(spec, ORIEL_FIRST_VALUE, "value", NULL);
        oriel_spec_aggregate(spec, ORIEL_LAST_VALUE, "value", NULL);
        oriel_spec_flags(spec, is_general ? ORIEL_GENERAL_STRATEGY : 0);
        rig_open(&r, spec);
        assert_string_equal(rig_stats(&r).strategy, is_general ? "general" : "counts");
        for (int64_t value = 1; value <= rows; value++) {
            assert_int_equal(rig_push(&r, "a", 0, value), ORIEL_OK);
            assert_int_equal(rig_play(&r, variant & 2 ? "restart" : ""), ORIEL_OK);
        }
        assert_plays(&r, "end", expected);
        rig_close(&r);
    }
}

static void numbered_windows_fire_only_when_full(void **state)
{
    check_counted(oriel_spec_numbered_windows, 3, 3, 8, "a 1 3; a 4 6");
    check_counted(oriel_spec_numbered_windows, 5, 2, 7, "a 1 5; a 3 7");
    check_counted(oriel_spec_numbered_windows, 2, 3, 6, "a 1 2; a 4 5");
    check_counted(oriel_spec_numbered_windows, 1, 1, 2, "a 1 1; a 2 2");
}

static void count_windows_fire_at_every_slide(void **state)
{
    check_counted(oriel_spec_count_windows, 3, 0, 8, "a 1 3; a 4 6");
    check_counted(oriel_spec_count_windows, 5, 2, 7, "a 1 2; a 1 4; a 2 6");
    check_counted(oriel_spec_count_windows, 2, 3, 6, "a 2 3; a 5 6");
}

static void numbered_windows_count_each_key_apart(void **state)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_numbered_windows(spec, 2, 3);
    list_values(spec);
    rig_open(&r, spec);
    assert_plays(&r, "a 0 1; b 0 2; a 0 3; a 0 4; b 0 5; a 0 6; a 0 7", "a 1,3; b 2,5; a 6,7");
    assert_int_equal(rig_stats(&r).outside_rows, 1);
    rig_close(&r);
}

static void evict_negative(void *user, oriel_context *context, const oriel_element *elements,
                           size_t count, bool *evict)
{
    assert_memory_equal(oriel_context_key(context)->text.bytes, user, 1);
    for (size_t i = 0; i < count; i++) {
        assert_false(evict[i]);
        evict[i] = elements[i].row[VALUE].integer < 0;
    }
}

static void evict_first(void *user, oriel_context *context, const oriel_element *elements,
                        size_t count, bool *evict)
{
    evict[0] = true;
}

static void a_users_evictor_removes_rows_for_good(void **state)
{
    oriel_spec *spec = keyed_spec();
    oriel_spec_global(spec);
    oriel_spec_trigger_count(spec, 3);
    const oriel_evictor_ops ops = {sizeof ops, evict_negative, evict_first};
    oriel_spec_custom_evictor(spec, &ops, "a");
    list_values(spec);
    rig_open(&r, spec);
    assert_plays(&r, "a 0 1; a 0 -2; a 0 3", "a 1,3");
    assert_plays(&r, "restart; a 0 -4; a 0 -5; a 0 -6", "a 3");
    assert_plays(&r, "a 0 -7; a 0 -8; a 0 -9", "a ''");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fold_starts_each_window_from_its_initial_row),
        cmocka_unit_test(fold_over_no_rows_gives_its_initial_row),
        cmocka_unit_test(fold_takes_sessions_whose_rows_are_stored),
        cmocka_unit_test(reduce_copies_text_and_joins_sessions_in_window_order),
        cmocka_unit_test(reduce_may_keep_text_of_either_argument),
        cmocka_unit_test(numbered_windows_fire_only_when_full),
        cmocka_unit_test(count_windows_fire_at_every_slide),
        cmocka_unit_test(numbered_windows_count_each_key_apart),
        cmocka_unit_test(a_users_evictor_removes_rows_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
