/*
 * A table that owns its entries and never loses one, for state that is thrown away whole. Entries
 * have one size, start with their `key`, and are numbered as they come. A slot is four bytes: one
 * more than an entry's number, and as much of its hash as there is room for. So the slots of a
 * busy table stay in the cache, and a walk over the entries reads memory in order.
 */
#ifndef ORIEL_BASE_DENSE_TABLE_H
#define ORIEL_BASE_DENSE_TABLE_H

#include "base/hash.h"

typedef struct dense_page {
    char *entries;
    void *block; /* in which they are aligned */
} dense_page;

typedef struct dense_table {
    uint32_t *slots; /* linear probing, at most half full */
    uint32_t mask;
    uint32_t count;
    uint32_t room;     /* for entries. Those of the first page move as it grows, and no others. */
    uint32_t expected; /* a guess at the last count, which spares steps of growth; may be 0 */
    uint32_t page_bits;
    uint32_t page_mask;
    size_t entry_size;
    ORI_ARRAY(dense_page) pages;
    arena long_keys;
} dense_table;

/* It has no memory yet. `entry_size` is a multiple of 8. */
dense_table ori_dense_table(size_t entry_size, size_t expected);
void ori_dense_free(dense_table *table, memory *mem);

static inline void *ori_dense_entry(const dense_table *table, size_t number)
{
    return table->pages.items[number >> table->page_bits].entries +
           (number & table->page_mask) * table->entry_size;
}

static inline uint32_t ori_dense_tag(const dense_table *table, uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~table->mask;
}

/* NULL if the key has no entry. */
static inline void *ori_dense_find(const dense_table *table, const key *k, uint64_t hash)
{
    const uint32_t tag = ori_dense_tag(table, hash);
    for (size_t at = (size_t)hash; table->count > 0; at++) {
        const uint32_t slot = table->slots[at & table->mask];
        if (slot == 0) {
            break;
        }
        if ((slot ^ tag) <= table->mask &&
            ori_key_equal(ori_dense_entry(table, (slot ^ tag) - 1), k)) {
            return ori_dense_entry(table, (slot ^ tag) - 1);
        }
    }
    return NULL;
}

/*
 * For each of the places, sets guesses[place] to some entry, and starts to fetch it. That is nearly
 * always the entry of the key behind hashes[place], if it has one. Nothing branches on the data, so
 * the misses in the cache overlap. With any places, the table is not empty.
 */
void ori_dense_guess(const dense_table *table, const uint64_t *hashes, const uint8_t *places,
                     size_t count, void **guesses);

/* Whether the next entry to be added moves the others. */
static inline bool ori_dense_would_move(const dense_table *table)
{
    return table->count == table->room && table->room <= table->page_mask;
}

/* For a key that has none: an entry that is zeros after its copy of the key. NULL without memory.
 * `secret` is the one behind every hash that the table is given. */
void *ori_dense_add(dense_table *table, memory *mem, const hash_secret *secret, const key *k,
                    uint64_t hash);

/* Frees the slots. The table can then only be walked or freed. */
void ori_dense_drop_slots(dense_table *table, memory *mem);

/* The hashes of `count` entries from `first` on. */
void ori_dense_hashes(const dense_table *table, const hash_secret *secret, size_t first,
                      size_t count, uint64_t *hashes);

#endif
