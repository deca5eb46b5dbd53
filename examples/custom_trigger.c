/*
 * A report on a boiler's pressure for each minute, with a trigger of our own: it fires at the end
 * of the minute as usual, and at once for the minute's first reading over a limit.
 */
#include <inttypes.h>
#include <oriel/window.h>
#include <stdio.h>

enum {
    TIME,
    PRESSURE
};

/* oriel keeps one for each window, as zeros at first, and includes it in snapshots. */
typedef struct alarm_state {
    bool raised;
} alarm_state;

static oriel_action on_element(void *user, oriel_context *context, void *state,
                               const oriel_element *element)
{
    const double *limit = user;
    alarm_state *alarm = state;
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, context->last_ms);
    if (alarm->raised || element->row[PRESSURE].real <= *limit) {
        return ORIEL_CONTINUE;
    }
    alarm->raised = true;
    return ORIEL_FIRE;
}

static oriel_action on_timer(void *user, oriel_context *context, void *state, oriel_domain domain,
                             int64_t time_ms)
{
    (void)user, (void)state;
    return domain == ORIEL_EVENT_TIME && time_ms == context->last_ms ? ORIEL_FIRE : ORIEL_CONTINUE;
}

static const oriel_trigger_ops alarm_trigger = {
    .size = sizeof alarm_trigger,
    .state_size = sizeof(alarm_state),
    .on_element = on_element,
    .on_timer = on_timer,
};

/* With no key, the columns are the window's start and end, and the aggregates. */
static oriel_status print_reports(void *user, const oriel_batch *reports)
{
    for (size_t row = 0; row < reports->row_count; row++) {
        fprintf(user, "%s: minute %" PRId64 ", %" PRId64 " readings, up to %.1f bar\n",
                reports->firings[row] == ORIEL_EARLY ? "alarm" : "report",
                oriel_batch_value(reports, 0, row).integer / 60000,
                oriel_batch_value(reports, 2, row).integer,
                oriel_batch_value(reports, 3, row).real);
    }
    return ORIEL_OK;
}

int main(void)
{
    static const int64_t times_ms[] = {5000, 20000, 35000, 50000, 65000, 80000};
    static const double pressures[] = {2.1, 3.4, 3.9, 2.6, 2.2, 2.0};
    oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"pressure", ORIEL_DOUBLE}};
    oriel_column columns[] = {{.cells = times_ms, .layout = ORIEL_LAYOUT_INT64},
                              {.cells = pressures, .layout = ORIEL_LAYOUT_DOUBLE}};
    oriel_batch rows = {.size = sizeof rows, .row_count = 6, .columns = columns, .column_count = 2};

    double limit = 3.0;
    oriel_spec *spec = oriel_spec_new(fields, 2, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_tumbling(spec, 60000, 0);
    oriel_spec_custom_trigger(spec, &alarm_trigger, &limit);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "readings");
    oriel_spec_aggregate(spec, ORIEL_MAX, "pressure", "highest");

    oriel_window_sink sink = {.size = sizeof sink, .user = stdout, .on_results = print_reports};
    oriel_window *window;
    oriel_error err;
    bool failed = oriel_window_new(spec, &sink, &window, &err) ||
                  oriel_window_push(window, &rows, &err) ||
                  oriel_window_advance_watermark(window, ORIEL_TIME_MAX, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_window_free(window);
    oriel_spec_free(spec);
    return failed;
}
