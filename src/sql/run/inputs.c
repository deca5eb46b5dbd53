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

static table_partitions bare_rows(sql_job *job, size_t count)
{
    size_t *left = ori_job_alloc(job, sizeof *left);
    source *only = ori_job_alloc(job, sizeof *only);
    if (left == NULL || only == NULL) {
        return (table_partitions){0};
    }
    *left = count;
    *only = (source){"VALUES", left, .next = give_bare_rows};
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

static stream *add_input(sql_job *job, table_partitions partitions, size_t column_count,
                         time_rule time)
{
    const input_options options = {
        .sources = partitions.sources,
        .source_count = partitions.count,
        .column_count = column_count,
        .time = time,
        .is_live = job->plan->idle_ms != 0 || follows_clock(job->plan),
        .idle_ms = job->plan->idle_ms,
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

static table_partitions with_times(sql_job *job, const scan_node *scan, table_partitions plain,
                                   flow *out)
{
    timing *rule = ori_job_alloc(job, sizeof *rule);
    timed_source *timed = ori_job_alloc(job, plain.count * sizeof *timed);
    source *sources = ori_job_alloc(job, plain.count * sizeof *sources);
    if (rule == NULL || timed == NULL || sources == NULL) {
        return plain;
    }
    *rule = (timing){
        out->slots.count, {ori_for_columns(job, out, scan->time.value)}, 1, scan->time_name};
    push(job, &out->slots, scan->time.slot);
    if (scan->watermark != NULL) {
        rule->added[rule->added_count++] = ori_for_columns(job, out, scan->watermark);
        push(job, &out->slots, NO_SLOT);
    }
    for (size_t i = 0; i < plain.count; i++) {
        timed[i] = (timed_source){plain.sources[i], .rule = rule};
        sources[i] = ori_timed_source(&timed[i]);
        ori_job_on_free(job, ori_timed_source_free, &timed[i]);
    }
    return (table_partitions){sources, plain.count, plain.finder};
}

flow ori_build_scan(sql_job *job, const plan_node *node)
{
    const scan_node *scan = &node->scan;
    flow out = {0};
    table_partitions partitions = open_table(job, node, &out);
    time_rule time = {0};
    if (scan->time.value != NULL) {
        partitions = with_times(job, scan, partitions, &out);
        time = (time_rule){TIME_COLUMN, out.slots.count - 1, .has_delay = true,
                           .delay_ms = scan->delay_ms, .follows_sql = true};
    }
    out.rows = add_input(job, partitions, out.slots.count, time);
    if (job->readers.count > 0) {
        job->readers.items[job->readers.count - 1].rows = out.rows;
    }
    return out;
}
