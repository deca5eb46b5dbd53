/*
 * A job's threads. Thread 0 drives the job and hands out the tasks; the others are started here.
 * No thread idles while there is a task: one that waits for something works on others meanwhile.
 */
#ifndef ORIEL_STREAM_THREADS_CREW_H
#define ORIEL_STREAM_THREADS_CREW_H

#include <stdatomic.h>

#include "base/memory.h"

typedef struct crew crew;

enum {
    DRIVING_THREAD = 0
};

typedef struct task task;
struct task {
    /* Raises a flag as its last act, after which the task may be freed or posted again. */
    void (*run)(task *self, size_t thread);
    task *next;
};

typedef enum urgency {
    NEEDED_NOW,
    NEEDED_LATER,
} urgency;

oriel_status ori_crew_new(memory *mem, size_t thread_count, crew **out, oriel_error *err);

/* Waits for the tasks that are running, and drops the rest. Accepts NULL. */
void ori_crew_free(crew *team, memory *mem);

/* For any thread, which runs it without waiting for other tasks. Each urgency is a queue. */
void ori_crew_post(crew *team, task *work, urgency when);

/* For one thread, ahead of all else. It has started the task that it was last given. */
void ori_crew_assign(crew *team, size_t thread, task *work);

/* Runs tasks until the flag is raised, and lowers it. */
void ori_crew_await(crew *team, size_t thread, atomic_bool *flag);
void ori_crew_raise(crew *team, size_t awaiting_thread, atomic_bool *flag);

#endif
