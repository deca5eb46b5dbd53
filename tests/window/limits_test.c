/* The fast strategies against the general one, with times and lengths near the 64-bit limits. */
#include <stdlib.h>

#include "base/time_math.h"
#include "window/random_job.h"

enum {
    SEEDS = 1500,
    ROWS = 30,
};

/* Within a few windows of either limit, or of 0. Months have narrower limits. */
static int64_t time_near(const job *j, dice *d, int side)
{
    int64_t distance = dice_between(d, 0, 3);
    for (int64_t steps = dice_between(d, 0, 3); steps > 0; steps--) {
        int64_t most = dice_chance(d, 50) ? j->size : j->slide;
        distance =
            ori_add_saturating(distance, dice_chance(d, 50) ? most : dice_between(d, 1, most));
    }
    if (j->in_months && dice_chance(d, 80)) {
        return side * ((INT64_C(1) << 62) - distance * 1000000000);
    }
    return side < 0 ? ORIEL_TIME_MIN + distance : side > 0 ? ORIEL_TIME_MAX - distance : distance;
}

static job *extreme_job(uint64_t seed)
{
    dice d = {~seed};
    job *j = job_new(seed);
    j->aggregate_set = 0;
    if (j->shape < COUNTED && dice_chance(&d, 40)) {
        int64_t scale = INT64_MAX / ori_max(j->size, j->slide) / dice_between(&d, 1, 3);
        j->size *= scale;
        j->slide *= scale;
        j->offset *= scale;
    } else if (j->shape < SESSIONS && dice_chance(&d, 30)) {
        j->in_months = true;
        j->shift_ms = dice_between(&d, -99, 99);
    }
    const int64_t latenesses[] = {0, j->lateness, j->size, INT64_MAX - 1, INT64_MAX};
    j->lateness = latenesses[dice_between(&d, 0, 4)];
    j->most_filled = j->most_filled != 0 && j->lateness <= INT64_MAX / 4 ? 50 : 0;
    j->shows_instants = true;
    j->row_count = ori_min(ROWS, (int64_t)j->row_count);
    for (size_t row = 0; row < j->row_count; row++) {
        int side = (int)(3 * row / j->row_count) - 1;
        j->rows[row][TIME].integer = time_near(j, &d, dice_chance(&d, 85) ? side : -1);
        j->rows[row][GAP].integer = dice_between(&d, 1, j->size);
        j->watermark_after[row] = dice_chance(&d, 25) ? time_near(j, &d, side) : ORIEL_TIME_MIN;
    }
    return j;
}

/* Rows whose windows do not fit are refused, and the others go on. Too much to fill ends it all. */
static record run(const job *j, unsigned flags, bool restarts)
{
    record r = {.stats.size = sizeof r.stats};
    oriel_window_sink sink = record_sink(&r);
    oriel_spec *spec = job_spec(j, flags);
    oriel_window *window;
    assert_ok(oriel_window_new(spec, &sink, &window, &err));
    oriel_status status = ORIEL_OK;
    for (size_t row = 0; row < j->row_count && status == ORIEL_OK; row++) {
        oriel_error refusal;
        if (oriel_window_push_row(window, j->rows[row], &refusal) > ORIEL_ERR_BAD_ROW) {
            fail_msg("seed %d: %s", (int)j->seed, refusal.message);
        }
        int64_t time = j->watermark_after[row];
        status = j->on_clock ? oriel_window_advance_clock(window, time, NULL)
                             : oriel_window_advance_watermark(window, time, NULL);
        if (status == ORIEL_OK && restarts && row % 4 == j->seed % 4) {
            oriel_text saved = {0};
            append_snapshot(window, &saved);
            oriel_window_free(window);
            assert_ok(oriel_window_restore(spec, &sink, &saved, 1, &window, &err));
            free((char *)saved.bytes);
        }
    }
    if (status == ORIEL_OK) {
        assert_ok(oriel_window_advance_clock(window, ORIEL_TIME_MAX, &err));
        status = oriel_window_advance_watermark(window, ORIEL_TIME_MAX, NULL);
    }
    assert_true(status == ORIEL_OK || (status == ORIEL_ERR_LIMIT && j->most_filled != 0));
    oriel_window_get_stats(window, &r.stats);
    oriel_window_free(window);
    oriel_spec_free(spec);
    return r;
}

static void strategies_agree_at_the_ends_of_time(void **state)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        job *j = extreme_job(seed);
        record general = run(j, ORIEL_GENERAL_STRATEGY, seed % 4 == 0);
        record fast = run(j, 0, seed % 2 == 0);
        assert_same_results(j, &general, &fast, 1e-9);
        record_free(&general);
        record_free(&fast);
        free(j);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(strategies_agree_at_the_ends_of_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
