/*
 * Writes an operator's sections, in one of two ways that one loader reads. A snapshot has its
 * records in the order of their keys, so the same state gives the same bytes, and needs room for
 * one section. A capture takes the tables as they lie, and fills all sections at once.
 */
#include <inttypes.h>

#include "base/key_sort.h"
#include "window/fill.h"
#include "window/snapshot/section.h"
#include "window/user_state.h"

typedef struct saver {
    window_operator *op;
    state_tables tables;
    wire_writer description;
    ORI_ARRAY(void *) scratch; /* for a capture */
} saver;

/* Close it either way. */
static oriel_status open_saver(saver *s, window_operator *op, oriel_error *err)
{
    *s = (saver){.op = op, .description = {.mem = &op->mem}};
    ORI_TRY(ori_operator_finish(op, op->error.status, err));
    /* An operator near its limit must still be able to save itself. */
    op->mem.limit = 0;
    ori_definition_describe(&op->def, &s->description);
    const bool is_listed =
        op->strategy->list(op, &s->tables) &&
        (op->filler == NULL || ori_array_push(&op->mem, &s->tables, ori_fill_table(op)));
    return is_listed && !s->description.failed ? ORIEL_OK : ori_fail_nomem(err);
}

static void close_saver(saver *s)
{
    memory *mem = &s->op->mem;
    ori_array_free(mem, &s->tables);
    ori_array_free(mem, &s->scratch);
    ori_array_free(mem, &s->description.bytes);
    mem->limit = s->op->def.memory_limit;
}

/* Finds the key's group among those that the operator owns. */
static inline oriel_status find_section(const window_operator *op, const key *k, uint32_t *index,
                                        oriel_error *err)
{
    const uint32_t group = ori_key_group(op, k);
    *index = group - op->def.first_owned_group;
    return ORI_LIKELY(*index < op->def.owned_group_count)
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_INVALID,
                          "the operator was given a key of group %" PRIu32
                          ", which it does not own",
                          group);
}

static inline void save_entry(window_operator *op, void *holder, void *state, wire_writer *out)
{
    ori_wire_put_key(out, state);
    if (ORI_UNLIKELY(op->filler != NULL)) {
        ori_wire_put_count(out, holder == op->filler);
        if (holder == op->filler) {
            ori_fill_save(state, out);
            return;
        }
    }
    op->strategy->save(op, holder, state, out);
}

static void begin_section(const saver *s, uint32_t index, wire_writer *out)
{
    const window_operator *op = s->op;
    const uint32_t group = op->def.first_owned_group + index;
    section_heading heading = {
        .definition = {(const char *)s->description.bytes.items, s->description.bytes.count},
        .strategy = {op->strategy->name, strlen(op->strategy->name)},
        .watermark_ms = op->watermark_ms,
        .progress_ms =
            op->floors == NULL ? op->progress_ms : ori_max(op->progress_ms, op->floors[group]),
        .clock_ms = op->clock_ms,
        .next_sequence = op->next_sequence,
    };
    if (!op->follows_clock) {
        local_clock local =
            ori_local_clock(op->def.domain == ORIEL_EVENT_TIME ? op->def.zone : NULL);
        const int64_t reached_ms = ori_instant_watermark(&local, heading.progress_ms);
        heading.watermark_ms = ori_max(heading.watermark_ms, reached_ms);
    }
    if (index == 0) {
        heading.rows = op->rows;
        heading.late_rows = op->late_rows;
        heading.outside_rows = op->outside_rows;
        heading.results = op->results;
    }
    ori_section_begin(out, group, &heading);
    if (op->filler != NULL) {
        ori_wire_put_integer(out, op->filler->newest_ms);
    }
}

/* ---- In the order of keys ---- */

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
        ORI_TRY(find_section(op, &listed->key, &index, err));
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
        begin_section(s, i, out);
        for (const listed_entry *listed = order->first_in_section.items[i]; listed != NULL;
             listed = listed->next_in_section) {
            save_entry(op, listed->holder, listed->state, out);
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
    oriel_status status = open_saver(&s, op, err);
    status = status == ORIEL_OK ? write_sections(&s, &order, write, user, err) : status;
    ori_array_free(&op->mem, &order.entries);
    ori_array_free(&op->mem, &order.sorted);
    ori_array_free(&op->mem, &order.first_in_section);
    ori_array_free(&op->mem, &order.section.bytes);
    close_saver(&s);
    return status;
}

/* ---- In one pass ---- */

enum {
    /* An entry is fetched this many turns before it is saved, and what it points to half as many.
     */
    FETCH_AHEAD = 16,
    SLOTS_AT_ONCE = 1 << 21,
    REGION_BITS = 16,
    REGION_COUNT = 1024,
    MOST_FETCHED_BYTES = 4 * CACHE_LINE,
};

ORI_PREFETCHES void fetch_entry(const char *entry, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch(entry + at);
    }
    __builtin_prefetch(entry + size - 1);
}

static inline oriel_status capture_entry(window_operator *op, const state_table *table, void *entry,
                                         wire_writer *sections, oriel_error *err)
{
    uint32_t index;
    ORI_TRY(find_section(op, entry, &index, err));
    wire_writer *out = &sections[index];
    /* The processor does not follow so many streams itself. */
    ori_prefetch_to_write(out->bytes.items, out->bytes.count + 2 * CACHE_LINE);
    save_entry(op, table->holder, entry, out);
    return ORIEL_OK;
}

static oriel_status capture_dense(window_operator *op, const state_table *table,
                                  wire_writer *sections, oriel_error *err)
{
    for (size_t i = 0; i < table->dense->count; i++) {
        ORI_TRY(capture_entry(op, table, ori_dense_entry(table->dense, i), sections, err));
    }
    return ORIEL_OK;
}

static oriel_status capture_entries(window_operator *op, const state_table *table,
                                    void *const *entries, size_t count, wire_writer *sections,
                                    oriel_error *err)
{
    const size_t size = ori_min_size(table->entry_size, MOST_FETCHED_BYTES);
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count) {
            fetch_entry(entries[i + FETCH_AHEAD], size);
            const key *soon = entries[i + FETCH_AHEAD / 2];
            if (ori_key_is_long(soon)) {
                fetch_entry((const char *)soon->bytes, ori_min_size(ori_key_length(soon), size));
            }
            if (table->expect != NULL) {
                table->expect(op, soon);
            }
        }
        ORI_TRY(capture_entry(op, table, entries[i], sections, err));
    }
    return ORIEL_OK;
}

/* Whether a slot is used is a toss of a coin, so this takes no branch on it. `into` has room for
 * one more than are used. */
static size_t gather_entries(const key_slot *slots, size_t slot_count, void **into)
{
    size_t count = 0;
    for (size_t i = 0; i < slot_count; i++) {
        into[count] = slots[i].entry;
        count += slots[i].entry != NULL;
    }
    return count;
}

static inline size_t region_of(const void *entry)
{
    return ((uintptr_t)entry >> REGION_BITS) % REGION_COUNT;
}

/* In the order of a table, nearly every entry would miss the TLB, which no prefetch hides. */
static void group_by_address(void *const *entries, size_t count, void **into)
{
    uint32_t starts[REGION_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[region_of(entries[i]) + 1]++;
    }
    for (size_t i = 1; i < REGION_COUNT; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        into[starts[region_of(entries[i])]++] = entries[i];
    }
}

static oriel_status capture_table(saver *s, const state_table *table, wire_writer *sections,
                                  oriel_error *err)
{
    const key_table *all = table->entries;
    const size_t slot_count = ori_min_size(all->capacity, SLOTS_AT_ONCE);
    const size_t room = ori_min_size(all->count, slot_count) + 1;
    if (!ori_array_reserve(&s->op->mem, &s->scratch, 2 * room)) {
        return ori_fail_nomem(err);
    }
    for (size_t at = 0; at < all->capacity; at += slot_count) {
        void **entries = s->scratch.items;
        const size_t count = gather_entries(all->slots + at, slot_count, entries);
        if (count > REGION_COUNT) {
            group_by_address(entries, count, entries + count);
            entries += count;
        }
        ORI_TRY(capture_entries(s->op, table, entries, count, sections, err));
    }
    return ORIEL_OK;
}

static oriel_status capture(saver *s, wire_writer *sections, oriel_error *err)
{
    const uint32_t count = s->op->def.owned_group_count;
    for (uint32_t i = 0; i < count; i++) {
        sections[i].failed = false;
        begin_section(s, i, &sections[i]);
    }
    for (size_t i = 0; i < s->tables.count; i++) {
        const state_table *table = &s->tables.items[i];
        ORI_TRY(table->entries == NULL ? capture_dense(s->op, table, sections, err)
                                       : capture_table(s, table, sections, err));
    }
    for (uint32_t i = 0; i < count; i++) {
        ori_frame_close(&sections[i]);
        if (sections[i].failed) {
            return ori_fail_nomem(err);
        }
        ori_array_trim(sections[i].mem, &sections[i].bytes);
    }
    return ORIEL_OK;
}

oriel_status ori_operator_capture(window_operator *op, wire_writer *sections, oriel_error *err)
{
    saver s;
    oriel_status status = open_saver(&s, op, err);
    status = status == ORIEL_OK ? capture(&s, sections, err) : status;
    close_saver(&s);
    return status;
}
