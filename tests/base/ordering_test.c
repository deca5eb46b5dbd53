/* The timer queue and the span tree against searches of plain arrays. */
#include "base/seeds.h"
#include "base/span_tree.h"
#include "base/timer_queue.h"

enum {
    ITEMS = 100,
    STEPS = 2000
};

static bool has_lower_address(const timer *a, const timer *b)
{
    return a < b;
}

static void the_first_timer_is_the_earliest(dice *d)
{
    memory mem = {0};
    timer_queue queue = {.comes_first = has_lower_address};
    timer timers[ITEMS];
    int64_t times[ITEMS] = {0}; /* 0 if it is not queued */
    for (int step = 0; step < STEPS; step++) {
        int64_t i = dice_between(d, 0, ITEMS - 1);
        int64_t time_ms = dice_chance(d, step < STEPS / 2 ? 80 : 10) ? dice_between(d, 1, 30) : 0;
        if (times[i] == 0) {
            expect(time_ms == 0 || ori_timer_add(&queue, &mem, &timers[i], time_ms));
        } else if (time_ms == 0) {
            ori_timer_remove(&queue, &mem, &timers[i]);
        } else {
            ori_timer_move(&queue, &timers[i], time_ms);
        }
        times[i] = time_ms;
        timer *first = NULL;
        int64_t least = ORIEL_TIME_MAX;
        for (size_t j = 0; j < ITEMS; j++) {
            if (times[j] != 0 && times[j] < least) {
                first = &timers[j];
                least = times[j];
            }
        }
        expect(ori_timer_due(&queue, least) == first && ori_timer_due(&queue, least - 1) == NULL);
    }
    ori_timer_queue_free(&queue, &mem);
    expect(mem.used == 0);
}

static void a_tree_answers_as_a_sorted_array(dice *d)
{
    span_node nodes[ITEMS];
    bool is_held[ITEMS] = {false};
    span_node *root = NULL;
    for (int step = 0; step < STEPS; step++) {
        int64_t i = dice_between(d, 0, ITEMS - 1);
        if (is_held[i]) {
            ori_span_remove(&root, &nodes[i]);
        } else {
            nodes[i].span = (oriel_span){10 * i, 10 * i + dice_between(d, 1, 9)};
            ori_span_insert(&root, &nodes[i]);
        }
        is_held[i] = !is_held[i];
        oriel_span probe = {5 * dice_between(d, -2, 2 * ITEMS)};
        probe.end_ms = probe.start_ms + dice_between(d, 1, 15);
        span_node *first = NULL, *before = NULL, *after = NULL, *touching = NULL;
        for (size_t j = ITEMS; j-- > 0;) {
            if (is_held[j]) {
                first = &nodes[j];
                bool is_after = ori_span_less(probe, first->span);
                after = is_after ? first : after;
                before = !is_after && before == NULL ? first : before;
                touching = ori_span_touches(first->span, probe) ? first : touching;
            }
        }
        expect(ori_span_first_touching(&root, probe) == touching);
        expect(ori_span_first(&root) == first);
        expect(ori_span_after(&root, probe) == after);
        expect(ori_span_at_or_before(&root, probe) == before);
        expect(ori_span_find(&root, nodes[i].span) == (is_held[i] ? &nodes[i] : NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        seeded_test(the_first_timer_is_the_earliest),
        seeded_test(a_tree_answers_as_a_sorted_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
