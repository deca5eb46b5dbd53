#include "window/feeding.h"

#include <stdlib.h>

#include "base/frame.h"
#include "window/operator.h"

uint64_t seed_count(void)
{
    const char *given = getenv("ORIEL_TEST_SEEDS");
    return given == NULL ? (is_brief() ? 100 : 400) : strtoull(given, NULL, 10);
}

void finish(const job *j, oriel_window *window, record *r)
{
    end_input(j, window);
    r->stats.size = sizeof r->stats;
    oriel_window_get_stats(window, &r->stats);
    oriel_window_free(window);
}

/* The same state as a checkpoint stores it. Free the bytes with free. */
static oriel_text recapture(const oriel_spec *spec, oriel_text saved)
{
    window_operator *op;
    assert_ok(ori_operator_new(spec, (group_share){0, 1}, &(operator_sink){0}, &op, &err));
    assert_ok(ori_operator_restore(op, &saved, 1, &err));
    const uint32_t count = ori_operator_definition(op)->owned_group_count;
    memory mem = {0};
    wire_writer *sections = test_calloc(count, sizeof *sections);
    for (uint32_t i = 0; i < count; i++) {
        sections[i].mem = &mem;
    }
    assert_ok(ori_operator_capture(op, sections, &err));
    wire_writer all = {.mem = &mem};
    for (uint32_t i = 0; i < count; i++) {
        ori_frame_seal(&sections[i]);
        ori_wire_put_raw(&all, sections[i].bytes.items, sections[i].bytes.count);
        ori_array_free(&mem, &sections[i].bytes);
    }
    test_free(sections);
    ori_operator_free(op);
    return (oriel_text){(const char *)all.bytes.items, all.bytes.count};
}

/* The restored operator must also save the very same bytes, whatever its hash secret. */
oriel_window *restart(oriel_window *window, const oriel_spec *spec, const oriel_window_sink *sink)
{
    oriel_text saved = {0};
    oriel_text again = {0};
    append_snapshot(window, &saved);
    oriel_window_free(window);
    oriel_text captured = recapture(spec, saved);
    assert_ok(oriel_window_restore(spec, sink, &captured, 1, &window, &err));
    free((char *)captured.bytes);
    append_snapshot(window, &again);
    assert_int_equal(saved.length, again.length);
    assert_memory_equal(saved.bytes, again.bytes, saved.length);
    free((char *)saved.bytes);
    free((char *)again.bytes);
    return window;
}

record run(const job *j, oriel_spec *spec, feeding how)
{
    dice d = {~j->seed};
    record r = {0};
    oriel_window_sink sink = record_sink(&r);
    oriel_window *window;
    assert_ok(oriel_window_new(spec, &sink, &window, &err));
    for (size_t from = 0, to; from < j->row_count; from = to) {
        size_t left = j->row_count - from;
        to = from + (how == ONE_BATCH    ? left
                     : how == ROW_BY_ROW ? 1
                                         : (size_t)dice_between(&d, 0, (int64_t)left / 3 + 1));
        push_rows(j, window, from, to);
        if (how == WITH_RESTORES && dice_chance(&d, 40)) {
            window = restart(window, spec, &sink);
        }
    }
    finish(j, window, &r);
    oriel_spec_free(spec);
    return r;
}
