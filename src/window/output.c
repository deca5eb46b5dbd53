#include "window/output.h"

static void restart_buffer(vector_buffer *buffer)
{
    buffer->has_nulls = false;
    buffer->storage = buffer->storage == TYPE_ANY ? ORIEL_INT64 : buffer->storage;
}

bool ori_output_init(output *out, size_t index, schema columns, const operator_sink *sink,
                     memory *mem)
{
    out->index = index;
    out->columns = columns;
    out->sink = sink;
    out->mem = mem;
    out->views = ori_alloc(mem, columns.count * sizeof *out->views);
    out->buffers = ori_alloc_zeroed(mem, columns.count * sizeof *out->buffers);
    out->ranks = sink->needs_ranks ? ori_alloc(mem, CHUNK_ROWS * sizeof *out->ranks) : NULL;
    bool made =
        out->views != NULL && out->buffers != NULL && (out->ranks != NULL || !sink->needs_ranks);
    for (size_t i = 0; made && i < columns.count; i++) {
        made = ori_vector_buffer_init(&out->buffers[i], mem, columns.fields[i].type);
        restart_buffer(&out->buffers[i]);
    }
    return made;
}

void ori_output_free(output *out)
{
    for (size_t i = 0; out->buffers != NULL && i < out->columns.count; i++) {
        ori_vector_buffer_free(&out->buffers[i], out->mem);
    }
    ori_free(out->mem, out->buffers, out->columns.count * sizeof *out->buffers);
    ori_free(out->mem, out->views, out->columns.count * sizeof *out->views);
    ori_free(out->mem, out->ranks, CHUNK_ROWS * sizeof *out->ranks);
    ori_arena_free(&out->text, out->mem);
}

/* An untyped column takes the storage of its first value, for as long as the others fit that. */
__attribute__((noinline)) static void set_unlike_cell(vector_buffer *buffer, oriel_type type,
                                                      size_t row, const oriel_value *value)
{
    if (type == TYPE_ANY && value->type != ORIEL_NULL && buffer->storage != TYPE_ANY) {
        if (row == 0) {
            buffer->storage = value->type;
        } else {
            ori_vector_buffer_widen(buffer, row);
        }
    }
    ori_vector_buffer_set(buffer, row, *value);
}

static inline void set_cells(output *out, size_t at, const oriel_value *row)
{
    vector_buffer *buffers = out->buffers;
    for (size_t i = 0, count = out->columns.count; i < count; i++) {
        vector_buffer *buffer = &buffers[i];
        if (ORI_UNLIKELY(row[i].type != buffer->storage)) {
            set_unlike_cell(buffer, out->columns.fields[i].type, at, &row[i]);
            continue;
        }
        if (row[i].type == ORIEL_TEXT) {
            buffer->texts[at].bytes = row[i].text.bytes;
            buffer->texts[at].length = row[i].text.length;
        } else {
            memcpy(&buffer->integers[at], &row[i].integer, sizeof(int64_t));
        }
        buffer->nulls[at] = false;
    }
}

oriel_status ori_output_add(output *out, const oriel_value *row, const firing *how,
                            int64_t timer_ms, const key *k, oriel_error *err)
{
    if (out->ranks != NULL) {
        result_rank *rank = &out->ranks[out->row_count];
        rank->timer_ms = timer_ms;
        if (!ori_key_keep(k, &out->text, out->mem, &rank->key)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    size_t at = out->row_count++;
    set_cells(out, at, row);
    out->sequences[at] = how->cause;
    out->timestamps_ms[at] = how->last_ms;
    out->firings[at] = how->kind;
    return out->row_count == CHUNK_ROWS ? ori_output_flush(out, err) : ORIEL_OK;
}

oriel_status ori_output_flush(output *out, oriel_error *err)
{
    if (out->row_count == 0 || out->sink_failed) {
        return ORIEL_OK;
    }
    for (size_t i = 0; i < out->columns.count; i++) {
        out->views[i] = ori_vector_buffer_view(&out->buffers[i]);
        restart_buffer(&out->buffers[i]);
    }
    chunk rows = {
        .row_count = out->row_count,
        .columns = out->views,
        .column_count = out->columns.count,
        .sequences = out->sequences,
        .timestamps_ms = out->timestamps_ms,
        .firings = out->firings,
    };
    out->row_count = 0;
    oriel_status status = out->sink->write(out->sink->self, out->index, &rows, err);
    out->sink_failed = status != ORIEL_OK;
    ori_arena_reset(&out->text, out->mem);
    return status;
}
