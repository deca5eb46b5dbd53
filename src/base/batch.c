#include "base/batch.h"

#include <string.h>

#include "base/error.h"
#include "base/row.h"
#include "base/sized.h"
#include "base/time_math.h"

static const struct layout_info {
    oriel_type storage;
    uint8_t cell_size;
    bool is_native; /* the layout of a vector */
} layouts[] = {
    [ORIEL_LAYOUT_VALUE] = {TYPE_ANY, sizeof(oriel_value), false},
    [ORIEL_LAYOUT_INT8] = {ORIEL_INT64, 1, false},
    [ORIEL_LAYOUT_INT16] = {ORIEL_INT64, 2, false},
    [ORIEL_LAYOUT_INT32] = {ORIEL_INT64, 4, false},
    [ORIEL_LAYOUT_INT64] = {ORIEL_INT64, 8, true},
    [ORIEL_LAYOUT_UINT8] = {ORIEL_INT64, 1, false},
    [ORIEL_LAYOUT_UINT16] = {ORIEL_INT64, 2, false},
    [ORIEL_LAYOUT_UINT32] = {ORIEL_INT64, 4, false},
    [ORIEL_LAYOUT_BIT] = {ORIEL_INT64, 0, false},
    [ORIEL_LAYOUT_FLOAT] = {ORIEL_DOUBLE, sizeof(float), false},
    [ORIEL_LAYOUT_DOUBLE] = {ORIEL_DOUBLE, sizeof(double), true},
    [ORIEL_LAYOUT_TEXT] = {ORIEL_TEXT, sizeof(oriel_text), false},
    [ORIEL_LAYOUT_C_STRING] = {ORIEL_TEXT, sizeof(char *), false},
    [ORIEL_LAYOUT_CHARS] = {ORIEL_TEXT, 0, false},
    [ORIEL_LAYOUT_OFFSETS32] = {ORIEL_TEXT, 4, false},
    [ORIEL_LAYOUT_OFFSETS64] = {ORIEL_TEXT, 8, false},
};

static bool is_known(oriel_layout layout)
{
    return layout >= ORIEL_LAYOUT_VALUE && (size_t)layout < ORI_COUNT(layouts);
}

static size_t stride_of(const oriel_column *column)
{
    return column->stride != 0                    ? column->stride
           : column->layout == ORIEL_LAYOUT_CHARS ? column->width
                                                  : layouts[column->layout].cell_size;
}

static bool bit_at(const uint8_t *bitmap, size_t index)
{
    return bitmap[index / 8] >> index % 8 & 1;
}

#define LOAD(type, at) (*(const type *)memcpy(&(type){0}, at, sizeof(type)))

static oriel_value text_between(const oriel_column *column, int64_t from, int64_t to)
{
    /* Offsets that fall give a length that no check passes. */
    size_t length = from < 0 || to < from ? SIZE_MAX : (size_t)(to - from);
    bool has_bytes = column->bytes != NULL && length != SIZE_MAX;
    return oriel_text_value(has_bytes ? (const char *)column->bytes + from : NULL, length);
}

static inline oriel_value cell_value(const oriel_column *column, size_t stride, size_t row)
{
    size_t index = column->start + row;
    if (column->validity != NULL && !bit_at(column->validity, index)) {
        return (oriel_value){.type = ORIEL_NULL};
    }
    if (column->layout == ORIEL_LAYOUT_BIT) {
        return oriel_int64_value(bit_at(column->cells, index));
    }
    const char *at = (const char *)column->cells + index * stride;
    switch (column->layout) {
    case ORIEL_LAYOUT_INT8:
        return oriel_int64_value(LOAD(int8_t, at));
    case ORIEL_LAYOUT_INT16:
        return oriel_int64_value(LOAD(int16_t, at));
    case ORIEL_LAYOUT_INT32:
        return oriel_int64_value(LOAD(int32_t, at));
    case ORIEL_LAYOUT_INT64:
        return oriel_int64_value(LOAD(int64_t, at));
    case ORIEL_LAYOUT_UINT8:
        return oriel_int64_value(LOAD(uint8_t, at));
    case ORIEL_LAYOUT_UINT16:
        return oriel_int64_value(LOAD(uint16_t, at));
    case ORIEL_LAYOUT_UINT32:
        return oriel_int64_value(LOAD(uint32_t, at));
    case ORIEL_LAYOUT_FLOAT:
        return oriel_double_value(LOAD(float, at));
    case ORIEL_LAYOUT_DOUBLE:
        return oriel_double_value(LOAD(double, at));
    case ORIEL_LAYOUT_TEXT:
        return (oriel_value){.type = ORIEL_TEXT, .text = LOAD(oriel_text, at)};
    case ORIEL_LAYOUT_C_STRING: {
        const char *string;
        memcpy(&string, at, sizeof string);
        return string == NULL ? (oriel_value){.type = ORIEL_NULL}
                              : oriel_text_value(string, strlen(string));
    }
    case ORIEL_LAYOUT_CHARS:
        return oriel_text_value(at, strnlen(at, column->width));
    case ORIEL_LAYOUT_OFFSETS32:
        return text_between(column, LOAD(int32_t, at), LOAD(int32_t, at + stride));
    case ORIEL_LAYOUT_OFFSETS64:
        return text_between(column, LOAD(int64_t, at), LOAD(int64_t, at + stride));
    default:
        return LOAD(oriel_value, at);
    }
}

static bool has_bad_offsets(const oriel_column *column, oriel_value value)
{
    return (column->layout == ORIEL_LAYOUT_OFFSETS32 || column->layout == ORIEL_LAYOUT_OFFSETS64) &&
           value.type == ORIEL_TEXT && value.text.length == SIZE_MAX;
}

oriel_value oriel_batch_value(const oriel_batch *batch, size_t column, size_t row)
{
    const oriel_value null = {.type = ORIEL_NULL};
    if (batch == NULL || batch->columns == NULL || column >= batch->column_count ||
        row >= batch->row_count) {
        return null;
    }
    const oriel_column *view = &batch->columns[column];
    if (!is_known(view->layout) || view->cells == NULL) {
        return null;
    }
    oriel_value value = cell_value(view, stride_of(view), row);
    return has_bad_offsets(view, value) ? null : value;
}

bool ori_importer_init(batch_importer *importer, memory *mem, const oriel_field *fields,
                       size_t field_count)
{
    importer->mem = mem;
    importer->fields = fields;
    importer->field_count = field_count;
    importer->vectors = ori_alloc(mem, field_count * sizeof(vector));
    importer->buffers = ori_alloc_zeroed(mem, field_count * sizeof(vector_buffer));
    return importer->vectors != NULL && importer->buffers != NULL;
}

void ori_importer_free(batch_importer *importer)
{
    for (size_t i = 0; importer->buffers != NULL && i < importer->field_count; i++) {
        ori_vector_buffer_free(&importer->buffers[i], importer->mem);
    }
    ori_free(importer->mem, importer->buffers, importer->field_count * sizeof(vector_buffer));
    ori_free(importer->mem, importer->vectors, importer->field_count * sizeof(vector));
    ori_array_free(importer->mem, &importer->watermarks);
}

static oriel_status check_column(const oriel_field *field, const oriel_column *column,
                                 oriel_error *err)
{
    const char *problem = NULL;
    if (!is_known(column->layout)) {
        problem = "has no known layout";
    } else if (column->layout != ORIEL_LAYOUT_VALUE && field->type != TYPE_ANY &&
               layouts[column->layout].storage != ori_type_storage(field->type)) {
        problem = "has a layout for another type";
    } else if (column->cells == NULL) {
        problem = "has no cells";
    } else if (column->width != 0 && layouts[column->layout].cell_size != 0 &&
               column->width != layouts[column->layout].cell_size) {
        problem = "has cells of another width than its layout's";
    } else if (column->layout == ORIEL_LAYOUT_CHARS && column->width == 0) {
        problem = "has no width";
    }
    if (problem != NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the batch's %s column %s %s",
                        ori_type_name(field->type), ori_quote_string(field->name).text, problem);
    }
    return ORIEL_OK;
}

static oriel_status check_watermarks(const oriel_batch *batch, oriel_error *err)
{
    if (batch->watermark_count > 0 && batch->watermarks == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "the batch has a watermark count and no watermarks");
    }
    size_t previous = 0;
    for (size_t i = 0; i < batch->watermark_count; i++) {
        size_t row = batch->watermarks[i].before_row;
        if (row < previous || row > batch->row_count) {
            return ori_fail(err, ORIEL_ERR_INVALID,
                            "the batch's watermark %zu is before row %zu; expected %zu to %zu", i,
                            row, previous, batch->row_count);
        }
        previous = row;
    }
    return ORIEL_OK;
}

oriel_status ori_importer_start(const batch_importer *importer, const oriel_batch *batch,
                                batch_cursor *cursor, oriel_error *err)
{
    cursor->row = cursor->watermark = 0;
    ORI_TRY(ori_copy_sized(&cursor->batch, sizeof cursor->batch, batch, "oriel_batch", err));
    batch = &cursor->batch;
    if (batch->row_count > 0) {
        size_t columns = batch->columns == NULL ? 0 : batch->column_count;
        if (columns != importer->field_count) {
            return ori_fail(err, ORIEL_ERR_INVALID, "the batch has %zu columns, and the schema %zu",
                            columns, importer->field_count);
        }
        for (size_t i = 0; i < columns; i++) {
            ORI_TRY(check_column(&importer->fields[i], &batch->columns[i], err));
        }
    }
    return check_watermarks(batch, err);
}

/* Lowers *count to the first bad row, if there is one. */
static oriel_status import_column(batch_importer *importer, size_t index,
                                  const batch_cursor *cursor, size_t *count, oriel_error *err)
{
    const oriel_column column = cursor->batch.columns[index];
    const oriel_field *field = &importer->fields[index];
    const struct layout_info *layout = &layouts[column.layout];
    size_t stride = stride_of(&column);
    if (layout->is_native && column.validity == NULL && stride == layout->cell_size &&
        (uintptr_t)column.cells % stride == 0) {
        const char *cells = (const char *)column.cells + (column.start + cursor->row) * stride;
        importer->vectors[index] = (vector){.storage = layout->storage, .cells = cells};
        return ORIEL_OK;
    }

    vector_buffer *buffer = &importer->buffers[index];
    if (buffer->cells == NULL && !ori_vector_buffer_init(buffer, importer->mem, field->type)) {
        return ORIEL_ERR_NOMEM;
    }
    bool can_be_bad = layout->storage == TYPE_ANY || layout->storage == ORIEL_TEXT;
    oriel_status status = ORIEL_OK;
    vector_buffer filled = *buffer;
    size_t row = 0;
    for (size_t rows = *count; row < rows; row++) {
        oriel_value value = cell_value(&column, stride, cursor->row + row);
        if (can_be_bad) {
            oriel_value checked = value;
            status = ori_value_check(field, &checked, ORIEL_ERR_BAD_ROW, err);
            if (status != ORIEL_OK) {
                if (has_bad_offsets(&column, value)) {
                    status = ori_fail_row(err, 0, "column %s has offsets that are negative or fall",
                                          ori_quote_string(field->name).text);
                }
                break;
            }
        }
        ori_vector_buffer_set(&filled, row, value);
    }
    *count = row;
    importer->vectors[index] = ori_vector_buffer_view(&filled);
    return status;
}

static bool import_watermarks(batch_importer *importer, batch_cursor *cursor, size_t count,
                              int64_t sequence)
{
    const oriel_batch *batch = &cursor->batch;
    importer->watermarks.count = 0;
    for (; cursor->watermark < batch->watermark_count; cursor->watermark++) {
        oriel_watermark mark = batch->watermarks[cursor->watermark];
        mark.before_row -= cursor->row;
        if (mark.before_row > count) {
            break;
        }
        if (batch->sequences == NULL) {
            mark.sequence = ori_add_wrapping(sequence, (int64_t)mark.before_row - 1);
        }
        if (!ori_array_push(importer->mem, &importer->watermarks, mark)) {
            return false;
        }
    }
    return true;
}

oriel_status ori_importer_next(batch_importer *importer, batch_cursor *cursor, int64_t sequence,
                               chunk *out, oriel_error *err)
{
    const oriel_batch *batch = &cursor->batch;
    size_t count = ori_min_size(batch->row_count - cursor->row, CHUNK_ROWS);
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; i < importer->field_count && count > 0; i++) {
        oriel_status imported = import_column(importer, i, cursor, &count, err);
        if (imported == ORIEL_ERR_NOMEM) {
            return imported;
        }
        status = imported == ORIEL_OK ? status : imported;
    }
    if (!import_watermarks(importer, cursor, count, sequence)) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t row = 0; batch->sequences == NULL && row < count; row++) {
        importer->sequences[row] = ori_add_wrapping(sequence, (int64_t)row);
    }
    *out = (chunk){
        .row_count = count,
        .columns = importer->vectors,
        .column_count = importer->field_count,
        .watermarks = importer->watermarks.items,
        .watermark_count = importer->watermarks.count,
        .sequences =
            batch->sequences == NULL ? importer->sequences : batch->sequences + cursor->row,
    };
    cursor->row += count;
    return status;
}

bool ori_exporter_init(batch_exporter *exporter, memory *mem, size_t most_columns)
{
    exporter->capacity = most_columns;
    exporter->columns = ori_alloc(mem, most_columns * sizeof *exporter->columns);
    exporter->bitmaps = ori_alloc(mem, most_columns * sizeof *exporter->bitmaps);
    return exporter->columns != NULL && exporter->bitmaps != NULL;
}

void ori_exporter_free(batch_exporter *exporter, memory *mem)
{
    ori_free(mem, exporter->columns, exporter->capacity * sizeof *exporter->columns);
    ori_free(mem, exporter->bitmaps, exporter->capacity * sizeof *exporter->bitmaps);
}

oriel_batch ori_export_chunk(batch_exporter *exporter, const chunk *rows)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        const vector *column = &rows->columns[i];
        oriel_layout layout = column->storage == ORIEL_INT64    ? ORIEL_LAYOUT_INT64
                              : column->storage == ORIEL_DOUBLE ? ORIEL_LAYOUT_DOUBLE
                              : column->storage == ORIEL_TEXT   ? ORIEL_LAYOUT_TEXT
                                                                : ORIEL_LAYOUT_VALUE;
        exporter->columns[i] = (oriel_column){.cells = column->cells, .layout = layout};
        if (column->nulls != NULL) {
            uint8_t *bitmap = memset(exporter->bitmaps[i], 0, (rows->row_count + 7) / 8);
            for (size_t row = 0; row < rows->row_count; row++) {
                bitmap[row / 8] |= (uint8_t)(!column->nulls[row] << row % 8);
            }
            exporter->columns[i].validity = bitmap;
        }
    }
    return (oriel_batch){
        .size = sizeof(oriel_batch),
        .row_count = rows->row_count,
        .columns = exporter->columns,
        .column_count = rows->column_count,
        .sequences = rows->sequences,
        .timestamps_ms = rows->timestamps_ms,
        .firings = rows->firings,
    };
}
