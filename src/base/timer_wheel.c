#include "base/timer_wheel.h"

enum {
    DIGIT_BITS = 6,
    BUCKET_BITS = 10, /* a timer's position is its index in the bucket, over these */
};

#define TIME_BIAS (UINT64_C(1) << 63)

/* WHEEL_BUCKETS if all are empty. */
static size_t first_bucket(const timer_wheel *wheel)
{
    for (size_t level = 0; level < WHEEL_LEVELS; level++) {
        if (wheel->occupied[level] != 0) {
            return level * WHEEL_DIGITS + (size_t)__builtin_ctzll(wheel->occupied[level]);
        }
    }
    return WHEEL_BUCKETS;
}

static uint64_t start_of(const timer_wheel *wheel, size_t bucket)
{
    size_t shift = bucket / WHEEL_DIGITS * DIGIT_BITS;
    return ((wheel->now >> shift & ~(uint64_t)(WHEEL_DIGITS - 1)) | bucket % WHEEL_DIGITS) << shift;
}

inline bool ori_wheel_add(timer_wheel *wheel, memory *mem, timer *t, int64_t time_ms)
{
    uint64_t time = (uint64_t)time_ms ^ TIME_BIAS;
    size_t level = (size_t)(63 - __builtin_clzll((time ^ wheel->now) | 1)) / DIGIT_BITS;
    size_t digit = (size_t)(time >> level * DIGIT_BITS) % WHEEL_DIGITS;
    size_t index = level * WHEEL_DIGITS + digit;
    timer_bucket *bucket = &wheel->buckets[index];
    if (!ori_array_push(mem, bucket, ((timer_slot){time_ms, t}))) {
        return false;
    }
    t->position = (bucket->count - 1) << BUCKET_BITS | index;
    wheel->occupied[level] |= UINT64_C(1) << digit;
    return true;
}

static inline void vacate(timer_wheel *wheel, memory *mem, size_t position)
{
    size_t index = position % (1U << BUCKET_BITS);
    size_t at = position >> BUCKET_BITS;
    timer_bucket *bucket = &wheel->buckets[index];
    if (at != --bucket->count) {
        bucket->items[at] = bucket->items[bucket->count];
        bucket->items[at].timer->position = position;
    }
    if (bucket->count == 0) {
        wheel->occupied[index / WHEEL_DIGITS] &= ~(UINT64_C(1) << index % WHEEL_DIGITS);
        /* Only the lowest level's buckets come round again soon. */
        if (index >= WHEEL_DIGITS || bucket->capacity > 32) {
            ori_array_free(mem, bucket);
        }
    }
}

void ori_wheel_remove(timer_wheel *wheel, memory *mem, timer *t)
{
    vacate(wheel, mem, t->position);
}

inline bool ori_wheel_move(timer_wheel *wheel, memory *mem, timer *t, int64_t time_ms)
{
    size_t old = t->position;
    if (!ori_wheel_add(wheel, mem, t, time_ms)) {
        return false;
    }
    vacate(wheel, mem, old);
    return true;
}

void ori_wheel_free(timer_wheel *wheel, memory *mem)
{
    for (size_t i = 0; i < WHEEL_BUCKETS; i++) {
        ori_array_free(mem, &wheel->buckets[i]);
    }
}

int64_t ori_wheel_next_time(const timer_wheel *wheel)
{
    size_t first = first_bucket(wheel);
    return first == WHEEL_BUCKETS ? ORIEL_TIME_MAX : (int64_t)(start_of(wheel, first) ^ TIME_BIAS);
}

/* Moves on the bucket's timers: all of them, or at level 0 those that are meant for later. */
static bool spread(timer_wheel *wheel, memory *mem, size_t index, timer_intent intent)
{
    const timer_bucket *bucket = &wheel->buckets[index];
    for (size_t left = bucket->count; left > 0; left--) {
        /* What the intent reads lies near the timer. */
        ori_prefetch(bucket->items[left > 16 ? left - 16 : 0].timer, CACHE_LINE);
        const timer_slot slot = bucket->items[left - 1];
        const int64_t time_ms = intent.time_of(intent.user, slot.timer);
        if ((index >= WHEEL_DIGITS || time_ms > slot.time_ms) &&
            !ori_wheel_move(wheel, mem, slot.timer, time_ms)) {
            return false;
        }
    }
    return true;
}

bool ori_wheel_due(timer_wheel *wheel, memory *mem, int64_t time_ms, timer_intent intent,
                   const timer_bucket **due)
{
    *due = NULL;
    for (size_t first; *due == NULL && (first = first_bucket(wheel)) != WHEEL_BUCKETS;) {
        uint64_t start = start_of(wheel, first);
        if (start > ((uint64_t)time_ms ^ TIME_BIAS)) {
            break;
        }
        wheel->now = start;
        if (!spread(wheel, mem, first, intent)) {
            return false;
        }
        *due = wheel->buckets[first].count > 0 ? &wheel->buckets[first] : NULL;
    }
    return true;
}
