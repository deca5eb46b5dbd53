/* How a job went: its counts, and what its user should know about its results. */
#include <inttypes.h>

#include "sql/run/builder.h"

graph_counts ori_sql_job_counts(const sql_job *job)
{
    graph_counts counts = ori_graph_counts(job->graph);
    counts.late = ori_count_late_rows(job);
    counts.results = job->resumed_results;
    for (size_t i = 0; i < job->plan->sinks.count; i++) {
        counts.results += ori_stream_stats(job->outputs[i]).rows_out;
    }
    if (job->limited != NULL) {
        counts.results = job->plan->sinks.items[0].limit - job->rows_left;
    }
    return counts;
}

static oriel_status save_counts(void *self, int64_t number, bool is_last, wire_writer *out,
                                oriel_error *err)
{
    (void)number, (void)is_last, (void)err;
    const sql_job *job = self;
    ori_wire_put_count(out, (uint64_t)ori_sql_job_counts(job).results);
    for (size_t i = 0; i < job->lateness.count; i++) {
        ori_wire_put_count(out, (uint64_t)job->lateness.items[i]->count);
    }
    for (size_t i = 0; i < job->totals.count; i++) {
        ori_wire_put_count(out, (uint64_t)job->totals.items[i]->rule.overflows);
    }
    return ORIEL_OK;
}

static oriel_status load_counts(void *self, int64_t number, wire_reader *in, oriel_error *err)
{
    (void)number, (void)err;
    sql_job *job = self;
    job->resumed_results = (int64_t)ori_wire_tally(in);
    if (job->limited != NULL && ori_wire_expect(in, job->resumed_results <= job->rows_left)) {
        job->rows_left -= job->resumed_results;
    }
    for (size_t i = 0; i < job->lateness.count; i++) {
        job->lateness.items[i]->count = (int64_t)ori_wire_tally(in);
    }
    for (size_t i = 0; i < job->totals.count; i++) {
        job->totals.items[i]->rule.overflows = (int64_t)ori_wire_tally(in);
    }
    return ORIEL_OK;
}

participant ori_counts_participant(sql_job *job)
{
    return (participant){"the counts of a script", job, .load = load_counts, .save = save_counts};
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
    ori_tell(to, warning.message);
}

static void warn_of_ignored_input(listener to, const opened_table *input)
{
    const ignored_counts ignored = ori_table_reader_ignored(input->reader);
    const quoted name = ori_quote_string(input->table->name);
    if (ignored.fields + ignored.rows > 0) {
        ori_tell_that(to,
                      "in table %s, ignore-parse-errors made %" PRId64
                      " field%s NULL and dropped %" PRId64 " row%s",
                      name.text, ignored.fields, plural(ignored.fields), ignored.rows,
                      plural(ignored.rows));
    }
    if (ignored.tails > 0) {
        ori_tell_that(to,
                      "in table %s, %" PRId64
                      " line%s had more after the first JSON value, which, as in Flink, was not "
                      "read; end each row with a line feed",
                      name.text, ignored.tails, plural(ignored.tails));
    }
    if (ignored.overfull > 0) {
        ori_tell_that(to,
                      "in table %s, %" PRId64
                      " message%s had more after the first row, which, as in Flink, was not read; "
                      "send each row as a message of its own",
                      name.text, ignored.overfull, plural(ignored.overfull));
    }
    if (ignored.keyless > 0) {
        ori_tell_that(to,
                      "in table %s, %" PRId64
                      " message%s had no key and so, as in Flink, gave no row; 'key.format' = "
                      "'raw' reads such a key as NULL",
                      name.text, ignored.keyless, plural(ignored.keyless));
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
    ori_tell(to, warning.message);
}

void ori_sql_job_warn(const sql_job *job)
{
    const listener to = job->options.warnings;
    for (size_t i = 0; i < job->totals.count; i++) {
        warn_of_overflows(to, job->totals.items[i]);
    }
    /* How far a job had read when LIMIT stopped it depends on the threads. */
    for (size_t k = 0; !ori_graph_was_cut_short(job->graph) && k < job->readers.count; k++) {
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
