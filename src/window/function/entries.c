/* The keeping of keys, with their rows and timers. */
#include "window/function/function.h"

key_entry *ori_entry_add(function_runner *f, const key *k, uint64_t hash)
{
    key_entry *entry = ori_key_table_add_block(&f->keys, &f->op->mem, k, hash, f->entry_size);
    if (entry != NULL) {
        entry->hash = hash;
    }
    return entry;
}

void ori_entry_drop_if_blank(function_runner *f, key_entry *entry)
{
    if (entry->row_count == 0 && entry->timers == NULL) {
        ori_key_table_remove(&f->keys, &f->op->mem,
                             ori_key_table_slot(&f->keys, &entry->key, entry->hash));
        ori_keyed_block_free(&f->op->mem, entry, f->entry_size);
    }
}

void ori_entries_free(function_runner *f)
{
    memory *mem = &f->op->mem;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&f->keys, &cursor)) != NULL;) {
        key_entry *entry = slot->entry;
        for (size_t i = 0; i < f->op->def.process_function.state_count; i++) {
            ori_entry_clear(f, entry, i);
        }
        ori_pile_free(&f->discarded, mem);
        while (entry->timers != NULL) {
            span_node *node = entry->timers;
            ori_span_remove(&entry->timers, node);
            ori_free(mem, ORI_CONTAINER(node, key_timer, node), sizeof(key_timer));
        }
        ori_keyed_block_free(mem, entry, f->entry_size);
    }
    ori_key_table_free(&f->keys, mem);
    ori_timer_queue_free(&f->event_timers, mem);
    ori_timer_queue_free(&f->clock_timers, mem);
}

static bool append(memory *mem, state_rows *rows, stored_row *row)
{
    if (rows->count == rows->capacity &&
        !ori_array_grow(mem, &rows->list, &rows->capacity, rows->count + 1, sizeof(stored_row *))) {
        return false;
    }
    rows->list[rows->count] = row;
    return true;
}

bool ori_entry_store(function_runner *f, key_entry *entry, size_t state, const oriel_value *row)
{
    const keyed_state_def *def = &f->op->def.process_function.states[state];
    state_rows *rows = &entry->states[state];
    stored_row *copy = ori_stored_row_new(&f->op->mem, row, def->rows.count);
    if (copy == NULL) {
        return false;
    }
    stored_row *replaced = NULL;
    if (def->kind == ORIEL_VALUE_STATE) {
        replaced = rows->tree;
        rows->tree = copy;
    } else if (def->kind == ORIEL_MAP_STATE) {
        replaced = ori_row_tree_put(&rows->tree, copy);
    } else if (!append(&f->op->mem, rows, copy)) {
        ori_free(&f->op->mem, copy, copy->size);
        return false;
    }
    ori_pile_add(&f->discarded, replaced);
    rows->count += replaced == NULL;
    entry->row_count += replaced == NULL;
    return true;
}

void ori_entry_remove(function_runner *f, key_entry *entry, size_t state, const oriel_value *k)
{
    stored_row *removed = ori_row_tree_remove(&entry->states[state].tree, k);
    if (removed != NULL) {
        ori_pile_add(&f->discarded, removed);
        entry->states[state].count--;
        entry->row_count--;
    }
}

void ori_entry_clear(function_runner *f, key_entry *entry, size_t state)
{
    state_rows *rows = &entry->states[state];
    if (f->op->def.process_function.states[state].kind == ORIEL_LIST_STATE) {
        for (size_t i = 0; i < rows->count; i++) {
            ori_pile_add(&f->discarded, rows->list[i]);
        }
        ori_free(&f->op->mem, rows->list, rows->capacity * sizeof(stored_row *));
    } else {
        ori_pile_add(&f->discarded, rows->tree);
    }
    entry->row_count -= rows->count;
    *rows = (state_rows){0};
}

bool ori_entry_set_timer(function_runner *f, key_entry *entry, oriel_domain domain, int64_t time_ms)
{
    window_operator *op = f->op;
    oriel_span name = {time_ms, domain};
    if (ori_span_find(&entry->timers, name) != NULL) {
        return true;
    }
    key_timer *t = ori_alloc(&op->mem, sizeof *t);
    if (t == NULL) {
        return false;
    }
    *t = (key_timer){.node.span = name, .owner = entry};
    if (!ori_timer_add(ori_function_timers(f, domain), &op->mem, &t->timer, time_ms)) {
        ori_free(&op->mem, t, sizeof *t);
        return false;
    }
    ori_span_insert(&entry->timers, &t->node);
    op->due_ms = ori_timer_next_time(&f->event_timers);
    return true;
}

void ori_entry_delete_timer(function_runner *f, key_entry *entry, oriel_domain domain,
                            int64_t time_ms)
{
    span_node *node = ori_span_find(&entry->timers, (oriel_span){time_ms, domain});
    if (node == NULL) {
        return;
    }
    key_timer *t = ORI_CONTAINER(node, key_timer, node);
    ori_timer_remove(ori_function_timers(f, domain), &f->op->mem, &t->timer);
    ori_span_remove(&entry->timers, node);
    ori_free(&f->op->mem, t, sizeof *t);
    f->op->due_ms = ori_timer_next_time(&f->event_timers);
}

bool ori_key_timer_comes_first(const timer *a, const timer *b)
{
    return ori_key_compare(&ORI_CONTAINER(a, const key_timer, timer)->owner->key,
                           &ORI_CONTAINER(b, const key_timer, timer)->owner->key) < 0;
}
