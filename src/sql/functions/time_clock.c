/* The functions that read the system's clock. The rows of a chunk share one reading. */

#include "base/clock.h"
#include "sql/functions/time_values.h"

static int64_t read_clock(const expression *call, void *state)
{
    const int64_t now_ms = ori_system_ms();
    const int64_t wall_ms = ori_time_zone_to_wall(ori_session_zone(call, state), now_ms);
    switch (call->type.kind) {
    case TYPE_DATE:
        return ori_floor_div(wall_ms, DAY_MS);
    case TYPE_TIME:
        return ori_floor_mod(wall_ms, DAY_MS);
    case ORIEL_TIMESTAMP:
        return wall_ms;
    case ORIEL_INT64:
        return now_ms / SECOND_MS;
    default:
        return now_ms;
    }
}

static oriel_status clock_row(const row_call *call, oriel_value *result)
{
    return ori_give_integer(result, read_clock(call->node, call->state));
}

static bool clock_batch(const batch_call *call, vector *result)
{
    const int64_t reading = read_clock(call->node, call->state);
    for (size_t i = 0; i < call->row_count; i++) {
        call->room->integers[i] = reading;
    }
    result->storage = ORIEL_INT64;
    return true;
}

#define CLOCK(name, kind)                                                                \
    {                                                                                    \
        name, 0, 0, {TYPE_ANY}, kind, clock_row, clock_batch,                            \
            .dialects = FLINK_ONLY, .is_volatile = true, .state_size = sizeof(time_zone) \
    }

const function ori_time_clock_functions[] = {
    CLOCK("current_date", TYPE_DATE),
    CLOCK("current_time", TYPE_TIME),
    CLOCK("localtime", TYPE_TIME),
    CLOCK("localtimestamp", ORIEL_TIMESTAMP),
    CLOCK("current_timestamp", TYPE_TIMESTAMP_LTZ),
    CLOCK("current_row_timestamp", TYPE_TIMESTAMP_LTZ),
    CLOCK("now", TYPE_TIMESTAMP_LTZ),
    CLOCK("proctime", TYPE_TIMESTAMP_LTZ),
    CLOCK("unix_timestamp of now", ORIEL_INT64),
    {0},
};
