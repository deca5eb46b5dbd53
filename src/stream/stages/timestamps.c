/* Gives a stream new timestamps and watermarks. Of those that it had, only the last one passes. */
#include "stream/stage.h"
#include "stream/timing.h"

typedef struct timestamps_stage {
    stage stage;
    time_rule time;
    const char *column_name;
    void *state;
    oriel_value *values; /* room for a row */
    int64_t watermark_ms;
    watermark_array marks;
} timestamps_stage;

static oriel_status timestamps_push(stage *self, const trip *way, const chunk *rows,
                                    oriel_error *err)
{
    const timestamps_stage *t = (const timestamps_stage *)self;
    size_t good_rows;
    oriel_status checked = ori_check_times(rows, t->time.column, t->column_name, &good_rows, err);
    chunk good = checked == ORIEL_OK ? *rows : ori_chunk_head(rows, good_rows);
    ORI_TRY(ori_stage_hand_over(self, way, &good, err));
    return checked;
}

/* There is room for it. */
static void propose(timestamps_stage *t, oriel_watermark mark)
{
    if (mark.time_ms > t->watermark_ms) {
        t->watermark_ms = mark.time_ms;
        t->marks.items[t->marks.count++] = mark;
    }
}

static void follow_rows(timestamps_stage *t, const chunk *rows, size_t row, size_t end)
{
    for (; row < end && ori_makes_watermarks(&t->time); row++) {
        int64_t sequence = rows->sequences[row];
        int64_t time_ms = ori_watermark_after(&t->time, t->state, rows, row, sequence, t->values);
        propose(t, (oriel_watermark){row + 1, time_ms, sequence});
    }
}

static oriel_status timestamps_take(stage *self, parcel_item *item, oriel_error *err)
{
    timestamps_stage *t = (timestamps_stage *)self;
    chunk rows = item->rows;
    if (!ori_array_reserve(&self->job->mem, &t->marks, rows.row_count + 1)) {
        return ori_fail_nomem(err);
    }
    size_t row = 0;
    for (size_t i = 0; i < rows.watermark_count; i++) {
        if (rows.watermarks[i].time_ms == ORIEL_TIME_MAX) {
            follow_rows(t, &rows, row, rows.watermarks[i].before_row);
            row = rows.watermarks[i].before_row;
            propose(t, rows.watermarks[i]);
        }
    }
    follow_rows(t, &rows, row, rows.row_count);
    rows.timestamps_ms = rows.row_count == 0 ? NULL : rows.columns[t->time.column].integers;
    return ori_stream_send_marked(self->outputs, rows, &t->marks, item->home, err);
}

static void timestamps_report(const stage *self, stage_report *out)
{
    out->watermark_ms = ((const timestamps_stage *)self)->watermark_ms;
}

static void timestamps_save(const stage *self, wire_writer *out)
{
    const timestamps_stage *t = (const timestamps_stage *)self;
    ori_wire_put_integer(out, t->watermark_ms);
    ori_timing_save(&t->time, t->state, out);
}

static bool timestamps_load(stage *self, wire_reader *in)
{
    timestamps_stage *t = (timestamps_stage *)self;
    t->watermark_ms = ori_wire_integer(in);
    return ori_timing_load(&t->time, t->state, in);
}

static void timestamps_release(stage *self)
{
    ori_array_free(&self->job->mem, &((timestamps_stage *)self)->marks);
}

stream *ori_stream_timestamps(stream *input, const time_rule *time, const char *column_name)
{
    static const stage_ops ops = {
        sizeof(timestamps_stage), .release = timestamps_release, .push = timestamps_push,
        .take = timestamps_take,  .report = timestamps_report,   .name = "timestamps",
        .save = timestamps_save,  .load = timestamps_load,
    };
    timestamps_stage *t = input == NULL ? NULL : ori_stage_new(input, &ops, 1, input->column_count);
    if (t == NULL) {
        return NULL;
    }
    t->stage.reads_watermarks = true;
    t->time = *time;
    t->column_name = column_name;
    t->watermark_ms = ORIEL_TIME_MIN;
    t->state = ori_graph_alloc(t->stage.job, time->state_size);
    t->values = ori_graph_alloc(t->stage.job, input->column_count * sizeof *t->values);
    return t->values == NULL ? NULL : t->stage.outputs;
}
