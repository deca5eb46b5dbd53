#include "window/local_time.h"

#include "base/span_tree.h"
#include "base/time_math.h"

local_clock ori_local_clock(const oriel_zone *zone)
{
    const stretch none = {.first_ms = INT64_MAX, .last_ms = INT64_MIN};
    return (local_clock){.zone = zone, .recent = {none, none}, .of_watermarks = none};
}

/* The answer holds the instant, whatever the zone says. */
static stretch ask_zone(const oriel_zone *zone, int64_t instant_ms)
{
    oriel_span period = {ORIEL_TIME_MIN, ORIEL_TIME_MAX};
    const int64_t offset_ms = zone->offset_at == NULL
                                  ? zone->fixed_offset_ms
                                  : zone->offset_at(zone->user, instant_ms, &period);
    const int64_t last_ms =
        period.end_ms == ORIEL_TIME_MAX ? INT64_MAX : ori_subtract_saturating(period.end_ms, 1);
    return (stretch){ori_min(period.start_ms, instant_ms), ori_max(last_ms, instant_ms),
                     ori_clamp(offset_ms, -LONGEST_OFFSET_MS, LONGEST_OFFSET_MS)};
}

static bool holds(stretch known, int64_t instant_ms)
{
    return instant_ms >= known.first_ms && instant_ms <= known.last_ms;
}

static inline stretch stretch_at(local_clock *clock, int64_t instant_ms)
{
    if (holds(clock->recent[1], instant_ms)) {
        return clock->recent[1];
    }
    if (!holds(clock->recent[0], instant_ms)) {
        clock->recent[1] = clock->recent[0];
        clock->recent[0] = ask_zone(clock->zone, instant_ms);
    }
    return clock->recent[0];
}

int64_t ori_local_time(local_clock *clock, int64_t instant_ms)
{
    return clock->zone == NULL
               ? instant_ms
               : ori_add_saturating(instant_ms, stretch_at(clock, instant_ms).offset_ms);
}

void ori_local_times(local_clock *clock, const int64_t *instants_ms, size_t count,
                     int64_t *locals_ms)
{
    stretch known = clock->recent[0];
    for (size_t i = 0; i < count; i++) {
        if (!holds(known, instants_ms[i])) {
            known = stretch_at(clock, instants_ms[i]);
        }
        locals_ms[i] = ori_add_saturating(instants_ms[i], known.offset_ms);
    }
}

static int64_t least_local_time_after(const oriel_zone *zone, stretch passed)
{
    const int64_t horizon_ms = ori_add_saturating(passed.last_ms, 2 * LONGEST_OFFSET_MS);
    int64_t least_ms = INT64_MAX;
    while (passed.last_ms < horizon_ms) {
        passed = ask_zone(zone, passed.last_ms + 1);
        least_ms = ori_min(least_ms, ori_add_saturating(passed.first_ms, passed.offset_ms));
    }
    return least_ms;
}

int64_t ori_local_watermark(local_clock *clock, int64_t watermark_ms)
{
    if (watermark_ms == ORIEL_TIME_MIN || watermark_ms == ORIEL_TIME_MAX) {
        return watermark_ms;
    }
    const int64_t next_ms = watermark_ms + 1;
    if (!holds(clock->of_watermarks, next_ms)) {
        clock->of_watermarks = ask_zone(clock->zone, next_ms);
        clock->least_to_come_ms = least_local_time_after(clock->zone, clock->of_watermarks);
    }
    const int64_t local_ms = ori_add_saturating(next_ms, clock->of_watermarks.offset_ms);
    return ori_subtract_saturating(ori_min(local_ms, clock->least_to_come_ms), 1);
}

/* When the clocks first show this time or a later one. */
static int64_t first_reached(local_clock *clock, int64_t local_ms)
{
    stretch at = stretch_at(clock, ori_subtract_saturating(local_ms, LONGEST_OFFSET_MS));
    while (ori_add_saturating(at.last_ms, at.offset_ms) < local_ms && at.last_ms < INT64_MAX) {
        at = stretch_at(clock, at.last_ms + 1);
    }
    return ori_max(at.first_ms, ori_subtract_saturating(local_ms, at.offset_ms));
}

/* From when they never show an earlier time again. */
static inline int64_t reached_for_good(local_clock *clock, int64_t local_ms)
{
    stretch at = stretch_at(clock, ori_add_saturating(local_ms, LONGEST_OFFSET_MS));
    while (ori_add_saturating(at.first_ms, at.offset_ms) >= local_ms && at.first_ms > INT64_MIN) {
        at = stretch_at(clock, at.first_ms - 1);
    }
    return ori_min(ori_add_saturating(at.last_ms, 1),
                   ori_subtract_saturating(local_ms, at.offset_ms));
}

int64_t ori_instant_watermark(local_clock *clock, int64_t local_watermark_ms)
{
    return clock->zone == NULL || local_watermark_ms == ORIEL_TIME_MIN ||
                   local_watermark_ms == ORIEL_TIME_MAX
               ? local_watermark_ms
               : ori_subtract_saturating(reached_for_good(clock, local_watermark_ms + 1), 1);
}

oriel_span ori_instants_of_window(local_clock *clock, oriel_span window)
{
    if (!ori_span_equal(window, clock->window)) {
        clock->window = window;
        clock->window_instants = (oriel_span){first_reached(clock, window.start_ms),
                                              reached_for_good(clock, window.end_ms)};
    }
    return clock->window_instants;
}
