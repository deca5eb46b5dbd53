#include "io/read/parser.h"

#include "base/error.h"
#include "io/read/convert.h"
#include "io/read/csv.h"
#include "io/read/fillers.h"
#include "io/read/flink/advice.h"
#include "io/read/flink/splitters.h"
#include "io/read/flink/typed_column.h"
#include "io/read/json.h"
#include "io/words.h"

enum {
    /* A bad cell wastes the work on the rows after it. So after one the parser converts this few
     * rows at once, and then twice as many each time. */
    REACH_AFTER_BAD_CELL = 32
};

typedef struct parsed_column {
    converter convert;
    typed_column *typed;      /* in its place, for a declared column */
    const field_cells *field; /* NULL for a constant */
} parsed_column;

struct block_parser {
    memory mem;
    arena store; /* of everything that has a fixed size */
    splitter *format;
    const flink_format *flink;
    int64_t dropped_count;
    bool keeps_raw_rows;
    csv_layout layout; /* zeroed unless it is our own CSV, from a file */
    filler_sieve sieve;
    conventions *learnt;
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

static bool leads_to(field_path start, field_path whole)
{
    return start.step_count <= whole.step_count &&
           memcmp(start.steps, whole.steps, start.step_count * sizeof(size_t)) == 0;
}

/* A field of a ROW has cells of its own, unless the ROW has to be read as a whole. */
static field_path cell_path(const flink_format *format, field_path path,
                            const column_request *requests, size_t count)
{
    if (!format->is_json || format->needs_every_member) {
        return (field_path){path.steps, 1};
    }
    for (size_t i = 0; i < count; i++) {
        if (requests[i].as == CONVERT_DECLARED && leads_to(requests[i].path, path)) {
            path = requests[i].path;
        }
    }
    return path;
}

static field_cells *field_at(cell_table *table, field_path path, bool is_in_every_row)
{
    for (size_t i = 0; i < table->field_count; i++) {
        if (leads_to(table->fields[i].path, path)) {
            return &table->fields[i];
        }
    }
    field_cells *field = &table->fields[table->field_count++];
    field->path = path;
    field->was_seen = is_in_every_row;
    return field;
}

static bool add_declared(block_parser *parser, parsed_column *column, field_path path,
                         field_path cell)
{
    field_path inner = {path.steps + cell.step_count, path.step_count - cell.step_count};
    column->field = field_at(&parser->table, cell, !parser->flink->is_json);
    column->typed = ori_arena_alloc(&parser->store, &parser->mem, sizeof(typed_column));
    return column->typed != NULL &&
           ori_typed_column_init(column->typed, &parser->mem, parser->flink,
                                 ori_type_at(parser->flink->row, cell), inner);
}

static bool add_constant(block_parser *parser, size_t index, const column_request *request)
{
    vector_buffer *room = &parser->columns[index].convert.room;
    if (!ori_vector_buffer_init(room, &parser->mem, request->storage)) {
        return false;
    }
    for (size_t row = 0; row < CHUNK_ROWS; row++) {
        ori_vector_buffer_set(room, row, request->constant);
    }
    parser->vectors[index] = ori_vector_buffer_view(room);
    return true;
}

static bool add_column(block_parser *parser, const column_request *requests, size_t index)
{
    const column_request *request = &requests[index];
    parsed_column *column = &parser->columns[index];
    if (request->as == CONVERT_CONSTANT) {
        return add_constant(parser, index, request);
    }
    if (request->as == CONVERT_DECLARED) {
        return add_declared(
            parser, column, request->path,
            cell_path(parser->flink, request->path, requests, parser->column_count));
    }
    column->field = field_named(parser, request->name);
    if (column->field == NULL || !ori_converter_init(&column->convert, &parser->mem, request)) {
        return false;
    }
    column->convert.request.name = column->field->name;
    return true;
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
        if (!add_column(parser, requests, i)) {
            return false;
        }
    }
    return true;
}

static bool share_clock(block_parser *parser, converter *clock)
{
    for (size_t i = 0; i < parser->column_count; i++) {
        converter *other = &parser->columns[i].convert;
        if (other->request.as == CONVERT_ANY && other->request.name == clock->request.name) {
            return ori_converter_share_clock(other, &parser->mem, clock);
        }
    }
    return true;
}

static bool prepare_converters(block_parser *parser, const reader_options *options)
{
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < parser->column_count; i++) {
        converter *one = &parser->columns[i].convert;
        one->known = ori_usual_convention(options);
        if (one->request.as == CONVERT_TIME && one->request.time.spelling == SPELLING_AUTOMATIC) {
            has_memory = share_clock(parser, one);
        }
    }
    return has_memory;
}

static oriel_status set_up(block_parser *parser, const reader_options *options,
                           const column_request *requests, size_t request_count, oriel_error *err)
{
    parser->keeps_raw_rows = options->keeps_raw_rows;
    parser->flink = options->flink;
    parser->reach = CHUNK_ROWS;
    parser->table.mem = &parser->mem;
    parser->table.has_messages = options->has_messages;
    if (!add_columns(parser, requests, request_count)) {
        return ori_memory_fail(&parser->mem, err);
    }
    if (options->flink != NULL) {
        return (options->flink->is_json ? ori_flink_json_splitter_new : ori_flink_csv_splitter_new)(
            &parser->table, options->flink, &parser->format, err);
    }
    if (!prepare_converters(parser, options)) {
        return ori_memory_fail(&parser->mem, err);
    }
    if (options->format == INPUT_JSONL) {
        return ori_json_splitter_new(&parser->table, &parser->format, err);
    }
    const csv_layout layout = {options->delimiter, options->is_padded, options->column_names,
                               options->column_name_count};
    if (!options->has_messages) {
        parser->layout = layout;
        ori_filler_sieve_init(&parser->sieve, layout.delimiter, layout.columns[0]);
    }
    return ori_csv_splitter_new(&parser->table, layout, &parser->format, err);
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
        if (parser->columns[i].typed != NULL) {
            ori_typed_column_free(parser->columns[i].typed);
        }
    }
    ori_arena_free(&parser->table.unescaped, &parser->mem);
    ori_arena_free(&parser->store, &parser->mem);
    ori_free(&parser->mem, parser, sizeof *parser);
}

void ori_block_parser_follow(block_parser *parser, conventions *learnt)
{
    parser->learnt = learnt;
}

oriel_status ori_block_parser_start(block_parser *parser, const row_block *rows, oriel_error *err)
{
    for (size_t i = 0; parser->learnt != NULL && i < parser->column_count; i++) {
        converter *one = &parser->columns[i].convert;
        one->known = ori_convention_of(parser->learnt, i);
        one->learnt = parser->learnt;
        one->index = i;
    }
    parser->next_row = parser->table.row_count = 0;
    parser->malformed.status = ORIEL_OK;
    return parser->format->start(parser->format, rows, err);
}

static const oriel_text *raw_rows_of(block_parser *parser)
{
    if (parser->table.lacks_raw_rows) {
        parser->format->list_raw_rows(parser->format);
        parser->table.lacks_raw_rows = false;
    }
    return parser->table.raw_rows;
}

/* ---- Empty rows and repeated headers ---- */

static bool is_filler(block_parser *parser, size_t row)
{
    const csv_layout *layout = &parser->layout;
    return layout->columns != NULL && ori_is_filler_row(raw_rows_of(parser)[row], layout->delimiter,
                                                        layout->columns, layout->column_count);
}

/* A column that was all numbers or times rules them out, so most jobs never look at their rows. */
static bool may_have_fillers(const block_parser *parser)
{
    bool may_have = parser->layout.columns != NULL;
    for (size_t i = 0; may_have && i < parser->column_count; i++) {
        const vector *values = &parser->vectors[i];
        may_have = values->storage == ORIEL_TEXT || values->storage == TYPE_ANY ||
                   values->nulls != NULL || ori_is_digit(parser->columns[i].field->name[0]);
    }
    return may_have;
}

static size_t count_until_filler(block_parser *parser, size_t first, size_t count)
{
    const oriel_text *rows = raw_rows_of(parser) + first;
    size_t row = ori_sift_rows(&parser->sieve, rows, count);
    while (row < count && !is_filler(parser, first + row)) {
        row++;
        row += ori_sift_rows(&parser->sieve, rows + row, count - row);
    }
    return row;
}

/* ---- Chunks ---- */

static oriel_status refill_table(block_parser *parser, oriel_error *err)
{
    oriel_status status;
    bool is_dropped;
    do {
        parser->next_row = parser->table.row_count = 0;
        parser->table.lacks_raw_rows = false;
        ori_arena_reset(&parser->table.unescaped, &parser->mem);
        status = parser->format->split(parser->format, &parser->malformed);
        const bool is_bad = status == ORIEL_ERR_BAD_ROW;
        const bool is_ignored = is_bad && parser->flink != NULL && parser->flink->ignores_errors;
        parser->dropped_count += is_ignored;
        is_dropped = is_ignored || (is_bad && is_filler(parser, parser->table.row_count));
        status = is_dropped ? ORIEL_OK : status;
    } while (is_dropped && parser->table.row_count == 0);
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

static bool may_be_header(const block_parser *parser, size_t row)
{
    return parser->table.lines[row] == 1 && !parser->table.has_messages;
}

static oriel_status refuse_cell(block_parser *parser, const parsed_column *column,
                                const vector *cells, oriel_error *err)
{
    const typed_column *typed = column->typed;
    if (typed == NULL) {
        return ori_converter_refuse(&column->convert, cells, err);
    }
    if (typed->failure == ORIEL_ERR_NOMEM) {
        return ori_memory_fail(&parser->mem, err);
    }
    (void)ori_explain_flaw(parser->flink, column->field->path, &typed->values.flaw, err);
    ori_advise_on_row(parser->flink, raw_rows_of(parser)[parser->next_row],
                      may_be_header(parser, parser->next_row), &typed->values.flaw, err);
    return ORIEL_ERR_BAD_ROW;
}

/* Converts up to `count` rows, and sets it to how many. If it can convert none, it fails. */
static oriel_status convert_rows(block_parser *parser, size_t *count, oriel_error *err)
{
    for (size_t i = 0; i < parser->column_count;) {
        parsed_column *column = &parser->columns[i];
        if (column->field == NULL) {
            i++;
            continue;
        }
        vector cells = next_cells(parser, column, *count);
        size_t good = column->typed != NULL
                          ? ori_typed_convert(column->typed, &cells, *count, &parser->vectors[i])
                          : ori_convert(&column->convert, &cells, *count, &parser->vectors[i]);
        if (good == 0) {
            return refuse_cell(parser, column, &cells, err);
        }
        /* The columns before this one start again, because fewer rows may fit a simpler storage. */
        i = good < *count ? 0 : i + 1;
        *count = good;
    }
    return ORIEL_OK;
}

static chunk bad_row_at(block_parser *parser, size_t row)
{
    return (chunk){
        .row_count = 1, .lines = parser->table.lines + row, .raw_rows = raw_rows_of(parser) + row};
}

/* Where it passes over fillers, the event is SOURCE_PENDING. */
static oriel_status take_rows(block_parser *parser, source_event *event, chunk *rows,
                              oriel_error *err)
{
    const cell_table *table = &parser->table;
    size_t first = parser->next_row;
    size_t count = ori_min_size(table->row_count - first, parser->reach);
    oriel_status status = convert_rows(parser, &count, err);
    if (status == ORIEL_OK && may_have_fillers(parser)) {
        count = count_until_filler(parser, first, count);
    }
    if ((status != ORIEL_OK || count == 0) && is_filler(parser, first)) {
        do {
            parser->next_row++;
        } while (parser->next_row < table->row_count && is_filler(parser, parser->next_row));
        parser->reach = REACH_AFTER_BAD_CELL;
        *event = SOURCE_PENDING;
        return ORIEL_OK;
    }
    *event = status == ORIEL_OK ? SOURCE_ROWS : SOURCE_BAD_ROW;
    if (status != ORIEL_OK) {
        *rows = bad_row_at(parser, parser->next_row++);
        parser->reach = REACH_AFTER_BAD_CELL;
        return status == ORIEL_ERR_BAD_ROW ? ORIEL_OK : status;
    }
    *rows = (chunk){.row_count = count,
                    .columns = parser->vectors,
                    .column_count = parser->column_count,
                    .lines = table->lines + first,
                    .raw_rows = parser->keeps_raw_rows ? raw_rows_of(parser) + first : NULL};
    parser->next_row += count;
    parser->reach = ori_min_size(2 * parser->reach, CHUNK_ROWS);
    return ORIEL_OK;
}

oriel_status ori_block_parser_next(block_parser *parser, source_event *event, chunk *rows,
                                   oriel_error *err)
{
    const cell_table *table = &parser->table;
    for (;;) {
        if (parser->next_row == table->row_count && parser->malformed.status == ORIEL_OK) {
            ORI_TRY(refill_table(parser, err));
        }
        if (parser->next_row == table->row_count) {
            break;
        }
        ORI_TRY(take_rows(parser, event, rows, err));
        if (*event != SOURCE_PENDING) {
            return ORIEL_OK;
        }
    }
    if (parser->malformed.status != ORIEL_OK) {
        *event = SOURCE_BAD_ROW;
        *rows = bad_row_at(parser, table->row_count);
        (void)ori_fail_row(err, 0, "%s", parser->malformed.message);
        if (parser->flink != NULL) {
            ori_advise_on_row(parser->flink, rows->raw_rows[0],
                              may_be_header(parser, table->row_count), NULL, err);
        }
        parser->malformed.status = ORIEL_OK;
    } else {
        *event = SOURCE_END;
    }
    return ORIEL_OK;
}

bool ori_block_parser_has_seen(const block_parser *parser, size_t request)
{
    const field_cells *field = parser->columns[request].field;
    return field == NULL || field->was_seen;
}

void ori_block_parser_count_ignored(const block_parser *parser, ignored_counts *all)
{
    all->rows += parser->dropped_count;
    all->tails += parser->table.tail_count;
    all->fields += parser->table.absent_count;
    for (size_t i = 0; i < parser->column_count; i++) {
        const typed_column *typed = parser->columns[i].typed;
        all->fields += typed != NULL ? typed->values.ignored_count : 0;
    }
}
