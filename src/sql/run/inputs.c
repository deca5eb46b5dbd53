/* The inputs of a job. */
#include "sql/run/builder.h"
#include "sql/run/timed_source.h"

/* Its `self` is the number of rows that it still has, which have no columns. */
static oriel_status give_bare_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    (void)err;
    size_t *count = self;
    *event = *count > 0 ? SOURCE_ROWS : SOURCE_END;
    static const vector no_columns[1];
    *rows = (chunk){.row_count = *count, .columns = no_columns};
    *count = 0;
    return ORIEL_OK;
}

static oriel_status resume_bare_rows(void *self, resumption how, source_place *taken,
                                     oriel_error *err)
{
    (void)how, (void)err;
    size_t *count = self;
    *count -= ori_min_size(*count, (size_t)taken->rows);
    return ORIEL_OK;
}

static table_partitions bare_rows(sql_job *job, size_t count)
{
    size_t *left = ori_job_alloc(job, sizeof *left);
    source *only = ori_job_alloc(job, sizeof *only);
    if (left == NULL || only == NULL) {
        return (table_partitions){0};
    }
    *left = count;
    *only = (source){"VALUES", left, .next = give_bare_rows,
                     .again = {left, .resume = resume_bare_rows}};
    return (table_partitions){only, .count = 1};
}

static bool follows_clock(const plan *steps)
{
    for (size_t i = 0; i < steps->nodes.count; i++) {
        if (steps->nodes.items[i]->kind == NODE_CLOCK) {
            return true;
        }
    }
    return false;
}

static int64_t idle_time(const sql_job *job)
{
    return job->options.idle_ms != 0 ? job->options.idle_ms : job->plan->idle_ms;
}

job_context ori_job_context(const sql_job *job)
{
    const sql_job_options *options = &job->options;
    const checkpoint_record *found =
        options->checkpoints != NULL ? ori_folder_found(options->checkpoints) : NULL;
    return (job_context){
        .thread_count = options->threads,
        .keeps_raw_rows = ori_origins(job) == LINES_AND_RAW_ROWS,
        .keeps_checkpoints = options->checkpoints != NULL,
        .resumes = found != NULL && found->step == options->step,
        .follows_files = options->follows_files,
        .is_live = options->follows_files || idle_time(job) != 0 || options->advance_after_ms != 0,
        .warnings = options->warnings,
    };
}

static stream *add_input(sql_job *job, table_partitions partitions, size_t column_count,
                         time_rule time)
{
    const input_options options = {
        .sources = partitions.sources,
        .source_count = partitions.count,
        .column_count = column_count,
        .time = time,
        .jumps = job->options.jumps,
        .is_live = follows_clock(job->plan),
        .idle_ms = idle_time(job),
        .finder = partitions.finder,
        .has_named_partitions = true,
    };
    return is_broken(job) ? NULL : ori_graph_input(job->graph, &options);
}

flow ori_build_one_row(sql_job *job)
{
    return (flow){.rows = add_input(job, bare_rows(job, 1), 0, (time_rule){0})};
}

static table_partitions open_table(sql_job *job, const plan_node *node, flow *out)
{
    const scan_node *scan = &node->scan;
    ORI_ARRAY(column_path) wanted = {0};
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (ori_node_needs(node, scan->columns.items[i].slot)) {
            push(job, &wanted, scan->columns.items[i].path);
            push(job, &out->slots, scan->columns.items[i].slot);
        }
    }
    if (job->plan->is_explained) {
        return bare_rows(job, 0);
    }
    push(job, &job->readers,
         ((opened_table){NULL, &scan->table, wanted.items, .wanted_count = wanted.count}));
    if (is_broken(job)) {
        return (table_partitions){0};
    }
    table_reader **input = &job->readers.items[job->readers.count - 1].reader;
    const job_context context = ori_job_context(job);
    return ori_table_reader_open(&scan->table, wanted.items, wanted.count, &context, input,
                                 &job->error) == ORIEL_OK
               ? ori_table_reader_partitions(*input)
               : (table_partitions){0};
}

/* Gives a table's partitions their time attribute, those that are found later too. */
typedef struct timekeeper {
    sql_job *job;
    timing rule;
    partition_finder finder;
} timekeeper;

static source add_time(timekeeper *keeper, source plain)
{
    timed_source *timed = ori_job_alloc(keeper->job, sizeof *timed);
    if (timed == NULL) {
        return plain;
    }
    *timed = (timed_source){plain, .rule = &keeper->rule};
    ori_job_on_free(keeper->job, ori_timed_source_free, timed);
    return ori_timed_source(timed);
}

static oriel_status find_timed(void *self, source *found, oriel_error *err)
{
    timekeeper *keeper = self;
    ORI_TRY(keeper->finder.find(keeper->finder.self, found, err));
    *found = found->next == NULL ? *found : add_time(keeper, *found);
    return is_broken(keeper->job) ? ori_fail_nomem(err) : ORIEL_OK;
}

static table_partitions with_times(sql_job *job, const scan_node *scan, table_partitions plain,
                                   flow *out)
{
    timekeeper *keeper = ori_job_alloc(job, sizeof *keeper);
    source *sources = ori_job_alloc(job, plain.count * sizeof *sources);
    if (keeper == NULL || sources == NULL) {
        return plain;
    }
    *keeper = (timekeeper){
        job,
        {out->slots.count, {ori_for_columns(job, out, scan->time.value)}, 1, scan->time_name},
        plain.finder};
    push(job, &out->slots, scan->time.slot);
    if (scan->watermark != NULL) {
        keeper->rule.added[keeper->rule.added_count++] = ori_for_columns(job, out, scan->watermark);
        push(job, &out->slots, NO_SLOT);
    }
    for (size_t i = 0; i < plain.count; i++) {
        sources[i] = add_time(keeper, plain.sources[i]);
    }
    return (table_partitions){
        sources, plain.count, {keeper, plain.finder.find == NULL ? NULL : find_timed}};
}

flow ori_build_scan(sql_job *job, const plan_node *node)
{
    const scan_node *scan = &node->scan;
    flow out = {0};
    table_partitions partitions = open_table(job, node, &out);
    time_rule time = {0};
    if (scan->time.value != NULL) {
        partitions = with_times(job, scan, partitions, &out);
        time = (time_rule){TIME_COLUMN,         out.slots.count - 1,
                           .has_delay = true,   .delay_ms = scan->delay_ms,
                           .follows_sql = true, .is_computed = scan->watermark != NULL};
    }
    out.rows = add_input(job, partitions, out.slots.count, time);
    if (job->readers.count > 0) {
        job->readers.items[job->readers.count - 1].rows = out.rows;
    }
    return out;
}
