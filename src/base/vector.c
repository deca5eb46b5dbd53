#include "base/vector.h"

#include <string.h>

vector ori_vector_from(const vector *column, size_t first)
{
    vector rest = *column;
    if (column->cells != NULL) {
        rest.cells = (const char *)column->cells + first * ori_cell_size(column->storage);
    }
    rest.nulls = column->nulls == NULL ? NULL : column->nulls + first;
    return rest;
}

bool ori_vector_buffer_init(vector_buffer *buffer, memory *mem, oriel_type type)
{
    *buffer = (vector_buffer){.storage = ori_type_storage(type)};
    buffer->size = (uint32_t)(CHUNK_ROWS * (ori_cell_size(buffer->storage) + 1));
    buffer->cells = ori_alloc(mem, buffer->size);
    if (buffer->cells == NULL) {
        return false;
    }
    buffer->nulls = (uint8_t *)buffer->cells + CHUNK_ROWS * ori_cell_size(buffer->storage);
    return true;
}

void ori_vector_buffer_free(vector_buffer *buffer, memory *mem)
{
    ori_free(mem, buffer->cells, buffer->size);
    *buffer = (vector_buffer){0};
}

void ori_vector_buffer_widen(vector_buffer *buffer, size_t count)
{
    const vector narrow = ori_vector_buffer_view(buffer);
    /* Backwards and by memcpy, because the two arrays overlap. */
    for (size_t row = count; row-- > 0;) {
        oriel_value value = {ORIEL_NULL, {0}};
        if (!ori_vector_is_null(&narrow, row)) {
            const size_t size = narrow.storage == ORIEL_TEXT ? sizeof(oriel_text) : sizeof(int64_t);
            value.type = narrow.storage;
            memcpy(&value.text, (const char *)narrow.cells + row * size, size);
        }
        memcpy(&buffer->values[row], &value, sizeof value);
    }
    buffer->storage = TYPE_ANY;
}

vector ori_vector_gather(const vector *column, const uint16_t *rows, size_t count,
                         vector_buffer *room)
{
    switch (column->storage) {
    case ORIEL_INT64:
        for (size_t i = 0; i < count; i++) {
            room->integers[i] = column->integers[rows[i]];
        }
        break;
    case ORIEL_DOUBLE:
        for (size_t i = 0; i < count; i++) {
            room->reals[i] = column->reals[rows[i]];
        }
        break;
    case ORIEL_TEXT:
        for (size_t i = 0; i < count; i++) {
            room->texts[i] = column->texts[rows[i]];
        }
        break;
    default:
        for (size_t i = 0; i < count; i++) {
            room->values[i] = column->values[rows[i]];
        }
    }
    vector gathered = {.storage = column->storage, .padded = column->padded, .cells = room->cells};
    if (column->nulls != NULL) {
        for (size_t i = 0; i < count; i++) {
            room->nulls[i] = column->nulls[rows[i]];
        }
        gathered.nulls = room->nulls;
    }
    return gathered;
}

bool ori_texts_keep(const vector *column, const uint16_t *order, size_t count, arena *store,
                    memory *mem, oriel_text *copies)
{
    const oriel_text *texts = column->texts;
    const bool are_padded = column->padded;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += texts[i].length;
    }
    char *at = ori_arena_alloc(store, mem, total + TEXT_PADDING);
    if (at == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const oriel_text text = texts[order == NULL ? i : order[i]];
        if (are_padded && text.length <= TEXT_PADDING) {
            memcpy(at, text.bytes, TEXT_PADDING);
        } else if (text.length > 0) {
            memcpy(at, text.bytes, text.length);
        }
        copies[i] = (oriel_text){at, text.length};
        at += text.length;
    }
    memset(at, 0, TEXT_PADDING);
    return true;
}
