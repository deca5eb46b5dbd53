#include "base/budget.h"

#include <stdlib.h>

/* What a block takes from glibc's heap. A million small ones make this a large part of the whole.
 */
static size_t cost_of(size_t size)
{
    return size == 0 ? 0 : ori_max_size((size + sizeof(size_t) + 15) & ~(size_t)15, 32);
}

static void give_back(budget *shared, size_t cost)
{
    atomic_fetch_sub_explicit(&shared->used, cost, memory_order_relaxed);
}

static bool take(budget *shared, size_t cost)
{
    size_t used = atomic_load_explicit(&shared->used, memory_order_relaxed);
    while (cost <= shared->limit - used) {
        if (atomic_compare_exchange_weak_explicit(&shared->used, &used, used + cost,
                                                  memory_order_relaxed, memory_order_relaxed)) {
            return true;
        }
    }
    size_t wanted = atomic_load(&shared->wanted);
    while (wanted < used + cost &&
           !atomic_compare_exchange_weak(&shared->wanted, &wanted, used + cost)) {
    }
    return false;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    budget *shared = user;
    const size_t old_cost = cost_of(old_size);
    if (new_size == 0) {
        free(block);
        give_back(shared, old_cost);
        return NULL;
    }
    const size_t new_cost = cost_of(ori_min_size(new_size, SIZE_MAX / 2));
    const size_t most_cost = ori_max_size(old_cost, new_cost);
    if (new_cost > old_cost && !take(shared, new_cost - old_cost)) {
        return NULL;
    }
    void *resized = ori_system_resize(block, new_size);
    const size_t spare = most_cost - (resized == NULL ? old_cost : new_cost);
    if (spare > 0) {
        give_back(shared, spare);
    }
    return resized;
}

oriel_allocator ori_budget_allocator(budget *shared)
{
    return (oriel_allocator){sizeof(oriel_allocator), resize, shared};
}
