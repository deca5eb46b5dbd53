#include "base/dense_table.h"

enum {
    PAGE_BYTES = 8 << 20, /* at most, unless one entry is larger */
    FIRST_SLOTS = 8,
    GROUP = 4,          /* slots that a guess compares; so one less, always free, follow the last */
    TRUSTED_SHARE = 16, /* with one in so many of the expected entries, it makes room for all */
    HASHED_AT_ONCE = 64,
};

dense_table ori_dense_table(size_t entry_size, size_t expected)
{
    uint32_t bits = 0;
    while (entry_size << (bits + 1) <= PAGE_BYTES) {
        bits++;
    }
    return (dense_table){.expected = (uint32_t)ori_min_size(expected, UINT32_MAX / 4),
                         .page_bits = bits,
                         .page_mask = (UINT32_C(1) << bits) - 1,
                         .entry_size = entry_size};
}

static size_t slot_bytes(uint32_t mask)
{
    return ((size_t)mask + GROUP) * sizeof(uint32_t);
}

/* In a larger page, entries the size of a cache line are worth keeping to one line each. */
static size_t page_bytes(const dense_table *table, size_t room)
{
    const size_t bytes = room * table->entry_size;
    return bytes >= 16 * CACHE_LINE ? bytes + CACHE_LINE : bytes;
}

static void free_pages(dense_table *table, memory *mem)
{
    const size_t room = ori_min_size(table->room, (size_t)table->page_mask + 1);
    for (; table->pages.count > 0; table->pages.count--) {
        ori_free(mem, table->pages.items[table->pages.count - 1].block, page_bytes(table, room));
    }
}

void ori_dense_drop_slots(dense_table *table, memory *mem)
{
    ori_free(mem, table->slots, slot_bytes(table->mask));
    table->slots = NULL;
}

void ori_dense_free(dense_table *table, memory *mem)
{
    ori_dense_drop_slots(table, mem);
    free_pages(table, mem);
    ori_array_free(mem, &table->pages);
    ori_arena_free(&table->long_keys, mem);
}

/* One more than the number of the entry whose tag is the hash's; 0 for none, and junk for two. */
static inline uint32_t match_group(const dense_table *table, uint64_t hash)
{
    typedef uint32_t group __attribute__((vector_size(GROUP * sizeof(uint32_t))));
    typedef uint64_t halves __attribute__((vector_size(sizeof(group))));
    group slots;
    memcpy(&slots, &table->slots[hash & table->mask], sizeof slots);
    slots ^= ori_dense_tag(table, hash);
    slots &= (group)((slots & ~table->mask) == 0);
    const uint64_t pair = ((halves)slots)[0] | ((halves)slots)[1];
    return (uint32_t)(pair | pair >> 32);
}

/* Three short loops, because the processor has more turns of each under way than of a long one. */
void ori_dense_guess(const dense_table *table, const uint64_t *hashes, const uint8_t *places,
                     size_t count, void **guesses)
{
    const dense_table own = *table;
    uint32_t matches[UINT8_MAX + 1];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&own.slots[hashes[places[i]] & own.mask]);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        matches[i] = match_group(&own, hashes[places[i]]);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = matches[i] - 1 < own.count ? matches[i] - 1 : 0;
        void *entry = own.pages.count == 1 ? own.pages.items->entries + number * own.entry_size
                                           : ori_dense_entry(&own, number);
        __builtin_prefetch(entry);
        guesses[places[i]] = entry;
    }
}

static size_t next_count(const dense_table *table)
{
    const bool is_trusted = table->count >= table->expected / TRUSTED_SHARE;
    return ori_max_size((size_t)table->count + 1, is_trusted ? table->expected : 0);
}

static bool add_room(dense_table *table, memory *mem)
{
    const bool moves = ori_dense_would_move(table);
    const size_t wanted = next_count(table);
    const size_t ample = ori_max_size(2 * (size_t)table->room, wanted + wanted / 8);
    const size_t room = ori_min_size(moves ? ample : SIZE_MAX, (size_t)table->page_mask + 1);
    const size_t bytes = page_bytes(table, room);
    char *block = ori_array_reserve(mem, &table->pages, table->pages.count + 1)
                      ? ori_alloc(mem, bytes)
                      : NULL;
    if (block == NULL) {
        return false;
    }
    char *entries = block + (bytes > room * table->entry_size ? -(uintptr_t)block % CACHE_LINE : 0);
    if (moves && table->count > 0) {
        memcpy(entries, table->pages.items[0].entries, table->count * table->entry_size);
        free_pages(table, mem);
    }
    table->pages.items[table->pages.count++] = (dense_page){entries, block};
    table->room = (uint32_t)(moves ? room : table->room + room);
    return true;
}

void ori_dense_hashes(const dense_table *table, const hash_secret *secret, size_t first,
                      size_t count, uint64_t *hashes)
{
    key keys[HASHED_AT_ONCE];
    for (size_t done = 0; done < count; done += HASHED_AT_ONCE) {
        const size_t some = ori_min_size(count - done, HASHED_AT_ONCE);
        for (size_t i = 0; i < some; i++) {
            keys[i] = *(const key *)ori_dense_entry(table, first + done + i);
        }
        ori_hash_keys(secret, keys, some, hashes + done);
    }
}

static inline void place(dense_table *table, uint64_t hash, uint32_t number)
{
    size_t at = hash & table->mask;
    while (table->slots[at] != 0) {
        at = (at + 1) & table->mask;
    }
    table->slots[at] = ori_dense_tag(table, hash) | (number + 1);
}

static bool add_slots(dense_table *table, memory *mem, const hash_secret *secret)
{
    uint64_t capacity = FIRST_SLOTS;
    while (capacity / 2 < next_count(table)) {
        capacity *= 2;
    }
    uint32_t *slots = capacity - 1 > UINT32_MAX
                          ? NULL
                          : ori_alloc_zeroed(mem, slot_bytes((uint32_t)capacity - 1));
    if (slots == NULL) {
        return false;
    }
    ori_dense_drop_slots(table, mem);
    table->slots = slots;
    table->mask = (uint32_t)capacity - 1;
    for (uint32_t first = 0; first < table->count; first += HASHED_AT_ONCE) {
        const size_t count = ori_min_size(table->count - first, HASHED_AT_ONCE);
        uint64_t hashes[HASHED_AT_ONCE];
        ori_dense_hashes(table, secret, first, count, hashes);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(&table->slots[hashes[i] & table->mask]);
        }
        for (uint32_t i = 0; i < count; i++) {
            place(table, hashes[i], first + i);
        }
    }
    return true;
}

void *ori_dense_add(dense_table *table, memory *mem, const hash_secret *secret, const key *k,
                    uint64_t hash)
{
    key kept;
    if (!ori_key_keep(k, &table->long_keys, mem, &kept) ||
        (2 * (uint64_t)table->count >= table->mask && !add_slots(table, mem, secret)) ||
        (table->count == table->room && !add_room(table, mem))) {
        return NULL;
    }
    place(table, hash, table->count);
    key *entry = memset(ori_dense_entry(table, table->count++), 0, table->entry_size);
    *entry = kept;
    return entry;
}
