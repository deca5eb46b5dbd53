/*
 * What stands behind every oriel_context. Each kind of caller embeds a callback_context, and says
 * in its context_ops what its callbacks may do; the oriel_context_ functions refuse the rest.
 */
#ifndef ORIEL_WINDOW_CONTEXT_H
#define ORIEL_WINDOW_CONTEXT_H

#include <oriel/window_callbacks.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct callback_context callback_context;

/*
 * All functions are optional, and none but `key` is called after a failure. They fill the context's
 * `error` when they fail, except that ORIEL_ERR_NOMEM may come bare. Domains and tags have been
 * checked for nonsense, and rows have not.
 */
typedef struct context_ops {
    const char *caller;                               /* for messages, such as "a map" */
    const oriel_value *(*key)(callback_context *ctx); /* NULL without memory */
    oriel_status (*set_timer)(callback_context *ctx, oriel_domain domain, int64_t time_ms);
    oriel_status (*delete_timer)(callback_context *ctx, oriel_domain domain, int64_t time_ms);
    oriel_status (*emit)(callback_context *ctx, const oriel_value *row);
    oriel_status (*emit_to)(callback_context *ctx, const char *tag, const oriel_value *row);
    oriel_status (*key_state)(callback_context *ctx, void **state);
    oriel_status (*window_state)(callback_context *ctx, void **state);
} context_ops;

struct callback_context {
    oriel_context view;
    const context_ops *ops;
    oriel_error *error;
    oriel_status status; /* the first failure, for the caller to return after the callback */
};

static inline callback_context *ori_context_of(oriel_context *view)
{
    return ORI_CONTAINER(view, callback_context, view);
}

/* Whether the public function `call` may go on. If this caller is not offered it, that fails. */
static inline bool ori_context_allows(callback_context *ctx, bool is_offered, const char *call)
{
    if (ORI_UNLIKELY(!is_offered) && ctx->status == ORIEL_OK) {
        ctx->status =
            ori_fail(ctx->error, ORIEL_ERR_CALLBACK, "%s cannot call %s", ctx->ops->caller, call);
    }
    return ctx->status == ORIEL_OK;
}

void ori_context_fail_nomem(oriel_context *view);

#endif
