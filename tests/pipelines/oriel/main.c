/* Runs each pipeline over an input file, and prints the outputs. */
#include <string.h>

#include "pipelines.h"
#include "recorder.h"
#include "support.h"

static const char usage[] =
    "usage: pipeline-runner INPUT pull|push|push-rows THREADS...\n"
    "Each count of threads runs one part of the input, from a snapshot of the part before.";

static const struct pipeline {
    const char *name;
    void (*build)(feed *feed);
} pipelines[] = {
    {"transforms", build_transforms},
    {"routing", build_routing},
    {"lateness", build_lateness},
    {"visits", build_visits},
    {"all_window", build_all_window},
    {"cascade", build_cascade},
    {"late_cascade", build_late_cascade},
    {"timeouts", build_timeouts},
    {"batches", build_batches},
    {"decay", build_decay},
    {"union", build_union},
    {"connect", build_connect},
    {"keyed_connect", build_keyed_connect},
    {"restamp", build_restamp},
    {"generator", build_generator},
    {"partitions", build_partitions},
    {"idleness", build_idleness},
};

typedef struct plan {
    input_row *rows;
    size_t row_count;
    feed_mode mode;
    char **threads; /* for each part */
    size_t part_count;
} plan;

typedef struct snapshot {
    char *bytes;
    size_t length;
} snapshot;

static oriel_status append(void *file, const void *bytes, size_t length)
{
    return fwrite(bytes, 1, length, file) == length ? ORIEL_OK : ORIEL_ERR_IO;
}

static oriel_status save(oriel_job *job, snapshot *saved, oriel_error *err)
{
    free(saved->bytes);
    FILE *file = must_have(open_memstream(&saved->bytes, &saved->length));
    oriel_status status = oriel_job_snapshot(job, append, file, err);
    fclose(file);
    return status;
}

static oriel_status run_part(const struct pipeline *pipeline, const plan *plan, size_t part,
                             snapshot *saved, oriel_error *err)
{
    oriel_job_options options = {.size = sizeof options,
                                 .threads = strtoul(plan->threads[part], NULL, 10)};
    oriel_job *job = oriel_job_new(&options);
    feed *feed = feed_new(job, plan->mode, plan->rows, plan->row_count);
    pipeline->build(feed);

    oriel_status status = part == 0 ? oriel_job_start(job, err)
                                    : oriel_job_restore(job, saved->bytes, saved->length, err);
    if (status == ORIEL_OK) {
        feed_resume(feed);
        if (part + 1 == plan->part_count) {
            status = feed_to_end(feed, err);
        } else {
            size_t end_line = plan->row_count * (part + 1) / plan->part_count;
            status = feed_until(feed, end_line, err) ? err->status : save(job, saved, err);
        }
    }
    oriel_job_free(job);
    feed_free(feed);
    return status;
}

static bool run(const struct pipeline *pipeline, const plan *plan)
{
    snapshot saved = {0};
    oriel_error err;
    bool failed = false;
    for (size_t part = 0; part < plan->part_count && !failed; part++) {
        failed = run_part(pipeline, plan, part, &saved, &err) != ORIEL_OK;
    }
    if (failed) {
        fprintf(stderr, "%s: %s\n", pipeline->name, err.message);
    }
    free(saved.bytes);
    return !failed;
}

static feed_mode mode_named(const char *name)
{
    static const char *const names[] = {
        [FEED_PULL] = "pull", [FEED_PUSH] = "push", [FEED_PUSH_ROWS] = "push-rows"};
    for (size_t mode = 0; mode < COUNT_OF(names); mode++) {
        if (strcmp(name, names[mode]) == 0) {
            return mode;
        }
    }
    die(usage);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        die(usage);
    }
    plan plan = {.mode = mode_named(argv[2]), .threads = &argv[3], .part_count = argc - 3};
    plan.rows = input_read(argv[1], &plan.row_count);
    int status = 0;
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        status |= !run(&pipelines[i], &plan);
    }
    recorder_finish();
    free(plan.rows);
    return status;
}
