/* What a reader keeps in a checkpoint, and how it goes back there. */
#include "base/error.h"
#include "io/read/reader_state.h"

/* The header's line. For our own formats, before it come the delimiter, whether there were titles,
 * and the conventions. Without memory it is empty, and a job cannot resume from it. */
static oriel_text preface_of(void *self)
{
    reader *input = self;
    if (input->learnt == NULL) {
        return input->header.line;
    }
    byte_array *out = &input->preface;
    const char layout[] = {input->options.delimiter, input->header.title_lines > 0};
    out->count = 0;
    const bool is_made = ori_append_bytes(&input->mem, out, (oriel_text){layout, sizeof layout}) &&
                         ori_conventions_save(input->learnt, &input->mem, out) &&
                         ori_append_bytes(&input->mem, out, input->header.line);
    return (oriel_text){out->items, is_made ? out->count : 0};
}

/* Leaves the header's line. */
static bool restore_conventions(reader *input, oriel_text *preface)
{
    if (preface->length < 2) {
        return false;
    }
    ori_reader_use_delimiter(input, preface->bytes[0]);
    input->header.title_lines = preface->bytes[1] != 0;
    *preface = (oriel_text){preface->bytes + 2, preface->length - 2};
    return ori_conventions_restore(input->learnt, preface);
}

static oriel_status restore_header(reader *input, oriel_text line, oriel_error *err)
{
    char *text = ori_arena_zeroed(&input->store, &input->mem, line.length + 1 + BLOCK_PADDING);
    if (text == NULL) {
        return ori_memory_fail(&input->mem, err);
    }
    *ori_put_text(text, line) = '\n';
    ori_block_parser_free(input->own.parser);
    input->own.parser = NULL;
    return ori_reader_take_header(input, &(row_block){.rows = {text, line.length + 1}}, err);
}

/* The bookmark is that of the last block with rows, so no row may come after that block. */
static oriel_status check_end(reader *input, const block_place *last, oriel_error *err)
{
    source_event event = SOURCE_END;
    bool has_grown = ori_trail_place(input->blocks.input).length > last->read.length;
    if (last->read.length > last->start) {
        ORI_TRY(ori_cutter_next(&input->blocks, &event, &input->own.block, err));
        ORI_TRY(event == SOURCE_ROWS ? ori_reader_pass_header(input, &input->own.block, err)
                                     : ORIEL_OK);
        input->own.block.rows.length = 0;
    }
    const source rest = ori_reader_in_order(input);
    while (!has_grown && event != SOURCE_PENDING && !input->has_ended) {
        chunk rows = {0};
        ORI_TRY(rest.next(input, &event, &rows, err));
        has_grown = event == SOURCE_BAD_ROW || (event == SOURCE_ROWS && rows.row_count > 0);
    }
    rest.blocks->drop_hands(input);
    return has_grown ? ori_fail(err, ORIEL_ERR_IO,
                                "it has grown since it was read to its end (--follow is for a file "
                                "that is still written)")
                     : ORIEL_OK;
}

static oriel_status go_back(reader *input, resumption how, const source_place *taken,
                            oriel_error *err)
{
    if (how == RESUME_NEW) {
        return ori_fail(err, ORIEL_ERR_IO, "it was not among the job's inputs");
    }
    const block_place at = ori_block_place_of(taken->mark);
    /* Until something of it has been read, a file that is no log speaks for itself. */
    const bool is_known = at.read.length > 0 || at.read.is_in_log;
    oriel_text header = taken->preface;
    if (is_known && input->learnt != NULL && !restore_conventions(input, &header)) {
        return ori_fail(err, ORIEL_ERR_IO, "the checkpoint does not say how it was read");
    }
    if (input->expects_header && header.length > 0 &&
        (input->learnt != NULL ? is_known : at.is_past_header || at.read.is_in_log)) {
        ORI_TRY(restore_header(input, header, err));
    }
    if (at.is_past_header && !input->has_header && input->options.flink == NULL) {
        return ori_fail(err, ORIEL_ERR_IO, "the checkpoint lacks its header");
    }
    ORI_TRY(ori_cutter_return(&input->blocks, &at, err));
    ori_reader_expect_new_file(input);
    input->seeks_header &= !input->has_header || at.read.length == 0;
    input->is_past_header = at.is_past_header;
    input->has_started = true;
    input->has_skipped_rows = taken->rows > 0;
    input->has_rows_after_header = false;
    input->own.block.rows.length = 0;
    return how == RESUME_ENDED ? check_end(input, &at, err) : ORIEL_OK;
}

static oriel_status resume(void *self, resumption how, source_place *taken, oriel_error *err)
{
    reader *input = self;
    oriel_error cause;
    const oriel_status status = go_back(input, how, taken, &cause);
    if (status == ORIEL_OK) {
        return ORIEL_OK;
    }
    return ori_fail(err, status, "cannot resume reading %s: %s%s",
                    ori_quote_string(input->name).text, cause.message,
                    status == ORIEL_ERR_IO ? "; to start over, remove the checkpoint folder" : "");
}

replay ori_reader_replay(reader *input)
{
    return (replay){input, input->start, resume, .preface = preface_of};
}
