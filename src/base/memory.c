#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/error.h"

enum {
    SMALL_ARRAY_BYTES = 4096 /* not worth shrinking */
};

/* To an allocator 0 means "free", so an empty block takes a byte. */
static size_t real_size(size_t size)
{
    return size == 0 ? 1 : size;
}

/* Keys fall all over a large table, and with small pages each lookup would miss the TLB. */
void *ori_system_resize(void *block, size_t size)
{
    char *resized = realloc(block, size);
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (resized != NULL && size >= 2 * huge_page) {
        size_t skipped = -(uintptr_t)resized % huge_page;
        (void)madvise(resized + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
    return resized;
}

void *ori_resize(memory *mem, void *block, size_t old_size, size_t new_size)
{
    old_size = block == NULL ? 0 : real_size(old_size);
    new_size = real_size(new_size);
    size_t others = mem->used - old_size;
    if (mem->limit != 0 && new_size > old_size &&
        (others > mem->limit || new_size > mem->limit - others)) {
        mem->limit_reached = true;
        return NULL;
    }
    const oriel_allocator *own = &mem->allocator;
    void *resized = own->resize != NULL ? own->resize(own->user, block, old_size, new_size)
                                        : ori_system_resize(block, new_size);
    if (resized == NULL) {
        mem->limit_reached = false;
        return NULL;
    }
    mem->used = others + new_size;
    return resized;
}

void *ori_alloc(memory *mem, size_t size)
{
    return ori_resize(mem, NULL, 0, size);
}

void *ori_alloc_zeroed(memory *mem, size_t size)
{
    void *block = ori_alloc(mem, size);
    return block == NULL ? NULL : memset(block, 0, size);
}

void ori_free(memory *mem, void *block, size_t size)
{
    if (block == NULL) {
        return;
    }
    /* `mem` may lie inside the block, so it is not touched after the block is freed. */
    mem->used -= real_size(size);
    if (mem->allocator.resize != NULL) {
        mem->allocator.resize(mem->allocator.user, block, real_size(size), 0);
    } else {
        free(block);
    }
}

oriel_status ori_memory_fail(const memory *mem, oriel_error *err)
{
    if (mem->limit_reached) {
        return ori_fail(err, ORIEL_ERR_NOMEM, "the memory limit of %zu bytes is reached",
                        mem->limit);
    }
    return ori_fail_nomem(err);
}

static bool resize_array(memory *mem, void *items_pointer, size_t *capacity, size_t new_capacity,
                         size_t item_size)
{
    size_t bytes;
    if (__builtin_mul_overflow(new_capacity, item_size, &bytes)) {
        return false;
    }
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = ori_resize(mem, items, *capacity * item_size, bytes);
    if (items == NULL) {
        return false;
    }
    memcpy(items_pointer, &items, sizeof items);
    *capacity = new_capacity;
    return true;
}

bool ori_array_grow(memory *mem, void *items_pointer, size_t *capacity, size_t wanted,
                    size_t item_size)
{
    size_t doubled = ori_max_size(2, 2 * *capacity);
    return resize_array(mem, items_pointer, capacity, ori_max_size(wanted, doubled), item_size);
}

void ori_array_shrink(memory *mem, void *items_pointer, size_t *capacity, size_t count,
                      size_t item_size)
{
    if (count < *capacity / 4 && *capacity * item_size > SMALL_ARRAY_BYTES) {
        size_t smaller = ori_max_size(2 * count, SMALL_ARRAY_BYTES / item_size);
        /* If this fails, the larger array serves. */
        (void)resize_array(mem, items_pointer, capacity, smaller, item_size);
    }
}
