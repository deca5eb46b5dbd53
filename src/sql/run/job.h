/* One job of a script: its plan as a graph, with the tables that it reads and writes. */
#ifndef ORIEL_SQL_RUN_JOB_H
#define ORIEL_SQL_RUN_JOB_H

#include "sql/plan/plan.h"
#include "stream/checkpoint/keeping.h"
#include "stream/figures.h"

typedef struct sql_job sql_job;

/* What the columns of a SELECT are turned into. */
typedef enum result_style {
    FOR_TEXT,
    FOR_JSON,
    FOR_PROGRAM, /* as <oriel/sql.h> says */
} result_style;

typedef struct sql_job_options {
    size_t threads;
    result_style style;
    stream_sink late;    /* optional; it gets `raw_rows`, one row at a time */
    reject_sink rejects; /* optional */
    listener warnings;
    const oriel_allocator *allocator; /* optional; for all that grows with the input */
    figure_board *board;              /* optional */

    bool follows_files;
    int64_t idle_ms; /* if not 0, in place of the script's */
    int64_t advance_after_ms;
    jump_limit jumps; /* for every table with a watermark */

    checkpoint_folder *checkpoints; /* optional */
    int64_t step;                   /* the job's place in its script */
    int64_t checkpoint_period_ms;   /* if not 0, in place of the script's */
} sql_job_options;

/* Whether the folder, which may be NULL, has a checkpoint of a later job of the script. */
static inline bool ori_step_is_done(const checkpoint_folder *folder, int64_t step)
{
    const checkpoint_record *found = folder == NULL ? NULL : ori_folder_found(folder);
    return found != NULL && found->step > step;
}

/* Opens the tables that it reads, unless the plan is only to be explained. It writes nothing. */
oriel_status ori_sql_job_new(const plan *steps, const sql_job_options *options, sql_job **out,
                             oriel_error *err);

/* Accepts NULL. */
void ori_sql_job_free(sql_job *job);

/* Of a SELECT; an INSERT has none. */
schema ori_sql_job_results(const sql_job *job);

/* The header line that the job's tables have skipped, if they agree on one. It may wait. */
oriel_status ori_sql_job_header(sql_job *job, oriel_text *line, oriel_error *err);

/* For more participants, and to stop it. */
graph *ori_sql_job_graph(const sql_job *job);

/* The rows that go to one of the plan's sinks, for onlookers. */
stream *ori_sql_job_output(const sql_job *job, size_t sink);

/* Opens the tables that it writes, and starts or resumes. `results` is for a SELECT, and outlives
 * the job. */
oriel_status ori_sql_job_start(sql_job *job, const stream_sink *results, oriel_error *err);

/* Once, until it ends or its graph is stopped. */
oriel_status ori_sql_job_run(sql_job *job, oriel_error *err);

/* For a job that has started. They include the runs that it has resumed. */
graph_counts ori_sql_job_counts(const sql_job *job);

/* For a job that has run: tells what its user should know about the results. */
void ori_sql_job_warn(const sql_job *job);

/* The steps and their strategies, in lines that live as long as the job. */
oriel_status ori_sql_job_explain(sql_job *job, oriel_text *lines, oriel_error *err);

#endif
