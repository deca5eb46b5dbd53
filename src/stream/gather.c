#include "stream/gather.h"

bool ori_gatherer_init(gatherer *g, memory *mem, size_t column_count)
{
    g->column_count = column_count;
    g->columns = ori_alloc(mem, column_count * sizeof *g->columns);
    g->buffers = ori_alloc_zeroed(mem, column_count * sizeof *g->buffers);
    bool made = g->columns != NULL && g->buffers != NULL;
    for (size_t i = 0; made && i < column_count; i++) {
        made = ori_vector_buffer_init(&g->buffers[i], mem, TYPE_ANY);
    }
    return made;
}

void ori_gatherer_free(gatherer *g, memory *mem)
{
    for (size_t i = 0; g->buffers != NULL && i < g->column_count; i++) {
        ori_vector_buffer_free(&g->buffers[i], mem);
    }
    ori_free(mem, g->buffers, g->column_count * sizeof *g->buffers);
    ori_free(mem, g->columns, g->column_count * sizeof *g->columns);
}

static const int64_t *gather_integers(const int64_t *from, const uint16_t *rows, size_t count,
                                      int64_t *to)
{
    for (size_t i = 0; from != NULL && i < count; i++) {
        to[i] = from[rows[i]];
    }
    return from == NULL ? NULL : to;
}

chunk ori_gather(gatherer *g, const chunk *from, const uint16_t *rows, size_t count)
{
    if (count == 0) {
        return (chunk){0};
    }
    for (size_t i = 0; i < g->column_count; i++) {
        g->columns[i] = ori_vector_gather(&from->columns[i], rows, count, &g->buffers[i]);
    }
    for (size_t i = 0; from->raw_rows != NULL && i < count; i++) {
        g->raw_rows[i] = from->raw_rows[rows[i]];
    }
    for (size_t i = 0; from->firings != NULL && i < count; i++) {
        g->firings[i] = from->firings[rows[i]];
    }
    return (chunk){
        .row_count = count,
        .columns = g->columns,
        .column_count = g->column_count,
        .sequences = gather_integers(from->sequences, rows, count, g->sequences),
        .partitions = gather_integers(from->partitions, rows, count, g->partitions),
        .lines = gather_integers(from->lines, rows, count, g->lines),
        .raw_rows = from->raw_rows == NULL ? NULL : g->raw_rows,
        .timestamps_ms = gather_integers(from->timestamps_ms, rows, count, g->timestamps_ms),
        .firings = from->firings == NULL ? NULL : g->firings,
    };
}
