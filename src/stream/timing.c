#include "stream/timing.h"

#include <string.h>

size_t ori_follow_times(const time_rule *rule, int64_t floor_ms, const int64_t *times_ms,
                        size_t count, oriel_watermark *marks)
{
    const int64_t lag_ms = ori_watermark_lag(rule);
    int64_t newest_ms = ori_latest_time_under(rule, floor_ms);
    oriel_watermark *end = marks;
    for (size_t row = 0; row < count; row++) {
        const int64_t time_ms = times_ms[row];
        end->before_row = row + 1;
        end += time_ms > newest_ms;
        newest_ms = ori_max(newest_ms, time_ms);
    }
    for (oriel_watermark *mark = marks; mark < end; mark++) {
        mark->time_ms = times_ms[mark->before_row - 1] - lag_ms;
    }
    return (size_t)(end - marks);
}

oriel_status ori_check_times(const chunk *rows, size_t column, const char *column_name,
                             size_t *good_rows, oriel_error *err)
{
    for (*good_rows = 0; *good_rows < rows->row_count; ++*good_rows) {
        const vector *times = &rows->columns[column];
        if (ori_vector_is_null(times, *good_rows) ||
            times->integers[*good_rows] == ORIEL_TIME_MIN) {
            return ori_fail_row(err, *good_rows, "column %s has no time",
                                ori_quote_string(column_name).text);
        }
    }
    return ORIEL_OK;
}

void ori_timing_save(const time_rule *rule, const void *state, wire_writer *out)
{
    ori_wire_put_bytes(out, state, rule->state_size);
}

bool ori_timing_load(const time_rule *rule, void *state, wire_reader *in)
{
    oriel_text stored = ori_wire_bytes(in);
    if (stored.length == rule->state_size && stored.length > 0) {
        memcpy(state, stored.bytes, stored.length);
    }
    return stored.length == rule->state_size;
}
