#include "stream/timing.h"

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
