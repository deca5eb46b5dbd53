/* Memory for things that are freed together, such as the trees of a query. Zeroed, it is empty. */
#ifndef ORIEL_SQL_POOL_H
#define ORIEL_SQL_POOL_H

#include "base/arena.h"

typedef struct pool {
    memory mem;
    arena blocks;
} pool;

/* Zeroed, or NULL without memory. */
static inline void *ori_pool_alloc(pool *store, size_t size)
{
    return ori_arena_zeroed(&store->blocks, &store->mem, size);
}

static inline char *ori_pool_string(pool *store, oriel_text text)
{
    return ori_arena_string(&store->blocks, &store->mem, text);
}

static inline void ori_pool_free(pool *store)
{
    ori_arena_free(&store->blocks, &store->mem);
}

#endif
