/* A zone only tells offsets, so its changes are found by halving blocks of time that have one at
 * most. */
#include "window/local_time.h"

#include "base/span_tree.h"

static const int64_t BLOCK_MS = INT64_C(1) << 26; /* 18.6 hours */

static int64_t offset_at(const oriel_zone *zone, int64_t instant_ms)
{
    return zone->offset_at == NULL ? zone->fixed_offset_ms
                                   : ori_clamp(zone->offset_at(zone->user, instant_ms),
                                               -LONGEST_OFFSET_MS, LONGEST_OFFSET_MS);
}

int64_t ori_local_time(const oriel_zone *zone, int64_t instant_ms)
{
    return zone == NULL ? instant_ms : ori_add_saturating(instant_ms, offset_at(zone, instant_ms));
}

static stretch stretch_at(const oriel_zone *zone, int64_t instant_ms)
{
    if (zone->offset_at == NULL) {
        return (stretch){INT64_MIN, INT64_MAX, zone->fixed_offset_ms};
    }
    const int64_t first_ms = instant_ms - ori_floor_mod(instant_ms, BLOCK_MS);
    const int64_t last_ms = first_ms + (BLOCK_MS - 1);
    stretch before = {first_ms, first_ms, offset_at(zone, first_ms)};
    stretch after = {last_ms, last_ms, offset_at(zone, last_ms)};
    if (before.offset_ms == after.offset_ms) {
        return (stretch){first_ms, last_ms, before.offset_ms};
    }
    while (after.first_ms - before.last_ms > 1) {
        const int64_t middle_ms = before.last_ms + (after.first_ms - before.last_ms) / 2;
        *(offset_at(zone, middle_ms) == before.offset_ms ? &before.last_ms : &after.first_ms) =
            middle_ms;
    }
    return instant_ms <= before.last_ms ? before : after;
}

static bool holds(stretch known, int64_t instant_ms)
{
    return instant_ms >= known.first_ms && instant_ms <= known.last_ms;
}

local_clock ori_local_clock(const oriel_zone *zone)
{
    const stretch none = {.first_ms = INT64_MAX, .last_ms = INT64_MIN};
    return (local_clock){.zone = zone, .of_rows = none, .of_watermarks = none};
}

/* Neighbours are joined, or rows that are a little out of order would alternate between them. */
static stretch join_or_replace(stretch known, stretch found)
{
    const bool joins = known.offset_ms == found.offset_ms &&
                       (holds(known, ori_subtract_saturating(found.first_ms, 1)) ||
                        holds(known, ori_add_saturating(found.last_ms, 1)));
    return joins ? (stretch){ori_min(known.first_ms, found.first_ms),
                             ori_max(known.last_ms, found.last_ms), found.offset_ms}
                 : found;
}

void ori_local_times(local_clock *clock, const int64_t *instants_ms, size_t count,
                     int64_t *locals_ms)
{
    stretch known = clock->of_rows;
    for (size_t i = 0; i < count; i++) {
        if (!holds(known, instants_ms[i])) {
            known = join_or_replace(known, stretch_at(clock->zone, instants_ms[i]));
        }
        locals_ms[i] = ori_add_saturating(instants_ms[i], known.offset_ms);
    }
    clock->of_rows = known;
}

static int64_t least_local_time_after(const oriel_zone *zone, stretch passed)
{
    const int64_t horizon_ms = ori_add_saturating(passed.last_ms, 2 * LONGEST_OFFSET_MS);
    int64_t least_ms = INT64_MAX;
    while (passed.last_ms < horizon_ms) {
        passed = stretch_at(zone, passed.last_ms + 1);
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
        clock->of_watermarks = stretch_at(clock->zone, next_ms);
        clock->least_to_come_ms = least_local_time_after(clock->zone, clock->of_watermarks);
    }
    const int64_t local_ms = ori_add_saturating(next_ms, clock->of_watermarks.offset_ms);
    return ori_subtract_saturating(ori_min(local_ms, clock->least_to_come_ms), 1);
}

/* When the clocks first show this time or a later one. */
static int64_t first_reached(const oriel_zone *zone, int64_t local_ms)
{
    stretch at = stretch_at(zone, ori_subtract_saturating(local_ms, LONGEST_OFFSET_MS));
    while (ori_add_saturating(at.last_ms, at.offset_ms) < local_ms && at.last_ms < INT64_MAX) {
        at = stretch_at(zone, at.last_ms + 1);
    }
    return ori_max(at.first_ms, ori_subtract_saturating(local_ms, at.offset_ms));
}

/* From when they never show an earlier time again. */
static int64_t reached_for_good(const oriel_zone *zone, int64_t local_ms)
{
    stretch at = stretch_at(zone, ori_add_saturating(local_ms, LONGEST_OFFSET_MS));
    while (ori_add_saturating(at.first_ms, at.offset_ms) >= local_ms && at.first_ms > INT64_MIN) {
        at = stretch_at(zone, at.first_ms - 1);
    }
    return ori_min(ori_add_saturating(at.last_ms, 1),
                   ori_subtract_saturating(local_ms, at.offset_ms));
}

int64_t ori_instant_watermark(const oriel_zone *zone, int64_t local_watermark_ms)
{
    return local_watermark_ms == ORIEL_TIME_MIN || local_watermark_ms == ORIEL_TIME_MAX
               ? local_watermark_ms
               : ori_subtract_saturating(reached_for_good(zone, local_watermark_ms + 1), 1);
}

oriel_span ori_instants_of_window(local_clock *clock, oriel_span window)
{
    if (!ori_span_equal(window, clock->window)) {
        clock->window = window;
        clock->window_instants = (oriel_span){first_reached(clock->zone, window.start_ms),
                                              reached_for_good(clock->zone, window.end_ms)};
    }
    return clock->window_instants;
}
