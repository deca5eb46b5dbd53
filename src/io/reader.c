/* A reader joins the parts: text input -> cutter -> block -> parser -> chunks. */
#include "io/reader.h"

#include <inttypes.h>
#include <strings.h>

#include "base/error.h"
#include "io/read/csv.h"
#include "io/read/cutter.h"
#include "io/read/flink/splitters.h"
#include "io/read/json.h"
#include "io/read/parser.h"

/* What one thread needs to parse blocks. */
typedef struct hand {
    struct hand *next;
    row_block block;
    block_parser *parser;
    bool has_new_block;
} hand;

struct reader {
    memory mem;
    arena store;
    const char *name;
    reader_options options; /* with the names of the columns, once they are selected */
    cutter blocks;

    bool has_header;
    name_array names;
    input_header header;

    column_request *requests;
    size_t request_count;
    bool *were_seen;        /* by the hands that are gone */
    ignored_counts ignored; /* the same */
    /* The first of a list. It has no parser until columns are selected, and none for CSV with no
     * lines. */
    hand own;
    bool has_lent_own;
    bool has_rows_after_header; /* in the block of its own hand */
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
    if (options->flink != NULL) {
        input->has_header = !options->flink->skips_header;
        input->blocks.state.has_quoting = false;
        input->blocks.dialect = options->flink->is_json ? NULL : &options->flink->dialect;
    }
    input->name = strcmp(path, "-") == 0
                      ? "standard input"
                      : ori_arena_string(&input->store, &input->mem, ori_text_of(path));
    if (input->name == NULL) {
        return ori_memory_fail(&input->mem, err);
    }
    ORI_TRY(ori_text_input_open(&input->mem, path, options->encoding, &input->blocks.input, err));
    if (options->spares_descriptor && strcmp(path, "-") != 0) {
        ori_input_file_rest(ori_text_input_file(input->blocks.input), input->name);
    }
    return ORIEL_OK;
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

static void drop_hands(void *self)
{
    reader *input = self;
    input->ignored = ori_reader_ignored(input);
    for (hand *one = &input->own; one != NULL; one = one->next) {
        for (size_t i = 0; one->parser != NULL && i < input->request_count; i++) {
            input->were_seen[i] |= ori_block_parser_has_seen(one->parser, i);
        }
        ori_block_parser_free(one->parser);
        ori_array_free(&input->mem, &one->block.storage);
    }
    input->own = (hand){0};
}

void ori_reader_free(reader *input)
{
    if (input == NULL) {
        return;
    }
    drop_hands(input);
    ori_text_input_free(input->blocks.input);
    ori_cutter_free(&input->blocks);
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

static oriel_status skip_header(reader *input, row_block *rows, oriel_error *err)
{
    oriel_text line = ori_flink_csv_take_row(input->blocks.dialect, rows);
    input->has_header = line.bytes != NULL;
    if (input->has_header) {
        line.bytes = ori_arena_string(&input->store, &input->mem, line);
        input->header.line = line;
    }
    return input->header.line.bytes != NULL ? ORIEL_OK : ori_memory_fail(&input->mem, err);
}

static oriel_status cut_block(reader *input, hand *into, source_event *event, oriel_error *err)
{
    oriel_status status = ori_cutter_next(&input->blocks, event, &into->block, err);
    if (status == ORIEL_OK && *event == SOURCE_ROWS && !input->has_header &&
        input->options.flink != NULL) {
        status = skip_header(input, &into->block, err);
    }
    return at_line(input, input->blocks.lines_before + 1, status, err);
}

/* Sets `has_header` unless the block has only blank lines. */
static oriel_status find_names(reader *input, oriel_error *err)
{
    row_block *rows = &input->own.block;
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
        ORI_TRY(cut_block(input, &input->own, &event, err));
        if (event == SOURCE_ROWS) {
            ORI_TRY(input->options.flink == NULL ? find_names(input, err) : ORIEL_OK);
            input->has_rows_after_header = input->own.block.rows.length > 0;
        } else if (event == SOURCE_PENDING) {
            const input_file *file = ori_text_input_file(input->blocks.input);
            ORI_TRY(in_input(input, ori_input_file_wait(file, err), err));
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

static oriel_status give_parser(const reader *input, hand *to, oriel_error *err)
{
    oriel_status status = ori_block_parser_new(&input->options, input->requests,
                                               input->request_count, &to->parser, err);
    return in_input(input, status, err);
}

static bool keep_requests(reader *input, const column_request *requests, size_t count)
{
    arena *store = &input->store;
    input->requests = ori_arena_copy(store, &input->mem, requests, count * sizeof *requests);
    input->were_seen = ori_arena_zeroed(store, &input->mem, count * sizeof(bool));
    bool kept = input->requests != NULL && input->were_seen != NULL;
    for (size_t i = 0; kept && i < count; i++) {
        const char *name = requests[i].name != NULL ? requests[i].name : "";
        input->requests[i].name = ori_arena_string(store, &input->mem, ori_text_of(name));
        kept = input->requests[i].name != NULL;
    }
    input->request_count = count;
    return kept;
}

oriel_status ori_reader_select(reader *input, const column_request *requests, size_t count,
                               oriel_error *err)
{
    bool is_declared = input->options.flink != NULL;
    ORI_TRY(is_declared ? ORIEL_OK : read_header(input, err));
    if (!keep_requests(input, requests, count)) {
        return ori_memory_fail(&input->mem, err);
    }
    input->options.column_names = input->header.names;
    input->options.column_name_count = input->header.name_count;
    bool has_no_lines =
        !is_declared && input->options.format == INPUT_CSV && input->header.name_count == 0;
    return has_no_lines ? ORIEL_OK : give_parser(input, &input->own, err);
}

/* ---- The source ---- */

static oriel_status lend_hand(reader *input, void **held, oriel_error *err)
{
    if (!input->has_lent_own) {
        input->has_lent_own = true;
        *held = &input->own;
        return ORIEL_OK;
    }
    hand *made = ori_arena_zeroed(&input->store, &input->mem, sizeof *made);
    if (made == NULL) {
        return ori_memory_fail(&input->mem, err);
    }
    made->next = input->own.next;
    *held = input->own.next = made;
    return give_parser(input, made, err);
}

static oriel_status cut_for_hand(void *self, void **held, source_event *event, oriel_error *err)
{
    reader *input = self;
    *event = SOURCE_END;
    if (input->own.parser == NULL) {
        return ORIEL_OK;
    }
    ORI_TRY(*held == NULL ? lend_hand(input, held, err) : ORIEL_OK);
    hand *own = *held;
    *event = SOURCE_ROWS;
    ORI_TRY(input->has_rows_after_header ? ORIEL_OK : cut_block(input, own, event, err));
    input->has_rows_after_header = false;
    own->has_new_block = *event == SOURCE_ROWS;
    return ORIEL_OK;
}

static oriel_status parse_in_hand(void *self, void *held, source_event *event, chunk *rows,
                                  oriel_error *err)
{
    hand *own = held;
    if (own->has_new_block) {
        own->has_new_block = false;
        ORI_TRY(in_input(self, ori_block_parser_start(own->parser, &own->block, err), err));
    }
    return in_input(self, ori_block_parser_next(own->parser, event, rows, err), err);
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    reader *input = self;
    void *own = &input->own;
    *event = SOURCE_END;
    while (input->own.parser != NULL) {
        ORI_TRY(parse_in_hand(input, own, event, rows, err));
        if (*event != SOURCE_END) {
            break;
        }
        ORI_TRY(cut_for_hand(input, &own, event, err));
        if (*event == SOURCE_PENDING) {
            break;
        }
        if (*event == SOURCE_END) {
            drop_hands(input);
        }
    }
    return ORIEL_OK;
}

static int descriptor_of(void *self)
{
    return ori_text_input_file(((reader *)self)->blocks.input)->descriptor;
}

source ori_reader_source(reader *input)
{
    static const block_source in_blocks = {cut_for_hand, parse_in_hand, drop_hands};
    return (source){input->name, input, next_rows, descriptor_of, .blocks = &in_blocks};
}

bool ori_reader_has_seen(const reader *input, size_t request)
{
    bool has_seen = input->were_seen != NULL && input->were_seen[request];
    for (const hand *one = &input->own; one != NULL; one = one->next) {
        has_seen |= one->parser != NULL && ori_block_parser_has_seen(one->parser, request);
    }
    return has_seen;
}

ignored_counts ori_reader_ignored(const reader *input)
{
    ignored_counts all = input->ignored;
    for (const hand *one = &input->own; one != NULL; one = one->next) {
        if (one->parser != NULL) {
            ori_block_parser_count_ignored(one->parser, &all);
        }
    }
    return all;
}
