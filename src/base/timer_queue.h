/* Timers in the order of their times: a heap with four children a node. Zeroed, it is empty. */
#ifndef ORIEL_BASE_TIMER_QUEUE_H
#define ORIEL_BASE_TIMER_QUEUE_H

#include "base/memory.h"

/* A member of whatever is timed, which must not move while it is queued. */
typedef struct timer {
    size_t position; /* in its queue or wheel */
} timer;

typedef struct timer_slot {
    int64_t time_ms;
    timer *timer;
} timer_slot;

typedef struct timer_queue {
    ORI_ARRAY(timer_slot) heap;
    /* Orders timers of one time. Without it, their order is arbitrary. */
    bool (*comes_first)(const timer *a, const timer *b);
} timer_queue;

/* False without memory. */
bool ori_timer_add(timer_queue *queue, memory *mem, timer *t, int64_t time_ms);
void ori_timer_move(timer_queue *queue, timer *t, int64_t time_ms);
void ori_timer_remove(timer_queue *queue, memory *mem, timer *t);
void ori_timer_queue_free(timer_queue *queue, memory *mem);

/* ORIEL_TIME_MAX if there is none. */
static inline int64_t ori_timer_next_time(const timer_queue *queue)
{
    return queue->heap.count == 0 ? ORIEL_TIME_MAX : queue->heap.items[0].time_ms;
}

/* The first timer if it is at or before `time_ms`, or NULL. It stays queued. */
static inline timer *ori_timer_due(const timer_queue *queue, int64_t time_ms)
{
    bool is_due = queue->heap.count > 0 && queue->heap.items[0].time_ms <= time_ms;
    return is_due ? queue->heap.items[0].timer : NULL;
}

#endif
