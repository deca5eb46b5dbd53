/* What callbacks can do through their oriel_context. */
#include "base/row.h"
#include "window/general/general.h"

static context *inside(oriel_context *view)
{
    return ORI_CONTAINER(view, context, view);
}

/* Whether the call may go on. */
static bool is_allowed(context *ctx, callback_role role, const char *call)
{
    if (ctx->status == ORIEL_OK && ctx->role != role) {
        ctx->status = ori_fail(&ctx->g->op->error, ORIEL_ERR_CALLBACK, "only %s can call %s",
                               role == ROLE_TRIGGER ? "a trigger" : "a process function", call);
    }
    return ctx->status == ORIEL_OK;
}

void oriel_context_fail(oriel_context *view, const char *message)
{
    context *ctx = inside(view);
    if (ctx->status == ORIEL_OK) {
        ctx->status = ori_fail(&ctx->g->op->error, ORIEL_ERR_CALLBACK, "%s",
                               message == NULL ? "a callback failed" : message);
    }
}

void ori_context_fail_nomem(oriel_context *view)
{
    context *ctx = inside(view);
    ctx->status = ctx->status == ORIEL_OK ? ORIEL_ERR_NOMEM : ctx->status;
}

const oriel_value *oriel_context_key(oriel_context *view)
{
    context *ctx = inside(view);
    general *g = ctx->g;
    if (!ctx->has_key &&
        !ori_key_decode(&ctx->pane->owner->key, g->key_values, ori_encoded_key_count(&g->op->def),
                        &g->scratch, &g->op->mem)) {
        ori_context_fail_nomem(view);
        return NULL;
    }
    ctx->has_key = true;
    return g->key_values;
}

static bool can_use_timer(context *ctx, oriel_domain domain, const char *call)
{
    if (domain != ORIEL_EVENT_TIME && domain != ORIEL_PROCESSING_TIME) {
        oriel_context_fail(&ctx->view, "a timer has an unknown time domain");
    }
    return is_allowed(ctx, ROLE_TRIGGER, call);
}

void oriel_context_set_timer(oriel_context *view, oriel_domain domain, int64_t time_ms)
{
    context *ctx = inside(view);
    if (can_use_timer(ctx, domain, __func__) &&
        !ori_pane_set_timer(ctx->g, ctx->pane, domain, time_ms)) {
        ctx->status = ORIEL_ERR_NOMEM;
    }
}

void oriel_context_delete_timer(oriel_context *view, oriel_domain domain, int64_t time_ms)
{
    context *ctx = inside(view);
    if (can_use_timer(ctx, domain, __func__)) {
        ori_pane_delete_timer(ctx->g, ctx->pane, domain, time_ms);
    }
}

static oriel_status emit_result(const context *ctx, const oriel_value *row)
{
    window_operator *op = ctx->g->op;
    schema results = op->def.process.results;
    ORI_TRY(ori_row_check(results.fields, results.count, row, ORIEL_ERR_CALLBACK, &op->error));
    return ori_emit_row(op, &ctx->pane->owner->key, ctx->how, row);
}

void oriel_context_emit(oriel_context *view, const oriel_value *row)
{
    context *ctx = inside(view);
    if (is_allowed(ctx, ROLE_PROCESS, __func__)) {
        ctx->status = emit_result(ctx, row);
    }
}

static oriel_status emit_aside(const context *ctx, const char *tag, const oriel_value *row)
{
    window_operator *op = ctx->g->op;
    size_t index = 0;
    while (index < op->def.side_output_count && strcmp(op->def.side_outputs[index].tag, tag) != 0) {
        index++;
    }
    if (index == op->def.side_output_count) {
        return ori_fail(&op->error, ORIEL_ERR_CALLBACK, "the side output %s is not declared",
                        ori_quote_string(tag).text);
    }
    output *out = &op->outputs[1 + index];
    ORI_TRY(ori_row_check(out->columns.fields, out->columns.count, row, ORIEL_ERR_CALLBACK,
                          &op->error));
    oriel_value *copy = ctx->g->side_row;
    for (size_t i = 0; i < out->columns.count; i++) {
        copy[i] = row[i];
        if (!ori_value_keep(&copy[i], &out->text, &op->mem)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ori_output_add(out, copy, ctx->how, op->timer_ms, &ctx->pane->owner->key, &op->error);
}

void oriel_context_emit_to(oriel_context *view, const char *tag, const oriel_value *row)
{
    context *ctx = inside(view);
    if (is_allowed(ctx, ROLE_PROCESS, __func__)) {
        ctx->status = emit_aside(ctx, tag == NULL ? "(NULL)" : tag, row);
    }
}

static bool has_state(context *ctx, const state_def *def, const char *call)
{
    if (def->size == 0) {
        oriel_context_fail(&ctx->view,
                           "a callback asks for state that oriel_process_ops gives no size");
    }
    return is_allowed(ctx, ROLE_PROCESS, call);
}

void *oriel_context_key_state(oriel_context *view)
{
    context *ctx = inside(view);
    return has_state(ctx, &ctx->g->op->def.process.key_state, __func__) ? ctx->pane->owner->state
                                                                        : NULL;
}

void *oriel_context_window_state(oriel_context *view)
{
    context *ctx = inside(view);
    if (ctx->g->merges) {
        oriel_context_fail(view, "merging windows have no state per window");
    }
    return has_state(ctx, &ctx->g->op->def.process.window_state, __func__)
               ? ctx->pane->state + ctx->g->window_state_at
               : NULL;
}
