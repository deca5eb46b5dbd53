/*
 * Casts from and to times and intervals.
 *
 * Flink rounds a TIMESTAMP before 1970 towards 1970 rather than down, and so does this.
 */
#include "io/scaled.h"
#include "sql/expression/typing.h"
#include "sql/functions/text_values.h"
#include "sql/functions/time_spelling.h"

static data_type source_type(const expression *cast)
{
    return cast->operands[0]->type;
}

static moment cut_to_places(moment when, int32_t places)
{
    if (places < 3) {
        return (moment){when.ms - when.ms % (int64_t)ori_wide_power_of_ten(3 - places), 0};
    }
    return (moment){when.ms, when.nanos - when.nanos % (int32_t)ori_wide_power_of_ten(9 - places)};
}

static oriel_status give_timestamp(const row_call *call, moment when, oriel_value *result)
{
    int64_t ticks;
    if (call->node->callee->variant == CAST_OR_NULL &&
        !ori_ticks_of(call->node->type, when, &ticks)) {
        return ORIEL_OK;
    }
    return ori_give_moment(call, when, result);
}

static moment from_wall(const row_call *call, moment wall)
{
    if (call->node->type.kind == TYPE_TIMESTAMP_LTZ) {
        wall.ms = ori_time_zone_to_instant(ori_session_zone(call->node, call->state), wall.ms);
    }
    return wall;
}

static moment source_wall(const row_call *call)
{
    const data_type source = source_type(call->node);
    const int64_t value = call->arguments[0].integer;
    return source.kind == TYPE_DATE ? (moment){ori_multiply_wrapping(value, DAY_MS), 0}
           : source.kind == TYPE_TIME
               ? (moment){value, 0}
               : ori_wall_moment(source, value, ori_session_zone(call->node, call->state));
}

static oriel_status to_timestamp_row(const row_call *call, oriel_value *result)
{
    const data_type source = source_type(call->node);
    const data_type target = call->node->type;
    const moment when = source.kind == target.kind
                            ? ori_moment_of(source, call->arguments[0].integer)
                            : from_wall(call, source_wall(call));
    const bool is_cut = ori_is_timestamp(source) && source.precision > target.precision;
    return give_timestamp(call, is_cut ? cut_to_places(when, target.precision) : when, result);
}

/* From a timestamp in milliseconds to one with at least as many places. */
static bool to_timestamp_batch(const batch_call *call, vector *result)
{
    const data_type source = source_type(call->node);
    const data_type target = call->node->type;
    if (!ori_is_timestamp(source) || source.precision > ori_min(3, target.precision) ||
        call->arguments[0].storage != ORIEL_INT64) {
        return false;
    }
    const int64_t *times_ms = call->arguments[0].integers;
    int64_t *out = call->room->integers;
    const size_t count = call->row_count;
    time_zone *zone = ori_session_zone(call->node, call->state);
    if (source.kind != target.kind && !ori_time_zone_is_utc(zone)) {
        if (target.kind == ORIEL_TIMESTAMP) {
            ori_time_zone_to_wall_column(zone, times_ms, count, out);
        } else {
            for (size_t i = 0; i < count; i++) {
                out[i] = ori_time_zone_to_instant(zone, times_ms[i]);
            }
        }
        times_ms = out;
    }
    const int64_t per_ms = ori_ticks_per_ms(target);
    for (size_t i = 0; per_ms > 1 && i < count; i++) {
        int64_t ticks;
        if (__builtin_mul_overflow(times_ms[i], per_ms, &ticks)) {
            return false;
        }
        out[i] = ticks;
    }
    result->storage = ORIEL_INT64;
    result->integers = per_ms > 1 ? out : times_ms;
    return true;
}

static oriel_status to_date_row(const row_call *call, oriel_value *result)
{
    const int64_t wall_ms = source_wall(call).ms;
    const bool is_local = source_type(call->node).kind == TYPE_TIMESTAMP_LTZ;
    return ori_give_integer(result, is_local ? ori_floor_div(wall_ms, DAY_MS) : wall_ms / DAY_MS);
}

static oriel_status to_time_row(const row_call *call, oriel_value *result)
{
    const int64_t time_ms = ori_floor_mod(source_wall(call).ms, DAY_MS);
    return ori_give_integer(result, time_ms - time_ms % SECOND_MS);
}

static oriel_status unchanged_row(const row_call *call, oriel_value *result)
{
    return ori_give_integer(result, call->arguments[0].integer);
}

static oriel_status to_text_row(const row_call *call, oriel_value *result)
{
    char text[SPELT_TIME_SIZE];
    const char *end = ori_spell_time(text, source_type(call->node), call->arguments[0].integer,
                                     ori_session_zone(call->node, call->state));
    return ori_give_copy(call, ori_text_between(text, end), result);
}

static oriel_status from_text_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const data_type target = call->node->type;
    int64_t value;
    moment wall;
    if (target.kind == TYPE_DATE && ori_read_date(text, &value)) {
        return ori_give_integer(result, value);
    }
    if (target.kind == TYPE_TIME && ori_read_time_of_day(text, &value)) {
        return ori_give_integer(result, value - value % SECOND_MS);
    }
    if (ori_is_timestamp(target) && ori_read_timestamp(text, &wall)) {
        const int64_t second_ms = wall.ms - ori_floor_mod(wall.ms, SECOND_MS);
        wall = cut_to_places((moment){wall.ms - second_ms, wall.nanos}, target.precision);
        wall.ms += second_ms;
        return give_timestamp(call, from_wall(call, wall), result);
    }
    if (call->node->callee->variant == CAST_OR_NULL) {
        return ORIEL_OK;
    }
    return ori_call_fail(call, target.kind == TYPE_DATE   ? "expected a date such as 2026-01-31"
                               : target.kind == TYPE_TIME ? "expected a time such as 23:59:00"
                                                          : "expected a time such as 2026-01-31 "
                                                            "23:59:00.000");
}

#define CAST(...)                                                                        \
    {                                                                                    \
        "cast", 1, 1, {TYPE_ANY}, TYPE_ANY, __VA_ARGS__, .state_size = sizeof(time_zone) \
    }

/* Those that can fail have a second entry for TRY_CAST. */
static const function from_text[] = {CAST(.row = from_text_row),
                                     CAST(.row = from_text_row, .variant = CAST_OR_NULL)};
static const function to_timestamp[] = {
    CAST(.row = to_timestamp_row, .batch = to_timestamp_batch),
    CAST(.row = to_timestamp_row, .batch = to_timestamp_batch, .variant = CAST_OR_NULL)};
static const function to_date = CAST(.row = to_date_row);
static const function to_time = CAST(.row = to_time_row);
static const function to_text = CAST(.row = to_text_row);
static const function unchanged = CAST(.row = unchanged_row);

static const function *find_cast(data_type source, data_type target, bool gives_null)
{
    if (ori_is_string(target)) {
        return &to_text;
    }
    if (source.kind == target.kind && !ori_is_timestamp(source)) {
        return &unchanged;
    }
    if (ori_is_interval(source) || ori_is_interval(target)) {
        return NULL;
    }
    if (ori_is_string(source)) {
        return &from_text[gives_null];
    }
    if (ori_is_timestamp(target) && ori_is_temporal(source)) {
        return &to_timestamp[gives_null];
    }
    return !ori_is_timestamp(source)  ? NULL
           : target.kind == TYPE_DATE ? &to_date
           : target.kind == TYPE_TIME ? &to_time
                                      : NULL;
}

oriel_status ori_settle_time_cast(const typing *context, expression **cast, cast_mode mode)
{
    expression *call = *cast;
    const data_type source = source_type(call);
    if (ori_is_numeric(source) && ori_is_timestamp(call->type)) {
        return ori_fail_at(context->err, call->where,
                           "a number cannot be cast to a timestamp; use TO_TIMESTAMP_LTZ(..., 3) "
                           "for milliseconds, or TO_TIMESTAMP_LTZ(..., 0) for seconds");
    }
    if (ori_is_timestamp(source) && ori_is_numeric(call->type)) {
        return ori_fail_at(context->err, call->where,
                           "a timestamp cannot be cast to a number; "
                           "UNIX_TIMESTAMP(CAST(... AS STRING)) gives its seconds");
    }
    call->callee = find_cast(source, call->type, mode == CAST_OR_NULL);
    if (call->type.kind == TYPE_TIME) {
        call->type.precision = 0; /* as Flink's planner has it, whatever was asked for */
    }
    return ORIEL_OK;
}
