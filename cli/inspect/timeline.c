#include "inspect/timeline.h"

#include "base/time_math.h"
#include "io/calendar.h"

enum {
    ROWS_PER_STRAY = 100,
    FEWEST_ROWS_WITH_STRAY = 5,
    EMPTY_LEVELS_BEFORE_STRAYS = 3,
    LEVEL_OF_DAYS = 28,
};

void timeline_start(timeline *line, time_zone zone, int64_t size_ms, int64_t typical_ms)
{
    static const int64_t usual_sizes_ms[USUAL_SIZE_COUNT] = {
        SECOND_MS, 10 * SECOND_MS, MINUTE_MS, 10 * MINUTE_MS, HOUR_MS, DAY_MS};
    line->zone = zone;
    line->window_zone = ori_time_zone_for_windows(&line->zone, NULL);
    line->clock = ori_local_clock(ori_time_zone_is_utc(&zone) ? NULL : &line->window_zone);
    line->typical_ms = typical_ms;
    line->input = SIZE_MAX;
    line->window_count = size_ms != 0 ? 1 : USUAL_SIZE_COUNT;
    for (size_t i = 0; i < line->window_count; i++) {
        line->windows[i].size_ms = size_ms != 0 ? size_ms : usual_sizes_ms[i];
    }
}

/* The watermark is the newest time less the delay and 1 ms. */
static void tally_losses(timeline *line, int64_t time_ms)
{
    const int64_t wall_ms = ori_local_time(&line->clock, time_ms);
    for (window_losses *one = line->windows; one < line->windows + line->window_count; one++) {
        const int64_t last_ms =
            ori_add_saturating(wall_ms, one->size_ms - 1 - ori_floor_mod(wall_ms, one->size_ms));
        const int64_t needed_ms =
            ori_subtract_saturating(line->newest_ms, ori_instant_watermark(&line->clock, last_ms));
        if (needed_ms < 0) {
            return;
        }
        delay_tally_add(&one->late, needed_ms);
        if (needed_ms % SECOND_MS == 0) {
            one->is_tight[round_delay_index(needed_ms)] = true;
        }
    }
}

static void add_behind(timeline *line, int64_t time_ms, row_place at)
{
    const int64_t behind_ms = ori_subtract_saturating(line->newest_ms, time_ms);
    if (behind_ms > line->behind.longest_ms) {
        line->furthest_behind = at;
        line->furthest_ahead_line = line->newest_line;
    }
    delay_tally_add(&line->behind, behind_ms);
}

static inline void add_to_spread(timeline *line, int64_t time_ms, row_place at)
{
    const bool is_before = time_ms < line->typical_ms;
    const uint64_t offset = (uint64_t)time_ms - (uint64_t)line->typical_ms;
    const uint64_t distance = is_before ? 0 - offset : offset;
    const int level = distance == 0 ? 0 : 64 - __builtin_clzll(distance);
    time_range *range = &(is_before ? line->before : line->after)[level];
    if (range->rows++ == 0) {
        *range = (time_range){1, time_ms, time_ms, at};
    }
    range->earliest_ms = ori_min(range->earliest_ms, time_ms);
    range->latest_ms = ori_max(range->latest_ms, time_ms);
}

void timeline_add(timeline *line, size_t input, const int64_t *times_ms, const int64_t *lines,
                  size_t count)
{
    if (count > 0 && input != line->input) {
        line->input = input;
        line->first_ms = line->previous_ms = times_ms[0];
        line->newest_ms = INT64_MIN;
    }
    line->rows += (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        const int64_t time_ms = times_ms[i];
        const row_place at = {input, lines[i]};
        line->rises += time_ms > line->previous_ms;
        line->falls += time_ms < line->previous_ms;
        line->previous_ms = time_ms;
        line->checksum = line->checksum * 31 + (uint64_t)time_ms;
        add_to_spread(line, time_ms, at);
        if (time_ms > line->newest_ms) {
            line->newest_ms = time_ms;
            line->newest_line = at.line;
            continue;
        }
        if (time_ms < line->newest_ms) {
            add_behind(line, time_ms, at);
        }
        tally_losses(line, time_ms);
    }
}

static bool comes_before(row_place a, row_place b)
{
    return a.input != b.input ? a.input < b.input : a.line < b.line;
}

static void widen(time_range *range, const time_range *part)
{
    if (part->rows == 0 || range->rows == 0) {
        *range = part->rows == 0 ? *range : *part;
        return;
    }
    range->rows += part->rows;
    range->earliest_ms = ori_min(range->earliest_ms, part->earliest_ms);
    range->latest_ms = ori_max(range->latest_ms, part->latest_ms);
    range->first = comes_before(part->first, range->first) ? part->first : range->first;
}

time_spread timeline_spread(const timeline *line)
{
    const int64_t most_strays =
        ori_max(line->rows / ROWS_PER_STRAY, line->rows >= FEWEST_ROWS_WITH_STRAY);
    time_spread spread = {0};
    size_t empty_levels = 0;
    bool has_left_usual = false;
    for (size_t level = 0; level < DISTANCE_LEVELS; level++) {
        if (line->before[level].rows + line->after[level].rows == 0) {
            empty_levels++;
            continue;
        }
        has_left_usual |= empty_levels >= EMPTY_LEVELS_BEFORE_STRAYS && level >= LEVEL_OF_DAYS &&
                          line->rows - spread.usual.rows <= most_strays;
        empty_levels = 0;
        widen(has_left_usual ? &spread.early_strays : &spread.usual, &line->before[level]);
        widen(has_left_usual ? &spread.late_strays : &spread.usual, &line->after[level]);
    }
    return spread;
}
