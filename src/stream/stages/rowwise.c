/* The user's functions of one row. A filter and a map are flat maps that give at most one. */
#include "base/row.h"
#include "stream/gather.h"
#include "stream/stage.h"
#include "window/context.h"

typedef struct rowwise_stage {
    stage stage;
    row_function function;
    context_ops offered;
} rowwise_stage;

typedef struct rowwise_room {
    stage_room room;
    callback_context context;
    const rowwise_stage *owner;
    const trip *way;
    const chunk *input;
    size_t row;
    oriel_value *values; /* of that row */
    oriel_value *mapped;
    bool has_failed_downstream;

    /* The rows that it has given, and not yet pushed. */
    size_t count;
    uint16_t causes[CHUNK_ROWS];
    gatherer inherited; /* all but the columns, or from a filter those too */
    vector_buffer *buffers;
    vector *columns;
    arena text;
} rowwise_room;

static bool rowwise_open(stage *self, stage_room *room)
{
    rowwise_room *own = (rowwise_room *)room;
    own->owner = (const rowwise_stage *)self;
    const row_function *function = &own->owner->function;
    const schema results = function->results;
    const size_t input_count = self->input->column_count;
    own->values = ori_graph_alloc(self->job, input_count * sizeof(oriel_value));
    own->mapped = ori_graph_alloc(self->job, results.count * sizeof(oriel_value));
    own->columns = ori_graph_alloc(self->job, results.count * sizeof(vector));
    own->buffers = ori_graph_alloc(self->job, results.count * sizeof(vector_buffer) + CACHE_LINE);
    bool made = own->buffers != NULL &&
                ori_gatherer_init(&own->inherited, &room->mem, function->filter ? input_count : 0);
    for (size_t i = 0; made && i < results.count; i++) {
        made = ori_vector_buffer_init(&own->buffers[i], &room->mem, results.fields[i].type);
    }
    return made;
}

static void rowwise_close(stage *self, stage_room *room)
{
    rowwise_room *own = (rowwise_room *)room;
    size_t count = ((const rowwise_stage *)self)->function.results.count;
    for (size_t i = 0; own->buffers != NULL && i < count; i++) {
        ori_vector_buffer_free(&own->buffers[i], &room->mem);
    }
    ori_gatherer_free(&own->inherited, &room->mem);
    ori_arena_free(&own->text, &room->mem);
}

static oriel_status push_given_rows(rowwise_room *own, oriel_error *err)
{
    const row_function *function = &own->owner->function;
    chunk rows = ori_gather(&own->inherited, own->input, own->causes, own->count);
    if (function->filter == NULL && own->count > 0) {
        for (size_t i = 0; i < function->results.count; i++) {
            own->columns[i] = ori_vector_buffer_view(&own->buffers[i]);
            own->buffers[i].has_nulls = false;
        }
        rows.columns = own->columns;
        rows.column_count = function->results.count;
    }
    rows.watermarks = own->room.watermarks.items;
    rows.watermark_count = own->room.watermarks.count;
    oriel_status status = ori_stream_push(own->owner->stage.outputs, own->way, &rows, err);
    own->has_failed_downstream = status != ORIEL_OK;
    own->count = own->room.watermarks.count = 0;
    ori_arena_reset(&own->text, &own->room.mem);
    return status;
}

static oriel_status emit(callback_context *ctx, const oriel_value *row)
{
    rowwise_room *own = ORI_CONTAINER(ctx, rowwise_room, context);
    const schema results = own->owner->function.results;
    ORI_TRY(ori_row_check(results.fields, results.count, row, ORIEL_ERR_CALLBACK, ctx->error));
    for (size_t i = 0; i < results.count; i++) {
        oriel_value value = row[i];
        if (!ori_value_keep(&value, &own->text, &own->room.mem)) {
            return ori_fail_nomem(ctx->error);
        }
        ori_vector_buffer_set(&own->buffers[i], own->count, value);
    }
    own->causes[own->count++] = (uint16_t)own->row;
    return own->count == CHUNK_ROWS ? push_given_rows(own, ctx->error) : ORIEL_OK;
}

static oriel_status call_function(rowwise_room *own)
{
    const row_function *function = &own->owner->function;
    callback_context *ctx = &own->context;
    ori_row_from_chunk(own->input, own->row, own->values);
    if (function->filter != NULL) {
        own->causes[own->count] = (uint16_t)own->row;
        own->count +=
            function->filter(function->user, &ctx->view, own->values) && ctx->status == ORIEL_OK;
    } else if (function->map != NULL) {
        memset(own->mapped, 0, function->results.count * sizeof *own->mapped);
        function->map(function->user, &ctx->view, own->values, own->mapped);
        ctx->status = ctx->status == ORIEL_OK ? emit(ctx, own->mapped) : ctx->status;
    } else {
        function->flat_map(function->user, &ctx->view, own->values);
    }
    return ctx->status;
}

static oriel_status call_for_each_row(rowwise_room *own, oriel_error *err)
{
    const chunk *rows = own->input;
    size_t next_mark = 0;
    for (own->row = 0;; own->row++) {
        for (; next_mark < rows->watermark_count &&
               rows->watermarks[next_mark].before_row == own->row;
             next_mark++) {
            oriel_watermark mark = rows->watermarks[next_mark];
            mark.before_row = own->count;
            if (!ori_array_push(&own->room.mem, &own->room.watermarks, mark)) {
                return ori_fail_nomem(err);
            }
        }
        if (own->row == rows->row_count) {
            return ORIEL_OK;
        }
        ORI_TRY(call_function(own));
    }
}

static oriel_status rowwise_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    rowwise_room *own = (rowwise_room *)self->rooms[way->thread];
    oriel_error failure;
    own->way = way;
    own->input = rows;
    own->has_failed_downstream = false;
    own->context = (callback_context){
        .view = {{ORIEL_TIME_MIN, ORIEL_TIME_MAX},
                 ORIEL_TIME_MAX,
                 ORIEL_TIME_MIN,
                 ORIEL_TIME_MIN,
                 way->thread},
        .ops = &own->owner->offered,
        .error = &failure,
    };
    oriel_status status = call_for_each_row(own, &failure);
    if (!own->has_failed_downstream) {
        ORI_TRY(push_given_rows(own, err));
        if (status == ORIEL_ERR_CALLBACK) {
            ori_blame_row(self->job, rows, own->row, &failure);
        }
    }
    if (status != ORIEL_OK) {
        *err = failure;
    }
    return status;
}

stream *ori_stream_apply(stream *input, const row_function *function)
{
    static const stage_ops ops = {sizeof(rowwise_stage), sizeof(rowwise_room),
                                  .open_room = rowwise_open, .close_room = rowwise_close,
                                  .push = rowwise_push};
    if (input == NULL) {
        return NULL;
    }
    rowwise_stage *r = ori_stage_new(
        input, &ops, 1, function->filter != NULL ? input->column_count : function->results.count);
    if (r == NULL) {
        return NULL;
    }
    r->stage.is_parallel = true;
    r->stage.outputs->has_distinct_sequences &= function->flat_map == NULL;
    r->function = *function;
    r->offered = function->filter != NULL ? (context_ops){.caller = "a filter"}
                 : function->map != NULL  ? (context_ops){.caller = "a map"}
                                          : (context_ops){.caller = "a flat map", .emit = emit};
    return r->stage.outputs;
}
