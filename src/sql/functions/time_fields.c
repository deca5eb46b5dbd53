/*
 * EXTRACT and its short forms, and FLOOR and CEIL to a unit.
 *
 * Flink splits a time before 1970 by rounding towards 1970, which gives the next day and negative
 * hours. So does this.
 */
#include "sql/expression/typing.h"
#include "sql/functions/time_values.h"
#include "sql/syntax/time_units.h"

/* A short form has its unit as its variant. */
static time_unit unit_of(const expression *call)
{
    return (time_unit)(call->operand_count > 1 ? call->operands[1]->values[0].integer
                                               : call->callee->variant);
}

/* ---- EXTRACT ---- */

static bool is_of_clock(time_unit unit)
{
    return unit >= UNIT_HOUR && unit <= UNIT_NANOSECOND;
}

static int64_t day_of_year(int64_t days)
{
    return days - ori_days_of(ori_date_of_days(days).year, 1, 0);
}

static int64_t calendar_field(int64_t days, time_unit unit)
{
    const date day = ori_date_of_days(days);
    const int64_t since_monday = ori_weekday(days - 1);
    const int64_t thursday = days - since_monday + 3; /* whose year is that of the ISO week */
    switch (unit) {
    case UNIT_MILLENNIUM:
        return (day.year + (day.year > 0 ? 999 : -999)) / 1000;
    case UNIT_CENTURY:
        return (day.year + (day.year > 0 ? 99 : -99)) / 100;
    case UNIT_DECADE:
        return day.year / 10;
    case UNIT_YEAR:
        return day.year;
    case UNIT_QUARTER:
        return (day.month + 2) / 3;
    case UNIT_MONTH:
        return day.month;
    case UNIT_WEEK:
        return (day_of_year(thursday) + 6) / 7;
    case UNIT_DOW:
        return ori_weekday(days) + 1;
    case UNIT_DOY:
        return day_of_year(days);
    case UNIT_ISODOW:
        return since_monday + 1;
    case UNIT_ISOYEAR:
        return ori_date_of_days(thursday).year;
    default:
        return day.day;
    }
}

static int64_t clock_field(moment when, time_unit unit)
{
    switch (unit) {
    case UNIT_HOUR:
        return when.ms % DAY_MS / HOUR_MS;
    case UNIT_MINUTE:
        return when.ms % HOUR_MS / MINUTE_MS;
    case UNIT_SECOND:
        return when.ms % MINUTE_MS / SECOND_MS;
    case UNIT_MILLISECOND:
        return when.ms % SECOND_MS;
    case UNIT_MICROSECOND:
        return when.ms % SECOND_MS * 1000 + when.nanos / 1000;
    default:
        return when.ms % SECOND_MS * NANOS_IN_MS + when.nanos;
    }
}

static int64_t interval_field(int64_t length, time_unit unit)
{
    return unit == UNIT_MONTH     ? length % 12
           : unit == UNIT_QUARTER ? (length % 12 - 1) / 3 + 1
                                  : length / ori_unit_length(unit);
}

static int64_t extract(data_type type, int64_t value, time_unit unit, time_zone *zone)
{
    if (ori_is_timestamp(type)) {
        const moment wall = ori_wall_moment(type, value, zone);
        return is_of_clock(unit)    ? clock_field(wall, unit)
               : unit == UNIT_EPOCH ? wall.ms / SECOND_MS
                                    : calendar_field(wall.ms / DAY_MS, unit);
    }
    if (is_of_clock(unit)) {
        /* Flink reads even the days of a DATE as milliseconds here. */
        return clock_field((moment){value, 0}, unit);
    }
    if (type.kind == TYPE_DATE) {
        return unit == UNIT_EPOCH ? value * (DAY_MS / SECOND_MS) : calendar_field(value, unit);
    }
    return interval_field(value, unit);
}

static oriel_status extract_row(const row_call *call, oriel_value *result)
{
    const expression *node = call->node;
    return ori_give_integer(result, extract(node->operands[0]->type, call->arguments[0].integer,
                                            unit_of(node), ori_session_zone(node, call->state)));
}

static bool has_field(data_type type, time_unit unit)
{
    const bool is_below_ms = unit == UNIT_MICROSECOND || unit == UNIT_NANOSECOND;
    switch (type.kind) {
    case TYPE_DATE:
        return !is_below_ms;
    case TYPE_TIME:
        return is_of_clock(unit) && !is_below_ms;
    case TYPE_DAY_INTERVAL:
        return unit >= UNIT_DAY && unit <= UNIT_MILLISECOND;
    case TYPE_MONTH_INTERVAL:
        return ori_unit_counts_months(unit) && unit != UNIT_DECADE;
    default:
        return true;
    }
}

static oriel_status settle_extract(const typing *context, expression **call)
{
    expression **time = &(*call)->operands[0];
    if (!ori_is_temporal((*time)->type)) {
        return ori_typed_match(context, time, ORIEL_TIMESTAMP);
    }
    if (!has_field((*time)->type, unit_of(*call))) {
        return ori_fail_at(context->err, (*call)->where, "%s has no such field",
                           ori_data_type_name((*time)->type).text);
    }
    return ORIEL_OK;
}

/* ---- FLOOR and CEIL. The variant says whether it goes up. ---- */

/* Going up, Flink moves a day that is already round to the next day, decade, century or millennium,
 * and the first day of any quarter but the first to the next quarter. Weeks start on Sunday. */
static int64_t round_days(int64_t days, time_unit unit, bool is_up)
{
    const date day = ori_date_of_days(days);
    const bool leaves_year = is_up && (day.month > 1 || day.day > 1);
    const int64_t years = ori_unit_length(unit) / 12;
    switch (unit) {
    case UNIT_MILLENNIUM:
    case UNIT_CENTURY:
        return ori_days_of(((day.year + years - 1) / years - !is_up) * years + 1, 1, 1);
    case UNIT_DECADE:
        return ori_days_of((day.year / years + is_up) * years, 1, 1);
    case UNIT_YEAR:
        return ori_days_of(day.year + leaves_year, 1, 1);
    case UNIT_QUARTER:
        return ori_days_of(day.year, ((day.month - 1) / 3 + leaves_year) * 3 + 1, 1);
    case UNIT_MONTH:
        return ori_days_of(day.year, day.month + (is_up && day.day > 1), 1);
    case UNIT_WEEK:
        return is_up ? days + 6 - ori_weekday(days - 1) : days - ori_weekday(days);
    case UNIT_DAY:
        return days + is_up;
    default:
        return days;
    }
}

static int64_t round_ms(int64_t time_ms, time_unit unit, bool is_up)
{
    if (unit < UNIT_DAY) {
        return ori_multiply_wrapping(round_days(time_ms / DAY_MS, unit, is_up), DAY_MS);
    }
    const int64_t length_ms = ori_unit_length(unit);
    const int64_t rest_ms = ori_floor_mod(time_ms, length_ms);
    return ori_add_wrapping(time_ms, is_up && rest_ms > 0 ? length_ms - rest_ms : -rest_ms);
}

static oriel_status round_row(const row_call *call, oriel_value *result)
{
    const data_type type = call->node->type;
    const time_unit unit = unit_of(call->node);
    const bool is_up = call->node->callee->variant;
    const int64_t value = call->arguments[0].integer;
    if (type.kind == TYPE_DATE) {
        return ori_give_integer(result, ori_wrap_integer(round_days(value, unit, is_up), 32));
    }
    if (type.kind == TYPE_TIME) {
        return ori_give_integer(result, round_ms(value, unit, is_up) % DAY_MS);
    }
    const moment when = ori_moment_of(type, value);
    int64_t rounded_ms;
    if (type.kind == TYPE_TIMESTAMP_LTZ) {
        /* Flink keeps the offset of the argument, even if the clocks change on the way. */
        const int64_t wall_ms =
            ori_time_zone_to_wall(ori_session_zone(call->node, call->state), when.ms);
        rounded_ms = ori_add_wrapping(round_ms(wall_ms, unit, is_up), when.ms - wall_ms);
    } else if (unit == UNIT_MILLISECOND) {
        rounded_ms = when.ms + (is_up && when.nanos > 0);
    } else {
        rounded_ms = round_ms(when.ms, unit, is_up);
    }
    return ori_give_moment(call, (moment){rounded_ms, 0}, result);
}

static oriel_status settle_round(const typing *context, expression **call)
{
    expression **time = &(*call)->operands[0];
    const oriel_type kind = (*time)->type.kind;
    if (kind == TYPE_TIME && !is_of_clock(unit_of(*call))) {
        return ori_fail_at(context->err, (*call)->operands[1]->where,
                           "a TIME can be rounded to HOUR at most");
    }
    if (kind != TYPE_DATE && kind != TYPE_TIME) {
        ORI_TRY(ori_typed_match(context, time, ORIEL_TIMESTAMP));
    }
    (*call)->type = (*time)->type;
    return ORIEL_OK;
}

#define EXTRACT(name, count, unit)                                               \
    {                                                                            \
        name, count, count, {TYPE_ANY}, ORIEL_INT64, extract_row,                \
            .variant = (unit), .dialects = FLINK_ONLY, .settle = settle_extract, \
            .state_size = sizeof(time_zone)                                      \
    }

/* clang-format off */
const function ori_time_field_functions[] = {
    EXTRACT("extract from", 2, 0),
    EXTRACT("year", 1, UNIT_YEAR),
    EXTRACT("quarter", 1, UNIT_QUARTER),
    EXTRACT("month", 1, UNIT_MONTH),
    EXTRACT("week", 1, UNIT_WEEK),
    EXTRACT("dayofyear", 1, UNIT_DOY),
    EXTRACT("dayofmonth", 1, UNIT_DAY),
    EXTRACT("dayofweek", 1, UNIT_DOW),
    EXTRACT("hour", 1, UNIT_HOUR),
    EXTRACT("minute", 1, UNIT_MINUTE),
    EXTRACT("second", 1, UNIT_SECOND),
    {"floor to", 2, 2, {TYPE_ANY}, TYPE_ANY, round_row, .variant = false, .dialects = FLINK_ONLY,
     .settle = settle_round, .state_size = sizeof(time_zone)},
    {"ceil to", 2, 2, {TYPE_ANY}, TYPE_ANY, round_row, .variant = true, .dialects = FLINK_ONLY,
     .settle = settle_round, .state_size = sizeof(time_zone)},
    {0},
};
/* clang-format on */
