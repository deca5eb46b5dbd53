/* Writes chunks to an output as CSV, JSON Lines or an aligned table. */
#ifndef ORIEL_IO_WRITER_H
#define ORIEL_IO_WRITER_H

#include "io/output_file.h"
#include "stream/graph.h"

typedef struct writer writer;

typedef enum output_format {
    OUTPUT_CSV,
    OUTPUT_JSONL,
    OUTPUT_TABLE,
    OUTPUT_SAFE_CSV, /* to open in a spreadsheet */
} output_format;

enum {
    /* A field of text that JSON leaves unquoted and a table aligns to the right, as for numbers. */
    TYPE_BARE_TEXT = 254
};

/*
 * Makes a writer of chunks whose first columns are `fields`, which it copies. A field has one of
 * the public types, TYPE_ANY or TYPE_BARE_TEXT. `file` must outlive the writer.
 *
 * The header is written with the first row or by ori_writer_finish, so a job that fails before its
 * first result prints nothing.
 */
oriel_status ori_writer_new(output_file *file, output_format format, const oriel_field *fields,
                            size_t field_count, writer **out, oriel_error *err);

/* Accepts NULL. */
void ori_writer_free(writer *results);

oriel_status ori_writer_write(writer *results, const chunk *rows, oriel_error *err);

/* Once: makes it the sink of a job, whose threads share the formatting where the format allows. */
oriel_status ori_writer_sink(writer *results, size_t thread_count, stream_sink *out,
                             oriel_error *err);

/* For an output that has its header already, or is to get none. */
void ori_writer_omit_header(writer *results);

/* Gets all rows so far into the file. */
oriel_status ori_writer_flush(writer *results, oriel_error *err);

/* Flushes, after writing the header if there was no row. The output is still to be closed. */
oriel_status ori_writer_finish(writer *results, oriel_error *err);

#endif
