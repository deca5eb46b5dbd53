/* The two rules of Flink's window operator: what a row does, and what a timer does. */
#include "window/general/general.h"

#include "base/row.h"
#include "window/fill.h"

static oriel_status add_to_pane(general *g, pane *p, size_t row, const oriel_element *element)
{
    if (g->stores_rows) {
        return ori_contents_store(g, p, element);
    }
    p->has_accumulated = true;
    return ori_accumulator_add(&g->op->accumulators, p->state + g->accumulator_at, row);
}

static oriel_status take_into_pane(general *g, pane *p, size_t row, const oriel_element *element)
{
    window_operator *op = g->op;
    ORI_TRY(add_to_pane(g, p, row, element));
    context ctx = ori_context_for(g, p, ROLE_TRIGGER);
    bool is_full =
        op->def.windows.kind == WINDOWS_NUMBERED && p->node.span.end_ms == p->owner->rows;
    oriel_action action =
        is_full ? ORIEL_FIRE
                : g->trigger->ops.on_element(g->trigger->user, &ctx.base.view, p->state, element);
    ORI_TRY(ctx.base.status);
    if (action != ORIEL_CONTINUE) {
        uint8_t kind =
            ori_kind_of_row_firing(op, ctx.base.view.last_ms, ctx.base.view.watermark_ms);
        ORI_TRY(ori_pane_act(g, p, action, (firing){.cause = element->sequence, .kind = kind}));
    }
    if (is_full) {
        ORI_TRY(ori_pane_clean_up(g, p, element->sequence));
    }
    if (!ori_pane_set_cleanup_timer(g, p)) {
        return ORIEL_ERR_NOMEM;
    }
    if (p->timers == NULL) {
        ori_pane_drop_if_blank(g, p);
    }
    return ORIEL_OK;
}

/* NULL if the window has expired. */
static oriel_status find_pane(general *g, keyed *owner, oriel_span window, pane **out)
{
    if (g->merges) {
        return ori_merge_window(g, owner, window, out);
    }
    if (ori_window_has_expired(g, owner, window)) {
        *out = NULL;
        return ORIEL_OK;
    }
    *out = ori_pane_open(g, owner, window);
    return *out == NULL ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static oriel_element element_of(general *g, size_t row)
{
    const chunk *input = g->op->input;
    ori_row_from_chunk(input, row, g->input_row);
    const int64_t time_ms = ori_has_local_time(g->op, ORIEL_EVENT_TIME)
                                ? g->op->times[row]
                                : ori_event_time(&g->op->def, input, row);
    return (oriel_element){g->input_row, time_ms, input->sequences[row]};
}

static void end_step(general *g, keyed *owner)
{
    if (owner->panes == NULL) {
        ori_keyed_drop_if_blank(g, owner);
    }
    if (g->scratch.newest != NULL) {
        ori_arena_reset(&g->scratch, &g->op->mem);
    }
}

/* A row reads a slot, then a key, then a pane, so each is fetched some rows before the next. */
ORI_PREFETCHES void fetch_ahead(const general *g, const uint64_t *hash)
{
    ori_key_table_prefetch(&g->keys, hash[KEY_LOOKAHEAD], hash[KEY_LOOKAHEAD / 2], sizeof(keyed));
    const keyed *soon = ori_key_table_guess(&g->keys, hash[KEY_LOOKAHEAD / 4]);
    if (soon != NULL && soon->panes != NULL) {
        ori_prefetch(soon->panes, 2 * CACHE_LINE);
    }
}

static oriel_status take_row(window_operator *op, size_t row)
{
    general *g = op->state;
    const uint64_t *hash = &op->keys.hashes[row];
    fetch_ahead(g, hash);
    const key *k = &op->keys.keys[row];
    keyed *owner = ori_key_table_find(&g->keys, k, *hash);
    if (owner == NULL && (owner = ori_keyed_add(g, k, *hash)) == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    oriel_element element = element_of(g, row);
    if (op->def.windows.kind != WINDOWS_GRID ||
        !ori_span_holds(g->assigned_slice, op->times[row])) {
        ORI_TRY(ori_assign_windows(g, owner, row, element.row));
    }
    bool is_taken = false;
    for (size_t i = 0; i < g->windows.count; i++) {
        pane *p;
        ORI_TRY(find_pane(g, owner, g->windows.items[i], &p));
        if (p != NULL) {
            is_taken = true;
            ORI_TRY(take_into_pane(g, p, row, &element));
        }
    }
    end_step(g, owner);
    return is_taken ? ori_fill_note_row(op, row) : ori_skip_row(op, row);
}

static uint8_t kind_of_timer_firing(const window_operator *op, const oriel_context *view,
                                    oriel_domain domain, int64_t time_ms)
{
    bool is_own_domain =
        domain == (ori_windows_are_timed(&op->def.windows) ? op->def.domain : ORIEL_EVENT_TIME);
    if (!is_own_domain) {
        return ori_kind_of_row_firing(op, view->last_ms, view->watermark_ms);
    }
    return time_ms < view->last_ms    ? ORIEL_EARLY
           : time_ms == view->last_ms ? ORIEL_ON_TIME
                                      : ORIEL_LATE;
}

static oriel_status run_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms,
                              int64_t cause)
{
    window_operator *op = g->op;
    keyed *owner = p->owner;
    ori_pane_delete_timer(g, p, domain, time_ms);
    context ctx = ori_context_for(g, p, ROLE_TRIGGER);
    oriel_action action =
        ori_trigger_on_timer(g->trigger, &ctx.base.view, p->state, domain, time_ms);
    ORI_TRY(ctx.base.status);
    if (action != ORIEL_CONTINUE) {
        uint8_t kind = kind_of_timer_firing(op, &ctx.base.view, domain, time_ms);
        ORI_TRY(ori_pane_act(g, p, action, (firing){.cause = cause, .kind = kind}));
    }
    bool is_cleanup =
        domain == op->def.domain && time_ms == ori_cleanup_time(op, ctx.base.view.last_ms);
    if (is_cleanup) {
        ORI_TRY(ori_pane_clean_up(g, p, cause));
    }
    if (is_cleanup && g->merges) {
        ori_pane_drop(g, p);
    } else {
        ori_pane_drop_if_blank(g, p);
    }
    end_step(g, owner);
    return ORIEL_OK;
}

static oriel_status run_timers(general *g, oriel_domain domain, int64_t until_ms, int64_t cause)
{
    const timer_queue *queue = domain == ORIEL_EVENT_TIME ? &g->event_timers : &g->clock_timers;
    window_operator *op = g->op;
    op->timer_ms = ORIEL_TIME_MIN;
    for (timer *due; (due = ori_timer_due(queue, until_ms)) != NULL;) {
        pane *p = ORI_CONTAINER(due, pane_timer, timer)->pane;
        int64_t time_ms = ori_timer_next_time(queue);
        op->timer_ms = ori_max(op->timer_ms, time_ms);
        if (domain == ORIEL_EVENT_TIME) {
            ORI_TRY(ori_fill_through(op, time_ms, &p->owner->key, cause));
        }
        oriel_status status = run_timer(g, p, domain, time_ms, cause);
        if (status != ORIEL_OK) {
            return ori_blame(op, status, cause, &p->owner->key);
        }
    }
    return ORIEL_OK;
}

static oriel_status advance(window_operator *op, int64_t cause)
{
    general *g = op->state;
    ORI_TRY(run_timers(g, ORIEL_EVENT_TIME, op->progress_ms, cause));
    ORI_TRY(ori_fill_through(op, op->progress_ms, NULL, cause));
    op->due_ms = ori_due_with_fill(op, ori_timer_next_time(&g->event_timers));
    bool has_ended = op->progress_ms == ORIEL_TIME_MAX;
    op->timer_ms = op->progress_ms;
    return has_ended && op->def.last_firing_only ? ori_emit_all_held(g, cause) : ORIEL_OK;
}

static oriel_status general_push(window_operator *op)
{
    return ori_drive(op, take_row, advance);
}

static oriel_status general_run_clock(window_operator *op, int64_t time_ms, int64_t cause)
{
    return run_timers(op->state, ORIEL_PROCESSING_TIME, time_ms, cause);
}

static int64_t general_next_clock_timer(const window_operator *op)
{
    return ori_timer_next_time(&((const general *)op->state)->clock_timers);
}

static bool general_has_window(window_operator *op, const key *k, uint64_t hash, oriel_span window)
{
    keyed *owner = ori_key_table_find(&((general *)op->state)->keys, k, hash);
    return owner != NULL && ori_span_find(&owner->panes, window) != NULL;
}

static oriel_status general_open(window_operator *op)
{
    general *g = op->state;
    const definition *def = &op->def;
    g->op = op;
    g->event_timers.comes_first = g->clock_timers.comes_first = ori_pane_timer_comes_first;
    g->trigger = ori_triggers_init(g->triggers, def, &op->mem);
    g->merges = ori_windows_merge(&def->windows);
    g->stores_rows = ori_windows_store_rows(def);
    g->window_state_at = g->trigger->state_size;
    g->accumulator_at = g->window_state_at + ori_align8(def->window_function.window_state.size);
    g->pane_size = sizeof(pane) + g->accumulator_at + (g->stores_rows ? 0 : op->accumulators.size);
    g->keyed_size = sizeof(keyed) + ori_align8(def->window_function.key_state.size);
    g->input_row = ori_alloc(&op->mem, def->input.count * sizeof(oriel_value));
    g->function_row = ori_alloc(&op->mem, op->accumulators.result_count * sizeof(oriel_value));
    g->folded = ori_alloc_zeroed(&op->mem, op->accumulators.size);
    return g->input_row == NULL || g->function_row == NULL || g->folded == NULL ? ORIEL_ERR_NOMEM
                                                                                : ORIEL_OK;
}

static void general_close(window_operator *op)
{
    general *g = op->state;
    memory *mem = &op->mem;
    ori_panes_free(g);
    if (g->folded != NULL) {
        ori_accumulator_release(&op->accumulators, g->folded);
    }
    ori_free(mem, g->folded, op->accumulators.size);
    ori_free(mem, g->function_row, op->accumulators.result_count * sizeof(oriel_value));
    ori_free(mem, g->input_row, op->def.input.count * sizeof(oriel_value));
    ori_array_free(mem, &g->windows);
    ori_array_free(mem, &g->targets);
    ori_array_free(mem, &g->replaced);
    ori_array_free(mem, &g->replaced_states);
    ori_array_free(mem, &g->evicted);
    ori_arena_free(&g->scratch, mem);
}

static void expect_save(const window_operator *op, const void *entry)
{
    (void)op;
    span_node *root = ((const keyed *)entry)->panes;
    if (root != NULL) {
        ori_prefetch(ori_pane_of(root), sizeof(pane) + CACHE_LINE);
    }
}

static bool general_list(window_operator *op, state_tables *tables)
{
    const state_table keys = {&((general *)op->state)->keys, sizeof(keyed), .expect = expect_save};
    return ori_array_push(&op->mem, tables, keys);
}

const strategy ori_general_strategy = {
    .name = "general",
    .state_size = sizeof(general),
    .open = general_open,
    .close = general_close,
    .push = general_push,
    .run_clock = general_run_clock,
    .next_clock_timer = general_next_clock_timer,
    .has_window = general_has_window,
    .list = general_list,
    .save = ori_general_save,
    .load = ori_general_load,
};
