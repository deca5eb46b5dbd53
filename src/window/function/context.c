/* What a process function can do through the oriel_context_ functions. */
#include "window/function/function.h"

key_entry *ori_function_open_entry(function_context *ctx)
{
    if (ctx->entry == NULL) {
        ctx->entry = ori_entry_add(ctx->runner, ctx->key, ctx->hash);
    }
    return ctx->entry;
}

static const oriel_value *key_of(callback_context *base)
{
    function_context *ctx = ori_function_context(base);
    function_runner *f = ctx->runner;
    ctx->has_key =
        ctx->has_key || ori_key_decode(ctx->key, f->key_values, ori_encoded_key_count(&f->op->def),
                                       &f->scratch, &f->op->mem);
    return ctx->has_key ? f->key_values : NULL;
}

static oriel_status set_timer(callback_context *base, oriel_domain domain, int64_t time_ms)
{
    function_context *ctx = ori_function_context(base);
    if (ctx->runner->op->def.process_function.on_timer == NULL) {
        return ori_fail(base->error, ORIEL_ERR_CALLBACK,
                        "a process function without on_timer cannot set a timer");
    }
    key_entry *entry = ori_function_open_entry(ctx);
    return entry != NULL && ori_entry_set_timer(ctx->runner, entry, domain, time_ms)
               ? ORIEL_OK
               : ORIEL_ERR_NOMEM;
}

static oriel_status delete_timer(callback_context *base, oriel_domain domain, int64_t time_ms)
{
    function_context *ctx = ori_function_context(base);
    if (ctx->entry != NULL) {
        ori_entry_delete_timer(ctx->runner, ctx->entry, domain, time_ms);
    }
    return ORIEL_OK;
}

static oriel_status emit(callback_context *base, const oriel_value *row)
{
    const function_context *ctx = ori_function_context(base);
    window_operator *op = ctx->runner->op;
    return ori_emit_copy(op, &op->outputs[MAIN_OUTPUT], ctx->rank, &ctx->how, row);
}

static oriel_status emit_to(callback_context *base, const char *tag, const oriel_value *row)
{
    const function_context *ctx = ori_function_context(base);
    return ori_emit_aside(ctx->runner->op, tag, ctx->rank, &ctx->how, row);
}

const context_ops ori_function_context_ops = {
    .caller = "a process function",
    .key = key_of,
    .set_timer = set_timer,
    .delete_timer = delete_timer,
    .emit = emit,
    .emit_to = emit_to,
};
