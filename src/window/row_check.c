/* Finds the rows that cannot be placed, before any is used, so that strategies meet none. */
#include <inttypes.h>

#include "window/strategy.h"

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

static oriel_status refuse_time(const window_operator *op, size_t row, oriel_error *err)
{
    return ori_fail_row(err, row,
                        "the time %" PRId64 " ms has a window that does not fit in 64 bits",
                        op->times[row]);
}

static oriel_status check_times(const window_operator *op, const chunk *rows, size_t *count,
                                oriel_error *err)
{
    const definition *def = &op->def;
    const windows_def *windows = &def->windows;
    int64_t lowest = ORIEL_TIME_MIN;
    int64_t highest = ORIEL_TIME_MAX;
    if (windows->kind == WINDOWS_GRID) {
        lowest = windows->grid.lowest;
        highest = windows->grid.highest;
    } else if (windows->kind == WINDOWS_SESSIONS) {
        highest -= windows->gap_ms;
    }
    bool in_event_time = def->domain == ORIEL_EVENT_TIME;
    const vector *column = in_event_time ? &rows->columns[def->time_column] : &(vector){0};
    size_t row = first_outside(op->times, column->nulls, *count, lowest, highest);
    if (row == *count) {
        return ORIEL_OK;
    }
    *count = row;
    if (in_event_time && (ori_vector_is_null(column, row) || op->times[row] == ORIEL_TIME_MIN)) {
        return ori_fail_row(err, row, "column %s has no time", name_of(def, def->time_column).text);
    }
    return refuse_time(op, row, err);
}

static oriel_status check_gaps(const window_operator *op, const chunk *rows, size_t *count,
                               oriel_error *err)
{
    size_t column = op->def.windows.gap_column;
    const vector *gaps = &rows->columns[column];
    for (size_t row = 0; row < *count; row++) {
        int64_t gap = gaps->integers[row];
        if (ori_vector_is_null(gaps, row)) {
            *count = row;
            return ori_fail_row(err, row, "column %s has no session gap",
                                name_of(&op->def, column).text);
        }
        if (gap <= 0) {
            *count = row;
            return ori_fail_row(
                err, row, "column %s gives a session gap of %" PRId64 " ms; it must be positive",
                name_of(&op->def, column).text, gap);
        }
        if (op->times[row] > ORIEL_TIME_MAX - gap) {
            *count = row;
            return refuse_time(op, row, err);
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

static const int64_t *times_of(window_operator *op, const chunk *rows)
{
    if (op->same_times == NULL) {
        return op->def.domain == ORIEL_EVENT_TIME ? rows->columns[op->def.time_column].integers
                                                  : NULL;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        op->same_times[row] = op->clock_ms;
    }
    return op->same_times;
}

oriel_status ori_operator_check_rows(window_operator *op, const chunk *rows, size_t *good_rows,
                                     oriel_error *err)
{
    const definition *def = &op->def;
    *good_rows = rows->row_count;
    if (rows->row_count == 0) {
        return ORIEL_OK;
    }
    op->times = times_of(op, rows);
    /* Each check looks only at the rows that passed the ones before, so the first bad row wins. */
    bool is_bad = false;
    if (ori_windows_are_timed(&def->windows)) {
        is_bad |= check_times(op, rows, good_rows, err) != ORIEL_OK;
    }
    if (def->windows.kind == WINDOWS_SESSIONS && def->windows.gap_column != NO_COLUMN) {
        is_bad |= check_gaps(op, rows, good_rows, err) != ORIEL_OK;
    }
    if (def->group_column != NO_COLUMN) {
        is_bad |= check_groups(def, rows, good_rows, err) != ORIEL_OK;
    }
    return is_bad ? ORIEL_ERR_BAD_ROW : ORIEL_OK;
}
