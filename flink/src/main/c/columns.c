#include "columns.h"

#include <string.h>

oriel_column view_of(const shared_column *column)
{
    const oriel_layout layout = column->type == ORIEL_TEXT     ? ORIEL_LAYOUT_OFFSETS32
                                : column->type == ORIEL_DOUBLE ? ORIEL_LAYOUT_DOUBLE
                                                               : ORIEL_LAYOUT_INT64;
    return (oriel_column){column->cells, layout, .validity = column->validity,
                          .bytes = column->text};
}

static bool is_null(const oriel_column *column, size_t row)
{
    return column->validity != NULL && (column->validity[row / 8] >> row % 8 & 1) == 0;
}

static oriel_text text_at(const oriel_column *column, size_t row)
{
    return is_null(column, row) ? (oriel_text){0} : ((const oriel_text *)column->cells)[row];
}

size_t text_bytes(const oriel_column *from, size_t first, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; from->layout == ORIEL_LAYOUT_TEXT && i < count; i++) {
        bytes += text_at(from, first + i).length;
    }
    return bytes;
}

size_t rows_that_fit(const oriel_batch *results, size_t first)
{
    const size_t left = results->row_count - first;
    size_t count = left < COLUMN_ROWS ? left : COLUMN_ROWS;
    for (size_t i = 0; i < results->column_count; i++) {
        while (count > 1 && text_bytes(&results->columns[i], first, count) > USUAL_TEXT_BYTES) {
            count /= 2;
        }
    }
    return count;
}

static void copy_text(shared_column *to, const oriel_column *from, size_t first, size_t count)
{
    int32_t *offsets = to->cells;
    for (size_t i = 0; i < count; i++) {
        const oriel_text text = text_at(from, first + i);
        if (text.length > 0) {
            memcpy(to->text + offsets[i], text.bytes, text.length);
        }
        offsets[i + 1] = offsets[i] + (int32_t)text.length;
    }
}

void copy_rows(shared_column *to, const oriel_column *from, size_t first, size_t count)
{
    if (from->layout == ORIEL_LAYOUT_TEXT) {
        copy_text(to, from, first, count);
    } else {
        memcpy(to->cells, (const int64_t *)from->cells + first, count * sizeof(int64_t));
    }
    memset(to->validity, UINT8_MAX, COLUMN_ROWS / 8);
    for (size_t i = 0; from->validity != NULL && i < count; i++) {
        to->validity[i / 8] ^= (uint8_t)(is_null(from, first + i) << i % 8);
    }
}
