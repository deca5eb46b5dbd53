/*
 * A snapshot has its records in the order of their keys, so the same state gives the same bytes. It
 * needs room for one section.
 */
#include "base/key_sort.h"
#include "window/snapshot/saver.h"
#include "window/user_state.h"

typedef struct listed_entry {
    key key;
    void *state;
    void *holder;
    struct listed_entry *next_in_section;
} listed_entry;

typedef struct ordering {
    ORI_ARRAY(listed_entry) entries;
    sort_list sorted;
    ORI_ARRAY(listed_entry *) first_in_section;
    wire_writer section;
} ordering;

/* There is room for it. */
static void list_entry(ordering *order, const state_table *table, void *entry)
{
    listed_entry *listed = &order->entries.items[order->entries.count++];
    *listed = (listed_entry){*(const key *)entry, entry, table->holder, NULL};
    order->sorted.items[order->sorted.count++].entry = listed;
}

static void list_table(ordering *order, const state_table *table)
{
    if (table->entries == NULL) {
        for (size_t i = 0; i < table->dense->count; i++) {
            list_entry(order, table, ori_dense_entry(table->dense, i));
        }
        return;
    }
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(table->entries, &cursor)) != NULL;) {
        list_entry(order, table, slot->entry);
    }
}

static bool list_entries(const saver *s, ordering *order)
{
    memory *mem = &s->op->mem;
    size_t count = 0;
    for (size_t i = 0; i < s->tables.count; i++) {
        const state_table *table = &s->tables.items[i];
        count += table->entries == NULL ? table->dense->count : table->entries->count;
    }
    if (!ori_array_reserve(mem, &order->entries, ori_max_size(count, 1)) ||
        !ori_array_reserve(mem, &order->sorted, 2 * ori_max_size(count, 1))) {
        return false;
    }
    for (size_t i = 0; i < s->tables.count; i++) {
        list_table(order, &s->tables.items[i]);
    }
    return true;
}

static oriel_status order_entries(const saver *s, ordering *order, oriel_error *err)
{
    window_operator *op = s->op;
    if (!list_entries(s, order) || !ori_key_sort(&order->sorted, &op->mem) ||
        !ori_array_reserve(&op->mem, &order->first_in_section, op->def.owned_group_count)) {
        return ori_fail_nomem(err);
    }
    listed_entry **firsts = order->first_in_section.items;
    for (uint32_t i = 0; i < op->def.owned_group_count; i++) {
        firsts[i] = NULL;
    }
    for (size_t i = order->sorted.count; i-- > 0;) {
        listed_entry *listed = order->sorted.items[i].entry;
        uint32_t index;
        ORI_TRY(ori_section_of_key(op, &listed->key, &index, err));
        listed->next_in_section = firsts[index];
        firsts[index] = listed;
    }
    return ORIEL_OK;
}

static oriel_status write_sections(const saver *s, ordering *order, oriel_section_fn write,
                                   void *user, oriel_error *err)
{
    window_operator *op = s->op;
    wire_writer *out = &order->section;
    ORI_TRY(order_entries(s, order, err));
    for (uint32_t i = 0; i < op->def.owned_group_count; i++) {
        ori_saver_begin_section(s, i, out);
        for (const listed_entry *listed = order->first_in_section.items[i]; listed != NULL;
             listed = listed->next_in_section) {
            ori_save_entry(op, listed->holder, listed->state, out);
        }
        ori_frame_end(out);
        if (out->failed) {
            return ori_fail_nomem(err);
        }
        ORI_TRY(ori_callback_status(
            write(user, op->def.first_owned_group + i, out->bytes.items, out->bytes.count),
            "the snapshot's write function", err));
    }
    return ORIEL_OK;
}

oriel_status ori_operator_snapshot(window_operator *op, oriel_section_fn write, void *user,
                                   oriel_error *err)
{
    saver s;
    ordering order = {.section = {.mem = &op->mem}};
    oriel_status status = ori_saver_open(&s, op, err);
    status = status == ORIEL_OK ? write_sections(&s, &order, write, user, err) : status;
    ori_array_free(&op->mem, &order.entries);
    ori_array_free(&op->mem, &order.sorted);
    ori_array_free(&op->mem, &order.first_in_section);
    ori_array_free(&op->mem, &order.section.bytes);
    ori_saver_close(&s);
    return status;
}
