/* The window operator as a stage, with its results and its late rows as streams. */
#include "base/time_math.h"
#include "stream/gather.h"
#include "stream/stage.h"
#include "window/operator.h"

typedef struct window_stage {
    stage stage;
    window_operator *op;
    watermark_map_fn clock_scale;
    void *user;
    stream late;
    size_t late_count;
    uint16_t late_rows[CHUNK_ROWS];
    gatherer gatherer;
} window_stage;

static oriel_status write_results(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    return index == MAIN_OUTPUT ? ori_stream_push(&((stage *)self)->output, rows, err) : ORIEL_OK;
}

static oriel_status note_late(void *self, const chunk *input, size_t row, oriel_error *err)
{
    (void)input, (void)err;
    window_stage *w = self;
    w->late_rows[w->late_count++] = (uint16_t)row;
    return ORIEL_OK;
}

static oriel_status window_push(stage *self, const chunk *rows, oriel_error *err)
{
    window_stage *w = (window_stage *)self;
    size_t good_rows;
    oriel_status status = ori_check_rows(ori_operator_definition(w->op), rows, 0, &good_rows, err);
    if (ori_is_rehearsal(self)) {
        return status;
    }
    w->late_count = 0;
    chunk good = ori_chunk_head(rows, good_rows);
    oriel_status pushed = ori_operator_push(w->op, &good, err);
    status = pushed != ORIEL_OK ? pushed : status;
    if (w->late_count > 0) {
        chunk late = ori_gather(&w->gatherer, rows, w->late_rows, w->late_count);
        oriel_error late_error;
        bool goes_on = status == ORIEL_OK || status == ORIEL_ERR_BAD_ROW;
        if (ori_stream_push(&w->late, &late, &late_error) != ORIEL_OK && goes_on) {
            *err = late_error;
            return err->status;
        }
    }
    return status;
}

/* A scale that is not the graph's may jump, so the stage looks again at least this often. */
enum {
    LONGEST_SCALED_SLEEP_MS = 1000
};

static oriel_status window_tick(stage *self, int64_t now_ms, int64_t *wake_ms, oriel_error *err)
{
    window_stage *w = (window_stage *)self;
    if (!ori_operator_uses_clock(w->op)) {
        return ORIEL_OK;
    }
    int64_t own_now = w->clock_scale == NULL ? now_ms : w->clock_scale(w->user, now_ms - 1) + 1;
    ORI_TRY(ori_operator_advance_clock(w->op, own_now, 0, err));
    int64_t own_wake = ori_operator_stats(w->op).wake_at_ms;
    if (own_wake != ORIEL_TIME_MAX) {
        int64_t sleep = ori_subtract_saturating(own_wake, own_now);
        sleep = w->clock_scale == NULL ? sleep : ori_min(sleep, LONGEST_SCALED_SLEEP_MS);
        *wake_ms = ori_min(*wake_ms, ori_add_saturating(now_ms, sleep));
    }
    return ORIEL_OK;
}

static void window_count(const stage *self, graph_counts *counts)
{
    const window_operator *op = ((const window_stage *)self)->op;
    if (op != NULL) {
        oriel_window_stats stats = ori_operator_stats(op);
        counts->late += stats.late_rows;
        counts->outside += stats.outside_rows;
        counts->results += stats.results;
    }
}

static void window_release(stage *self)
{
    window_stage *w = (window_stage *)self;
    ori_operator_free(w->op);
    ori_gatherer_free(&w->gatherer, &self->output.job->mem);
}

stream *ori_stream_window(stream *input, const oriel_spec *spec, watermark_map_fn clock_scale,
                          void *user, stream **late)
{
    static const stage_ops ops = {sizeof(window_stage), window_push, .tick = window_tick,
                                  .count = window_count, .release = window_release};
    if (late != NULL) {
        *late = NULL;
    }
    window_stage *w = ori_stage_new(input, &ops, 0);
    if (w == NULL) {
        return NULL;
    }
    graph *job = input->job;
    w->clock_scale = clock_scale;
    w->user = user;
    operator_sink sink = {w, write_results, late == NULL ? NULL : note_late, false};
    if (ori_operator_new(spec, (group_share){0, 1}, &sink, &w->op, &job->error) != ORIEL_OK) {
        return NULL;
    }
    w->stage.output.column_count = ori_operator_results(w->op).count;
    if (late != NULL) {
        if (!ori_gatherer_init(&w->gatherer, &job->mem, input->column_count)) {
            return ori_graph_out_of_memory(job);
        }
        w->late = (stream){.job = job, .column_count = input->column_count};
        *late = &w->late;
    }
    return &w->stage.output;
}
