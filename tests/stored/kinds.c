#include "kinds.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const oriel_field fields[COLUMN_COUNT] = {{"key", ORIEL_TEXT},
                                                 {"time", ORIEL_TIMESTAMP},
                                                 {"number", ORIEL_INT64},
                                                 {"real", ORIEL_DOUBLE},
                                                 {"note", ORIEL_TEXT}};
static const oriel_field total_field = {"total", ORIEL_INT64};

int64_t make_row(int64_t number, oriel_value *row)
{
    static const char words[] = "a key that is longer than the short ones";
    const oriel_value null = {ORIEL_NULL};
    const int64_t now_ms = 10 * number;
    row[KEY] = number % 23 == 0 ? null : oriel_text_value(words, number * number % 7 * 9);
    row[TIME] = oriel_int64_value(now_ms - number * 37 % (number % 11 == 0 ? 500 : 90));
    row[NUMBER] = oriel_int64_value(number * 29 % 50);
    row[REAL] = number % 13 == 0 ? null : oriel_double_value((double)(number * number) / 7 - 99);
    row[NOTE] = oriel_text_value(words + number % 19, number % 21);
    return now_ms;
}

/* ---- Functions and state of the user's ---- */

static oriel_status add_number(void *user, void *state, const oriel_value *row)
{
    *(uint8_t *)state += (uint8_t)row[NUMBER].integer;
    return ORIEL_OK;
}

static oriel_status merge_numbers(void *user, void *into, const void *from)
{
    *(uint8_t *)into += *(const uint8_t *)from;
    return ORIEL_OK;
}

static oriel_status give_number(void *user, const void *state, oriel_value *row)
{
    *row = oriel_int64_value(*(const uint8_t *)state);
    return ORIEL_OK;
}

static size_t save_inverted(void *user, const void *state, void *bytes, size_t capacity)
{
    if (capacity > 0) {
        *(uint8_t *)bytes = (uint8_t) ~*(const uint8_t *)state;
    }
    return 1;
}

static oriel_status load_inverted(void *user, void *state, const void *bytes, size_t length)
{
    if (length != 1) {
        return ORIEL_ERR_SNAPSHOT;
    }
    *(uint8_t *)state = (uint8_t) ~*(const uint8_t *)bytes;
    return ORIEL_OK;
}

static const oriel_state_ops inverted = {sizeof inverted, .save = save_inverted,
                                         .load = load_inverted};

static oriel_status fold_number(void *user, oriel_value *total, const oriel_value *row)
{
    total->integer = (total->integer % 1000 * 3 + row[NUMBER].integer) % 1000;
    return ORIEL_OK;
}

static oriel_status reduce_numbers(void *user, oriel_value *total, const oriel_value *row)
{
    total[NUMBER].integer = total[NUMBER].integer % 1000000 + row[NUMBER].integer;
    return ORIEL_OK;
}

static double distance(void *user, const oriel_value *a, const oriel_value *b)
{
    return fabs((double)a[NUMBER].integer - (double)b[NUMBER].integer);
}

static oriel_action on_third_row(void *user, oriel_context *context, void *state,
                                 const oriel_element *element)
{
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms + 150);
    return ++*(uint8_t *)state % 3 == 0 ? ORIEL_FIRE : ORIEL_CONTINUE;
}

static oriel_action on_any_timer(void *user, oriel_context *context, void *state,
                                 oriel_domain domain, int64_t time_ms)
{
    return ORIEL_FIRE;
}

static void count_firings(void *user, oriel_context *context, const oriel_element *elements,
                          size_t count)
{
    uint8_t *of_key = oriel_context_key_state(context);
    uint8_t *of_window = oriel_context_window_state(context);
    const oriel_value row = oriel_int64_value(++*of_key * 10000 + ++*of_window * 100 + (int)count);
    oriel_context_emit(context, &row);
}

/* ---- Operators ---- */

static void add_few(oriel_spec *spec)
{
    oriel_spec_aggregate(spec, ORIEL_SUM, "number", "sum");
    oriel_spec_aggregate(spec, ORIEL_MAX, "note", "note");
}

static void add_all(oriel_spec *spec)
{
    char name[32];
    for (oriel_aggregate one = ORIEL_COUNT; one <= ORIEL_APPROX_COUNT_DISTINCT; one++) {
        for (size_t column = NUMBER; column <= REAL; column++) {
            (void)snprintf(name, sizeof name, "%s %d", fields[column].name, (int)one);
            oriel_spec_aggregate(spec, one, fields[column].name, name);
        }
    }
    oriel_spec_aggregate(spec, ORIEL_FIRST_VALUE, "note", "first");
    oriel_spec_aggregate(spec, ORIEL_COUNT_DISTINCT, "note", "notes");
    oriel_spec_approx_percentile(spec, "real", 0.75, "quartile");
    oriel_aggregate_ops own = {sizeof own,      1,          NULL,          &total_field, 1,
                               ORIEL_ANY_ORDER, add_number, merge_numbers, give_number};
    oriel_spec_custom_aggregate(spec, &own, NULL);
    own.state_ops = &inverted;
    own.fields = &(oriel_field){"inverted", ORIEL_INT64};
    oriel_spec_custom_aggregate(spec, &own, NULL);
}

static void tumbling(oriel_spec *spec)
{
    oriel_spec_tumbling(spec, 700, 0);
    add_all(spec);
}

static void sliding(oriel_spec *spec)
{
    oriel_spec_sliding(spec, 900, 300, 0);
    oriel_spec_allowed_lateness(spec, 200);
    add_all(spec);
}

/* So many values that the sketch keeps registers, and no list. */
static void large_sketch(oriel_spec *spec)
{
    oriel_spec_tumbling(spec, 1000000, 0);
    oriel_spec_aggregate(spec, ORIEL_APPROX_COUNT_DISTINCT, "real", "reals");
}

static void filled_in_zone(oriel_spec *spec)
{
    const oriel_zone zone = {sizeof zone, "+05:45", .fixed_offset_ms = 20700000};
    oriel_spec_time_zone(spec, &zone);
    oriel_spec_cumulating(spec, 800, 100, 0);
    oriel_spec_fill(spec, 0);
    add_few(spec);
}

static void months(oriel_spec *spec)
{
    oriel_spec_calendar_sliding(spec, (oriel_interval){3}, (oriel_interval){1},
                                (oriel_interval){0});
    add_few(spec);
}

static void given_groups(oriel_spec *spec)
{
    oriel_spec_key(spec, "number");
    oriel_spec_key_groups(spec, 50, "number");
    oriel_spec_tumbling(spec, 700, 0);
    add_few(spec);
}

static void sessions(oriel_spec *spec)
{
    oriel_spec_sessions(spec, 60);
    oriel_spec_max_session(spec, 500);
    oriel_spec_allowed_lateness(spec, 100);
    add_all(spec);
}

static void counts(oriel_spec *spec)
{
    oriel_spec_count_windows(spec, 9, 4);
    add_all(spec);
}

static void numbered(oriel_spec *spec)
{
    oriel_spec_numbered_windows(spec, 7, 3);
    oriel_spec_reduce(spec, reduce_numbers, NULL, 0);
}

static void general_sessions(oriel_spec *spec)
{
    oriel_spec_sessions(spec, 60);
    oriel_spec_trigger_every(spec, ORIEL_EVENT_TIME, 130);
    add_all(spec);
}

static void timeout_and_fold(oriel_spec *spec)
{
    oriel_spec_global(spec);
    oriel_spec_trigger_count(spec, 11);
    oriel_spec_trigger_timeout(spec, 300, ORIEL_TIMEOUT_CLEAR);
    oriel_spec_trigger_purging(spec);
    oriel_spec_fold(spec, &total_field, 1, &(oriel_value){ORIEL_INT64}, fold_number, NULL);
}

static void delta_and_evictor(oriel_spec *spec)
{
    oriel_spec_global(spec);
    oriel_spec_trigger_delta(spec, 20, distance, NULL);
    oriel_spec_evict_time(spec, 400, ORIEL_EVICT_BEFORE);
    add_few(spec);
}

static void by_the_clock(oriel_spec *spec)
{
    oriel_spec_processing_time(spec);
    oriel_spec_sliding(spec, 900, 300, 0);
    add_few(spec);
}

static void own_trigger_and_process(oriel_spec *spec)
{
    const oriel_trigger_ops trigger = {sizeof trigger, 1, &inverted, on_third_row, on_any_timer};
    const oriel_window_function_ops process = {
        sizeof process, &total_field, 1, .key_state_size = 1, NULL, 1, &inverted, count_firings};
    oriel_spec_tumbling(spec, 700, 0);
    oriel_spec_custom_trigger(spec, &trigger, NULL);
    oriel_spec_window_function(spec, &process, NULL);
}

const kind kinds[] = {
    {"tumbling", tumbling},
    {"sliding", sliding},
    {"large-sketch", large_sketch},
    {"filled-in-zone", filled_in_zone},
    {"months", months},
    {"given-groups", given_groups},
    {"sessions", sessions},
    {"counts", counts},
    {"numbered", numbered},
    {"general-sessions", general_sessions},
    {"timeout-and-fold", timeout_and_fold},
    {"delta-and-evictor", delta_and_evictor},
    {"by-the-clock", by_the_clock},
    {"own-trigger-and-process", own_trigger_and_process},
    {0},
};

oriel_spec *spec_of(const kind *one)
{
    oriel_spec *spec = oriel_spec_new(fields, COLUMN_COUNT, NULL);
    if (one->define != large_sketch) {
        oriel_spec_key(spec, "key");
    }
    oriel_spec_time(spec, "time");
    oriel_spec_key_groups(spec, 3, NULL);
    one->define(spec);
    return spec;
}

/* ---- The job ---- */

enum {
    LAST_ROW,
    WAITING,
    BY_NUMBER
};

static void remember(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_value_state_set(context, LAST_ROW, element->row);
    oriel_list_state_add(context, WAITING, element->row);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms / 400 * 400 + 400);
}

static void index_by_number(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_map_state_put(context, BY_NUMBER, &element->row[NUMBER]);
}

static void recall(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    for (size_t i = 0; i < oriel_state_count(context, WAITING); i++) {
        oriel_value row[COLUMN_COUNT];
        memcpy(row, oriel_list_state_get(context, WAITING, i), sizeof row);
        const oriel_value *match = oriel_map_state_get(context, BY_NUMBER, row[NUMBER]);
        const oriel_value *last = oriel_value_state_get(context, LAST_ROW);
        row[NOTE] = match != NULL ? match[NOTE - NUMBER] : (last != NULL ? last : row)[NOTE];
        oriel_context_emit(context, row);
    }
    oriel_state_clear(context, WAITING);
}

static int64_t after_every_fifth(void *user, void *state, const oriel_element *element)
{
    return ++*(uint8_t *)state % 5 == 0 ? element->time_ms - 200 : ORIEL_TIME_MIN;
}

oriel_stream *build_job(oriel_job *job, oriel_stream **sources)
{
    static const oriel_state states[] = {
        {"last", ORIEL_VALUE_STATE, fields, COLUMN_COUNT},
        {"waiting", ORIEL_LIST_STATE, fields, COLUMN_COUNT},
        {"by number", ORIEL_MAP_STATE, &fields[NUMBER], COLUMN_COUNT - NUMBER},
    };
    const oriel_timing bounded = {sizeof bounded, "time", .delay_ms = 100};
    const oriel_timing custom = {sizeof custom, "time", ORIEL_WATERMARKS_CUSTOM,
                                 .on_row = after_every_fifth, .state_size = 1};
    oriel_source source = {sizeof source, "rows", fields, COLUMN_COUNT, 2, &bounded};
    sources[0] = oriel_job_source(job, &source);
    source.partition_count = 1;
    source.timing = &custom;
    sources[1] = oriel_job_source(job, &source);

    const oriel_process_ops function = {sizeof function,
                                        fields,
                                        COLUMN_COUNT,
                                        .states = states,
                                        .state_count = 3,
                                        .on_row = remember,
                                        .on_second_row = index_by_number,
                                        .on_timer = recall};
    oriel_stream *both[] = {
        oriel_stream_connect(oriel_stream_key_by(sources[0], "key"),
                             oriel_stream_key_by(sources[1], "key"), &function, NULL),
        oriel_stream_timestamps(sources[1], &bounded),
    };
    oriel_stream *keyed = oriel_stream_key_by(oriel_stream_union(both, 2), "key");
    oriel_spec *spec = oriel_stream_spec(keyed);
    oriel_spec_tumbling(spec, 700, 0);
    add_few(spec);
    return oriel_stream_window(keyed, spec);
}
