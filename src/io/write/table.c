/*
 * The aligned table for terminals. Rows are held back a page at a time, so that the columns can be
 * fitted to them. Columns never narrow; when a later page widens one, the heading is shown again.
 * No cell is cut, and no byte of one can act on the terminal.
 */
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "io/write/formatter.h"

enum {
    PAGE_ROWS = 2000,
    PAGE_BYTES = 1024 * 1024,
    WIDEST_COLUMN = 80, /* a wider cell pushes the rest of its own row aside */
    GAP = 2,
    ESCAPE_SIZE = sizeof "\\u{10ffff}",
    TEXT_GROWTH = 4, /* the most bytes that one byte of text becomes */
};

typedef struct table_cell {
    size_t start; /* in the page's text */
    size_t length;
    size_t width;
} table_cell;

typedef struct table_column {
    size_t width;
    bool is_text; /* and so aligned to the left */
} table_column;

typedef struct table_formatter {
    formatter base;
    memory *mem;
    const oriel_field *fields;
    locale_t utf8; /* for wcwidth, whatever the user's locale is */
    bool needs_heading;
    bool has_printed;
    /* The page, row by row. Its first row is the heading, which stays. */
    byte_array text;
    ORI_ARRAY(table_cell) cells;
    size_t heading_length;
    size_t column_count;
    table_column columns[];
} table_formatter;

/* -1 if the character is not to be shown as it is. */
static int width_of(const table_formatter *table, uint32_t code)
{
    locale_t usual = uselocale(table->utf8);
    int width = ori_turns_text_around(code) ? -1 : wcwidth((wchar_t)code);
    (void)uselocale(usual);
    return width;
}

static int print_escaped_byte(char *out, char byte)
{
    static const char named[] = "\n\r\t";
    const char *found = memchr(named, byte, sizeof named - 1);
    return found != NULL ? snprintf(out, ESCAPE_SIZE, "\\%c", "nrt"[found - named])
                         : snprintf(out, ESCAPE_SIZE, "\\x%02x", (unsigned char)byte);
}

/* Appends the first character of `text` to the cell, and returns how many bytes that was. */
static size_t show_character(const table_formatter *table, oriel_text text, table_cell *cell)
{
    char *out = table->text.items + cell->start + cell->length;
    uint32_t code = (unsigned char)text.bytes[0];
    size_t length = code < 0x80 ? 1 : ori_decode_utf8(text.bytes, text.length, &code);
    int width = length > 1 ? width_of(table, code) : code >= ' ' && code < 0x7f ? 1 : -1;
    if (length > 0 && width >= 0) {
        memcpy(out, text.bytes, length);
        cell->length += length;
    } else {
        width = length > 1 ? snprintf(out, ESCAPE_SIZE, "\\u{%x}", code)
                           : print_escaped_byte(out, text.bytes[0]);
        cell->length += (size_t)width;
    }
    cell->width += (size_t)width;
    return ori_max_size(length, 1);
}

static void show_value(const table_formatter *table, oriel_type type, oriel_value value,
                       table_cell *cell)
{
    char *start = table->text.items + cell->start;
    if (value.type == ORIEL_TEXT) {
        for (size_t i = 0; i < value.text.length;) {
            oriel_text rest = {value.text.bytes + i, value.text.length - i};
            i += show_character(table, rest, cell);
        }
    } else if (value.type != ORIEL_NULL) {
        char *end = value.type == ORIEL_DOUBLE
                        ? ori_print_double(start, value.real)
                        : ori_print_typed_integer(start, type, value.integer);
        cell->width = cell->length = (size_t)(end - start);
    }
}

static bool hold_cell(table_formatter *table, size_t index, oriel_value value)
{
    size_t size =
        SCALAR_TEXT_SIZE + (value.type == ORIEL_TEXT ? TEXT_GROWTH * value.text.length : 0);
    if (!ori_array_reserve(table->mem, &table->text, table->text.count + size)) {
        return false;
    }
    table_cell cell = {.start = table->text.count};
    show_value(table, table->fields[index].type, value, &cell);
    table->text.count += cell.length;

    table_column *column = &table->columns[index];
    if (cell.width > column->width && cell.width <= WIDEST_COLUMN) {
        column->width = cell.width;
        table->needs_heading = true;
    }
    return ori_array_push(table->mem, &table->cells, cell);
}

static bool append_run(table_formatter *table, char byte, size_t count, byte_array *out)
{
    if (!ori_array_reserve(table->mem, out, out->count + count + 1)) {
        return false;
    }
    memset(out->items + out->count, byte, count);
    out->count += count;
    return true;
}

static bool print_row(table_formatter *table, const table_cell *cells, byte_array *out)
{
    size_t owed = 0; /* spaces, which are written only if something follows them */
    for (size_t i = 0; i < table->column_count; i++) {
        const table_column *column = &table->columns[i];
        size_t padding = column->width - ori_min_size(cells[i].width, column->width);
        owed += column->is_text ? 0 : padding;
        if (cells[i].length > 0) {
            oriel_text text = {table->text.items + cells[i].start, cells[i].length};
            if (!append_run(table, ' ', owed, out) || !ori_append_bytes(table->mem, out, text)) {
                return false;
            }
            owed = 0;
        }
        owed += (column->is_text ? padding : 0) + GAP;
    }
    return append_run(table, '\n', 1, out);
}

static bool print_heading(table_formatter *table, byte_array *out)
{
    bool is_ok = append_run(table, '\n', table->has_printed, out) &&
                 print_row(table, table->cells.items, out);
    for (size_t i = 0; is_ok && i < table->column_count; i++) {
        is_ok = append_run(table, ' ', i > 0 ? GAP : 0, out) &&
                append_run(table, '-', table->columns[i].width, out);
    }
    table->needs_heading = false;
    table->has_printed = true;
    return is_ok && append_run(table, '\n', 1, out);
}

static bool print_page(formatter *self, byte_array *out)
{
    table_formatter *table = (table_formatter *)self;
    size_t width = table->column_count;
    bool is_ok = !table->needs_heading || print_heading(table, out);
    for (size_t first = width; is_ok && first < table->cells.count; first += width) {
        is_ok = print_row(table, table->cells.items + first, out);
    }
    table->cells.count = width;
    table->text.count = table->heading_length;
    return is_ok;
}

static bool add_rows(formatter *self, const chunk *rows, byte_array *out)
{
    table_formatter *table = (table_formatter *)self;
    for (size_t row = 0; row < rows->row_count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            oriel_value value = ori_vector_value(&rows->columns[i], row);
            table->columns[i].is_text |= value.type == ORIEL_TEXT && !table->has_printed &&
                                         table->fields[i].type != TYPE_BARE_TEXT;
            if (!hold_cell(table, i, value)) {
                return false;
            }
        }
        bool is_full =
            table->cells.count > PAGE_ROWS * table->column_count || table->text.count > PAGE_BYTES;
        if (is_full && !print_page(self, out)) {
            return false;
        }
    }
    return true;
}

static bool begin(formatter *self, byte_array *out)
{
    (void)out;
    table_formatter *table = (table_formatter *)self;
    for (size_t i = 0; i < table->column_count; i++) {
        const oriel_field *field = &table->fields[i];
        table->columns[i].is_text = field->type == ORIEL_TEXT || field->type == ORIEL_TIMESTAMP ||
                                    field->type == ORIEL_BOOLEAN;
        if (!hold_cell(table, i, oriel_text_value(field->name, strlen(field->name)))) {
            return false;
        }
    }
    table->heading_length = table->text.count;
    table->needs_heading = true;
    return true;
}

static size_t size_for(size_t column_count)
{
    return sizeof(table_formatter) + column_count * sizeof(table_column);
}

static void free_formatter(formatter *self)
{
    table_formatter *table = (table_formatter *)self;
    if (table->utf8 != (locale_t)0) {
        freelocale(table->utf8);
    }
    ori_array_free(table->mem, &table->text);
    ori_array_free(table->mem, &table->cells);
    ori_free(table->mem, table, size_for(table->column_count));
}

formatter *ori_table_formatter_new(memory *mem, const oriel_field *fields, size_t count)
{
    table_formatter *table = ori_alloc_zeroed(mem, size_for(count));
    if (table == NULL) {
        return NULL;
    }
    table->base = (formatter){begin, add_rows, print_page, free_formatter};
    table->mem = mem;
    table->fields = fields;
    table->column_count = count;
    /* If this fails, uselocale changes nothing, and what wcwidth does not know is escaped. */
    table->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return &table->base;
}
