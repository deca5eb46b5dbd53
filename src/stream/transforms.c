/* The stages that keep no state: filter, map, the map of watermarks, and sink. */
#include "stream/gather.h"
#include "stream/stage.h"

typedef oriel_status (*apply_fn)(stage *self, const chunk *rows, bool *was_refused,
                                 oriel_error *err);

/*
 * A callback that works a column at a time may refuse a row that is not the first bad one, so it is
 * given ever fewer rows until it takes them all.
 */
static oriel_status apply_to_good_rows(stage *self, const chunk *rows, apply_fn apply,
                                       oriel_error *err)
{
    bool was_refused = false;
    oriel_status status = apply(self, rows, &was_refused, err);
    if (!was_refused) {
        return status;
    }
    oriel_error first_bad;
    do {
        first_bad = *err;
        chunk head = ori_chunk_head(rows, first_bad.row);
        was_refused = false;
        status = apply(self, &head, &was_refused, err);
    } while (was_refused);
    ORI_TRY(status);
    *err = first_bad;
    return ORIEL_ERR_BAD_ROW;
}

typedef struct filter_stage {
    stage stage;
    filter_fn filter;
    void *user;
    int64_t filtered;
    uint16_t kept[CHUNK_ROWS];
    ORI_ARRAY(oriel_watermark) watermarks;
    gatherer gatherer;
} filter_stage;

static oriel_status apply_filter(stage *self, const chunk *rows, bool *was_refused,
                                 oriel_error *err)
{
    filter_stage *f = (filter_stage *)self;
    size_t count = 0;
    oriel_status status =
        rows->row_count == 0 ? ORIEL_OK : f->filter(f->user, rows, f->kept, &count, err);
    *was_refused = status == ORIEL_ERR_BAD_ROW;
    ORI_TRY(status);
    if (count == rows->row_count) {
        return ori_stream_push(&self->output, rows, err);
    }
    /* The counts are of the rows that were read, and a result is not one of them. */
    if (rows->lines != NULL && !ori_is_rehearsal(self)) {
        f->filtered += (int64_t)(rows->row_count - count);
    }
    if (!ori_array_reserve(&self->output.job->mem, &f->watermarks, rows->watermark_count)) {
        return ori_fail_nomem(err);
    }
    size_t kept_before = 0;
    for (size_t i = 0; i < rows->watermark_count; i++) {
        while (kept_before < count && f->kept[kept_before] < rows->watermarks[i].before_row) {
            kept_before++;
        }
        f->watermarks.items[i] = rows->watermarks[i];
        f->watermarks.items[i].before_row = kept_before;
    }
    chunk passed = ori_gather(&f->gatherer, rows, f->kept, count);
    passed.watermarks = f->watermarks.items;
    passed.watermark_count = rows->watermark_count;
    return ori_stream_push(&self->output, &passed, err);
}

static oriel_status filter_push(stage *self, const chunk *rows, oriel_error *err)
{
    return apply_to_good_rows(self, rows, apply_filter, err);
}

static void filter_count(const stage *self, graph_counts *counts)
{
    counts->filtered += ((const filter_stage *)self)->filtered;
}

static void filter_release(stage *self)
{
    filter_stage *f = (filter_stage *)self;
    ori_array_free(&self->output.job->mem, &f->watermarks);
    ori_gatherer_free(&f->gatherer, &self->output.job->mem);
}

stream *ori_stream_filter(stream *input, filter_fn filter, void *user)
{
    static const stage_ops ops = {sizeof(filter_stage), filter_push, .count = filter_count,
                                  .release = filter_release};
    filter_stage *f = input == NULL ? NULL : ori_stage_new(input, &ops, input->column_count);
    if (f == NULL) {
        return NULL;
    }
    f->filter = filter;
    f->user = user;
    return ori_gatherer_init(&f->gatherer, &input->job->mem, input->column_count)
               ? &f->stage.output
               : ori_graph_out_of_memory(input->job);
}

typedef struct map_stage {
    stage stage;
    map_fn map;
    void *user;
    vector *columns;
} map_stage;

static oriel_status apply_map(stage *self, const chunk *rows, bool *was_refused, oriel_error *err)
{
    map_stage *m = (map_stage *)self;
    chunk mapped = *rows;
    mapped.columns = m->columns;
    mapped.column_count = rows->row_count == 0 ? 0 : self->output.column_count;
    oriel_status status = rows->row_count == 0 ? ORIEL_OK : m->map(m->user, rows, m->columns, err);
    *was_refused = status == ORIEL_ERR_BAD_ROW;
    ORI_TRY(status);
    return ori_stream_push(&self->output, &mapped, err);
}

static oriel_status map_push(stage *self, const chunk *rows, oriel_error *err)
{
    return apply_to_good_rows(self, rows, apply_map, err);
}

static void map_release(stage *self)
{
    ori_free(&self->output.job->mem, ((map_stage *)self)->columns,
             self->output.column_count * sizeof(vector));
}

stream *ori_stream_map(stream *input, size_t column_count, map_fn map, void *user)
{
    static const stage_ops ops = {sizeof(map_stage), map_push, .release = map_release};
    map_stage *m = ori_stage_new(input, &ops, column_count);
    if (m == NULL) {
        return NULL;
    }
    m->map = map;
    m->user = user;
    m->columns = ori_alloc(&input->job->mem, column_count * sizeof(vector));
    return m->columns != NULL ? &m->stage.output : ori_graph_out_of_memory(input->job);
}

typedef struct rescale_stage {
    stage stage;
    watermark_map_fn map;
    void *user;
    ORI_ARRAY(oriel_watermark) watermarks;
} rescale_stage;

static oriel_status rescale_push(stage *self, const chunk *rows, oriel_error *err)
{
    rescale_stage *r = (rescale_stage *)self;
    if (!ori_array_reserve(&self->output.job->mem, &r->watermarks, rows->watermark_count)) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < rows->watermark_count; i++) {
        oriel_watermark mark = rows->watermarks[i];
        if (mark.time_ms != ORIEL_TIME_MIN && mark.time_ms != ORIEL_TIME_MAX) {
            mark.time_ms = r->map(r->user, mark.time_ms);
        }
        r->watermarks.items[i] = mark;
    }
    chunk moved = *rows;
    moved.watermarks = r->watermarks.items;
    return ori_stream_push(&self->output, &moved, err);
}

static void rescale_release(stage *self)
{
    ori_array_free(&self->output.job->mem, &((rescale_stage *)self)->watermarks);
}

stream *ori_stream_map_watermarks(stream *input, watermark_map_fn map, void *user)
{
    static const stage_ops ops = {sizeof(rescale_stage), rescale_push, .release = rescale_release};
    rescale_stage *r = input == NULL ? NULL : ori_stage_new(input, &ops, input->column_count);
    if (r == NULL) {
        return NULL;
    }
    r->map = map;
    r->user = user;
    return &r->stage.output;
}

typedef struct sink_stage {
    stage stage;
    stream_sink sink;
} sink_stage;

static oriel_status sink_push(stage *self, const chunk *rows, oriel_error *err)
{
    const stream_sink *sink = &((sink_stage *)self)->sink;
    return rows->row_count == 0 || ori_is_rehearsal(self) ? ORIEL_OK
                                                          : sink->write(sink->self, rows, err);
}

static oriel_status sink_flush(stage *self, oriel_error *err)
{
    const stream_sink *sink = &((sink_stage *)self)->sink;
    return sink->flush == NULL ? ORIEL_OK : sink->flush(sink->self, err);
}

void ori_stream_sink(stream *input, const stream_sink *sink)
{
    static const stage_ops ops = {sizeof(sink_stage), sink_push, .flush = sink_flush};
    sink_stage *s = ori_stage_new(input, &ops, 0);
    if (s != NULL) {
        s->sink = *sink;
    }
}
