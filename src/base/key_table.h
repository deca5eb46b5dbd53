/*
 * Finds entries by key. An entry is any struct of the caller's that starts with its `key`; the
 * table neither moves nor frees it. Linear probing, at most half full. Slots keep the whole hash,
 * so that probing and resizing do not touch entries. Zeroed, a table is empty.
 */
#ifndef ORIEL_BASE_KEY_TABLE_H
#define ORIEL_BASE_KEY_TABLE_H

#include "base/key.h"

typedef struct key_slot {
    uint64_t hash;
    void *entry; /* NULL if the slot is free */
} key_slot;

typedef struct key_table {
    key_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} key_table;

/* The key's slot, valid until the table changes, or NULL. */
static inline key_slot *ori_key_table_slot(const key_table *table, const key *k, uint64_t hash)
{
    if (ORI_UNLIKELY(table->capacity == 0)) {
        return NULL;
    }
    for (size_t at = (size_t)hash;; at++) {
        key_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->entry == NULL) {
            return NULL;
        }
        if (ORI_LIKELY(slot->hash == hash && ori_key_equal(slot->entry, k))) {
            return slot;
        }
    }
}

/* The entry that a key with this hash most likely has, or NULL. It takes no branch on the data. */
static inline void *ori_key_table_guess(const key_table *table, uint64_t hash)
{
    if (ORI_UNLIKELY(table->capacity == 0)) {
        return NULL;
    }
    size_t at = (size_t)hash & (table->capacity - 1);
    return table->slots[(at + (table->slots[at].hash != hash)) & (table->capacity - 1)].entry;
}

static inline void *ori_key_table_find(const key_table *table, const key *k, uint64_t hash)
{
    void *likely = ori_key_table_guess(table, hash);
    if (ORI_LIKELY(likely != NULL && ori_key_equal(likely, k))) {
        return likely;
    }
    key_slot *slot = ori_key_table_slot(table, k, hash);
    return slot == NULL ? NULL : slot->entry;
}

ORI_PREFETCHES void ori_key_table_prefetch_slot(const key_table *table, uint64_t hash)
{
    if (ORI_LIKELY(table->capacity != 0)) {
        ori_prefetch(&table->slots[hash & (table->capacity - 1)], 2 * sizeof(key_slot));
    }
}

/* Starts to fetch the slot of a key some rows ahead, and `size` bytes of a nearer one's entry. */
ORI_PREFETCHES void ori_key_table_prefetch(const key_table *table, uint64_t far_hash,
                                           uint64_t near_hash, size_t size)
{
    ori_key_table_prefetch_slot(table, far_hash);
    ori_prefetch(ori_key_table_guess(table, near_hash), size);
}

/* Call it before adding the entries of another table, which come in an order that would pile up in
 * a smaller one. False without memory, as is ori_key_table_add. */
bool ori_key_table_reserve(key_table *table, memory *mem, size_t count);

/* The entry's key is not in the table. */
bool ori_key_table_add(key_table *table, memory *mem, uint64_t hash, void *entry);

/* Adds a new ori_keyed_block_new, and returns it; NULL without memory. */
void *ori_key_table_add_block(key_table *table, memory *mem, const key *k, uint64_t hash,
                              size_t size);

/* The table shrinks as it empties. */
void ori_key_table_remove(key_table *table, memory *mem, key_slot *slot);

/* The next slot in use, or NULL; start with *cursor at 0. The order depends on the secret. */
static inline key_slot *ori_key_table_next(const key_table *table, size_t *cursor)
{
    while (*cursor < table->capacity) {
        key_slot *slot = &table->slots[(*cursor)++];
        if (slot->entry != NULL) {
            return slot;
        }
    }
    return NULL;
}

void ori_key_table_free(key_table *table, memory *mem);

#endif
