/* Stops in the middle of a window, and goes on from a snapshot as a restarted program would. */
#include <inttypes.h>
#include <oriel/window.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A real program would write to a file, together with its place in the input. */
typedef struct store {
    char *bytes;
    size_t length;
} store;

static oriel_status append_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    (void)group; /* it matters only to spread the keys over several operators */
    store *saved = user;
    char *grown = realloc(saved->bytes, saved->length + length);
    if (grown == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    memcpy(grown + saved->length, bytes, length);
    *saved = (store){grown, saved->length + length};
    return ORIEL_OK;
}

static oriel_status print_totals(void *user, const oriel_batch *totals)
{
    for (size_t row = 0; row < totals->row_count; row++) {
        fprintf(user, "meter %" PRId64 ": %" PRId64 " Wh\n",
                oriel_batch_value(totals, 0, row).integer,
                oriel_batch_value(totals, 3, row).integer);
    }
    return ORIEL_OK;
}

static oriel_status push_usage(oriel_window *window, int64_t time_ms, int64_t meter, int64_t wh,
                               oriel_error *err)
{
    oriel_value row[] = {oriel_int64_value(time_ms), oriel_int64_value(meter),
                         oriel_int64_value(wh)};
    return oriel_window_push_row(window, row, err);
}

static oriel_status first_run(const oriel_spec *spec, const oriel_window_sink *sink, store *saved,
                              oriel_error *err)
{
    oriel_window *window;
    bool failed = oriel_window_new(spec, sink, &window, err) ||
                  push_usage(window, 1000, 7, 40, err) || push_usage(window, 2000, 8, 15, err) ||
                  oriel_window_snapshot(window, append_section, saved, err);
    oriel_window_free(window);
    return failed ? err->status : ORIEL_OK;
}

static oriel_status second_run(const oriel_spec *spec, const oriel_window_sink *sink,
                               const store *saved, oriel_error *err)
{
    oriel_text snapshot = {saved->bytes, saved->length};
    oriel_window *window;
    bool failed = oriel_window_restore(spec, sink, &snapshot, 1, &window, err) ||
                  push_usage(window, 3000, 7, 2, err) ||
                  oriel_window_advance_watermark(window, ORIEL_TIME_MAX, err);
    oriel_window_free(window);
    return failed ? err->status : ORIEL_OK;
}

int main(void)
{
    oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"meter", ORIEL_INT64}, {"wh", ORIEL_INT64}};
    oriel_spec *spec = oriel_spec_new(fields, 3, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_key(spec, "meter");
    oriel_spec_tumbling(spec, 3600000, 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "wh", "total");

    oriel_window_sink sink = {.size = sizeof sink, .user = stdout, .on_results = print_totals};
    store saved = {0};
    oriel_error err;
    bool failed = first_run(spec, &sink, &saved, &err) || second_run(spec, &sink, &saved, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    free(saved.bytes);
    oriel_spec_free(spec);
    return failed;
}
