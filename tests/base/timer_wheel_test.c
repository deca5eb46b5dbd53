/* The wheel against the heap, on seeded random times of every magnitude. */
#include "base/time_math.h"
#include "base/timer_wheel.h"
#include "support/test.h"

enum {
    TIMERS = 300
};

typedef struct twin {
    timer on_wheel;
    timer on_heap;
    bool is_set;
} twin;

typedef struct rig {
    memory mem;
    timer_wheel wheel;
    timer_queue heap;
    twin twins[TIMERS];
} rig;

static void unset(rig *r, twin *t)
{
    ori_wheel_remove(&r->wheel, &r->mem, &t->on_wheel);
    ori_timer_remove(&r->heap, &r->mem, &t->on_heap);
    t->is_set = false;
}

static void set(rig *r, twin *t, int64_t time)
{
    if (t->is_set) {
        assert_true(ori_wheel_move(&r->wheel, &r->mem, &t->on_wheel, time));
        ori_timer_move(&r->heap, &t->on_heap, time);
        return;
    }
    assert_true(ori_wheel_add(&r->wheel, &r->mem, &t->on_wheel, time));
    assert_true(ori_timer_add(&r->heap, &r->mem, &t->on_heap, time));
    t->is_set = true;
}

static int64_t time_on_heap(const void *r, timer *t)
{
    const size_t position = ORI_CONTAINER(t, twin, on_wheel)->on_heap.position;
    return ((const rig *)r)->heap.heap.items[position].time_ms;
}

static void run_until(rig *r, int64_t now)
{
    for (;;) {
        assert_true(ori_wheel_next_time(&r->wheel) <= ori_timer_next_time(&r->heap));
        const timer_bucket *due;
        assert_true(ori_wheel_due(&r->wheel, &r->mem, now, (timer_intent){time_on_heap, r}, &due));
        assert_int_equal(due != NULL, ori_timer_due(&r->heap, now) != NULL);
        if (due == NULL) {
            return;
        }
        twin *t = ORI_CONTAINER(due->items[0].timer, twin, on_wheel);
        assert_int_equal(due->items[0].time_ms, ori_timer_next_time(&r->heap));
        assert_int_equal(due->items[0].time_ms, time_on_heap(r, &t->on_wheel));
        unset(r, t);
    }
}

static void the_wheel_gives_the_times_that_the_heap_gives(void **state)
{
    for (uint64_t seed = 1; seed <= 63; seed++) {
        static rig r;
        memset(&r, 0, sizeof r);
        dice d = {seed};
        int64_t now = seed % 3 == 0 ? ORIEL_TIME_MIN : -(int64_t)(dice_next(&d) >> (64 - seed));
        for (int step = 0; step < 3000; step++) {
            twin *t = &r.twins[dice_between(&d, 0, TIMERS - 1)];
            int64_t ahead = (int64_t)(dice_next(&d) >> dice_between(&d, 64 - (int64_t)seed, 63));
            if (dice_chance(&d, 10)) {
                now = ori_add_saturating(now, ahead / 4);
                run_until(&r, now);
            } else if (t->is_set && dice_chance(&d, 30)) {
                unset(&r, t);
            } else if (t->is_set && dice_chance(&d, 50)) {
                const int64_t later = ori_add_saturating(time_on_heap(&r, &t->on_wheel), ahead);
                ori_timer_move(&r.heap, &t->on_heap, later);
            } else {
                set(&r, t, ori_add_saturating(now, ahead));
            }
        }
        run_until(&r, ORIEL_TIME_MAX);
        ori_wheel_free(&r.wheel, &r.mem);
        ori_timer_queue_free(&r.heap, &r.mem);
        assert_int_equal(r.mem.used, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wheel_gives_the_times_that_the_heap_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
