/*
 * The state functions of <oriel/functions.h>, which check all that a callback gives them.
 * They still work after the callback has failed: it cannot know, and may rely on rows that it has
 * counted.
 */
#include "base/row.h"
#include "window/function/function.h"

enum {
    ANY_KIND = 0
};

/* One call on one state of the current key. */
typedef struct state_call {
    const char *name;
    function_context *ctx;
    const keyed_state_def *def;
    state_rows *rows; /* NULL if the key has no entry */
} state_call;

/* Fails the callback. Returns where to say why, or NULL if it has failed before. */
static oriel_error *refuse(callback_context *base)
{
    if (base->status != ORIEL_OK) {
        return NULL;
    }
    base->status = ORIEL_ERR_CALLBACK;
    return base->error;
}

/* Each of these three returns whether the call may go on. */
static bool begin(state_call *call, const char *name, oriel_context *view, size_t index, int kind)
{
    callback_context *base = ori_context_of(view);
    if (base->ops != &ori_function_context_ops) {
        ori_context_allows(base, false, name);
        return false;
    }
    function_context *ctx = ori_function_context(base);
    const process_function_def *function = &ctx->runner->op->def.process_function;
    if (index >= function->state_count) {
        ori_error_set(refuse(base), ORIEL_ERR_CALLBACK, 0,
                      "%s: there is no state %zu; the function declares %zu", name, index,
                      function->state_count);
        return false;
    }
    const keyed_state_def *def = &function->states[index];
    if (kind != ANY_KIND && kind != (int)def->kind) {
        ori_error_set(refuse(base), ORIEL_ERR_CALLBACK, 0, "%s: the state %s is a %s, not a %s",
                      name, ori_quote_string(def->name).text, ori_state_kind_name(def->kind),
                      ori_state_kind_name(kind));
        return false;
    }
    *call = (state_call){name, ctx, def, ctx->entry == NULL ? NULL : &ctx->entry->states[index]};
    return true;
}

static bool fits(const state_call *call, const oriel_value *values, size_t count)
{
    oriel_error why;
    if (ori_row_check(call->def->rows.fields, count, values, ORIEL_ERR_CALLBACK, &why) ==
        ORIEL_OK) {
        return true;
    }
    ori_error_set(refuse(&call->ctx->base), ORIEL_ERR_CALLBACK, 0, "%s: the state %s: %s",
                  call->name, ori_quote_string(call->def->name).text, why.message);
    return false;
}

/* A map that is not there holds no key. */
static bool begin_search(state_call *call, const char *name, oriel_context *view, size_t index,
                         const oriel_value *k)
{
    return begin(call, name, view, index, ORIEL_MAP_STATE) && (k == NULL || fits(call, k, 1)) &&
           call->rows != NULL;
}

static void store(const char *name, oriel_context *view, size_t index, oriel_state_kind kind,
                  const oriel_value *row)
{
    state_call call;
    if (!begin(&call, name, view, index, kind) || !fits(&call, row, call.def->rows.count)) {
        return;
    }
    key_entry *entry = ori_function_open_entry(call.ctx);
    if (entry == NULL || !ori_entry_store(call.ctx->runner, entry, index, row)) {
        ori_context_fail_nomem(view);
    }
}

static const oriel_value *values_of(const stored_row *row)
{
    return row == NULL ? NULL : row->values;
}

const oriel_value *oriel_value_state_get(oriel_context *context, size_t state)
{
    state_call call;
    return begin(&call, __func__, context, state, ORIEL_VALUE_STATE) && call.rows != NULL
               ? values_of(call.rows->tree)
               : NULL;
}

void oriel_value_state_set(oriel_context *context, size_t state, const oriel_value *row)
{
    store(__func__, context, state, ORIEL_VALUE_STATE, row);
}

const oriel_value *oriel_list_state_get(oriel_context *context, size_t state, size_t index)
{
    state_call call;
    return begin(&call, __func__, context, state, ORIEL_LIST_STATE) && call.rows != NULL &&
                   index < call.rows->count
               ? call.rows->list[index]->values
               : NULL;
}

void oriel_list_state_add(oriel_context *context, size_t state, const oriel_value *row)
{
    store(__func__, context, state, ORIEL_LIST_STATE, row);
}

const oriel_value *oriel_map_state_get(oriel_context *context, size_t state, oriel_value map_key)
{
    state_call call;
    return begin_search(&call, __func__, context, state, &map_key)
               ? values_of(ori_row_tree_find(&call.rows->tree, &map_key))
               : NULL;
}

void oriel_map_state_put(oriel_context *context, size_t state, const oriel_value *row)
{
    store(__func__, context, state, ORIEL_MAP_STATE, row);
}

void oriel_map_state_remove(oriel_context *context, size_t state, oriel_value map_key)
{
    state_call call;
    if (begin_search(&call, __func__, context, state, &map_key)) {
        ori_entry_remove(call.ctx->runner, call.ctx->entry, state, &map_key);
    }
}

const oriel_value *oriel_map_state_next(oriel_context *context, size_t state,
                                        const oriel_value *row)
{
    state_call call;
    return begin_search(&call, __func__, context, state, row)
               ? values_of(ori_row_tree_after(&call.rows->tree, row))
               : NULL;
}

size_t oriel_state_count(oriel_context *context, size_t state)
{
    state_call call;
    return begin(&call, __func__, context, state, ANY_KIND) && call.rows != NULL ? call.rows->count
                                                                                 : 0;
}

void oriel_state_clear(oriel_context *context, size_t state)
{
    state_call call;
    if (begin(&call, __func__, context, state, ANY_KIND) && call.rows != NULL) {
        ori_entry_clear(call.ctx->runner, call.ctx->entry, state);
    }
}
