/* One key's states and timers as a snapshot record. */
#include "base/span_wire.h"
#include "window/function/function.h"

static void save_state(const keyed_state_def *def, state_rows *rows, wire_writer *out)
{
    ori_wire_put_count(out, rows->count);
    const oriel_value *row = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        row = def->kind == ORIEL_LIST_STATE ? rows->list[i]->values
                                            : ori_row_tree_after(&rows->tree, row)->values;
        ori_wire_put_row(out, row, def->rows.count);
    }
}

void ori_function_save(window_operator *op, void *holder, void *state, wire_writer *out)
{
    (void)holder;
    key_entry *entry = state;
    for (size_t i = 0; i < op->def.process_function.state_count; i++) {
        save_state(&op->def.process_function.states[i], &entry->states[i], out);
    }
    ori_wire_put_spans(out, &entry->timers);
}

/* A map's rows come in order, so its root is the one before. */
static bool can_follow(oriel_state_kind kind, const state_rows *rows, const oriel_value *row)
{
    return rows->count == 0 || kind == ORIEL_LIST_STATE ||
           (kind == ORIEL_MAP_STATE && ori_map_key_compare(rows->tree->values, row) < 0);
}

static oriel_status load_state(function_runner *f, key_entry *entry, size_t state, wire_reader *in)
{
    const keyed_state_def *def = &f->op->def.process_function.states[state];
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        ori_wire_row(in, def->rows.fields, def->rows.count, f->row);
        if (!ori_wire_expect(in, can_follow(def->kind, &entry->states[state], f->row))) {
            break;
        }
        if (!ori_entry_store(f, entry, state, f->row)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ORIEL_OK;
}

static oriel_status load_timers(function_runner *f, key_entry *entry, wire_reader *in)
{
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        int64_t time_ms = ori_wire_integer(in);
        int64_t domain = ori_wire_integer(in);
        bool is_known = domain == ORIEL_EVENT_TIME || domain == ORIEL_PROCESSING_TIME;
        bool follows = entry->timers == NULL ||
                       ori_span_less(entry->timers->span, (oriel_span){time_ms, domain});
        if (!ori_wire_expect(in, is_known && follows)) {
            break;
        }
        if (f->op->def.process_function.on_timer == NULL) {
            return ori_fail(&f->op->error, ORIEL_ERR_SNAPSHOT,
                            "the snapshot has timers, and the process function has no on_timer");
        }
        if (!ori_entry_set_timer(f, entry, (oriel_domain)domain, time_ms)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ORIEL_OK;
}

oriel_status ori_function_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    function_runner *f = op->state;
    if (!ori_wire_expect(in, ori_key_table_slot(&f->keys, k, hash) == NULL)) {
        return ORIEL_OK;
    }
    key_entry *entry = ori_entry_add(f, k, hash);
    if (entry == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t i = 0; i < op->def.process_function.state_count; i++) {
        ORI_TRY(load_state(f, entry, i, in));
    }
    ORI_TRY(load_timers(f, entry, in));
    ori_wire_expect(in, entry->row_count > 0 || entry->timers != NULL);
    return ORIEL_OK;
}
