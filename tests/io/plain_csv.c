#include <inttypes.h>

#include "io/read/block.h"
#include "io/read/fillers.h"
#include "plain.h"

static const char *const CSV_NAMES[] = {"a", "b", "c"};

typedef struct model_row {
    buffer fields[4]; /* the last takes any more */
    size_t count;
    bool has_junk;
} model_row;

/* Reads one row, a byte at a time, and returns the line feed that ends it, or NULL. */
static const char *model_split(const char *at, char delimiter, model_row *row)
{
    enum {
        START,
        BARE,
        QUOTED,
        CLOSED
    } place = START;
    for (row->count = 1; *at != '\0'; at++) {
        buffer *field = &row->fields[ori_min_size(row->count, ORI_COUNT(row->fields)) - 1];
        if (place == QUOTED) {
            place = *at == '"' ? CLOSED : QUOTED;
            add_run(field, *at, place == QUOTED);
        } else if (*at == '\n') {
            return at;
        } else if (*at == delimiter) {
            row->count++;
            place = START;
        } else if (*at == '"' && place != BARE) {
            add_run(field, '"', place == CLOSED);
            place = QUOTED;
        } else if (*at != '\r' || at[1] != '\n') {
            row->has_junk |= place == CLOSED;
            add_run(field, *at, 1);
            place = BARE;
        }
    }
    return NULL;
}

/* Rows of spaces and empty fields, and the header again, have tests of their own. */
static bool is_skipped(oriel_text raw, char delimiter, size_t width)
{
    return raw.length == 0 || ori_is_filler_row(raw, delimiter, CSV_NAMES, width);
}

buffer read_csv_plainly(const char *at, char delimiter, size_t width)
{
    buffer transcript = {0};
    for (int64_t line = 1; *at != '\0';) {
        model_row row = {0};
        const char *end = model_split(at, delimiter, &row);
        assert_non_null(end);
        oriel_text raw = ori_line_text(at, end);
        if (!is_skipped(raw, delimiter, width)) {
            bool is_bad = row.has_junk || row.count != width;
            add(&transcript, "%" PRId64 ":%s", line, is_bad ? " bad" : "");
            for (size_t i = 0; !is_bad && i < width; i++) {
                oriel_text text = contents(&row.fields[i]);
                transcribe_value(
                    &transcript,
                    (oriel_value){text.length > 0 ? ORIEL_TEXT : ORIEL_NULL, .text = text});
            }
            add(&transcript, " <%.*s>\n", (int)raw.length, raw.bytes);
        }
        for (size_t i = 0; i < ORI_COUNT(row.fields); i++) {
            free(row.fields[i].bytes);
        }
        line += 1 + (int64_t)ori_count_line_feeds(raw);
        at = end + 1;
    }
    return transcript;
}

void close_last_row(buffer *text, size_t start, char delimiter)
{
    for (const char *at = text->bytes + start; *at != '\0';) {
        model_row row = {0};
        const char *end = model_split(at, delimiter, &row);
        for (size_t i = 0; i < ORI_COUNT(row.fields); i++) {
            free(row.fields[i].bytes);
        }
        if (end == NULL) {
            add(text, "\"\n");
            break;
        }
        at = end + 1;
    }
}

reading csv_reading(char delimiter, size_t width)
{
    reading how = {.options = {.delimiter = delimiter,
                               .column_names = CSV_NAMES,
                               .column_name_count = width,
                               .keeps_raw_rows = true}};
    for (size_t i = 0; i < width && i < ORI_COUNT(CSV_NAMES); i++) {
        how.requests[i].name = CSV_NAMES[i];
    }
    return how;
}
