/* Makes one watermark of several, by Flink's rules: tests/conformance/SEMANTICS.md has them. */
#ifndef ORIEL_STREAM_COMBINER_H
#define ORIEL_STREAM_COMBINER_H

#include "base/timer_queue.h"
#include "stream/stage.h"

typedef struct combined_input {
    timer place;
    int64_t watermark_ms;
    bool is_idle;
    bool has_ended;
    bool is_counted; /* the output waits for it */
} combined_input;

typedef struct combiner {
    combining_rule rule;
    combined_input *inputs;
    size_t count;
    size_t capacity;
    size_t open_count;
    size_t active_count; /* of the open ones */
    size_t counted_count;
    timer_queue order; /* of all inputs; those that are not counted are last */
    int64_t watermark_ms;
    bool is_idle;
} combiner;

/* The watermarks that the output is to get, where IDLENESS_CHANGES is one. */
typedef struct combiner_news {
    size_t count;
    int64_t times_ms[3];
} combiner_news;

/* Into zeros. False without memory; free it either way. */
bool ori_combiner_init(combiner *c, graph *job, combining_rule rule, size_t count);
void ori_combiner_free(combiner *c, graph *job);

/* One more input, which holds the output back until it catches up. False without memory. */
bool ori_combiner_add(combiner *c, graph *job);

combiner_news ori_combine_watermark(combiner *c, size_t input, int64_t time_ms);
combiner_news ori_combine_idleness(combiner *c, size_t input, bool is_idle);

/* Whichever of those a watermark in a stream stands for. */
static inline combiner_news ori_combine_mark(combiner *c, size_t input, int64_t time_ms)
{
    return time_ms == IDLENESS_CHANGES ? ori_combine_idleness(c, input, !c->inputs[input].is_idle)
                                       : ori_combine_watermark(c, input, time_ms);
}

/* For partitions. The end of another input is its last watermark. */
combiner_news ori_combine_end(combiner *c, size_t input);

/* Raises the output, whatever the inputs say. */
combiner_news ori_combiner_raise(combiner *c, int64_t time_ms);

/* Appends the news to a chunk's watermarks. False without memory. */
bool ori_add_news(watermark_array *marks, memory *mem, combiner_news news, size_t before_row,
                  int64_t sequence);

void ori_combiner_save(const combiner *c, wire_writer *out);

/* Returns whether the rule is the same, and `count` inputs were stored. `indexes` is NULL, or says
 * which input each of those is now. */
bool ori_combiner_load(combiner *c, wire_reader *in, const size_t *indexes, size_t count);

#endif
