/*
 * Every 30 seconds, how many users were active in the last 10 minutes.
 *
 * The clicks come from two web servers. Each is a partition with its own watermark, so it does not
 * matter how far one is read ahead of the other.
 */
#include <inttypes.h>
#include <oriel/stream.h>
#include <stdio.h>
#include <string.h>

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    SERVERS = 2,
    CLICKS = 4,
};

static const struct click {
    int64_t time_ms;
    const char *user;
} clicks[SERVERS][CLICKS] = {
    {{10 * SECOND, "ana"}, {50 * SECOND, "bo"}, {2 * MINUTE, "ana"}, {4 * MINUTE, "robot"}},
    {{20 * SECOND, "ana"}, {40 * SECOND, "robot"}, {70 * SECOND, "chloe"}, {3 * MINUTE, "dev"}},
};

static oriel_status give_clicks(void *user, size_t server, oriel_batch *batch, oriel_supply *supply)
{
    (void)user;
    static const oriel_column columns[SERVERS][2] = {
        {ORIEL_MEMBER(clicks[0], time_ms, INT64), ORIEL_MEMBER(clicks[0], user, C_STRING)},
        {ORIEL_MEMBER(clicks[1], time_ms, INT64), ORIEL_MEMBER(clicks[1], user, C_STRING)},
    };
    batch->row_count = CLICKS;
    batch->columns = columns[server];
    batch->column_count = 2;
    *supply = ORIEL_SUPPLY_END;
    return ORIEL_OK;
}

static bool is_person(void *user, oriel_context *context, const oriel_value *click)
{
    (void)user, (void)context;
    oriel_text name = click[1].text;
    return name.length != 5 || memcmp(name.bytes, "robot", 5) != 0;
}

/* With no key, the columns of a result are the window's start and end, and the aggregates. */
static oriel_status print_counts(void *user, const oriel_batch *counts)
{
    for (size_t row = 0; row < counts->row_count; row++) {
        int64_t end_ms = oriel_batch_value(counts, 1, row).integer;
        fprintf(user, "at %02" PRId64 ":%02" PRId64 ", active: %" PRId64 "\n", end_ms / MINUTE,
                end_ms % MINUTE / SECOND, oriel_batch_value(counts, 2, row).integer);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_job *job = oriel_job_new(NULL);
    oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"user", ORIEL_TEXT}};
    oriel_timing ascending = {.size = sizeof ascending, .column = "time"};
    oriel_source source = {
        .size = sizeof source,
        .name = "clicks",
        .fields = fields,
        .field_count = 2,
        .partition_count = SERVERS,
        .timing = &ascending,
        .pull = give_clicks,
    };
    oriel_stream *people = oriel_stream_filter(oriel_job_source(job, &source), is_person, NULL);

    oriel_spec *spec = oriel_stream_spec(people);
    oriel_spec_sliding(spec, 10 * MINUTE, 30 * SECOND, 0);
    oriel_spec_aggregate(spec, ORIEL_COUNT_DISTINCT, "user", "active");

    oriel_sink_ops print = {.size = sizeof print, .write = print_counts};
    oriel_stream_sink(oriel_stream_window(people, spec), &print, stdout);

    oriel_error err;
    bool failed = oriel_job_run(job, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_job_free(job);
    return failed;
}
