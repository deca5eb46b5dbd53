#include "io/read/cutter.h"

#include <poll.h>

#include "base/clock.h"
#include "base/error.h"

enum {
    READ_SIZE = 64 * 1024,
    USUAL_CAPACITY = READ_SIZE + 4096, /* so that the rest of a row does not double the storage */
    LONGEST_ROW = LONGEST_ROW_MIB * 1024 * 1024,
};

/* Every quote after the opening one is doubled, so that one starts the last run of odd length. */
static size_t find_opening_quote(const char *text, size_t length)
{
    size_t run = 0;
    for (; length > 0 && (text[length - 1] == '"' || run % 2 == 0); length--) {
        run = text[length - 1] == '"' ? run + 1 : 0;
    }
    return length;
}

static void blame_opening_quote(cutter *self)
{
    const char *text = self->pending.items;
    oriel_text before = {text, find_opening_quote(text, self->surveyed)};
    self->lines_before += (int64_t)ori_count_line_feeds(before);
}

static oriel_status fail_long_row(cutter *self, oriel_error *err)
{
    if (!self->state.is_in_quotes) {
        return ori_fail(err, ORIEL_ERR_IO, "the row is longer than the limit of %d MiB%s",
                        LONGEST_ROW_MIB,
                        self->cursor.phase == IN_QUOTES ? ": a quote is unclosed" : "");
    }
    blame_opening_quote(self);
    return ori_fail(err, ORIEL_ERR_IO,
                    "unclosed quote: it opens on this line and is still open after %d MiB, the "
                    "limit for a row",
                    LONGEST_ROW_MIB);
}

static bool make_room_to_read(memory *mem, byte_array *bytes, size_t kept)
{
    size_t wanted = ori_max_size(USUAL_CAPACITY, kept + READ_SIZE + BLOCK_PADDING);
    return ori_array_reserve(mem, bytes, wanted);
}

static void forget_survey(cutter *self)
{
    self->surveyed = self->surveyed_line_feeds = 0;
    self->cursor = (csv_cursor){0};
    self->state =
        (scan_state){.delimiter = self->state.delimiter, .has_quoting = self->state.has_quoting};
}

/* Moves the first `length` pending bytes into the block. */
static oriel_status cut(cutter *self, size_t length, row_block *out, oriel_error *err)
{
    oriel_text rest = {self->pending.items + length, self->pending.count - length};
    byte_array spare = out->storage;
    if (!make_room_to_read(self->mem, &spare, rest.length)) {
        return ori_memory_fail(self->mem, err);
    }
    memcpy(spare.items, rest.bytes, rest.length);
    spare.count = rest.length;
    memset(self->pending.items + length, 0, BLOCK_PADDING);
    *out = (row_block){
        {self->pending.items, length}, self->lines_before + 1, .storage = self->pending};

    /* The rest is surveyed again, from the start of its row. */
    size_t quoted_line_feeds =
        ori_count_line_feeds((oriel_text){spare.items, self->surveyed - length});
    self->lines_before += (int64_t)(self->surveyed_line_feeds - quoted_line_feeds);
    self->pending = spare;
    self->offset += (int64_t)length;
    forget_survey(self);
    return ORIEL_OK;
}

/* Returns the length of the whole rows. It stops at the limit, so that whether a row passes does
 * not depend on how much was read with it. */
static size_t survey_pending(cutter *self)
{
    size_t from = self->surveyed;
    self->surveyed = ori_min_size(self->pending.count, LONGEST_ROW);
    if (from == self->surveyed) {
        return 0;
    }
    if (self->dialect != NULL) {
        row_survey survey =
            ori_csv_survey(self->dialect, &self->cursor, self->pending.items, from, self->surveyed);
        self->surveyed_line_feeds += survey.line_feeds;
        return survey.whole_length;
    }
    oriel_text fresh = {self->pending.items + from, self->surveyed - from};
    row_survey survey = ori_scanner(ori_instruction_set())->survey(&self->state, fresh);
    self->surveyed_line_feeds += survey.line_feeds;
    return survey.whole_length > 0 ? from + survey.whole_length : 0;
}

/* Adds bytes to the pending ones. A last row that has no line feed gets one. */
static oriel_status read_more(cutter *self, arrival *got, oriel_error *err)
{
    byte_array *pending = &self->pending;
    if (!make_room_to_read(self->mem, pending, pending->count)) {
        return ori_memory_fail(self->mem, err);
    }
    char *end = pending->items + pending->count;
    ORI_TRY(ori_trail_read(self->input, end, READ_SIZE, got, err));
    if (self->expects_line_end && got->length > 0 && *end != '\n' && *end != '\r') {
        return ori_fail(err, ORIEL_ERR_IO,
                        "its last line was taken for a row before it had been written in full");
    }
    if (got->is_broken_off && !self->expects_line_end) {
        pending->count = 0;
        forget_survey(self);
    }
    self->expects_line_end &= got->length == 0 && !got->is_end;
    if (got->is_end && self->state.is_in_quotes) {
        blame_opening_quote(self);
        return ori_fail(err, ORIEL_ERR_IO,
                        "unclosed quote: it opens on this line and the input ends inside it");
    }
    if (got->is_end && pending->count > 0) {
        *end = '\n';
        *got = (arrival){.length = 1};
        self->has_added_line_feed = true;
        /* In a dialect an unclosed quote makes a bad row, which its splitter finds. */
        self->cursor = (csv_cursor){0};
    }
    pending->count += got->length;
    return ORIEL_OK;
}

oriel_status ori_cutter_next(cutter *self, source_event *event, row_block *out, oriel_error *err)
{
    for (;;) {
        size_t whole_length = survey_pending(self);
        if (whole_length > 0) {
            *event = SOURCE_ROWS;
            return cut(self, whole_length, out, err);
        }
        if (self->surveyed == LONGEST_ROW) {
            return fail_long_row(self, err);
        }
        arrival got = {0};
        ORI_TRY(read_more(self, &got, err));
        if (got.length == 0) {
            *event = got.is_end ? SOURCE_END : SOURCE_PENDING;
            return ORIEL_OK;
        }
    }
}

static bool append_rows(memory *mem, row_block *to, oriel_text rows)
{
    const size_t start = (size_t)(to->rows.bytes - to->storage.items);
    const size_t end = start + to->rows.length;
    if (!ori_array_reserve(mem, &to->storage, end + rows.length + BLOCK_PADDING)) {
        return false;
    }
    memcpy(to->storage.items + end, rows.bytes, rows.length + BLOCK_PADDING);
    to->rows = (oriel_text){to->storage.items + start, to->rows.length + rows.length};
    return true;
}

oriel_status ori_cutter_extend(cutter *self, row_block *last, int *patience_ms, source_event *event,
                               oriel_error *err)
{
    row_block next = {0};
    oriel_status status;
    while ((status = ori_cutter_next(self, event, &next, err)) == ORIEL_OK &&
           *event == SOURCE_PENDING && *patience_ms > 0) {
        const int64_t began_ms = ori_steady_ms();
        (void)poll(&(struct pollfd){ori_trail_descriptor(self->input), .events = POLLIN}, 1,
                   *patience_ms);
        *patience_ms -= (int)(ori_steady_ms() - began_ms);
    }
    if (status == ORIEL_OK && *event == SOURCE_ROWS && next.rows.length > 0 &&
        !append_rows(self->mem, last, next.rows)) {
        status = ori_memory_fail(self->mem, err);
    }
    ori_array_free(self->mem, &next.storage);
    return status;
}

bool ori_cutter_read_ahead(cutter *self)
{
    byte_array *pending = &self->pending;
    arrival got = {0};
    oriel_error ignored;
    if (self->expects_line_end || !make_room_to_read(self->mem, pending, pending->count) ||
        ori_trail_read(self->input, pending->items + pending->count, READ_SIZE, &got, &ignored) !=
            ORIEL_OK) {
        return false;
    }
    pending->count += got.length;
    return !got.is_end;
}

void ori_cutter_start_at(cutter *self, size_t length, char delimiter)
{
    byte_array *pending = &self->pending;
    if (length > 0) {
        self->lines_before += (int64_t)ori_count_line_feeds((oriel_text){pending->items, length});
        self->offset += (int64_t)length;
        pending->count -= length;
        memmove(pending->items, pending->items + length, pending->count);
    }
    self->state.delimiter = delimiter;
    forget_survey(self);
}

block_place ori_cutter_place(const cutter *self, const row_block *last)
{
    return (block_place){self->offset - (int64_t)last->rows.length,
                         last->rows.length > 0 ? last->first_line - 1 : self->lines_before,
                         ori_trail_place(self->input),
                         .lacks_line_feed = self->has_added_line_feed};
}

oriel_status ori_cutter_return(cutter *self, const block_place *to, oriel_error *err)
{
    if (to->start < 0 || to->start > to->read.length) {
        return ori_fail(err, ORIEL_ERR_IO, "the checkpoint's place is not one in a file");
    }
    const place_request wanted = {to->read, .kept = &self->pending,
                                  .kept_length = to->read.length - to->start};
    ORI_TRY(ori_trail_return(self->input, &wanted, err));
    if (!make_room_to_read(self->mem, &self->pending, self->pending.count)) {
        return ori_memory_fail(self->mem, err);
    }
    forget_survey(self);
    self->offset = to->start;
    self->lines_before = to->lines_before;
    self->has_added_line_feed = false;
    self->expects_line_end = to->lacks_line_feed;
    if (!to->lacks_line_feed) {
        return ORIEL_OK;
    }
    /* So that a row that has grown is refused now, if it can be. */
    arrival got;
    (void)survey_pending(self);
    return read_more(self, &got, err);
}

bool ori_cutter_move_on(cutter *self, bool restarts_lines)
{
    if (!ori_trail_move_on(self->input)) {
        return false;
    }
    self->offset = 0;
    self->lines_before = restarts_lines ? 0 : self->lines_before;
    self->has_added_line_feed = false;
    return true;
}

void ori_cutter_free(cutter *self)
{
    ori_array_free(self->mem, &self->pending);
}
