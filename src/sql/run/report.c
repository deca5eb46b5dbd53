/* How a job went: its counts, and what its user should know about its results. */
#include <inttypes.h>

#include "sql/run/builder.h"

graph_counts ori_sql_job_counts(const sql_job *job)
{
    graph_counts counts = ori_graph_counts(job->graph);
    counts.late = ori_count_late_rows(job);
    counts.results = 0;
    for (size_t i = 0; i < job->plan->sinks.count; i++) {
        counts.results += job->limited != NULL ? job->plan->sinks.items[i].limit - job->rows_left
                                               : ori_stream_stats(job->outputs[i]).rows_out;
    }
    return counts;
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void warn_of_overflows(listener to, const watched_total *total)
{
    const int64_t count = total->rule.overflows;
    const data_type type = total->rule.type;
    if (count == 0) {
        return;
    }
    oriel_error warning;
    (void)ori_fail_at(&warning, total->where,
                      "a sum here overflowed %s in %" PRId64 " result%s and, as in Flink, %s",
                      ori_data_type_name(type).text, count, plural(count),
                      type.kind == TYPE_DECIMAL ? "gave NULL"
                      : type.kind == ORIEL_INT64
                          ? "wrapped around; CAST its argument AS DECIMAL(38, 0)"
                          : "wrapped around; CAST its argument AS BIGINT");
    to.warn(to.user, warning.message);
}

static void warn_of_ignored_input(listener to, const opened_table *input)
{
    const ignored_counts ignored = ori_table_reader_ignored(input->reader);
    const quoted name = ori_quote_string(input->table->name);
    oriel_error warning;
    if (ignored.fields + ignored.rows > 0) {
        (void)ori_fail(&warning, ORIEL_OK,
                       "in table %s, ignore-parse-errors made %" PRId64
                       " field%s NULL and dropped %" PRId64 " row%s",
                       name.text, ignored.fields, plural(ignored.fields), ignored.rows,
                       plural(ignored.rows));
        to.warn(to.user, warning.message);
    }
    if (ignored.tails > 0) {
        (void)ori_fail(&warning, ORIEL_OK,
                       "in table %s, %" PRId64
                       " line%s had more after the first JSON value, which, as in Flink, was not "
                       "read; end each row with a line feed",
                       name.text, ignored.tails, plural(ignored.tails));
        to.warn(to.user, warning.message);
    }
}

static void warn_of_absent_member(listener to, const stored_table *table, column_path path)
{
    const stored_column *column = &table->columns[path.steps[0]];
    data_field field = {column->name, column->type};
    for (size_t step = 1; step < path.step_count; step++) {
        field = field.type.parts[path.steps[step]];
    }
    oriel_error warning;
    (void)ori_fail_at(
        &warning, column->where,
        "no row has the member %s, so it is always NULL; names must match in letter case too",
        ori_quote_string(field.name).text);
    to.warn(to.user, warning.message);
}

void ori_sql_job_warn(const sql_job *job, void (*warn)(void *user, const char *message), void *user)
{
    const listener to = {warn, user};
    for (size_t i = 0; i < job->totals.count; i++) {
        warn_of_overflows(to, job->totals.items[i]);
    }
    /* How far a job had read when LIMIT stopped it depends on the threads. */
    for (size_t k = 0; ori_graph_has_ended(job->graph) && k < job->readers.count; k++) {
        const opened_table *input = &job->readers.items[k];
        warn_of_ignored_input(to, input);
        for (size_t i = 0; ori_stream_stats(input->rows).rows_out > 0 && i < input->wanted_count;
             i++) {
            if (!ori_table_reader_has_seen(input->reader, i)) {
                warn_of_absent_member(to, input->table, input->wanted[i]);
            }
        }
    }
}
