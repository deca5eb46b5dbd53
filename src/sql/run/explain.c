/* EXPLAIN: a line for each step, with the steps that feed it indented below. */
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "io/calendar.h"
#include "sql/run/builder.h"

typedef struct explainer {
    sql_job *job;
    ORI_ARRAY(char) text;
    bool *is_shown; /* by the position of the node */
} explainer;

ORI_PRINTF(2) static void say(explainer *e, const char *format, ...)
{
    char piece[2 * sizeof(quoted)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    for (const char *byte = piece; *byte != '\0'; byte++) {
        push(e->job, &e->text, *byte);
    }
}

/* On one line, cut if it is long, and with no control byte. */
static void say_text(explainer *e, oriel_text text)
{
    char line[2 * sizeof(quoted)];
    size_t length = 0;
    for (size_t i = 0; i < text.length && length < sizeof line; i++) {
        if (!isspace((unsigned char)text.bytes[i])) {
            line[length++] = text.bytes[i];
        } else if (length > 0 && line[length - 1] != ' ') {
            line[length++] = ' ';
        }
    }
    const quoted shown = ori_quote((oriel_text){line, length});
    say(e, "%.*s", (int)strlen(shown.text) - 2, shown.text + 1);
}

static void say_name(explainer *e, const char *name)
{
    say_text(e, ori_text_of(name));
}

static void say_duration(explainer *e, const char *before, int64_t ms)
{
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"d", DAY_MS}, {"h", HOUR_MS}, {"min", MINUTE_MS}, {"s", SECOND_MS}, {"ms", 1}};
    size_t unit = 0;
    while (ms % units[unit].ms != 0 || (ms == 0 && units[unit].ms > 1)) {
        unit++;
    }
    say(e, "%s%" PRId64 " %s", before, ms / units[unit].ms, units[unit].name);
}

static void say_windows(explainer *e, const placement *at)
{
    const windowing *w = at->windows;
    say(e, "%s%s", at->attached_start != NULL ? "the input's " : "", ori_form_name(w->form));
    say_duration(e, w->form == FORM_SESSION ? " with a gap of " : " of ", w->size_ms);
    if (w->form == FORM_HOP || w->form == FORM_CUMULATE) {
        say_duration(e, " every ", w->step_ms);
    }
    if (w->offset_ms != 0) {
        say_duration(e, " offset by ", w->offset_ms);
    }
    say(e, "%s", w->is_local && !ori_time_zone_is_utc(&e->job->plan->zone) ? " in local time" : "");
}

static void say_keys(explainer *e, const plan_node *node)
{
    for (size_t i = 0; i < node->keys.count; i++) {
        say(e, "%s", i == 0 ? ", by " : ", ");
        say_text(e, node->keys.items[i].value->where.text);
    }
}

static void say_scan(explainer *e, const plan_node *node)
{
    const scan_node *scan = &node->scan;
    say(e, "Read ");
    say_name(e, scan->table.name);
    const char *joint = ": ";
    for (size_t i = 0; i < scan->columns.count; i++) {
        const column_path path = scan->columns.items[i].path;
        if (!ori_node_needs(node, scan->columns.items[i].slot)) {
            continue;
        }
        const stored_column *column = &scan->table.columns[path.steps[0]];
        data_field field = {column->name, column->type};
        for (size_t step = 0; step < path.step_count; step++) {
            field = step == 0 ? field : field.type.parts[path.steps[step]];
            say(e, "%s", step == 0 ? joint : ".");
            say_name(e, field.name);
        }
        joint = ", ";
    }
    if (scan->time.value != NULL) {
        say(e, "; watermark for ");
        say_name(e, scan->time_name);
    }
    if (scan->time.value != NULL && scan->watermark == NULL) {
        say_duration(e, ", delayed by ", scan->delay_ms);
    }
}

static void say_join(explainer *e, const join_node *join)
{
    static const char *const kinds[] = {"Inner", "Left", "Right", "Full", "Semi", "Anti"};
    const size_t key_count = join->sides[0].keys.count;
    say(e, "%s join on %zu key%s", kinds[join->kind], key_count, key_count == 1 ? "" : "s");
    if (join->is_windowed) {
        say(e, " in ");
        say_windows(e, &join->sides[0].at);
    }
    for (size_t side = 0; !join->is_windowed && side < 2; side++) {
        say(e, "%s rows %s", side == 0 ? ", holding left" : " and right",
            join->sides[side].expiry != NULL ? "while they can match" : "to the end");
    }
}

static void say_step(explainer *e, const plan_node *node)
{
    static const char *const openings[] = {[NODE_ONE_ROW] = "One row",
                                           [NODE_AGGREGATE] = "Aggregate in ",
                                           [NODE_UNION] = "Union",
                                           [NODE_FILTER] = "Filter ",
                                           [NODE_DRAW] = "Work out ",
                                           [NODE_CLOCK] = "Read the clock",
                                           [NODE_WINDOWS] = "Add the bounds of ",
                                           [NODE_UNNEST] = "Repeat rows for ",
                                           [NODE_RANK] = "Order rows in ",
                                           [NODE_LAG] = "Remember values for "};
    if (node->kind == NODE_SCAN) {
        say_scan(e, node);
    } else if (node->kind == NODE_JOIN) {
        say_join(e, &node->join);
    } else if (node->kind == NODE_RANK && node->most_rows > 0) {
        say(e, "Top %" PRId64 " in ", node->most_rows);
    } else {
        say(e, "%s", openings[node->kind]);
    }
    if (node->value != NULL) {
        say_text(e, node->where.text);
    }
    if (node->at.windows != NULL) {
        say_windows(e, &node->at);
        say_keys(e, node);
    }
}

const char *ori_step_name(sql_job *job, const plan_node *node)
{
    explainer e = {.job = job};
    say_step(&e, node);
    push(job, &e.text, '\0');
    return is_broken(job) ? NULL : e.text.items;
}

static void say_node(explainer *e, const plan_node *node, size_t depth)
{
    for (size_t i = 0; i < depth; i++) {
        say(e, "  ");
    }
    say_step(e, node);
    if (e->job->strategies[node->position] != NULL) {
        say(e, " [strategy: %s]", e->job->strategies[node->position]);
    }
    const bool is_shared = e->is_shown[node->position];
    e->is_shown[node->position] = true;
    say(e, "%s\n", is_shared ? " (shared with the above)" : "");
    for (size_t i = 0; !is_shared && i < node->inputs.count; i++) {
        say_node(e, node->inputs.items[i], depth + 1);
    }
}

oriel_status ori_sql_job_explain(sql_job *job, oriel_text *lines, oriel_error *err)
{
    explainer e = {job, .is_shown = ori_job_alloc(job, job->plan->nodes.count * sizeof(bool))};
    for (size_t k = 0; !is_broken(job) && k < job->plan->sinks.count; k++) {
        const plan_sink *sink = &job->plan->sinks.items[k];
        say(&e, "%s", sink->table != NULL ? "Insert into " : "Select ");
        if (sink->table != NULL) {
            say_name(&e, sink->table->name);
        }
        for (size_t i = 0; sink->table == NULL && i < sink->values.count; i++) {
            say(&e, "%s", i == 0 ? "" : ", ");
            say_name(&e, sink->names[i]);
            say(&e, " %s", ori_data_type_name(sink->values.items[i]->type).text);
        }
        say(&e, "\n");
        say_node(&e, sink->input, 1);
    }
    *lines = (oriel_text){e.text.items, e.text.count};
    *err = job->error;
    return job->error.status;
}
