/* Memory follows open windows, and work follows rows and results. Nothing here is timed. */
#include <oriel/window.h>
#include <stdlib.h>

#include "support/test.h"

typedef enum shape {
    TUMBLING,
    SLIDING,
    SESSIONS,
    SHAPE_COUNT
} shape;

static const oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"key", ORIEL_INT64}};

static oriel_spec *keyed_spec(void)
{
    oriel_spec *spec = oriel_spec_new(fields, 2, NULL);
    oriel_spec_key(spec, "key");
    oriel_spec_time(spec, "time");
    return spec;
}

static oriel_window *start(oriel_spec *spec)
{
    oriel_window *window;
    assert_int_equal(
        oriel_window_new(spec, &(oriel_window_sink){sizeof(oriel_window_sink)}, &window, NULL),
        ORIEL_OK);
    oriel_spec_free(spec);
    return window;
}

static oriel_window *counting(shape kind, int64_t lateness, unsigned flags)
{
    oriel_spec *spec = keyed_spec();
    if (kind == SESSIONS) {
        oriel_spec_sessions(spec, 100);
    } else {
        oriel_spec_sliding(spec, 100, kind == SLIDING ? 50 : 100, 0);
    }
    oriel_spec_allowed_lateness(spec, lateness);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, NULL);
    oriel_spec_flags(spec, flags);
    return start(spec);
}

static oriel_window_stats stats_of(const oriel_window *window)
{
    oriel_window_stats stats = {sizeof stats};
    oriel_window_get_stats(window, &stats);
    return stats;
}

static void push(oriel_window *window, int64_t time, int64_t key, int64_t watermark)
{
    oriel_value row[] = {oriel_int64_value(time), oriel_int64_value(key)};
    assert_int_equal(oriel_window_push_row(window, row, NULL), ORIEL_OK);
    assert_int_equal(oriel_window_advance_watermark(window, watermark, NULL), ORIEL_OK);
}

static void for_each_kind(void (*check)(oriel_window *window))
{
    for (int i = 0; i < 4 * SHAPE_COUNT; i++) {
        oriel_window *window =
            counting((shape)(i / 4), i & 1 ? 300 : 0, i & 2 ? ORIEL_GENERAL_STRATEGY : 0);
        check(window);
        oriel_window_free(window);
    }
}

static void check_steady(oriel_window *window)
{
    size_t after_a_tenth = 0;
    for (int64_t i = 1; i <= 50000; i++) {
        push(window, i, i, i - 20);
        after_a_tenth = i == 5000 ? stats_of(window).memory_bytes : after_a_tenth;
    }
    assert_in_range(stats_of(window).memory_bytes, 1, after_a_tenth + after_a_tenth / 50);
}

static void ten_times_the_keys_passing_through_take_the_same_memory(void **state)
{
    for_each_kind(check_steady);
}

static void check_burst(oriel_window *window)
{
    size_t empty = stats_of(window).memory_bytes;
    for (int64_t key = 0; key < 50000; key++) {
        push(window, key % 400, key, ORIEL_TIME_MIN);
    }
    assert_true(stats_of(window).memory_bytes > empty + 2000000);
    push(window, 10000, 0, 5000);
    assert_in_range(stats_of(window).memory_bytes, empty, empty + 40000);
}

static void a_burst_of_keys_leaves_nothing_behind(void **state)
{
    for_each_kind(check_burst);
}

static oriel_status count_add(void *user, void *state, const oriel_value *row)
{
    ++*(int64_t *)user;
    ++*(int64_t *)state;
    return ORIEL_OK;
}

static oriel_status count_merge(void *user, void *into, const void *from)
{
    ++*(int64_t *)user;
    *(int64_t *)into += *(const int64_t *)from;
    return ORIEL_OK;
}

static oriel_status no_result(void *user, const void *state, oriel_value *row)
{
    return ORIEL_OK;
}

/* Rows come up to three slides behind the watermark, so slices that have fired keep changing. */
static void a_result_takes_a_few_merges_whatever_the_overlap(void **state)
{
    for (int64_t overlap = 2; overlap <= 1000; overlap += overlap + 1) {
        int64_t calls = 0;
        oriel_spec *spec = keyed_spec();
        oriel_spec_sliding(spec, 10 * overlap, 10, 0);
        oriel_aggregate_ops ops = {.size = sizeof ops,
                                   .state_size = sizeof(int64_t),
                                   .flags = ORIEL_ANY_ORDER,
                                   .add = count_add,
                                   .merge = count_merge,
                                   .result = no_result};
        oriel_spec_custom_aggregate(spec, &ops, &calls);
        oriel_window *window = start(spec);
        dice d = {1};
        for (int64_t now = 0; now < 50000; now++) {
            push(window, now - dice_between(&d, 0, 30), 0, now);
        }
        oriel_window_stats stats = stats_of(window);
        assert_in_range(calls - (stats.rows - stats.late_rows), 1, 10 * stats.results);
        oriel_window_free(window);
    }
}

static void *tally_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    *(size_t *)user += new_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

/* Newest first, and every second row joins a new session to the one of all rows so far. */
static size_t bytes_to_grow_a_session_backwards(int64_t rows, unsigned flags)
{
    size_t bytes = 0;
    const oriel_allocator allocator = {
        .size = sizeof allocator, .user = &bytes, .resize = tally_resize};
    oriel_spec *spec = oriel_spec_new(fields, 2, &allocator);
    oriel_spec_time(spec, "time");
    oriel_spec_sessions(spec, 1);
    oriel_spec_aggregate(spec, ORIEL_COUNT_DISTINCT, "key", NULL);
    oriel_spec_flags(spec, flags);
    oriel_window *window = start(spec);
    bytes = 0;
    for (int64_t i = 0; i < rows; i++) {
        push(window, -(i ^ 1), i, ORIEL_TIME_MIN);
    }
    oriel_window_free(window);
    return bytes;
}

static void joining_sessions_does_not_copy_the_larger_set_of_values(void **state)
{
    for (unsigned flags = 0; flags <= ORIEL_GENERAL_STRATEGY; flags++) {
        assert_in_range(bytes_to_grow_a_session_backwards(2000, flags), 1,
                        6 * bytes_to_grow_a_session_backwards(500, flags));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_keys_passing_through_take_the_same_memory),
        cmocka_unit_test(a_burst_of_keys_leaves_nothing_behind),
        cmocka_unit_test(a_result_takes_a_few_merges_whatever_the_overlap),
        cmocka_unit_test(joining_sessions_does_not_copy_the_larger_set_of_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
