/* Mistakes in a spec, and structs from older and newer headers. */
#include "api/rig.h"

static rig r;
static oriel_spec *s;

static void check_refused(oriel_spec *spec, oriel_status status, const char *message)
{
    oriel_window_sink sink = rig_sink(&r);
    assert_fails(&r, oriel_window_new(spec, &sink, &r.window, &r.err), status, message);
    assert_null(r.window);
    oriel_spec_free(spec);
}

/* The calls set `s` up. They must also bear a spec that is NULL, or has a mistake already. */
#define REFUSED(message, ...)                                                               \
    (s = keyed_spec(), __VA_ARGS__, check_refused(s, ORIEL_ERR_INVALID, message), s = NULL, \
     __VA_ARGS__, check_refused(s, ORIEL_ERR_NOMEM, "out of memory"),                       \
     s = oriel_spec_new(NULL, 1, NULL), __VA_ARGS__,                                        \
     check_refused(s, ORIEL_ERR_INVALID, "a schema's fields are NULL"))

static oriel_status keep_total(void *user, oriel_value *total, const oriel_value *row)
{
    return ORIEL_OK;
}

static oriel_action always_fire(void *user, oriel_context *context, void *state,
                                const oriel_element *element)
{
    return ORIEL_FIRE;
}

static void columns_must_exist_and_fit(void **state)
{
    REFUSED("the key: the input has no column 'nope'", oriel_spec_key(s, "nope"));
    REFUSED("the key needs a column", oriel_spec_key(s, NULL));
    REFUSED("the time: column 'key' is text", oriel_spec_time(s, "key"));
    REFUSED("the session gap: column 'key'", oriel_spec_dynamic_sessions(s, "key"));
    REFUSED("the key group: column 'key'", oriel_spec_key_groups(s, 4, "key"));
    REFUSED("needs numbers, and column 'key'", oriel_spec_aggregate(s, ORIEL_SUM, "key", NULL));
    REFUSED("needs a column", oriel_spec_aggregate(s, ORIEL_MIN, NULL, NULL));
    check_refused(oriel_spec_new(&(oriel_field){NULL, ORIEL_TEXT}, 1, NULL), ORIEL_ERR_INVALID,
                  "a field has no name");
    check_refused(oriel_spec_new(&(oriel_field){"x", 77}, 1, NULL), ORIEL_ERR_INVALID,
                  "field 'x' has no known type");
    s = oriel_spec_new((oriel_field[]){{"x", ORIEL_TEXT}, {"x", ORIEL_TEXT}}, 2, NULL);
    oriel_spec_key(s, "x");
    check_refused(s, ORIEL_ERR_INVALID, "more than one column 'x'");
    s = oriel_spec_new(rig_fields, COLUMN_COUNT, NULL);
    oriel_spec_tumbling(s, 10, 0);
    check_refused(s, ORIEL_ERR_INVALID, "time windows need oriel_spec_time");
}

static void extensions_must_suit_the_windows(void **state)
{
    const oriel_interval none = {0};
    const oriel_interval year = {12, 0};
    const oriel_interval week = {0, 604800000};
    REFUSED("the window size is 1 months and 1 ms",
            oriel_spec_calendar_tumbling(s, (oriel_interval){1, 1}, none));
    REFUSED("the slide is 0 months", oriel_spec_calendar_sliding(s, year, week, none));
    REFUSED("the step is 0 months", oriel_spec_calendar_cumulating(s, year, week, none));
    REFUSED("the offset is 12 months", oriel_spec_calendar_tumbling(s, year, year));
    REFUSED("oriel_zone", oriel_spec_time_zone(s, NULL));
    REFUSED("a time zone has no name", oriel_spec_time_zone(s, &(oriel_zone){sizeof(oriel_zone)}));
    REFUSED("cannot be more than a day",
            oriel_spec_time_zone(
                s, &(oriel_zone){sizeof(oriel_zone), "far", .fixed_offset_ms = week.ms}));
    REFUSED("cannot be negative", oriel_spec_fill(s, -1));
    REFUSED("can be filled", oriel_spec_sessions(s, 5), oriel_spec_fill(s, 0));
    REFUSED("can be filled", oriel_spec_tumbling(s, 5, 0), oriel_spec_processing_time(s),
            oriel_spec_fill(s, 0));
    REFUSED("a window function does not run", oriel_spec_tumbling(s, 5, 0), list_values(s),
            oriel_spec_fill(s, 0));
    REFUSED("the longest session is 0", oriel_spec_max_session(s, 0));
    REFUSED("goes only with sessions", oriel_spec_global(s), oriel_spec_max_session(s, 5));
}

static void windows_must_make_sense(void **state)
{
    REFUSED("no windows are chosen", oriel_spec_processing_time(s), oriel_spec_memory_limit(s, 0));
    REFUSED("chosen twice", oriel_spec_global(s), oriel_spec_count_windows(s, 2, 1));
    REFUSED("the window size is 0, and must be positive", oriel_spec_tumbling(s, 0, 0));
    REFUSED("the slide is -1", oriel_spec_sliding(s, 5, -1, 0));
    REFUSED("the offset is -5 ms", oriel_spec_sliding(s, 10, 5, -5));
    REFUSED("the limit is 10000000", oriel_spec_sliding(s, INT64_MAX, 1, 0));
    REFUSED("a multiple of their step of 3 ms", oriel_spec_cumulating(s, 10, 3, 0));
    REFUSED("the session gap is 0", oriel_spec_sessions(s, 0));
    REFUSED("at most 2^60", oriel_spec_numbered_windows(s, INT64_MAX, 1));
    REFUSED("cannot be negative", oriel_spec_allowed_lateness(s, -1));
    REFUSED("the oriel_assigner_ops is NULL", oriel_spec_custom_windows(s, NULL, NULL));
    const oriel_assigner_ops empty = {sizeof empty};
    REFUSED("needs assign", oriel_spec_custom_windows(s, &empty, NULL));
    REFUSED("expected 1 to 32768", oriel_spec_key_groups(s, 0, NULL));
    REFUSED("cannot own 2 key groups from 127 on", oriel_spec_global(s),
            oriel_spec_own_key_groups(s, 127, 2));
    REFUSED("the flags 0x8 are unknown", oriel_spec_flags(s, 9));
}

static void triggers_and_evictors_must_suit_the_windows(void **state)
{
    const oriel_trigger_ops unmerging = {sizeof unmerging, .on_element = always_fire};
    const oriel_trigger_ops empty = {sizeof empty};
    REFUSED("set that one first", oriel_spec_trigger_purging(s));
    REFUSED("time domain 0 is unknown", oriel_spec_trigger_at_end(s, 0));
    REFUSED("interval is -1 ms", oriel_spec_trigger_every(s, ORIEL_EVENT_TIME, -1));
    REFUSED("needs a distance function", oriel_spec_trigger_delta(s, 1, NULL, NULL));
    REFUSED("flags 0x4 are unknown", oriel_spec_trigger_timeout(s, 1, 4));
    REFUSED("needs on_element", oriel_spec_custom_trigger(s, &empty, NULL));
    REFUSED("take no trigger", oriel_spec_numbered_windows(s, 1, 1), oriel_spec_trigger_never(s));
    REFUSED("never reaches the end", oriel_spec_global(s),
            oriel_spec_trigger_at_end(s, ORIEL_PROCESSING_TIME));
    REFUSED("a trigger without on_merge cannot", oriel_spec_sessions(s, 1),
            oriel_spec_custom_trigger(s, &unmerging, NULL));
    REFUSED("a trigger with a timeout cannot", oriel_spec_sessions(s, 1),
            oriel_spec_trigger_count(s, 1), oriel_spec_trigger_timeout(s, 1, 0));
    REFUSED("one evictor", oriel_spec_count_windows(s, 2, 1),
            oriel_spec_evict_time(s, 1, ORIEL_EVICT_AFTER));
    REFUSED("ORIEL_EVICT_BEFORE or", oriel_spec_evict_count(s, 1, 0));
    REFUSED("needs a distance function", oriel_spec_evict_delta(s, 1, NULL, NULL, 1));
    REFUSED("the oriel_evictor_ops is NULL", oriel_spec_custom_evictor(s, NULL, NULL));
}

static void emit_nothing(void *user, oriel_context *context, const oriel_element *elements,
                         size_t count)
{
    (void)user, (void)context, (void)elements, (void)count;
}

static void declare_side_outputs(oriel_spec *spec, const oriel_side_output *sides, size_t count)
{
    const oriel_window_function_ops ops = {sizeof ops, .side_outputs = sides,
                                           .side_output_count = count, .process = emit_nothing};
    oriel_spec_window_function(spec, &ops, NULL);
}

static void functions_must_be_complete(void **state)
{
    const oriel_value nulls[COLUMN_COUNT] = {0};
    const oriel_value number = oriel_int64_value(1);
    const oriel_aggregate_ops aggregate = {sizeof aggregate};
    const oriel_window_function_ops process = {sizeof process};
    REFUSED("the aggregate 99 is unknown", oriel_spec_aggregate(s, 99, "value", NULL));
    REFUSED("must be from 0 to 1", oriel_spec_approx_percentile(s, "value", 50, NULL));
    REFUSED("needs add and result", oriel_spec_custom_aggregate(s, &aggregate, NULL));
    REFUSED("reduce needs a function", oriel_spec_reduce(s, NULL, NULL, 0));
    REFUSED("0 or ORIEL_ANY_ORDER", oriel_spec_reduce(s, keep_total, NULL, 2));
    REFUSED("the fold's initial row: column 'key'",
            oriel_spec_fold(s, rig_fields, 1, &number, keep_total, NULL));
    REFUSED("sessions merge, and a fold", oriel_spec_sessions(s, 1),
            oriel_spec_fold(s, rig_fields, 1, nulls, keep_total, NULL));
    REFUSED("needs process", oriel_spec_window_function(s, &process, NULL));
    REFUSED("one window function", list_values(s), list_values(s));
    const oriel_side_output sides[] = {
        {"x", rig_fields, 1}, {"x", rig_fields, 1}, {NULL, rig_fields, 1}};
    REFUSED("'x' is declared twice", declare_side_outputs(s, sides, 2));
    REFUSED("a side output has no name", declare_side_outputs(s, sides + 1, 2));
    REFUSED("side outputs are NULL", declare_side_outputs(s, NULL, 1));
    REFUSED("has 4097 side outputs", declare_side_outputs(s, sides, 4097));
}

static void an_older_struct_lacks_its_later_members(void **state)
{
    r.spec = spec_for_strategy("slices");
    r.output[0] = '\0';
    oriel_window_sink sink = rig_sink(&r);
    sink.size = offsetof(oriel_window_sink, on_late);
    assert_int_equal(oriel_window_new(r.spec, &sink, &r.window, NULL), ORIEL_OK);
    assert_plays(&r, "a 1 1; watermark 9; a 2 2", "a 0 10 1");
    oriel_window_stats stats = {.size = offsetof(oriel_window_stats, late_rows), .late_rows = -7};
    oriel_window_get_stats(r.window, &stats);
    assert_int_equal(stats.rows, 2);
    assert_int_equal(stats.late_rows, -7);
    rig_close(&r);
}

static void a_newer_struct_is_taken_if_its_extra_members_are_zero(void **state)
{
    struct {
        oriel_trigger_ops ops;
        size_t extra;
    } newer = {{sizeof newer, .on_element = always_fire}, 0};
    s = spec_for_strategy("slices");
    oriel_spec_custom_trigger(s, &newer.ops, NULL);
    rig_open(&r, s);
    assert_plays(&r, "a 1 1", "a 0 10 1");
    rig_close(&r);
    newer.extra = 1;
    REFUSED("oriel_trigger_ops sets members that", oriel_spec_custom_trigger(s, &newer.ops, NULL));
    newer.ops.size = SIZE_MAX - 7;
    REFUSED("set it to sizeof(oriel_trigger_ops)", oriel_spec_custom_trigger(s, &newer.ops, NULL));
    newer.ops.size = 0;
    REFUSED("set it to sizeof(oriel_trigger_ops)", oriel_spec_custom_trigger(s, &newer.ops, NULL));
}

static void an_operator_is_not_changed_by_its_spec(void **state)
{
    rig_open(&r, spec_for_strategy("slices"));
    oriel_spec_aggregate(r.spec, ORIEL_COUNT, NULL, NULL);
    oriel_spec_trigger_count(r.spec, 1);
    oriel_spec_free(r.spec);
    r.spec = NULL;
    assert_plays(&r, "a 1 1; a 2 2; end", "a 0 10 3");
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_must_exist_and_fit),
        cmocka_unit_test(windows_must_make_sense),
        cmocka_unit_test(extensions_must_suit_the_windows),
        cmocka_unit_test(triggers_and_evictors_must_suit_the_windows),
        cmocka_unit_test(functions_must_be_complete),
        cmocka_unit_test(an_older_struct_lacks_its_later_members),
        cmocka_unit_test(a_newer_struct_is_taken_if_its_extra_members_are_zero),
        cmocka_unit_test(an_operator_is_not_changed_by_its_spec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
