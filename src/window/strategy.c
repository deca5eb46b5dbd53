/* What the operator does for every strategy. */
#include "window/strategy.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/row.h"

bool ori_suits_fast_strategies(const definition *def)
{
    for (size_t i = 0; i < def->aggregate_count; i++) {
        if (!def->aggregates[i].any_order) {
            return false;
        }
    }
    return (def->flags & ORIEL_GENERAL_STRATEGY) == 0 && def->window_function.ops.process == NULL &&
           !def->last_firing_only;
}

bool ori_suits_fast_time_windows(const definition *def)
{
    /* A manual clock can open a window again at its last millisecond, which no watermark does. */
    bool reopens = def->domain == ORIEL_PROCESSING_TIME && (def->flags & ORIEL_MANUAL_CLOCK) != 0;
    return ori_suits_fast_strategies(def) && ori_definition_has_default_trigger(def) &&
           def->evictor.kind == EVICTOR_NONE && !reopens;
}

oriel_status ori_skip_row(window_operator *op, size_t row)
{
    if (op->def.domain != ORIEL_EVENT_TIME ||
        ori_cleanup_time(op, op->times[row]) > ori_progress_of(op, &op->keys.keys[row])) {
        op->outside_rows++;
        return ORIEL_OK;
    }
    if (op->accumulators.call_user) {
        ORI_TRY(ori_accumulators_settle(&op->accumulators));
    }
    op->late_rows++;
    return op->sink.late == NULL ? ORIEL_OK
                                 : op->sink.late(op->sink.self, op->input, row, &op->error);
}

oriel_status ori_blame(window_operator *op, oriel_status status, int64_t cause, const key *k)
{
    if (!op->has_culprit) {
        op->culprit = (result_place){cause, {.timer_ms = op->timer_ms}};
        op->has_culprit = ori_key_keep(k, &op->culprit_key, &op->mem, &op->culprit.rank.key);
    }
    return status;
}

/* The firing as results show it, which may be put in `room`. */
static inline const firing *as_shown(window_operator *op, const firing *how, firing *room)
{
    if (ORI_LIKELY(op->def.zone == NULL) || op->def.keeps_local_bounds) {
        return how;
    }
    *room = *how;
    room->window = ori_instants_of_window(&op->local, how->window);
    room->last_ms = ori_subtract_saturating(room->window.end_ms, 1);
    return room;
}

static bool start_result(window_operator *op, const key *k, const firing *how)
{
    oriel_value *row = op->result_row;
    size_t encoded = ori_encoded_key_count(&op->def);
    if (encoded > 0 && !ori_key_decode(k, row, encoded, &op->outputs[MAIN_OUTPUT].text, &op->mem)) {
        return false;
    }
    if (op->function_column > op->def.key_count) {
        row[op->def.key_count] = oriel_int64_value(how->window.start_ms);
        row[op->def.key_count + 1] = oriel_int64_value(how->window.end_ms);
    }
    return true;
}

/* Names the key and the window of the result that failed. */
static void say_where(window_operator *op, const firing *how)
{
    if (ori_windows_are_timed(&op->def.windows)) {
        ori_error_prefix(&op->error, "window [%" PRId64 ", %" PRId64 ") ms: ", how->window.start_ms,
                         how->window.end_ms);
    }
    for (size_t i = op->def.key_count; i-- > 0;) {
        const oriel_value *value = &op->result_row[i];
        const char *lead = i == 0 ? "key " : "";
        const char *tail = i + 1 == op->def.key_count && op->function_column == i + 1 ? ":" : ",";
        if (value->type == ORIEL_TEXT) {
            ori_error_prefix(&op->error, "%s%s%s ", lead, ori_quote(value->text).text, tail);
        } else if (value->type == ORIEL_INT64) {
            ori_error_prefix(&op->error, "%s%" PRId64 "%s ", lead, value->integer, tail);
        } else if (value->type == ORIEL_DOUBLE) {
            ori_error_prefix(&op->error, "%s%g%s ", lead, value->real, tail);
        } else {
            ori_error_prefix(&op->error, "%sNULL%s ", lead, tail);
        }
    }
}

oriel_status ori_emit_accumulator(window_operator *op, const key *k, const firing *how,
                                  const void *accumulator)
{
    output *out = &op->outputs[MAIN_OUTPUT];
    firing shown;
    how = as_shown(op, how, &shown);
    if (!start_result(op, k, how)) {
        return ORIEL_ERR_NOMEM;
    }
    oriel_status status = ori_accumulator_results(&op->accumulators, accumulator,
                                                  op->result_row + op->function_column, &out->text);
    if (status != ORIEL_OK) {
        if (status != ORIEL_ERR_NOMEM) {
            say_where(op, how);
        }
        return ori_blame(op, status, how->cause, k);
    }
    op->results++;
    return ori_output_add(out, op->result_row, how, op->timer_ms, k, &op->error);
}

oriel_status ori_emit_row(window_operator *op, const key *k, const firing *how,
                          const oriel_value *row)
{
    output *out = &op->outputs[MAIN_OUTPUT];
    firing shown;
    how = as_shown(op, how, &shown);
    if (!start_result(op, k, how)) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t i = op->function_column; i < op->result_field_count; i++) {
        op->result_row[i] = *row++;
        if (!ori_value_keep(&op->result_row[i], &out->text, &op->mem)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    op->results++;
    return ori_output_add(out, op->result_row, how, op->timer_ms, k, &op->error);
}

oriel_status ori_emit_copy(window_operator *op, output *out, const key *k, const firing *how,
                           const oriel_value *row)
{
    ORI_TRY(ori_row_check(out->columns.fields, out->columns.count, row, ORIEL_ERR_CALLBACK,
                          &op->error));
    for (size_t i = 0; i < out->columns.count; i++) {
        op->copied_row[i] = row[i];
        if (!ori_value_keep(&op->copied_row[i], &out->text, &op->mem)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    op->results += out->index == MAIN_OUTPUT;
    firing shown;
    return ori_output_add(out, op->copied_row, as_shown(op, how, &shown), op->timer_ms, k,
                          &op->error);
}

oriel_status ori_emit_aside(window_operator *op, const char *tag, const key *k, const firing *how,
                            const oriel_value *row)
{
    for (size_t i = 0; i < op->def.side_output_count; i++) {
        if (strcmp(op->def.side_outputs[i].tag, tag) == 0) {
            return ori_emit_copy(op, &op->outputs[1 + i], k, how, row);
        }
    }
    return ori_fail(&op->error, ORIEL_ERR_CALLBACK, "the side output %s is not declared",
                    ori_quote_string(tag).text);
}
