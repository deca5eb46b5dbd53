#include "window/context.h"

void oriel_context_fail(oriel_context *view, const char *message)
{
    callback_context *ctx = ori_context_of(view);
    if (ctx->status == ORIEL_OK) {
        ctx->status = ori_fail(ctx->error, ORIEL_ERR_CALLBACK, "%s",
                               message == NULL ? "a callback failed" : message);
    }
}

void ori_context_fail_nomem(oriel_context *view)
{
    callback_context *ctx = ori_context_of(view);
    ctx->status = ctx->status == ORIEL_OK ? ORIEL_ERR_NOMEM : ctx->status;
}

const oriel_value *oriel_context_key(oriel_context *view)
{
    callback_context *ctx = ori_context_of(view);
    if (ctx->ops->key == NULL) {
        ori_context_allows(ctx, false, __func__);
        return NULL;
    }
    const oriel_value *values = ctx->ops->key(ctx);
    if (values == NULL) {
        ori_context_fail_nomem(view);
    }
    return values;
}

static bool is_domain(oriel_context *view, oriel_domain domain)
{
    bool is_known = domain == ORIEL_EVENT_TIME || domain == ORIEL_PROCESSING_TIME;
    if (!is_known) {
        oriel_context_fail(view, "a timer has an unknown time domain");
    }
    return is_known;
}

void oriel_context_set_timer(oriel_context *view, oriel_domain domain, int64_t time_ms)
{
    callback_context *ctx = ori_context_of(view);
    if (is_domain(view, domain) && ori_context_allows(ctx, ctx->ops->set_timer != NULL, __func__)) {
        ctx->status = ctx->ops->set_timer(ctx, domain, time_ms);
    }
}

void oriel_context_delete_timer(oriel_context *view, oriel_domain domain, int64_t time_ms)
{
    callback_context *ctx = ori_context_of(view);
    if (is_domain(view, domain) &&
        ori_context_allows(ctx, ctx->ops->delete_timer != NULL, __func__)) {
        ctx->status = ctx->ops->delete_timer(ctx, domain, time_ms);
    }
}

void oriel_context_emit(oriel_context *view, const oriel_value *row)
{
    callback_context *ctx = ori_context_of(view);
    if (ori_context_allows(ctx, ctx->ops->emit != NULL, __func__)) {
        ctx->status = ctx->ops->emit(ctx, row);
    }
}

void oriel_context_emit_to(oriel_context *view, const char *tag, const oriel_value *row)
{
    callback_context *ctx = ori_context_of(view);
    if (ori_context_allows(ctx, ctx->ops->emit_to != NULL, __func__)) {
        ctx->status = ctx->ops->emit_to(ctx, tag == NULL ? "(NULL)" : tag, row);
    }
}

void *oriel_context_key_state(oriel_context *view)
{
    callback_context *ctx = ori_context_of(view);
    void *state = NULL;
    if (ori_context_allows(ctx, ctx->ops->key_state != NULL, __func__)) {
        ctx->status = ctx->ops->key_state(ctx, &state);
    }
    return state;
}

void *oriel_context_window_state(oriel_context *view)
{
    callback_context *ctx = ori_context_of(view);
    void *state = NULL;
    if (ori_context_allows(ctx, ctx->ops->window_state != NULL, __func__)) {
        ctx->status = ctx->ops->window_state(ctx, &state);
    }
    return state;
}
