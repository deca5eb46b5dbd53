/* Sums and differences of times and intervals. On a TIMESTAMP_LTZ, Flink counts months in UTC. */
#include <string.h>

#include "sql/expression/typing.h"
#include "sql/functions/time_values.h"
#include "sql/syntax/time_units.h"

static int64_t add_months(int64_t days, int64_t months)
{
    const date day = ori_date_of_days(days);
    return ori_days_within_month(day.year, day.month + months, day.day);
}

/* ---- Operators. The variant of "+" and "-" is the sign of the interval. ---- */

static int64_t signed_interval(const row_call *call)
{
    return ori_multiply_wrapping(call->arguments[1].integer, call->node->callee->variant);
}

static oriel_status give_interval(const row_call *call, int64_t length, oriel_value *result)
{
    return ori_give_integer(
        result, ori_wrap_integer(length, call->node->type.kind == TYPE_MONTH_INTERVAL ? 32 : 64));
}

static oriel_status shift_row(const row_call *call, oriel_value *result)
{
    const data_type type = call->node->type;
    const bool is_months = call->node->operands[1]->type.kind == TYPE_MONTH_INTERVAL;
    const int64_t value = call->arguments[0].integer;
    const int64_t step = signed_interval(call);
    if (ori_is_interval(type)) {
        return give_interval(call, ori_add_wrapping(value, step), result);
    }
    if (type.kind == TYPE_DATE) {
        const int64_t days = is_months ? add_months(value, step) : value + step / DAY_MS;
        return ori_give_integer(result, ori_wrap_integer(days, 32));
    }
    if (type.kind == TYPE_TIME) {
        return ori_give_integer(result,
                                is_months ? value : ori_floor_mod(value + step % DAY_MS, DAY_MS));
    }
    moment when = ori_moment_of(type, value);
    const int64_t days = ori_floor_div(when.ms, DAY_MS);
    when.ms = ori_add_wrapping(
        when.ms, is_months ? ori_multiply_wrapping(add_months(days, step) - days, DAY_MS) : step);
    return ori_give_moment(call, when, result);
}

static bool shift_batch(const batch_call *call, vector *result)
{
    if (!ori_is_timestamp(call->node->type) ||
        call->node->operands[1]->type.kind != TYPE_DAY_INTERVAL ||
        call->arguments[0].storage != ORIEL_INT64 || call->arguments[1].storage != ORIEL_INT64) {
        return false;
    }
    const int64_t *times = call->arguments[0].integers;
    const int64_t *steps_ms = call->arguments[1].integers;
    int64_t *restrict out = call->room->integers;
    const size_t count = call->row_count;
    const int64_t scale = ori_ticks_per_ms(call->node->type) * call->callee->variant;
    bool overflows = false;
    if (scale == 1) {
        for (size_t i = 0; i < count; i++) {
            out[i] = ori_add_wrapping(times[i], steps_ms[i]);
        }
    } else if (scale == -1) {
        for (size_t i = 0; i < count; i++) {
            out[i] = (int64_t)((uint64_t)times[i] - (uint64_t)steps_ms[i]);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            int64_t step;
            overflows |= __builtin_mul_overflow(steps_ms[i], scale, &step);
            overflows |= __builtin_add_overflow(times[i], step, &out[i]);
        }
    }
    result->storage = ORIEL_INT64;
    return !overflows;
}

static oriel_status multiply_row(const row_call *call, oriel_value *result)
{
    return give_interval(
        call, ori_multiply_wrapping(call->arguments[0].integer, call->arguments[1].integer),
        result);
}

/* The variant is the factor, or 0 for the one that makes it positive. */
static oriel_status sign_row(const row_call *call, oriel_value *result)
{
    const int64_t length = call->arguments[0].integer;
    const int variant = call->node->callee->variant;
    const int64_t factor = variant != 0 ? variant : length < 0 ? -1 : 1;
    return give_interval(call, ori_multiply_wrapping(length, factor), result);
}

/* clang-format off */
static const function operators[] = {
    {"+", 2, 2, {TYPE_ANY}, TYPE_FIRST, shift_row, shift_batch, .variant = 1},
    {"-", 2, 2, {TYPE_ANY}, TYPE_FIRST, shift_row, shift_batch, .variant = -1},
    {"*", 2, 2, {TYPE_ANY}, TYPE_FIRST, .row = multiply_row},
    {"unary +", 1, 1, {TYPE_ANY}, TYPE_FIRST, sign_row, .variant = 1},
    {"unary -", 1, 1, {TYPE_ANY}, TYPE_FIRST, sign_row, .variant = -1},
    {"abs", 1, 1, {TYPE_ANY}, TYPE_FIRST, sign_row, .variant = 0},
};
/* clang-format on */

static void swap_operands(expression *call)
{
    expression *first = call->operands[0];
    call->operands[0] = call->operands[1];
    call->operands[1] = first;
}

static oriel_status settle_shift(const typing *context, expression *call)
{
    if (call->callee->variant > 0 && ori_is_interval(call->operands[0]->type) &&
        !ori_is_interval(call->operands[1]->type)) {
        swap_operands(call);
    }
    const data_type left = call->operands[0]->type;
    const data_type right = call->operands[1]->type;
    if (!ori_is_temporal(left)) {
        return ori_refuse_type(context, call->operands[0], "a date, time or timestamp",
                               ori_is_string(left)    ? "convert it with CAST(... AS TIMESTAMP(3))"
                               : ori_is_numeric(left) ? "convert it with TO_TIMESTAMP_LTZ(..., 3)"
                                                      : NULL);
    }
    if (ori_is_interval(left) && right.kind != left.kind) {
        return ori_refuse_type(context, call->operands[1], ori_data_type_name(left).text, NULL);
    }
    if (!ori_is_interval(right)) {
        return ori_refuse_type(context, call->operands[1], "an interval",
                               ori_is_temporal(right)
                                   ? "TIMESTAMPDIFF(SECOND, earlier, later) subtracts two times"
                                   : "write one as INTERVAL '5' MINUTE");
    }
    return ORIEL_OK;
}

static oriel_status settle_product(const typing *context, expression *call)
{
    if (!ori_is_interval(call->operands[0]->type) && ori_is_temporal(call->operands[1]->type)) {
        swap_operands(call);
    }
    if (!ori_is_interval(call->operands[0]->type)) {
        return ori_refuse_type(context, call->operands[0], "a number or an interval", NULL);
    }
    return call->operand_count > 1 ? ori_typed_match(context, &call->operands[1], ORIEL_INT64)
                                   : ORIEL_OK;
}

oriel_status ori_settle_time_arithmetic(const typing *context, expression **call)
{
    expression *node = *call;
    for (size_t i = 0; i < ORI_COUNT(operators); i++) {
        if (strcmp(operators[i].name, node->callee->name) != 0) {
            continue;
        }
        node->callee = &operators[i];
        ORI_TRY(node->callee->row == shift_row ? settle_shift(context, node)
                : node->operand_count > 1      ? settle_product(context, node)
                : ori_is_interval(node->operands[0]->type)
                    ? ORIEL_OK
                    : ori_refuse_type(context, node->operands[0], "a number or an interval", NULL));
        node->type = node->operands[0]->type;
        return ORIEL_OK;
    }
    return ori_fail_at(context->err, node->where,
                       "times and intervals cannot be divided; TIMESTAMPDIFF gives a number");
}

/* ---- TIMESTAMPADD and TIMESTAMPDIFF ---- */

static time_unit unit_of(const expression *call)
{
    return (time_unit)call->operands[2]->values[0].integer;
}

/* It becomes `time + count * INTERVAL '1' unit`. */
static oriel_status settle_add(const typing *context, expression **call)
{
    const place where = (*call)->where;
    const time_unit unit = unit_of(*call);
    expression *sum[] = {(*call)->operands[1], NULL};
    data_type type = sum[0]->type;
    if (!ori_is_temporal(type) || ori_is_interval(type)) {
        ORI_TRY(ori_typed_match(context, &sum[0], ORIEL_TIMESTAMP));
        type = sum[0]->type;
    }
    if (type.kind == TYPE_DATE && unit > UNIT_DAY) {
        type = (data_type){ORIEL_TIMESTAMP, .precision = 6};
    } else if (ori_is_timestamp(type) && unit == UNIT_MILLISECOND) {
        type.precision = ori_more_digits(type.precision, 3);
    }
    ORI_TRY(ori_typed_cast(context, &sum[0], type, CAST_IMPLICIT));

    const oriel_type kind = ori_unit_counts_months(unit) ? TYPE_MONTH_INTERVAL : TYPE_DAY_INTERVAL;
    expression *product[] = {NULL, (*call)->operands[0]};
    ORI_TRY(ori_typed_constant(context, ori_plain_type(kind),
                               oriel_int64_value(ori_unit_length(unit)), where, &product[0]));
    ORI_TRY(ori_typed_call(context, "*", product, 2, where, &sum[1]));
    return ori_typed_call(context, "+", sum, 2, where, call);
}

static int64_t whole_months(int64_t from_days, int64_t to_days)
{
    const date from = ori_date_of_days(from_days);
    const date to = ori_date_of_days(to_days);
    const int64_t months = ((int64_t)to.year - from.year) * 12 + to.month - from.month;
    return months - (add_months(from_days, months) > to_days);
}

/* As in Flink, an earlier time of day takes a month off even when the count is negative. */
static int64_t months_between(int64_t from_ms, int64_t to_ms)
{
    const int64_t from = ori_floor_div(from_ms, DAY_MS);
    const int64_t to = ori_floor_div(to_ms, DAY_MS);
    const int64_t months = from <= to ? whole_months(from, to) : -whole_months(to, from);
    return months - (add_months(from, months) == to &&
                     ori_floor_mod(to_ms, DAY_MS) < ori_floor_mod(from_ms, DAY_MS));
}

static int64_t argument_ms(const row_call *call, size_t index)
{
    const data_type type = call->node->operands[index]->type;
    const int64_t value = call->arguments[index].integer;
    return type.kind == TYPE_DATE ? value * DAY_MS : ori_moment_of(type, value).ms;
}

/* Flink derives weeks and the fractions of a second from whole seconds, held in an INT; and it
 * takes a decade for a year. */
static int64_t difference(int64_t from_ms, int64_t to_ms, time_unit unit)
{
    if (ori_unit_counts_months(unit)) {
        return months_between(from_ms, to_ms) /
               ori_unit_length(unit == UNIT_DECADE ? UNIT_YEAR : unit);
    }
    const int64_t span_ms = (int64_t)((uint64_t)to_ms - (uint64_t)from_ms);
    const int64_t seconds = span_ms / SECOND_MS;
    switch (unit) {
    case UNIT_WEEK:
        return ori_wrap_integer(seconds, 32) / (ori_unit_length(UNIT_WEEK) / SECOND_MS);
    case UNIT_MILLISECOND:
        return seconds * 1000;
    case UNIT_MICROSECOND:
        return ori_multiply_wrapping(seconds, 1000000);
    case UNIT_NANOSECOND:
        return ori_multiply_wrapping(seconds, 1000000000);
    default:
        return span_ms / ori_unit_length(unit);
    }
}

static oriel_status diff_row(const row_call *call, oriel_value *result)
{
    const int64_t count =
        difference(argument_ms(call, 0), argument_ms(call, 1), unit_of(call->node));
    return ori_give_integer(result, ori_wrap_integer(count, ori_integer_bits(call->node->type)));
}

static oriel_status settle_diff(const typing *context, expression **call)
{
    expression **operands = (*call)->operands;
    for (size_t i = 0; i < 2; i++) {
        if (operands[i]->type.kind != TYPE_DATE) {
            ORI_TRY(ori_typed_match(context, &operands[i], ORIEL_TIMESTAMP));
        }
    }
    const bool starts_local = operands[0]->type.kind == TYPE_TIMESTAMP_LTZ;
    if (starts_local != (operands[1]->type.kind == TYPE_TIMESTAMP_LTZ)) {
        return ori_refuse_type(context, operands[starts_local], "a TIMESTAMP_LTZ like the other",
                               "convert it with CAST(... AS TIMESTAMP_LTZ(3))");
    }
    (*call)->type = ori_plain_type(unit_of(*call) == UNIT_NANOSECOND ? ORIEL_INT64 : TYPE_INT);
    return ORIEL_OK;
}

/* clang-format off */
const function ori_time_arithmetic_functions[] = {
    {"timestamp add", 3, 3, {ORIEL_INT64, TYPE_ANY}, TYPE_ANY, .dialects = FLINK_ONLY,
     .settle = settle_add},
    {"timestamp diff", 3, 3, {TYPE_ANY}, TYPE_ANY, diff_row, .dialects = FLINK_ONLY,
     .settle = settle_diff},
    {0},
};
/* clang-format on */
