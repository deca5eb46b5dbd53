#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/charts.h"
#include "report/style.h"
#include "signals.h"
#include "stream/onlookers.h"
#include "window/definition.h"

enum {
    MOST_SHOWN_FILES = 6,
    MOST_SHOWN_OPTIONS = 30,
    /* In characters. */
    LINE_LIMIT = 200,
    PLAN_LIMIT = 2000,
    MESSAGE_LIMIT = 1000,
};

typedef struct drawn_output {
    const char *table; /* NULL unless it is an INSERT's */
    top_keys top;
} drawn_output;

typedef struct reported_job {
    pool store;
    bool is_sql;
    bool has_windows;
    bool has_begun;
    bool lacks_charts; /* the page has no room for all of them */
    oriel_text description;
    ORI_ARRAY(drawn_output *) outputs;
    ORI_ARRAY(arrivals *) operators;
} reported_job;

static void drop_job(report *self)
{
    if (self->present != NULL) {
        ori_pool_free(&self->present->store);
        free(self->present);
        self->present = NULL;
    }
}

/* ---- Watching. The functions that return a bool are false without memory. ---- */

static bool add_job(report *self)
{
    return (self->present = calloc(1, sizeof *self->present)) != NULL;
}

static bool watch_output(report *self, stream *rows, result_columns columns, const plan_sink *sink)
{
    reported_job *job = self->present;
    if (self->outputs_drawn == MOST_DRAWN_OUTPUTS) {
        job->lacks_charts = true;
        return true;
    }
    drawn_output *one = ori_pool_alloc(&job->store, sizeof *one);
    if (one == NULL || !ori_pool_on_free(&job->store, top_keys_free, &one->top)) {
        return false;
    }
    self->outputs_drawn++;
    one->table = sink != NULL && sink->table != NULL ? sink->table->name : NULL;
    top_keys_watch(&one->top, rows, columns, sink != NULL ? sink->limit : -1);
    return ori_pool_push(&job->store, &job->outputs, one);
}

static bool watch_operators(report *self)
{
    reported_job *job = self->present;
    const graph *running = self->explanations->job;
    for (stream *results = NULL; (results = ori_next_operator(running, results)) != NULL;) {
        if (!arrivals_matter(results)) {
            continue;
        }
        if (self->operators_drawn == MOST_DRAWN_OPERATORS) {
            job->lacks_charts = true;
            break;
        }
        arrivals *seen = ori_pool_alloc(&job->store, sizeof *seen);
        if (seen == NULL || !ori_pool_push(&job->store, &job->operators, seen)) {
            return false;
        }
        self->operators_drawn++;
        arrivals_watch(seen, results);
    }
    return true;
}

oriel_status report_watch_window(report *self, oriel_text description,
                                 const window_results *results, oriel_error *err)
{
    if (!self->is_wanted) {
        return ORIEL_OK;
    }
    result_columns columns;
    if (!add_job(self) ||
        !window_result_columns(results->columns, results->key_count, results->has_bounds,
                               &self->present->store, &columns) ||
        !watch_output(self, results->rows, columns, NULL) || !watch_operators(self)) {
        return ori_fail_nomem(err);
    }
    self->present->description = description;
    self->present->has_windows = true;
    return ORIEL_OK;
}

oriel_status report_watch_sql(report *self, sql_job *job, const plan *steps, oriel_error *err)
{
    if (!self->is_wanted) {
        return ORIEL_OK;
    }
    if (!add_job(self)) {
        return ori_fail_nomem(err);
    }
    reported_job *own = self->present;
    own->is_sql = true;
    /* The script itself may hold secrets, and these lines do not. */
    ORI_TRY(ori_sql_job_explain(job, &own->description, err));
    bool is_on_clock = false;
    for (size_t i = 0; i < steps->nodes.count; i++) {
        const plan_node *node = steps->nodes.items[i];
        const placement *at = node->kind == NODE_JOIN ? &node->join.sides[0].at : &node->at;
        own->has_windows |= at->windows != NULL;
        is_on_clock |= node->kind == NODE_CLOCK;
    }
    bool has_memory = !own->has_windows || is_on_clock || watch_operators(self);
    for (size_t i = 0; own->has_windows && has_memory && i < steps->sinks.count; i++) {
        const plan_sink *sink = &steps->sinks.items[i];
        result_columns columns;
        has_memory =
            sql_result_columns(steps, sink, ori_sql_job_results(job), &own->store, &columns) &&
            watch_output(self, ori_sql_job_output(job, i), columns, sink);
    }
    return has_memory ? ORIEL_OK : ori_fail_nomem(err);
}

void report_begin(report *self)
{
    reported_job *job = self->present;
    if (job == NULL) {
        return;
    }
    /* One that had finished has nothing new to show. */
    job->has_begun = !ori_graph_has_ended(self->explanations->job);
    for (size_t i = 0; i < job->operators.count; i++) {
        arrivals_begin(job->operators.items[i]);
    }
}

/* ---- A job's section ---- */

static void put_count(page *out, int64_t count, const char *fate)
{
    if (count != 0) {
        page_print(out, ", %s %s", spell_count(count).text, fate);
    }
}

/* There may be any number of files, and they come first. */
static void put_options(page *out, oriel_text lines)
{
    const oriel_text input = ori_text_of("input ");
    size_t counts[2] = {0}; /* of other lines, and of inputs */
    page_print(out, "<p class=\"options\">");
    for (const char *line = lines.bytes, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        const bool is_input = strncmp(line, input.bytes, input.length) == 0;
        const size_t most = is_input ? MOST_SHOWN_FILES : MOST_SHOWN_OPTIONS;
        if (++counts[is_input] <= most) {
            page_print(out, "<code>");
            page_text(out, ori_text_between(line + (is_input ? input.length : 0), end), LINE_LIMIT);
            page_print(out, "</code> ");
        } else if (counts[is_input] == most + 1) {
            page_print(out, "… ");
        }
    }
    page_print(out, "</p>\n");
}

static void put_counts(page *out, graph_counts counts, bool has_failed)
{
    /* Threads read and filter ahead, so those counts go past the failure. */
    if (has_failed) {
        page_print(out, "Failed after %s result%s", spell_count(counts.results).text,
                   plural(counts.results));
        return;
    }
    page_print(out, "%s row%s read, %s result%s", spell_count(counts.read).text,
               plural(counts.read), spell_count(counts.results).text, plural(counts.results));
    put_count(out, counts.late, "late");
    put_count(out, counts.rejected, "rejected");
    put_count(out, counts.filtered, "filtered");
    put_count(out, counts.outside, "outside every window");
}

static void put_header(report *self, graph_counts counts, bool has_failed)
{
    page *out = &self->sections;
    const reported_job *job = self->present;
    page_print(out, "<header><p class=\"soft\">oriel %s</p>\n<h1>", job->is_sql ? "sql" : "window");
    put_counts(out, counts, has_failed);
    page_print(out, "</h1>\n");
    if (job->is_sql) {
        page_print(out, "<pre>");
        page_lines(out, job->description, PLAN_LIMIT);
        page_print(out, "</pre>\n");
    } else {
        put_options(out, job->description);
    }
    page_print(out, "</header>\n");
}

static void put_notes(report *self, graph_counts counts, bool has_failed)
{
    page *out = &self->sections;
    const graph *running = self->explanations->job;
    if (!has_failed && !ori_graph_has_ended(running) && signals_caught() != NULL) {
        page_print(out,
                   "<p class=\"note\">The job was stopped by %s. It had %s open window%s, with no "
                   "result here.</p>\n",
                   signals_caught(), spell_count(counts.open_windows).text,
                   plural(counts.open_windows));
    }
    if (ori_checkpoint_stats(running).resumed_from != 0) {
        page_print(out,
                   "<p class=\"note\">The job resumed from a checkpoint. The counts above are of "
                   "all its runs, and what follows is of this one alone.</p>\n");
    }
    const voice *speaker = &self->explanations->speaker;
    for (size_t i = 0; i < speaker->said_count; i++) {
        page_print(out, "<p class=\"note\"><strong>");
        page_lines(out, ori_text_of(speaker->said[i].cause), MESSAGE_LIMIT);
        page_print(out, "</strong>\n");
        page_lines(out, ori_text_of(speaker->said[i].remedy), MESSAGE_LIMIT);
        page_print(out, "</p>\n");
    }
    if (!self->present->has_windows) {
        page_print(out, "<p>This job has no windows, so there is nothing to draw.</p>\n");
    }
    if (self->present->lacks_charts) {
        page_print(out, "<p>The page has no room for all the charts of this job.</p>\n");
    }
}

static void put_subject(page *out, const char *kind, const char *name)
{
    page_print(out, "<p class=\"subject\">%s <code>", kind);
    page_text(out, ori_text_of(name), LINE_LIMIT);
    page_print(out, "</code></p>\n");
}

static bool has_only_sessions(const graph *job)
{
    const stream *results = ori_next_operator(job, NULL);
    return results != NULL && ori_next_operator(job, results) == NULL &&
           ori_stream_definition(results)->windows.kind == WINDOWS_SESSIONS;
}

static void put_charts(report *self, graph_counts counts)
{
    page *out = &self->sections;
    const reported_job *job = self->present;
    const bool are_sessions = has_only_sessions(self->explanations->job);
    for (size_t i = 0; i < job->outputs.count; i++) {
        drawn_output *one = job->outputs.items[i];
        if (one->table != NULL && job->outputs.count > 1) {
            put_subject(out, "The table", one->table);
        }
        top_keys_rank(&one->top);
        draw_results(out, &one->top, are_sessions);
        draw_windows(out, &one->top, are_sessions);
    }
    const bool sees_all_rows =
        counts.filtered == 0 && ori_partition_count(self->explanations->job) == 1;
    for (size_t i = 0; i < job->operators.count; i++) {
        arrivals *seen = job->operators.items[i];
        /* A step that takes the results of an earlier one is of interest only if it lost some. */
        if (seen->count == 0 || (i > 0 && seen->rule == NULL && seen->late_count == 0)) {
            continue;
        }
        if (job->operators.count > 1) {
            put_subject(out, "The step", ori_operator_name(seen->results));
        }
        arrivals_conclude(seen, self->explanations->speaker.terms.window_zone);
        draw_arrivals(out, seen, job->is_sql);
        draw_delay_table(out, seen, &self->explanations->speaker, sees_all_rows);
    }
}

static void conclude_job(report *self, bool has_failed)
{
    if (self->present != NULL && self->present->has_begun &&
        ++self->job_count <= MOST_REPORTED_JOBS) {
        const explainer *known = self->explanations;
        const graph_counts counts =
            known->count != NULL ? known->count(known->count_user) : ori_graph_counts(known->job);
        page_print(&self->sections, "<section>\n");
        put_header(self, counts, has_failed);
        put_notes(self, counts, has_failed);
        put_charts(self, counts);
        page_print(&self->sections, "</section>\n");
    }
    drop_job(self);
}

void report_conclude(report *self)
{
    conclude_job(self, false);
}

/* ---- The page ---- */

static void put_document(const report *self, const char *failure, page *out)
{
    begin_document(out);
    if (failure != NULL) {
        page_print(out, "<p class=\"note failure\"><strong>The run failed, so this page is of what "
                        "came before.</strong>\n");
        page_lines(out, ori_text_of(failure), MESSAGE_LIMIT);
        page_print(out, "</p>\n");
    }
    if (self->job_count == 0) {
        page_print(out, "<h1>No job has run</h1>\n");
    } else {
        page_print(out, "%.*s", (int)self->sections.text.count, self->sections.text.items);
    }
    if (self->job_count > MOST_REPORTED_JOBS) {
        page_print(out, "<p>These are the first %d of %" PRId64 " jobs.</p>\n", MOST_REPORTED_JOBS,
                   self->job_count);
    }
    end_document(out);
}

oriel_status report_write(report *self, outputs *files, oriel_status status, oriel_error *err)
{
    conclude_job(self, status != ORIEL_OK);
    if (self->job_count == 0 && files->report_file == NULL) {
        return status;
    }
    page out = {0};
    put_document(self, status == ORIEL_OK ? NULL : err->message, &out);
    oriel_error second;
    oriel_error *own = status == ORIEL_OK ? err : &second;
    const oriel_status written =
        out.lacks_memory || self->sections.lacks_memory
            ? ori_fail_nomem(own)
            : outputs_write_report(files, (oriel_text){out.text.items, out.text.count}, own);
    page_free(&out);
    return status == ORIEL_OK ? written : status;
}

void report_free(report *self)
{
    drop_job(self);
    page_free(&self->sections);
}
