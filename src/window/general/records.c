/* One key's whole state as a snapshot record. */
#include "base/span_wire.h"
#include "window/general/general.h"
#include "window/user_state.h"

static void save_contents(general *g, const pane *p, wire_writer *out)
{
    ori_wire_put_count(out, g->stores_rows ? p->elements.count : p->has_accumulated);
    if (p->has_accumulated) {
        ori_accumulator_save(&g->op->accumulators, p->state + g->accumulator_at, out);
    }
    for (size_t i = 0; i < p->elements.count; i++) {
        const oriel_element *element = &p->elements.items[i];
        ori_wire_put_integer(out, element->time_ms);
        ori_wire_put_integer(out, element->sequence);
        ori_wire_put_row(out, element->row, g->op->def.input.count);
    }
}

static oriel_status load_contents(general *g, pane *p, wire_reader *in)
{
    schema input = g->op->def.input;
    uint64_t count = ori_wire_count(in);
    if (!g->stores_rows) {
        p->has_accumulated = count > 0;
        return count == 0
                   ? ORIEL_OK
                   : ori_accumulator_load(&g->op->accumulators, p->state + g->accumulator_at, in);
    }
    for (; count > 0 && !in->failed; count--) {
        oriel_element element = {.row = g->input_row, .time_ms = ori_wire_integer(in)};
        element.sequence = ori_wire_integer(in);
        ori_wire_row(in, input.fields, input.count, g->input_row);
        ORI_TRY(ori_contents_store(g, p, &element));
    }
    return ORIEL_OK;
}

static void save_held(general *g, const held_result *held, wire_writer *out)
{
    ori_wire_put_count(out, held == NULL ? 0 : held->how.kind);
    if (held != NULL) {
        ori_wire_put_span(out, held->how.window);
        ori_wire_put_integer(out, held->how.last_ms);
        ori_wire_put_integer(out, held->how.cause);
        ori_wire_put_row(out, held->row, g->op->accumulators.result_count);
    }
}

static oriel_status load_held(general *g, pane *p, wire_reader *in)
{
    const window_operator *op = g->op;
    uint64_t kind = ori_wire_count(in);
    if (kind == 0 || !ori_wire_expect(in, kind <= ORIEL_LATE && op->def.last_firing_only)) {
        return ORIEL_OK;
    }
    firing how = {.window = ori_wire_span(in), .kind = (uint8_t)kind};
    how.last_ms = ori_wire_integer(in);
    how.cause = ori_wire_integer(in);
    ori_wire_row(in, op->result_fields + op->function_column, op->accumulators.result_count,
                 g->function_row);
    return ori_pane_hold(g, p, &how, g->function_row);
}

static void save_pane(general *g, pane *p, wire_writer *out)
{
    ori_wire_put_span(out, p->node.span);
    ori_trigger_save(g->trigger, p->state, out);
    ori_state_save(&g->op->def.window_function.window_state, p->state + g->window_state_at, out);
    save_contents(g, p, out);
    save_held(g, p->held, out);
    ori_wire_put_spans(out, &p->timers);
}

/* Whether the assigner can give this window to the key. */
static bool is_assignable(const general *g, const keyed *owner, oriel_span window)
{
    const windows_def *windows = &g->op->def.windows;
    switch (windows->kind) {
    case WINDOWS_GRID:
        return ori_grid_has(&windows->grid, window);
    case WINDOWS_NUMBERED:
        return ori_grid_has(&windows->grid, window) && window.start_ms >= 0 &&
               window.start_ms < owner->rows && window.end_ms > owner->rows;
    case WINDOWS_SESSIONS:
        return ori_can_be_session(g->op, window);
    case WINDOWS_GLOBAL:
        return ori_span_equal(window, (oriel_span){ORIEL_TIME_MIN, ORIEL_TIME_MAX});
    default:
        return window.start_ms < window.end_ms;
    }
}

/* A session that outlived its cleanup time would fail a merge. A user's trigger can cause that. */
static bool will_be_cleaned_up(general *g, pane *p)
{
    const definition *def = &g->op->def;
    int64_t cleanup = ori_cleanup_time(g->op, ori_pane_last(g, p));
    return !g->merges || def->triggers[0].kind == TRIGGER_CUSTOM || cleanup == ORIEL_TIME_MAX ||
           (!ori_window_has_expired(g, p->owner, p->node.span) &&
            ori_span_find(&p->timers, (oriel_span){cleanup, def->domain}) != NULL);
}

static oriel_status load_pane(general *g, keyed *owner, wire_reader *in)
{
    window_operator *op = g->op;
    oriel_span window = ori_wire_span(in);
    /* Panes come in order, so the root is the one before this. */
    bool follows =
        owner->panes == NULL || (op->def.windows.kind == WINDOWS_SESSIONS
                                     ? ori_can_follow_session(op, owner->panes->span, window)
                                     : ori_span_less(owner->panes->span, window));
    if (!ori_wire_expect(in, follows && is_assignable(g, owner, window))) {
        return ORIEL_OK;
    }
    pane *p = ori_pane_add(g, owner, window);
    if (p == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    ORI_TRY(ori_trigger_load(g->trigger, p->state, in, g->input_row, &op->error));
    ORI_TRY(ori_state_load(&op->def.window_function.window_state, p->state + g->window_state_at, in,
                           &op->error));
    ORI_TRY(load_contents(g, p, in));
    ORI_TRY(load_held(g, p, in));
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        oriel_span name = ori_wire_span(in);
        if (!ori_wire_expect(in, name.end_ms == ORIEL_EVENT_TIME ||
                                     name.end_ms == ORIEL_PROCESSING_TIME)) {
            break;
        }
        if (!ori_pane_set_timer(g, p, (oriel_domain)name.end_ms, name.start_ms)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    ori_wire_expect(in, will_be_cleaned_up(g, p));
    return ORIEL_OK;
}

void ori_general_save(window_operator *op, void *holder, void *state, wire_writer *out)
{
    (void)holder;
    keyed *owner = state;
    ori_wire_put_count(out, (uint64_t)owner->rows);
    ori_state_save(&op->def.window_function.key_state, owner->state, out);
    ori_wire_put_count(out, ori_span_count(&owner->panes));
    for (span_node *node = ori_span_first(&owner->panes); node != NULL;
         node = ori_span_after(&owner->panes, node->span)) {
        save_pane(op->state, ori_pane_of(node), out);
    }
}

oriel_status ori_general_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    general *g = op->state;
    uint64_t rows = ori_wire_count(in);
    if (!ori_wire_expect(in, rows <= MOST_COUNTED_ROWS &&
                                 ori_key_table_slot(&g->keys, k, hash) == NULL)) {
        return ORIEL_OK;
    }
    keyed *owner = ori_keyed_add(g, k, hash);
    if (owner == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    owner->rows = (int64_t)rows;
    ORI_TRY(ori_state_load(&op->def.window_function.key_state, owner->state, in, &op->error));
    for (size_t left = ori_wire_length(in); left > 0 && !in->failed; left--) {
        ORI_TRY(load_pane(g, owner, in));
    }
    return ORIEL_OK;
}
