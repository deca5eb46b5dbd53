/* The stages that add a column of times: the watermark before each row, or the clock's reading. */
#include "base/time_math.h"
#include "stream/stage.h"

typedef struct stamp_stage {
    stage stage;
    int64_t watermark_ms; /* of its output */
    vector *columns;
    int64_t stamps[CHUNK_ROWS];
    uint8_t nulls[CHUNK_ROWS];
} stamp_stage;

static oriel_status send_stamped(stamp_stage *s, chunk rows, const uint8_t *nulls, oriel_error *err)
{
    if (rows.row_count > 0) {
        rows.columns = memcpy(s->columns, rows.columns, rows.column_count * sizeof(vector));
        s->columns[rows.column_count++] =
            (vector){.storage = ORIEL_INT64, .integers = s->stamps, .nulls = nulls};
    }
    return ori_stream_send(s->stage.outputs, &rows, NULL, err);
}

static oriel_status watermarks_take(stage *self, parcel_item *item, oriel_error *err)
{
    stamp_stage *s = (stamp_stage *)self;
    const chunk *rows = &item->rows;
    size_t row = 0;
    for (size_t i = 0; i <= rows->watermark_count; i++) {
        const bool is_last = i == rows->watermark_count;
        for (; row < (is_last ? rows->row_count : rows->watermarks[i].before_row); row++) {
            s->nulls[row] = s->watermark_ms == ORIEL_TIME_MIN;
            s->stamps[row] = s->nulls[row] ? 0 : s->watermark_ms;
        }
        s->watermark_ms =
            is_last ? s->watermark_ms : ori_max(s->watermark_ms, rows->watermarks[i].time_ms);
    }
    return send_stamped(s, *rows, s->nulls, err);
}

static oriel_status clock_take(stage *self, parcel_item *item, oriel_error *err)
{
    stamp_stage *s = (stamp_stage *)self;
    chunk rows = item->rows;
    for (size_t row = 0; row < rows.row_count; row++) {
        s->stamps[row] = self->job->now_ms;
    }
    const size_t count = rows.watermark_count;
    rows.watermark_count = count > 0 && rows.watermarks[count - 1].time_ms == ORIEL_TIME_MAX;
    if (rows.watermark_count > 0) {
        rows.watermarks += count - 1;
        s->watermark_ms = ORIEL_TIME_MAX;
    }
    return send_stamped(s, rows, NULL, err);
}

static oriel_status clock_tick(stage *self, bool *has_sent, oriel_error *err)
{
    stamp_stage *s = (stamp_stage *)self;
    *has_sent = self->job->now_ms - 1 > s->watermark_ms;
    if (!*has_sent) {
        return ORIEL_OK;
    }
    s->watermark_ms = self->job->now_ms - 1;
    const oriel_watermark mark = {0, s->watermark_ms, ori_number_event(self->job)};
    return ori_stream_send(self->outputs, &(chunk){.watermarks = &mark, .watermark_count = 1}, NULL,
                           err);
}

static int64_t clock_wake_time(const stage *self)
{
    const int64_t now_ms = ori_max(self->job->now_ms, self->job->rested_at_ms);
    return now_ms + CLOCK_PERIOD_MS - now_ms % CLOCK_PERIOD_MS;
}

static void stamps_save(const stage *self, wire_writer *out)
{
    ori_wire_put_integer(out, ((const stamp_stage *)self)->watermark_ms);
}

static bool stamps_load(stage *self, wire_reader *in)
{
    ((stamp_stage *)self)->watermark_ms = ori_wire_integer(in);
    return true;
}

static stream *add_stamps(stream *input, const stage_ops *ops)
{
    stamp_stage *s = input == NULL ? NULL : ori_stage_new(input, ops, 1, input->column_count + 1);
    if (s == NULL) {
        return NULL;
    }
    s->stage.reads_watermarks = true;
    s->stage.job->uses_clock |= ops->tick != NULL;
    s->watermark_ms = ORIEL_TIME_MIN;
    s->columns = ori_graph_alloc(s->stage.job, (input->column_count + 1) * sizeof(vector));
    return s->columns == NULL ? NULL : s->stage.outputs;
}

stream *ori_stream_stamp_watermarks(stream *input)
{
    static const stage_ops ops = {sizeof(stamp_stage), .take = watermarks_take,
                                  .name = "watermark column", .save = stamps_save,
                                  .load = stamps_load};
    return add_stamps(input, &ops);
}

stream *ori_stream_stamp_clock(stream *input)
{
    static const stage_ops ops = {sizeof(stamp_stage),    .take = clock_take,
                                  .tick = clock_tick,     .wake_time = clock_wake_time,
                                  .name = "clock column", .save = stamps_save,
                                  .load = stamps_load};
    return add_stamps(input, &ops);
}
