/* Arithmetic on times that does not wrap. */
#ifndef ORIEL_BASE_TIME_MATH_H
#define ORIEL_BASE_TIME_MATH_H

#include <oriel/base.h>

static inline int64_t ori_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t ori_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t ori_clamp(int64_t number, int64_t least, int64_t greatest)
{
    return ori_min(ori_max(number, least), greatest);
}

/* For qsort. */
static inline int ori_int64_order(const void *a, const void *b)
{
    const int64_t one = *(const int64_t *)a;
    const int64_t other = *(const int64_t *)b;
    return (one > other) - (one < other);
}

static inline int64_t ori_add_saturating(int64_t a, int64_t b)
{
    int64_t sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? INT64_MAX : INT64_MIN;
}

static inline int64_t ori_subtract_saturating(int64_t a, int64_t b)
{
    int64_t difference;
    return !__builtin_sub_overflow(a, b, &difference) ? difference : b < 0 ? INT64_MAX : INT64_MIN;
}

/* Java's sum. */
static inline int64_t ori_add_wrapping(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* These two round down. The divisor is positive. */
static inline int64_t ori_floor_mod(int64_t a, int64_t divisor)
{
    int64_t rest = a % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static inline int64_t ori_floor_div(int64_t a, int64_t divisor)
{
    return a / divisor - (a % divisor < 0);
}

#endif
