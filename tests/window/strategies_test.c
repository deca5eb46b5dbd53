/*
 * The fast strategies against the general one, on seeded random streams with disorder, lateness and
 * a watermark after each row. ORIEL_TEST_SEEDS sets how many.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/value.h"
#include "window/feeding.h"
#include "window/spec_internal.h"

static int compare_keys(const job *j, const result *a, const result *b)
{
    int order = 0;
    for (size_t i = 0; i < j->key_count && order == 0; i++) {
        order = ori_value_compare(&a->values[i], &b->values[i]);
    }
    return order;
}

/* A row's own firings, latest window first; then its watermark's, by time and key. */
static bool is_in_order(const job *j, const result *a, const result *b)
{
    if (a->cause != b->cause) {
        return a->cause < b->cause;
    }
    if (a->firing == ORIEL_LATE || b->firing == ORIEL_LATE) {
        return a->firing == ORIEL_LATE && (b->firing != ORIEL_LATE || a->timestamp > b->timestamp);
    }
    return a->timestamp != b->timestamp ? a->timestamp < b->timestamp : compare_keys(j, a, b) < 0;
}

static void fast_strategies_emit_what_the_general_one_does(void **state)
{
    size_t late_firings = 0;
    int64_t late_rows = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = job_new(seed);
        record general = run(j, job_spec(j, ORIEL_GENERAL_STRATEGY), ROW_BY_ROW);
        record fast = run(j, job_spec(j, 0), ONE_BATCH);
        assert_string_equal(general.stats.strategy, "general");
        assert_string_equal(fast.stats.strategy, j->shape < SESSIONS  ? "slices"
                                                 : j->shape < COUNTED ? "sessions"
                                                                      : "counts");
        assert_same_results(j, &general, &fast, 1e-9);
        for (size_t i = 1; i < fast.count; i++) {
            late_firings += fast.results[i].firing == ORIEL_LATE;
            if (!is_in_order(j, &fast.results[i - 1], &fast.results[i])) {
                fail_msg("seed %" PRIu64 ": result %zu is out of order", seed, i);
            }
        }
        late_rows += fast.stats.late_rows;
        record_free(&general);
        record_free(&fast);
        free(j);
    }
    assert_true(late_firings > 0 && late_rows > 0);
}

static void batch_cuts_and_restores_change_no_bit(void **state)
{
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = job_new(seed + 1000000);
        unsigned flags = seed % 4 == 0 ? ORIEL_GENERAL_STRATEGY : 0;
        record whole = run(j, job_spec(j, flags), ONE_BATCH);
        for (feeding how = ROW_BY_ROW; how <= WITH_RESTORES; how++) {
            record cut = run(j, job_spec(j, flags), how);
            assert_same_results(j, &whole, &cut, 0);
            record_free(&cut);
        }
        record_free(&whole);
        free(j);
    }
}

enum {
    SHARDS = 3
};

/* Gives the first half of the rows to three operators, whose watermarks or clocks are apart. */
static void run_shards(const job *j, oriel_spec *spec, const oriel_window_sink *sink,
                       oriel_text *saved)
{
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        oriel_spec_own_key_groups(spec, 2 * shard, 2);
        oriel_window *window;
        assert_ok(oriel_window_new(spec, sink, &window, &err));
        int64_t lead = ((int64_t)((shard + j->seed) % SHARDS) - 1) * (j->size + 3);
        for (size_t row = 0; row < j->row_count / 2; row++) {
            uint32_t group;
            assert_ok(oriel_window_key_group(window, j->rows[row], &group, &err));
            if (group / 2 == shard) {
                assert_ok(oriel_window_push_row(window, j->rows[row], &err));
            }
            if (j->watermark_after[row] != ORIEL_TIME_MIN) {
                int64_t time = j->watermark_after[row] + lead;
                assert_ok(j->on_clock ? oriel_window_advance_clock(window, time, &err)
                                      : oriel_window_advance_watermark(window, time, &err));
            }
        }
        append_snapshot(window, saved);
        oriel_window_free(window);
    }
}

static record run_rescaled(const job *j, unsigned flags)
{
    record r = {0};
    oriel_window_sink sink = record_sink(&r);
    oriel_spec *spec = job_spec(j, flags);
    oriel_text saved = {0};
    run_shards(j, spec, &sink, &saved);
    oriel_spec_own_key_groups(spec, 0, 2 * SHARDS);
    oriel_window *window;
    assert_ok(oriel_window_restore(spec, &sink, &saved, 1, &window, &err));
    size_t soon = j->row_count / 2 + j->row_count / 40;
    push_rows(j, window, j->row_count / 2, soon);
    window = restart(window, spec, &sink);
    push_rows(j, window, soon, j->row_count);
    finish(j, window, &r);
    oriel_spec_free(spec);
    free((char *)saved.bytes);
    return r;
}

static void compare_rescaled(bool on_clock)
{
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = job_new(seed + 2000000);
        j->on_clock = on_clock && j->shape < COUNTED;
        record general = run_rescaled(j, ORIEL_GENERAL_STRATEGY);
        record fast = run_rescaled(j, 0);
        assert_same_results(j, &general, &fast, 1e-9);
        record_free(&general);
        record_free(&fast);
        free(j);
    }
}

static void restored_groups_keep_their_own_watermarks_in_every_strategy(void **state)
{
    compare_rescaled(false);
}

static void operators_whose_clocks_differ_become_one_in_every_strategy(void **state)
{
    compare_rescaled(true);
}

static void holding_firings_equals_waiting_out_the_lateness(void **state)
{
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = job_new(seed + 3000000);
        oriel_spec *holding = job_spec(j, 0);
        oriel_spec *waiting = job_spec(j, 0);
        ori_spec_last_firing_only(holding, true);
        ori_spec_last_firing_only(waiting, false);
        record held = run(j, holding, WITH_RESTORES);
        record waited = run(j, waiting, WITH_RESTORES);
        assert_string_not_equal(waited.stats.strategy, "general");
        for (size_t i = 0; i < held.count; i++) {
            held.results[i].firing = ORIEL_ON_TIME;
        }
        assert_same_results(j, &held, &waited, 1e-9);
        record_free(&held);
        record_free(&waited);
        free(j);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_strategies_emit_what_the_general_one_does),
        cmocka_unit_test(batch_cuts_and_restores_change_no_bit),
        cmocka_unit_test(restored_groups_keep_their_own_watermarks_in_every_strategy),
        cmocka_unit_test(operators_whose_clocks_differ_become_one_in_every_strategy),
        cmocka_unit_test(holding_firings_equals_waiting_out_the_lateness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
