/*
 * What the parts that turn a plan into a graph share. As in the graph, the first failure sticks,
 * and a stream is then NULL.
 */
#ifndef ORIEL_SQL_RUN_BUILDER_H
#define ORIEL_SQL_RUN_BUILDER_H

#include "sql/expression/evaluators.h"
#include "sql/folds/collection.h"
#include "sql/run/job.h"

/* A stream, and the slot in each of its columns. */
typedef struct flow {
    stream *rows;
    ORI_ARRAY(size_t) slots; /* NO_SLOT for a column that is none */
    bool has_copies;         /* of one row that was read */
} flow;

typedef struct watched_total {
    total_rule rule;
    place where;
} watched_total;

/* Of one operator, whose own count will do unless it gets copies. */
typedef struct late_rows {
    stream *results;
    bool has_copies;
    int64_t count;
    int64_t next_sequence; /* after that of the last row counted */
} late_rows;

typedef struct opened_table {
    table_reader *reader;
    const stored_table *table;
    const column_path *wanted;
    size_t wanted_count;
    const stream *rows;
} opened_table;

struct sql_job {
    pool store;
    const plan *plan;
    sql_job_options options;
    oriel_error error; /* the first in building */
    graph *graph;
    size_t part_count; /* of all its expressions */

    flow *flows;             /* by the position of their nodes, as is the next */
    const char **strategies; /* NULL for a node that is no operator */
    stream **outputs;        /* by sink */
    schema results;

    ORI_ARRAY(opened_table) readers;
    ORI_ARRAY(table_writer *) writers;
    ORI_ARRAY(watched_total *) totals;
    ORI_ARRAY(late_rows *) lateness;
    int64_t next_late_sequence; /* after that of the last row written */

    const stream_sink *limited;
    int64_t rows_left; /* under a LIMIT */
    int64_t resumed_results;
};

/* ---- flows.c ---- */

static inline bool is_broken(const sql_job *job)
{
    return job->error.status != ORIEL_OK;
}

/* Returns false. */
bool ori_job_lacks_memory(sql_job *job);
void *ori_job_alloc(sql_job *job, size_t size);
void ori_job_on_free(sql_job *job, void (*release)(void *data), void *data);

#define push(job, array, item)                                             \
    ((void)(is_broken(job) || ori_pool_push(&(job)->store, array, item) || \
            ori_job_lacks_memory(job)))

static inline flow input_of(const sql_job *job, const plan_node *node, size_t index)
{
    return job->flows[node->inputs.items[index]->position];
}

static inline data_type type_of_slot(const sql_job *job, size_t slot)
{
    return job->plan->slots.items[slot].type;
}

/* A column that is no slot holds integers. */
static inline oriel_type storage_of_slot(const sql_job *job, size_t slot)
{
    return slot == NO_SLOT ? ORIEL_INT64 : ori_data_storage(type_of_slot(job, slot));
}

/* These give NULL after a failure, and everything here accepts that. */
const expression *ori_slot_expression(sql_job *job, size_t slot);
const expression *ori_constant_expression(sql_job *job, data_type type, oriel_value value);

/* The same expression over the columns of chunks. */
const expression *ori_for_columns(sql_job *job, const flow *in, const expression *value);
evaluators *ori_evaluators_for(sql_job *job, const flow *in, const expression_list *values);

stream *ori_project(sql_job *job, const flow *in, const expression_list *values);

flow ori_filter(sql_job *job, const flow *in, const expression *condition);

/* Keeps the columns that `node` needs, and adds one if `added` has a value. */
flow ori_narrow(sql_job *job, const flow *in, const plan_node *node, slot_value added);

/* The flow with room of its own for more slots. */
flow ori_continue(sql_job *job, const flow *in);

origins ori_origins(const sql_job *job);

/* ---- inputs.c ---- */

job_context ori_job_context(const sql_job *job);

/* ---- report.c ---- */

/* Keeps the job's counts in its checkpoints. */
participant ori_counts_participant(sql_job *job);

/* ---- The nodes ---- */

flow ori_build_scan(sql_job *job, const plan_node *node);
flow ori_build_one_row(sql_job *job);
flow ori_build_aggregate(sql_job *job, const plan_node *node);

/* A rank, or sessions with no aggregate. */
flow ori_build_kept_rows(sql_job *job, const plan_node *node);
flow ori_build_lag(sql_job *job, const plan_node *node);
flow ori_build_join(sql_job *job, const plan_node *node);

/* ---- operators.c ---- */

/* The columns of an operator's input, of which the first are its keys. */
typedef struct operator_input {
    expression_list columns;
    size_t key_count;
    size_t time_column;
} operator_input;

/* Starts with the keys and the time. */
operator_input ori_input_by_keys(sql_job *job, const plan_node *node);
size_t ori_add_input_column(sql_job *job, operator_input *input, const expression *value);

typedef struct column_name {
    char text[24];
} column_name;

/* What a spec calls the column. */
column_name ori_column_name(size_t column);

/* With its keys. NULL after a failure. The caller frees it. */
oriel_spec *ori_spec_for(sql_job *job, const operator_input *input);

const oriel_field *ori_fields_of_slots(sql_job *job, const size_t *slots, size_t count);

/* Room for a row on each thread. */
oriel_value **ori_row_rooms(sql_job *job, size_t width);

/* Frees the spec. */
stream *ori_run_operator(sql_job *job, const plan_node *node, stream *rows, oriel_spec *spec);

/* These two move watermarks to the time that the windows are cut in, and back. */
stream *ori_watermarks_into(sql_job *job, const windowing *windows, stream *rows);
stream *ori_watermarks_out_of(sql_job *job, const windowing *windows, stream *rows);

/* Runs the operator in the node's windows. The flow has slots for the keys and bounds;
 * those of the aggregates are the caller's to add. */
flow ori_run_windows(sql_job *job, const plan_node *node, const operator_input *input,
                     oriel_spec *spec);

/* ---- explain.c ---- */

/* As EXPLAIN shows it. It lives as long as the job, and is NULL after a failure. */
const char *ori_step_name(sql_job *job, const plan_node *node);

/* ---- late_rows.c ---- */

void ori_watch_late_rows(sql_job *job, stream *results, bool has_copies);
int64_t ori_count_late_rows(const sql_job *job);

/* Once all operators are built, and only if the options ask. */
void ori_write_late_rows(sql_job *job);

/* ---- expansions.c ---- */

flow ori_build_assigned_windows(sql_job *job, const plan_node *node);

/* The last column is a packed text of `width` values for each copy, which go into `slots`. The slot
 * after those gets the copy's position. */
flow ori_unpack_rows(sql_job *job, const flow *in, const size_t *slots, size_t width);

/* ---- presentation.c ---- */

/* Gives the value as the style has it, and the type of that. */
const expression *ori_present(sql_job *job, const expression *value, oriel_type *type);

#endif
