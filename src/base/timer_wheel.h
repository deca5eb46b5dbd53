/*
 * Timers for when they are many and move often: a hierarchical wheel. Unlike a timer_queue it takes
 * no time earlier than those it has handed out, and gives all timers of one time together, but its
 * work for each does not grow with their number.
 *
 * A time is read as digits of six bits. A timer lies at the level of the highest digit in which it
 * differs from the wheel's own time, in the bucket of that digit. When the wheel reaches a bucket
 * above level 0, its timers are spread over the levels below. Zeroed, a wheel is empty.
 */
#ifndef ORIEL_BASE_TIMER_WHEEL_H
#define ORIEL_BASE_TIMER_WHEEL_H

#include "base/timer_queue.h"

enum {
    WHEEL_DIGITS = 64,
    WHEEL_LEVELS = 11,
    WHEEL_BUCKETS = WHEEL_LEVELS * WHEEL_DIGITS,
};

typedef ORI_ARRAY(timer_slot) timer_bucket;

typedef struct timer_wheel {
    uint64_t now; /* as the distance from ORIEL_TIME_MIN */
    uint64_t occupied[WHEEL_LEVELS];
    timer_bucket buckets[WHEEL_BUCKETS];
} timer_wheel;

/* Both return false without memory, and then change nothing. */
bool ori_wheel_add(timer_wheel *wheel, memory *mem, timer *t, int64_t time_ms);
bool ori_wheel_move(timer_wheel *wheel, memory *mem, timer *t, int64_t time_ms);

void ori_wheel_remove(timer_wheel *wheel, memory *mem, timer *t);
void ori_wheel_free(timer_wheel *wheel, memory *mem);

/* No timer is earlier than this. ORIEL_TIME_MAX if there is none. */
int64_t ori_wheel_next_time(const timer_wheel *wheel);

/* The time that a timer is now meant for. That may be later than the wheel has it, but not earlier,
 * so a timer that is put off again and again moves only when the wheel comes to it. */
typedef struct timer_intent {
    int64_t (*time_of)(const void *user, timer *t);
    const void *user;
} timer_intent;

/*
 * Finds the earliest timers, which are meant for one time, if that is at or before `time_ms`;
 * otherwise *due is NULL. They stay on the wheel. False without memory.
 */
bool ori_wheel_due(timer_wheel *wheel, memory *mem, int64_t time_ms, timer_intent intent,
                   const timer_bucket **due);

#endif
