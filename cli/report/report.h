/*
 * --report: looks on while jobs run, and writes a page about them at the end. Without the option
 * every call here does nothing, and nothing is added to a job.
 */
#ifndef ORIEL_CLI_REPORT_REPORT_H
#define ORIEL_CLI_REPORT_REPORT_H

#include "explain/explainer.h"
#include "files/outputs.h"
#include "report/page.h"
#include "sql/run/job.h"

/* Of a whole script. They bound the page's size, and the memory that it takes. */
enum {
    MOST_REPORTED_JOBS = 16,
    MOST_DRAWN_OUTPUTS = 6,
    MOST_DRAWN_OPERATORS = 6,
};

/* Set the first two members, and zero the rest. It must not move once it watches. */
typedef struct report {
    bool is_wanted;
    const explainer *explanations; /* which watches each job before this does */

    page sections;
    int64_t job_count;
    size_t outputs_drawn;
    size_t operators_drawn;
    struct reported_job *present; /* NULL between jobs */
} report;

typedef struct window_results {
    stream *rows;
    schema columns;
    size_t key_count;
    bool has_bounds;
} window_results;

/* Both are for a job that is built and has not started. `description` is from describe_job. */
oriel_status report_watch_window(report *self, oriel_text description,
                                 const window_results *results, oriel_error *err);
oriel_status report_watch_sql(report *self, sql_job *job, const plan *steps, oriel_error *err);

/* Once the job has started, and before its first step. */
void report_begin(report *self);

/* For a job that has ended or was stopped, and has been explained. */
void report_conclude(report *self);

/* With the outcome of the command, before a job that has failed is freed. Returns the first
 * failure.
 */
oriel_status report_write(report *self, outputs *files, oriel_status status, oriel_error *err);

void report_free(report *self);

#endif
