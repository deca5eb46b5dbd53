/* What all window operators of a job have in common: input, windows and time zone. */
#include <stdio.h>

#include "sql/run/builder.h"
#include "window/local_time.h"

operator_input ori_input_by_keys(sql_job *job, const plan_node *node)
{
    const placement *at = &node->at;
    operator_input input = {0};
    for (size_t i = 0; i < node->keys.count; i++) {
        push(job, &input.columns, node->keys.items[i].value);
    }
    if (at->attached_start != NULL) {
        push(job, &input.columns, at->attached_start);
    }
    input.key_count = input.time_column = input.columns.count;
    if (at->time != NULL) {
        push(job, &input.columns, at->time);
    }
    return input;
}

size_t ori_add_input_column(sql_job *job, operator_input *input, const expression *value)
{
    if (value == NULL) {
        return NO_COLUMN;
    }
    for (size_t i = 0; i < input->columns.count && !is_broken(job); i++) {
        if (ori_expression_equal(input->columns.items[i], value)) {
            return i;
        }
    }
    push(job, &input->columns, value);
    return input->columns.count - 1;
}

column_name ori_column_name(size_t column)
{
    column_name name;
    (void)snprintf(name.text, sizeof name.text, "%zu", column);
    return name;
}

oriel_spec *ori_spec_for(sql_job *job, const operator_input *input)
{
    const size_t count = input->columns.count;
    oriel_field *fields = ori_job_alloc(job, count * sizeof *fields);
    column_name *names = ori_job_alloc(job, count * sizeof *names);
    if (fields == NULL || names == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        names[i] = ori_column_name(i);
        fields[i] = (oriel_field){names[i].text, ori_data_storage(input->columns.items[i]->type)};
    }
    oriel_spec *spec = oriel_spec_new(fields, count, job->options.allocator);
    for (size_t i = 0; i < input->key_count; i++) {
        oriel_spec_key(spec, names[i].text);
    }
    return spec;
}

const oriel_field *ori_fields_of_slots(sql_job *job, const size_t *slots, size_t count)
{
    oriel_field *fields = ori_job_alloc(job, count * sizeof *fields);
    column_name *names = ori_job_alloc(job, count * sizeof *names);
    for (size_t i = 0; fields != NULL && names != NULL && i < count; i++) {
        names[i] = ori_column_name(i);
        fields[i] = (oriel_field){names[i].text, storage_of_slot(job, slots[i])};
    }
    return fields;
}

oriel_value **ori_row_rooms(sql_job *job, size_t width)
{
    oriel_value **rooms = ori_job_alloc(job, job->options.threads * sizeof(oriel_value *));
    for (size_t i = 0; rooms != NULL && i < job->options.threads; i++) {
        rooms[i] = ori_job_alloc(job, width * sizeof(oriel_value) + CACHE_LINE);
    }
    return rooms;
}

stream *ori_run_operator(sql_job *job, const plan_node *node, stream *rows, oriel_spec *spec)
{
    stream *results = is_broken(job) ? NULL : ori_stream_window(rows, spec);
    oriel_spec_free(spec);
    if (results != NULL) {
        ori_stream_name(results, ori_step_name(job, node));
        job->strategies[node->position] = ori_stream_strategy(results);
    }
    return results;
}

/* ---- Watermarks on the wall clock. Each thread's clock caches its own offsets. ---- */

typedef struct own_zone {
    oriel_zone zone;
    local_clock clock;
    char apart[CACHE_LINE];
} own_zone;

static int64_t to_wall_clock(void *zones, size_t thread, int64_t watermark_ms)
{
    return ori_local_watermark(&((own_zone *)zones)[thread].clock, watermark_ms);
}

static int64_t from_wall_clock(void *zones, size_t thread, int64_t watermark_ms)
{
    return ori_instant_watermark(&((own_zone *)zones)[thread].clock, watermark_ms);
}

static stream *rescale(sql_job *job, const windowing *windows, stream *rows, watermark_map_fn map)
{
    if (!windows->is_local || ori_time_zone_is_utc(&job->plan->zone)) {
        return rows;
    }
    own_zone *zones = ori_job_alloc(job, job->options.threads * sizeof *zones);
    for (size_t i = 0; zones != NULL && i < job->options.threads; i++) {
        zones[i].zone = ori_time_zone_for_windows(&job->plan->zone, NULL);
        zones[i].clock = ori_local_clock(&zones[i].zone);
    }
    return zones == NULL ? NULL : ori_stream_map_watermarks(rows, map, zones);
}

stream *ori_watermarks_into(sql_job *job, const windowing *windows, stream *rows)
{
    return rescale(job, windows, rows, to_wall_clock);
}

stream *ori_watermarks_out_of(sql_job *job, const windowing *windows, stream *rows)
{
    return rescale(job, windows, rows, from_wall_clock);
}

/* ---- Windows ---- */

/* Rows that have their bounds already are keyed by the start, in a window of the last millisecond.
 */
static void describe_windows(oriel_spec *spec, const placement *at)
{
    const windowing *w = at->windows;
    if (at->attached_start != NULL) {
        oriel_spec_tumbling(spec, 1, 0);
    } else if (w->form == FORM_SESSION) {
        oriel_spec_sessions(spec, w->size_ms);
    } else if (w->form == FORM_CUMULATE) {
        oriel_spec_cumulating(spec, w->size_ms, w->step_ms, w->offset_ms);
    } else if (w->form == FORM_HOP) {
        oriel_spec_sliding(spec, w->size_ms, w->step_ms, w->offset_ms);
    } else {
        oriel_spec_tumbling(spec, w->size_ms, w->offset_ms);
    }
}

flow ori_run_windows(sql_job *job, const plan_node *node, const operator_input *input,
                     oriel_spec *spec)
{
    const placement *at = &node->at;
    const flow in = input_of(job, node, 0);
    stream *rows = ori_project(job, &in, &input->columns);
    oriel_spec_time(spec, ori_column_name(input->time_column).text);
    describe_windows(spec, at);
    stream *results =
        ori_run_operator(job, node, ori_watermarks_into(job, at->windows, rows), spec);
    flow out = {0};
    if (results != NULL) {
        ori_watch_late_rows(job, results, in.has_copies);
        out.rows = ori_watermarks_out_of(job, at->windows, results);
    }
    const bool is_attached = at->attached_start != NULL;
    for (size_t i = 0; i + is_attached < input->key_count; i++) {
        push(job, &out.slots, node->keys.items[i].slot);
    }
    push(job, &out.slots, at->start_slot);
    if (is_attached) {
        push(job, &out.slots, NO_SLOT);
    }
    push(job, &out.slots, at->end_slot);
    return out;
}
