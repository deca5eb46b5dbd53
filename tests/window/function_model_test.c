/* The function strategy against a plain model, on seeded random streams. */
#include <stdlib.h>

#include "window/operator_team.h"

/* After a failed allocation the results may stop short. Frees `got`. */
static void assert_agrees(const script *s, const outcome *expected, outcome *got)
{
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        size_t same = 0;
        while (same < got->counts[i] && same < expected->counts[i] &&
               memcmp(&got->rows[i][same], &expected->rows[i][same], sizeof(emitted)) == 0) {
            same++;
        }
        if (same < got->counts[i] ||
            (same < expected->counts[i] && got->status != ORIEL_ERR_NOMEM)) {
            fail_msg("seed %d: output %zu differs at row %zu, with status %d", (int)s->seed, i,
                     same, (int)got->status);
        }
    }
    free(got);
}

/* Returns how many of the scripts failed, as they were meant to. */
static size_t compare(uint64_t seeds, size_t steps, bool may_fail, team_plan plan)
{
    size_t failures = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        script s = script_of(seed, steps);
        s.may_fail = may_fail;
        outcome *expected = run_model(&s);
        outcome *got = run_team(&s, plan);
        oriel_status status = got->status;
        assert_agrees(&s, expected, got);
        assert_int_equal(status, expected->status);
        assert_true(may_fail || expected->counts[0] > 0);
        failures += status != ORIEL_OK;
        free(expected);
    }
    return failures;
}

static void one_operator_agrees_with_the_model(void **state)
{
    compare(200, MOST_STEPS, false, (team_plan){.most_members = 1});
}

static void batch_cuts_change_nothing(void **state)
{
    compare(100, MOST_STEPS, false, (team_plan){.most_members = 1, .cut_percent = 30});
    compare(50, MOST_STEPS, false, (team_plan){.most_members = 1, .cut_percent = 100});
}

static void operators_merged_by_rank_give_the_output_of_one(void **state)
{
    compare(300, MOST_STEPS, false, (team_plan){MOST_MEMBERS, .cut_percent = 5});
}

static void a_restore_after_every_step_changes_nothing(void **state)
{
    compare(30, 100, false, (team_plan){1, .cut_percent = 100, .restart_percent = 100});
}

static void rescaling_changes_nothing(void **state)
{
    compare(15, 60, false, (team_plan){MOST_MEMBERS, .cut_percent = 100, .restart_percent = 100});
    compare(100, MOST_STEPS, false,
            (team_plan){MOST_MEMBERS, .cut_percent = 10, .restart_percent = 10});
}

static void the_first_culprit_ends_the_output_where_one_operator_would(void **state)
{
    assert_true(compare(400, 120, true, (team_plan){.most_members = MOST_MEMBERS}) > 200);
}

static void the_same_state_gives_the_same_bytes(void **state)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        script s = script_of(seed, 100);
        uint64_t straight = 0;
        uint64_t restarted = 1;
        free(run_team(&s, (team_plan){1, .snapshot_digest = &straight}));
        free(run_team(&s, (team_plan){1, 30, 30, .snapshot_digest = &restarted}));
        assert_int_equal(straight, restarted);
    }
}

typedef struct faulty_heap {
    int64_t calls_left; /* before the fault */
    bool stays_broken;
    size_t used;
} faulty_heap;

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    faulty_heap *heap = user;
    if (new_size == 0) {
        heap->used -= old_size;
        free(block);
        return NULL;
    }
    int64_t left = heap->calls_left--;
    if (left == 0 || (left < 0 && heap->stays_broken)) {
        return NULL;
    }
    heap->used += new_size - old_size;
    return realloc(block, new_size);
}

static void each_allocation_can_fail(void **state)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        script s = script_of(seed, 50);
        outcome *expected = run_model(&s);
        int64_t refusals = 0;
        faulty_heap heap = {.calls_left = -1};
        for (int64_t turn = 0; heap.calls_left < 0; turn++) {
            heap = (faulty_heap){turn, .stays_broken = seed % 2 == 0};
            oriel_allocator allocator = {sizeof allocator, resize, &heap};
            outcome *got = run_team(&s, (team_plan){1, 10, 25, &allocator});
            if (got->status != ORIEL_OK) {
                assert_int_equal(got->status, ORIEL_ERR_NOMEM);
                refusals++;
            }
            assert_agrees(&s, expected, got);
            assert_int_equal(heap.used, 0);
        }
        assert_true(refusals > 50);
        free(expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_operator_agrees_with_the_model),
        cmocka_unit_test(batch_cuts_change_nothing),
        cmocka_unit_test(operators_merged_by_rank_give_the_output_of_one),
        cmocka_unit_test(a_restore_after_every_step_changes_nothing),
        cmocka_unit_test(rescaling_changes_nothing),
        cmocka_unit_test(the_first_culprit_ends_the_output_where_one_operator_would),
        cmocka_unit_test(the_same_state_gives_the_same_bytes),
        cmocka_unit_test(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
