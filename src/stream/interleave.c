#include "stream/interleave.h"

bool ori_interleaver_init(interleaver *runs, memory *mem, size_t column_count)
{
    return ori_gatherer_init(&runs->room, mem, column_count);
}

void ori_interleaver_free(interleaver *runs, memory *mem)
{
    ori_gatherer_free(&runs->room, mem);
}

/* Where the runs hold an untyped column in different storages, it becomes plain values. */
static vector join_column(interleaver *runs, size_t column)
{
    const run *end = runs->runs + runs->run_count;
    vector_buffer joined = runs->room.buffers[column];
    joined.storage = runs->runs[0].rows->columns[column].storage;
    for (const run *r = runs->runs; r < end; r++) {
        if (r->rows->columns[column].storage != joined.storage) {
            joined.storage = TYPE_ANY;
        }
    }
    size_t at = 0;
    for (const run *r = runs->runs; r < end; r++) {
        for (size_t row = r->first; row < r->first + r->count; row++) {
            ori_vector_buffer_set(&joined, at++, ori_vector_value(&r->rows->columns[column], row));
        }
    }
    return ori_vector_buffer_view(&joined);
}

static void join_origins(interleaver *runs, chunk *out)
{
    gatherer *room = &runs->room;
    bool has_raw_rows = runs->runs[0].rows->raw_rows != NULL;
    size_t at = 0;
    for (const run *r = runs->runs; r < runs->runs + runs->run_count; r++) {
        for (size_t row = r->first; row < r->first + r->count; row++, at++) {
            room->partitions[at] = r->partition;
            room->lines[at] = r->rows->lines[row];
            if (has_raw_rows) {
                room->raw_rows[at] = r->rows->raw_rows[row];
            }
        }
    }
    out->lines = room->lines;
    out->raw_rows = has_raw_rows ? room->raw_rows : NULL;
}

chunk ori_interleaver_take(interleaver *runs, vector *columns)
{
    chunk out = {.row_count = runs->row_count,
                 .columns = columns,
                 .column_count = runs->room.column_count,
                 .partitions = runs->room.partitions};
    if (runs->run_count == 1) {
        const run only = runs->runs[0];
        for (size_t i = 0; i < out.column_count; i++) {
            columns[i] = ori_vector_from(&only.rows->columns[i], only.first);
        }
        for (size_t row = 0; row < only.count; row++) {
            runs->room.partitions[row] = only.partition;
        }
        out.lines = only.rows->lines + only.first;
        out.raw_rows = only.rows->raw_rows == NULL ? NULL : only.rows->raw_rows + only.first;
    } else if (runs->run_count > 1) {
        for (size_t i = 0; i < out.column_count; i++) {
            columns[i] = join_column(runs, i);
        }
        join_origins(runs, &out);
    }
    runs->row_count = runs->run_count = 0;
    return out;
}
