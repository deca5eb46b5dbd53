/* The highest reading of each sensor in each second, straight from an array of structs. */
#include <inttypes.h>
#include <oriel/window.h>
#include <stdio.h>

static const struct reading {
    int64_t time_ms;
    int32_t sensor;
    float celsius;
} readings[] = {{100, 1, 20.5F}, {400, 2, 18}, {1200, 1, 22}, {900, 1, 21.5F}, {1700, 2, 17.5F}};

/* The columns of a result are the key, the window's start and end, and the aggregates. */
static oriel_status print_results(void *user, const oriel_batch *results)
{
    for (size_t row = 0; row < results->row_count; row++) {
        fprintf(user, "sensor %" PRId64 " from %" PRId64 " ms: %.1f\n",
                oriel_batch_value(results, 0, row).integer,
                oriel_batch_value(results, 1, row).integer,
                oriel_batch_value(results, 3, row).real);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_field fields[] = {
        {"time", ORIEL_TIMESTAMP}, {"sensor", ORIEL_INT64}, {"celsius", ORIEL_DOUBLE}};
    oriel_column columns[] = {ORIEL_MEMBER(readings, time_ms, INT64),
                              ORIEL_MEMBER(readings, sensor, INT32),
                              ORIEL_MEMBER(readings, celsius, FLOAT)};
    oriel_batch rows = {.size = sizeof rows, .row_count = 5, .columns = columns, .column_count = 3};

    oriel_spec *spec = oriel_spec_new(fields, 3, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_key(spec, "sensor");
    oriel_spec_tumbling(spec, 1000, 0);
    oriel_spec_aggregate(spec, ORIEL_MAX, "celsius", "highest");

    oriel_window_sink sink = {.size = sizeof sink, .user = stdout, .on_results = print_results};
    oriel_window *window;
    oriel_error err;
    bool failed = oriel_window_new(spec, &sink, &window, &err) ||
                  oriel_window_push(window, &rows, &err) ||
                  oriel_window_advance_watermark(window, ORIEL_TIME_MAX, &err); /* the end */
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_window_free(window);
    oriel_spec_free(spec);
    return failed;
}
