/* A writer passes the text of a formatter to an output. */
#include "io/writer.h"

#include "base/error.h"
#include "io/write/formatter.h"

struct writer {
    memory mem;
    arena fields;
    output_file *file;
    formatter *format;
    bool has_begun;
    byte_array text;
};

static formatter *(*const NEW_FORMATTER[])(memory *mem, const oriel_field *fields, size_t count) = {
    [OUTPUT_CSV] = ori_csv_formatter_new,
    [OUTPUT_JSONL] = ori_json_formatter_new,
    [OUTPUT_TABLE] = ori_table_formatter_new,
};

static const oriel_field *copy_fields(writer *results, const oriel_field *fields, size_t count)
{
    oriel_field *copy =
        ori_arena_copy(&results->fields, &results->mem, fields, count * sizeof *copy);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        copy[i].name = ori_arena_string(&results->fields, &results->mem, ori_text_of(copy[i].name));
        if (copy[i].name == NULL) {
            return NULL;
        }
    }
    return copy;
}

oriel_status ori_writer_new(output_file *file, output_format format, const oriel_field *fields,
                            size_t field_count, writer **out, oriel_error *err)
{
    *out = NULL;
    memory mem = {0};
    writer *results = ori_alloc(&mem, sizeof *results);
    if (results == NULL) {
        return ori_memory_fail(&mem, err);
    }
    *results = (writer){.mem = mem, .file = file};
    fields = copy_fields(results, fields, field_count);
    if (fields != NULL) {
        results->format = NEW_FORMATTER[format](&results->mem, fields, field_count);
    }
    if (results->format == NULL) {
        ori_writer_free(results);
        return ori_fail_nomem(err);
    }
    *out = results;
    return ORIEL_OK;
}

void ori_writer_free(writer *results)
{
    if (results == NULL) {
        return;
    }
    if (results->format != NULL) {
        results->format->free(results->format);
    }
    ori_array_free(&results->mem, &results->text);
    ori_arena_free(&results->fields, &results->mem);
    ori_free(&results->mem, results, sizeof *results);
}

static oriel_status send_text(writer *results, bool was_formatted, oriel_error *err)
{
    oriel_text text = {results->text.items, results->text.count};
    results->text.count = 0;
    return was_formatted ? ori_output_file_write(results->file, text, err)
                         : ori_memory_fail(&results->mem, err);
}

static oriel_status begin(writer *results, oriel_error *err)
{
    if (results->has_begun) {
        return ORIEL_OK;
    }
    results->has_begun = true;
    return send_text(results, results->format->begin(results->format, &results->text), err);
}

oriel_status ori_writer_write(writer *results, const chunk *rows, oriel_error *err)
{
    if (rows->row_count == 0) {
        return ORIEL_OK;
    }
    ORI_TRY(begin(results, err));
    formatter *format = results->format;
    return send_text(results, format->add_rows(format, rows, &results->text), err);
}

oriel_status ori_writer_flush(writer *results, oriel_error *err)
{
    formatter *format = results->format;
    if (results->has_begun && format->flush != NULL) {
        ORI_TRY(send_text(results, format->flush(format, &results->text), err));
    }
    return ori_output_file_flush(results->file, err);
}

oriel_status ori_writer_finish(writer *results, oriel_error *err)
{
    ORI_TRY(begin(results, err));
    return ori_writer_flush(results, err);
}
