/* What a join gives, collected into chunks. */
#include "stream/join/joiner.h"

static size_t width_of(const joiner *j)
{
    return j->stage.outputs[JOIN_RESULTS].column_count;
}

bool ori_pair_batch_init(pair_batch *batch, joiner *j)
{
    batch->columns = ori_alloc(&j->mem, width_of(j) * sizeof *batch->columns);
    batch->buffers = ori_alloc_zeroed(&j->mem, width_of(j) * sizeof *batch->buffers);
    bool is_made = batch->columns != NULL && batch->buffers != NULL;
    for (size_t side = 0, column = 0; side < 2; side++) {
        const schema fields = j->options.sides[side].fields;
        for (size_t i = 0; is_made && i < fields.count; i++) {
            is_made =
                ori_vector_buffer_init(&batch->buffers[column++], &j->mem, fields.fields[i].type);
        }
    }
    return is_made;
}

void ori_pair_batch_free(pair_batch *batch, joiner *j)
{
    for (size_t i = 0; batch->buffers != NULL && i < width_of(j); i++) {
        ori_vector_buffer_free(&batch->buffers[i], &j->mem);
    }
    ori_free(&j->mem, batch->buffers, width_of(j) * sizeof *batch->buffers);
    ori_free(&j->mem, batch->columns, width_of(j) * sizeof *batch->columns);
}

chunk ori_pair_batch_take(pair_batch *batch, const joiner *j)
{
    chunk pairs = {batch->count, .columns = batch->columns};
    for (size_t side = 0; batch->count > 0 && side < 2; side++) {
        for (size_t i = 0; i < j->options.sides[side].fields.count; i++) {
            const size_t column = pairs.column_count++;
            batch->columns[column] =
                ori_held_gather(batch->rows[side], batch->count, i, &batch->buffers[column]);
        }
    }
    batch->count = 0;
    return pairs;
}

oriel_status ori_join_send_results(joiner *j, oriel_error *err)
{
    chunk pairs = ori_pair_batch_take(&j->results, j);
    pairs.sequences = j->causes;
    j->result_count += (int64_t)pairs.row_count;
    return ori_stream_send_marked(&j->stage.outputs[JOIN_RESULTS], pairs, &j->result_marks, NULL,
                                  err);
}

oriel_status ori_outflow_send(outflow *out, oriel_error *err)
{
    return ori_stream_send_marked(out->to, ori_weave_take(&out->rows), &out->marks, NULL, err);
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
    watermark_array *const marks[] = {[JOIN_RESULTS] = &j->result_marks,
                                      [JOIN_ARRIVALS] = &j->arrivals.marks,
                                      [JOIN_LATE_ROWS] = &j->late.marks};
    const size_t counts[] = {[JOIN_RESULTS] = j->results.count,
                             [JOIN_ARRIVALS] = j->arrivals.rows.row_count,
                             [JOIN_LATE_ROWS] = j->late.rows.row_count};
    for (size_t i = 0; i < JOIN_OUTPUT_COUNT; i++) {
        const oriel_watermark mark = {counts[i], time_ms, cause};
        if (j->stage.outputs[i].needs_watermarks && !ori_array_push(&j->mem, marks[i], mark)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return j->result_marks.count >= CHUNK_ROWS ? ori_join_send_results(j, err) : ORIEL_OK;
}
