/* What the functions of times share: their results, and the session's zone. */
#ifndef ORIEL_SQL_FUNCTIONS_TIME_VALUES_H
#define ORIEL_SQL_FUNCTIONS_TIME_VALUES_H

#include "sql/functions/text_values.h"
#include "sql/moment.h"

/* For a call whose type is a timestamp. */
static inline oriel_status ori_give_moment(const row_call *call, moment when, oriel_value *result)
{
    int64_t ticks;
    if (!ori_ticks_of(call->node->type, when, &ticks)) {
        return ori_call_fail(call, call->node->type.precision > 6 ? BEYOND_NANOSECONDS
                                                                  : "the time is out of range");
    }
    return ori_give_integer(result, ticks);
}

static inline int64_t ori_multiply_wrapping(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

/* The thread's own copy, for a callee whose state starts with a time_zone. */
static inline time_zone *ori_session_zone(const expression *call, void *state)
{
    time_zone *copy = state;
    if (call->zone != NULL && copy->rules == NULL) {
        *copy = *call->zone;
    }
    return copy;
}

/* What the clock shows at a timestamp: the session's clock, if it is a TIMESTAMP_LTZ. */
static inline moment ori_wall_moment(data_type timestamp, int64_t ticks, time_zone *zone)
{
    moment when = ori_moment_of(timestamp, ticks);
    if (timestamp.kind == TYPE_TIMESTAMP_LTZ) {
        when.ms = ori_time_zone_to_wall(zone, when.ms);
    }
    return when;
}

#endif
