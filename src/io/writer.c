/* A writer passes the text of a formatter to an output. */
#include "io/writer.h"

#include "base/error.h"
#include "io/write/formatter.h"

/* What one thread needs to format rows. */
typedef struct scribe {
    memory mem;
    formatter *format;
    byte_array text;
    char apart[CACHE_LINE];
} scribe;

struct writer {
    memory mem;
    arena store;
    output_file *file;
    bool has_begun;
    scribe own; /* for the header, and for rows that are not encoded */
    scribe *encoders;
    size_t encoder_count;
    output_format format;
    const oriel_field *fields;
    size_t field_count;
};

static formatter *(*const NEW_FORMATTER[])(memory *mem, const oriel_field *fields, size_t count) = {
    [OUTPUT_CSV] = ori_csv_formatter_new,
    [OUTPUT_JSONL] = ori_json_formatter_new,
    [OUTPUT_TABLE] = ori_table_formatter_new,
    [OUTPUT_SAFE_CSV] = ori_safe_csv_formatter_new,
};

static const oriel_field *copy_fields(writer *results, const oriel_field *fields, size_t count)
{
    oriel_field *copy =
        ori_arena_copy(&results->store, &results->mem, fields, count * sizeof *copy);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        copy[i].name = ori_arena_string(&results->store, &results->mem, ori_text_of(copy[i].name));
        if (copy[i].name == NULL) {
            return NULL;
        }
    }
    return copy;
}

static bool open_scribe(const writer *results, scribe *one)
{
    one->format = NEW_FORMATTER[results->format](&one->mem, results->fields, results->field_count);
    return one->format != NULL;
}

static void close_scribe(scribe *one)
{
    if (one->format != NULL) {
        one->format->free(one->format);
    }
    ori_array_free(&one->mem, &one->text);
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
    *results = (writer){.mem = mem, .file = file, .format = format, .field_count = field_count};
    results->fields = copy_fields(results, fields, field_count);
    if (results->fields == NULL || !open_scribe(results, &results->own)) {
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
    close_scribe(&results->own);
    for (size_t i = 0; i < results->encoder_count; i++) {
        close_scribe(&results->encoders[i]);
    }
    ori_arena_free(&results->store, &results->mem);
    ori_free(&results->mem, results, sizeof *results);
}

static oriel_text take_text(scribe *one)
{
    oriel_text text = {one->text.items, one->text.count};
    one->text.count = 0;
    return text;
}

static oriel_status send_text(writer *results, bool was_formatted, oriel_error *err)
{
    oriel_text text = take_text(&results->own);
    return was_formatted ? ori_output_file_write(results->file, text, err) : ori_fail_nomem(err);
}

static oriel_status begin(writer *results, oriel_error *err)
{
    if (results->has_begun) {
        return ORIEL_OK;
    }
    results->has_begun = true;
    formatter *format = results->own.format;
    return send_text(results, format->begin(format, &results->own.text), err);
}

void ori_writer_omit_header(writer *results)
{
    results->has_begun = true;
}

oriel_status ori_writer_write(writer *results, const chunk *rows, oriel_error *err)
{
    if (rows->row_count == 0) {
        return ORIEL_OK;
    }
    ORI_TRY(begin(results, err));
    formatter *format = results->own.format;
    return send_text(results, format->add_rows(format, rows, &results->own.text), err);
}

oriel_status ori_writer_flush(writer *results, oriel_error *err)
{
    formatter *format = results->own.format;
    if (results->has_begun && format->flush != NULL) {
        ORI_TRY(send_text(results, format->flush(format, &results->own.text), err));
    }
    return ori_output_file_flush(results->file, err);
}

oriel_status ori_writer_finish(writer *results, oriel_error *err)
{
    ORI_TRY(begin(results, err));
    return ori_writer_flush(results, err);
}

/* ---- As a sink ---- */

static oriel_status write_rows(void *self, const chunk *rows, oriel_error *err)
{
    return ori_writer_write(self, rows, err);
}

static oriel_status flush_rows(void *self, oriel_error *err)
{
    return ori_writer_flush(self, err);
}

static oriel_status encode_rows(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                                oriel_error *err)
{
    scribe *own = &((writer *)self)->encoders[thread];
    bool was_formatted = own->format->add_rows(own->format, rows, &own->text);
    *bytes = take_text(own);
    return was_formatted ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status write_bytes(void *self, oriel_text bytes, oriel_error *err)
{
    ORI_TRY(begin(self, err));
    return ori_output_file_write(((writer *)self)->file, bytes, err);
}

oriel_status ori_writer_sink(writer *results, size_t thread_count, stream_sink *out,
                             oriel_error *err)
{
    *out = (stream_sink){results, write_rows, .flush = flush_rows};
    if (results->own.format->flush != NULL) {
        return ORIEL_OK;
    }
    results->encoders =
        ori_arena_zeroed(&results->store, &results->mem, thread_count * sizeof(scribe));
    for (; results->encoder_count < thread_count; results->encoder_count++) {
        if (results->encoders == NULL ||
            !open_scribe(results, &results->encoders[results->encoder_count])) {
            return ori_fail_nomem(err);
        }
    }
    *out = (stream_sink){results, NULL, flush_rows, encode_rows, .write_bytes = write_bytes};
    return ORIEL_OK;
}
