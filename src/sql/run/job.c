/* Builds a job node by node, and runs it. */
#include <stdlib.h>

#include "io/text.h"
#include "sql/run/builder.h"

/* ---- Building ---- */

static flow build_union(sql_job *job, const plan_node *node)
{
    const size_t count = node->inputs.count;
    const size_t width = node->slot_count;
    stream **branches = ori_job_alloc(job, count * sizeof(stream *));
    flow out = {0};
    for (size_t k = 0; branches != NULL && k < count; k++) {
        expression_list values = {0};
        out.slots.count = 0;
        for (size_t i = k * width; i < (k + 1) * width; i++) {
            if (ori_node_needs(node, node->branches.items[i].slot)) {
                push(job, &values, node->branches.items[i].value);
                push(job, &out.slots, node->branches.items[i].slot);
            }
        }
        const flow in = input_of(job, node, k);
        branches[k] = ori_project(job, &in, &values);
    }
    out.has_copies = true;
    out.rows = is_broken(job)
                   ? NULL
                   : ori_stream_union(branches, count, COMBINE_CHANNELS, ori_origins(job));
    return out;
}

static flow build_unnest(sql_job *job, const plan_node *node)
{
    const flow in = input_of(job, node, 0);
    const flow packed = ori_narrow(job, &in, node, (slot_value){NO_SLOT, node->value});
    const size_t slots[] = {node->first_slot, node->first_slot + 1, node->first_slot + 2};
    return ori_unpack_rows(job, &packed, slots, node->slot_count - 1);
}

static flow stamp(sql_job *job, const flow *in, stream *(*add_column)(stream *input), size_t slot)
{
    flow out = ori_continue(job, in);
    push(job, &out.slots, slot);
    out.rows = add_column(in->rows);
    return out;
}

static flow build_own_rows(sql_job *job, const plan_node *node)
{
    const flow in = node->inputs.count > 0 ? input_of(job, node, 0) : (flow){0};
    switch (node->kind) {
    case NODE_SCAN:
        return ori_build_scan(job, node);
    case NODE_ONE_ROW:
        return ori_build_one_row(job);
    case NODE_AGGREGATE:
        return ori_build_aggregate(job, node);
    case NODE_JOIN:
        return ori_build_join(job, node);
    case NODE_UNION:
        return build_union(job, node);
    case NODE_FILTER:
        return ori_filter(job, &in, node->value);
    case NODE_DRAW:
        return ori_narrow(job, &in, node, (slot_value){node->first_slot, node->value});
    case NODE_CLOCK:
        return stamp(job, &in, ori_stream_stamp_clock, node->first_slot);
    case NODE_LAG:
        return ori_build_lag(job, node);
    case NODE_UNNEST:
        return build_unnest(job, node);
    default:
        return node->kind == NODE_RANK || node->at.windows->form == FORM_SESSION
                   ? ori_build_kept_rows(job, node)
                   : ori_build_assigned_windows(job, node);
    }
}

static flow build_node(sql_job *job, const plan_node *node)
{
    flow out = build_own_rows(job, node);
    const bool has_time =
        node->window_time.value != NULL && ori_node_needs(node, node->window_time.slot);
    out = ori_narrow(job, &out, node, has_time ? node->window_time : (slot_value){0});
    return ori_node_needs(node, node->watermark_slot)
               ? stamp(job, &out, ori_stream_stamp_watermarks, node->watermark_slot)
               : out;
}

static stream *build_output(sql_job *job, const plan_sink *sink)
{
    const flow *in = &job->flows[sink->input->position];
    if (sink->table != NULL) {
        return ori_project(job, in, &sink->values);
    }
    oriel_field *fields = ori_job_alloc(job, sink->values.count * sizeof *fields);
    expression_list shown = {0};
    for (size_t i = 0; i < sink->values.count && !is_broken(job); i++) {
        fields[i].name = sink->names[i];
        push(job, &shown, ori_present(job, sink->values.items[i], &fields[i].type));
    }
    job->results = (schema){fields, sink->values.count};
    return ori_project(job, in, &shown);
}

static void build(sql_job *job)
{
    const plan *steps = job->plan;
    job->graph =
        ori_graph_new(&(oriel_job_options){.threads = job->options.threads,
                                           .allocator = job->options.allocator,
                                           .advance_after_ms = job->options.advance_after_ms});
    job->flows = ori_job_alloc(job, steps->nodes.count * sizeof *job->flows);
    job->strategies = ori_job_alloc(job, steps->nodes.count * sizeof(char *));
    job->outputs = ori_job_alloc(job, steps->sinks.count * sizeof(stream *));
    for (size_t i = 0; i < steps->nodes.count + steps->sinks.count; i++) {
        if (is_broken(job) || ori_graph_check(job->graph, &job->error) != ORIEL_OK) {
            return;
        }
        if (i < steps->nodes.count) {
            job->flows[i] = build_node(job, steps->nodes.items[i]);
        } else {
            const size_t sink = i - steps->nodes.count;
            job->outputs[sink] = build_output(job, &steps->sinks.items[sink]);
        }
    }
    ori_write_late_rows(job);
    if (job->options.rejects.write != NULL) {
        ori_graph_collect_rejects(job->graph, &job->options.rejects);
    }
}

oriel_status ori_sql_job_new(const plan *steps, const sql_job_options *options, sql_job **out,
                             oriel_error *err)
{
    sql_job *job = *out = calloc(1, sizeof *job);
    if (job == NULL) {
        return ori_fail_nomem(err);
    }
    job->plan = steps;
    job->options = *options;
    job->options.threads = steps->needs_one_thread ? 1 : options->threads;
    build(job);
    if (!is_broken(job) && ori_graph_check(job->graph, &job->error) == ORIEL_OK) {
        return ORIEL_OK;
    }
    *err = job->error;
    ori_sql_job_free(job);
    *out = NULL;
    return err->status;
}

void ori_sql_job_free(sql_job *job)
{
    if (job == NULL) {
        return;
    }
    ori_graph_free(job->graph);
    for (size_t i = 0; i < job->readers.count; i++) {
        ori_table_reader_free(job->readers.items[i].reader);
    }
    for (size_t i = 0; i < job->writers.count; i++) {
        ori_table_writer_free(job->writers.items[i]);
    }
    ori_pool_free(&job->store);
    free(job);
}

schema ori_sql_job_results(const sql_job *job)
{
    return job->results;
}

oriel_status ori_sql_job_header(sql_job *job, oriel_text *line, oriel_error *err)
{
    *line = ori_text_of("");
    for (size_t i = 0; i < job->readers.count; i++) {
        oriel_text own;
        ORI_TRY(ori_table_reader_header(job->readers.items[i].reader, &own, err));
        if (i > 0 && !ori_text_equals(own, *line)) {
            *line = ori_text_of("");
            break;
        }
        *line = own;
    }
    return ORIEL_OK;
}

/* ---- Running ---- */

/* With the last row that LIMIT allows, it fails, to stop the job. */
static oriel_status write_limited(void *self, const chunk *rows, oriel_error *err)
{
    sql_job *job = self;
    const stream_sink *sink = job->limited;
    const chunk head = ori_chunk_head(rows, ori_min_size(rows->row_count, (size_t)job->rows_left));
    oriel_text bytes;
    if (head.row_count > 0 && sink->encode != NULL) {
        ORI_TRY(sink->encode(sink->self, 0, &head, &bytes, err));
        ORI_TRY(sink->write_bytes(sink->self, bytes, err));
    } else if (head.row_count > 0) {
        ORI_TRY(sink->write(sink->self, &head, err));
    }
    job->rows_left -= (int64_t)head.row_count;
    if (job->rows_left > 0) {
        return ORIEL_OK;
    }
    ori_graph_cut_short(job->graph);
    return ori_fail(err, ORIEL_ERR_CALLBACK, "the limit is reached");
}

static oriel_status flush_limited(void *self, oriel_error *err)
{
    const stream_sink *sink = ((sql_job *)self)->limited;
    return sink->flush == NULL ? ORIEL_OK : sink->flush(sink->self, err);
}

static oriel_status connect_sink(sql_job *job, size_t index, const stream_sink *results,
                                 oriel_error *err)
{
    const plan_sink *wanted = &job->plan->sinks.items[index];
    stream_sink sink = {job, write_limited, .flush = flush_limited};
    if (wanted->table != NULL) {
        if (!ori_pool_push(&job->store, &job->writers, NULL)) {
            return ori_fail_nomem(err);
        }
        const job_context context = ori_job_context(job);
        table_writer **output = &job->writers.items[job->writers.count - 1];
        ORI_TRY(ori_table_writer_open(wanted->table, &context, output, &sink, err));
        ori_graph_add_participant(job->graph, ori_table_writer_participant(*output));
    } else if (wanted->limit >= 0) {
        job->limited = results;
        job->rows_left = wanted->limit;
    } else {
        sink = *results;
    }
    ori_stream_sink(job->outputs[index], &sink);
    return ORIEL_OK;
}

stream *ori_sql_job_output(const sql_job *job, size_t sink)
{
    return job->outputs[sink];
}

graph *ori_sql_job_graph(const sql_job *job)
{
    return job->graph;
}

/* By now the script itself has been found sound. */
static oriel_status as_failure_to_run(oriel_status status, oriel_error *err)
{
    return status == ORIEL_ERR_INVALID ? err->status = ORIEL_ERR_IO : status;
}

static graph_counts count_for_figures(const void *job)
{
    return ori_sql_job_counts(job);
}

oriel_status ori_sql_job_start(sql_job *job, const stream_sink *results, oriel_error *err)
{
    const sql_job_options *options = &job->options;
    for (size_t i = 0; i < job->plan->sinks.count; i++) {
        ORI_TRY(connect_sink(job, i, results, err));
    }
    const participant counts = ori_counts_participant(job);
    ori_graph_add_participant(job->graph, &counts);
    ori_graph_post_figures(
        job->graph, (figure_posting){options->board, options->step + 1, count_for_figures, job});
    ori_graph_keep_checkpoints(job->graph, options->checkpoints, options->step,
                               options->checkpoint_period_ms != 0
                                   ? options->checkpoint_period_ms
                                   : job->plan->checkpoint_period_ms);
    return as_failure_to_run(ori_graph_start(job->graph, err), err);
}

oriel_status ori_sql_job_run(sql_job *job, oriel_error *err)
{
    ORI_TRY(as_failure_to_run(ori_graph_run(job->graph, err), err));
    for (size_t i = 0; job->options.checkpoints == NULL && i < job->writers.count; i++) {
        ORI_TRY(ori_table_writer_commit(job->writers.items[i], err));
    }
    return ORIEL_OK;
}
