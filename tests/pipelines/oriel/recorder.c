#include "recorder.h"

#include <inttypes.h>
#include <string.h>

#include "support.h"

typedef struct output {
    char *name;
    FILE *file; /* writes to `text` */
    char *text;
    size_t length;
} output;

static output outputs[128];
static size_t output_count;

static output *output_named(const char *name)
{
    for (size_t i = 0; i < output_count; i++) {
        if (strcmp(outputs[i].name, name) == 0) {
            return &outputs[i];
        }
    }
    if (output_count == COUNT_OF(outputs)) {
        die("too many outputs");
    }
    output *added = &outputs[output_count++];
    added->name = must_have(strdup(name));
    added->file = must_have(open_memstream(&added->text, &added->length));
    return added;
}

static void write_cell(FILE *file, oriel_value cell)
{
    switch (cell.type) {
    case ORIEL_INT64:
        fprintf(file, ",%" PRId64, cell.integer);
        break;
    case ORIEL_DOUBLE:
        fprintf(file, ",%.3f", cell.real);
        break;
    case ORIEL_TEXT:
        fprintf(file, ",%.*s", (int)cell.text.length, cell.text.bytes);
        break;
    default:
        fputs(",null", file);
    }
}

static oriel_status write_rows(void *file, const oriel_batch *rows)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        fprintf(file, "%" PRId64, rows->timestamps_ms ? rows->timestamps_ms[row] : ORIEL_TIME_MIN);
        for (size_t column = 0; column < rows->column_count; column++) {
            write_cell(file, oriel_batch_value(rows, column, row));
        }
        fputc('\n', file);
    }
    return ORIEL_OK;
}

void record(const char *name, oriel_stream *stream)
{
    oriel_sink_ops sink = {.size = sizeof sink, .write = write_rows};
    oriel_stream_sink(stream, &sink, output_named(name)->file);
}

void recorder_finish(void)
{
    for (size_t i = 0; i < output_count; i++) {
        fclose(outputs[i].file);
        printf("# %s\n%s", outputs[i].name, outputs[i].text);
        free(outputs[i].name);
        free(outputs[i].text);
    }
    output_count = 0;
}
