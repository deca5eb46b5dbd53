/* The public interface: a script's jobs, with their results as batches. */
#include <oriel/sql.h>

#include "base/batch.h"
#include "base/sized.h"
#include "sql/plan/script.h"
#include "sql/run/job.h"
#include "sql/syntax/description.h"
#include "stream/onlookers.h"

enum {
    STOP_POLL_MS = 100
};

typedef struct script_run {
    oriel_sql_options options;
    pool store;
    checkpoint_folder *checkpoints;
    sql_job *job;
    batch_exporter exporter;
    bool is_stopped;
} script_run;

static oriel_status unless_refused(oriel_status answer, const char *callback, oriel_error *err)
{
    return answer == ORIEL_OK
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_CALLBACK, "%s stopped the script, with status %d",
                          callback, (int)answer);
}

static oriel_status give_rows(void *self, const chunk *rows, oriel_error *err)
{
    script_run *run = self;
    if (run->options.on_rows == NULL) {
        return ORIEL_OK;
    }
    const chunk bare = {rows->row_count, rows->columns, .column_count = rows->column_count};
    const oriel_batch batch = ori_export_chunk(&run->exporter, &bare);
    return unless_refused(run->options.on_rows(run->options.user, &batch), "on_rows", err);
}

static oriel_status give_columns(script_run *run, const oriel_sql_column *columns, size_t count,
                                 oriel_error *err)
{
    ori_exporter_free(&run->exporter, &run->store.mem);
    run->exporter = (batch_exporter){0};
    if (!ori_exporter_init(&run->exporter, &run->store.mem, count)) {
        return ori_fail_nomem(err);
    }
    return run->options.on_columns == NULL
               ? ORIEL_OK
               : unless_refused(run->options.on_columns(run->options.user, columns, count),
                                "on_columns", err);
}

static oriel_status describe_results(script_run *run, const plan_sink *select, oriel_error *err)
{
    const schema results = ori_sql_job_results(run->job);
    oriel_sql_column *columns = ori_pool_alloc(&run->store, results.count * sizeof *columns);
    type_name *names = ori_pool_alloc(&run->store, results.count * sizeof *names);
    if (columns == NULL || names == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < results.count; i++) {
        names[i] = ori_data_type_name(select->values.items[i]->type);
        columns[i] =
            (oriel_sql_column){results.fields[i].name, names[i].text, results.fields[i].type};
    }
    return give_columns(run, columns, results.count, err);
}

static oriel_status explain(script_run *run, oriel_error *err)
{
    oriel_text lines;
    ORI_TRY(ori_sql_job_explain(run->job, &lines, err));
    ORI_TRY(give_columns(run, &(oriel_sql_column){"plan", "STRING", ORIEL_TEXT}, 1, err));
    const vector column = {.storage = ORIEL_TEXT, .texts = &lines};
    return give_rows(run, &(chunk){1, &column, .column_count = 1}, err);
}

static bool is_to_stop(script_run *run)
{
    run->is_stopped = run->is_stopped || (run->options.should_stop != NULL &&
                                          run->options.should_stop(run->options.user));
    return run->is_stopped;
}

/* A rest_fn. */
static int64_t stop_if_asked(void *user, const graph *job)
{
    script_run *run = user;
    if (!ori_graph_has_ended(job) && !run->is_stopped && is_to_stop(run)) {
        ori_graph_stop(ori_sql_job_graph(run->job));
    }
    return STOP_POLL_MS;
}

static oriel_status execute(script_run *run, const plan *steps, oriel_error *err)
{
    ORI_TRY(steps->sinks.items[0].table == NULL ? describe_results(run, steps->sinks.items, err)
                                                : ORIEL_OK);
    graph *job = ori_sql_job_graph(run->job);
    if (run->options.should_stop != NULL) {
        ori_graph_at_each_rest(job, stop_if_asked, run);
    }
    const stream_sink results = {run, .write = give_rows};
    ORI_TRY(ori_sql_job_start(run->job, &results, err));
    ORI_TRY(ori_sql_job_run(run->job, err));
    ori_sql_job_warn(run->job);
    if (run->options.on_end != NULL && !run->is_stopped) {
        const graph_counts counts = ori_sql_job_counts(run->job);
        run->options.on_end(run->options.user,
                            &(oriel_sql_stats){sizeof(oriel_sql_stats), counts.read, counts.results,
                                               counts.late, counts.outside});
    }
    return ORIEL_OK;
}

static oriel_status run_script(script_run *run, oriel_text text, oriel_error *err)
{
    if (text.bytes == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the script is NULL");
    }
    if (run->options.threads > MAX_THREADS) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a job has at most %d threads", MAX_THREADS);
    }
    const sql_text script = {run->options.name != NULL ? run->options.name : "script", text};
    script_plan planned;
    ORI_TRY(ori_plan_script(&run->store, &script, &planned, err));
    const listener warnings = {run->options.on_warning, .user = run->options.user};
    for (size_t i = 0; i < planned.warnings.count; i++) {
        ori_tell(warnings, planned.warnings.items[i]);
    }
    if (run->options.checkpoint_folder != NULL) {
        folder_options wanted = {run->options.checkpoint_folder, .warnings = warnings};
        ORI_TRY(ori_describe_script(&run->store, planned.statements, &wanted.description, err));
        ORI_TRY(ori_folder_open(&wanted, &run->checkpoints, err));
    }
    sql_job_options options = {ori_max_size(run->options.threads, 1), .style = FOR_PROGRAM,
                               .warnings = warnings, .checkpoints = run->checkpoints};
    for (const plan *steps = planned.jobs; steps != NULL && !is_to_stop(run);
         steps = steps->next, options.step++) {
        if (ori_step_is_done(run->checkpoints, options.step)) {
            continue;
        }
        ORI_TRY(ori_sql_job_new(steps, &options, &run->job, err));
        const oriel_status status =
            steps->is_explained ? explain(run, err) : execute(run, steps, err);
        ori_sql_job_free(run->job);
        ORI_TRY(status);
    }
    return ORIEL_OK;
}

oriel_status oriel_sql_run(const char *script, size_t length, const oriel_sql_options *options,
                           oriel_error *err)
{
    script_run run = {0};
    ORI_TRY(options == NULL ? ORIEL_OK
                            : ori_copy_sized(&run.options, sizeof run.options, options,
                                             "oriel_sql_options", err));
    oriel_error failure;
    const oriel_status status = run_script(&run, (oriel_text){script, length}, &failure);
    if (status != ORIEL_OK && err != NULL) {
        *err = failure;
        err->status = status;
    }
    ori_folder_close(run.checkpoints);
    ori_exporter_free(&run.exporter, &run.store.mem);
    ori_pool_free(&run.store);
    return status;
}
