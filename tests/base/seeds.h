/* Runs a check once for each seed, and names the seed of a failure. */
#ifndef ORIEL_TESTS_BASE_SEEDS_H
#define ORIEL_TESTS_BASE_SEEDS_H

#include "support/test.h"

static uint64_t current_seed;

#define expect(condition)                                               \
    do {                                                                \
        if (!(condition)) {                                             \
            fail_msg("seed %d: not %s", (int)current_seed, #condition); \
        }                                                               \
    } while (0)

typedef void (*seeded_check)(dice *d);

static inline void run_seeds(void **state)
{
    for (current_seed = 0; current_seed < 40; current_seed++) {
        (*(seeded_check *)*state)(&(dice){current_seed});
    }
}

#define seeded_test(check)                             \
    {                                                  \
#check, run_seeds, NULL, NULL, &(seeded_check) \
        {                                              \
            check                                      \
        }                                              \
    }

#endif
