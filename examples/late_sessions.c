/*
 * Visits to a web site: a visitor's clicks belong together until they pause for 30 seconds.
 *
 * Clicks come out of order. The watermark waits 5 seconds for them. A click that misses it still
 * corrects its visit for another minute, and after that goes to the late output.
 */
#include <inttypes.h>
#include <oriel/window.h>
#include <stdio.h>
#include <string.h>

enum {
    SECOND = 1000,
    GAP_MS = 30 * SECOND,
    DELAY_MS = 5 * SECOND,
    LATENESS_MS = 60 * SECOND,
};

static const struct click {
    const char *visitor;
    int64_t second;
} clicks[] = {
    {"ana", 0},  /* opens a visit */
    {"ana", 10}, /* lengthens it */
    {"bo", 50},  /* moves the watermark past its end, so it fires */
    {"ana", 8},  /* corrects it */
    {"bo", 200}, /* moves the watermark past its allowed lateness, so it is forgotten */
    {"ana", 12}, /* is too late */
};

static oriel_status print_visits(void *user, const oriel_batch *visits)
{
    for (size_t row = 0; row < visits->row_count; row++) {
        oriel_text visitor = oriel_batch_value(visits, 0, row).text;
        int64_t start_ms = oriel_batch_value(visits, 1, row).integer;
        int64_t end_ms = oriel_batch_value(visits, 2, row).integer;
        int64_t count = oriel_batch_value(visits, 3, row).integer;
        fprintf(user, "%s: %.*s from %" PRId64 " s to %" PRId64 " s, clicks: %" PRId64 "\n",
                visits->firings[row] == ORIEL_LATE ? "correction" : "visit", (int)visitor.length,
                visitor.bytes, start_ms / SECOND, end_ms / SECOND, count);
    }
    return ORIEL_OK;
}

static oriel_status print_late_click(void *user, const oriel_value *row)
{
    fprintf(user, "too late: %.*s at %" PRId64 " s\n", (int)row[0].text.length, row[0].text.bytes,
            row[1].integer / SECOND);
    return ORIEL_OK;
}

static oriel_status push_clicks(oriel_window *window, oriel_error *err)
{
    for (size_t i = 0; i < sizeof clicks / sizeof *clicks; i++) {
        int64_t time_ms = clicks[i].second * SECOND;
        oriel_value row[] = {oriel_text_value(clicks[i].visitor, strlen(clicks[i].visitor)),
                             oriel_int64_value(time_ms)};
        /* A watermark that does not rise is ignored, so the newest time need not be tracked. */
        if (oriel_window_push_row(window, row, err) ||
            oriel_window_advance_watermark(window, time_ms - DELAY_MS - 1, err)) {
            return err->status;
        }
    }
    return oriel_window_advance_watermark(window, ORIEL_TIME_MAX, err);
}

int main(void)
{
    oriel_field fields[] = {{"visitor", ORIEL_TEXT}, {"time", ORIEL_TIMESTAMP}};
    oriel_spec *spec = oriel_spec_new(fields, 2, NULL);
    oriel_spec_key(spec, "visitor");
    oriel_spec_time(spec, "time");
    oriel_spec_sessions(spec, GAP_MS);
    oriel_spec_allowed_lateness(spec, LATENESS_MS);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "clicks");

    oriel_window_sink sink = {
        .size = sizeof sink,
        .user = stdout,
        .on_results = print_visits,
        .on_late = print_late_click,
    };
    oriel_window *window;
    oriel_error err;
    bool failed = oriel_window_new(spec, &sink, &window, &err) || push_clicks(window, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_window_free(window);
    oriel_spec_free(spec);
    return failed;
}
