/*
 * CSV and JSON Lines, in both of which a row is one line of cells with commas between. Room is made
 * for a whole chunk first, so the loop over cells checks nothing.
 */
#include <math.h>

#include "io/calendar.h"
#include "io/words.h"
#include "io/write/formatter.h"
#include "io/write/safe_text.h"

enum {
    BLIND_COPY = 16, /* shorter texts are copied at this length, which needs no call */
    CSV_GROWTH = 2,  /* the most bytes that one byte of text becomes */
    JSON_GROWTH = 6,
};
_Static_assert((int)BLIND_COPY <= (int)TEXT_PADDING, "padded texts are copied blind");

typedef struct line_column {
    oriel_type type;
    oriel_text key; /* in JSON, with its quotes and colon; padded */
    /* Results come window by window, so a time is mostly the one above it, or on its day. */
    int64_t last_time_ms;
    size_t last_time_length;
    char last_time[TIMESTAMP_TEXT_SIZE];
} line_column;

typedef struct line_formatter {
    formatter base;
    memory *mem;
    output_format format;
    const oriel_field *fields;
    arena keys;
    size_t row_size; /* the most that a row takes, apart from its texts */
    size_t column_count;
    line_column columns[];
} line_formatter;

static inline char *copy_text(char *out, oriel_text text, bool is_padded)
{
    if (is_padded && text.length <= BLIND_COPY) {
        memcpy(out, text.bytes, BLIND_COPY);
    } else if (text.length > 0) {
        memcpy(out, text.bytes, text.length);
    }
    return out + text.length;
}

static inline uint64_t mark_for_csv(uint64_t word)
{
    return ori_mark_equal(word, ',') | ori_mark_equal(word, '"') | ori_mark_equal(word, '\n') |
           ori_mark_equal(word, '\r');
}

/* Whether the text just written has no byte to mark. It loads up to 7 bytes more. */
static ORI_ALWAYS_INLINE bool is_plain(const char *start, const char *end,
                                       uint64_t (*mark)(uint64_t word))
{
    for (; start < end; start += 8) {
        uint64_t marks = mark(ori_load_word(start));
        if (marks != 0) {
            return start + ori_first_mark(marks) >= end;
        }
    }
    return true;
}

static char *print_quoted_csv(char *out, oriel_text text)
{
    *out++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        *out++ = text.bytes[i];
        if (text.bytes[i] == '"') {
            *out++ = '"';
        }
    }
    *out++ = '"';
    return out;
}

static inline char *print_csv_text(char *out, oriel_text text, bool is_padded)
{
    char *end = copy_text(out, text, is_padded);
    return text.length > 0 && is_plain(out, end, mark_for_csv) ? end : print_quoted_csv(out, text);
}

static char *print_json_ascii(char *out, char byte)
{
    static const char named[] = "\"\\\n\r\t";
    const char *found = memchr(named, byte, sizeof named - 1);
    if (found != NULL) {
        *out++ = '\\';
        *out++ = "\"\\nrt"[found - named];
    } else if (byte < ' ') {
        out = stpcpy(out, byte < 0x10 ? "\\u000" : "\\u001");
        *out++ = "0123456789abcdef"[byte & 0xf];
    } else {
        *out++ = byte;
    }
    return out;
}

/* A byte that is not part of valid UTF-8 becomes U+FFFD. */
static char *print_escaped_json(char *out, oriel_text text)
{
    for (size_t i = 0; i < text.length;) {
        if ((text.bytes[i] & 0x80) == 0) {
            out = print_json_ascii(out, text.bytes[i++]);
            continue;
        }
        uint32_t code_point;
        size_t length = ori_decode_utf8(text.bytes + i, text.length - i, &code_point);
        out = length == 0 ? stpcpy(out, "\\ufffd")
                          : copy_text(out, (oriel_text){text.bytes + i, length}, false);
        i += ori_max_size(length, 1);
    }
    return out;
}

static inline char *print_json_text(char *out, oriel_text text, bool is_padded)
{
    *out++ = '"';
    char *end = copy_text(out, text, is_padded);
    end = is_plain(out, end, ori_mark_not_plain_json) ? end : print_escaped_json(out, text);
    *end++ = '"';
    return end;
}

static inline char *print_time(char *out, line_column *column, int64_t time_ms)
{
    char *text = column->last_time;
    if (time_ms != column->last_time_ms) {
        if (ori_floor_div(time_ms, DAY_MS) == ori_floor_div(column->last_time_ms, DAY_MS)) {
            (void)ori_print_time_of_day(text + column->last_time_length - TIME_OF_DAY_LENGTH,
                                        (uint32_t)ori_floor_mod(time_ms, DAY_MS));
        } else {
            column->last_time_length = (size_t)(ori_print_timestamp(text, time_ms) - text);
        }
        column->last_time_ms = time_ms;
    }
    memcpy(out, text, TIMESTAMP_TEXT_SIZE);
    return out + column->last_time_length;
}

static inline char *quote_if(char *out, bool is_needed)
{
    *out = '"';
    return out + is_needed;
}

static ORI_ALWAYS_INLINE char *print_cell(char *out, output_format format, line_column *column,
                                          const vector *cells, size_t row)
{
    const bool is_json = format == OUTPUT_JSONL;
    oriel_value value = ori_vector_value(cells, row);
    switch (value.type) {
    case ORIEL_INT64:
        if (column->type == ORIEL_TIMESTAMP) {
            return quote_if(print_time(quote_if(out, is_json), column, value.integer), is_json);
        }
        return ori_print_typed_integer(out, column->type, value.integer);
    case ORIEL_DOUBLE: {
        /* JSON has no number for NaN and the infinities. */
        bool is_string = is_json && !isfinite(value.real);
        return quote_if(ori_print_double(quote_if(out, is_string), value.real), is_string);
    }
    case ORIEL_TEXT: {
        bool is_padded = cells->storage == ORIEL_TEXT && cells->padded;
        if (is_json && column->type == TYPE_BARE_TEXT) {
            return copy_text(out, value.text, is_padded);
        }
        return is_json                     ? print_json_text(out, value.text, is_padded)
               : format == OUTPUT_SAFE_CSV ? ori_print_safe_csv(out, value.text)
                                           : print_csv_text(out, value.text, is_padded);
    }
    default:
        return is_json ? stpcpy(out, "null") : out;
    }
}

static inline size_t growth_in(output_format format)
{
    return format == OUTPUT_JSONL ? JSON_GROWTH : format == OUTPUT_CSV ? CSV_GROWTH : SAFE_GROWTH;
}

static size_t total_text_length(const vector *cells, size_t count)
{
    size_t total = 0;
    for (size_t row = 0; cells->storage == ORIEL_TEXT && row < count; row++) {
        total += cells->texts[row].length;
    }
    for (size_t row = 0; cells->storage == TYPE_ANY && row < count; row++) {
        total += cells->values[row].type == ORIEL_TEXT ? cells->values[row].text.length : 0;
    }
    return total;
}

static ORI_ALWAYS_INLINE bool add_rows(line_formatter *lines, output_format format,
                                       const chunk *rows, byte_array *out)
{
    const bool is_json = format == OUTPUT_JSONL;
    const size_t column_count = lines->column_count;
    const size_t row_count = rows->row_count;
    const vector *columns = rows->columns;
    size_t size = row_count * lines->row_size + 1;
    for (size_t i = 0; i < column_count; i++) {
        size += total_text_length(&columns[i], row_count) * growth_in(format);
    }
    if (!ori_array_reserve(lines->mem, out, out->count + size)) {
        return false;
    }
    char *at = out->items + out->count;
    for (size_t row = 0; row < row_count; row++) {
        if (is_json) {
            *at++ = '{';
        }
        for (size_t i = 0; i < column_count; i++) {
            at = is_json ? copy_text(at, lines->columns[i].key, true) : at;
            at = print_cell(at, format, &lines->columns[i], &columns[i], row);
            *at++ = ',';
        }
        at -= column_count > 0;
        if (is_json) {
            *at++ = '}';
        }
        *at++ = '\n';
    }
    out->count = (size_t)(at - out->items);
    return true;
}

static bool add_csv_rows(formatter *self, const chunk *rows, byte_array *out)
{
    return add_rows((line_formatter *)self, OUTPUT_CSV, rows, out);
}

static bool add_safe_csv_rows(formatter *self, const chunk *rows, byte_array *out)
{
    return add_rows((line_formatter *)self, OUTPUT_SAFE_CSV, rows, out);
}

static bool add_json_rows(formatter *self, const chunk *rows, byte_array *out)
{
    return add_rows((line_formatter *)self, OUTPUT_JSONL, rows, out);
}

static bool begin_csv(formatter *self, byte_array *out)
{
    line_formatter *lines = (line_formatter *)self;
    for (size_t i = 0; i < lines->column_count; i++) {
        oriel_text name = ori_text_of(lines->fields[i].name);
        size_t size = growth_in(lines->format) * name.length + 2 * (size_t)BLIND_COPY;
        if (!ori_array_reserve(lines->mem, out, out->count + size)) {
            return false;
        }
        char *at = stpcpy(out->items + out->count, i > 0 ? "," : "");
        at = lines->format == OUTPUT_CSV ? print_csv_text(at, name, false)
                                         : ori_print_safe_csv(at, name);
        out->count = (size_t)(at - out->items);
    }
    return ori_append_bytes(lines->mem, out, ori_text_of("\n"));
}

static bool begin_json(formatter *self, byte_array *out)
{
    (void)self;
    (void)out;
    return true;
}

static size_t size_for(size_t column_count)
{
    return sizeof(line_formatter) + column_count * sizeof(line_column);
}

static void free_formatter(formatter *self)
{
    line_formatter *lines = (line_formatter *)self;
    ori_arena_free(&lines->keys, lines->mem);
    ori_free(lines->mem, lines, size_for(lines->column_count));
}

static bool set_up_column(line_formatter *lines, size_t index, bool is_json)
{
    oriel_text name = ori_text_of(lines->fields[index].name);
    char *start =
        ori_arena_zeroed(&lines->keys, lines->mem, JSON_GROWTH * name.length + BLIND_COPY);
    if (start == NULL) {
        return false;
    }
    char *end = is_json ? stpcpy(print_json_text(start, name, false), ":") : start;
    line_column *column = &lines->columns[index];
    *column = (line_column){.type = lines->fields[index].type, .key = ori_text_between(start, end)};
    column->last_time_length =
        (size_t)(ori_print_timestamp(column->last_time, 0) - column->last_time);
    lines->row_size += (size_t)(end - start) + SCALAR_TEXT_SIZE + sizeof "\"\",";
    return true;
}

static formatter *new_formatter(memory *mem, const oriel_field *fields, size_t count,
                                output_format format)
{
    const bool is_json = format == OUTPUT_JSONL;
    line_formatter *lines = ori_alloc_zeroed(mem, size_for(count));
    if (lines == NULL) {
        return NULL;
    }
    lines->base =
        is_json ? (formatter){begin_json, add_json_rows, NULL, free_formatter}
                : (formatter){begin_csv, format == OUTPUT_CSV ? add_csv_rows : add_safe_csv_rows,
                              NULL, free_formatter};
    lines->mem = mem;
    lines->format = format;
    lines->fields = fields;
    lines->column_count = count;
    lines->row_size = sizeof "{}\n";
    for (size_t i = 0; i < count; i++) {
        if (!set_up_column(lines, i, is_json)) {
            free_formatter(&lines->base);
            return NULL;
        }
    }
    return &lines->base;
}

formatter *ori_csv_formatter_new(memory *mem, const oriel_field *fields, size_t count)
{
    return new_formatter(mem, fields, count, OUTPUT_CSV);
}

formatter *ori_safe_csv_formatter_new(memory *mem, const oriel_field *fields, size_t count)
{
    return new_formatter(mem, fields, count, OUTPUT_SAFE_CSV);
}

formatter *ori_json_formatter_new(memory *mem, const oriel_field *fields, size_t count)
{
    return new_formatter(mem, fields, count, OUTPUT_JSONL);
}
