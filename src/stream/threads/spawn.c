#include "stream/threads/spawn.h"

#include <signal.h>

#include "base/error.h"

int ori_spawn(pthread_t *id, void *(*run)(void *argument), void *argument)
{
    sigset_t all, usual;
    sigfillset(&all);
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < ORI_COUNT(faults); i++) {
        sigdelset(&all, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    const int failure = pthread_create(id, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return failure;
}
