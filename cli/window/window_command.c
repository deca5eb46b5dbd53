/*
 * `oriel window`: builds this graph, and runs it.
 *
 *     inputs -> filter -> window's rows -> window -> result columns -> results
 *                                            `-> late rows
 */
#include <stdio.h>

#include "command.h"
#include "files/missing_columns.h"
#include "io/text.h"
#include "job_description.h"
#include "sql/expression/evaluators.h"
#include "window/mixed_extremes.h"
#include "window/spec_internal.h"
#include "window/window_columns.h"

/* What each thread has for the stages. */
typedef struct desk {
    oriel_text firings[CHUNK_ROWS];
} desk;

typedef struct window_job {
    pool store;
    window_arguments given;
    oriel_text description;
    window_settings settings;
    window_policies policies;
    window_columns columns;
    inputs sources;
    outputs files;
    run_settings running;
    graph *graph;
    stream *results;
    stream *late;
    mixed_extremes extremes;

    evaluators condition;
    evaluators window_rows;
    evaluators result_rows;
    desk *desks;
} window_job;

/* ---- Stages ---- */

/* A result has no line to be found by, so the message gives its keys and bounds. */
static void name_window(const window_job *job, const chunk *rows, oriel_error *err)
{
    size_t key_count = job->columns.key_count;
    const char *joint = ": ";
    for (size_t i = key_count + (has_bounds(&job->settings) ? 2 : 0); i-- > 0; joint = ", ") {
        oriel_value value = ori_vector_value(&rows->columns[i], err->row);
        quoted shown = ori_quote_value(&value);
        if (i >= key_count) {
            *ori_print_timestamp(shown.text, value.integer) = '\0';
        }
        ori_error_prefix(err, "%s %s%s",
                         i < key_count    ? "key"
                         : i == key_count ? "from"
                                          : "to",
                         shown.text, joint);
    }
}

/* A map_fn. */
static oriel_status map_to_results(void *user, size_t thread, const chunk *rows, vector *columns,
                                   oriel_error *err)
{
    static const oriel_text firing_names[] = {
        [ORIEL_EARLY] = {"early", sizeof "early" - 1},
        [ORIEL_ON_TIME] = {"on-time", sizeof "on-time" - 1},
        [ORIEL_LATE] = {"late", sizeof "late" - 1},
    };
    window_job *job = user;
    if (is_given(&job->given.firing)) {
        oriel_text *firings = job->desks[thread].firings;
        for (size_t i = 0; i < rows->row_count; i++) {
            firings[i] = firing_names[rows->firings[i]];
        }
        columns[job->columns.results.count] = (vector){.storage = ORIEL_TEXT, .texts = firings};
    }
    oriel_status status = ori_evaluators_map(&job->result_rows, thread, rows, columns, err);
    if (status == ORIEL_ERR_BAD_ROW) {
        name_window(job, rows, err);
    }
    return status;
}

/* ---- Building ---- */

static oriel_status equip_threads(window_job *job, oriel_error *err)
{
    const size_t threads = job->running.thread_count;
    pool *store = &job->store;
    if ((job->desks = ori_pool_alloc(store, threads * sizeof *job->desks)) == NULL) {
        return ori_fail_nomem(err);
    }
    const window_columns *columns = &job->columns;
    if (columns->condition != NULL) {
        ORI_TRY(ori_evaluators_init(&job->condition, &columns->condition, 1, threads, store, err));
    }
    const expression_list *fields = &columns->group.inputs;
    const expression_list *results = &columns->results;
    ORI_TRY(
        ori_evaluators_init(&job->window_rows, fields->items, fields->count, threads, store, err));
    return ori_evaluators_init(&job->result_rows, results->items, results->count, threads, store,
                               err);
}

static oriel_status describe_window(window_job *job, oriel_spec *spec, oriel_error *err)
{
    const window_columns *columns = &job->columns;
    const oriel_field *fields = columns->fields;
    for (size_t i = 0; i < columns->key_count; i++) {
        oriel_spec_key(spec, fields[i].name);
    }
    if (job->settings.time != TIME_NONE) {
        oriel_spec_time(spec, fields[columns->time_field].name);
    }
    bool has_gaps = job->settings.shape == SHAPE_DYNAMIC_SESSION;
    window_settings_describe(&job->settings, has_gaps ? fields[columns->gap_field].name : NULL,
                             spec);
    window_policies_describe(&job->policies, spec);
    if (is_given(&job->given.final)) {
        ori_spec_last_firing_only(spec, is_given(&job->given.firing));
    }
    return ori_aggregation_describe(&columns->group, &job->store, fields, spec, err);
}

static stream *add_input(window_job *job)
{
    const window_settings *settings = &job->settings;
    const input_options options = {
        .sources = job->sources.partitions.items,
        .source_count = job->sources.partitions.count,
        .finder = job->sources.finder,
        .column_count = job->columns.read.uses.count,
        .time = {.source = settings->time,
                 .column = job->columns.time_column,
                 .has_delay = settings->has_delay,
                 .delay_ms = settings->delay_ms},
        .jumps = job_jump_limit(&job->running),
        /* On the clock, a row's time is when it comes, so none can be kept waiting. */
        .is_live = settings->in_processing_time || settings->time == TIME_INGESTION,
        .idle_ms = job->running.idle_ms,
        .has_named_partitions = true,
    };
    stream *rows = ori_graph_input(job->graph, &options);
    return job->columns.condition != NULL
               ? ori_stream_filter(rows, ori_evaluators_filter, &job->condition)
               : rows;
}

static oriel_status build_graph(window_job *job, oriel_error *err)
{
    ORI_TRY(equip_threads(job, err));
    job->graph =
        ori_graph_new(&(oriel_job_options){.threads = job->running.thread_count,
                                           .allocator = job_allocator(&job->running),
                                           .advance_after_ms = job->running.advance_after_ms});
    oriel_spec *spec = oriel_spec_new(job->columns.fields, job->columns.group.inputs.count,
                                      job_allocator(&job->running));
    oriel_status status = describe_window(job, spec, err);
    if (status == ORIEL_OK) {
        stream *kept = add_input(job);
        stream *rows = ori_stream_map(kept, job->columns.group.inputs.count, ori_evaluators_map,
                                      &job->window_rows);
        stream *fired = ori_stream_window(rows, spec);
        if (job->settings.fills && job->columns.condition != NULL) {
            ori_stream_fill_past_filter(fired, kept, job->columns.time_column);
        }
        job->late = is_given(&job->given.run.files.late) ? ori_stream_late_rows(fired) : NULL;
        job->results = ori_stream_map(fired, job->columns.result_fields.count, map_to_results, job);
        status = mixed_extremes_watch(&job->extremes, &job->columns, rows,
                                      job->running.thread_count, &job->store, err);
    }
    oriel_spec_free(spec);
    ORI_TRY(status);
    return ori_graph_check(job->graph, err);
}

static oriel_status open_inputs(window_job *job, word_list paths, oriel_error *err)
{
    const window_arguments *given = &job->given;
    const run_settings *running = &job->running;
    ORI_TRY(describe_job(window_option_groups, given, paths, ori_text_of(""), &job->store,
                         &job->description, err));
    ORI_TRY(open_checkpoints(&given->run, job->description, (word_list){0}, &job->running, err));
    const reader_options options = {
        .keeps_raw_rows = is_given(&given->run.files.late) || is_given(&given->run.files.rejects),
        .keeps_bookmarks = running->checkpoints != NULL,
        .follows = running->follows,
        .defers_header =
            running->follows || running->idle_ms != 0 || running->advance_after_ms != 0,
        .is_unhurried =
            job->settings.shape == SHAPE_GLOBAL && !is_given(&given->trigger) && !running->follows,
        .resumes = running->checkpoints != NULL && ori_folder_found(running->checkpoints) != NULL,
        .warnings = running->warnings,
    };
    return inputs_open(&job->sources, &given->input, paths, options, &job->store, err);
}

/* All that can be checked without waiting for input comes first, and no output is touched here. */
static oriel_status prepare(window_job *job, word_list paths, oriel_error *err)
{
    const window_arguments *given = &job->given;
    pool *store = &job->store;
    ORI_TRY(run_settings_read(&given->run, &job->running, err));
    ORI_TRY(window_settings_read(given, &job->settings, err));
    ORI_TRY(window_policies_read(given, &job->settings, &job->policies, err));
    ORI_TRY(window_columns_bind(&job->columns, given, &job->settings, &job->policies, store, err));
    if (job->running.speaks) {
        inputs_warn_of_terminal(paths);
    }
    ORI_TRY(open_inputs(job, paths, err));
    const char *standard_input = "-";
    ORI_TRY(outputs_check(&job->files, &given->run.files,
                          paths.count > 0 ? paths : (word_list){&standard_input, 1}, err));
    ORI_TRY(build_graph(job, err));
    return inputs_select(&job->sources, &job->columns.read, store, err);
}

/* ---- Running ---- */

static void print_warnings(const window_job *job)
{
    warn_of_misspelt_columns(&job->sources, &job->columns.read);
    const window_arguments *given = &job->given;
    const argument *waits = is_given(&given->delay) ? &given->delay : &given->allowed_lateness;
    if (job->settings.time == TIME_INGESTION && is_given(waits)) {
        (void)fprintf(
            stderr,
            "oriel: warning: %s changes no result, since ingestion time is never out of order\n",
            waits->name);
    } else if (is_given(&given->allowed_lateness) && !has_bounds(&job->settings)) {
        (void)fputs("oriel: warning: --allowed-lateness changes no result, since no row is late "
                    "for a count or global window\n",
                    stderr);
    }
    /* Of a global window, that is said at the end, if it has happened. */
    if (has_bounds(&job->settings) &&
        trigger_can_leave_rows(&job->policies.trigger, &job->settings)) {
        (void)fputs(
            "oriel: warning: this trigger does not fire when a window closes, so rows after "
            "its last firing are in no result; those that start with 'every' do\n",
            stderr);
    }
}

static oriel_status read_late_header(void *self, oriel_text *line, oriel_error *err)
{
    window_job *job = self;
    const oriel_status status = inputs_shared_header(&job->sources, line, err);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", job->given.run.files.late.name);
    }
    return status;
}

static oriel_status connect_outputs(window_job *job, oriel_error *err)
{
    outputs *files = &job->files;
    const schema results = {job->columns.result_fields.items, job->columns.result_fields.count};
    ORI_TRY(outputs_check_fields(files, results, err));
    ORI_TRY(
        outputs_open(files, job->running.checkpoints, (header_source){read_late_header, job}, err));
    stream_sink sink;
    const job_results written = {results, job->columns.key_count,
                                 .thread_count = job->running.thread_count,
                                 .warnings = job->running.warnings};
    ORI_TRY(outputs_begin_results(files, &written, &sink, err));
    ori_stream_sink(job->results, &sink);
    sink = outputs_late_sink(files);
    ori_stream_sink(job->late, &sink);
    const reject_sink rejects = outputs_reject_sink(files);
    ori_graph_collect_rejects(job->graph, &rejects);
    outputs_join(files, job->graph, true);
    return ORIEL_OK;
}

static bool goes_by_arrival(const window_job *job)
{
    const trigger_kind trigger = job->policies.trigger.kind;
    const evictor_kind evictor = job->policies.evictor.kind;
    bool does = job->settings.shape == SHAPE_COUNT || trigger == TRIGGER_COUNT ||
                trigger == TRIGGER_DELTA || trigger == TRIGGER_EARLY || evictor == EVICTOR_COUNT ||
                evictor == EVICTOR_DELTA;
    for (size_t i = 0; i < job->columns.group.calls.count; i++) {
        const oriel_aggregate code = job->columns.group.calls.items[i].callee->code;
        does |= code == ORIEL_FIRST_VALUE || code == ORIEL_LAST_VALUE;
    }
    return does;
}

/* It never fails as a wrong call. */
static oriel_status run_graph(window_job *job, oriel_error *err)
{
    run_settings *running = &job->running;
    ori_graph_post_figures(job->graph,
                           (figure_posting){metrics_board(&running->metrics), .job_number = 1});
    ori_graph_keep_checkpoints(job->graph, running->checkpoints, 0, running->checkpoint_period_ms);
    const time_format *times = &job->settings.times;
    const job_terms terms = {IN_OPTIONS,
                             times->spelling,
                             times->zone,
                             .window_zone = times->zone,
                             .files = &job->sources,
                             .goes_by_arrival = goes_by_arrival(job),
                             .reads_backwards = is_given(&job->given.input.newest_first)};
    ORI_TRY(watch_job(&job->given.run, running, (watched_job){job->graph, .terms = terms}, err));
    const window_results results = {
        job->results,
        {job->columns.result_fields.items, job->columns.result_fields.count},
        job->columns.key_count,
        has_bounds(&job->settings)};
    ORI_TRY(report_watch_window(&running->report, job->description, &results, err));
    outputs_share_terminal(&job->files, running->warnings.make_way);
    oriel_status status = ori_graph_start(job->graph, err);
    if (status == ORIEL_OK) {
        begin_running(running, job->graph, ori_graph_counts(job->graph));
        status = ori_graph_run(job->graph, err);
        end_running(job->graph);
    }
    status = status == ORIEL_OK ? outputs_close(&job->files, err) : status;
    return status == ORIEL_ERR_INVALID ? ORIEL_ERR_IO : status;
}

static oriel_status run(window_job *job, int argc, char **argv, oriel_error *err)
{
    command_line line;
    ORI_TRY(options_parse(window_option_groups, argc, argv, &job->store, &job->given, &line, err));
    if (line.wants_help) {
        window_print_help();
        return ORIEL_OK;
    }
    ORI_TRY(prepare(job, line.operands, err));
    const window_columns *columns = &job->columns;
    ORI_TRY(connect_outputs(job, err));
    const bool speaks = job->running.speaks;
    if (speaks) {
        print_warnings(job);
    }
    ORI_TRY(run_graph(job, err));
    const bool has_read_all =
        ori_graph_has_ended(job->graph) && ori_checkpoint_stats(job->graph).resumed_from == 0;
    if (has_read_all && ori_graph_counts(job->graph).read > 0) {
        ORI_TRY(check_unseen_columns(&job->sources, &columns->read, &job->given.key, speaks, err));
    }
    if (speaks) {
        mixed_extremes_warn(&job->extremes, job->graph);
    }
    conclude(&job->running, job->graph, ori_graph_counts(job->graph));
    return ORIEL_OK;
}

oriel_status window_command(int argc, char **argv, oriel_error *err)
{
    window_job job = {0};
    oriel_status status = run(&job, argc, argv, err);
    explain_failure(&job.running, job.graph, IN_OPTIONS, status, err);
    window_settings_explain(&job.settings, status, err);
    status = report_write(&job.running.report, &job.files, status, err);
    ori_graph_free(job.graph);
    ori_evaluators_free(&job.condition);
    ori_evaluators_free(&job.window_rows);
    ori_evaluators_free(&job.result_rows);
    outputs_free(&job.files);
    inputs_free(&job.sources);
    run_settings_free(&job.running);
    window_columns_free(&job.columns, &job.store);
    ori_pool_free(&job.store);
    return status;
}
