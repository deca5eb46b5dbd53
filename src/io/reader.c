/* A reader joins the parts: text input -> cutter -> block -> parser -> chunks. */
#include "io/reader.h"

#include <inttypes.h>
#include <strings.h>

#include "base/error.h"
#include "io/read/csv.h"
#include "io/read/cutter.h"
#include "io/read/json.h"
#include "io/read/parser.h"

struct reader {
    memory mem;
    arena store;
    const char *name;
    reader_options options;
    cutter blocks;
    row_block current;

    bool has_header;
    name_array names;
    input_header header;

    block_parser *parser; /* NULL until columns are selected, and for CSV with no lines */
};

static bool drop_suffix(oriel_text *path, const char *suffix)
{
    size_t length = strlen(suffix);
    bool is_there = path->length >= length &&
                    strncasecmp(path->bytes + path->length - length, suffix, length) == 0;
    path->length -= is_there ? length : 0;
    return is_there;
}

input_format ori_input_format_of(const char *path)
{
    oriel_text rest = ori_text_of(path);
    (void)(drop_suffix(&rest, ".gz") || drop_suffix(&rest, ".zst"));
    bool is_json = drop_suffix(&rest, ".jsonl") || drop_suffix(&rest, ".ndjson") ||
                   drop_suffix(&rest, ".json");
    return is_json ? INPUT_JSONL : INPUT_CSV;
}

static oriel_status set_up(reader *input, const char *path, oriel_error *err)
{
    reader_options *options = &input->options;
    if (options->delimiter == '\0') {
        options->delimiter = ',';
    }
    if (strchr("\"\r\n", options->delimiter) != NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the delimiter cannot be a quote or a line break");
    }
    bool is_csv = options->format == INPUT_CSV;
    input->has_header = is_csv && options->column_name_count > 0;
    input->header.line = ori_text_of("");
    if (input->has_header) {
        input->header.names = options->column_names;
        input->header.name_count = options->column_name_count;
    }
    input->blocks = (cutter){.mem = &input->mem,
                             .state = {.delimiter = options->delimiter, .has_quoting = is_csv}};
    input->name = strcmp(path, "-") == 0
                      ? "standard input"
                      : ori_arena_string(&input->store, &input->mem, ori_text_of(path));
    if (input->name == NULL) {
        return ori_memory_fail(&input->mem, err);
    }
    return ori_text_input_open(&input->mem, path, options->encoding, &input->blocks.input, err);
}

oriel_status ori_reader_open(const char *path, const reader_options *options, reader **out,
                             oriel_error *err)
{
    *out = NULL;
    memory mem = {0};
    reader *input = ori_alloc(&mem, sizeof *input);
    if (input == NULL) {
        return ori_memory_fail(&mem, err);
    }
    *input = (reader){.mem = mem, .options = *options};
    oriel_status status = set_up(input, path, err);
    if (status != ORIEL_OK) {
        ori_reader_free(input);
        return status;
    }
    *out = input;
    return ORIEL_OK;
}

void ori_reader_free(reader *input)
{
    if (input == NULL) {
        return;
    }
    ori_block_parser_free(input->parser);
    ori_text_input_free(input->blocks.input);
    ori_cutter_free(&input->blocks);
    ori_array_free(&input->mem, &input->current.storage);
    ori_array_free(&input->mem, &input->names);
    ori_arena_free(&input->store, &input->mem);
    ori_free(&input->mem, input, sizeof *input);
}

/* These two put the place in front of a failure's message, and pass success through. */
static oriel_status in_input(const reader *input, oriel_status status, oriel_error *err)
{
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", input->name);
    }
    return status;
}

static oriel_status at_line(const reader *input, int64_t line, oriel_status status,
                            oriel_error *err)
{
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s:%" PRId64 ": ", input->name, line);
    }
    return status;
}

static oriel_status cut_block(reader *input, source_event *event, oriel_error *err)
{
    oriel_status status = ori_cutter_next(&input->blocks, event, &input->current, err);
    return at_line(input, input->blocks.lines_before + 1, status, err);
}

static oriel_status wait_for_input(void *self, int timeout_ms, oriel_error *err)
{
    reader *input = self;
    return in_input(input, ori_text_input_wait(input->blocks.input, timeout_ms, err), err);
}

/* Sets `has_header` unless the current block has only blank lines. */
static oriel_status find_names(reader *input, oriel_error *err)
{
    row_block *rows = &input->current;
    oriel_status status =
        input->options.format == INPUT_CSV
            ? ori_csv_take_header(rows, input->options.delimiter, &input->mem, &input->store,
                                  &input->names, &input->header.line, err)
            : ori_json_sample_names(rows, &input->mem, &input->store, &input->names, err);
    input->header.names = input->names.items;
    input->header.name_count = input->names.count;
    input->has_header = input->names.count > 0 || rows->rows.length > 0;
    return at_line(input, rows->first_line, status, err);
}

static oriel_status read_header(reader *input, oriel_error *err)
{
    while (!input->has_header) {
        source_event event;
        ORI_TRY(cut_block(input, &event, err));
        if (event == SOURCE_ROWS) {
            ORI_TRY(find_names(input, err));
        } else if (event == SOURCE_PENDING) {
            ORI_TRY(wait_for_input(input, -1, err));
        } else {
            input->has_header = true;
        }
    }
    return ORIEL_OK;
}

oriel_status ori_reader_header(reader *input, input_header *header, oriel_error *err)
{
    ORI_TRY(read_header(input, err));
    *header = input->header;
    return ORIEL_OK;
}

static oriel_status start_block(reader *input, oriel_error *err)
{
    return in_input(input, ori_block_parser_start(input->parser, &input->current, err), err);
}

oriel_status ori_reader_select(reader *input, const column_request *requests, size_t count,
                               oriel_error *err)
{
    ORI_TRY(read_header(input, err));
    reader_options options = input->options;
    options.column_names = input->header.names;
    options.column_name_count = input->header.name_count;
    if (options.format == INPUT_CSV && options.column_name_count == 0) {
        return ORIEL_OK;
    }
    oriel_status status = ori_block_parser_new(&options, requests, count, &input->parser, err);
    ORI_TRY(in_input(input, status, err));
    return input->current.rows.length > 0 ? start_block(input, err) : ORIEL_OK;
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    reader *input = self;
    *event = SOURCE_END;
    while (input->parser != NULL) {
        ORI_TRY(in_input(input, ori_block_parser_next(input->parser, event, rows, err), err));
        if (*event != SOURCE_END) {
            break;
        }
        ORI_TRY(cut_block(input, event, err));
        if (*event != SOURCE_ROWS) {
            break;
        }
        ORI_TRY(start_block(input, err));
    }
    return ORIEL_OK;
}

source ori_reader_source(reader *input)
{
    return (source){.name = input->name, .self = input, .next = next_rows, .wait = wait_for_input};
}

bool ori_reader_has_seen(const reader *input, size_t request)
{
    return input->parser != NULL && ori_block_parser_has_seen(input->parser, request);
}
