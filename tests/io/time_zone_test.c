#include <inttypes.h>
#include <time.h>

#include "io/calendar.h"
#include "support.h"
#include "window/local_time.h"

/* Half-hour changes, changes at midnight, negative daylight saving, and a skipped day. */
static const char *const ZONES[] = {"America/New_York",  "Europe/Dublin",     "Australia/Lord_Howe",
                                    "Asia/Kathmandu",    "America/Sao_Paulo", "Pacific/Apia",
                                    "Africa/Casablanca", "Etc/GMT+5"};

static time_zone zone_named(const char *name)
{
    time_zone zone;
    assert_int_equal(ori_time_zone_find(name, &zone, NULL), ORIEL_OK);
    return zone;
}

static void takes_offsets_and_refuses_paths(void **state)
{
    time_zone zone = zone_named("UTC");
    assert_true(ori_time_zone_is_utc(&zone));
    assert_int_equal(zone_named("GMT+08:00").offset_ms, 8 * HOUR_MS);
    assert_int_equal(zone_named("UTC+8").offset_ms, 8 * HOUR_MS);
    assert_int_equal(zone_named("-03:30").offset_ms, -210 * MINUTE_MS);

    static const char *const wrong[] = {"",
                                        "Mars/Olympus",
                                        "America",
                                        "+19:00",
                                        "localtime",
                                        "/usr/share/zoneinfo/UTC",
                                        "Europe/../UTC",
                                        "file:UTC"};
    for (size_t i = 0; i < ORI_COUNT(wrong); i++) {
        oriel_error err;
        assert_int_equal(ori_time_zone_find(wrong[i], &zone, &err), ORIEL_ERR_INVALID);
        assert_contains(err.message, "unknown time zone");
    }
}

static void offsets_agree_with_localtime(void **state)
{
    for (size_t i = 0; i < ORI_COUNT(ZONES); i++) {
        time_zone zone = zone_named(ZONES[i]);
        assert_int_equal(setenv("TZ", ZONES[i], 1), 0);
        tzset();
        for (uint64_t seed = 1; seed <= 10000; seed++) {
            dice d = {seed};
            time_t seconds = dice_between(&d, -4000000000, seed % 2 ? 4000000000 : 250000000000);
            struct tm civil;
            assert_non_null(localtime_r(&seconds, &civil));
            int64_t time_ms = seconds * SECOND_MS;
            ori_time_zone_to_wall_column(&zone, &time_ms, 1, &time_ms);
            if (time_ms != (seconds + civil.tm_gmtoff) * SECOND_MS) {
                fail_msg("seed %" PRIu64 " in %s", seed, ZONES[i]);
            }
        }
    }
}

/* Since 1990 these zones have changed only on this grid. */
static const int64_t STEP_MS = 15 * MINUTE_MS;
static const int64_t REACH_MS = 30 * HOUR_MS;

/* A time on the grid, or just before it, within a few hours of a change. */
static int64_t near_a_change(dice *d, time_zone *zone)
{
    int64_t time_ms = dice_between(d, 20, dice_chance(d, 80) ? 60 : 3000) * 365 * DAY_MS;
    (void)ori_time_zone_to_wall(zone, time_ms);
    time_ms = zone->until_ms == INT64_MAX ? time_ms : zone->until_ms;
    return (time_ms / STEP_MS + dice_between(d, -12, 12)) * STEP_MS - dice_between(d, 0, 1);
}

/* The first instant with that wall time; in a gap, by the offset before the gap. */
static int64_t search_for_instant(time_zone zone, int64_t wall_ms)
{
    int64_t offset_before_ms = 0;
    for (int64_t at_ms = wall_ms - REACH_MS;; at_ms += STEP_MS) {
        int64_t shown_ms = ori_time_zone_to_wall(&zone, at_ms);
        if (shown_ms >= wall_ms) {
            return shown_ms == wall_ms ? at_ms : wall_ms - offset_before_ms;
        }
        offset_before_ms = shown_ms - at_ms;
    }
}

static int64_t search_for_wall_watermark(time_zone zone, int64_t watermark_ms)
{
    int64_t least_ms = ori_time_zone_to_wall(&zone, watermark_ms + 1);
    for (int64_t step = 1; step * STEP_MS < REACH_MS; step++) {
        int64_t at_ms = (watermark_ms / STEP_MS + step) * STEP_MS;
        least_ms = ori_min(least_ms, ori_time_zone_to_wall(&zone, at_ms));
    }
    return least_ms - 1;
}

static void instants_and_watermarks_agree_with_a_search(void **state)
{
    for (size_t i = 0; i < ORI_COUNT(ZONES); i++) {
        time_zone zone = zone_named(ZONES[i]);
        time_zone other = zone;
        const oriel_zone for_windows = ori_time_zone_for_windows(&zone, NULL);
        local_clock clock = ori_local_clock(&for_windows);
        for (uint64_t seed = 1; seed <= 3000; seed++) {
            dice d = {seed};
            int64_t time_ms = near_a_change(&d, &other);
            int64_t wall_ms = time_ms + other.offset_ms;
            if (ori_local_watermark(&clock, time_ms) != search_for_wall_watermark(other, time_ms) ||
                ori_time_zone_to_instant(&zone, wall_ms) != search_for_instant(other, wall_ms)) {
                fail_msg("seed %" PRIu64 " in %s", seed, ZONES[i]);
            }
        }
    }
}

static int64_t wall_watermark(time_zone zone, int64_t watermark_ms)
{
    const oriel_zone for_windows = ori_time_zone_for_windows(&zone, NULL);
    local_clock clock = ori_local_clock(&for_windows);
    return ori_local_watermark(&clock, watermark_ms);
}

static void saturates_at_the_ends_of_time(void **state)
{
    time_zone east = zone_named("Europe/Berlin");
    time_zone west = zone_named("America/New_York");
    assert_int_equal(ori_time_zone_to_wall(&east, INT64_MAX), INT64_MAX);
    assert_int_equal(ori_time_zone_to_wall(&west, INT64_MIN), INT64_MIN);
    assert_int_equal(ori_time_zone_to_instant(&east, INT64_MIN), INT64_MIN);
    assert_int_equal(ori_time_zone_to_instant(&west, INT64_MAX), INT64_MAX);
    assert_int_equal(wall_watermark(east, INT64_MAX - 1), INT64_MAX - 1);
    assert_int_equal(wall_watermark(west, INT64_MIN + 1), INT64_MIN);
}

/* Or the results of one local window would be late for the next, or wait too long. */
static void a_wall_watermark_survives_the_way_there_and_back(void **state)
{
    (void)state;
    const int64_t start_ms = ori_days_of_date((date){2011, 1, 1}) * DAY_MS;
    for (size_t i = 0; i < ORI_COUNT(ZONES); i++) {
        time_zone zone = zone_named(ZONES[i]);
        const oriel_zone for_windows = ori_time_zone_for_windows(&zone, NULL);
        local_clock clock = ori_local_clock(&for_windows);
        int64_t previous_ms = INT64_MIN;
        for (int64_t step = 0; step < 2 * 96 * 366; step++) {
            const int64_t instant_ms = start_ms + step / 2 * 15 * MINUTE_MS + step % 2 - 1;
            const int64_t wall_ms = ori_local_watermark(&clock, instant_ms);
            const int64_t back_ms = ori_instant_watermark(&clock, wall_ms);
            assert_int_equal(ori_local_watermark(&clock, back_ms), wall_ms);
            assert_true(back_ms >= previous_ms && back_ms <= instant_ms);
            previous_ms = back_ms;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_offsets_and_refuses_paths),
        cmocka_unit_test(offsets_agree_with_localtime),
        cmocka_unit_test(instants_and_watermarks_agree_with_a_search),
        cmocka_unit_test(a_wall_watermark_survives_the_way_there_and_back),
        cmocka_unit_test(saturates_at_the_ends_of_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
