/* Finds the rows that cannot be placed, before any is used, so that strategies meet none. */
#include <inttypes.h>
#include <string.h>

#include "base/time_math.h"
#include "window/definition.h"

/* The first of `count` rows that is NULL or outside the range, or `count`. */
static size_t first_outside(const int64_t *values, const uint8_t *nulls, size_t count,
                            int64_t lowest, int64_t highest)
{
    const uint8_t *null = nulls == NULL ? NULL : memchr(nulls, 1, count);
    count = null == NULL ? count : (size_t)(null - nulls);
    if (lowest > highest) {
        return 0;
    }
    uint64_t width = (uint64_t)highest - (uint64_t)lowest;
    size_t row = 0;
    while (row < count && (uint64_t)values[row] - (uint64_t)lowest <= width) {
        row++;
    }
    return row;
}

static quoted name_of(const definition *def, size_t column)
{
    return ori_quote_string(def->input.fields[column].name);
}

static oriel_status refuse_time(int64_t time_ms, size_t row, oriel_error *err)
{
    return ori_fail_row(
        err, row, "the time %" PRId64 " ms has a window that does not fit in 64 bits", time_ms);
}

/* How far a row's time may yet move. */
static int64_t leeway_ms(const definition *def)
{
    return def->zone == NULL ? 0 : LONGEST_OFFSET_MS;
}

static oriel_status check_times(const definition *def, const chunk *rows, int64_t clock_ms,
                                size_t *count, oriel_error *err)
{
    const windows_def *windows = &def->windows;
    int64_t lowest = ORIEL_TIME_MIN;
    int64_t highest = ORIEL_TIME_MAX;
    if (windows->kind == WINDOWS_GRID) {
        lowest = windows->grid.lowest;
        highest = windows->grid.highest;
    } else if (windows->kind == WINDOWS_SESSIONS) {
        highest -= windows->gap_ms;
    }
    lowest = ori_add_saturating(lowest, leeway_ms(def));
    highest = ori_subtract_saturating(highest, leeway_ms(def));
    highest = def->fills ? ori_min(highest, FURTHEST_FILLED_MS) : highest;
    if (def->domain == ORIEL_PROCESSING_TIME) {
        *count *= first_outside(&clock_ms, NULL, 1, lowest, highest);
        return *count == 0 ? refuse_time(clock_ms, 0, err) : ORIEL_OK;
    }
    vector times = ori_event_times(def, rows);
    bool is_timestamp = def->time_column == TIMESTAMPS_COLUMN;
    lowest += is_timestamp && lowest == ORIEL_TIME_MIN;
    size_t row = times.integers == NULL
                     ? 0
                     : first_outside(times.integers, times.nulls, *count, lowest, highest);
    if (row == *count) {
        return ORIEL_OK;
    }
    *count = row;
    int64_t time_ms = ori_event_time(def, rows, row);
    if (time_ms != ORIEL_TIME_MIN) {
        return refuse_time(time_ms, row, err);
    }
    return is_timestamp
               ? ori_fail_row(err, row, "a window in event time got a row with no timestamp")
               : ori_fail_row(err, row, "column %s has no time",
                              name_of(def, def->time_column).text);
}

static oriel_status check_gaps(const definition *def, const chunk *rows, int64_t clock_ms,
                               size_t *count, oriel_error *err)
{
    size_t column = def->windows.gap_column;
    const vector *gaps = &rows->columns[column];
    const int64_t *times =
        def->domain == ORIEL_EVENT_TIME ? ori_event_times(def, rows).integers : NULL;
    for (size_t row = 0; row < *count; row++) {
        int64_t gap = gaps->integers[row];
        if (ori_vector_is_null(gaps, row)) {
            *count = row;
            return ori_fail_row(err, row, "column %s has no session gap",
                                name_of(def, column).text);
        }
        if (gap <= 0) {
            *count = row;
            return ori_fail_row(
                err, row, "column %s gives a session gap of %" PRId64 " ms; it must be positive",
                name_of(def, column).text, gap);
        }
        int64_t time_ms = times == NULL ? clock_ms : times[row];
        if (time_ms > ORIEL_TIME_MAX - gap - leeway_ms(def)) {
            *count = row;
            return refuse_time(time_ms, row, err);
        }
    }
    return ORIEL_OK;
}

static oriel_status check_groups(const definition *def, const chunk *rows, size_t *count,
                                 oriel_error *err)
{
    const vector *groups = &rows->columns[def->group_column];
    uint32_t last = def->first_owned_group + def->owned_group_count - 1;
    size_t row =
        first_outside(groups->integers, groups->nulls, *count, def->first_owned_group, last);
    if (row == *count) {
        return ORIEL_OK;
    }
    *count = row;
    return ori_fail_row(err, row, "column %s needs a key group from %" PRIu32 " to %" PRIu32,
                        name_of(def, def->group_column).text, def->first_owned_group, last);
}

oriel_status ori_check_rows(const definition *def, const chunk *rows, int64_t clock_ms,
                            size_t *good_rows, oriel_error *err)
{
    *good_rows = rows->row_count;
    if (rows->row_count == 0) {
        return ORIEL_OK;
    }
    /* Each check looks only at the rows that passed the ones before, so the first bad row wins. */
    bool is_bad = false;
    if (ori_windows_are_timed(&def->windows)) {
        is_bad |= check_times(def, rows, clock_ms, good_rows, err) != ORIEL_OK;
    }
    if (def->windows.kind == WINDOWS_SESSIONS && def->windows.gap_column != NO_COLUMN) {
        is_bad |= check_gaps(def, rows, clock_ms, good_rows, err) != ORIEL_OK;
    }
    if (def->group_column != NO_COLUMN) {
        is_bad |= check_groups(def, rows, good_rows, err) != ORIEL_OK;
    }
    return is_bad ? ORIEL_ERR_BAD_ROW : ORIEL_OK;
}
