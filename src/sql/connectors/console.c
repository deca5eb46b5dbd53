/* Sinks share the C library's stream, so that the lines of several never run into each other. */
#include "sql/connectors/console.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "sql/connectors/encoder.h"

typedef struct console {
    const char *label;
    FILE *stream;
    void (*make_way)(void); /* optional */
    encoder lines;
} console;

static oriel_status encode(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                           oriel_error *err)
{
    const console *to = self;
    spelling text = ori_encoder_begin(&to->lines, thread);
    for (size_t row = 0; row < rows->row_count; row++) {
        if (to->label != NULL) {
            ori_spell(&text, to->label);
            ori_spell(&text, "> ");
        }
        ori_encode_row(&to->lines, thread, rows, row, &text);
    }
    return ori_encoder_end(&text, bytes, err);
}

static oriel_status check_written(const console *to, bool was_written, oriel_error *err)
{
    return was_written
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_IO, "cannot write to standard %s: %s",
                          to->stream == stdout ? "output" : "error", ori_errno_cause().text);
}

static oriel_status write_bytes(void *self, oriel_text bytes, oriel_error *err)
{
    const console *to = self;
    if (to->make_way != NULL) {
        to->make_way();
    }
    return check_written(to, fwrite(bytes.bytes, 1, bytes.length, to->stream) == bytes.length, err);
}

static oriel_status flush(void *self, oriel_error *err)
{
    const console *to = self;
    return check_written(to, fflush(to->stream) == 0, err);
}

static void close_console(void *self)
{
    ori_encoder_free(&((console *)self)->lines);
}

oriel_status ori_open_console(const void *settings, table_writer *output, oriel_error *err)
{
    const console_settings *given = settings;
    console *to = ori_pool_alloc(&output->store, sizeof *to);
    if (to == NULL || !ori_encoder_init(&to->lines, given->table, given->format,
                                        output->context.thread_count, &output->store)) {
        return ori_fail_nomem(err);
    }
    to->label = given->label;
    to->stream = given->is_standard_error ? stderr : stdout;
    to->make_way = isatty(fileno(to->stream)) ? output->context.warnings.make_way : NULL;
    output->sink = (stream_sink){to, NULL, flush, encode, .write_bytes = write_bytes};
    output->checkpoints.caveat = "a table that is printed cannot be taken back, so after a crash "
                                 "the rows since the last checkpoint are printed again";
    output->self = to;
    output->commit = flush;
    output->close = close_console;
    return ORIEL_OK;
}
