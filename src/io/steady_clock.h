/* For deadlines: a clock that never goes back, and that no job's options replace. */
#ifndef ORIEL_IO_STEADY_CLOCK_H
#define ORIEL_IO_STEADY_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t ori_steady_ms(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
