/*
 * Threads encode rows, and the driving thread writes them. For a table with partitions each row is
 * encoded as its folder, a zero byte, the size of its line, and the line. Without partitions
 * the lines come together, then where each ends, then their count. So a file rolls after the same
 * row however the rows come in chunks.
 */
#include "sql/connectors/console.h"
#include "sql/connectors/encoder.h"
#include "sql/connectors/part_checkpoints.h"
#include "sql/connectors/partition_folders.h"

typedef struct file_sink {
    const file_settings *files;
    encoder lines;
    part_files parts;
    part_checkpoints checkpoints;
} file_sink;

static void encode_with_folder(const file_sink *to, size_t thread, const chunk *rows, size_t row,
                               spelling *text)
{
    const stored_table *table = to->files->table;
    text->format = NULL;
    for (size_t i = 0; i < table->partition_column_count; i++) {
        const size_t column = table->partition_columns[i];
        const oriel_value value =
            ori_vector_value(&rows->columns[ori_written_index(table, column)], row);
        ori_spell_partition(text, to->files, &table->columns[column], &value);
    }
    text->format = to->lines.format;
    static const char blank[1 + sizeof(size_t)];
    ori_spell_bytes(text, (oriel_text){blank, sizeof blank});
    const size_t start = text->out->count;
    ori_encode_row(&to->lines, thread, rows, row, text);
    const size_t size = text->out->count - start;
    if (!text->lacks_memory) {
        memcpy(text->out->items + start - sizeof size, &size, sizeof size);
    }
}

static void encode_together(const file_sink *to, size_t thread, const chunk *rows, spelling *text)
{
    size_t ends[CHUNK_ROWS + 1];
    for (size_t row = 0; row < rows->row_count; row++) {
        ori_encode_row(&to->lines, thread, rows, row, text);
        ends[row] = text->out->count;
    }
    ends[rows->row_count] = rows->row_count;
    ori_spell_bytes(text, (oriel_text){(const char *)ends, (rows->row_count + 1) * sizeof *ends});
}

static oriel_status encode(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                           oriel_error *err)
{
    const file_sink *to = self;
    spelling text = ori_encoder_begin(&to->lines, thread);
    if (to->files->table->partition_column_count == 0) {
        encode_together(to, thread, rows, &text);
    } else {
        for (size_t row = 0; row < rows->row_count; row++) {
            encode_with_folder(to, thread, rows, row, &text);
        }
    }
    return ori_encoder_end(&text, bytes, err);
}

static size_t size_at(const char *at)
{
    size_t size;
    memcpy(&size, at, sizeof size);
    return size;
}

static oriel_status write_together(part_files *parts, oriel_text bytes, oriel_error *err)
{
    const oriel_text folder = ori_text_of("");
    const char *last = bytes.bytes + bytes.length - sizeof(size_t);
    const char *ends = last - size_at(last) * sizeof(size_t);
    for (size_t start = 0, end; ends < last; start = end) {
        const int64_t room = ori_part_files_room(parts, folder);
        do {
            end = size_at(ends);
            ends += sizeof(size_t);
        } while (ends < last && (int64_t)(end - start) <= room);
        ORI_TRY(ori_part_files_write(parts, folder, (oriel_text){bytes.bytes + start, end - start},
                                     err));
    }
    return ORIEL_OK;
}

static oriel_status write_bytes(void *self, oriel_text bytes, oriel_error *err)
{
    file_sink *to = self;
    ORI_TRY(ori_part_files_tick(&to->parts, err));
    if (to->files->table->partition_column_count == 0) {
        return write_together(&to->parts, bytes, err);
    }
    for (const char *at = bytes.bytes; at < bytes.bytes + bytes.length;) {
        const oriel_text folder = ori_text_of(at);
        oriel_text line = {at + folder.length + 1 + sizeof(size_t), 0};
        line.length = size_at(line.bytes - sizeof(size_t));
        ORI_TRY(ori_part_files_write(&to->parts, folder, line, err));
        at = line.bytes + line.length;
    }
    return ORIEL_OK;
}

static oriel_status flush(void *self, oriel_error *err)
{
    return ori_part_files_flush(&((file_sink *)self)->parts, err);
}

static int64_t wake_time(void *self)
{
    return ori_part_files_wake_ms(&((file_sink *)self)->parts);
}

static oriel_status commit(void *self, oriel_error *err)
{
    return ori_part_files_commit(&((file_sink *)self)->parts, err);
}

static void close_sink(void *self)
{
    file_sink *to = self;
    ori_part_checkpoints_free(&to->checkpoints);
    ori_part_files_close(&to->parts);
    ori_encoder_free(&to->lines);
}

oriel_status ori_open_file_sink(const void *settings, table_writer *output, oriel_error *err)
{
    const file_settings *files = settings;
    if (strcmp(files->path, "-") == 0) {
        return ori_open_console(&(console_settings){files->table, .format = &files->format}, output,
                                err);
    }
    file_sink *to = ori_pool_alloc(&output->store, sizeof *to);
    if (to == NULL || !ori_encoder_init(&to->lines, files->table, &files->format,
                                        output->context.thread_count, &output->store)) {
        return ori_fail_nomem(err);
    }
    to->files = files;
    output->sink = (stream_sink){to, NULL, flush, encode, write_bytes, .wake_ms = wake_time};
    output->self = to;
    output->commit = commit;
    output->close = close_sink;
    ORI_TRY(ori_part_files_open(&to->parts, files, output, err));
    if (output->context.keeps_checkpoints) {
        output->checkpoints = ori_part_checkpoints(&to->checkpoints, &to->parts);
    }
    return ORIEL_OK;
}
