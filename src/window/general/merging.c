/* The merging of a new window with a key's live ones, and of their contents and triggers. */
#include <inttypes.h>

#include "window/general/general.h"

static oriel_status note_replaced(general *g, span_node *node)
{
    pane *p = ori_pane_of(node);
    return ori_array_push(&g->op->mem, &g->replaced, p) &&
                   ori_array_push(&g->op->mem, &g->replaced_states, (void *)p->state)
               ? ORIEL_OK
               : ORIEL_ERR_NOMEM;
}

/* A user's rule may merge into a live window. Its contents then follow those of earlier ones. */
static oriel_status take_place_in_order(general *g, pane *merged)
{
    pane *const *replaced = g->replaced.items;
    if (ori_pane_is_empty(merged) || !ori_span_less(replaced[0]->node.span, merged->node.span)) {
        return ORIEL_OK;
    }
    for (size_t i = 1;
         i < g->replaced.count && ori_span_less(replaced[i]->node.span, merged->node.span); i++) {
        ORI_TRY(ori_contents_join(g, replaced[0], replaced[i]));
    }
    return ori_contents_join(g, replaced[0], merged);
}

static oriel_status join_all(general *g, pane *merged)
{
    ORI_TRY(ori_accumulators_settle(&g->op->accumulators));
    ORI_TRY(take_place_in_order(g, merged));
    for (size_t i = 0; i < g->replaced.count; i++) {
        pane *old = g->replaced.items[i];
        context ctx = ori_context_for(g, old, ROLE_TRIGGER);
        ori_trigger_clear(g->trigger, &ctx.base.view, old->state);
        ORI_TRY(ctx.base.status);
        ORI_TRY(ori_contents_join(g, merged, old));
        if (old->held != NULL &&
            (merged->held == NULL || old->held->how.cause >= merged->held->how.cause)) {
            ORI_TRY(ori_pane_hold(g, merged, &old->held->how, old->held->row));
        }
        ori_pane_drop(g, old);
    }
    return ORIEL_OK;
}

/* Replaces the panes of `g->replaced`, which are in window order, with the one of `window`. */
static oriel_status replace_with(general *g, keyed *owner, oriel_span window, pane **out)
{
    *out = NULL;
    if (ori_window_has_expired(g, owner, window)) {
        /* A window whose cleanup time saturates has no timer, and outlives the last watermark. */
        bool is_late =
            g->replaced.count == 0 || ori_cleanup_time(g->op, window.end_ms - 1) == ORIEL_TIME_MAX;
        return is_late ? ORIEL_OK
                       : ori_fail(&g->op->error, ORIEL_ERR_CALLBACK,
                                  "the assigner merged live windows into [%" PRId64 ", %" PRId64
                                  "), which has expired",
                                  window.start_ms, window.end_ms);
    }
    pane *merged = ori_pane_open(g, owner, window);
    if (merged == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    *out = merged;
    if (g->replaced.count == 0) {
        return ORIEL_OK;
    }
    context ctx = ori_context_for(g, merged, ROLE_TRIGGER);
    g->trigger->ops.on_merge(g->trigger->user, &ctx.base.view, merged->state,
                             g->replaced_states.items, g->replaced.count);
    ORI_TRY(ctx.base.status);
    return join_all(g, merged);
}

static oriel_status merge_sessions(general *g, keyed *owner, oriel_span window, pane **out)
{
    const session_claim claim = ori_claim_session(g->op, &owner->panes, window);
    oriel_span merged = claim.span;
    for (span_node *node = ori_span_first_touching(&owner->panes, claim.reach);
         node != NULL && ori_span_touches(node->span, claim.reach);
         node = ori_span_after(&owner->panes, node->span)) {
        merged = ori_span_cover(merged, node->span);
        /* A session that holds the new window whole is the only one it touches, and stays. */
        if (!ori_span_equal(merged, node->span)) {
            ORI_TRY(note_replaced(g, node));
        }
    }
    return replace_with(g, owner, merged, out);
}

/* Fills `g->targets` with the live windows and the new one, in order, and then with them again. */
static oriel_status list_windows(general *g, keyed *owner, oriel_span window, size_t *position)
{
    memory *mem = &g->op->mem;
    g->targets.count = *position = 0;
    for (span_node *node = ori_span_first(&owner->panes); node != NULL;
         node = ori_span_after(&owner->panes, node->span)) {
        if (!ori_span_equal(node->span, window) && !ori_array_push(mem, &g->targets, node->span)) {
            return ORIEL_ERR_NOMEM;
        }
        *position += ori_span_less(node->span, window);
    }
    size_t count = g->targets.count + 1;
    if (!ori_array_reserve(mem, &g->targets, 2 * count)) {
        return ORIEL_ERR_NOMEM;
    }
    oriel_span *all = g->targets.items;
    memmove(all + *position + 1, all + *position, (count - 1 - *position) * sizeof *all);
    all[*position] = window;
    memcpy(all + count, all, count * sizeof *all);
    g->targets.count = count;
    return ORIEL_OK;
}

/* Merges all windows that have the target of window `first`, and marks them as done. */
static oriel_status merge_group(general *g, keyed *owner, size_t first, pane **out)
{
    size_t count = g->targets.count;
    oriel_span *targets = g->targets.items;
    oriel_span *windows = targets + count;
    oriel_span target = targets[first];
    g->replaced.count = g->replaced_states.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ori_span_equal(targets[i], target) || ori_span_equal(windows[i], target)) {
            continue;
        }
        span_node *live = ori_span_find(&owner->panes, windows[i]);
        if (live != NULL) {
            ORI_TRY(note_replaced(g, live));
        }
        windows[i] = target;
    }
    return replace_with(g, owner, target, out);
}

static oriel_status check_targets(const oriel_span *targets, const oriel_span *windows,
                                  size_t count, oriel_error *err)
{
    for (size_t i = 0; i < count; i++) {
        oriel_span target = targets[i];
        if (ori_span_equal(target, windows[i])) {
            continue;
        }
        if (target.start_ms >= target.end_ms) {
            return ori_fail(err, ORIEL_ERR_CALLBACK,
                            "the assigner merged into the empty window [%" PRId64 ", %" PRId64 ")",
                            target.start_ms, target.end_ms);
        }
        /* Where the rows of such a chain end up would depend on the order of the merges. */
        for (size_t j = 0; j < count; j++) {
            if (ori_span_equal(windows[j], target) && !ori_span_equal(targets[j], target)) {
                return ori_fail(err, ORIEL_ERR_CALLBACK,
                                "the assigner merged into [%" PRId64 ", %" PRId64
                                "), and that window into another",
                                target.start_ms, target.end_ms);
            }
        }
    }
    return ORIEL_OK;
}

/* The user's rule may merge windows that the new one has no part in, as Flink's may. */
static oriel_status merge_by_callback(general *g, keyed *owner, oriel_span window, pane **out)
{
    const windows_def *def = &g->op->def.windows;
    size_t position;
    ORI_TRY(list_windows(g, owner, window, &position));
    size_t count = g->targets.count;
    const oriel_span *targets = g->targets.items;
    const oriel_span *windows = targets + count;
    def->assigner.merge(def->user, g->targets.items, count);
    ORI_TRY(check_targets(targets, windows, count, &g->op->error));
    for (size_t i = 0; i < count; i++) {
        if (ori_span_equal(targets[i], windows[i]) ||
            ori_span_equal(targets[i], targets[position])) {
            continue;
        }
        pane *other;
        ORI_TRY(merge_group(g, owner, i, &other));
        if (other != NULL && !ori_pane_set_cleanup_timer(g, other)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return merge_group(g, owner, position, out);
}

oriel_status ori_merge_window(general *g, keyed *owner, oriel_span window, pane **out)
{
    g->replaced.count = g->replaced_states.count = 0;
    return g->op->def.windows.kind == WINDOWS_SESSIONS ? merge_sessions(g, owner, window, out)
                                                       : merge_by_callback(g, owner, window, out);
}
