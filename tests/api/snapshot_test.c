/* Rescaling by key group, and the snapshots that are refused. */
#include "api/rig.h"

static rig r;
static saved whole;

static oriel_text text_of(const saved *snapshot)
{
    return (oriel_text){snapshot->bytes, snapshot->length};
}

/* The value is the key group, so each key has one value. */
static oriel_spec *grouped_spec(size_t strategy, uint32_t first, uint32_t count)
{
    oriel_spec *spec = spec_for_strategy(strategies[strategy]);
    oriel_spec_key_groups(spec, 3, "value");
    oriel_spec_own_key_groups(spec, first, count);
    return spec;
}

static void one_operator_becomes_three(void **state)
{
    const char *const more[] = {"a 2 0; end", "b 2 1; end", "c 2 2; end"};
    const char *const expected[][3] = {{"a 0 10 0", "b 0 10 2", "c 0 10 4"},
                                       {"a 0 10 0", "b 0 10 2", "c 0 10 4"},
                                       {"a 1 12 0", "b 1 12 2", "c 1 12 4"},
                                       {"a 0", "b 2", "c 4"}};
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        rig_open(&r, grouped_spec(s, 0, 3));
        assert_plays(&r, "a 1 0; b 1 1; c 1 2; watermark 5", "");
        rig_save(&r, &whole);
        rig_close(&r);
        int64_t rows = 0;
        for (uint32_t i = 0; i < 3; i++) {
            oriel_text piece = text_of(&whole);
            assert_int_equal(rig_restore(&r, grouped_spec(s, i, 1), &piece, 1), ORIEL_OK);
            assert_string_equal(rig_stats(&r).strategy, strategies[s]);
            assert_int_equal(rig_stats(&r).watermark_ms, 5);
            assert_int_equal(rig_push(&r, "x", 2, (i + 1) % 3), ORIEL_ERR_BAD_ROW);
            assert_plays(&r, more[i], expected[s][i]);
            rows += rig_stats(&r).rows;
            rig_close(&r);
        }
        assert_int_equal(rows, 6);
    }
}

static void three_operators_become_one_and_keep_their_watermarks(void **state)
{
    const char *const before[] = {"a 1 0; watermark 3", "b 41 1; watermark 25",
                                  "c 21 2; watermark 15"};
    const char *const expected[] = {"late b 2 1; late c 2 2; a 0 10 0; c 20 30 2; b 40 50 1",
                                    "late b 2 1; late c 2 2; a 0 10 0; c 20 30 2; b 40 50 1",
                                    "late b 2 1; late c 2 2; a 1 12 0; c 21 31 2; b 41 51 1",
                                    "a 0; b 2; c 4"};
    static saved parts[3];
    for (size_t run = 0; run < 2 * COUNT_OF(strategies); run++) {
        size_t s = run / 2;
        oriel_text pieces[3];
        for (uint32_t i = 0; i < 3; i++) {
            rig_open(&r, grouped_spec(s, i, 1));
            assert_plays(&r, before[i], "");
            rig_save(&r, &parts[i]);
            pieces[2 - i] = text_of(&parts[i]);
            rig_close(&r);
        }
        assert_int_equal(rig_restore(&r, grouped_spec(s, 0, 3), pieces, 3), ORIEL_OK);
        assert_int_equal(rig_stats(&r).watermark_ms, 3);
        assert_int_equal(rig_stats(&r).rows, 3);
        assert_plays(&r, run % 2 == 0 ? "watermark 4" : "watermark 4; restart", "");
        assert_plays(&r, "a 2 0; b 2 1; c 2 2; end", expected[s]);
        rig_close(&r);
    }
}

static void a_window_that_has_fired_does_not_fire_again_in_a_slower_operator(void **state)
{
    static saved parts[2];
    for (size_t s = 0; s < 3; s++) {
        oriel_text pieces[2];
        for (uint32_t i = 0; i < 2; i++) {
            oriel_spec *spec = grouped_spec(s, i, 1);
            oriel_spec_allowed_lateness(spec, 100);
            rig_open(&r, spec);
            assert_plays(&r, i == 0 ? "a 0 0" : "b 0 1; watermark 20", i == 0 ? "" : "b 0 10 1");
            rig_save(&r, &parts[i]);
            pieces[i] = text_of(&parts[i]);
            rig_close(&r);
        }
        oriel_spec *spec = grouped_spec(s, 0, 2);
        oriel_spec_allowed_lateness(spec, 100);
        assert_int_equal(rig_restore(&r, spec, pieces, 2), ORIEL_OK);
        assert_plays(&r, "a 0 0; b 0 1", "b 0 10 2");
        assert_plays(&r, "end", "a 0 10 0");
        rig_close(&r);
    }
}

static void hashed_keys_are_restored_where_their_group_says(void **state)
{
    const char *const keys[] = {"", "a", "b", "c", "d", "e", "f", "a-key-too-long-to-be-inline"};
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        rig_open(&r, spec_for_strategy(strategies[s]));
        uint32_t groups[COUNT_OF(keys)];
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            const oriel_value row[COLUMN_COUNT] = {oriel_text_value(keys[k], strlen(keys[k]))};
            assert_int_equal(oriel_window_key_group(r.window, row, &groups[k], NULL), ORIEL_OK);
            assert_int_equal(rig_push(&r, keys[k], 1, 100), ORIEL_OK);
        }
        rig_save(&r, &whole);
        rig_close(&r);
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            oriel_spec *spec = spec_for_strategy(strategies[s]);
            oriel_spec_own_key_groups(spec, groups[k], 1);
            oriel_text piece = text_of(&whole);
            assert_int_equal(rig_restore(&r, spec, &piece, 1), ORIEL_OK);
            assert_int_equal(rig_push(&r, keys[k], 1, 23), ORIEL_OK);
            assert_int_equal(rig_play(&r, "end"), ORIEL_OK);
            assert_contains(r.output, " 123");
            rig_close(&r);
        }
    }
}

static void save_sample(size_t strategy)
{
    rig_open(&r, grouped_spec(strategy, 0, 3));
    assert_plays(&r, "a 1 0; b 1 1; c 1 2", "");
    rig_save(&r, &whole);
    rig_close(&r);
}

static void check_refused(oriel_spec *spec, const oriel_text *pieces, size_t count,
                          const char *reason)
{
    assert_fails(&r, rig_restore(&r, spec, pieces, count), ORIEL_ERR_SNAPSHOT, reason);
    assert_null(r.window);
    rig_close(&r);
}

static void any_changed_byte_or_cut_is_refused(void **state)
{
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        save_sample(s);
        for (size_t at = 0; at < whole.length; at++) {
            oriel_text piece = text_of(&whole);
            whole.bytes[at] ^= (char)(1 << at % 8);
            check_refused(grouped_spec(s, 0, 3), &piece, 1, "snapshot piece 0, byte ");
            whole.bytes[at] ^= (char)(1 << at % 8);

            piece.length = at;
            bool is_between = at == 0 || at == whole.section_ends[0] || at == whole.section_ends[1];
            check_refused(grouped_spec(s, 0, 3), &piece, 1, is_between ? "missing" : "cut short");
        }
    }
}

static void each_group_must_come_once(void **state)
{
    save_sample(1);
    const size_t *ends = whole.section_ends;
    const oriel_text pieces[] = {
        {whole.bytes, ends[0]}, {whole.bytes + ends[1], ends[2] - ends[1]}, text_of(&whole)};
    check_refused(grouped_spec(1, 0, 3), pieces, 2, "key group 1 is missing");
    check_refused(grouped_spec(1, 0, 3), pieces + 1, 2, "key group 2 comes twice");
    check_refused(grouped_spec(1, 0, 3), NULL, 0, "key group 0 is missing");
}

static void another_definition_is_refused_with_the_difference(void **state)
{
    save_sample(1);
    oriel_text piece = text_of(&whole);
    check_refused(grouped_spec(0, 0, 3), &piece, 1,
                  "made by the strategy 'slices', and the spec chooses 'general'");
    check_refused(grouped_spec(2, 0, 3), &piece, 1, "'windows: event-time sessions gap 10'");
    check_refused(spec_for_strategy("slices"), &piece, 1, "'key groups: 128'");
    oriel_spec *spec = grouped_spec(1, 0, 3);
    oriel_spec_allowed_lateness(spec, 7);
    check_refused(spec, &piece, 1, "it has 'lateness: 0' where the spec has 'lateness: 7'");
    spec = grouped_spec(1, 0, 3);
    oriel_spec_aggregate(spec, ORIEL_MAX, "value", NULL);
    check_refused(spec, &piece, 1, "'aggregates: 2'");
    spec = grouped_spec(1, 0, 3);
    oriel_spec_trigger_count(spec, 4);
    check_refused(spec, &piece, 1, "'trigger: count 4'");
}

static void the_same_state_gives_the_same_bytes(void **state)
{
    static saved again;
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
        rig_open(&r, grouped_spec(s, 0, 3));
        assert_plays(&r, "a 1 1; b 31 1; c 1 1; d 15 1; e 1 1; watermark 2", "");
        rig_save(&r, &whole);
        assert_plays(&r, "restart", "");
        rig_save(&r, &again);
        assert_int_equal(again.length, whole.length);
        assert_memory_equal(again.bytes, whole.bytes, whole.length);
        rig_close(&r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_operator_becomes_three),
        cmocka_unit_test(three_operators_become_one_and_keep_their_watermarks),
        cmocka_unit_test(a_window_that_has_fired_does_not_fire_again_in_a_slower_operator),
        cmocka_unit_test(hashed_keys_are_restored_where_their_group_says),
        cmocka_unit_test(any_changed_byte_or_cut_is_refused),
        cmocka_unit_test(each_group_must_come_once),
        cmocka_unit_test(another_definition_is_refused_with_the_difference),
        cmocka_unit_test(the_same_state_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
