/* One job of a script: its plan as a graph, with the tables that it reads and writes. */
#ifndef ORIEL_SQL_RUN_JOB_H
#define ORIEL_SQL_RUN_JOB_H

#include "sql/plan/plan.h"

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
} sql_job_options;

/* Opens the tables that it reads, unless the plan is only to be explained. It writes nothing. */
oriel_status ori_sql_job_new(const plan *steps, const sql_job_options *options, sql_job **out,
                             oriel_error *err);

/* Accepts NULL. */
void ori_sql_job_free(sql_job *job);

/* Of a SELECT; an INSERT has none. */
schema ori_sql_job_results(const sql_job *job);

/* The header line that the job's tables have skipped, if they agree on one. It may wait. */
oriel_status ori_sql_job_header(sql_job *job, oriel_text *line, oriel_error *err);

/* Once. `results` is for a SELECT. */
oriel_status ori_sql_job_run(sql_job *job, const stream_sink *results, oriel_error *err);

/* For a job that has run: the counts, and what its user should know about the results. */
graph_counts ori_sql_job_counts(const sql_job *job);
void ori_sql_job_warn(const sql_job *job, void (*warn)(void *user, const char *message),
                      void *user);

/* The steps and their strategies, in lines that live as long as the job. */
oriel_status ori_sql_job_explain(sql_job *job, oriel_text *lines, oriel_error *err);

#endif
