/*
 * Runs Flink SQL scripts. This is in a library of its own, liboriel-sql, so that the core needs
 * none of what files and SQL do.
 */
#ifndef ORIEL_SQL_H
#define ORIEL_SQL_H

#include <oriel/batch.h>

/*
 * A column of a SELECT. Every integer comes as ORIEL_INT64, FLOAT as ORIEL_DOUBLE, and a timestamp
 * as ORIEL_TIMESTAMP in milliseconds: the instant, for TIMESTAMP_LTZ. What those cannot hold
 * exactly comes as text: DECIMAL with all its places, DATE, TIME, intervals, and ROW, ARRAY and MAP
 * as JSON.
 */
typedef struct oriel_sql_column {
    const char *name;
    const char *sql_type; /* such as "DECIMAL(10, 2)" */
    oriel_type type;
} oriel_sql_column;

/* Of one job: a SELECT, an INSERT or a statement set. */
typedef struct oriel_sql_stats {
    size_t size;  /* sizeof(oriel_sql_stats), as the library has it */
    int64_t rows; /* that it read */
    int64_t results;
    int64_t late_rows;
    int64_t outside_rows; /* that were in no window */
} oriel_sql_stats;

/*
 * All but `size` are optional. Callbacks run on the calling thread and borrow their arguments. A
 * status other than ORIEL_OK fails the script, with ORIEL_ERR_CALLBACK.
 */
typedef struct oriel_sql_options {
    size_t size;      /* sizeof(oriel_sql_options) */
    const char *name; /* of the script, for messages */
    size_t threads;   /* for each job, the caller's included; 0 is 1, and the most is 256 */
    /*
     * A folder for checkpoints, from which the same script resumes. Tables are then exactly-once as
     * far as their connectors are, while on_rows gets the rows since the last checkpoint again. The
     * period is the script's 'execution.checkpointing.interval', or 10 s.
     */
    const char *checkpoint_folder;
    /* Before the rows of each SELECT. EXPLAIN gives one row, with the text column "plan". */
    oriel_status (*on_columns)(void *user, const oriel_sql_column *columns, size_t count);
    /* The batch has only its columns. */
    oriel_status (*on_rows)(void *user, const oriel_batch *rows);
    /* After each job that has run to its end. */
    void (*on_end)(void *user, const oriel_sql_stats *stats);
    /* Such as that a sum has wrapped around. */
    void (*on_warning)(void *user, const char *message);
    /*
     * Is asked before each job, between rounds of rows, and every 100 ms while the input is quiet.
     * True ends the script as oriel_job_stop ends a run: with ORIEL_OK, open windows unwritten, and
     * a checkpoint if it keeps them. Neither that job's on_end nor a later statement runs.
     */
    bool (*should_stop)(void *user);
    void *user;
} oriel_sql_options;

/*
 * Checks the whole script, and then runs its statements in order until their inputs end. A mistake
 * in the script is ORIEL_ERR_INVALID, with its line in the message. Any number of threads may call
 * this at once. `options` may be NULL.
 */
ORIEL_API oriel_status oriel_sql_run(const char *script, size_t length,
                                     const oriel_sql_options *options, oriel_error *err);

#endif
