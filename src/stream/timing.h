/* What a time_rule does, for an input and for a stage in mid-stream alike. */
#ifndef ORIEL_STREAM_TIMING_H
#define ORIEL_STREAM_TIMING_H

#include "base/row.h"
#include "base/time_math.h"
#include "base/wire.h"
#include "stream/graph.h"

static inline bool ori_makes_watermarks(const time_rule *rule)
{
    return rule->source == TIME_COLUMN && (rule->has_delay || rule->on_row != NULL);
}

static inline int64_t ori_watermark_lag(const time_rule *rule)
{
    return ori_add_saturating(rule->delay_ms, !rule->follows_sql);
}

/* With a delay: the latest time that raises no watermark above `floor_ms`. */
static inline int64_t ori_latest_time_under(const time_rule *rule, int64_t floor_ms)
{
    return ori_add_saturating(rule->follows_sql ? ori_max(floor_ms, 0) : floor_ms,
                              ori_watermark_lag(rule));
}

/* The watermark that a row proposes. `values` is room for the row. */
static inline int64_t ori_watermark_after(const time_rule *rule, void *state, const chunk *rows,
                                          size_t row, int64_t sequence, oriel_value *values)
{
    int64_t time_ms = rows->columns[rule->column].integers[row];
    if (rule->on_row == NULL) {
        int64_t watermark_ms = ori_subtract_saturating(time_ms, ori_watermark_lag(rule));
        return rule->follows_sql && watermark_ms <= 0 ? ORIEL_TIME_MIN : watermark_ms;
    }
    ori_row_from_chunk(rows, row, values);
    return rule->on_row(rule->user, state, &(oriel_element){values, time_ms, sequence});
}

/*
 * The same for a delay and many rows, with no branch for each. It writes the watermarks that rise
 * above `floor_ms`, without their sequence numbers, into room for one more than there are rows.
 */
size_t ori_follow_times(const time_rule *rule, int64_t floor_ms, const int64_t *times_ms,
                        size_t count, oriel_watermark *marks);

/* Refuses the first row with no time, and gives the number of rows before it. */
oriel_status ori_check_times(const chunk *rows, size_t column, const char *column_name,
                             size_t *good_rows, oriel_error *err);

/* The state of `on_row`. The second returns whether its size is the same. */
void ori_timing_save(const time_rule *rule, const void *state, wire_writer *out);
bool ori_timing_load(const time_rule *rule, void *state, wire_reader *in);

#endif
