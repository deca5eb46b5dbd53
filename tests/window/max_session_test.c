/* Sessions with a longest length, on seeded random streams of one key. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/span_tree.h"
#include "base/time_math.h"
#include "window/feeding.h"

enum {
    START,
    END,
    ROW_COUNT
};

static job *session_job(uint64_t seed, bool is_in_order)
{
    dice d = {seed};
    job *j = calloc(1, sizeof *j);
    assert_non_null(j);
    j->seed = seed;
    j->shape = dice_chance(&d, 50) ? SESSIONS : DYNAMIC_SESSIONS;
    j->size = dice_between(&d, 1, 12);
    j->longest_session = dice_between(&d, 1, 5 * j->size);
    j->row_count = (size_t)dice_between(&d, 1, 80);
    const int64_t disorder = is_in_order ? 0 : dice_between(&d, 1, 20 * j->size);
    int64_t now = -100;
    for (size_t row = 0; row < j->row_count; row++) {
        now += dice_between(&d, 0, dice_chance(&d, 20) ? 2 * j->size : j->size / 2);
        j->rows[row][TIME] = oriel_int64_value(now - dice_between(&d, 0, disorder));
        j->rows[row][GAP] =
            oriel_int64_value(j->shape == SESSIONS ? j->size : dice_between(&d, 1, j->size));
        j->watermark_after[row] = is_in_order && dice_chance(&d, 50) ? now - 2 : ORIEL_TIME_MIN;
    }
    return j;
}

static record run_some_way(const job *j)
{
    return run(j, job_spec(j, j->seed % 3 == 0 ? ORIEL_GENERAL_STRATEGY : 0),
               (feeding)(j->seed % 4));
}

static oriel_span span_of(const result *one)
{
    return (oriel_span){one->values[START].integer, one->values[END].integer};
}

static void require(const job *j, bool holds, size_t index, const char *claim)
{
    if (!holds) {
        fail_msg("seed %" PRIu64 ": session %zu should %s", j->seed, index, claim);
    }
}

static void rows_in_order_are_cut_as_one_pass_cuts_them(void **state)
{
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = session_job(seed, true);
        record found = run_some_way(j);
        size_t index = 0;
        for (size_t first = 0, row = 0; first < j->row_count; first = row, index++) {
            const int64_t start = j->rows[first][TIME].integer;
            const int64_t limit = start + j->longest_session;
            int64_t end = start;
            for (; row < j->row_count && j->rows[row][TIME].integer <= ori_min(end, limit - 1);
                 row++) {
                end = ori_max(end, j->rows[row][TIME].integer + j->rows[row][GAP].integer);
            }
            require(j,
                    index < found.count &&
                        ori_span_equal(span_of(&found.results[index]),
                                       (oriel_span){start, ori_min(end, limit)}) &&
                        found.results[index].values[ROW_COUNT].integer == (int64_t)(row - first),
                    index, "have other rows or bounds");
        }
        assert_int_equal(found.count, index);
        record_free(&found);
        free(j);
    }
}

/* Returns the number of its rows. */
static int64_t check_session(const job *j, const record *found, size_t index)
{
    const oriel_span span = span_of(&found->results[index]);
    const oriel_span next = index + 1 < found->count ? span_of(&found->results[index + 1])
                                                     : (oriel_span){ORIEL_TIME_MAX, ORIEL_TIME_MAX};
    const int64_t limit = span.start_ms + j->longest_session;
    int64_t count = 0;
    int64_t earliest = ORIEL_TIME_MAX;
    int64_t reach = ORIEL_TIME_MIN;
    for (size_t row = 0; row < j->row_count; row++) {
        const int64_t time = j->rows[row][TIME].integer;
        if (ori_span_holds(span, time)) {
            count++;
            earliest = ori_min(earliest, time);
            reach = ori_max(reach, time + j->rows[row][GAP].integer);
        }
    }
    require(j, count == found->results[index].values[ROW_COUNT].integer, index,
            "have the rows between its bounds");
    require(j, span.start_ms == earliest, index, "start with a row");
    require(j, span.end_ms == ori_min(reach, ori_min(limit, next.start_ms)), index,
            "end after its gap, at its limit, or where the next starts");
    require(j, span.end_ms < next.start_ms || next.end_ms > limit, index, "merge with the next");
    return count;
}

/* Where the cuts fall then depends on the order of arrival. */
static void rows_in_any_order_make_sessions_that_cannot_merge(void **state)
{
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        job *j = session_job(seed, false);
        record found = run_some_way(j);
        int64_t total = 0;
        for (size_t index = 0; index < found.count; index++) {
            total += check_session(j, &found, index);
        }
        assert_int_equal(total, j->row_count);
        record_free(&found);
        free(j);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_in_order_are_cut_as_one_pass_cuts_them),
        cmocka_unit_test(rows_in_any_order_make_sessions_that_cannot_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
