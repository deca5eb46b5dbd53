/* The setters for keys, time, windows and running. */
#include <inttypes.h>

#include "base/dates.h"
#include "window/spec/builder.h"
#include "window/spec_internal.h"

void oriel_spec_key(oriel_spec *spec, const char *column)
{
    size_t found = ori_spec_find_column(spec, column, "the key");
    if (ori_spec_require(spec, spec->def.key_count < MAX_KEY_COLUMNS - 1,
                         "a key has at most %d columns", MAX_KEY_COLUMNS - 1)) {
        spec->def.key_columns[spec->def.key_count++] = found;
    }
}

void oriel_spec_time(oriel_spec *spec, const char *column)
{
    size_t found = ori_spec_find_integer_column(spec, column, "the time");
    if (found != NO_COLUMN) {
        spec->def.time_column = found;
    }
}

void ori_spec_use_timestamps(oriel_spec *spec)
{
    if (ori_spec_is_good(spec)) {
        spec->def.time_column = TIMESTAMPS_COLUMN;
    }
}

void oriel_spec_processing_time(oriel_spec *spec)
{
    if (ori_spec_is_good(spec)) {
        spec->def.domain = ORIEL_PROCESSING_TIME;
    }
}

static bool is_within(int64_t amount, int64_t limit)
{
    return amount > -limit && amount < limit;
}

void oriel_spec_time_zone(oriel_spec *spec, const oriel_zone *zone)
{
    oriel_zone *copy = ori_spec_alloc(spec, sizeof *copy);
    if (copy != NULL && ori_spec_copy_ops(spec, copy, sizeof *copy, zone, "oriel_zone") &&
        ori_spec_require(spec, is_within(copy->fixed_offset_ms, LONGEST_OFFSET_MS + 1),
                         "a zone's offset is %" PRId64 " ms, and cannot be more than a day",
                         copy->fixed_offset_ms)) {
        copy->name = ori_spec_copy_name(spec, copy->name, "a time zone");
        spec->def.zone = copy;
    }
}

void ori_spec_keep_local_bounds(oriel_spec *spec)
{
    if (ori_spec_is_good(spec)) {
        spec->def.keeps_local_bounds = true;
    }
}

void oriel_spec_allowed_lateness(oriel_spec *spec, int64_t lateness_ms)
{
    if (ori_spec_require(spec, lateness_ms >= 0,
                         "the allowed lateness is %" PRId64 " ms, and cannot be negative",
                         lateness_ms)) {
        spec->def.lateness_ms = lateness_ms;
    }
}

static bool is_positive(oriel_spec *spec, int64_t amount, const char *what)
{
    return ori_spec_require(spec, amount > 0, "the %s is %" PRId64 ", and must be positive", what,
                            amount);
}

static bool choose(oriel_spec *spec, windows_def windows)
{
    if (!ori_spec_require(spec, spec->def.windows.kind == WINDOWS_UNSET,
                          "the windows are chosen twice")) {
        return false;
    }
    spec->def.windows = windows;
    return true;
}

static void choose_grid(oriel_spec *spec, int64_t size, int64_t period, int64_t step,
                        int64_t offset)
{
    if (ori_spec_require(spec, is_within(offset, period),
                         "the offset is %" PRId64 " ms, and must be shorter than the %" PRId64
                         " ms from one window's start to the next",
                         offset, period)) {
        choose(spec, (windows_def){.kind = WINDOWS_GRID,
                                   .grid = ori_grid_make(size, period, step, offset)});
    }
}

void oriel_spec_tumbling(oriel_spec *spec, int64_t size_ms, int64_t offset_ms)
{
    oriel_spec_sliding(spec, size_ms, size_ms, offset_ms);
}

void oriel_spec_sliding(oriel_spec *spec, int64_t size_ms, int64_t slide_ms, int64_t offset_ms)
{
    if (is_positive(spec, size_ms, "window size") && is_positive(spec, slide_ms, "slide")) {
        choose_grid(spec, size_ms, slide_ms, slide_ms, offset_ms);
    }
}

void oriel_spec_cumulating(oriel_spec *spec, int64_t size_ms, int64_t step_ms, int64_t offset_ms)
{
    if (is_positive(spec, size_ms, "window size") && is_positive(spec, step_ms, "step") &&
        ori_spec_require(spec, size_ms % step_ms == 0,
                         "the size of cumulating windows is %" PRId64
                         " ms, and must be a multiple of their step of %" PRId64 " ms",
                         size_ms, step_ms)) {
        choose_grid(spec, size_ms, size_ms, step_ms, offset_ms);
    }
}

static bool is_in_months(oriel_spec *spec, oriel_interval length, const char *what)
{
    return ori_spec_require(
        spec, length.months > 0 && length.months <= MOST_GRID_MONTHS && length.ms == 0,
        "the %s is %" PRId64 " months and %" PRId64
        " ms; with months it must be 1 to %d whole ones",
        what, length.months, length.ms, MOST_GRID_MONTHS);
}

static void choose_months(oriel_spec *spec, int64_t size, int64_t period, oriel_interval step,
                          oriel_interval offset)
{
    if (ori_spec_require(spec,
                         is_within(offset.months, period) &&
                             is_within(offset.ms, SHORTEST_MONTH_DAYS * DAY_MS),
                         "the offset is %" PRId64 " months and %" PRId64
                         " ms, which must be less than %" PRId64 " months and than %d days",
                         offset.months, offset.ms, period, SHORTEST_MONTH_DAYS)) {
        choose(spec, (windows_def){.kind = WINDOWS_GRID,
                                   .grid = ori_grid_make_monthly(size, period, step, offset)});
    }
}

void oriel_spec_calendar_tumbling(oriel_spec *spec, oriel_interval size, oriel_interval offset)
{
    oriel_spec_calendar_sliding(spec, size, size, offset);
}

void oriel_spec_calendar_sliding(oriel_spec *spec, oriel_interval size, oriel_interval slide,
                                 oriel_interval offset)
{
    if (size.months == 0 && slide.months == 0 && offset.months == 0) {
        oriel_spec_sliding(spec, size.ms, slide.ms, offset.ms);
    } else if (is_in_months(spec, size, "window size") && is_in_months(spec, slide, "slide")) {
        choose_months(spec, size.months, slide.months, slide, offset);
    }
}

static bool divides_months(oriel_interval step, int64_t months)
{
    return step.months == 0 ? step.ms > 0 && DAY_MS % step.ms == 0
                            : step.ms == 0 && step.months > 0 && months % step.months == 0;
}

void oriel_spec_calendar_cumulating(oriel_spec *spec, oriel_interval size, oriel_interval step,
                                    oriel_interval offset)
{
    if (size.months == 0 && step.months == 0 && offset.months == 0) {
        oriel_spec_cumulating(spec, size.ms, step.ms, offset.ms);
    } else if (is_in_months(spec, size, "window size") &&
               ori_spec_require(spec, divides_months(step, size.months),
                                "the step is %" PRId64 " months and %" PRId64
                                " ms, and must be months that divide the size, or divide a day",
                                step.months, step.ms)) {
        choose_months(spec, size.months, size.months, step, offset);
    }
}

void oriel_spec_sessions(oriel_spec *spec, int64_t gap_ms)
{
    if (is_positive(spec, gap_ms, "session gap")) {
        choose(spec,
               (windows_def){.kind = WINDOWS_SESSIONS, .gap_ms = gap_ms, .gap_column = NO_COLUMN});
    }
}

void oriel_spec_dynamic_sessions(oriel_spec *spec, const char *gap_column)
{
    size_t found = ori_spec_find_integer_column(spec, gap_column, "the session gap");
    choose(spec, (windows_def){.kind = WINDOWS_SESSIONS, .gap_column = found});
}

void oriel_spec_global(oriel_spec *spec)
{
    choose(spec, (windows_def){.kind = WINDOWS_GLOBAL});
}

/* Flink takes any numbers here, and so do its count trigger and evictor. */
void oriel_spec_count_windows(oriel_spec *spec, int64_t size, int64_t slide)
{
    choose(spec, (windows_def){.kind = WINDOWS_GLOBAL, .is_counted = true});
    oriel_spec_trigger_count(spec, slide == 0 ? size : slide);
    if (slide == 0) {
        oriel_spec_trigger_purging(spec);
    } else {
        oriel_spec_evict_count(spec, size, ORIEL_EVICT_BEFORE);
    }
}

void oriel_spec_numbered_windows(oriel_spec *spec, int64_t size, int64_t slide)
{
    if (is_positive(spec, size, "window size") && is_positive(spec, slide, "slide") &&
        ori_spec_require(spec, size <= MOST_COUNTED_ROWS && slide <= MOST_COUNTED_ROWS,
                         "a numbered window's size and slide are at most 2^60")) {
        choose(spec, (windows_def){.kind = WINDOWS_NUMBERED,
                                   .grid = ori_grid_make(size, slide, slide, 0),
                                   .is_counted = true});
    }
}

void oriel_spec_custom_windows(oriel_spec *spec, const oriel_assigner_ops *ops, void *user)
{
    windows_def windows = {.kind = WINDOWS_CUSTOM, .user = user};
    if (ori_spec_copy_ops(spec, &windows.assigner, sizeof *ops, ops, "oriel_assigner_ops") &&
        ori_spec_require(spec, windows.assigner.assign != NULL,
                         "oriel_assigner_ops needs assign")) {
        choose(spec, windows);
    }
}

void oriel_spec_fill(oriel_spec *spec, int64_t most_windows)
{
    if (ori_spec_require(spec, most_windows >= 0,
                         "the most windows to fill is %" PRId64 ", and cannot be negative",
                         most_windows)) {
        spec->def.fills = true;
        spec->def.most_filled = most_windows == 0 ? USUAL_MOST_FILLED : most_windows;
    }
}

void oriel_spec_max_session(oriel_spec *spec, int64_t length_ms)
{
    if (is_positive(spec, length_ms, "longest session")) {
        spec->def.longest_session_ms = length_ms;
    }
}

void oriel_spec_key_groups(oriel_spec *spec, uint32_t count, const char *column)
{
    size_t found =
        column == NULL ? NO_COLUMN : ori_spec_find_integer_column(spec, column, "the key group");
    if (ori_spec_require(spec, count >= 1 && count <= MAX_KEY_GROUPS,
                         "there are %" PRIu32 " key groups; expected 1 to %d", count,
                         MAX_KEY_GROUPS)) {
        spec->def.group_count = count;
        spec->def.group_column = found;
    }
}

void oriel_spec_own_key_groups(oriel_spec *spec, uint32_t first, uint32_t count)
{
    if (is_positive(spec, count, "number of key groups to own")) {
        spec->def.first_owned_group = first;
        spec->def.owned_group_count = count;
    }
}

void oriel_spec_memory_limit(oriel_spec *spec, size_t bytes)
{
    if (ori_spec_is_good(spec)) {
        spec->def.memory_limit = bytes;
    }
}

void oriel_spec_flags(oriel_spec *spec, uint64_t flags)
{
    uint64_t unknown = flags & ~(uint64_t)(ORIEL_GENERAL_STRATEGY | ORIEL_MANUAL_CLOCK);
    if (ori_spec_require(spec, unknown == 0, "the flags 0x%" PRIx64 " are unknown", unknown)) {
        spec->def.flags = flags;
    }
}

void ori_spec_last_firing_only(oriel_spec *spec, bool keep_firing_kinds)
{
    if (ori_spec_is_good(spec)) {
        spec->def.last_firing_only = true;
        spec->def.keep_firing_kinds = keep_firing_kinds;
    }
}
