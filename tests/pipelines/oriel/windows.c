/* Pipelines of windows: their side outputs, and windows over their results. */
#include "parts.h"
#include "pipelines.h"
#include "recorder.h"

static const oriel_field user_amount_fields[] = {{"user", ORIEL_TEXT}, {"amount", ORIEL_INT64}};

void build_lateness(feed *feed)
{
    oriel_stream *results = totals(with_lateness(tumbling(events(feed), "user", 100), 80));
    oriel_stream *late = oriel_stream_late_rows(results);
    windowed pairs = window_by(late, "item");
    oriel_spec_count_windows(pairs.spec, 2, 0);
    oriel_spec_aggregate(pairs.spec, ORIEL_SUM, "amount", "amount");

    record("lateness.totals", results);
    record("lateness.late", late);
    record("lateness.late_pairs", oriel_stream_window(pairs.stream, pairs.spec));
    record("lateness.late_totals", totals(tumbling(late, "user", 1000)));
}

static void number_visit(void *user, oriel_context *context, const oriel_element *elements,
                         size_t count)
{
    int64_t *firings = oriel_context_key_state(context);
    if (firings == NULL) {
        return;
    }
    ++*firings;
    if (count == 1) {
        const oriel_value *row = elements[0].row;
        oriel_context_emit_to(context, "singles", (oriel_value[]){row[USER], row[AMOUNT]});
        return;
    }
    oriel_context_emit(context,
                       (oriel_value[]){oriel_int64_value(*firings), oriel_int64_value(count),
                                       oriel_int64_value(context->watermark_ms)});
}

void build_visits(feed *feed)
{
    static const oriel_field fields[] = {
        {"firings", ORIEL_INT64}, {"count", ORIEL_INT64}, {"watermark", ORIEL_INT64}};
    oriel_window_function_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .side_outputs = &(oriel_side_output){"singles", COUNTED(user_amount_fields)},
        .side_output_count = 1,
        .key_state_size = sizeof(int64_t),
        .process = number_visit,
    };
    windowed sessions = with_lateness(window_by(events(feed), "user"), 100);
    oriel_spec_sessions(sessions.spec, 60);
    oriel_spec_window_function(sessions.spec, &function, NULL);
    oriel_stream *visits = oriel_stream_window(sessions.stream, sessions.spec);
    oriel_stream *singles = oriel_stream_side_output(visits, "singles");

    record("visits.visits", visits);
    record("visits.late", oriel_stream_late_rows(visits));
    record("visits.singles", singles);
    record("visits.single_totals", totals(tumbling(singles, NULL, 250)));
}

static void find_peaks(void *user, oriel_context *context, const oriel_element *elements,
                       size_t count)
{
    int64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        const oriel_value *row = elements[i].row;
        if (row[AMOUNT].integer > highest) {
            highest = row[AMOUNT].integer;
            oriel_context_emit_to(context, "peaks", (oriel_value[]){row[USER], row[AMOUNT]});
        }
    }
    oriel_context_emit(context,
                       (oriel_value[]){elements[0].row[USER], elements[count - 1].row[USER]});
}

void build_all_window(feed *feed)
{
    static const oriel_field fields[] = {{"first", ORIEL_TEXT}, {"last", ORIEL_TEXT}};
    oriel_window_function_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .side_outputs = &(oriel_side_output){"peaks", COUNTED(user_amount_fields)},
        .side_output_count = 1,
        .process = find_peaks,
    };
    windowed windows = with_lateness(sliding(events(feed), NULL, 200, 100), 50);
    oriel_spec_window_function(windows.spec, &function, NULL);
    oriel_stream *ends = oriel_stream_window(windows.stream, windows.spec);

    record("all_window.ends", ends);
    record("all_window.peaks", oriel_stream_side_output(ends, "peaks"));
    record("all_window.late", oriel_stream_late_rows(ends));
}

void build_cascade(feed *feed)
{
    oriel_stream *items = totals(tumbling(oriel_stream_key_by(events(feed), "user"), "item", 100));
    oriel_stream *users = totals(sliding(items, "user", 400, 200));

    record("cascade.items", items);
    record("cascade.users", users);
    record("cascade.all", totals(tumbling(users, NULL, 600)));
}

void build_late_cascade(feed *feed)
{
    oriel_stream *users = totals(with_lateness(sliding(events(feed), "user", 200, 100), 500));
    oriel_stream *counts = totals(with_lateness(tumbling(users, "count", 200), 100));

    record("late_cascade.users", users);
    record("late_cascade.counts", counts);
    record("late_cascade.late", oriel_stream_late_rows(counts));
}
