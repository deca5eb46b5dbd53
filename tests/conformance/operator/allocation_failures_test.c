/* Plays scenarios again and again, refusing each of the library's allocations in turn. */
#include <inttypes.h>
#include <stdlib.h>

#include "runner/player.h"
#include "support/test.h"

enum {
    NO_REFUSAL = -1
};

typedef struct faulty_heap {
    int64_t first_refusal; /* the number of the request, from 0 */
    bool keeps_refusing;
    int64_t requests;
    size_t bytes_held;
} faulty_heap;

/* Each block remembers its size, to check what the library says it is. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *faulty_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    faulty_heap *heap = user;
    block_header *header = block == NULL ? NULL : (block_header *)block - 1;
    assert_int_equal(old_size, header == NULL ? 0 : header->size);
    if (new_size == 0) {
        heap->bytes_held -= old_size;
        free(header);
        return NULL;
    }
    int64_t request = heap->requests++;
    if (request == heap->first_refusal || (heap->keeps_refusing && request > heap->first_refusal)) {
        return NULL;
    }
    header = resize_or_die(header, 1, sizeof *header + new_size);
    header->size = new_size;
    heap->bytes_held += new_size - old_size;
    return header + 1;
}

static void play_on(faulty_heap *heap, const scenario *s, play_options options, outcome *out)
{
    oriel_allocator allocator = {.size = sizeof allocator, .resize = faulty_resize, .user = heap};
    options.allocator = &allocator;
    play(s, &options, out);
    if (heap->bytes_held != 0) {
        fail_msg("%s leaks %zu bytes when request %" PRId64 " is refused", s->header.name.rest,
                 heap->bytes_held, heap->first_refusal);
    }
}

/* A refusal may do no harm, as when an array was to shrink. Returns whether it came about. */
static bool refuse(faulty_heap heap, const scenario *s, play_options options,
                   const outcome *expected)
{
    outcome got;
    play_on(&heap, s, options, &got);
    if (got.error.status != ORIEL_ERR_NOMEM &&
        strcmp(got.transcript.bytes, expected->transcript.bytes) != 0) {
        fail_msg("refusing request %" PRId64 " gives status %d (%s) and this:\n%s",
                 heap.first_refusal, got.error.status, got.error.message, got.transcript.bytes);
    }
    buffer_free(&got.transcript);
    return heap.requests > heap.first_refusal;
}

/* Returns the scenario's outcome with no refusal, less its transcript. */
static outcome refuse_each_request(const scenario *s, play_options options)
{
    faulty_heap sound = {.first_refusal = NO_REFUSAL};
    outcome expected;
    play_on(&sound, s, options, &expected);
    assert_int_not_equal(expected.error.status, ORIEL_ERR_NOMEM);
    assert_true(sound.requests > 0);

    for (int64_t n = 0; refuse((faulty_heap){.first_refusal = n}, s, options, &expected); n++) {
        refuse((faulty_heap){.first_refusal = n, .keeps_refusing = true}, s, options, &expected);
    }
    buffer_free(&expected.transcript);
    return expected;
}

static void test_the_textbook_examples(void **state)
{
    (void)state;
    FILE *file = fopen(EXAMPLES_PATH, "r");
    assert_non_null(file);
    size_t restarts = 0;
    scenario s;
    for (; scenario_read(file, &s); scenario_free(&s)) {
        restarts += refuse_each_request(&s, (play_options){.restart_every = 3}).restarts;
        restarts += refuse_each_request(&s, (play_options){.general = true}).restarts;
    }
    scenario_free(&s);
    fclose(file);
    assert_true(restarts > 0);
}

typedef struct busy_case {
    const char *strategy;
    const char *assigner;
    const char *trigger;
    const char *function;
} busy_case;

/* Enough keys and windows for tables to grow and shrink, with rows that are late or nearly so. */
static void write_busy_scenario(buffer *text, const busy_case *c)
{
    buffer_print(text,
                 "scenario busy\nstream keyed\nassigner %s\ntrigger %s\nevictor none\n"
                 "lateness 20\nlate-output on\nfunction %s\n",
                 c->assigner, c->trigger, c->function);
    dice d = {1};
    for (int64_t now = 0; now < 200; now++) {
        int64_t key = dice_between(&d, 0, dice_chance(&d, 50) ? 3 : 80);
        int64_t time = now - dice_between(&d, 0, 60);
        buffer_print(text, "e %" PRId64 " %" PRId64 " %" PRId64 "\n", key, time, now % 7 - 2);
        if (now % 25 == 24) {
            buffer_print(text, "w %" PRId64 "\n", now - 20);
        }
        if (now == 120) {
            buffer_print(text, "restart\n");
        }
    }
    buffer_print(text, "w %" PRId64 "\nend\n", ORIEL_TIME_MAX);
}

static void test_a_busy_stream_in_every_strategy(void **state)
{
    (void)state;
    static const busy_case cases[] = {
        {"slices", "tumbling event 10 0", "default", "aggregate sum"},
        {"slices", "sliding event 30 10 0", "default", "aggregate max"},
        {"sessions", "session event 8", "default", "aggregate sum"},
        {"counts", "count-sliding 4 2", "default", "aggregate sum"},
        {"general", "session event 8", "user-quiet 5", "process-side"},
        {"general", "tumbling event 30 0", "continuous-event-time 10", "process-state"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        buffer text = {0};
        write_busy_scenario(&text, &cases[i]);
        FILE *file = fmemopen(text.bytes, text.length, "r");
        assert_non_null(file);
        scenario s;
        assert_true(scenario_read(file, &s));

        outcome sound = refuse_each_request(&s, (play_options){.batches = true});
        assert_int_equal(sound.error.status, ORIEL_OK);
        assert_string_equal(sound.strategy, cases[i].strategy);
        assert_int_equal(sound.restarts, 1);

        scenario_free(&s);
        fclose(file);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_textbook_examples),
        cmocka_unit_test(test_a_busy_stream_in_every_strategy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
