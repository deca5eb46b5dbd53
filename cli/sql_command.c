/* `oriel sql`: plans a whole script, and then runs its jobs one after the other. */
#include <stdio.h>
#include <unistd.h>

#include "command.h"
#include "io/bytes/text_input.h"
#include "io/kafka/address.h"
#include "io/text.h"
#include "job_description.h"
#include "progress.h"
#include "run.h"
#include "signals.h"
#include "sql/plan/script.h"
#include "sql/run/job.h"
#include "sql/syntax/description.h"
#include "sql/syntax/parser.h"

typedef struct sql_arguments {
    argument execute;
    run_arguments run;
} sql_arguments;

typedef struct sql_run {
    pool store;
    sql_arguments given;
    sql_text script;
    run_settings running;
    outputs files;
    sql_job *job;
} sql_run;

static const option_entry script_options[] = {
    {"--execute", "TEXT", offsetof(sql_arguments, execute),
     "Run this text, and no file. -e is short for it."},
    {0},
};

static const option_entry beyond_options[] = {
    {"--max-jump", "D", offsetof(sql_arguments, run.max_jump), MAX_JUMP_HELP},
    {0},
};

static const option_group option_groups[] = {
    {"Script", script_options, 0, false},
    {"Output", output_options, offsetof(sql_arguments, run), true},
    {"Beyond Flink", beyond_options, 0, true},
    {"Live input", live_options, offsetof(sql_arguments, run), false},
    {"Running", run_options, offsetof(sql_arguments, run), false},
    {0},
};

static void print_help(void)
{
    (void)fputs("Runs a Flink SQL script, and writes the results of each SELECT.\n"
                "\n"
                "Examples:\n"
                "  oriel sql job.sql --late late.csv\n"
                "  oriel sql -e \"SELECT TIMESTAMP '2026-01-31 12:00:00' + INTERVAL '1' MONTH\"\n"
                "\n"
                "Usage: oriel sql [OPTIONS] [SCRIPT | -e TEXT]\n"
                "\n"
                "With neither, the script is read from standard input. EXPLAIN before a SELECT or\n"
                "INSERT shows its steps, and runs nothing.\n",
                stdout);
    options_print_help(option_groups);
    (void)fputs("\nExit status: 0 done, 1 bad data or a failure, 2 a wrong call or script.\n",
                stdout);
}

/* It stops just past the limit, which the parser then reports. */
static oriel_status read_text(text_input *input, pool *store, oriel_text *text, oriel_error *err)
{
    const size_t capacity = SCRIPT_SIZE_LIMIT + 1 + LEAST_READ;
    char *bytes = ori_arena_alloc(&store->blocks, &store->mem, capacity);
    if (bytes == NULL) {
        return ori_fail_nomem(err);
    }
    *text = (oriel_text){bytes, 0};
    for (arrival got = {0}; !got.is_end && text->length <= SCRIPT_SIZE_LIMIT;
         text->length += got.length) {
        ORI_TRY(
            ori_text_input_read(input, bytes + text->length, capacity - text->length, &got, err));
        if (got.length == 0 && !got.is_end) {
            ORI_TRY(ori_input_file_wait(ori_text_input_file(input), err));
        }
    }
    return ORIEL_OK;
}

static oriel_status read_script(sql_run *run, word_list paths, oriel_error *err)
{
    if (paths.count + is_given(&run->given.execute) > 1) {
        return wrong_call(err, "oriel sql runs one script: a file, or the text after -e");
    }
    if (is_given(&run->given.execute)) {
        run->script = (sql_text){"-e", run->given.execute.text};
        return ORIEL_OK;
    }
    if (paths.count == 0 && isatty(STDIN_FILENO)) {
        return wrong_call(err, "name a script, or give its text after -e; see oriel sql --help");
    }
    const char *path = paths.count == 0 ? "-" : paths.words[0];
    if (ori_is_kafka_address(path)) {
        return wrong_call(err, "a script is a file; it names a Kafka topic in CREATE TABLE");
    }
    run->script.name = strcmp(path, "-") == 0 ? "standard input" : path;
    text_input *input;
    ORI_TRY(ori_text_input_open(&run->store.mem, path, NULL, &input, err));
    const oriel_status status = read_text(input, &run->store, &run->script.text, err);
    ori_text_input_free(input);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", run->script.name);
    }
    return status;
}

typedef ORI_ARRAY(const char *) path_list;

static bool add_path(pool *store, path_list *paths, const char *path)
{
    return path == NULL || ori_pool_push(store, paths, path);
}

/* The script, and the tables that any job reads or writes. */
static oriel_status list_paths(sql_run *run, const plan *jobs, word_list operands,
                               word_list *listed, oriel_error *err)
{
    const bool reads_script = !is_given(&run->given.execute);
    const char *script = !reads_script ? NULL : operands.count > 0 ? operands.words[0] : "-";
    bool is_standard_taken = script != NULL && strcmp(script, "-") == 0;
    path_list paths = {0};
    bool has_memory = add_path(&run->store, &paths, script);
    for (const plan *job = jobs; job != NULL; job = job->next) {
        for (size_t i = 0; !job->is_explained && i < job->nodes.count; i++) {
            const plan_node *node = job->nodes.items[i];
            const char *path =
                node->kind == NODE_SCAN ? ori_connector_path(&node->scan.table) : NULL;
            const bool is_standard = path != NULL && strcmp(path, "-") == 0;
            if (is_standard && is_standard_taken) {
                return ori_fail_at(err, node->where,
                                   "standard input can be read only once, and the script, another "
                                   "table or an earlier job has it");
            }
            is_standard_taken |= is_standard;
            has_memory &= add_path(&run->store, &paths, path);
        }
        for (size_t i = 0; i < job->sinks.count; i++) {
            const stored_table *table = job->sinks.items[i].table;
            has_memory &=
                add_path(&run->store, &paths, table == NULL ? NULL : ori_connector_path(table));
        }
    }
    *listed = (word_list){paths.items, paths.count};
    return has_memory ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status check_files(sql_run *run, const script_plan *planned, word_list operands,
                                oriel_error *err)
{
    word_list paths;
    ORI_TRY(list_paths(run, planned->jobs, operands, &paths, err));
    ORI_TRY(outputs_check(&run->files, &run->given.run.files, paths, err));
    if (!is_given(&run->given.run.checkpoint)) {
        return ORIEL_OK;
    }
    oriel_text description;
    ORI_TRY(ori_describe_script(&run->store, planned->statements, &description, err));
    ORI_TRY(describe_job(option_groups, &run->given, (word_list){0}, description, &run->store,
                         &description, err));
    return open_checkpoints(&run->given.run, description, paths, &run->running, err);
}

static oriel_status read_late_header(void *self, oriel_text *line, oriel_error *err)
{
    return ori_sql_job_header(((sql_run *)self)->job, line, err);
}

static oriel_status explain(sql_run *run, oriel_error *err)
{
    oriel_text lines;
    ORI_TRY(ori_sql_job_explain(run->job, &lines, err));
    return ori_output_file_write(run->files.results_file.file, lines, err);
}

/* Times with no zone are on the wall clock as they are. */
static time_zone zone_of_inputs(const plan *steps)
{
    for (size_t i = 0; i < steps->nodes.count; i++) {
        const windowing *windows = steps->nodes.items[i]->at.windows;
        if (windows != NULL && windows->is_local) {
            return steps->zone;
        }
    }
    return (time_zone){0};
}

static graph_counts count_rows(const void *job)
{
    return ori_sql_job_counts(job);
}

static oriel_status execute(sql_run *run, const plan *steps, int64_t step, oriel_error *err)
{
    run_settings *running = &run->running;
    const schema results = ori_sql_job_results(run->job);
    const job_results written = {results, 0, step, running->thread_count, running->warnings};
    stream_sink sink = {0};
    ORI_TRY(results.count == 0 ? ORIEL_OK
                               : outputs_begin_results(&run->files, &written, &sink, err));
    graph *job = ori_sql_job_graph(run->job);
    outputs_join(&run->files, job, steps->next == NULL);
    outputs_share_terminal(&run->files, running->warnings.make_way);
    const job_terms terms = {IN_SQL, .zone = zone_of_inputs(steps), .idle_ms = steps->idle_ms};
    ORI_TRY(watch_job(&run->given.run, running,
                      (watched_job){job, .terms = terms, .count = count_rows, run->job}, err));
    ORI_TRY(report_watch_sql(&running->report, run->job, steps, err));
    ORI_TRY(ori_sql_job_start(run->job, &sink, err));
    begin_running(running, job, ori_sql_job_counts(run->job));
    const oriel_status status = ori_sql_job_run(run->job, err);
    end_running(job);
    ORI_TRY(status);
    ORI_TRY(outputs_end_results(&run->files, err));
    ori_sql_job_warn(run->job);
    conclude(running, job, ori_sql_job_counts(run->job));
    return ORIEL_OK;
}

static oriel_status run_job(sql_run *run, const plan *steps, int64_t step, oriel_error *err)
{
    run_settings *running = &run->running;
    const sql_job_options options = {
        .threads = running->thread_count,
        .style = outputs_format(&run->files) == OUTPUT_JSONL ? FOR_JSON : FOR_TEXT,
        .late = outputs_late_sink(&run->files),
        .rejects = outputs_reject_sink(&run->files),
        .warnings = running->warnings,
        .allocator = job_allocator(running),
        .board = metrics_board(&running->metrics),
        .follows_files = running->follows,
        .idle_ms = running->idle_ms,
        .advance_after_ms = running->advance_after_ms,
        .jumps = job_jump_limit(running),
        .checkpoints = running->checkpoints,
        .step = step,
        .checkpoint_period_ms = running->checkpoint_period_ms,
    };
    progress_begin();
    ORI_TRY(ori_sql_job_new(steps, &options, &run->job, err));
    if (run->files.results_file.file == NULL) {
        ORI_TRY(outputs_open(&run->files, running->checkpoints,
                             (header_source){read_late_header, run}, err));
    }
    ORI_TRY(steps->is_explained ? explain(run, err) : execute(run, steps, step, err));
    ori_sql_job_free(run->job);
    run->job = NULL;
    return ori_output_file_flush(run->files.results_file.file, err);
}

static oriel_status run_jobs(sql_run *run, const plan *steps, oriel_error *err)
{
    for (int64_t step = 0; steps != NULL; steps = steps->next, step++) {
        if (signals_caught() != NULL) {
            signals_leave_job(true);
            break;
        }
        if (!ori_step_is_done(run->running.checkpoints, step)) {
            ORI_TRY(run_job(run, steps, step, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status run_script(sql_run *run, int argc, char **argv, oriel_error *err)
{
    command_line line;
    ORI_TRY(options_parse(option_groups, argc, argv, &run->store, &run->given, &line, err));
    if (line.wants_help) {
        print_help();
        return ORIEL_OK;
    }
    ORI_TRY(run_settings_read(&run->given.run, &run->running, err));
    ORI_TRY(read_script(run, line.operands, err));
    script_plan planned;
    ORI_TRY(ori_plan_script(&run->store, &run->script, &planned, err));
    ORI_TRY(check_files(run, &planned, line.operands, err));
    for (size_t i = 0; i < planned.warnings.count; i++) {
        ori_tell(run->running.warnings, planned.warnings.items[i]);
    }
    ORI_TRY(run_jobs(run, planned.jobs, err));
    if (planned.jobs == NULL) {
        ori_tell(run->running.warnings, "the script has no SELECT or INSERT, so nothing has run");
        ORI_TRY(outputs_open(&run->files, NULL, (header_source){0}, err));
    }
    return outputs_close(&run->files, err);
}

oriel_status sql_command(int argc, char **argv, oriel_error *err)
{
    sql_run run = {0};
    oriel_status status = run_script(&run, argc, argv, err);
    const graph *job = run.job == NULL ? NULL : ori_sql_job_graph(run.job);
    explain_failure(&run.running, job, IN_SQL, status, err);
    status = report_write(&run.running.report, &run.files, status, err);
    ori_sql_job_free(run.job);
    outputs_free(&run.files);
    run_settings_free(&run.running);
    ori_pool_free(&run.store);
    return status;
}
