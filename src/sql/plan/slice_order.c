/*
 * The order of LISTAGG and ARRAY_AGG in windows that overlap. Flink keeps a list for each slice and
 * joins them: newest first for the table function HOP, and oldest first otherwise.
 */
#include "base/time_math.h"
#include "sql/plan/planner.h"

static int64_t slice_length(const windowing *w)
{
    int64_t divisor = w->step_ms;
    for (int64_t rest = w->size_ms % divisor; rest != 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return divisor;
}

/* CUMULATE adds a row whose slice has fired to what it has joined so far. */
static oriel_status slice_row(const row_call *call, oriel_value *result)
{
    const windowing *w = call->node->prepared;
    const int64_t length_ms = slice_length(w);
    const oriel_value *watermark = &call->arguments[1];
    int64_t time_ms = call->arguments[0].integer;
    if (call->node->operand_count > 1 && watermark->type != ORIEL_NULL) {
        time_ms = ori_max(time_ms, ori_subtract_saturating(watermark->integer, length_ms - 1));
    }
    *result =
        oriel_int64_value(ori_floor_div(ori_subtract_saturating(time_ms, w->offset_ms), length_ms));
    return ORIEL_OK;
}

sort_key ori_slice_order(planner *p, plan_node *aggregate)
{
    static const function slice_of = {.name = "slice", .row = slice_row, .sees_nulls = true};
    const placement *at = &aggregate->at;
    const windowing *w = at->windows;
    if (at->attached_start != NULL || (w->form != FORM_HOP && w->form != FORM_CUMULATE)) {
        return (sort_key){0};
    }
    const expression *watermark = NULL;
    if (w->form == FORM_CUMULATE) {
        const oriel_type kind = w->is_local ? TYPE_TIMESTAMP_LTZ : ORIEL_TIMESTAMP;
        watermark = ori_watermark_of(p, aggregate->inputs.items[0], kind, aggregate->where);
        watermark = ori_make_cast(p, watermark, ori_plain_type(ORIEL_TIMESTAMP));
    }
    const expression *slice =
        ori_make_own_call(p, &slice_of, ori_plain_type(ORIEL_INT64), at->time, watermark);
    if (!failed(p)) {
        ((expression *)slice)->prepared = w;
    }
    return (sort_key){slice, .is_descending = w->form == FORM_HOP && !w->is_group_window};
}
