/*
 * Counts the short words of standard input, and prints `word,count` lines at its end. Words of five
 * letters or more go through a side output to standard error, one a line.
 *
 * A word is what lies between ASCII white space and punctuation, in its own case. Each of its UTF-8
 * characters is a letter.
 */
#include <ctype.h>
#include <inttypes.h>
#include <oriel/stream.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONG_WORD_LETTERS = 5
};

static const oriel_field line_field = {"line", ORIEL_TEXT};
static const oriel_field word_field = {"word", ORIEL_TEXT};

/* The job borrows a batch until the next pull, so all that it points to lives here. */
typedef struct reader {
    char *buffer;
    size_t capacity;
    oriel_text line;
    oriel_column column;
} reader;

static oriel_status read_line(void *user, size_t partition, oriel_batch *batch,
                              oriel_supply *supply)
{
    (void)partition;
    reader *in = user;
    ssize_t length = getline(&in->buffer, &in->capacity, stdin);
    if (length < 0) {
        *supply = ORIEL_SUPPLY_END;
        return feof(stdin) ? ORIEL_OK : ORIEL_ERR_IO;
    }
    in->line = (oriel_text){in->buffer, length};
    in->column = (oriel_column){.cells = &in->line, .layout = ORIEL_LAYOUT_TEXT};
    batch->row_count = 1;
    batch->columns = &in->column;
    batch->column_count = 1;
    *supply = ORIEL_SUPPLY_MORE;
    return ORIEL_OK;
}

static void split_words(void *user, oriel_context *context, const oriel_value *row)
{
    (void)user;
    oriel_text line = row[0].text;
    size_t start = 0;
    for (size_t i = 0; i <= line.length; i++) {
        unsigned char byte = i < line.length ? (unsigned char)line.bytes[i] : ' ';
        if (!isspace(byte) && !ispunct(byte)) {
            continue;
        }
        if (i > start) {
            oriel_value word = oriel_text_value(&line.bytes[start], i - start);
            oriel_context_emit(context, &word);
        }
        start = i + 1;
    }
}

static void route_word(void *user, oriel_context *context, const oriel_element *element)
{
    (void)user;
    oriel_text word = element->row[0].text;
    size_t letters = 0;
    for (size_t i = 0; i < word.length; i++) {
        letters += (word.bytes[i] & 0xC0) != 0x80; /* 10xxxxxx continues a character */
    }
    if (letters < LONG_WORD_LETTERS) {
        oriel_context_emit(context, element->row);
    } else {
        oriel_context_emit_to(context, "long", element->row);
    }
}

/* Prints words, with their counts if they have any. */
static oriel_status print_words(void *file, const oriel_batch *rows)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        oriel_text word = oriel_batch_value(rows, 0, row).text;
        fwrite(word.bytes, 1, word.length, file);
        if (rows->column_count > 1) {
            fprintf(file, ",%" PRId64, oriel_batch_value(rows, 1, row).integer);
        }
        fputc('\n', file);
    }
    return fflush(file) || ferror(file) ? ORIEL_ERR_IO : ORIEL_OK;
}

int main(void)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    reader in = {0};
    oriel_job *job = oriel_job_new(NULL);
    oriel_source source = {
        .size = sizeof source,
        .name = "standard input",
        .fields = &line_field,
        .field_count = 1,
        .pull = read_line,
        .user = &in,
    };
    oriel_stream *lines = oriel_job_source(job, &source);
    oriel_stream *words = oriel_stream_flat_map(lines, &word_field, 1, split_words, NULL);

    oriel_side_output long_words = {"long", &word_field, 1};
    oriel_process_ops route = {
        .size = sizeof route,
        .fields = &word_field,
        .field_count = 1,
        .side_outputs = &long_words,
        .side_output_count = 1,
        .on_row = route_word,
    };
    oriel_stream *short_words = oriel_stream_process(words, &route, NULL);

    oriel_stream *by_word = oriel_stream_key_by(short_words, "word");
    oriel_spec *spec = oriel_stream_spec(by_word);
    oriel_spec_global(spec);
    oriel_spec_trigger_at_end(spec, ORIEL_EVENT_TIME);
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "count");

    oriel_sink_ops print = {.size = sizeof print, .write = print_words};
    oriel_stream_sink(oriel_stream_window(by_word, spec), &print, stdout);
    oriel_stream_sink(oriel_stream_side_output(short_words, "long"), &print, stderr);

    oriel_error err;
    bool failed = oriel_job_run(job, &err);
    if (failed) {
        fprintf(stderr, "wordcount: %s\n", err.message);
    }
    oriel_job_free(job);
    free(in.buffer);
    return failed;
}
