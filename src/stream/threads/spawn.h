#ifndef ORIEL_STREAM_THREADS_SPAWN_H
#define ORIEL_STREAM_THREADS_SPAWN_H

#include <pthread.h>

/* pthread_create, for a thread that leaves the program's signals to the program's own threads. */
int ori_spawn(pthread_t *id, void *(*run)(void *argument), void *argument);

#endif
