#include "stream/stage.h"

#include <inttypes.h>

void *ori_graph_out_of_memory(graph *job)
{
    if (job->error.status == ORIEL_OK) {
        (void)ori_fail_nomem(&job->error);
    }
    return NULL;
}

void *ori_stage_new(stream *input, const stage_ops *ops, size_t output_column_count)
{
    if (input == NULL || input->job->error.status != ORIEL_OK) {
        return NULL;
    }
    graph *job = input->job;
    stage *made = ori_alloc_zeroed(&job->mem, ops->size);
    if (made == NULL) {
        return ori_graph_out_of_memory(job);
    }
    made->ops = ops;
    made->output = (stream){.job = job, .column_count = output_column_count};
    made->input_column_count = input->column_count;
    *(job->last_stage == NULL ? &job->first_stage : &job->last_stage->next) = made;
    job->last_stage = made;
    stage **end = &input->readers;
    while (*end != NULL) {
        end = &(*end)->next_reader;
    }
    *end = made;
    made->piece_columns = ori_alloc(&job->mem, input->column_count * sizeof(vector));
    return made->piece_columns == NULL ? ori_graph_out_of_memory(job) : made;
}

oriel_status ori_graph_reject(graph *job, const chunk *rows, size_t row, oriel_error *err)
{
    if (job->refused != NULL) {
        job->refused[rows->sequences[row]] = true;
        return ORIEL_OK;
    }
    /* A bad result has no place in the input, and no reject file can make up for it. */
    if (rows->lines == NULL) {
        return err->status = ORIEL_ERR_CALLBACK;
    }
    size_t partition = (size_t)rows->partitions[row];
    if (job->rejects.write == NULL) {
        ori_error_prefix(err, "%s:%" PRId64 ": ", job->sources[partition].name, rows->lines[row]);
        return err->status = ORIEL_ERR_CALLBACK;
    }
    oriel_error reason = *err;
    rejected_row rejected = {
        .partition = partition,
        .line = rows->lines[row],
        .raw = rows->raw_rows == NULL ? (oriel_text){"", 0} : rows->raw_rows[row],
        .reason = reason.message,
    };
    job->counts.rejected++;
    return job->rejects.write(job->rejects.self, &rejected, err);
}

#define FROM(array, first) ((array) == NULL ? NULL : (array) + (first))

/* Rows `first` to `end`, with the watermarks from `*mark` up to those before row `end`. */
static bool cut_piece(stage *reader, const chunk *rows, size_t first, size_t end, size_t mark,
                      chunk *piece)
{
    memory *mem = &reader->output.job->mem;
    reader->piece_watermarks.count = 0;
    for (; mark < rows->watermark_count && rows->watermarks[mark].before_row <= end; mark++) {
        oriel_watermark moved = rows->watermarks[mark];
        moved.before_row -= first;
        if (!ori_array_push(mem, &reader->piece_watermarks, moved)) {
            return false;
        }
    }
    for (size_t i = 0; i < rows->column_count; i++) {
        reader->piece_columns[i] = ori_vector_from(&rows->columns[i], first);
    }
    *piece = (chunk){
        .row_count = end - first,
        .columns = reader->piece_columns,
        .column_count = rows->column_count,
        .watermarks = reader->piece_watermarks.items,
        .watermark_count = reader->piece_watermarks.count,
        .sequences = FROM(rows->sequences, first),
        .partitions = FROM(rows->partitions, first),
        .lines = FROM(rows->lines, first),
        .raw_rows = FROM(rows->raw_rows, first),
        .timestamps_ms = FROM(rows->timestamps_ms, first),
        .firings = FROM(rows->firings, first),
    };
    return true;
}

/* After a bad row the pieces start small and double, so that many bad rows cost no more each. */
static oriel_status push_to(stage *reader, const chunk *rows, oriel_error *err)
{
    chunk piece = *rows;
    size_t first = 0;
    size_t mark = 0;
    for (size_t size = 1;; size *= 2) {
        oriel_status status = reader->ops->push(reader, &piece, err);
        if (status == ORIEL_ERR_BAD_ROW) {
            size_t bad = err->row;
            ORI_TRY(ori_graph_reject(reader->output.job, &piece, bad, err));
            mark += ori_chunk_head(&piece, bad).watermark_count;
            first += bad + 1;
            size = 1;
        } else {
            ORI_TRY(status);
            mark += piece.watermark_count;
            first += piece.row_count;
        }
        if (first == rows->row_count && mark == rows->watermark_count) {
            return ORIEL_OK;
        }
        if (!cut_piece(reader, rows, first, ori_min_size(first + size, rows->row_count), mark,
                       &piece)) {
            return ori_fail_nomem(err);
        }
    }
}

oriel_status ori_stream_push(const stream *from, const chunk *rows, oriel_error *err)
{
    if (rows->row_count == 0 && rows->watermark_count == 0) {
        return ORIEL_OK;
    }
    for (stage *reader = from->readers; reader != NULL; reader = reader->next_reader) {
        ORI_TRY(push_to(reader, rows, err));
    }
    return ORIEL_OK;
}
