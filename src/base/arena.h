/* Many small allocations that never move and are freed together. Zeroed, an arena is empty. */
#ifndef ORIEL_BASE_ARENA_H
#define ORIEL_BASE_ARENA_H

#include <oriel/batch.h>

#include "base/memory.h"

typedef struct arena {
    struct arena_block *newest;
    char *next;
    size_t left;
} arena;

void *ori_arena_grow(arena *store, memory *mem, size_t size);

/* Uninitialised and aligned to 8, or NULL without memory. */
static inline void *ori_arena_alloc(arena *store, memory *mem, size_t size)
{
    size = size == 0 ? 8 : ori_align8(size);
    if (size > store->left) {
        return ori_arena_grow(store, mem, size);
    }
    void *block = store->next;
    store->next += size;
    store->left -= size;
    return block;
}

void *ori_arena_zeroed(arena *store, memory *mem, size_t size);
void *ori_arena_copy(arena *store, memory *mem, const void *bytes, size_t size);

/* A copy with a terminator. */
char *ori_arena_string(arena *store, memory *mem, oriel_text text);

/* Empties the arena, but keeps a block to use again, unless it is larger than `most_kept`. */
void ori_arena_reuse(arena *store, memory *mem, size_t most_kept);

static inline void ori_arena_reset(arena *store, memory *mem)
{
    ori_arena_reuse(store, mem, 256 << 10);
}

void ori_arena_free(arena *store, memory *mem);

#endif
