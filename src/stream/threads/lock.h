/* To sleep and be woken takes longer than a job's locks are held, so a thread first spins. */
#ifndef ORIEL_STREAM_THREADS_LOCK_H
#define ORIEL_STREAM_THREADS_LOCK_H

#include <pthread.h>

enum {
    MOST_SPINS = 100 /* some tens of microseconds */
};

/* It does not yield: beside a busy process, that would give a whole time slice away. */
static inline void ori_spin(void)
{
    for (int i = 0; i < 16; i++) {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("isb");
#endif
    }
}

static inline void ori_lock(pthread_mutex_t *lock)
{
    for (int spins = 0; spins < MOST_SPINS; spins++) {
        if (pthread_mutex_trylock(lock) == 0) {
            return;
        }
        ori_spin();
    }
    pthread_mutex_lock(lock);
}

#endif
