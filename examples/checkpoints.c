/* A job that stops in mid-window and is run again, and still adds each reading to a total once. */
#include <inttypes.h>
#include <oriel/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct reading {
    int64_t time_ms;
    int64_t litres;
} readings[] = {{1000, 4}, {9000, 1}, {12000, 2}, {18000, 6}, {25000, 3}};

typedef struct meter {
    oriel_job *job;
    size_t next;    /* reading */
    size_t stop_at; /* stands for a signal */
    oriel_column columns[2];
    int64_t billed;
} meter;

static oriel_status give_reading(void *user, size_t partition, oriel_batch *batch,
                                 oriel_supply *supply)
{
    (void)partition;
    meter *m = user;
    if (m->next == m->stop_at) {
        oriel_job_stop(m->job);
        *supply = ORIEL_SUPPLY_WAIT;
        return ORIEL_OK;
    }
    const struct reading *one = &readings[m->next++];
    m->columns[0] = (oriel_column)ORIEL_MEMBER(one, time_ms, INT64);
    m->columns[1] = (oriel_column)ORIEL_MEMBER(one, litres, INT64);
    *batch = (oriel_batch){
        .size = sizeof *batch, .row_count = 1, .columns = m->columns, .column_count = 2};
    *supply = m->next == sizeof readings / sizeof *readings ? ORIEL_SUPPLY_END : ORIEL_SUPPLY_MORE;
    return ORIEL_OK;
}

static oriel_status seek(void *user, size_t partition, int64_t rows)
{
    (void)partition;
    ((meter *)user)->next = (size_t)rows;
    printf("resuming after %" PRId64 " readings\n", rows);
    return ORIEL_OK;
}

static oriel_status bill(void *user, const oriel_batch *windows)
{
    meter *m = user;
    for (size_t row = 0; row < windows->row_count; row++) {
        m->billed += oriel_batch_value(windows, 2, row).integer;
        printf("up to %" PRId64 " ms: %" PRId64 " litres\n",
               oriel_batch_value(windows, 1, row).integer, m->billed);
    }
    return ORIEL_OK;
}

/* The total is the sink's own state, so it goes into each checkpoint. */
static oriel_status save_total(void *user, int64_t number, oriel_write_fn write, void *write_user)
{
    (void)number;
    return write(write_user, &((meter *)user)->billed, sizeof(int64_t));
}

static oriel_status restore_total(void *user, int64_t number, const void *bytes, size_t length)
{
    (void)number;
    if (length != sizeof(int64_t)) {
        return ORIEL_ERR_SNAPSHOT;
    }
    memcpy(&((meter *)user)->billed, bytes, length);
    return ORIEL_OK;
}

static bool run(const char *folder, size_t stop_at)
{
    meter m = {.job = oriel_job_new(NULL), .stop_at = stop_at};
    oriel_field fields[] = {{"time", ORIEL_TIMESTAMP}, {"litres", ORIEL_INT64}};
    oriel_timing timing = {.size = sizeof timing, .column = "time"};
    oriel_source source = {
        .size = sizeof source,
        .fields = fields,
        .field_count = 2,
        .timing = &timing,
        .pull = give_reading,
        .seek = seek,
        .user = &m,
    };
    oriel_stream *rows = oriel_job_source(m.job, &source);
    oriel_spec *spec = oriel_stream_spec(rows);
    oriel_spec_tumbling(spec, 10000, 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "litres", "used");
    oriel_sink_ops sink = {.size = sizeof sink, .write = bill};
    oriel_stream_sink(oriel_stream_window(rows, spec), &sink, &m);

    oriel_participant_ops total = {
        .size = sizeof total, .save = save_total, .restore = restore_total};
    oriel_job_participant(m.job, "total", &total, &m);
    oriel_checkpoint_options checkpoints = {.size = sizeof checkpoints, .folder = folder};
    oriel_job_keep_checkpoints(m.job, &checkpoints);

    oriel_error err;
    bool failed = oriel_job_run(m.job, &err);
    puts(failed ? err.message : oriel_job_has_ended(m.job) ? "ended" : "stopped");
    oriel_job_free(m.job);
    return !failed;
}

int main(void)
{
    char folder[] = "checkpoints-XXXXXX";
    return !(mkdtemp(folder) != NULL && run(folder, 3) && run(folder, SIZE_MAX));
}
