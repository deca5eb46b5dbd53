#include "stream/combiner.h"

#include "base/time_math.h"

/* An input's state in a snapshot. */
enum {
    STORED_BEHIND = 0,
    STORED_COUNTED = 1,
    STORED_IDLE = 2,
    STORED_ENDED = 3,
};

/* The queue points to the inputs, so it is made anew. */
static bool move_inputs(combiner *c, graph *job, size_t capacity)
{
    combined_input *moved = ori_arena_zeroed(&job->store, &job->mem, capacity * sizeof *moved);
    ori_timer_queue_free(&c->order, &job->mem);
    for (size_t i = 0; moved != NULL && i < c->count; i++) {
        moved[i] = c->inputs[i];
        if (!ori_timer_add(&c->order, &job->mem, &moved[i].place,
                           moved[i].is_counted ? moved[i].watermark_ms : ORIEL_TIME_MAX)) {
            return false;
        }
    }
    if (moved != NULL) {
        c->inputs = moved;
        c->capacity = capacity;
    }
    return moved != NULL;
}

bool ori_combiner_add(combiner *c, graph *job)
{
    if (c->count == c->capacity && !move_inputs(c, job, 2 * c->count + 1)) {
        return false;
    }
    combined_input *input = &c->inputs[c->count++];
    *input = (combined_input){.watermark_ms = ORIEL_TIME_MIN, .is_counted = true};
    c->open_count++;
    c->active_count++;
    c->counted_count++;
    return ori_timer_add(&c->order, &job->mem, &input->place, ORIEL_TIME_MIN);
}

bool ori_combiner_init(combiner *c, graph *job, combining_rule rule, size_t count)
{
    *c = (combiner){.rule = rule, .watermark_ms = ORIEL_TIME_MIN};
    bool is_made = true;
    while (is_made && c->count < count) {
        is_made = ori_combiner_add(c, job);
    }
    return is_made;
}

void ori_combiner_free(combiner *c, graph *job)
{
    ori_timer_queue_free(&c->order, &job->mem);
}

static void set_counted(combiner *c, combined_input *input, bool is_counted)
{
    c->counted_count += (size_t)is_counted - (size_t)input->is_counted;
    input->is_counted = is_counted;
    ori_timer_move(&c->order, &input->place, is_counted ? input->watermark_ms : ORIEL_TIME_MAX);
}

static void set_idle(combiner *c, combined_input *input, bool is_idle)
{
    c->active_count += (size_t)input->is_idle - (size_t)is_idle;
    input->is_idle = is_idle;
}

static void tell_idleness(combiner *c, combiner_news *news, bool is_idle)
{
    if (c->is_idle != is_idle) {
        c->is_idle = is_idle;
        news->times_ms[news->count++] = IDLENESS_CHANGES;
    }
}

static void tell_watermark(combiner *c, combiner_news *news, int64_t time_ms)
{
    if (time_ms > c->watermark_ms) {
        tell_idleness(c, news, false);
        news->times_ms[news->count++] = c->watermark_ms = time_ms;
    }
}

static int64_t greatest_watermark(const combiner *c)
{
    int64_t greatest_ms = ORIEL_TIME_MIN;
    for (const combined_input *input = c->inputs; input < c->inputs + c->count; input++) {
        greatest_ms = input->has_ended ? greatest_ms : ori_max(greatest_ms, input->watermark_ms);
    }
    return greatest_ms;
}

static combiner_news announce(combiner *c, bool may_advance)
{
    combiner_news news = {0};
    bool are_all_idle = c->active_count == 0 && c->open_count > 0;
    /* A source is active again only once its watermark rises. */
    if (!are_all_idle && c->rule != COMBINE_PARTITIONS) {
        tell_idleness(c, &news, false);
    }
    if (may_advance && are_all_idle) {
        tell_watermark(c, &news, greatest_watermark(c));
    } else if (may_advance && (c->counted_count > 0 || c->open_count == 0)) {
        tell_watermark(c, &news, ori_timer_next_time(&c->order));
    }
    if (are_all_idle && c->watermark_ms != ORIEL_TIME_MAX) {
        tell_idleness(c, &news, true);
    }
    return news;
}

/* A channel that comes back behind the output does not hold it back. Other inputs do. */
static bool can_be_counted(const combiner *c, const combined_input *input)
{
    return !input->is_idle &&
           (c->rule != COMBINE_CHANNELS || input->watermark_ms >= c->watermark_ms);
}

combiner_news ori_combine_watermark(combiner *c, size_t input, int64_t time_ms)
{
    combined_input *one = &c->inputs[input];
    if (c->rule == COMBINE_CHANNELS && (one->is_idle || time_ms <= one->watermark_ms)) {
        return (combiner_news){0};
    }
    one->watermark_ms = ori_max(one->watermark_ms, time_ms);
    set_idle(c, one, false);
    set_counted(c, one, can_be_counted(c, one));
    return announce(c, true);
}

combiner_news ori_combine_idleness(combiner *c, size_t input, bool is_idle)
{
    combined_input *one = &c->inputs[input];
    if (one->is_idle == is_idle) {
        return (combiner_news){0};
    }
    set_idle(c, one, is_idle);
    set_counted(c, one, can_be_counted(c, one));
    return announce(c, c->rule != COMBINE_CHANNELS ||
                           (is_idle && one->watermark_ms == c->watermark_ms));
}

static void set_ended(combiner *c, combined_input *input)
{
    set_idle(c, input, false);
    input->has_ended = true;
    c->active_count--;
    c->open_count--;
}

combiner_news ori_combine_end(combiner *c, size_t input)
{
    set_ended(c, &c->inputs[input]);
    set_counted(c, &c->inputs[input], false);
    return announce(c, true);
}

combiner_news ori_combiner_raise(combiner *c, int64_t time_ms)
{
    combiner_news news = {0};
    const bool stays_idle = c->is_idle && c->active_count == 0;
    tell_watermark(c, &news, time_ms);
    if (stays_idle) {
        tell_idleness(c, &news, true);
    }
    return news;
}

bool ori_add_news(watermark_array *marks, memory *mem, combiner_news news, size_t before_row,
                  int64_t sequence)
{
    if (!ori_array_reserve(mem, marks, marks->count + news.count)) {
        return false;
    }
    for (size_t i = 0; i < news.count; i++) {
        marks->items[marks->count++] = (oriel_watermark){before_row, news.times_ms[i], sequence};
    }
    return true;
}

void ori_combiner_save(const combiner *c, wire_writer *out)
{
    ori_wire_put_count(out, c->rule);
    ori_wire_put_count(out, c->count);
    ori_wire_put_integer(out, c->watermark_ms);
    ori_wire_put_count(out, c->is_idle);
    for (const combined_input *input = c->inputs; input < c->inputs + c->count; input++) {
        ori_wire_put_integer(out, input->watermark_ms);
        ori_wire_put_count(out, input->has_ended    ? STORED_ENDED
                                : input->is_idle    ? STORED_IDLE
                                : input->is_counted ? STORED_COUNTED
                                                    : STORED_BEHIND);
    }
}

bool ori_combiner_load(combiner *c, wire_reader *in, const size_t *indexes, size_t count)
{
    if (ori_wire_count(in) != c->rule || ori_wire_count(in) != count) {
        return false;
    }
    c->watermark_ms = ori_wire_integer(in);
    c->is_idle = ori_wire_count(in) != 0;
    for (size_t i = 0; i < count; i++) {
        combined_input *input = &c->inputs[indexes == NULL ? i : indexes[i]];
        input->watermark_ms = ori_wire_integer(in);
        uint64_t state = ori_wire_count(in);
        ori_wire_expect(in, state <= (c->rule == COMBINE_PARTITIONS ? STORED_ENDED : STORED_IDLE));
        set_idle(c, input, state == STORED_IDLE);
        set_counted(c, input, state == STORED_COUNTED);
        if (state == STORED_ENDED) {
            set_ended(c, input);
        }
    }
    return true;
}
