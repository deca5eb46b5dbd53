#include "stream/stage.h"

#include <inttypes.h>

#include "stream/input/input.h"
#include "stream/threads/conveyor.h"

static bool was_read(const chunk *rows, size_t row)
{
    return rows->lines != NULL && rows->lines[row] > 0;
}

static int64_t shown_line(const source *from, const chunk *rows, size_t row)
{
    return rows->lines[row] - from->counts_offsets;
}

void ori_blame_row(const graph *job, const chunk *rows, size_t row, oriel_error *err)
{
    if (was_read(rows, row)) {
        const source *from = ori_partition_source(job, (size_t)rows->partitions[row]);
        ori_error_prefix(err, "%s:%" PRId64 ": ", from->name, shown_line(from, rows, row));
    }
}

oriel_status ori_graph_reject(graph *job, const chunk *rows, size_t row, oriel_error *err)
{
    /* A bad result has no place in the input, and no reject file can make up for it. */
    if (!was_read(rows, row) || job->rejects.write == NULL) {
        ori_blame_row(job, rows, row, err);
        return err->status = ORIEL_ERR_CALLBACK;
    }
    oriel_error reason = *err;
    const source *from = ori_partition_source(job, (size_t)rows->partitions[row]);
    rejected_row rejected = {
        .partition = (size_t)rows->partitions[row],
        .source_name = from->name,
        .line = shown_line(from, rows, row),
        .raw = rows->raw_rows == NULL ? (oriel_text){"", 0} : rows->raw_rows[row],
        .reason = reason.message,
    };
    job->rejected_rows++;
    return job->rejects.write(job->rejects.self, &rejected, err);
}

static oriel_status reject_on_trip(graph *job, const trip *way, const chunk *rows, size_t row,
                                   oriel_error *err)
{
    if (way->refused != NULL) {
        way->refused[rows->sequences[row]] = true;
        return ORIEL_OK;
    }
    if (way->parcel == NULL || !was_read(rows, row) || job->rejects.write == NULL) {
        return ori_graph_reject(job, rows, row, err);
    }
    return ori_parcel_add_bad_row(way->parcel, rows, row, err->message) ? ORIEL_OK
                                                                        : ori_fail_nomem(err);
}

oriel_status ori_deliver(graph *job, parcel_item *item, oriel_error *err)
{
    if (item->to == NULL) {
        (void)ori_fail_row(err, 0, "%s", (const char *)item->note);
        return ori_graph_reject(job, &item->rows, 0, err);
    }
    oriel_status status = item->to->ops->take(item->to, item, err);
    item->to->has_failed |= status != ORIEL_OK;
    return status;
}

oriel_status ori_stage_hand_over(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    if (way->refused != NULL) {
        return ORIEL_OK;
    }
    if (way->parcel == NULL) {
        return ori_deliver(self->job, &(parcel_item){.rows = *rows, .to = self}, err);
    }
    parcel_item *item = ori_parcel_add(way->parcel, rows, NULL);
    if (item == NULL) {
        return ori_fail_nomem(err);
    }
    item->to = self;
    return ORIEL_OK;
}

/* Rows `first` to `end`, with the watermarks from `mark` up to those before row `end`. */
static bool cut_piece(stage_room *room, const chunk *rows, size_t first, size_t end, size_t mark,
                      chunk *piece)
{
    room->piece_watermarks.count = 0;
    for (; mark < rows->watermark_count && rows->watermarks[mark].before_row <= end; mark++) {
        oriel_watermark moved = rows->watermarks[mark];
        moved.before_row -= first;
        if (!ori_array_push(&room->mem, &room->piece_watermarks, moved)) {
            return false;
        }
    }
    *piece = ori_chunk_rows(rows, first, end - first, room->piece_columns);
    piece->watermarks = room->piece_watermarks.items;
    piece->watermark_count = room->piece_watermarks.count;
    return true;
}

/* After a bad row the pieces start small and double, so that many bad rows cost no more each. */
static oriel_status push_to(stage *reader, const trip *way, const chunk *rows, oriel_error *err)
{
    chunk piece = *rows;
    size_t first = 0;
    size_t mark = 0;
    for (size_t size = 1;; size *= 2) {
        oriel_status status = reader->ops->push(reader, way, &piece, err);
        if (status == ORIEL_ERR_BAD_ROW) {
            size_t bad = err->row;
            ORI_TRY(reject_on_trip(reader->job, way, &piece, bad, err));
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
        if (!cut_piece(reader->rooms[way->thread], rows, first,
                       ori_min_size(first + size, rows->row_count), mark, &piece)) {
            return ori_fail_nomem(err);
        }
    }
}

static bool has_nothing_for(const stream *from, const chunk *rows)
{
    return rows->row_count == 0 && (rows->watermark_count == 0 || !from->needs_watermarks);
}

oriel_status ori_stream_push(const stream *from, const trip *way, const chunk *rows,
                             oriel_error *err)
{
    if (has_nothing_for(from, rows)) {
        return ORIEL_OK;
    }
    from->tallies[way->thread].rows += way->refused == NULL ? (int64_t)rows->row_count : 0;
    for (stage *reader = from->readers; reader != NULL; reader = reader->next_reader) {
        ORI_TRY(reader->ops->push != NULL ? push_to(reader, way, rows, err)
                                          : ori_stage_hand_over(reader, way, rows, err));
    }
    return ORIEL_OK;
}

oriel_status ori_stream_send(stream *from, const chunk *rows, parcel *keeper, oriel_error *err)
{
    if (from->conveyor == NULL || has_nothing_for(from, rows)) {
        return ori_stream_push(from, &(trip){.thread = DRIVING_THREAD}, rows, err);
    }
    return ori_conveyor_put(from->conveyor, rows, keeper, err);
}
