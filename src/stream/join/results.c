/* What a join gives, collected into chunks. */
#include "stream/join/joiner.h"

static size_t width_of(const joiner *j, size_t side)
{
    return j->options.sides[side].fields.count;
}

bool ori_pair_batch_init(pair_batch *batch, joiner *j)
{
    batch->columns = ori_alloc(&j->mem, (width_of(j, 0) + width_of(j, 1)) * sizeof(vector));
    return batch->columns != NULL && ori_weaver_init(&batch->sides[0], &j->mem, width_of(j, 0)) &&
           ori_weaver_init(&batch->sides[1], &j->mem, width_of(j, 1));
}

void ori_pair_batch_free(pair_batch *batch, joiner *j)
{
    ori_free(&j->mem, batch->columns, (width_of(j, 0) + width_of(j, 1)) * sizeof(vector));
    ori_weaver_free(&batch->sides[0], &j->mem);
    ori_weaver_free(&batch->sides[1], &j->mem);
}

chunk ori_pair_batch_take(pair_batch *batch)
{
    chunk pairs = {batch->sides[0].row_count, .columns = batch->columns};
    for (size_t side = 0; side < 2; side++) {
        const chunk half = ori_weave_take(&batch->sides[side]);
        for (size_t i = 0; i < half.column_count; i++) {
            batch->columns[pairs.column_count++] = half.columns[i];
        }
    }
    return pairs;
}

static oriel_status send_with_marks(stream *to, chunk rows, watermark_array *marks,
                                    oriel_error *err)
{
    rows.watermarks = marks->items;
    rows.watermark_count = marks->count;
    marks->count = 0;
    return ori_stream_send(to, &rows, NULL, err);
}

oriel_status ori_join_send_results(joiner *j, oriel_error *err)
{
    chunk pairs = ori_pair_batch_take(&j->results);
    pairs.sequences = j->causes;
    j->result_count += (int64_t)pairs.row_count;
    return send_with_marks(&j->stage.outputs[JOIN_RESULTS], pairs, &j->result_marks, err);
}

oriel_status ori_outflow_send(outflow *out, oriel_error *err)
{
    return send_with_marks(out->to, ori_weave_take(&out->rows), &out->marks, err);
}

oriel_status ori_outflow_add(outflow *out, const chunk *rows, size_t row, oriel_error *err)
{
    if (out->to->readers == NULL) {
        return ORIEL_OK;
    }
    ori_weave_row(&out->rows, rows, row);
    return out->rows.row_count == CHUNK_ROWS ? ori_outflow_send(out, err) : ORIEL_OK;
}

oriel_status ori_join_give_mark(joiner *j, int64_t time_ms, int64_t cause, oriel_error *err)
{
    watermark_array *const marks[] = {&j->result_marks, &j->arrivals.marks, &j->late.marks};
    const weaver *const rows[] = {j->results.sides, &j->arrivals.rows, &j->late.rows};
    for (size_t i = 0; i < JOIN_OUTPUT_COUNT; i++) {
        const oriel_watermark mark = {rows[i]->row_count, time_ms, cause};
        if (j->stage.outputs[i].needs_watermarks && !ori_array_push(&j->mem, marks[i], mark)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return j->result_marks.count >= CHUNK_ROWS ? ori_join_send_results(j, err) : ORIEL_OK;
}
