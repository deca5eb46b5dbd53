#include "base/arena.h"

#include <string.h>

enum {
    LARGEST_BLOCK = 8 << 20
};

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

/* Blocks double from the size of the first request, because there may be millions of arenas. */
void *ori_arena_grow(arena *store, memory *mem, size_t size)
{
    size_t usual = store->newest == NULL ? 0 : ori_min_size(2 * store->newest->size, LARGEST_BLOCK);
    size_t block_size = ori_max_size(size, usual);
    /* In a larger block, things the size of a cache line are worth keeping to one line each. */
    size_t slack = block_size >= 16 * CACHE_LINE ? CACHE_LINE : 0;
    block_size += slack;
    arena_block *block = ori_alloc(mem, sizeof *block + block_size);
    if (block == NULL) {
        return NULL;
    }
    block->older = store->newest;
    block->size = block_size;
    size_t start = slack == 0 ? 0 : -(uintptr_t)block->bytes % CACHE_LINE;
    *store = (arena){block, block->bytes + start + size, block_size - slack - size};
    return block->bytes + start;
}

void *ori_arena_zeroed(arena *store, memory *mem, size_t size)
{
    void *block = ori_arena_alloc(store, mem, size);
    return block == NULL ? NULL : memset(block, 0, size);
}

void *ori_arena_copy(arena *store, memory *mem, const void *bytes, size_t size)
{
    void *block = ori_arena_alloc(store, mem, size);
    return block == NULL || size == 0 ? block : memcpy(block, bytes, size);
}

char *ori_arena_string(arena *store, memory *mem, oriel_text text)
{
    char *copy = ori_arena_alloc(store, mem, text.length + 1);
    if (copy == NULL) {
        return NULL;
    }
    if (text.length > 0) {
        memcpy(copy, text.bytes, text.length);
    }
    copy[text.length] = '\0';
    return copy;
}

static void free_blocks(arena_block *block, memory *mem)
{
    while (block != NULL) {
        arena_block *older = block->older;
        ori_free(mem, block, sizeof *block + block->size);
        block = older;
    }
}

void ori_arena_reuse(arena *store, memory *mem, size_t most_kept)
{
    arena_block *kept = store->newest;
    if (kept == NULL || kept->size > most_kept) {
        ori_arena_free(store, mem);
        return;
    }
    free_blocks(kept->older, mem);
    kept->older = NULL;
    *store = (arena){.newest = kept, .next = kept->bytes, .left = kept->size};
}

void ori_arena_free(arena *store, memory *mem)
{
    free_blocks(store->newest, mem);
    *store = (arena){0};
}
