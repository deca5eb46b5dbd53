/* What triggers, evictors and window functions can do through their oriel_context. */
#include "base/row.h"
#include "window/general/general.h"

static context *inside(callback_context *base)
{
    return ORI_CONTAINER(base, context, base);
}

static const oriel_value *key_of(callback_context *base)
{
    context *ctx = inside(base);
    general *g = ctx->g;
    ctx->has_key = ctx->has_key ||
                   ori_key_decode(&ctx->pane->owner->key, g->key_values,
                                  ori_encoded_key_count(&g->op->def), &g->scratch, &g->op->mem);
    return ctx->has_key ? g->key_values : NULL;
}

static oriel_status set_timer(callback_context *base, oriel_domain domain, int64_t time_ms)
{
    context *ctx = inside(base);
    return ori_pane_set_timer(ctx->g, ctx->pane, domain, time_ms) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

void ori_trigger_set_timer(oriel_context *view, oriel_domain domain, int64_t time_ms)
{
    if (set_timer(ori_context_of(view), domain, time_ms) != ORIEL_OK) {
        ori_context_fail_nomem(view);
    }
}

static oriel_status delete_timer(callback_context *base, oriel_domain domain, int64_t time_ms)
{
    context *ctx = inside(base);
    ori_pane_delete_timer(ctx->g, ctx->pane, domain, time_ms);
    return ORIEL_OK;
}

static oriel_status emit(callback_context *base, const oriel_value *row)
{
    const context *ctx = inside(base);
    window_operator *op = ctx->g->op;
    schema results = op->def.window_function.results;
    ORI_TRY(ori_row_check(results.fields, results.count, row, ORIEL_ERR_CALLBACK, &op->error));
    return ori_emit_row(op, &ctx->pane->owner->key, ctx->how, row);
}

static oriel_status emit_to(callback_context *base, const char *tag, const oriel_value *row)
{
    const context *ctx = inside(base);
    return ori_emit_aside(ctx->g->op, tag, &ctx->pane->owner->key, ctx->how, row);
}

static oriel_status offer_state(const context *ctx, const state_def *def, void *bytes, void **state)
{
    if (def->size == 0) {
        return ori_fail(ctx->base.error, ORIEL_ERR_CALLBACK,
                        "a callback asks for state that oriel_window_function_ops gives no size");
    }
    *state = bytes;
    return ORIEL_OK;
}

static oriel_status key_state(callback_context *base, void **state)
{
    const context *ctx = inside(base);
    return offer_state(ctx, &ctx->g->op->def.window_function.key_state, ctx->pane->owner->state,
                       state);
}

static oriel_status window_state(callback_context *base, void **state)
{
    const context *ctx = inside(base);
    if (ctx->g->merges) {
        return ori_fail(base->error, ORIEL_ERR_CALLBACK,
                        "merging windows have no state per window");
    }
    return offer_state(ctx, &ctx->g->op->def.window_function.window_state,
                       ctx->pane->state + ctx->g->window_state_at, state);
}

const context_ops ori_role_ops[] = {
    [ROLE_TRIGGER] = {.caller = "a trigger",
                      .key = key_of,
                      .set_timer = set_timer,
                      .delete_timer = delete_timer},
    [ROLE_EVICTOR] = {.caller = "an evictor", .key = key_of},
    [ROLE_FUNCTION] = {.caller = "a window function",
                       .key = key_of,
                       .emit = emit,
                       .emit_to = emit_to,
                       .key_state = key_state,
                       .window_state = window_state},
};
