/* What each province spends in each day, where days start at midnight in UTC+8. */
#include <inttypes.h>
#include <oriel/stream.h>
#include <stdio.h>
#include <time.h>

#define HOUR INT64_C(3600000)
#define MARCH_1 INT64_C(1772323200000) /* 2026-03-01 00:00 UTC */
#define ZONE_MS (8 * HOUR)

static const struct order {
    int64_t time_ms;
    const char *province;
    int32_t yuan;
} orders[] = {
    {MARCH_1 + 2 * HOUR, "Zhejiang", 120},     {MARCH_1 + 9 * HOUR, "Sichuan", 45},
    {MARCH_1 + 16 * HOUR, "Zhejiang", 300},    /* midnight in UTC+8, so 2 March */
    {MARCH_1 + 16 * HOUR - 1, "Zhejiang", 80}, /* out of order, and still 1 March */
    {MARCH_1 + 20 * HOUR, "Sichuan", 60},      {MARCH_1 + 30 * HOUR, "Sichuan", 15},
};

static oriel_status give_orders(void *user, size_t partition, oriel_batch *batch,
                                oriel_supply *supply)
{
    (void)user, (void)partition;
    static const oriel_column columns[] = {ORIEL_MEMBER(orders, time_ms, INT64),
                                           ORIEL_MEMBER(orders, province, C_STRING),
                                           ORIEL_MEMBER(orders, yuan, INT32)};
    batch->row_count = sizeof orders / sizeof *orders;
    batch->columns = columns;
    batch->column_count = 3;
    *supply = ORIEL_SUPPLY_END;
    return ORIEL_OK;
}

/* The columns of a result are the key, the window's start and end, and the aggregates. */
static oriel_status print_days(void *user, const oriel_batch *days)
{
    for (size_t row = 0; row < days->row_count; row++) {
        oriel_text province = oriel_batch_value(days, 0, row).text;
        time_t local_start = (oriel_batch_value(days, 1, row).integer + ZONE_MS) / 1000;
        char date[16];
        strftime(date, sizeof date, "%Y-%m-%d", gmtime(&local_start));
        fprintf(user, "%s %.*s: %" PRId64 " yuan\n", date, (int)province.length, province.bytes,
                oriel_batch_value(days, 3, row).integer);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_job *job = oriel_job_new(NULL);
    oriel_field fields[] = {
        {"time", ORIEL_TIMESTAMP}, {"province", ORIEL_TEXT}, {"yuan", ORIEL_INT64}};
    oriel_timing timing = {.size = sizeof timing, .column = "time", .delay_ms = HOUR};
    oriel_source source = {
        .size = sizeof source,
        .name = "orders",
        .fields = fields,
        .field_count = 3,
        .timing = &timing,
        .pull = give_orders,
    };
    oriel_stream *by_province = oriel_stream_key_by(oriel_job_source(job, &source), "province");

    oriel_spec *spec = oriel_stream_spec(by_province);
    /* Midnight comes 8 hours earlier there than in UTC, so the offset is negative. */
    oriel_spec_tumbling(spec, 24 * HOUR, -ZONE_MS);
    oriel_spec_aggregate(spec, ORIEL_SUM, "yuan", "spent");

    oriel_sink_ops print = {.size = sizeof print, .write = print_days};
    oriel_stream_sink(oriel_stream_window(by_province, spec), &print, stdout);

    oriel_error err;
    bool failed = oriel_job_run(job, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_job_free(job);
    return failed;
}
