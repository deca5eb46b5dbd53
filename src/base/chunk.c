#include "base/chunk.h"

chunk ori_chunk_head(const chunk *rows, size_t count)
{
    chunk head = count == 0 ? (chunk){.watermarks = rows->watermarks} : *rows;
    head.row_count = count;
    head.watermark_count = 0;
    while (head.watermark_count < rows->watermark_count &&
           rows->watermarks[head.watermark_count].before_row <= count) {
        head.watermark_count++;
    }
    return head;
}

#define FROM(array, first) ((array) == NULL ? NULL : (array) + (first))

chunk ori_chunk_rows(const chunk *rows, size_t first, size_t count, vector *columns)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        columns[i] = ori_vector_from(&rows->columns[i], first);
    }
    return (chunk){
        .row_count = count,
        .columns = columns,
        .column_count = rows->column_count,
        .sequences = FROM(rows->sequences, first),
        .partitions = FROM(rows->partitions, first),
        .lines = FROM(rows->lines, first),
        .raw_rows = FROM(rows->raw_rows, first),
        .bookmark = rows->bookmark,
        .timestamps_ms = FROM(rows->timestamps_ms, first),
        .firings = FROM(rows->firings, first),
    };
}
