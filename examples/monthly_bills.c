/* Each customer's use in each month of the calendar in Paris, even in a month with none. */
#include <inttypes.h>
#include <oriel/window.h>
#include <oriel/zones.h>
#include <stdio.h>

#define HOUR INT64_C(3600000)
#define DAY (24 * HOUR)
#define MARCH_1 INT64_C(1772323200000) /* 2026-03-01 00:00 UTC */

static const struct use {
    int64_t time_ms;
    const char *customer;
    int32_t units;
} uses[] = {
    {MARCH_1 - 2 * HOUR, "Ada", 5},
    {MARCH_1 - HOUR, "Bo", 7}, /* midnight in Paris, so March */
    {MARCH_1 + 40 * DAY, "Ada", 2},
};

/* The bounds are instants, so March is an hour short: the clocks go forward in it. */
static oriel_status print_bills(void *user, const oriel_batch *bills)
{
    for (size_t row = 0; row < bills->row_count; row++) {
        oriel_text customer = oriel_batch_value(bills, 0, row).text;
        int64_t start_ms = oriel_batch_value(bills, 1, row).integer;
        int64_t end_ms = oriel_batch_value(bills, 2, row).integer;
        oriel_value units = oriel_batch_value(bills, 3, row);
        fprintf(user, "%.*s: %" PRId64 " units in a month of %" PRId64 " hours\n",
                (int)customer.length, customer.bytes, units.type == ORIEL_NULL ? 0 : units.integer,
                (end_ms - start_ms) / HOUR);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_error err;
    oriel_zone paris = {.size = sizeof paris};
    if (oriel_zone_find("Europe/Paris", &paris, &err) != ORIEL_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    oriel_field fields[] = {
        {"time", ORIEL_TIMESTAMP}, {"customer", ORIEL_TEXT}, {"units", ORIEL_INT64}};
    oriel_column columns[] = {ORIEL_MEMBER(uses, time_ms, INT64),
                              ORIEL_MEMBER(uses, customer, C_STRING),
                              ORIEL_MEMBER(uses, units, INT32)};
    oriel_batch rows = {.size = sizeof rows, .row_count = 3, .columns = columns, .column_count = 3};

    oriel_spec *spec = oriel_spec_new(fields, 3, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_key(spec, "customer");
    oriel_spec_time_zone(spec, &paris);
    oriel_spec_calendar_tumbling(spec, (oriel_interval){.months = 1}, (oriel_interval){0});
    oriel_spec_fill(spec, 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "units", "used");

    oriel_window_sink sink = {.size = sizeof sink, .user = stdout, .on_results = print_bills};
    oriel_window *window;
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
