#include "stream/weave.h"

#include <string.h>

#include "base/error.h"

bool ori_weaver_init(weaver *w, memory *mem, size_t column_count)
{
    return ori_gatherer_init(&w->room, mem, column_count);
}

void ori_weaver_free(weaver *w, memory *mem)
{
    ori_gatherer_free(&w->room, mem);
}

static void note_rows(weaver *w, const chunk *from, size_t first, size_t count)
{
    for (size_t row = first; row < first + count; row++) {
        ori_weave_row(w, from, row);
    }
}

void ori_weave_run(weaver *w, const chunk *from, size_t first, size_t count)
{
    if (w->row_count == 0) {
        w->is_one_run = true;
        w->chunks[0] = from;
        w->rows[0] = (uint16_t)first;
    }
    if (w->is_one_run && from == w->chunks[0] && first == w->rows[0] + w->row_count) {
        w->row_count += count;
        return;
    }
    if (w->is_one_run) {
        size_t run_length = w->row_count;
        w->is_one_run = false;
        w->row_count = 0;
        note_rows(w, w->chunks[0], w->rows[0], run_length);
    }
    note_rows(w, from, first, count);
}

/* False on meeting a vector that differs from the first in more than its cells, or that has NULLs.
 * `size` is a constant at each call. */
__attribute__((always_inline)) static inline bool join_cells(weaver *w, size_t column, size_t size)
{
    const vector first = w->chunks[0]->columns[column];
    char *joined = w->room.buffers[column].cells;
    for (size_t i = 0, count = w->row_count; i < count; i++) {
        const vector *from = &w->chunks[i]->columns[column];
        if (ORI_UNLIKELY(from->storage != first.storage || from->padded != first.padded ||
                         from->nulls != NULL)) {
            return false;
        }
        memcpy(joined + i * size, (const char *)from->cells + w->rows[i] * size, size);
    }
    return true;
}

/* Where the chunks hold an untyped column in different storages, it becomes plain values. */
static vector join_column(weaver *w, size_t column)
{
    const vector *first = &w->chunks[0]->columns[column];
    vector_buffer joined = w->room.buffers[column];
    if (first->storage == TYPE_ANY     ? join_cells(w, column, sizeof(oriel_value))
        : first->storage == ORIEL_TEXT ? join_cells(w, column, sizeof(oriel_text))
                                       : join_cells(w, column, sizeof(int64_t))) {
        return (vector){.storage = first->storage, .padded = first->padded, .cells = joined.cells};
    }
    joined.storage = first->storage;
    for (size_t i = 0; i < w->row_count; i++) {
        if (w->chunks[i]->columns[column].storage != first->storage) {
            joined.storage = TYPE_ANY;
        }
    }
    for (size_t i = 0; i < w->row_count; i++) {
        ori_vector_buffer_set(&joined, i,
                              ori_vector_value(&w->chunks[i]->columns[column], w->rows[i]));
    }
    return ori_vector_buffer_view(&joined);
}

#define JOIN_ARRAY(w, out, name)                                                  \
    for (size_t i = 0; (w)->chunks[0]->name != NULL && i < (w)->row_count; i++) { \
        (w)->room.name[i] = (w)->chunks[i]->name[(w)->rows[i]];                   \
        (out)->name = (w)->room.name;                                             \
    }

static void join_rows(weaver *w, chunk *out)
{
    for (size_t i = 0; i < out->column_count; i++) {
        w->room.columns[i] = join_column(w, i);
    }
    JOIN_ARRAY(w, out, sequences)
    JOIN_ARRAY(w, out, partitions)
    JOIN_ARRAY(w, out, lines)
    JOIN_ARRAY(w, out, raw_rows)
    JOIN_ARRAY(w, out, firings)
    for (size_t i = 0; i < w->row_count; i++) {
        const int64_t *timestamps_ms = w->chunks[i]->timestamps_ms;
        w->room.timestamps_ms[i] =
            timestamps_ms == NULL ? ORIEL_TIME_MIN : timestamps_ms[w->rows[i]];
        out->timestamps_ms = timestamps_ms == NULL ? out->timestamps_ms : w->room.timestamps_ms;
    }
}

chunk ori_weave_take(weaver *w)
{
    if (w->row_count == 0) {
        return (chunk){0};
    }
    chunk out = {.row_count = w->row_count,
                 .columns = w->room.columns,
                 .column_count = w->room.column_count};
    if (w->is_one_run) {
        out = ori_chunk_rows(w->chunks[0], w->rows[0], w->row_count, w->room.columns);
    } else {
        join_rows(w, &out);
    }
    w->row_count = 0;
    w->is_one_run = false;
    return out;
}
