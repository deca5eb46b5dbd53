/*
 * A block is indexed once. Rows are then checked against the index, and the wanted fields are
 * gathered a column at a time, so the others cost nothing more.
 */
#include "io/read/csv.h"

#include "base/error.h"
#include "io/column_names.h"
#include "io/read/csv_fields.h"
#include "io/read/scan.h"
#include "io/words.h"

_Static_assert((int)BLOCK_PADDING >= (int)SCAN_PADDING, "blocks are scanned in place");

typedef struct csv_splitter {
    splitter base;
    cell_table *table;
    char delimiter;
    bool is_padded;
    size_t column_count;
    size_t fewest_fields; /* a row may lack the header's last columns if they have no names */
    size_t most_fields;

    const char *text;
    csv_index index;
    bool is_regular;   /* every row of the block has the right number of fields, and is one line */
    size_t next_field; /* in index.field_ends */
    size_t next_junk;  /* in index.junk */
    int64_t next_line;

    /* Of the table's rows, in index.field_ends. In a regular block only the first is set. */
    uint32_t first_fields[CHUNK_ROWS];
    size_t positions[]; /* of the table's fields, among the columns */
} csv_splitter;

/* Of the row whose first field ends at `ends[0]`. */
static size_t count_fields(const char *text, const uint32_t *ends)
{
    size_t count = 1;
    while (text[ends[count - 1]] != '\n') {
        count++;
    }
    return count;
}

static oriel_text without_quotes(oriel_text field)
{
    size_t is_quoted = field.bytes[0] == '"';
    return (oriel_text){field.bytes + is_quoted, field.length - 2 * is_quoted};
}

/* Copies the inside of a quoted field with each doubled quote made single. Returns the length. */
static size_t undouble_quotes(oriel_text inside, char *out)
{
    size_t length = 0;
    for (size_t i = 0; i < inside.length;
         i += inside.bytes[i] == '"' && inside.bytes[i + 1] == '"' ? 2 : 1) {
        out[length++] = inside.bytes[i];
    }
    return length;
}

/* ---- The header ---- */

static void skip_blank_lines(row_block *rows)
{
    oriel_text *text = &rows->rows;
    while (text->length > 0 && text->bytes[text->bytes[0] == '\r'] == '\n') {
        size_t length = text->bytes[0] == '\r' ? 2 : 1;
        *text = (oriel_text){text->bytes + length, text->length - length};
        rows->first_line++;
    }
}

static bool add_name(oriel_text field, memory *mem, arena *store, name_array *names)
{
    char *name = ori_arena_string(store, mem, field);
    if (name != NULL && ori_is_quoted_field(field)) {
        name[undouble_quotes(without_quotes(field), name)] = '\0';
    }
    return name != NULL && ori_array_push(mem, names, name);
}

static oriel_status take_indexed_header(row_block *rows, const csv_index *index, char delimiter,
                                        memory *mem, arena *store, name_array *names,
                                        oriel_text *line, oriel_error *err)
{
    const char *text = rows->rows.bytes;
    const uint32_t *ends = index->field_ends.items + 1;
    size_t count = count_fields(text, ends);
    size_t length = ends[count - 1] + 1;
    oriel_text raw = ori_line_text(text, text + length - 1);
    const char *flaw = ori_other_kind_of_file(raw);
    if (flaw == NULL && index->junk.count > 0 && index->junk.items[0] < length) {
        flaw = "the header has text after a closing quote";
    }
    if (flaw != NULL) {
        return ori_fail(err, ORIEL_ERR_IO, "%s: %s", flaw, ori_quote(raw).text);
    }
    const bool is_padded = ori_is_padded_header(raw, delimiter);
    for (size_t i = 0, start = 0; i < count; start = ends[i++] + 1) {
        size_t end = ori_min_size(ends[i], raw.length);
        oriel_text field = ori_text_between(text + start, text + end);
        /* After a title that ends otherwise, such a file would be one long header. */
        if (field.bytes[0] != '"' && memchr(field.bytes, '\r', field.length) != NULL) {
            return ori_fail(err, ORIEL_ERR_IO,
                            "the header has a carriage return with no line feed; expected lines "
                            "that end with LF or CRLF");
        }
        if (!add_name(is_padded ? ori_trim_blanks(field) : field, mem, store, names)) {
            return ori_memory_fail(mem, err);
        }
    }
    *line = (oriel_text){ori_arena_string(store, mem, raw), raw.length};
    rows->rows = (oriel_text){text + length, rows->rows.length - length};
    rows->first_line += 1 + (int64_t)ori_count_line_feeds(raw);
    return line->bytes != NULL ? ORIEL_OK : ori_memory_fail(mem, err);
}

oriel_status ori_csv_take_header(row_block *rows, char delimiter, memory *mem, arena *store,
                                 name_array *names, oriel_text *line, oriel_error *err)
{
    skip_blank_lines(rows);
    if (rows->rows.length == 0) {
        return ORIEL_OK;
    }
    csv_index index = {0};
    oriel_status status =
        ori_scanner(ori_instruction_set())->index(delimiter, rows->rows, mem, &index)
            ? take_indexed_header(rows, &index, delimiter, mem, store, names, line, err)
            : ori_memory_fail(mem, err);
    ori_csv_index_free(&index, mem);
    return status;
}

/* ---- Rows ---- */

/* If every row's last field ends a line, and there are no more lines than that, no other does. */
static bool is_regular(const char *text, const csv_index *index, size_t width)
{
    const offset_array *ends = &index->field_ends;
    if (ends->count != 1 + index->row_count * width || index->junk.count > 0) {
        return false;
    }
    int difference = 0;
#pragma GCC unroll 4
    for (size_t last = width; last < ends->count; last += width) {
        difference |= text[ends->items[last]] ^ '\n';
    }
    return difference == 0;
}

static oriel_status start(splitter *self, const row_block *rows, oriel_error *err)
{
    csv_splitter *csv = (csv_splitter *)self;
    memory *mem = csv->table->mem;
    if (!ori_scanner(ori_instruction_set())->index(csv->delimiter, rows->rows, mem, &csv->index)) {
        return ori_memory_fail(mem, err);
    }
    csv->text = rows->rows.bytes;
    /* With one column, a blank line would pass for a row. */
    csv->is_regular = csv->column_count > 1 && !csv->index.has_quoted_line_feeds &&
                      is_regular(csv->text, &csv->index, csv->column_count);
    csv->most_fields = csv->column_count + rows->has_trailing_delimiter;
    csv->next_field = 1;
    csv->next_junk = 0;
    csv->next_line = rows->first_line;
    return ORIEL_OK;
}

bool ori_csv_block_is_regular(const splitter *self)
{
    return ((const csv_splitter *)self)->is_regular;
}

/* Of the fields from `first` to `last`, which point to their ends. */
static ORI_ALWAYS_INLINE oriel_text text_of_fields(const char *text, const uint32_t *first,
                                                   const uint32_t *last, bool ends_row)
{
    const uint32_t start = first[-1] + 1;
    const uint32_t end = *last - (ends_row && text[*last - 1] == '\r');
    return (oriel_text){text + start, end - start};
}

static void take_regular_rows(csv_splitter *csv)
{
    cell_table *table = csv->table;
    const size_t width = csv->column_count;
    const size_t count =
        ori_min_size(CHUNK_ROWS, (csv->index.field_ends.count - csv->next_field) / width);
    ori_number_lines(table, 0, count, csv->next_line);
    csv->first_fields[0] = (uint32_t)csv->next_field;
    table->row_count = count;
    table->lacks_raw_rows = true;
    csv->next_field += count * width;
    csv->next_line += (int64_t)count;
}

static void list_raw_rows(splitter *self)
{
    const csv_splitter *csv = (csv_splitter *)self;
    const char *text = csv->text;
    const size_t width = csv->column_count;
    const size_t count = csv->table->row_count;
    const uint32_t *first = csv->index.field_ends.items + csv->first_fields[0];
    oriel_text *raw_rows = csv->table->raw_rows;
    for (size_t row = 0; row < count; row++, first += width) {
        raw_rows[row] = text_of_fields(text, first, first + width - 1, true);
    }
}

oriel_status ori_fail_after_quote(const char *junk, oriel_text row, oriel_error *err)
{
    return ori_fail_row(err, 0,
                        "a closing quote is followed by %s; expected a delimiter or the end of "
                        "the line (is a quote unclosed, or not doubled?)",
                        ori_quote(ori_text_between(junk, row.bytes + row.length)).text);
}

/* Moves past the junk before `end`, and returns where the first of it was, or 0. */
static size_t skip_junk(csv_splitter *csv, uint32_t end)
{
    const offset_array *junk = &csv->index.junk;
    size_t first = csv->next_junk;
    while (csv->next_junk < junk->count && junk->items[csv->next_junk] < end) {
        csv->next_junk++;
    }
    return csv->next_junk > first ? junk->items[first] : 0;
}

/* For a row whose fields are not as many as the columns. */
static oriel_status check_ragged_row(const csv_splitter *csv, oriel_text raw, size_t count,
                                     oriel_error *err)
{
    if (count < csv->column_count
            ? count >= csv->fewest_fields
            : count <= csv->most_fields &&
                  ori_has_trailing_delimiter(raw, csv->delimiter, csv->column_count)) {
        return ORIEL_OK;
    }
    const bool has_other = count == 1 && (memchr(raw.bytes, ';', raw.length) != NULL ||
                                          memchr(raw.bytes, '\t', raw.length) != NULL);
    return ori_fail_row(err, 0, "the row has %zu field%s; expected %zu%s", count,
                        count == 1 ? "" : "s", csv->column_count,
                        has_other ? " (does it need a --delimiter?)" : "");
}

/* Adds the next row to the table, unless it is blank or malformed. */
static oriel_status take_any_row(csv_splitter *csv, oriel_error *err)
{
    cell_table *table = csv->table;
    const uint32_t *ends = csv->index.field_ends.items + csv->next_field;
    size_t count = count_fields(csv->text, ends);
    oriel_text raw = ori_line_text(csv->text + (ends[-1] + 1), csv->text + ends[count - 1]);
    table->raw_rows[table->row_count] = raw;
    table->lines[table->row_count] = csv->next_line;
    csv->first_fields[table->row_count] = (uint32_t)csv->next_field;
    csv->next_field += count;
    csv->next_line += 1 + (csv->index.has_quoted_line_feeds ? ori_count_line_feeds(raw) : 0);

    const size_t junk = skip_junk(csv, ends[count - 1]);
    if (junk != 0) {
        return ori_fail_after_quote(csv->text + junk, raw, err);
    }
    if (raw.length > 0 && count != csv->column_count) {
        ORI_TRY(check_ragged_row(csv, raw, count, err));
    }
    table->row_count += raw.length > 0;
    return ORIEL_OK;
}

static oriel_status take_rows(csv_splitter *csv, oriel_error *err)
{
    if (csv->is_regular) {
        take_regular_rows(csv);
        return ORIEL_OK;
    }
    while (csv->table->row_count < CHUNK_ROWS && csv->next_field < csv->index.field_ends.count) {
        ORI_TRY(take_any_row(csv, err));
    }
    return ORIEL_OK;
}

static inline void set_cell(field_cells *cells, size_t row, oriel_text text)
{
    cells->texts[row] = text;
    cells->nulls[row] = text.length == 0;
}

/* Returns whether any was quoted. The flags are constants, so each case gets a loop of its own. */
static ORI_ALWAYS_INLINE bool gather_regularly(const csv_splitter *csv, size_t position,
                                               bool is_last, bool has_quotes, field_cells *cells)
{
    const char *text = csv->text;
    const size_t width = csv->column_count;
    const size_t count = csv->table->row_count;
    const uint32_t *end = csv->index.field_ends.items + csv->first_fields[0] + position;
    size_t quoted_count = 0;
    size_t any_empty = 0; /* in its top bit */
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++, end += width) {
        oriel_text field = text_of_fields(text, end, end, is_last);
        quoted_count += has_quotes && field.bytes[0] == '"';
        field = has_quotes ? without_quotes(field) : field;
        cells->texts[row] = field;
        any_empty |= field.length - 1;
    }
    /* Stores that alternate between two arrays would take twice as long. */
    memset(cells->nulls, 0, count);
    for (size_t row = 0; any_empty > SIZE_MAX / 2 && row < count; row++) {
        cells->nulls[row] = cells->texts[row].length == 0;
    }
    return quoted_count > 0;
}

/* In a ragged row, any field may be the one that has the row's carriage return in it. */
static void gather_from_any_rows(const csv_splitter *csv, size_t position, bool has_quotes,
                                 field_cells *cells)
{
    const char *text = csv->text;
    const uint32_t *ends = csv->index.field_ends.items + position;
    const size_t count = csv->table->row_count;
    for (size_t row = 0; row < count; row++) {
        const uint32_t *end = ends + csv->first_fields[row];
        const oriel_text raw = csv->table->raw_rows[row];
        oriel_text field = text_of_fields(text, end, end, false);
        field.length -= text + *end > raw.bytes + raw.length;
        set_cell(cells, row, has_quotes ? without_quotes(field) : field);
    }
}

/* Returns whether any may have been quoted. */
static bool gather_field(const csv_splitter *csv, size_t position, field_cells *cells)
{
    const bool is_last = position == csv->column_count - 1;
    const bool has_quotes = csv->index.has_quotes && !csv->is_padded;
    if (!csv->is_regular) {
        gather_from_any_rows(csv, position, has_quotes, cells);
        return has_quotes;
    }
    if (has_quotes) {
        return is_last ? gather_regularly(csv, position, true, true, cells)
                       : gather_regularly(csv, position, false, true, cells);
    }
    return is_last ? gather_regularly(csv, position, true, false, cells)
                   : gather_regularly(csv, position, false, false, cells);
}

static void strip_padding(field_cells *cells, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        const oriel_text text = ori_trim_blanks(cells->texts[row]);
        set_cell(cells, row, ori_is_quoted_field(text) ? without_quotes(text) : text);
    }
}

static bool unescape_field(cell_table *table, field_cells *cells)
{
    size_t size = SCAN_PADDING;
    for (size_t row = 0; row < table->row_count; row++) {
        size += cells->texts[row].length;
    }
    char *room = ori_arena_alloc(&table->unescaped, table->mem, size);
    if (room != NULL) {
        ori_scanner(ori_instruction_set())->undouble(cells->texts, table->row_count, room);
    }
    return room != NULL;
}

static oriel_status split(splitter *self, oriel_error *err)
{
    csv_splitter *csv = (csv_splitter *)self;
    cell_table *table = csv->table;
    oriel_status status = take_rows(csv, err);
    for (size_t i = 0; i < table->field_count; i++) {
        field_cells *cells = &table->fields[i];
        const bool was_quoted = gather_field(csv, csv->positions[i], cells);
        if (csv->is_padded) {
            strip_padding(cells, table->row_count);
        }
        if ((csv->is_padded || (was_quoted && csv->index.has_doubled_quotes)) &&
            !unescape_field(table, cells)) {
            return ori_memory_fail(table->mem, err);
        }
    }
    return status;
}

static size_t size_for(const cell_table *table)
{
    return sizeof(csv_splitter) + table->field_count * sizeof(size_t);
}

static void free_splitter(splitter *self)
{
    csv_splitter *csv = (csv_splitter *)self;
    ori_csv_index_free(&csv->index, csv->table->mem);
    ori_free(csv->table->mem, csv, size_for(csv->table));
}

static oriel_status find_column(const char *name, csv_layout layout, size_t *position,
                                oriel_error *err)
{
    size_t found[2] = {0};
    const size_t count = ori_match_column(name, layout.columns, layout.column_count, found);
    *position = found[0];
    if (count > 1 && strcmp(layout.columns[found[0]], layout.columns[found[1]]) != 0) {
        return ori_fail(err, ORIEL_ERR_INVALID, "column %s may be %s or %s; give its exact name",
                        ori_quote_string(name).text,
                        ori_quote_string(layout.columns[found[0]]).text,
                        ori_quote_string(layout.columns[found[1]]).text);
    }
    return count == 1 ? ORIEL_OK
                      : ori_fail(err, ORIEL_ERR_INVALID, "there is %s column %s",
                                 count == 0 ? "no" : "more than one", ori_quote_string(name).text);
}

static size_t count_named(csv_layout layout)
{
    size_t count = layout.column_count;
    while (layout.columns != NULL && count > 1 && layout.columns[count - 1][0] == '\0') {
        count--;
    }
    return count;
}

oriel_status ori_csv_splitter_new(cell_table *table, csv_layout layout, splitter **out,
                                  oriel_error *err)
{
    csv_splitter *csv = ori_alloc_zeroed(table->mem, size_for(table));
    if (csv == NULL) {
        return ori_memory_fail(table->mem, err);
    }
    csv->base = (splitter){start, split, free_splitter, list_raw_rows};
    csv->table = table;
    csv->delimiter = layout.delimiter;
    csv->is_padded = layout.is_padded;
    csv->column_count = layout.column_count;
    csv->fewest_fields = count_named(layout);
    for (size_t i = 0; i < table->field_count; i++) {
        if (layout.columns == NULL) {
            csv->positions[i] = table->fields[i].path.steps[0];
            continue;
        }
        oriel_status status = find_column(table->fields[i].name, layout, &csv->positions[i], err);
        if (status != ORIEL_OK) {
            free_splitter(&csv->base);
            return status;
        }
        table->fields[i].was_seen = true;
        csv->fewest_fields = ori_max_size(csv->fewest_fields, csv->positions[i] + 1);
    }
    *out = &csv->base;
    return ORIEL_OK;
}
