/* The end of a stream. Any thread may encode its rows, and the driving thread writes them. */
#include "base/time_math.h"
#include "stream/stage.h"

typedef struct sink_stage {
    stage stage;
    stream_sink sink;
} sink_stage;

/* These two go around the calls that may wait, whose time is not the inputs' fault. */
static int64_t enter_sink(const graph *job)
{
    return job->times_sinks ? ori_read_clock(job) : 0;
}

static oriel_status leave_sink(graph *job, int64_t entered_ms, oriel_status status)
{
    if (job->times_sinks) {
        job->round_in_sinks_ms += ori_max(ori_read_clock(job) - entered_ms, 0);
    }
    return status;
}

/* As an item with no rows, whose note is the text. */
static bool pack_bytes(stage *self, parcel *into, oriel_text bytes)
{
    oriel_text *copy = ori_parcel_alloc(into, sizeof *copy + bytes.length);
    parcel_item *item = copy == NULL ? NULL : ori_parcel_add(into, &(chunk){0}, NULL);
    if (item != NULL) {
        *copy = (oriel_text){memcpy(copy + 1, bytes.bytes, bytes.length), bytes.length};
        item->to = self;
        item->note = copy;
    }
    return item != NULL;
}

static oriel_status sink_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    const stream_sink *sink = &((sink_stage *)self)->sink;
    if ((rows->row_count == 0 && !sink->reads_watermarks) || way->refused != NULL) {
        return ORIEL_OK;
    }
    if (sink->encode == NULL) {
        chunk bare = *rows;
        bare.watermark_count = sink->reads_watermarks ? rows->watermark_count : 0;
        return ori_stage_hand_over(self, way, &bare, err);
    }
    oriel_text bytes = {"", 0};
    ORI_TRY(sink->encode(sink->self, way->thread, rows, &bytes, err));
    if (bytes.length == 0) {
        return ORIEL_OK;
    }
    if (way->parcel == NULL) {
        return ori_deliver(self->job, &(parcel_item){.to = self, .note = &bytes}, err);
    }
    return pack_bytes(self, way->parcel, bytes) ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status sink_take(stage *self, parcel_item *item, oriel_error *err)
{
    const stream_sink *sink = &((sink_stage *)self)->sink;
    self->job->has_unsaved_work = true;
    const int64_t entered_ms = enter_sink(self->job);
    oriel_status status = sink->encode == NULL
                              ? sink->write(sink->self, &item->rows, err)
                              : sink->write_bytes(sink->self, *(oriel_text *)item->note, err);
    return leave_sink(self->job, entered_ms, status);
}

static oriel_status sink_flush(stage *self, oriel_error *err)
{
    const stream_sink *sink = &((sink_stage *)self)->sink;
    if (sink->flush == NULL) {
        return ORIEL_OK;
    }
    const int64_t entered_ms = enter_sink(self->job);
    return leave_sink(self->job, entered_ms, sink->flush(sink->self, err));
}

static int64_t sink_wake_time(const stage *self)
{
    const stream_sink *sink = &((const sink_stage *)self)->sink;
    return sink->wake_ms == NULL ? ORIEL_TIME_MAX : sink->wake_ms(sink->self);
}

void ori_stream_sink(stream *input, const stream_sink *sink)
{
    static const stage_ops ops = {sizeof(sink_stage), .push = sink_push, .take = sink_take,
                                  .flush = sink_flush, .wake_time = sink_wake_time};
    sink_stage *s = ori_stage_new(input, &ops, 0, 0);
    if (s != NULL) {
        s->stage.is_parallel = sink->encode != NULL;
        s->stage.reads_watermarks = sink->reads_watermarks;
        s->sink = *sink;
    }
}
