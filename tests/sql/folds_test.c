/* SQL's own accumulators give the same on the general strategy, the fast ones, and after restarts.
 */
#include "base/seeds.h"
#include "io/text.h"
#include "sql/folds/collection.h"

enum {
    ROWS = 300,
    TIME = 0,
    NUMBER,
    WORD,
    WIDE,
};

typedef struct recording {
    memory mem;
    byte_array bytes;
} recording;

static void record(recording *into, const void *bytes, size_t length)
{
    assert_true(ori_append_bytes(&into->mem, &into->bytes, (oriel_text){bytes, length}));
}

static oriel_status on_results(void *user, const oriel_batch *results)
{
    for (size_t cell = 0; cell < results->row_count * results->column_count; cell++) {
        const oriel_value value =
            oriel_batch_value(results, cell % results->column_count, cell / results->column_count);
        record(user, &value.type, sizeof value.type);
        if (value.type == ORIEL_TEXT) {
            record(user, value.text.bytes, value.text.length);
        } else if (value.type != ORIEL_NULL) {
            record(user, &value.integer, sizeof value.integer);
        }
    }
    return ORIEL_OK;
}

static oriel_status on_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    (void)group;
    record(user, bytes, length);
    return ORIEL_OK;
}

static oriel_window *restart(oriel_window *window, const oriel_spec *spec,
                             const oriel_window_sink *sink)
{
    recording saved = {0};
    assert_int_equal(oriel_window_snapshot(window, on_section, &saved, NULL), ORIEL_OK);
    oriel_window_free(window);
    const oriel_text piece = {saved.bytes.items, saved.bytes.count};
    assert_int_equal(oriel_window_restore(spec, sink, &piece, 1, &window, NULL), ORIEL_OK);
    ori_array_free(&saved.mem, &saved.bytes);
    return window;
}

static oriel_spec *describe(bool has_sessions, unsigned flags)
{
    static const oriel_field fields[] = {
        {"time", ORIEL_INT64}, {"number", ORIEL_INT64}, {"word", ORIEL_TEXT}, {"wide", ORIEL_TEXT}};
    static total_rule wrapping = {.type = {.kind = ORIEL_INT64}};
    static total_rule exact = {.type = {TYPE_DECIMAL, .precision = MOST_DECIMAL_DIGITS}};
    static const size_t columns[] = {NUMBER, WORD};
    static const sorted_column order[] = {{WORD, true, false}};
    static collection_rule rules[] = {
        {columns, 2, NO_COLUMN, order, 1, .most_rows = 3},
        {columns, 2, NO_COLUMN, order, 1, .latest_wins = true, .most_rows = 1},
        {columns, 2, .presence = WORD},
        {columns + 1, 1, NO_COLUMN, .is_distinct = true},
        {columns, 1, NUMBER, .is_distinct = true, .total = &wrapping},
    };
    oriel_spec *spec = oriel_spec_new(fields, ORI_COUNT(fields), NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_key_groups(spec, 1, NULL);
    oriel_spec_flags(spec, flags);
    if (has_sessions) {
        oriel_spec_sessions(spec, 4);
    } else {
        oriel_spec_sliding(spec, 60, 20, 0);
    }
    ori_spec_total(spec, &wrapping, NUMBER);
    ori_spec_total(spec, &exact, WIDE);
    for (size_t i = 0; i < ORI_COUNT(rules); i++) {
        ori_spec_collection(spec, &rules[i]);
    }
    return spec;
}

static void run(dice d, unsigned flags, int restart_percent, recording *out)
{
    static const oriel_text words[] = {{"", 0}, {"a", 1}, {"a\0", 2}, {"ab", 2}, {"\xff", 1}};
    oriel_spec *spec = describe(dice_chance(&d, 50), flags);
    const oriel_window_sink sink = {sizeof sink, out, .on_results = on_results};
    oriel_window *window;
    assert_int_equal(oriel_window_new(spec, &sink, &window, NULL), ORIEL_OK);
    for (int64_t now = 0; now < ROWS; now++) {
        const oriel_text word = words[dice_between(&d, 0, ORI_COUNT(words) - 1)];
        char room[WIDE_DECIMAL_SIZE];
        const oriel_value row[] = {
            oriel_int64_value(now - dice_between(&d, 0, 30)),
            oriel_int64_value(INT64_MAX / 4 * dice_between(&d, -4, 4)),
            dice_chance(&d, 10) ? (oriel_value){0} : oriel_text_value(word.bytes, word.length),
            ori_store_wide(room, ori_wide_power_of_ten(37) * dice_between(&d, -9, 9)),
        };
        assert_int_equal(oriel_window_push_row(window, row, NULL), ORIEL_OK);
        assert_int_equal(oriel_window_advance_watermark(window, now - 15, NULL), ORIEL_OK);
        window = dice_chance(&d, restart_percent) ? restart(window, spec, &sink) : window;
    }
    assert_int_equal(oriel_window_advance_watermark(window, ORIEL_TIME_MAX, NULL), ORIEL_OK);
    oriel_window_free(window);
    oriel_spec_free(spec);
}

static void strategies_and_restarts_agree(dice *d)
{
    recording plain = {0};
    run(*d, ORIEL_GENERAL_STRATEGY, 0, &plain);
    expect(plain.bytes.count > 1000);
    for (int restart_percent = 0; restart_percent <= 5; restart_percent += 5) {
        recording fast = {0};
        run(*d, 0, restart_percent, &fast);
        expect(ori_text_equals((oriel_text){fast.bytes.items, fast.bytes.count},
                               (oriel_text){plain.bytes.items, plain.bytes.count}));
        ori_array_free(&fast.mem, &fast.bytes);
    }
    ori_array_free(&plain.mem, &plain.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {seeded_test(strategies_and_restarts_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
