/* The machine's clocks, which no job's options replace. */
#ifndef ORIEL_BASE_CLOCK_H
#define ORIEL_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t ori_clock_ns(clockid_t clock)
{
    struct timespec now;
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Since 1970. */
static inline int64_t ori_system_ms(void)
{
    return ori_clock_ns(CLOCK_REALTIME) / 1000000;
}

/* For deadlines. It never goes back, and is never 0. */
static inline int64_t ori_steady_ms(void)
{
    return 1 + ori_clock_ns(CLOCK_MONOTONIC) / 1000000;
}

#endif
