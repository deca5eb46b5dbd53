/* One limit for any number of counted allocators, on any threads. */
#ifndef ORIEL_BASE_BUDGET_H
#define ORIEL_BASE_BUDGET_H

#include <stdatomic.h>

#include "base/memory.h"

/* Set the limit and zero the rest. Sizes include what malloc adds to each block. */
typedef struct budget {
    size_t limit;
    atomic_size_t used;
    atomic_size_t wanted; /* the most that would have been used but for a refusal, or 0 */
} budget;

/* The budget outlives all that this allocates. */
oriel_allocator ori_budget_allocator(budget *shared);

#endif
