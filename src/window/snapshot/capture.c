/* A capture takes the tables as they lie, in one pass, and fills all sections at once. */
#include "window/snapshot/saver.h"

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
    ORI_TRY(ori_section_of_key(op, entry, &index, err));
    wire_writer *out = &sections[index];
    /* The processor does not follow so many streams itself. */
    ori_prefetch_to_write(out->bytes.items, out->bytes.count + 2 * CACHE_LINE);
    ori_save_entry(op, table->holder, entry, out);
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
        ori_saver_begin_section(s, i, &sections[i]);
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
    oriel_status status = ori_saver_open(&s, op, err);
    status = status == ORIEL_OK ? capture(&s, sections, err) : status;
    ori_saver_close(&s);
    return status;
}
