#include "sql/expression/loose/comparands.h"

#include <string.h>

#include "io/number.h"
#include "sql/expression/function.h"

static bool is_time_column(const scope *columns, const expression *node)
{
    return node->is_undeclared && node->type.kind == TYPE_ANY && columns->time_column != NULL &&
           strcmp(node->column_name, columns->time_column) == 0;
}

/* By the column's pattern, or else as ISO 8601. Bare digits are no time, since '2026' would be two
 * seconds into 1970. */
static bool read_time(const scope *columns, const oriel_value *literal, int64_t *instant_ms)
{
    if (literal->type != ORIEL_TEXT) {
        return false;
    }
    time_format format = columns->times;
    if (format.spelling == SPELLING_PATTERN && ori_parse_time(&format, literal->text, instant_ms)) {
        return true;
    }
    format = (time_format){.zone = format.zone};
    return ori_parse_number(literal->text).type == ORIEL_NULL &&
           ori_parse_time(&format, literal->text, instant_ms);
}

bool ori_match_times(const scope *columns, expression *subject, oriel_value *members, size_t count)
{
    bool are_times = is_time_column(columns, subject);
    int64_t instant_ms;
    for (size_t i = 0; are_times && i < count; i++) {
        are_times = members[i].type == ORIEL_NULL || read_time(columns, &members[i], &instant_ms);
    }
    if (!are_times) {
        return false;
    }
    subject->type = ori_plain_type(ORIEL_TIMESTAMP);
    for (size_t i = 0; i < count; i++) {
        if (read_time(columns, &members[i], &instant_ms)) {
            members[i] = oriel_int64_value(instant_ms);
        }
    }
    return true;
}

static oriel_status match_time_literal(const scope *columns, pool *store, const expression *call,
                                       expression *column, expression *literal, oriel_error *err)
{
    if (!is_time_column(columns, column) || literal->kind != EXPRESSION_CONSTANT ||
        literal->type.kind != ORIEL_TEXT) {
        return ORIEL_OK;
    }
    oriel_value *time = ori_pool_alloc(store, sizeof *time);
    if (time == NULL) {
        return ori_fail_nomem(err);
    }
    *time = literal->values[0];
    if (ori_match_times(columns, column, time, 1)) {
        literal->type = ori_plain_type(ORIEL_TIMESTAMP);
        literal->values = time;
    } else if (call->callee->compares == COMPARES_ORDER) {
        return ori_fail_at(err, literal->where,
                           "expected a time such as '2026-01-31 23:59:59', found %s",
                           ori_quote(time->text).text);
    }
    return ORIEL_OK;
}

oriel_status ori_match_comparands(const scope *columns, pool *store, expression *call,
                                  oriel_error *err)
{
    if (call->callee->compares == COMPARES_NOTHING) {
        return ORIEL_OK;
    }
    expression *left = call->operands[0];
    expression *right = call->operands[1];
    if (call->callee->compares == COMPARES_EQUALITY && left->is_undeclared &&
        right->is_undeclared && left->type.kind == TYPE_ANY && right->type.kind == TYPE_ANY) {
        left->type = right->type = ori_plain_type(TYPE_VERBATIM);
    }
    ORI_TRY(match_time_literal(columns, store, call, left, right, err));
    return match_time_literal(columns, store, call, right, left, err);
}

static oriel_status wall_clock_row(const row_call *call, oriel_value *result)
{
    time_zone zone = *call->node->zone;
    *result = oriel_int64_value(ori_time_zone_to_wall(&zone, call->arguments[0].integer));
    return ORIEL_OK;
}

oriel_status ori_match_extreme(const scope *columns, pool *store, expression **argument,
                               oriel_error *err)
{
    static const function wall_clock = {.result = ORIEL_TIMESTAMP, .row = wall_clock_row};
    if (!is_time_column(columns, *argument) || columns->times.spelling <= SPELLING_NANOSECONDS) {
        return ORIEL_OK;
    }
    (*argument)->type = ori_plain_type(ORIEL_TIMESTAMP);
    expression *call = ori_expression_new(store, EXPRESSION_CALL, (*argument)->where, 1);
    if (call == NULL) {
        return ori_fail_nomem(err);
    }
    call->type = ori_plain_type(ORIEL_TIMESTAMP);
    call->callee = &wall_clock;
    call->zone = &columns->times.zone;
    call->operands[0] = *argument;
    *argument = call;
    return ORIEL_OK;
}
