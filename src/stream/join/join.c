/* The join as the graph sees it: its ports, its counters and its building. */
#include "stream/figures.h"
#include "stream/join/joiner.h"

typedef struct port {
    stage stage;
    joiner *owner;
    size_t side;
} port;

static oriel_status port_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    const join_options *options = &((const port *)self)->owner->options;
    chunk bare = ori_with_origins(rows, options->has_windows ? options->kept : NO_ORIGINS);
    bare.timestamps_ms = NULL;
    return ori_stage_hand_over(self, way, &bare, err);
}

static oriel_status port_take(stage *self, parcel_item *item, oriel_error *err)
{
    const port *p = (const port *)self;
    return ori_join_take(p->owner, p->side, &item->rows, err);
}

/* ---- Counters ---- */

static void join_report(const stage *self, stage_report *out)
{
    const joiner *j = (const joiner *)self;
    out->rows_in = j->row_count;
    out->late_rows = j->late_count;
    out->open_windows = j->open_windows;
    out->state_bytes = (int64_t)j->mem.used;
    out->watermark_ms = ori_join_watermark(j);
}

static void join_count(const stage *self, graph_counts *counts)
{
    const joiner *j = (const joiner *)self;
    counts->late += j->late_count;
    counts->results += j->result_count;
    counts->open_windows += j->open_windows;
}

static void join_describe(const stage *self, operator_figures *out)
{
    const joiner *j = (const joiner *)self;
    *out = (operator_figures){
        .name = ori_operator_name(self->outputs),
        .open_windows = j->open_windows,
        .state_bytes = j->mem.used,
        .watermark_ms = ori_join_watermark(j),
        .form = j->options.has_windows ? STORED_ROWS : KEYED_STATE,
        .has_timed_windows = j->options.has_windows,
        .waits_for_watermarks = true,
        .window_ms = j->options.has_windows,
        .due_ms = j->due_ms,
        .rows = j->row_count,
        .late_rows = j->late_count,
        .results = j->result_count,
    };
}

/* To onlookers a row is in the window of its expiry's millisecond, or in one that never fires. */
static definition as_onlookers_see_it(bool has_windows)
{
    const oriel_domain domain = has_windows ? ORIEL_EVENT_TIME : ORIEL_PROCESSING_TIME;
    return (definition){
        .time_column = has_windows ? 0 : NO_COLUMN,
        .domain = domain,
        .windows = {has_windows ? WINDOWS_GRID : WINDOWS_GLOBAL, .grid = ori_grid_make(1, 1, 1, 0)},
        .triggers = {{has_windows ? TRIGGER_AT_END : TRIGGER_NEVER, .domain = domain}},
        .trigger_count = 1,
        .group_column = NO_COLUMN,
    };
}

/* ---- Building ---- */

static void join_release(stage *self)
{
    joiner *j = (joiner *)self;
    if (j->state != NULL) {
        j->method->close(j);
    }
    for (size_t side = 0; side < 2; side++) {
        ori_held_free(&j->sides[side].held);
        ori_row_list_free(&j->sides[side].list, &j->mem);
    }
    outflow *const outflows[] = {&j->arrivals, &j->late};
    for (size_t i = 0; i < ORI_COUNT(outflows); i++) {
        ori_weaver_free(&outflows[i]->rows, &j->mem);
        ori_array_free(&j->mem, &outflows[i]->marks);
    }
    ori_pair_batch_free(&j->results, j);
    ori_array_free(&j->mem, &j->result_marks);
    ori_key_batch_free(&j->keys, &j->mem);
    ori_parcel_pool_free(&j->parcels);
    ori_combiner_free(&j->watermarks, self->job);
}

static bool open_side(joiner *j, size_t side)
{
    joined_side *own = &j->sides[side];
    const schema fields = j->options.sides[side].fields;
    ori_held_init(&own->held, &j->mem, fields);
    own->arrived = own->held.end;
    own->columns = ori_graph_alloc(j->stage.job, fields.count * sizeof(vector));
    return own->columns != NULL;
}

static bool open_outflow(joiner *j, outflow *out, size_t index)
{
    out->to = &j->stage.outputs[index];
    out->to->column_count = j->options.has_windows;
    return ori_weaver_init(&out->rows, &j->mem, out->to->column_count);
}

static bool open_joiner(joiner *j, const join_options *options)
{
    graph *job = j->stage.job;
    j->options = *options;
    j->mem.allocator = j->parcels.allocator = job->mem.allocator;
    j->due_ms = ORIEL_TIME_MAX;
    j->def = as_onlookers_see_it(options->has_windows);
    j->face = (operator_face){&j->def, .rows = &j->stage.outputs[JOIN_ARRIVALS]};
    j->stage.face = &j->face;
    j->method = options->has_windows ? &ori_window_method : &ori_interval_method;
    j->state = ori_graph_alloc(job, j->method->state_size);
    return open_side(j, 0) && open_side(j, 1) && ori_pair_batch_init(&j->results, j) &&
           open_outflow(j, &j->arrivals, JOIN_ARRIVALS) &&
           open_outflow(j, &j->late, JOIN_LATE_ROWS) &&
           ori_combiner_init(&j->watermarks, job, COMBINE_TWO_INPUTS, 2) &&
           ori_hash_secret_draw(&j->secret, &job->error) == ORIEL_OK;
}

stream *ori_stream_join(const join_options *options)
{
    static const stage_ops port_ops = {sizeof(port), .push = port_push, .take = port_take};
    static const stage_ops ops = {
        sizeof(joiner),        .release = join_release, .drain = ori_join_drain,
        .report = join_report, .count = join_count,     .describe = join_describe,
        .name = "join",        .save = ori_join_save,   .load = ori_join_load,
    };
    port *ports[2];
    for (size_t side = 0; side < 2; side++) {
        if ((ports[side] = ori_stage_new(options->sides[side].rows, &port_ops, 0, 0)) == NULL) {
            return NULL;
        }
    }
    graph *job = ports[0]->stage.job;
    if (options->key_count >= MAX_KEY_COLUMNS) {
        (void)ori_fail(&job->error, ORIEL_ERR_INVALID, "a key has at most %d columns",
                       MAX_KEY_COLUMNS - 1);
    }
    const size_t width = options->sides[0].fields.count + options->sides[1].fields.count;
    joiner *j = ori_first_stage_new(job, &ops, JOIN_OUTPUT_COUNT, width);
    if (j == NULL) {
        return NULL;
    }
    for (size_t side = 0; side < 2; side++) {
        ports[side]->owner = j;
        ports[side]->side = side;
        ports[side]->stage.reads_watermarks = true;
    }
    return open_joiner(j, options) ? j->stage.outputs : ori_graph_out_of_memory(job);
}
