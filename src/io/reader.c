/* A reader joins the parts: trail -> cutter -> block -> parser -> chunks. */
#include "io/reader.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "io/number.h"
#include "io/read/reader_state.h"
#include "io/read/totals.h"
#include "stream/listener.h"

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

/* Standard input may be a regular file too. Its descriptor has a name that opens it anew. */
static bool find_way_back(reader *input, const char *path)
{
    struct stat facts;
    char name[sizeof "/proc/self/fd/" + NUMBER_TEXT_SIZE];
    if (strcmp(path, "-") == 0) {
        const int descriptor = ori_trail_descriptor(input->blocks.input);
        (void)snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
        path = lseek(descriptor, 0, SEEK_CUR) == 0 ? name : "";
    }
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return true;
    }
    input->again.options.follows = input->is_endless;
    input->again.path = ori_arena_string(&input->store, &input->mem, ori_text_of(path));
    return input->again.path != NULL;
}

static oriel_status set_up(reader *input, const char *path, oriel_error *err)
{
    reader_options *options = &input->options;
    input->again.options = *options;
    if (options->delimiter == '\0') {
        options->delimiter = ',';
    }
    if (strchr("\"\r\n", options->delimiter) != NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the delimiter cannot be a quote or a line break");
    }
    bool is_csv = options->format == INPUT_CSV;
    input->has_header = is_csv && options->column_name_count > 0;
    input->expects_header = is_csv && !input->has_header;
    input->header.line = ori_text_of("");
    if (input->has_header) {
        input->header.names = options->column_names;
        input->header.name_count = options->column_name_count;
    }
    input->blocks = (cutter){.mem = &input->mem,
                             .state = {.delimiter = options->delimiter, .has_quoting = is_csv}};
    input->header.delimiter = options->delimiter;
    input->seeks_header = input->expects_header && options->flink == NULL;
    input->form =
        (text_form){options->encoding, is_csv ? LINES_OF_CSV : LINES_OF_JSON, &input->header.text};
    if (options->flink != NULL) {
        input->form.lines = LINES_AS_THEY_ARE;
        input->expects_header = options->flink->skips_header;
        input->has_header = !input->expects_header;
        input->blocks.state.has_quoting = false;
        input->blocks.dialect = options->flink->is_json ? NULL : &options->flink->dialect;
    }
    const char *kept = ori_arena_string(&input->store, &input->mem, ori_text_of(path));
    if (kept == NULL) {
        return ori_memory_fail(&input->mem, err);
    }
    input->name = strcmp(path, "-") == 0 ? "standard input" : kept;
    const trail_options asked = {
        &input->form,     options->spares_descriptor, options->keeps_bookmarks,
        options->follows, options->resumes,           options->warnings};
    ORI_TRY(ori_trail_open(&input->mem, kept, &asked, &input->blocks.input, err));
    const trail_options *granted = ori_trail_options(input->blocks.input);
    input->keeps_bookmarks = granted->keeps_places;
    input->is_endless = granted->follows;
    input->has_started = granted->resumes;
    if (input->keeps_bookmarks) {
        input->start = ori_bookmark_of(ori_cutter_place(&input->blocks, &input->own.block));
    }
    return options->flink != NULL || find_way_back(input, kept) ? ORIEL_OK
                                                                : ori_memory_fail(&input->mem, err);
}

/* The reversal keeps the place, so the rest of the reader knows nothing of checkpoints. */
static oriel_status set_up_reversed(reader *input, const char *path, oriel_error *err)
{
    reader_options *options = &input->options;
    const bool has_checkpoints = options->keeps_bookmarks;
    options->is_newest_first = options->keeps_bookmarks = options->resumes = false;
    ORI_TRY(set_up(input, path, err));
    const bool can_repeat = has_checkpoints && input->again.path != NULL && strcmp(path, "-") != 0;
    input->reversed = ori_reversal_new(ori_reader_in_order(input), can_repeat);
    return input->reversed != NULL ? ORIEL_OK : ori_fail_nomem(err);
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
    oriel_status status = (options->is_newest_first ? set_up_reversed : set_up)(input, path, err);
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
    input->has_ended = true;
}

void ori_reader_free(reader *input)
{
    if (input == NULL) {
        return;
    }
    drop_hands(input);
    ori_reversal_free(input->reversed);
    ori_conventions_free(input->learnt);
    ori_array_free(&input->mem, &input->preface);
    ori_trail_free(input->blocks.input);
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

/* ---- Blocks ---- */

static void mark_block(const reader *input, hand *own)
{
    if (input->keeps_bookmarks) {
        block_place at = ori_cutter_place(&input->blocks, &own->block);
        at.is_past_header = input->is_past_header;
        own->mark = ori_bookmark_of(at);
    }
}

/* The block is empty only at the start of a followed log's next file, to bring its bookmark. */
static oriel_status cut_block(reader *input, hand *into, source_event *event, oriel_error *err)
{
    cutter *blocks = &input->blocks;
    for (;;) {
        if (input->seeks_header) {
            ori_reader_pass_titles(input);
        }
        if (input->seeks_header) {
            *event = SOURCE_PENDING;
            return ORIEL_OK;
        }
        oriel_status status = ori_cutter_next(blocks, event, &into->block, err);
        ORI_TRY(at_line(input, blocks->lines_before + 1, status, err));
        if (*event == SOURCE_ROWS) {
            mark_block(input, into);
            status = ori_reader_pass_header(input, &into->block, err);
            ORI_TRY(at_line(input, into->block.first_line, status, err));
            if (into->block.rows.length > 0 || !input->has_started) {
                return ORIEL_OK;
            }
            continue;
        }
        /* The lines of a source that has an end must rise. */
        if (*event == SOURCE_PENDING || !ori_cutter_move_on(blocks, input->is_endless)) {
            return ORIEL_OK;
        }
        ori_reader_expect_new_file(input);
        if (input->is_endless && input->keeps_bookmarks && input->has_header) {
            *event = SOURCE_ROWS;
            into->block.rows.length = 0;
            mark_block(input, into);
            return ORIEL_OK;
        }
    }
}

/* A pipe that falls silent may stay so, and its job must start if it is to say what it waits for.
 */
static void wait_unhurried(reader *input)
{
    enum {
        PATIENCE_MS = 2000
    };
    struct pollfd awaited = {ori_trail_descriptor(input->blocks.input), .events = POLLIN};
    if (poll(&awaited, 1, PATIENCE_MS) == 0) {
        input->options.is_unhurried = false;
        input->search.looked_at = 0;
    }
}

static oriel_status read_header(reader *input, oriel_error *err)
{
    while (!input->has_header && !input->has_started) {
        source_event event;
        ORI_TRY(cut_block(input, &input->own, &event, err));
        if (event == SOURCE_ROWS) {
            input->has_rows_after_header = input->own.block.rows.length > 0;
        } else if (event == SOURCE_END || input->options.defers_header) {
            break;
        } else if (input->options.is_unhurried && input->blocks.pending.count > 0) {
            wait_unhurried(input);
        } else {
            const input_file awaited = {.descriptor = ori_trail_descriptor(input->blocks.input)};
            ORI_TRY(in_input(input, ori_input_file_wait(&awaited, err), err));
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

oriel_text ori_reader_known_header(const reader *input)
{
    return input->header.line;
}

static oriel_status give_parser(const reader *input, hand *to, oriel_error *err)
{
    if (to->parser != NULL) {
        return ORIEL_OK;
    }
    oriel_status status = ori_block_parser_new(&input->options, input->requests,
                                               input->request_count, &to->parser, err);
    if (status == ORIEL_OK) {
        ori_block_parser_follow(to->parser, input->learnt);
    }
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
    if (!keep_requests(input, requests, count)) {
        return ori_memory_fail(&input->mem, err);
    }
    if (!is_declared) {
        input->learnt = ori_conventions_new(&input->again, &input->options, input->requests, count);
        ORI_TRY(input->learnt != NULL ? read_header(input, err) : ori_fail_nomem(err));
    }
    const bool lacks_names = !is_declared && input->expects_header && !input->has_header;
    return lacks_names ? ORIEL_OK : give_parser(input, &input->own, err);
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
    return ORIEL_OK;
}

static oriel_status watch_conventions(reader *input, row_block *rows, oriel_error *err)
{
    const oriel_status status = ori_conventions_watch(input->learnt, rows, &input->blocks, err);
    return at_line(input, input->blocks.lines_before + 1, status, err);
}

/* Where a time is read, such a row is a bad row, and needs no warning. */
static void watch_for_totals(reader *input, source_event event, const row_block *rows)
{
    bool applies = input->learnt != NULL && input->options.format == INPUT_CSV;
    for (size_t i = 0; applies && i < input->request_count; i++) {
        applies = input->requests[i].as != CONVERT_TIME;
    }
    if (applies && event == SOURCE_ROWS) {
        ori_note_totals(rows, input->options.delimiter, &input->has_totals);
    } else if (event == SOURCE_END && input->has_totals) {
        ori_tell_that(input->options.warnings,
                      "%s: the last row looks like a row of totals, but counts like any other; if "
                      "it sums up the rest, remove it",
                      input->name);
        input->has_totals = false;
    }
}

static oriel_status cut_for_hand(void *self, void **held, source_event *event, size_t *most_rows,
                                 oriel_error *err)
{
    reader *input = self;
    *event = SOURCE_END;
    if (input->has_ended) {
        return ORIEL_OK;
    }
    input->has_started = true;
    ORI_TRY(*held == NULL ? lend_hand(input, held, err) : ORIEL_OK);
    hand *own = *held;
    *event = SOURCE_ROWS;
    ORI_TRY(input->has_rows_after_header ? ORIEL_OK : cut_block(input, own, event, err));
    input->has_rows_after_header = false;
    own->has_new_block = *event == SOURCE_ROWS;
    ORI_TRY(own->has_new_block || input->has_header ? give_parser(input, own, err) : ORIEL_OK);
    if (own->has_new_block && input->learnt != NULL) {
        ORI_TRY(watch_conventions(input, &own->block, err));
    }
    watch_for_totals(input, *event, &own->block);
    *most_rows = own->block.rows.length;
    return ORIEL_OK;
}

static oriel_status parse_in_hand(void *self, void *held, source_event *event, chunk *rows,
                                  oriel_error *err)
{
    const reader *input = self;
    hand *own = held;
    const bool is_new = own->has_new_block;
    own->has_new_block = false;
    if (own->block.rows.length == 0) {
        *event = is_new ? SOURCE_ROWS : SOURCE_END;
        *rows = (chunk){.bookmark = &own->mark};
        return ORIEL_OK;
    }
    if (is_new) {
        ORI_TRY(in_input(input, ori_block_parser_start(own->parser, &own->block, err), err));
    }
    const oriel_status status = ori_block_parser_next(own->parser, event, rows, err);
    ORI_TRY(status == ORIEL_ERR_IO && *event == SOURCE_BAD_ROW
                ? at_line(input, rows->lines[0], status, err)
                : in_input(input, status, err));
    rows->bookmark = input->keeps_bookmarks ? &own->mark : NULL;
    own->block.rows.length = *event == SOURCE_END ? 0 : own->block.rows.length;
    return ORIEL_OK;
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    reader *input = self;
    void *own = &input->own;
    *event = SOURCE_END;
    while (!input->has_ended) {
        ORI_TRY(input->has_rows_after_header ? ORIEL_OK
                                             : parse_in_hand(input, own, event, rows, err));
        if (*event != SOURCE_END) {
            break;
        }
        ORI_TRY(cut_for_hand(input, &own, event, &(size_t){0}, err));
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
    return ori_trail_descriptor(((reader *)self)->blocks.input);
}

source ori_reader_in_order(reader *input)
{
    static const block_source in_blocks = {cut_for_hand, parse_in_hand, drop_hands};
    return (source){input->name,
                    input,
                    next_rows,
                    descriptor_of,
                    &in_blocks,
                    input->keeps_bookmarks ? ori_reader_replay(input) : (replay){0},
                    .is_endless = input->is_endless};
}

source ori_reader_source(reader *input)
{
    return input->reversed != NULL ? ori_reversal_source(input->reversed)
                                   : ori_reader_in_order(input);
}

bool ori_reader_has_seen(const reader *input, size_t request)
{
    bool has_seen =
        input->has_skipped_rows || (input->were_seen != NULL && input->were_seen[request]);
    for (const hand *one = &input->own; one != NULL; one = one->next) {
        has_seen |= one->parser != NULL && ori_block_parser_has_seen(one->parser, request);
    }
    return has_seen;
}

bool ori_reader_has_dates(const reader *input)
{
    return input->learnt != NULL && ori_conventions_have_dates(input->learnt);
}

int64_t ori_reader_line_count(const reader *input)
{
    return input->blocks.lines_before;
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
