/*
 * A block is indexed once. Rows are then checked against the index, and the wanted fields are
 * gathered a column at a time, so the others cost nothing more.
 */
#include "io/read/csv.h"

#include "base/error.h"
#include "io/read/scan.h"

_Static_assert((int)BLOCK_PADDING >= (int)SCAN_PADDING, "blocks are scanned in place");

typedef struct csv_splitter {
    splitter base;
    cell_table *table;
    char delimiter;
    size_t column_count;

    const char *text;
    csv_index index;
    size_t next_row;   /* in index.row_ends */
    size_t next_field; /* in index.field_ends */
    size_t next_junk;  /* in index.junk */
    int64_t next_line;

    uint32_t first_fields[CHUNK_ROWS]; /* of the table's rows, in index.field_ends */
    size_t positions[];                /* of the table's fields, among the columns */
} csv_splitter;

static oriel_text without_quotes(oriel_text field)
{
    size_t is_quoted = field.bytes[0] == '"';
    return (oriel_text){field.bytes + is_quoted, field.length - 2 * is_quoted};
}

/* Copies the inside of a quoted field with each doubled quote made single. Returns the length. */
static size_t undouble_quotes(oriel_text inside, char *out)
{
    size_t length = 0;
    for (size_t i = 0; i < inside.length; i += inside.bytes[i] == '"' ? 2 : 1) {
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
    if (name != NULL && field.bytes[0] == '"') {
        name[undouble_quotes(without_quotes(field), name)] = '\0';
    }
    return name != NULL && ori_array_push(mem, names, name);
}

static oriel_status take_indexed_header(row_block *rows, const csv_index *index, memory *mem,
                                        arena *store, name_array *names, oriel_text *line,
                                        oriel_error *err)
{
    const char *text = rows->rows.bytes;
    size_t length = index->row_ends.items[0] + 1;
    oriel_text raw = ori_line_text(text, text + length - 1);
    if (index->junk.count > 0 && index->junk.items[0] < length) {
        return ori_fail(err, ORIEL_ERR_IO, "the header has text after a closing quote: %s",
                        ori_quote(raw).text);
    }
    for (size_t i = 0, start = 0; start < length; start = index->field_ends.items[i++] + 1) {
        size_t end = ori_min_size(index->field_ends.items[i], raw.length);
        if (!add_name(ori_text_between(text + start, text + end), mem, store, names)) {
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
    oriel_status status = ori_fastest_scanner()->index(delimiter, rows->rows, mem, &index)
                              ? take_indexed_header(rows, &index, mem, store, names, line, err)
                              : ori_memory_fail(mem, err);
    ori_csv_index_free(&index, mem);
    return status;
}

/* ---- Rows ---- */

static oriel_status start(splitter *self, const row_block *rows, oriel_error *err)
{
    csv_splitter *csv = (csv_splitter *)self;
    memory *mem = csv->table->mem;
    csv->text = rows->rows.bytes;
    csv->next_row = csv->next_field = csv->next_junk = 0;
    csv->next_line = rows->first_line;
    if (!ori_fastest_scanner()->index(csv->delimiter, rows->rows, mem, &csv->index)) {
        return ori_memory_fail(mem, err);
    }
    return ORIEL_OK;
}

static const char *next_row_start(const csv_splitter *csv)
{
    return csv->text + (csv->next_row == 0 ? 0 : csv->index.row_ends.items[csv->next_row - 1] + 1);
}

/* Adds rows to the table until one is blank or malformed. */
static void take_good_rows(csv_splitter *csv)
{
    cell_table *table = csv->table;
    const csv_index *index = &csv->index;
    const char *text = csv->text;
    const uint32_t *row_ends = index->row_ends.items + csv->next_row;
    const uint32_t *field_ends = index->field_ends.items;
    const size_t width = csv->column_count;
    const bool has_quoted_line_feeds = index->has_quoted_line_feeds;
    const uint32_t junk =
        csv->next_junk < index->junk.count ? index->junk.items[csv->next_junk] : UINT32_MAX;
    const size_t first = table->row_count;
    const size_t most =
        ori_min_size(ori_min_size(CHUNK_ROWS - first, index->row_ends.count - csv->next_row),
                     (index->field_ends.count - csv->next_field) / width);

    const char *row_start = next_row_start(csv);
    size_t field = csv->next_field;
    int64_t line = csv->next_line;
    size_t taken = 0;
    for (; taken < most; taken++, field += width, line++) {
        uint32_t end = row_ends[taken];
        oriel_text raw = ori_line_text(row_start, text + end);
        if (ORI_UNLIKELY(field_ends[field + width - 1] != end || junk < end || raw.length == 0)) {
            break;
        }
        csv->first_fields[first + taken] = (uint32_t)field;
        table->raw_rows[first + taken] = raw;
        table->lines[first + taken] = line;
        if (ORI_UNLIKELY(has_quoted_line_feeds)) {
            line += (int64_t)ori_count_line_feeds(raw);
        }
        row_start = text + end + 1;
    }
    table->row_count += taken;
    csv->next_row += taken;
    csv->next_field = field;
    csv->next_line = line;
}

/* Moves past a row that take_good_rows stopped at, and refuses it unless it is blank. */
static oriel_status skip_odd_row(csv_splitter *csv, oriel_error *err)
{
    const csv_index *index = &csv->index;
    cell_table *table = csv->table;
    uint32_t end = index->row_ends.items[csv->next_row];
    oriel_text raw = ori_line_text(next_row_start(csv), csv->text + end);
    table->raw_rows[table->row_count] = raw;
    table->lines[table->row_count] = csv->next_line;
    csv->next_line += 1 + (int64_t)ori_count_line_feeds(raw);
    csv->next_row++;

    size_t count = 1;
    while (index->field_ends.items[csv->next_field++] != end) {
        count++;
    }
    size_t first_junk = csv->next_junk;
    while (csv->next_junk < index->junk.count && index->junk.items[csv->next_junk] < end) {
        csv->next_junk++;
    }
    if (csv->next_junk > first_junk) {
        oriel_text junk =
            ori_text_between(csv->text + index->junk.items[first_junk], raw.bytes + raw.length);
        return ori_fail_row(err, 0,
                            "a closing quote is followed by %s; expected a delimiter or the end of "
                            "the line (is a quote unclosed, or not doubled?)",
                            ori_quote(junk).text);
    }
    if (raw.length > 0) {
        return ori_fail_row(err, 0, "the row has %zu field%s; expected %zu", count,
                            count == 1 ? "" : "s", csv->column_count);
    }
    return ORIEL_OK;
}

static void gather_field(const csv_splitter *csv, size_t position, field_cells *restrict cells)
{
    const cell_table *table = csv->table;
    const char *text = csv->text;
    const uint32_t *field_ends = csv->index.field_ends.items + position;
    const bool is_first = position == 0;
    const bool is_last = position == csv->column_count - 1;
    const bool has_quotes = csv->index.has_quotes;
    for (size_t row = 0, count = table->row_count; row < count; row++) {
        const uint32_t *end = field_ends + csv->first_fields[row];
        const oriel_text *raw = &table->raw_rows[row];
        oriel_text field = ori_text_between(is_first ? raw->bytes : text + end[-1] + 1,
                                            is_last ? raw->bytes + raw->length : text + end[0]);
        field = has_quotes ? without_quotes(field) : field;
        cells->texts[row] = field;
        cells->nulls[row] = field.length == 0;
    }
}

static bool unescape_field(const csv_splitter *csv, field_cells *cells)
{
    cell_table *table = csv->table;
    for (size_t row = 0; row < table->row_count; row++) {
        oriel_text *text = &cells->texts[row];
        bool was_quoted = text->bytes > csv->text && text->bytes[-1] == '"';
        if (was_quoted && memchr(text->bytes, '"', text->length) != NULL) {
            char *room = ori_cell_room(table, text->length);
            if (room == NULL) {
                return false;
            }
            *text = (oriel_text){room, undouble_quotes(*text, room)};
        }
    }
    return true;
}

static oriel_status split(splitter *self, oriel_error *err)
{
    csv_splitter *csv = (csv_splitter *)self;
    cell_table *table = csv->table;
    oriel_status status = ORIEL_OK;
    while (status == ORIEL_OK && csv->next_row < csv->index.row_ends.count) {
        take_good_rows(csv);
        if (table->row_count == CHUNK_ROWS || csv->next_row == csv->index.row_ends.count) {
            break;
        }
        status = skip_odd_row(csv, err);
    }
    for (size_t i = 0; i < table->field_count; i++) {
        gather_field(csv, csv->positions[i], &table->fields[i]);
        if (csv->index.has_doubled_quotes && !unescape_field(csv, &table->fields[i])) {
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

static oriel_status find_column(const char *name, const char *const *columns, size_t column_count,
                                size_t *position, oriel_error *err)
{
    size_t matches = 0;
    for (size_t i = 0; i < column_count; i++) {
        if (strcmp(columns[i], name) == 0) {
            *position = i;
            matches++;
        }
    }
    if (matches != 1) {
        return ori_fail(err, ORIEL_ERR_INVALID, "there is %s column %s",
                        matches == 0 ? "no" : "more than one", ori_quote_string(name).text);
    }
    return ORIEL_OK;
}

oriel_status ori_csv_splitter_new(cell_table *table, char delimiter, const char *const *columns,
                                  size_t column_count, splitter **out, oriel_error *err)
{
    csv_splitter *csv = ori_alloc_zeroed(table->mem, size_for(table));
    if (csv == NULL) {
        return ori_memory_fail(table->mem, err);
    }
    csv->base = (splitter){start, split, free_splitter};
    csv->table = table;
    csv->delimiter = delimiter;
    csv->column_count = column_count;
    for (size_t i = 0; i < table->field_count; i++) {
        oriel_status status =
            find_column(table->fields[i].name, columns, column_count, &csv->positions[i], err);
        if (status != ORIEL_OK) {
            free_splitter(&csv->base);
            return status;
        }
        table->fields[i].was_seen = true;
    }
    *out = &csv->base;
    return ORIEL_OK;
}
