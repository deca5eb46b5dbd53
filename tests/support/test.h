/* cmocka with the headers that it needs, and seeded random numbers. */
#ifndef ORIEL_TESTS_SUPPORT_TEST_H
#define ORIEL_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_contains(text, part)                                \
    do {                                                           \
        if (strstr(text, part) == NULL) {                          \
            fail_msg("expected \"%s\" in \"%s\"", (part), (text)); \
        }                                                          \
    } while (0)

/* SplitMix64. A test that fails prints the seed that it started from. */
typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t dice_next(dice *d)
{
    uint64_t z = d->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* Both ends are included. */
static inline int64_t dice_between(dice *d, int64_t low, int64_t high)
{
    return low + (int64_t)(dice_next(d) % (uint64_t)(high - low + 1));
}

static inline bool dice_chance(dice *d, int percent)
{
    return dice_between(d, 0, 99) < percent;
}

/* Under a sanitizer, the slowest tests take fewer seeds. */
static inline bool is_brief(void)
{
    return getenv("ORIEL_TEST_BRIEFLY") != NULL;
}

#endif
