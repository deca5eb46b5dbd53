/* Every stream has the rig's columns, so any operator can read any other. */
#include "stream/random_job.h"

static const oriel_side_output aside = {"aside", rig_fields, COLUMN_COUNT};

static int64_t blend(int64_t a, int64_t b)
{
    return (int64_t)(dice_next(&(dice){31 * (uint64_t)a + (uint64_t)b}) >> 24);
}

/* ---- Callbacks ---- */

static bool keep_most(void *user, oriel_context *context, const oriel_value *row)
{
    return row[VALUE].integer % 5 != 0;
}

static void change_key(void *user, oriel_context *context, const oriel_value *row,
                       oriel_value *mapped)
{
    mapped[VALUE] = oriel_int64_value(blend(row[VALUE].integer, 1));
    mapped[KEY] = key_of((uint64_t)mapped[VALUE].integer);
    mapped[TIME] = row[TIME];
}

/* Now and then one row gives more than a chunk holds. */
static void multiply(void *user, oriel_context *context, const oriel_value *row)
{
    const int64_t value = row[VALUE].integer;
    for (int64_t i = value % 9001 == 2000 ? 1500 : value % 3; i > 0; i--) {
        const oriel_value made[] = {key_of((uint64_t)(value + i)), row[TIME],
                                    oriel_int64_value(blend(value, i))};
        oriel_context_emit(context, made);
    }
}

/* `user` has the place of the reduced row among a window's results. */
static void take_result(void *user, oriel_context *context, const oriel_value *row,
                        oriel_value *mapped)
{
    memcpy(mapped, row + *(const size_t *)user, COLUMN_COUNT * sizeof *row);
}

/* From the key, the bounds and a count. */
static void take_count(void *user, oriel_context *context, const oriel_value *row,
                       oriel_value *mapped)
{
    mapped[KEY] = row[0];
    mapped[TIME] = oriel_int64_value(row[2].integer - 1);
    mapped[VALUE] = oriel_int64_value(blend(row[1].integer, row[3].integer));
}

static oriel_status add_up(void *user, oriel_value *total, const oriel_value *row)
{
    const oriel_value *later = row[TIME].integer > total[TIME].integer ? row : total;
    total[TIME] = later[TIME];
    total[VALUE].integer = (total[VALUE].integer + row[VALUE].integer) % (INT64_C(1) << 40);
    return ORIEL_OK;
}

static void blend_window(void *user, oriel_context *context, const oriel_element *elements,
                         size_t count)
{
    oriel_value made[] = {elements[0].row[KEY], elements[count - 1].row[TIME],
                          oriel_int64_value(context->watermark_ms)};
    for (size_t i = 0; i < count; i++) {
        made[VALUE].integer = blend(made[VALUE].integer, elements[i].row[VALUE].integer);
    }
    oriel_context_emit(context, made);
    if (made[VALUE].integer % 2 == 0) {
        oriel_context_emit_to(context, aside.tag, elements[0].row);
    }
}

static void blend_row(void *user, oriel_context *context, const oriel_element *element)
{
    const oriel_value *row = element->row;
    const oriel_value *before = oriel_value_state_get(context, 0);
    int64_t value = blend(blend(row[VALUE].integer, context->watermark_ms),
                          before == NULL ? element->time_ms : before[VALUE].integer);
    const oriel_value made[] = {row[KEY], row[TIME], oriel_int64_value(value)};
    oriel_value_state_set(context, 0, made);
    if (value % 4 == 0) {
        oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms / 50 * 50 + 100);
    } else if (value % 4 == 1) {
        oriel_context_emit_to(context, aside.tag, made);
    } else {
        oriel_context_emit(context, made);
    }
}

static void blend_second_row(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_delete_timer(context, ORIEL_EVENT_TIME, element->time_ms / 50 * 50 + 50);
    blend_row(user, context, element);
}

static void give_state(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    const oriel_value *held = oriel_value_state_get(context, 0);
    if (held != NULL) {
        oriel_state_clear(context, 0);
        oriel_context_emit(context, held);
        oriel_context_emit_to(context, aside.tag, held);
    }
}

/* ---- Operators ---- */

static void add(random_job *j, oriel_stream *made)
{
    sink_into_digest(made, &j->digests[j->stream_count]);
    j->streams[j->stream_count++] = made;
}

static oriel_stream *any_stream(random_job *j)
{
    return j->streams[dice_between(&j->choices, 0, (int64_t)j->stream_count - 1)];
}

static oriel_stream *key_if(bool is_keyed, oriel_stream *input)
{
    return is_keyed ? oriel_stream_key_by(input, "key") : input;
}

static void add_filter(random_job *j, oriel_stream *input)
{
    add(j, oriel_stream_filter(input, keep_most, NULL));
}

static void add_map(random_job *j, oriel_stream *input)
{
    add(j, oriel_stream_map(input, rig_fields, COLUMN_COUNT, change_key, NULL));
}

static void add_flat_map(random_job *j, oriel_stream *input)
{
    add(j, oriel_stream_flat_map(input, rig_fields, COLUMN_COUNT, multiply, NULL));
}

static oriel_stream *restamp(random_job *j, oriel_stream *input)
{
    const oriel_timing timing = {sizeof timing, "time",
                                 .delay_ms = dice_between(&j->choices, 0, 200)};
    return oriel_stream_timestamps(input, &timing);
}

static void add_timestamps(random_job *j, oriel_stream *input)
{
    add(j, restamp(j, input));
}

static oriel_stream *bare_results(oriel_stream *results)
{
    static size_t places[] = {0, 1, 2, 3};
    size_t count;
    size_t *place = &places[oriel_stream_fields(results, &count) ? count - COLUMN_COUNT : 0];
    return oriel_stream_map(results, rig_fields, COLUMN_COUNT, take_result, place);
}

static int64_t falling_offset(void *user, int64_t time_ms, oriel_span *period)
{
    *(time_ms < 500 ? &period->end_ms : &period->start_ms) = 500;
    return time_ms < 500 ? 33 : -70;
}

static const oriel_zone falling_zone = {sizeof falling_zone, "falling", falling_offset};

static oriel_spec *time_windows(random_job *j, oriel_stream *input)
{
    oriel_spec *spec = oriel_stream_spec(input);
    const int64_t step_ms = dice_between(&j->choices, 5, 60);
    switch (dice_between(&j->choices, 0, 3)) {
    case 0:
        oriel_spec_tumbling(spec, step_ms, 0);
        break;
    case 1:
        oriel_spec_sliding(spec, 2 * step_ms, step_ms, 3);
        break;
    case 2:
        oriel_spec_cumulating(spec, 2 * step_ms, step_ms, 0);
        break;
    default:
        oriel_spec_sessions(spec, step_ms);
        oriel_spec_max_session(spec, step_ms % 3 == 0 ? 3 * step_ms : INT64_MAX);
    }
    if (step_ms % 4 == 0) {
        oriel_spec_time_zone(spec, &falling_zone);
    }
    oriel_spec_allowed_lateness(spec, dice_chance(&j->choices, 50) ? 0 : 40);
    return spec;
}

static void add_reducing_window(random_job *j, oriel_stream *input)
{
    input = oriel_stream_key_by(input, "key");
    oriel_spec *spec = time_windows(j, input);
    oriel_spec_reduce(spec, add_up, NULL, ORIEL_ANY_ORDER);
    oriel_stream *results = oriel_stream_window(input, spec);
    add(j, oriel_stream_late_rows(results));
    add(j, bare_results(results));
}

static void add_filled_window(random_job *j, oriel_stream *input)
{
    input = oriel_stream_key_by(input, "key");
    oriel_spec *spec = oriel_stream_spec(input);
    const int64_t step_ms = dice_between(&j->choices, 40, 90);
    oriel_spec_sliding(spec, step_ms * dice_between(&j->choices, 1, 2), step_ms, 0);
    oriel_spec_time_zone(spec, &falling_zone);
    oriel_spec_fill(spec, 0);
    oriel_spec_allowed_lateness(spec, dice_chance(&j->choices, 50) ? 0 : 40);
    oriel_spec_flags(spec, dice_chance(&j->choices, 70) ? 0 : ORIEL_GENERAL_STRATEGY);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "rows");
    add(j, oriel_stream_map(oriel_stream_window(input, spec), rig_fields, COLUMN_COUNT, take_count,
                            NULL));
}

static void add_window_function(random_job *j, oriel_stream *input)
{
    input = key_if(dice_chance(&j->choices, 80), input);
    oriel_spec *spec = time_windows(j, input);
    const oriel_window_function_ops ops = {sizeof ops, rig_fields, COLUMN_COUNT,
                                           &aside,     1,          .process = blend_window};
    oriel_spec_window_function(spec, &ops, NULL);
    oriel_stream *results = oriel_stream_window(input, spec);
    add(j, oriel_stream_late_rows(results));
    add(j, oriel_stream_side_output(results, aside.tag));
    add(j, bare_results(results));
}

/* Its results have the last of all timestamps, so they get new ones. */
static void add_count_window(random_job *j, oriel_stream *input)
{
    input = oriel_stream_key_by(input, "key");
    oriel_spec *spec = oriel_stream_spec(input);
    oriel_spec_count_windows(spec, 3, dice_between(&j->choices, 0, 2));
    oriel_spec_reduce(spec, add_up, NULL, ORIEL_ANY_ORDER);
    add(j, restamp(j, bare_results(oriel_stream_window(input, spec))));
}

static void add_function(random_job *j, oriel_stream *first, oriel_stream *second, bool connects)
{
    static const oriel_state last = {"last", ORIEL_VALUE_STATE, rig_fields, COLUMN_COUNT};
    const oriel_process_ops ops = {sizeof ops, rig_fields, COLUMN_COUNT,
                                   &aside,     1,          &last,
                                   1,          blend_row,  connects ? blend_second_row : NULL,
                                   give_state};
    const bool is_keyed = dice_chance(&j->choices, 80);
    first = key_if(is_keyed, first);
    oriel_stream *results = connects
                                ? oriel_stream_connect(first, key_if(is_keyed, second), &ops, NULL)
                                : oriel_stream_process(first, &ops, NULL);
    add(j, oriel_stream_side_output(results, aside.tag));
    add(j, results);
}

static void add_process(random_job *j, oriel_stream *input)
{
    add_function(j, input, NULL, false);
}

static void add_connect(random_job *j, oriel_stream *input)
{
    add_function(j, input, any_stream(j), true);
}

static void add_union(random_job *j, oriel_stream *input)
{
    oriel_stream *inputs[3] = {input, any_stream(j)};
    inputs[2] = any_stream(j);
    add(j, oriel_stream_union(inputs, dice_chance(&j->choices, 70) ? 2 : 3));
}

/* ---- Jobs ---- */

void random_job_init(random_job *j, uint64_t seed, int64_t row_count, int64_t most_batch_rows)
{
    j->seed = seed;
    memset(j->digests, 0, sizeof j->digests);
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        supplier_init(&j->suppliers[i], SOURCE_COUNT * seed + i, row_count, 300, most_batch_rows);
    }
}

void random_job_build(random_job *j, oriel_job *into)
{
    static void (*const kinds[])(random_job *, oriel_stream *) = {
        add_filter,          add_map,   add_flat_map,        add_process,      add_timestamps,
        add_reducing_window, add_union, add_window_function, add_count_window, add_connect,
        add_filled_window};
    j->choices = (dice){j->seed};
    j->stream_count = 0;
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        const oriel_timing timing = {sizeof timing, "time",
                                     .delay_ms = dice_between(&j->choices, 0, 40)};
        oriel_source described = supplier_source(&j->suppliers[i]);
        described.partition_count = (size_t)dice_between(&j->choices, 1, MOST_PARTITIONS);
        described.timing = &timing;
        add(j, oriel_job_source(into, &described));
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const bool is_random = j->seed != EVERY_KIND;
        oriel_stream *last = j->streams[j->stream_count - 1];
        oriel_stream *input = is_random && dice_chance(&j->choices, 40) ? any_stream(j) : last;
        kinds[is_random ? dice_next(&j->choices) % COUNT_OF(kinds) : i](j, input);
    }
}

oriel_status random_job_restore(random_job *j, rig *r, size_t threads, const buffer *saved)
{
    rig_renew(r, threads);
    random_job_build(j, r->job);
    oriel_status status = oriel_job_restore(r->job, saved->bytes, saved->length, &r->err);
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        for (size_t p = 0; p < MOST_PARTITIONS; p++) {
            j->suppliers[i].partitions[p].next_row = partition_stats_of(j->streams[i], p).rows;
        }
    }
    return status;
}
