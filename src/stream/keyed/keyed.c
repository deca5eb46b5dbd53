/* The keyed stage as the graph sees it: its building, its clock, its counters and its state. */
#include "stream/keyed/keyed.h"

#include "base/time_math.h"
#include "stream/figures.h"
#include "window/aggregates/aggregate.h"
#include "window/snapshot/section.h"

static bool passes_watermarks_on(const stage *self)
{
    bool is_needed = false;
    for (size_t i = 0; i < self->output_count; i++) {
        is_needed |= self->outputs[i].needs_watermarks;
    }
    return is_needed;
}

static oriel_status take_alone(keyed_stage *k, chunk rows, oriel_error *err)
{
    parcel *room = ori_parcel_new(&k->stage.job->parcels);
    if (room == NULL ||
        !ori_timeline_add(&k->line, &rows, NULL, room, passes_watermarks_on(&k->stage))) {
        return ori_fail_nomem(err);
    }
    ORI_TRY(ori_run_alone(k, &rows, err));
    ori_parcel_release(room);
    return ORIEL_OK;
}

static oriel_status keyed_drain(stage *self, oriel_error *err)
{
    keyed_stage *k = (keyed_stage *)self;
    ORI_TRY(k->held.count == 0 ? ORIEL_OK : ori_run_lanes(k, err));
    for (; k->held.count > 0; k->held.count--) {
        ori_parcel_release(k->held.items[k->held.count - 1]->home);
    }
    return ORIEL_OK;
}

/* When the last watermark comes, every row has been through the filter, and no lane is running. */
static void count_filtered_times(keyed_stage *k, const chunk *rows)
{
    bool has_ended = false;
    for (size_t i = 0; i < rows->watermark_count; i++) {
        has_ended |= rows->watermarks[i].time_ms == ORIEL_TIME_MAX;
    }
    for (size_t i = 0; has_ended && i < k->lane_count; i++) {
        ori_operator_fill_up_to(k->lanes[i]->op, ori_filter_newest_time(k->filtered));
    }
}

static oriel_status keyed_take(stage *self, parcel_item *item, oriel_error *err)
{
    keyed_stage *k = (keyed_stage *)self;
    if (k->filtered != NULL) {
        count_filtered_times(k, &item->rows);
    }
    if (k->lane_count == 1) {
        return take_alone(k, item->rows, err);
    }
    const routing *route = item->note;
    if (!ori_timeline_add(&k->line, &item->rows, route->order, item->home,
                          passes_watermarks_on(self)) ||
        !ori_array_push(&self->job->mem, &k->held, item)) {
        return ori_fail_nomem(err);
    }
    ori_parcel_hold(item->home);
    return k->held.count < self->job->round_chunks ? ORIEL_OK : keyed_drain(self, err);
}

/* The sums of the lanes' counts, and the first of their times. */
static oriel_window_stats stats_of(const keyed_stage *k)
{
    oriel_window_stats all = ori_operator_stats(k->lanes[0]->op);
    for (size_t i = 1; i < k->lane_count; i++) {
        oriel_window_stats one = ori_operator_stats(k->lanes[i]->op);
        all.rows += one.rows;
        all.late_rows += one.late_rows;
        all.outside_rows += one.outside_rows;
        all.results += one.results;
        all.open_windows += one.open_windows;
        all.memory_bytes += one.memory_bytes;
        all.watermark_ms = ori_min(all.watermark_ms, one.watermark_ms);
        all.wake_at_ms = ori_min(all.wake_at_ms, one.wake_at_ms);
    }
    return all;
}

static oriel_status keyed_tick(stage *self, bool *has_sent, oriel_error *err)
{
    keyed_stage *k = (keyed_stage *)self;
    graph *job = self->job;
    if (!ori_operator_uses_clock(k->lanes[0]->op)) {
        return ORIEL_OK;
    }
    k->clock_ms = job->now_ms;
    *has_sent = stats_of(k).wake_at_ms <= k->clock_ms;
    if (!*has_sent) {
        for (size_t i = 0; i < k->lane_count; i++) {
            ORI_TRY(ori_operator_advance_clock(k->lanes[i]->op, k->clock_ms, 0, err));
        }
        return ORIEL_OK;
    }
    if (!ori_timeline_add_event(&k->line, ori_number_event(job), &k->clock_position)) {
        return ori_fail_nomem(err);
    }
    return k->lane_count == 1 ? ori_run_alone(k, NULL, err) : ori_run_lanes(k, err);
}

static int64_t keyed_wake_time(const stage *self)
{
    return stats_of((const keyed_stage *)self).wake_at_ms;
}

static void keyed_report(const stage *self, stage_report *out)
{
    oriel_window_stats stats = stats_of((const keyed_stage *)self);
    out->late_rows = stats.late_rows;
    out->outside_rows = stats.outside_rows;
    out->open_windows = stats.open_windows;
    out->state_bytes = (int64_t)stats.memory_bytes;
    out->watermark_ms = stats.watermark_ms;
}

static void keyed_count(const stage *self, graph_counts *counts)
{
    oriel_window_stats stats = stats_of((const keyed_stage *)self);
    counts->late += stats.late_rows;
    counts->outside += stats.outside_rows;
    counts->results += stats.results;
    counts->open_windows += stats.open_windows;
}

static state_form form_of(const definition *def)
{
    state_form form = ori_is_process_function(def) ? KEYED_STATE
                      : ori_windows_store_rows(def) && !def->windows.is_counted
                          ? STORED_ROWS
                          : FIXED_ACCUMULATORS;
    for (size_t i = 0; form == FIXED_ACCUMULATORS && i < def->aggregate_count; i++) {
        const aggregate_kind *kind = def->aggregates[i].kind;
        form = kind == &ori_count_distinct ? DISTINCT_VALUES
               : kind->grows_with_input    ? STORED_ROWS
                                           : form;
    }
    return form;
}

static void keyed_describe(const stage *self, operator_figures *out)
{
    const keyed_stage *k = (const keyed_stage *)self;
    const windows_def *windows = &k->def.windows;
    const oriel_window_stats stats = stats_of(k);
    const bool is_timed = !ori_is_process_function(&k->def) && ori_windows_are_timed(windows);
    *out = (operator_figures){
        .name = ori_operator_name(self->outputs),
        .open_windows = stats.open_windows,
        .state_bytes = stats.memory_bytes,
        .watermark_ms = stats.watermark_ms,
        .form = form_of(&k->def),
        .has_timed_windows = is_timed,
        .waits_for_watermarks =
            is_timed ? k->def.domain == ORIEL_EVENT_TIME
                     : ori_is_process_function(&k->def) && k->def.process_function.on_timer,
        .window_ms =
            windows->kind == WINDOWS_GRID ? ori_grid_longest_ms(&windows->grid) : windows->gap_ms,
        .lateness_ms = ori_max(k->def.lateness_ms, k->def.watermark_lag_ms),
        .due_ms = ORIEL_TIME_MAX,
        .rows = stats.rows,
        .late_rows = stats.late_rows,
        .outside_rows = stats.outside_rows,
        .results = stats.results,
    };
    for (size_t i = 0; i < k->lane_count; i++) {
        out->due_ms = ori_min(out->due_ms, ori_operator_progress(k->lanes[i]->op).due_ms);
    }
}

/* ---- Snapshots ---- */

static void keyed_save(const stage *self, wire_writer *out)
{
    ori_wire_put_count(out, (uint64_t)((const keyed_stage *)self)->line.first_position);
}

static bool keyed_load(stage *self, wire_reader *in)
{
    ((keyed_stage *)self)->line.first_position = ori_load_counter(in);
    return true;
}

static oriel_status keyed_save_sections(stage *self, oriel_section_fn write, void *user,
                                        oriel_error *err)
{
    const keyed_stage *k = (const keyed_stage *)self;
    for (size_t i = 0; i < k->lane_count; i++) {
        ORI_TRY(ori_operator_snapshot(k->lanes[i]->op, write, user, err));
    }
    return ORIEL_OK;
}

static size_t keyed_section_count(const stage *self)
{
    return ((const keyed_stage *)self)->def.owned_group_count;
}

/* Sections are in the order of their key groups, so each lane's follow each other. */
static oriel_status keyed_load_sections(stage *self, oriel_text *rest, oriel_error *err)
{
    const keyed_stage *k = (const keyed_stage *)self;
    for (size_t i = 0; i < k->lane_count; i++) {
        window_operator *op = k->lanes[i]->op;
        oriel_text own = *rest;
        uint32_t count = ori_operator_definition(op)->owned_group_count;
        for (section skipped; count > 0 && rest->length > 0; count--) {
            ORI_TRY(ori_section_read(rest, &skipped, err));
        }
        own.length -= rest->length;
        ORI_TRY(ori_operator_restore(op, &own, 1, err));
    }
    return ORIEL_OK;
}

/* ---- Building ---- */

static bool keyed_open_room(stage *self, stage_room *room)
{
    routing_room *own = (routing_room *)room;
    size_t lane_count = ((keyed_stage *)self)->lane_count;
    return (own->places = ori_graph_alloc(self->job, lane_count * sizeof *own->places)) != NULL;
}

static void keyed_close_room(stage *self, stage_room *room)
{
    (void)self;
    ori_key_batch_free(&((routing_room *)room)->keys, &room->mem);
}

static void keyed_release(stage *self)
{
    keyed_stage *k = (keyed_stage *)self;
    memory *mem = &self->job->mem;
    for (size_t i = 0; k->lanes != NULL && i < k->lane_count; i++) {
        ori_lane_free(k->lanes[i]);
    }
    for (size_t i = 0; k->outlets != NULL && i < self->output_count; i++) {
        ori_array_free(mem, &k->outlets[i].marks);
    }
    for (size_t i = 0; k->weavers != NULL && i < self->output_count; i++) {
        ori_weaver_free(&k->weavers[i], mem);
    }
    ori_array_free(mem, &k->held);
    ori_timeline_free(&k->line);
    oriel_spec_free(k->spec);
}

static bool add_lanes(keyed_stage *k)
{
    graph *job = k->stage.job;
    k->lane_count = ori_encoded_key_count(&k->def) == 0
                        ? 1
                        : ori_min_size(job->options.threads, k->def.owned_group_count);
    k->lanes = ori_graph_alloc(job, k->lane_count * sizeof(lane *));
    k->lane_of_group = ori_graph_alloc(job, k->def.group_count);
    for (size_t i = 0; i < k->lane_count; i++) {
        if (k->lane_of_group == NULL || ori_lane_new(k, i) == NULL) {
            return false;
        }
        const definition *share = ori_operator_definition(k->lanes[i]->op);
        memset(k->lane_of_group + share->first_owned_group, (int)i, share->owned_group_count);
    }
    k->reads_column = ori_graph_alloc(job, k->def.input.count * sizeof(bool));
    for (size_t i = 0; k->reads_column != NULL && i < k->def.input.count; i++) {
        k->reads_column[i] = ori_operator_reads_column(k->lanes[0]->op, i);
    }
    return k->reads_column != NULL;
}

static bool add_outlets(keyed_stage *k)
{
    graph *job = k->stage.job;
    const size_t count = k->stage.output_count;
    k->outlets = ori_graph_alloc(job, count * sizeof *k->outlets);
    k->weavers = k->lane_count == 1 ? NULL : ori_graph_alloc(job, count * sizeof *k->weavers);
    bool made = ori_graph_check(job, NULL) == ORIEL_OK;
    for (size_t i = 0; made && i < count; i++) {
        stream *out = k->outlets[i].to = &k->stage.outputs[i];
        if (i == ori_late_output(k)) {
            out->has_distinct_sequences = k->stage.input->has_distinct_sequences;
        } else {
            out->column_count = i == MAIN_OUTPUT ? ori_stream_results(out).count
                                                 : k->def.side_outputs[i - 1].rows.count;
        }
        made = k->weavers == NULL || ori_weaver_init(&k->weavers[i], &job->mem, out->column_count);
    }
    return made;
}

stream *ori_stream_window(stream *input, const oriel_spec *spec)
{
    static const stage_ops ops = {
        sizeof(keyed_stage),
        sizeof(routing_room),
        .open_room = keyed_open_room,
        .close_room = keyed_close_room,
        .release = keyed_release,
        .push = ori_route,
        .take = keyed_take,
        .drain = keyed_drain,
        .tick = keyed_tick,
        .wake_time = keyed_wake_time,
        .report = keyed_report,
        .count = keyed_count,
        .describe = keyed_describe,
        .name = "operator",
        .save = keyed_save,
        .load = keyed_load,
        .save_sections = keyed_save_sections,
        .capture_sections = ori_capture_lanes,
        .section_count = keyed_section_count,
        .load_sections = keyed_load_sections,
    };
    graph *job = input == NULL ? NULL : input->maker->job;
    definition def;
    oriel_spec *held;
    if (job == NULL || !ori_graph_is_open(job) ||
        ori_spec_hold(spec, &def, &held, &job->error) != ORIEL_OK) {
        return NULL;
    }
    keyed_stage *k = ori_stage_new(input, &ops, def.side_output_count + 2, input->column_count);
    if (k == NULL) {
        oriel_spec_free(held);
        return NULL;
    }
    k->def = def;
    k->spec = held;
    k->face = (operator_face){&k->def, .rows = input};
    k->stage.face = &k->face;
    k->line = (timeline){.mem = &job->mem, .renumbers = !input->has_distinct_sequences};
    if (!add_lanes(k) || !add_outlets(k)) {
        return ori_graph_out_of_memory(job);
    }
    k->stage.reads_watermarks = true;
    k->stage.is_parallel = k->lane_count > 1;
    job->uses_clock |= ori_operator_uses_clock(k->lanes[0]->op);
    return k->stage.outputs;
}

void ori_stream_fill_past_filter(stream *results, stream *filtered, size_t column)
{
    if (results != NULL) {
        ((keyed_stage *)results->maker)->filtered = filtered;
        ori_filter_watch_times(filtered, column);
    }
}

schema ori_stream_results(const stream *results)
{
    return ori_operator_results(((const keyed_stage *)results->maker)->lanes[0]->op);
}

const char *ori_stream_strategy(const stream *results)
{
    return ori_operator_stats(((const keyed_stage *)results->maker)->lanes[0]->op).strategy;
}

stream *ori_stream_side_output(stream *results, size_t index)
{
    return results == NULL ? NULL : &results->maker->outputs[1 + index];
}
