/* Running the window function on a pane, and cleaning the pane up. */
#include "base/key_sort.h"
#include "base/row.h"
#include "window/general/general.h"
#include "window/user_state.h"

void ori_pane_drop_held(general *g, pane *p)
{
    if (p->held != NULL) {
        ori_row_free(&g->op->mem, p->held->row, g->op->accumulators.result_count);
        ori_free(&g->op->mem, p->held, sizeof *p->held);
        p->held = NULL;
    }
}

oriel_status ori_pane_hold(general *g, pane *p, const firing *how, const oriel_value *row)
{
    ori_pane_drop_held(g, p);
    p->held = ori_alloc(&g->op->mem, sizeof *p->held);
    if (p->held == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    *p->held =
        (held_result){*how, ori_row_copy(&g->op->mem, row, g->op->accumulators.result_count)};
    return p->held->row == NULL ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static oriel_status emit_held(general *g, pane *p, int64_t cause)
{
    if (p->held == NULL) {
        return ORIEL_OK;
    }
    p->held->how.cause = cause;
    ORI_TRY(ori_emit_row(g->op, &p->owner->key, &p->held->how, p->held->row));
    ori_pane_drop_held(g, p);
    return ORIEL_OK;
}

oriel_status ori_emit_all_held(general *g, int64_t cause)
{
    sort_list keys = {0};
    oriel_status status =
        ori_key_sort_table(&g->keys, &keys, &g->op->mem) ? ORIEL_OK : ORIEL_ERR_NOMEM;
    for (size_t i = 0; i < keys.count && status == ORIEL_OK; i++) {
        keyed *owner = keys.items[i].entry;
        for (span_node *node = ori_span_first(&owner->panes); node != NULL && status == ORIEL_OK;
             node = ori_span_after(&owner->panes, node->span)) {
            status = emit_held(g, ori_pane_of(node), cause);
        }
    }
    ori_array_free(&g->op->mem, &keys);
    return status;
}

static oriel_status process(general *g, pane *p, const firing *how, const oriel_element *elements,
                            size_t count)
{
    const window_function_def *def = &g->op->def.window_function;
    context ctx = ori_context_for(g, p, ROLE_FUNCTION);
    ctx.how = how;
    def->ops.process(def->user, &ctx.base.view, elements, count);
    return ctx.base.status;
}

static oriel_status run_aggregates(general *g, pane *p, const firing *how)
{
    window_operator *op = g->op;
    accumulators *set = &op->accumulators;
    void *accumulator = g->stores_rows ? g->folded : p->state + g->accumulator_at;
    if (g->stores_rows) {
        ori_accumulator_clear(set, accumulator);
        for (size_t i = 0; i < p->elements.count; i++) {
            ORI_TRY(ori_accumulator_add_element(set, accumulator, &p->elements.items[i]));
        }
    }
    if (op->def.window_function.ops.process == NULL && !op->def.last_firing_only) {
        return ori_emit_accumulator(op, &p->owner->key, how, accumulator);
    }
    ORI_TRY(ori_accumulator_results(set, accumulator, g->function_row, &g->scratch));
    if (op->def.last_firing_only) {
        return ori_pane_hold(g, p, how, g->function_row);
    }
    return process(g, p, how, &(oriel_element){g->function_row, how->last_ms, how->cause}, 1);
}

static oriel_status fire(general *g, pane *p, const firing *how)
{
    const definition *def = &g->op->def;
    ORI_TRY(ori_contents_evict(g, p, ORIEL_EVICT_BEFORE));
    if (def->aggregate_count == 0 && def->window_function.ops.process != NULL) {
        ORI_TRY(process(g, p, how, p->elements.items, p->elements.count));
    } else {
        ORI_TRY(run_aggregates(g, p, how));
    }
    return ori_contents_evict(g, p, ORIEL_EVICT_AFTER);
}

oriel_status ori_pane_act(general *g, pane *p, oriel_action action, firing how)
{
    if ((unsigned)action > ORIEL_FIRE_AND_PURGE) {
        return ori_fail(&g->op->error, ORIEL_ERR_CALLBACK, "the trigger gave the unknown action %d",
                        (int)action);
    }
    if (ori_pane_is_empty(p)) {
        return ORIEL_OK;
    }
    ORI_TRY(ori_accumulators_settle(&g->op->accumulators));
    if ((action & ORIEL_FIRE) != 0) {
        how.window = p->node.span;
        how.last_ms = ori_pane_last(g, p);
        ORI_TRY(fire(g, p, &how));
    }
    if ((action & ORIEL_PURGE) != 0) {
        ori_contents_clear(g, p);
    }
    return ORIEL_OK;
}

oriel_status ori_pane_clean_up(general *g, pane *p, int64_t cause)
{
    const window_function_def *def = &g->op->def.window_function;
    ORI_TRY(ori_accumulators_settle(&g->op->accumulators));
    ori_contents_clear(g, p);
    context ctx = ori_context_for(g, p, ROLE_TRIGGER);
    ori_trigger_clear(g->trigger, &ctx.base.view, p->state);
    ORI_TRY(ctx.base.status);
    ori_trigger_release(g->trigger, p->state);
    if (def->ops.clear != NULL) {
        ctx.base.ops = &ori_role_ops[ROLE_FUNCTION];
        ctx.how = &(firing){p->node.span, ctx.base.view.last_ms, cause, ORIEL_ON_TIME};
        def->ops.clear(def->user, &ctx.base.view);
        ORI_TRY(ctx.base.status);
    }
    ori_state_release(&def->window_state, p->state + g->window_state_at);
    return emit_held(g, p, cause);
}
