/* The stages that work a chunk at a time and keep no state: filter, map, and map of watermarks. */
#include "base/time_math.h"
#include "stream/gather.h"
#include "stream/stage.h"

/* Changes `rows` into what the stage makes of them, or leaves them as they are and fails. */
typedef oriel_status (*transform_fn)(stage *self, const trip *way, chunk *rows, oriel_error *err);

/*
 * A callback that works a column at a time may refuse a row that is not the first bad one, so it is
 * given ever fewer rows until it takes them all.
 */
static oriel_status transform_good_rows(stage *self, const trip *way, const chunk *rows,
                                        transform_fn transform, oriel_error *err)
{
    chunk good = *rows;
    bool has_bad_row = false;
    oriel_error first_bad;
    for (oriel_status status;
         good.row_count > 0 && (status = transform(self, way, &good, err)) != ORIEL_OK;) {
        if (status != ORIEL_ERR_BAD_ROW) {
            return status;
        }
        has_bad_row = true;
        first_bad = *err;
        good = ori_chunk_head(rows, err->row);
    }
    ORI_TRY(ori_stream_push(self->outputs, way, &good, err));
    if (has_bad_row) {
        *err = first_bad;
    }
    return has_bad_row ? ORIEL_ERR_BAD_ROW : ORIEL_OK;
}

/* ---- Filter ---- */

typedef struct filter_stage {
    stage stage;
    filter_fn filter;
    void *user;
    int64_t restored_count;
    bool watches_times;
    size_t time_column;
} filter_stage;

typedef struct filter_room {
    stage_room room;
    int64_t filtered;
    int64_t newest_ms; /* of the rows that it has dropped */
    uint16_t kept[CHUNK_ROWS];
    gatherer gatherer;
} filter_room;

static bool filter_open(stage *self, stage_room *room)
{
    ((filter_room *)room)->newest_ms = ORIEL_TIME_MIN;
    return ori_gatherer_init(&((filter_room *)room)->gatherer, &room->mem,
                             self->input->column_count);
}

static void filter_close(stage *self, stage_room *room)
{
    (void)self;
    ori_gatherer_free(&((filter_room *)room)->gatherer, &room->mem);
}

/* Rows that are kept may yet be rejected, and then must leave no trace. */
static void note_dropped_times(filter_room *own, const int64_t *times_ms, size_t count,
                               size_t kept_count)
{
    for (size_t row = 0, next = 0; row < count; row++) {
        const bool is_kept = next < kept_count && own->kept[next] == row;
        own->newest_ms = is_kept ? own->newest_ms : ori_max(own->newest_ms, times_ms[row]);
        next += is_kept;
    }
}

static oriel_status filter_rows(stage *self, const trip *way, chunk *rows, oriel_error *err)
{
    const filter_stage *f = (const filter_stage *)self;
    filter_room *own = (filter_room *)self->rooms[way->thread];
    size_t count = 0;
    ORI_TRY(f->filter(f->user, way->thread, rows, own->kept, &count, err));
    if (count == rows->row_count) {
        return ORIEL_OK;
    }
    /* The counts are of the rows that were read, and a result is not one of them. */
    if (rows->lines != NULL && way->refused == NULL) {
        own->filtered += (int64_t)(rows->row_count - count);
        if (f->watches_times) {
            note_dropped_times(own, rows->columns[f->time_column].integers, rows->row_count, count);
        }
    }
    watermark_array *marks = &own->room.watermarks;
    const size_t mark_count = rows->watermark_count;
    if (!ori_array_reserve(&own->room.mem, marks, mark_count)) {
        return ori_fail_nomem(err);
    }
    size_t kept_before = 0;
    for (size_t i = 0; i < mark_count; i++) {
        while (kept_before < count && own->kept[kept_before] < rows->watermarks[i].before_row) {
            kept_before++;
        }
        marks->items[i] = rows->watermarks[i];
        marks->items[i].before_row = kept_before;
    }
    *rows = ori_gather(&own->gatherer, rows, own->kept, count);
    rows->watermarks = marks->items;
    rows->watermark_count = mark_count;
    return ORIEL_OK;
}

static oriel_status filter_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    return transform_good_rows(self, way, rows, filter_rows, err);
}

static void filter_count(const stage *self, graph_counts *counts)
{
    counts->filtered += ((const filter_stage *)self)->restored_count;
    for (size_t thread = 0; thread < self->job->options.threads; thread++) {
        counts->filtered += ((const filter_room *)self->rooms[thread])->filtered;
    }
}

void ori_filter_watch_times(stream *filtered, size_t column)
{
    filter_stage *f = (filter_stage *)filtered->maker;
    f->watches_times = true;
    f->time_column = column;
}

int64_t ori_filter_newest_time(const stream *filtered)
{
    const stage *self = filtered->maker;
    int64_t newest_ms = ORIEL_TIME_MIN;
    for (size_t thread = 0; thread < self->job->options.threads; thread++) {
        newest_ms = ori_max(newest_ms, ((const filter_room *)self->rooms[thread])->newest_ms);
    }
    return newest_ms;
}

static void filter_save(const stage *self, wire_writer *out)
{
    graph_counts counts = {0};
    filter_count(self, &counts);
    ori_wire_put_count(out, (uint64_t)counts.filtered);
    if (((const filter_stage *)self)->watches_times) {
        ori_wire_put_integer(out, ori_filter_newest_time(self->outputs));
    }
}

static bool filter_load(stage *self, wire_reader *in)
{
    filter_stage *f = (filter_stage *)self;
    f->restored_count = ori_load_counter(in);
    if (f->watches_times) {
        ((filter_room *)self->rooms[DRIVING_THREAD])->newest_ms = ori_wire_integer(in);
    }
    return true;
}

stream *ori_stream_filter(stream *input, filter_fn filter, void *user)
{
    static const stage_ops ops = {
        sizeof(filter_stage),       sizeof(filter_room), .open_room = filter_open,
        .close_room = filter_close, .push = filter_push, .count = filter_count,
        .name = "filter",           .save = filter_save, .load = filter_load,
    };
    filter_stage *f = input == NULL ? NULL : ori_stage_new(input, &ops, 1, input->column_count);
    if (f == NULL) {
        return NULL;
    }
    f->stage.is_parallel = true;
    f->filter = filter;
    f->user = user;
    return f->stage.outputs;
}

/* ---- Map ---- */

typedef struct map_stage {
    stage stage;
    map_fn map;
    void *user;
} map_stage;

typedef struct map_room {
    stage_room room;
    vector *columns;
} map_room;

static bool map_open(stage *self, stage_room *room)
{
    size_t size = self->outputs->column_count * sizeof(vector);
    return (((map_room *)room)->columns = ori_graph_alloc(self->job, size + CACHE_LINE)) != NULL;
}

static oriel_status map_rows(stage *self, const trip *way, chunk *rows, oriel_error *err)
{
    const map_stage *m = (const map_stage *)self;
    vector *columns = ((map_room *)self->rooms[way->thread])->columns;
    ORI_TRY(m->map(m->user, way->thread, rows, columns, err));
    rows->columns = columns;
    rows->column_count = self->outputs->column_count;
    return ORIEL_OK;
}

static oriel_status map_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    return transform_good_rows(self, way, rows, map_rows, err);
}

stream *ori_stream_map(stream *input, size_t column_count, map_fn map, void *user)
{
    static const stage_ops ops = {sizeof(map_stage), sizeof(map_room), .open_room = map_open,
                                  .push = map_push};
    map_stage *m = ori_stage_new(input, &ops, 1, column_count);
    if (m == NULL) {
        return NULL;
    }
    m->stage.is_parallel = true;
    m->map = map;
    m->user = user;
    return m->stage.outputs;
}

/* ---- Map of watermarks ---- */

typedef struct rescale_stage {
    stage stage;
    watermark_map_fn map;
    void *user;
} rescale_stage;

static oriel_status rescale_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    const rescale_stage *r = (const rescale_stage *)self;
    stage_room *room = self->rooms[way->thread];
    if (!ori_array_reserve(&room->mem, &room->watermarks, rows->watermark_count)) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < rows->watermark_count; i++) {
        oriel_watermark mark = rows->watermarks[i];
        if (mark.time_ms != IDLENESS_CHANGES && mark.time_ms != ORIEL_TIME_MAX) {
            mark.time_ms = r->map(r->user, way->thread, mark.time_ms);
        }
        room->watermarks.items[i] = mark;
    }
    chunk moved = *rows;
    moved.watermarks = room->watermarks.items;
    return ori_stream_push(self->outputs, way, &moved, err);
}

stream *ori_stream_map_watermarks(stream *input, watermark_map_fn map, void *user)
{
    static const stage_ops ops = {sizeof(rescale_stage), .push = rescale_push};
    rescale_stage *r = input == NULL ? NULL : ori_stage_new(input, &ops, 1, input->column_count);
    if (r == NULL) {
        return NULL;
    }
    r->map = map;
    r->user = user;
    return r->stage.outputs;
}
