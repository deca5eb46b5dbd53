/* Pipelines of keyed process functions. Late rows make each set timers behind the watermark. */
#include "parts.h"
#include "pipelines.h"
#include "recorder.h"

/* Each function has one state. */
enum {
    STATE = 0
};

/* ---- Value state, and a timer that each row deletes and sets anew ---- */

enum {
    DEADLINE,
    LENGTH
};

static void lengthen_run(void *user, oriel_context *context, const oriel_element *element)
{
    const oriel_value *old = oriel_value_state_get(context, STATE);
    if (old != NULL) {
        oriel_context_delete_timer(context, ORIEL_EVENT_TIME, old[DEADLINE].integer);
    }
    oriel_value run[] = {oriel_int64_value(element->time_ms + 100),
                         oriel_int64_value(old == NULL ? 1 : old[LENGTH].integer + 1)};
    oriel_value_state_set(context, STATE, run);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, run[DEADLINE].integer);
    oriel_context_emit(context, (oriel_value[]){element->row[USER], run[LENGTH],
                                                oriel_int64_value(context->watermark_ms)});
}

static void end_run(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    const oriel_value *run = oriel_value_state_get(context, STATE);
    if (run == NULL) {
        oriel_context_fail(context, "a deleted timer ran");
        return;
    }
    oriel_context_emit_to(context, "quiet",
                          (oriel_value[]){oriel_context_key(context)[0], run[LENGTH],
                                          oriel_int64_value(context->watermark_ms)});
    oriel_state_clear(context, STATE);
}

void build_timeouts(feed *feed)
{
    static const oriel_field fields[] = {
        {"user", ORIEL_TEXT}, {"length", ORIEL_INT64}, {"watermark", ORIEL_INT64}};
    static const oriel_field run_fields[] = {{"deadline", ORIEL_INT64}, {"length", ORIEL_INT64}};
    static const oriel_side_output sides[] = {{"quiet", COUNTED(fields)}};
    static const oriel_state states[] = {{"run", ORIEL_VALUE_STATE, COUNTED(run_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .side_outputs = COUNTED(sides),
        .states = COUNTED(states),
        .on_row = lengthen_run,
        .on_timer = end_run,
    };
    oriel_stream *runs =
        oriel_stream_process(oriel_stream_key_by(events(feed), "user"), &function, NULL);

    record("timeouts.runs", runs);
    record("timeouts.quiet", oriel_stream_side_output(runs, "quiet"));
}

/* ---- List state, and timers that many rows set for the same time ---- */

static void hold(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_list_state_add(context, STATE, element->row);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms | 63);
}

static void release(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    size_t count = oriel_state_count(context, STATE);
    const oriel_value **held = must_have(calloc(count + 1, sizeof *held));
    for (size_t i = 0; i < count; i++) {
        held[i] = oriel_list_state_get(context, STATE, i);
    }
    oriel_state_clear(context, STATE); /* The rows stay valid until this call returns. */
    for (size_t i = 0; i < count; i++) {
        const oriel_value *row = held[i];
        if (row[TIME].integer > time_ms) {
            oriel_list_state_add(context, STATE, row);
        } else {
            oriel_context_emit(context, (oriel_value[]){row[ITEM], row[USER], row[TIME],
                                                        oriel_int64_value(context->watermark_ms)});
        }
    }
    free(held);
}

void build_batches(feed *feed)
{
    static const oriel_field fields[] = {{"item", ORIEL_INT64},
                                         {"user", ORIEL_TEXT},
                                         {"time", ORIEL_TIMESTAMP},
                                         {"watermark", ORIEL_INT64}};
    static const oriel_state states[] = {{"held", ORIEL_LIST_STATE, COUNTED(event_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .states = COUNTED(states),
        .on_row = hold,
        .on_timer = release,
    };
    record("batches.rows",
           oriel_stream_process(oriel_stream_key_by(events(feed), "item"), &function, NULL));
}

/* ---- Map state, timers that set later and earlier timers, and a window over what they emit ----
 */

static void add_score(void *user, oriel_context *context, const oriel_element *element)
{
    const oriel_value *row = element->row;
    const oriel_value *old = oriel_map_state_get(context, STATE, row[ITEM]);
    oriel_value score = oriel_int64_value(row[AMOUNT].integer + (old == NULL ? 0 : old[1].integer));
    oriel_map_state_put(context, STATE, (oriel_value[]){row[ITEM], score});
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms | 127);
}

/* Timers at odd times divide a user's scores. One at an even time says that none is left. */
static void decay(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    const oriel_value *key = oriel_context_key(context);
    if (time_ms % 2 == 0) {
        oriel_context_emit_to(context, "emptied", key);
        return;
    }
    for (const oriel_value *entry = oriel_map_state_next(context, STATE, NULL); entry != NULL;
         entry = oriel_map_state_next(context, STATE, entry)) {
        oriel_value item = entry[0];
        int64_t score = entry[1].integer;
        oriel_context_emit(context, (oriel_value[]){key[0], item, entry[1]});
        if (score < 30) {
            oriel_map_state_remove(context, STATE, item);
        } else {
            oriel_map_state_put(context, STATE,
                                (oriel_value[]){item, oriel_int64_value(score / 3)});
        }
    }
    bool is_empty = oriel_state_count(context, STATE) == 0;
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, is_empty ? time_ms - 1 : time_ms + 128);
}

void build_decay(feed *feed)
{
    static const oriel_field fields[] = {
        {"user", ORIEL_TEXT}, {"item", ORIEL_INT64}, {"amount", ORIEL_INT64}};
    static const oriel_field user_fields[] = {{"user", ORIEL_TEXT}};
    static const oriel_field score_fields[] = {{"item", ORIEL_INT64}, {"score", ORIEL_INT64}};
    static const oriel_side_output sides[] = {{"emptied", COUNTED(user_fields)}};
    static const oriel_state states[] = {{"scores", ORIEL_MAP_STATE, COUNTED(score_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .side_outputs = COUNTED(sides),
        .states = COUNTED(states),
        .on_row = add_score,
        .on_timer = decay,
    };
    oriel_stream *scores =
        oriel_stream_process(oriel_stream_key_by(events(feed), "user"), &function, NULL);
    oriel_stream *results = totals(tumbling(scores, "item", 200));

    record("decay.scores", scores);
    record("decay.emptied", oriel_stream_side_output(scores, "emptied"));
    record("decay.totals", results);
    record("decay.late", oriel_stream_late_rows(results));
}
