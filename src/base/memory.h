/* Counted allocation. A zeroed `memory` is malloc with no limit. One thread uses it at a time. */
#ifndef ORIEL_BASE_MEMORY_H
#define ORIEL_BASE_MEMORY_H

#include <oriel/base.h>

typedef struct memory {
    oriel_allocator allocator;
    size_t used;
    size_t limit;       /* 0 for none */
    bool limit_reached; /* the last refusal was the limit's */
} memory;

/* These return NULL only on failure, which leaves `block` as it was. A size may be 0. */
void *ori_alloc(memory *mem, size_t size);
void *ori_alloc_zeroed(memory *mem, size_t size);
void *ori_resize(memory *mem, void *block, size_t old_size, size_t new_size);

/* Accepts NULL. */
void ori_free(memory *mem, void *block, size_t size);

/* realloc, as a `memory` with no allocator of its own calls it. */
void *ori_system_resize(void *block, size_t size);

/* Explains the last refusal, and returns ORIEL_ERR_NOMEM. */
oriel_status ori_memory_fail(const memory *mem, oriel_error *err);

/* A growing array. Zeroed, it is empty. */
#define ORI_ARRAY(type)  \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Makes room for `wanted` items in all. False without memory. */
#define ori_array_reserve(mem, array, wanted) \
    ((wanted) <= (array)->capacity ||         \
     ori_array_grow(mem, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

#define ori_array_push(mem, array, item)                  \
    (ori_array_reserve(mem, array, (array)->count + 1) && \
     ((array)->items[(array)->count++] = (item), true))

/* Gives memory back once the array is under a quarter full. */
#define ori_array_trim(mem, array)                                             \
    ori_array_shrink(mem, &(array)->items, &(array)->capacity, (array)->count, \
                     sizeof *(array)->items)

#define ori_array_free(mem, array)                                              \
    (ori_free(mem, (array)->items, (array)->capacity * sizeof *(array)->items), \
     (void)((array)->items = NULL), (void)((array)->count = (array)->capacity = 0))

bool ori_array_grow(memory *mem, void *items_pointer, size_t *capacity, size_t wanted,
                    size_t item_size);
void ori_array_shrink(memory *mem, void *items_pointer, size_t *capacity, size_t count,
                      size_t item_size);

/* The struct that has `pointer` as its `member`. */
#define ORI_CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define CACHE_LINE ((size_t)64)

/* For functions that only prefetch: unless they are inlined first, GCC drops them as idle. */
#define ORI_PREFETCHES __attribute__((always_inline)) static inline

/* Starts to fetch `size` bytes, a constant. Any address will do. */
ORI_PREFETCHES void ori_prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size + CACHE_LINE - 8; at += CACHE_LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): `start` may be NULL */
        __builtin_prefetch((const void *)((uintptr_t)start + (at < size ? at : size - 1)));
    }
}

/* The same for one line, which may lie past the end of the block. */
ORI_PREFETCHES void ori_prefetch_to_write(const void *block, size_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)block + offset), 1);
}

static inline size_t ori_align8(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static inline size_t ori_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t ori_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
