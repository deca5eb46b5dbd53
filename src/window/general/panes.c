/* The keeping of keys, panes and timers. */
#include "window/general/general.h"
#include "window/user_state.h"

keyed *ori_keyed_add(general *g, const key *k, uint64_t hash)
{
    keyed *owner = ori_key_table_add_block(&g->keys, &g->op->mem, k, hash, g->keyed_size);
    if (owner != NULL) {
        owner->hash = hash;
    }
    return owner;
}

void ori_keyed_drop_if_blank(general *g, keyed *owner)
{
    if (owner->panes == NULL && owner->rows == 0 &&
        ori_state_is_zero(owner->state, g->op->def.window_function.key_state.size)) {
        ori_key_table_remove(&g->keys, &g->op->mem,
                             ori_key_table_slot(&g->keys, &owner->key, owner->hash));
        ori_keyed_block_free(&g->op->mem, owner, g->keyed_size);
    }
}

pane *ori_pane_add(general *g, keyed *owner, oriel_span window)
{
    pane *p = ori_alloc_zeroed(&g->op->mem, g->pane_size);
    if (p != NULL) {
        p->node.span = window;
        p->owner = owner;
        ori_span_insert(&owner->panes, &p->node);
        g->op->open_windows++;
    }
    return p;
}

static timer_queue *queue_of(general *g, int64_t domain)
{
    return domain == ORIEL_EVENT_TIME ? &g->event_timers : &g->clock_timers;
}

static void free_timer(general *g, pane_timer *t)
{
    if (t == &t->pane->own_timer) {
        t->pane = NULL;
    } else {
        ori_free(&g->op->mem, t, sizeof *t);
    }
}

static void drop_timer(general *g, pane *p, span_node *node)
{
    pane_timer *t = ORI_CONTAINER(node, pane_timer, node);
    ori_timer_remove(queue_of(g, node->span.end_ms), &g->op->mem, &t->timer);
    ori_span_remove(&p->timers, node);
    free_timer(g, t);
}

void ori_pane_drop(general *g, pane *p)
{
    while (p->timers != NULL) {
        drop_timer(g, p, p->timers);
    }
    ori_contents_clear(g, p);
    ori_pane_drop_held(g, p);
    ori_trigger_release(g->trigger, p->state);
    ori_state_release(&g->op->def.window_function.window_state, p->state + g->window_state_at);
    ori_span_remove(&p->owner->panes, &p->node);
    ori_free(&g->op->mem, p, g->pane_size);
    g->op->open_windows--;
}

void ori_pane_drop_if_blank(general *g, pane *p)
{
    if (!g->merges && p->timers == NULL && ori_pane_is_empty(p) && p->held == NULL &&
        ori_state_is_zero(p->state, g->accumulator_at)) {
        ori_pane_drop(g, p);
    }
}

void ori_panes_free(general *g)
{
    memory *mem = &g->op->mem;
    size_t cursor = 0;
    g->event_timers.comes_first = g->clock_timers.comes_first = NULL;
    for (key_slot *slot; (slot = ori_key_table_next(&g->keys, &cursor)) != NULL;) {
        keyed *owner = slot->entry;
        while (owner->panes != NULL) {
            ori_pane_drop(g, ori_pane_of(owner->panes));
        }
        ori_state_release(&g->op->def.window_function.key_state, owner->state);
        ori_keyed_block_free(mem, owner, g->keyed_size);
    }
    ori_key_table_free(&g->keys, mem);
    ori_timer_queue_free(&g->event_timers, mem);
    ori_timer_queue_free(&g->clock_timers, mem);
}

bool ori_pane_add_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms)
{
    memory *mem = &g->op->mem;
    pane_timer *t = p->own_timer.pane == NULL ? &p->own_timer : ori_alloc(mem, sizeof *t);
    if (t == NULL) {
        return false;
    }
    *t = (pane_timer){.node.span = {time_ms, domain}, .pane = p};
    if (!ori_timer_add(queue_of(g, domain), mem, &t->timer, time_ms)) {
        free_timer(g, t);
        return false;
    }
    ori_span_insert(&p->timers, &t->node);
    if (domain == ORIEL_EVENT_TIME) {
        g->op->due_ms = ori_min(g->op->due_ms, time_ms);
    }
    return true;
}

void ori_pane_delete_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms)
{
    span_node *node = ori_span_find(&p->timers, (oriel_span){time_ms, domain});
    if (node != NULL) {
        drop_timer(g, p, node);
    }
}

bool ori_pane_timer_comes_first(const timer *a, const timer *b)
{
    const pane *one = ORI_CONTAINER(a, const pane_timer, timer)->pane;
    const pane *other = ORI_CONTAINER(b, const pane_timer, timer)->pane;
    return one->owner != other->owner ? ori_key_compare(&one->owner->key, &other->owner->key) < 0
                                      : ori_span_less(one->node.span, other->node.span);
}
