/* Memory for things that are freed together, such as the trees of a query. Zeroed, it is empty. */
#ifndef ORIEL_SQL_POOL_H
#define ORIEL_SQL_POOL_H

#include <string.h>

#include "base/arena.h"

typedef struct pool {
    memory mem;
    arena blocks;
    struct pool_cleanup *cleanups;
} pool;

typedef struct pool_cleanup {
    void (*release)(void *data);
    void *data;
    struct pool_cleanup *next;
} pool_cleanup;

/* Zeroed, or NULL without memory. */
static inline void *ori_pool_alloc(pool *store, size_t size)
{
    return ori_arena_zeroed(&store->blocks, &store->mem, size);
}

static inline char *ori_pool_string(pool *store, oriel_text text)
{
    return ori_arena_string(&store->blocks, &store->mem, text);
}

/* Has `release` called when the pool is freed. Without memory it calls it now, and is false. */
static inline bool ori_pool_on_free(pool *store, void (*release)(void *data), void *data)
{
    pool_cleanup *cleanup = ori_pool_alloc(store, sizeof *cleanup);
    if (cleanup == NULL) {
        release(data);
        return false;
    }
    *cleanup = (pool_cleanup){release, data, store->cleanups};
    store->cleanups = cleanup;
    return true;
}

static inline bool ori_pool_grow(pool *store, void *items_pointer, size_t *capacity,
                                 size_t item_size)
{
    const size_t larger = *capacity == 0 ? 4 : 2 * *capacity;
    void *items = ori_pool_alloc(store, larger * item_size);
    if (items == NULL) {
        return false;
    }
    void *old;
    memcpy(&old, items_pointer, sizeof old);
    if (*capacity > 0) {
        memcpy(items, old, *capacity * item_size);
    }
    memcpy(items_pointer, &items, sizeof items);
    *capacity = larger;
    return true;
}

/* As ori_array_push, for an array whose memory is the pool's own. */
#define ori_pool_push(store, array, item)                       \
    (((array)->count < (array)->capacity ||                     \
      ori_pool_grow(store, &(array)->items, &(array)->capacity, \
                    sizeof(__typeof__(*(array)->items)))) &&    \
     ((array)->items[(array)->count++] = (item), true))

static inline void ori_pool_free(pool *store)
{
    for (; store->cleanups != NULL; store->cleanups = store->cleanups->next) {
        store->cleanups->release(store->cleanups->data);
    }
    ori_arena_free(&store->blocks, &store->mem);
}

#endif
