/* A block of regular RFC 4180 goes to the splitter of io/read/csv.h. Any other is stepped through.
 */
#include "base/error.h"
#include "io/read/csv.h"
#include "io/read/flink/csv_syntax.h"
#include "io/read/flink/scalars.h"
#include "io/read/flink/splitters.h"

typedef struct flink_csv {
    splitter base;
    cell_table *table;
    const flink_format *format;
    splitter *quick;
    bool is_quick;
    row_block rest;      /* borrowed */
    byte_array contents; /* of the block's fields, unescaped */
    field_cells *cells_of_column[];
} flink_csv;

/* Takes the bytes before `end` off the block, and gives them without their line's end. */
static oriel_text take_lines(row_block *rows, const char *end)
{
    const oriel_text taken = ori_text_between(rows->rows.bytes, end);
    rows->rows = (oriel_text){end, rows->rows.length - taken.length};
    rows->first_line += (int64_t)ori_count_line_feeds(taken);
    return ori_line_text(taken.bytes, end - 1);
}

oriel_text ori_flink_csv_take_row(const csv_dialect *dialect, row_block *rows)
{
    csv_cursor cursor = {0};
    const char *end = rows->rows.bytes + rows->rows.length;
    for (const char *at = rows->rows.bytes; at < end;) {
        const csv_role role = ori_csv_step(dialect, &cursor, *at++);
        if (role == CSV_ROW_END) {
            return take_lines(rows, at);
        }
        if (role == CSV_NO_ROW) {
            (void)take_lines(rows, at);
        }
    }
    return (oriel_text){NULL, 0};
}

static oriel_status start(splitter *self, const row_block *rows, oriel_error *err)
{
    flink_csv *csv = (flink_csv *)self;
    csv->is_quick = ori_csv_is_standard(&csv->format->dialect, rows->rows);
    ORI_TRY(csv->is_quick ? csv->quick->start(csv->quick, rows, err) : ORIEL_OK);
    csv->is_quick = csv->is_quick && ori_csv_block_is_regular(csv->quick);
    csv->rest = *rows;
    csv->contents.count = 0;
    if (csv->is_quick) {
        return ORIEL_OK;
    }
    const size_t size = rows->rows.length + TEXT_PADDING;
    if (!ori_array_reserve(csv->table->mem, &csv->contents, size)) {
        return ori_memory_fail(csv->table->mem, err);
    }
    memset(csv->contents.items, 0, size);
    return ORIEL_OK;
}

static char unescape(char letter)
{
    switch (letter) {
    case '0':
        return '\0';
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return letter;
    }
}

/* In a ROW or an ARRAY it stands for a part, never for the whole. */
static oriel_text null_literal_of(const flink_format *format, size_t column)
{
    const bool applies =
        column < format->row.part_count && !ori_is_composite(format->row.parts[column].type);
    return applies ? format->null_literal : (oriel_text){NULL, 0};
}

static void set_cell(const flink_csv *csv, size_t column, oriel_text text, bool is_null)
{
    field_cells *cells = column < csv->format->row.part_count ? csv->cells_of_column[column] : NULL;
    if (cells != NULL) {
        cells->texts[csv->table->row_count] = (oriel_text){text.bytes, is_null ? 0 : text.length};
        cells->nulls[csv->table->row_count] = is_null;
    }
}

typedef struct stepped_row {
    const char *end;
    const char *junk;
    csv_role last_role;
    size_t field_count;
    oriel_text last_field;
} stepped_row;

static stepped_row step_through_row(flink_csv *csv)
{
    const csv_dialect *dialect = &csv->format->dialect;
    const char *block_end = csv->rest.rows.bytes + csv->rest.rows.length;
    stepped_row row = {.end = csv->rest.rows.bytes};
    char *field = csv->contents.items + csv->contents.count;
    char *out = field;
    csv_cursor cursor = {0};
    while (row.last_role != CSV_ROW_END && row.last_role != CSV_NO_ROW && row.end < block_end) {
        const char byte = *row.end++;
        row.last_role = ori_csv_step(dialect, &cursor, byte);
        if (row.last_role == CSV_CONTENT || row.last_role == CSV_ESCAPED) {
            *out++ = row.last_role == CSV_CONTENT ? byte : unescape(byte);
        } else if (row.last_role == CSV_DELIMITER || row.last_role == CSV_ROW_END) {
            out -= row.last_role == CSV_DELIMITER ? dialect->delimiter_length - 1 : 0;
            row.last_field = ori_text_between(field, out);
            const oriel_text null = null_literal_of(csv->format, row.field_count);
            set_cell(csv, row.field_count++, row.last_field,
                     null.bytes != NULL && ori_text_equals(row.last_field, null));
            field = out;
        } else if (row.last_role == CSV_JUNK && row.junk == NULL) {
            row.junk = row.end - 1;
        }
    }
    csv->contents.count = (size_t)(out - csv->contents.items);
    return row;
}

/* Flink lets a row end with one more, blank field. It takes a short row for an error only if that
 * has fewer fields than the query uses. */
static oriel_status check_row(const flink_csv *csv, const stepped_row *row, oriel_text raw,
                              oriel_error *err)
{
    const size_t width = csv->format->row.part_count;
    const size_t count = row->field_count;
    if (row->last_role != CSV_ROW_END) {
        return ori_fail_row(err, 0, "the input ends within quotes or after an escape: %s",
                            ori_quote(raw).text);
    }
    if (row->junk != NULL) {
        return ori_fail_after_quote(row->junk, raw, err);
    }
    const bool is_long = count > width + (ori_trim_controls(row->last_field).length == 0);
    const bool is_short = count < csv->table->field_count && !csv->format->ignores_errors;
    return is_long || is_short ? ori_fail_row(err, 0, "the row has %zu field%s; expected %zu",
                                              count, count == 1 ? "" : "s", width)
                               : ORIEL_OK;
}

static oriel_status take_row(flink_csv *csv, oriel_error *err)
{
    cell_table *table = csv->table;
    const stepped_row row = step_through_row(csv);
    table->lines[table->row_count] = csv->rest.first_line;
    const oriel_text raw = table->raw_rows[table->row_count] = take_lines(&csv->rest, row.end);
    if (row.last_role == CSV_NO_ROW) {
        return ORIEL_OK;
    }
    ORI_TRY(check_row(csv, &row, raw, err));
    for (size_t column = row.field_count; column < csv->format->row.part_count; column++) {
        set_cell(csv, column, row.last_field, true);
        table->absent_count += csv->cells_of_column[column] != NULL;
    }
    table->row_count++;
    return ORIEL_OK;
}

/* The quick splitter has taken the empty cells for NULL. */
static void mark_nulls(field_cells *cells, size_t count, oriel_text literal)
{
    if (literal.bytes != NULL && literal.length == 0) {
        return;
    }
    memset(cells->nulls, 0, count);
    for (size_t row = 0; literal.bytes != NULL && row < count; row++) {
        /* The first byte decides more often than the length, so this branch is well predicted. */
        if (ORI_UNLIKELY(cells->texts[row].bytes[0] == literal.bytes[0]) &&
            ori_text_equals(cells->texts[row], literal)) {
            cells->texts[row].length = 0;
            cells->nulls[row] = 1;
        }
    }
}

static oriel_status split(splitter *self, oriel_error *err)
{
    flink_csv *csv = (flink_csv *)self;
    cell_table *table = csv->table;
    if (csv->is_quick) {
        ORI_TRY(csv->quick->split(csv->quick, err));
        for (size_t i = 0; i < table->field_count; i++) {
            mark_nulls(&table->fields[i], table->row_count,
                       null_literal_of(csv->format, table->fields[i].path.steps[0]));
        }
        return ORIEL_OK;
    }
    while (table->row_count < CHUNK_ROWS && csv->rest.rows.length > 0) {
        ORI_TRY(take_row(csv, err));
    }
    return ORIEL_OK;
}

static void list_raw_rows(splitter *self)
{
    splitter *quick = ((flink_csv *)self)->quick;
    quick->list_raw_rows(quick);
}

static size_t size_for(const flink_format *format)
{
    return sizeof(flink_csv) + format->row.part_count * sizeof(field_cells *);
}

static void free_splitter(splitter *self)
{
    flink_csv *csv = (flink_csv *)self;
    if (csv->quick != NULL) {
        csv->quick->free(csv->quick);
    }
    ori_array_free(csv->table->mem, &csv->contents);
    ori_free(csv->table->mem, csv, size_for(csv->format));
}

oriel_status ori_flink_csv_splitter_new(cell_table *table, const flink_format *format,
                                        splitter **out, oriel_error *err)
{
    flink_csv *csv = ori_alloc_zeroed(table->mem, size_for(format));
    if (csv == NULL) {
        return ori_memory_fail(table->mem, err);
    }
    csv->base = (splitter){start, split, free_splitter, list_raw_rows};
    csv->table = table;
    csv->format = format;
    for (size_t i = 0; i < table->field_count; i++) {
        csv->cells_of_column[table->fields[i].path.steps[0]] = &table->fields[i];
    }
    oriel_status status = ori_csv_splitter_new(
        table, (csv_layout){format->dialect.delimiter[0], .column_count = format->row.part_count},
        &csv->quick, err);
    if (status != ORIEL_OK) {
        free_splitter(&csv->base);
        return status;
    }
    *out = &csv->base;
    return ORIEL_OK;
}
