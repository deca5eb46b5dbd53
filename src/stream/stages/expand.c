/* A flat map that works a chunk at a time: it repeats rows, and adds columns to the copies. */
#include "stream/gather.h"
#include "stream/stage.h"

typedef struct expand_stage {
    stage stage;
    expand_fn expand;
    void *user;
    int64_t restored_outside;
} expand_stage;

struct expansion {
    stage_room room;
    const stage *owner;
    const trip *way;
    const chunk *input;
    size_t next_mark;
    int64_t outside;
    vector *columns;
    gatherer copies;
};

static bool expand_open(stage *self, stage_room *room)
{
    expansion *own = (expansion *)room;
    own->owner = self;
    own->columns =
        ori_graph_alloc(self->job, self->outputs->column_count * sizeof(vector) + CACHE_LINE);
    return own->columns != NULL &&
           ori_gatherer_init(&own->copies, &room->mem, self->input->column_count);
}

static void expand_close(stage *self, stage_room *room)
{
    (void)self;
    ori_gatherer_free(&((expansion *)room)->copies, &room->mem);
}

/* Sends the rows with the watermarks that come no later than before input row `last`. */
static oriel_status send(expansion *own, chunk rows, const uint16_t *causes, size_t last,
                         oriel_error *err)
{
    const chunk *input = own->input;
    watermark_array *marks = &own->room.watermarks;
    if (!ori_array_reserve(&own->room.mem, marks, input->watermark_count)) {
        return ori_fail_nomem(err);
    }
    rows.watermarks = marks->items;
    for (size_t row = 0; own->next_mark < input->watermark_count &&
                         input->watermarks[own->next_mark].before_row <= last;) {
        oriel_watermark mark = input->watermarks[own->next_mark++];
        while (row < rows.row_count && causes[row] < mark.before_row) {
            row++;
        }
        mark.before_row = row;
        marks->items[rows.watermark_count++] = mark;
    }
    return ori_stream_push(own->owner->outputs, own->way, &rows, err);
}

oriel_status ori_expansion_emit(expansion *out, const uint16_t *causes, size_t count,
                                const vector *added, oriel_error *err)
{
    if (count == 0) {
        return ORIEL_OK;
    }
    chunk rows = ori_gather(&out->copies, out->input, causes, count);
    const size_t kept = rows.column_count;
    rows.column_count = out->owner->outputs->column_count;
    for (size_t i = 0; i < rows.column_count; i++) {
        out->columns[i] = i < kept ? rows.columns[i] : added[i - kept];
    }
    rows.columns = out->columns;
    return send(out, rows, causes, causes[count - 1], err);
}

static oriel_status expand_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    const expand_stage *e = (const expand_stage *)self;
    expansion *own = (expansion *)self->rooms[way->thread];
    own->way = way;
    own->input = rows;
    own->next_mark = 0;
    oriel_status status =
        rows->row_count == 0 ? ORIEL_OK : e->expand(e->user, way->thread, rows, own, err);
    if (status != ORIEL_ERR_BAD_ROW) {
        return status == ORIEL_OK ? send(own, (chunk){0}, NULL, rows->row_count, err) : status;
    }
    const oriel_error refusal = *err;
    ORI_TRY(send(own, (chunk){0}, NULL, refusal.row, err));
    *err = refusal;
    return status;
}

void ori_expansion_count_outside(expansion *out)
{
    out->outside += out->way->refused == NULL;
}

static void expand_count(const stage *self, graph_counts *counts)
{
    counts->outside += ((const expand_stage *)self)->restored_outside;
    for (size_t thread = 0; thread < self->job->options.threads; thread++) {
        counts->outside += ((const expansion *)self->rooms[thread])->outside;
    }
}

static void expand_save(const stage *self, wire_writer *out)
{
    graph_counts counts = {0};
    expand_count(self, &counts);
    ori_wire_put_count(out, (uint64_t)counts.outside);
}

static bool expand_load(stage *self, wire_reader *in)
{
    ((expand_stage *)self)->restored_outside = ori_load_counter(in);
    return true;
}

stream *ori_stream_expand(stream *input, size_t added_count, expand_fn expand, void *user)
{
    static const stage_ops ops = {
        sizeof(expand_stage),       sizeof(expansion),   .open_room = expand_open,
        .close_room = expand_close, .push = expand_push, .count = expand_count,
        .name = "expansion",        .save = expand_save, .load = expand_load,
    };
    expand_stage *e =
        input == NULL ? NULL : ori_stage_new(input, &ops, 1, input->column_count + added_count);
    if (e == NULL) {
        return NULL;
    }
    e->stage.is_parallel = true;
    e->stage.outputs->has_distinct_sequences = false;
    e->expand = expand;
    e->user = user;
    return e->stage.outputs;
}
