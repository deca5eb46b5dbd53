#include "io/read/parser.h"

#include "base/error.h"
#include "io/read/convert.h"
#include "io/read/csv.h"
#include "io/read/json.h"

enum {
    /* A bad cell wastes the work on the rows after it. So after one the parser converts this few
     * rows at once, and then twice as many each time. */
    REACH_AFTER_BAD_CELL = 32
};

typedef struct parsed_column {
    converter convert;
    const field_cells *field;
} parsed_column;

struct block_parser {
    memory mem;
    arena store; /* of everything that has a fixed size */
    splitter *format;
    bool keeps_raw_rows;
    parsed_column *columns;
    vector *vectors;
    size_t column_count;

    cell_table table;
    size_t next_row;       /* of the table */
    size_t reach;          /* the most rows to convert at once */
    oriel_error malformed; /* about the row after the table's last, if its status says so */
};

static field_cells *field_named(block_parser *parser, const char *name)
{
    cell_table *table = &parser->table;
    for (size_t i = 0; i < table->field_count; i++) {
        if (strcmp(table->fields[i].name, name) == 0) {
            return &table->fields[i];
        }
    }
    field_cells *field = &table->fields[table->field_count++];
    field->name = ori_arena_string(&parser->store, &parser->mem, ori_text_of(name));
    field->was_seen = false;
    return field->name != NULL ? field : NULL;
}

static bool add_columns(block_parser *parser, const column_request *requests, size_t count)
{
    memory *mem = &parser->mem;
    parser->columns = ori_arena_zeroed(&parser->store, mem, count * sizeof(parsed_column));
    parser->vectors = ori_arena_zeroed(&parser->store, mem, count * sizeof(vector));
    parser->table.fields = ori_arena_alloc(&parser->store, mem, count * sizeof(field_cells));
    if (parser->columns == NULL || parser->vectors == NULL || parser->table.fields == NULL) {
        return false;
    }
    parser->column_count = count;
    for (size_t i = 0; i < count; i++) {
        parsed_column *column = &parser->columns[i];
        column->field = field_named(parser, requests[i].name);
        if (column->field == NULL || !ori_converter_init(&column->convert, mem, &requests[i])) {
            return false;
        }
        column->convert.request.name = column->field->name;
    }
    return true;
}

static oriel_status set_up(block_parser *parser, const reader_options *options,
                           const column_request *requests, size_t request_count, oriel_error *err)
{
    parser->keeps_raw_rows = options->keeps_raw_rows;
    parser->reach = CHUNK_ROWS;
    parser->table.mem = &parser->mem;
    if (!add_columns(parser, requests, request_count)) {
        return ori_memory_fail(&parser->mem, err);
    }
    if (options->format == INPUT_JSONL) {
        return ori_json_splitter_new(&parser->table, &parser->format, err);
    }
    return ori_csv_splitter_new(&parser->table, options->delimiter, options->column_names,
                                options->column_name_count, &parser->format, err);
}

oriel_status ori_block_parser_new(const reader_options *options, const column_request *requests,
                                  size_t request_count, block_parser **out, oriel_error *err)
{
    *out = NULL;
    memory mem = {0};
    block_parser *parser = ori_alloc_zeroed(&mem, sizeof *parser);
    if (parser == NULL) {
        return ori_memory_fail(&mem, err);
    }
    parser->mem = mem;
    oriel_status status = set_up(parser, options, requests, request_count, err);
    if (status != ORIEL_OK) {
        ori_block_parser_free(parser);
        return status;
    }
    *out = parser;
    return ORIEL_OK;
}

void ori_block_parser_free(block_parser *parser)
{
    if (parser == NULL) {
        return;
    }
    if (parser->format != NULL) {
        parser->format->free(parser->format);
    }
    for (size_t i = 0; i < parser->column_count; i++) {
        ori_converter_free(&parser->columns[i].convert, &parser->mem);
    }
    ori_arena_free(&parser->table.unescaped, &parser->mem);
    ori_arena_free(&parser->store, &parser->mem);
    ori_free(&parser->mem, parser, sizeof *parser);
}

oriel_status ori_block_parser_start(block_parser *parser, const row_block *rows, oriel_error *err)
{
    return parser->format->start(parser->format, rows, err);
}

static oriel_status refill_table(block_parser *parser, oriel_error *err)
{
    parser->next_row = parser->table.row_count = 0;
    ori_arena_reset(&parser->table.unescaped, &parser->mem);
    oriel_status status = parser->format->split(parser->format, &parser->malformed);
    if (status != ORIEL_OK && status != ORIEL_ERR_BAD_ROW) {
        return ori_fail(err, status, "%s", parser->malformed.message);
    }
    parser->malformed.status = status;
    return ORIEL_OK;
}

static vector next_cells(const block_parser *parser, const parsed_column *column, size_t count)
{
    const uint8_t *nulls = column->field->nulls + parser->next_row;
    return (vector){.storage = ORIEL_TEXT,
                    .padded = true,
                    .texts = column->field->texts + parser->next_row,
                    .nulls = memchr(nulls, 1, count) != NULL ? nulls : NULL};
}

/* Converts up to `count` rows, and returns how many. If none, `err` says why. */
static size_t convert_rows(block_parser *parser, size_t count, oriel_error *err)
{
    for (size_t i = 0; i < parser->column_count;) {
        parsed_column *column = &parser->columns[i];
        vector cells = next_cells(parser, column, count);
        size_t good = ori_convert(&column->convert, &cells, count, &parser->vectors[i]);
        if (good == 0) {
            (void)ori_converter_refuse(&column->convert, &cells, err);
            return 0;
        }
        /* The columns before this one start again, because fewer rows may fit a simpler storage. */
        i = good < count ? 0 : i + 1;
        count = good;
    }
    return count;
}

static chunk bad_row_at(const cell_table *table, size_t row)
{
    return (chunk){.row_count = 1, .lines = table->lines + row, .raw_rows = table->raw_rows + row};
}

static source_event take_rows(block_parser *parser, chunk *rows, oriel_error *err)
{
    const cell_table *table = &parser->table;
    size_t first = parser->next_row;
    size_t count = convert_rows(parser, ori_min_size(table->row_count - first, parser->reach), err);
    if (count == 0) {
        *rows = bad_row_at(table, parser->next_row++);
        parser->reach = REACH_AFTER_BAD_CELL;
        return SOURCE_BAD_ROW;
    }
    *rows = (chunk){.row_count = count,
                    .columns = parser->vectors,
                    .column_count = parser->column_count,
                    .lines = table->lines + first,
                    .raw_rows = parser->keeps_raw_rows ? table->raw_rows + first : NULL};
    parser->next_row += count;
    parser->reach = ori_min_size(2 * parser->reach, CHUNK_ROWS);
    return SOURCE_ROWS;
}

oriel_status ori_block_parser_next(block_parser *parser, source_event *event, chunk *rows,
                                   oriel_error *err)
{
    const cell_table *table = &parser->table;
    if (parser->next_row == table->row_count && parser->malformed.status == ORIEL_OK) {
        ORI_TRY(refill_table(parser, err));
    }
    if (parser->next_row < table->row_count) {
        *event = take_rows(parser, rows, err);
    } else if (parser->malformed.status != ORIEL_OK) {
        *event = SOURCE_BAD_ROW;
        *rows = bad_row_at(table, table->row_count);
        (void)ori_fail_row(err, 0, "%s", parser->malformed.message);
        parser->malformed.status = ORIEL_OK;
    } else {
        *event = SOURCE_END;
    }
    return ORIEL_OK;
}

bool ori_block_parser_has_seen(const block_parser *parser, size_t request)
{
    return parser->columns[request].field->was_seen;
}
