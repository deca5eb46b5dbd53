#include "io/kafka/read/framing.h"

#include "base/error.h"
#include "io/read/flink/csv_syntax.h"

void ori_framer_clear(framer *self)
{
    self->bytes.count = self->owners.count = 0;
}

static oriel_status end_row(framer *self, size_t line_count, uint16_t owner, oriel_error *err)
{
    bool has_memory = ori_array_push(self->mem, &self->bytes, '\n');
    for (size_t i = 0; has_memory && i < line_count; i++) {
        has_memory = ori_array_push(self->mem, &self->owners, owner);
    }
    return has_memory ? ORIEL_OK : ori_memory_fail(self->mem, err);
}

static oriel_status add_row(framer *self, oriel_text row, size_t line_count, uint16_t owner,
                            oriel_error *err)
{
    return ori_append_bytes(self->mem, &self->bytes, row) ? end_row(self, line_count, owner, err)
                                                          : ori_memory_fail(self->mem, err);
}

/* A line feed becomes a space or, in a string, its escape. */
static oriel_status add_json(framer *self, oriel_text message, uint16_t owner, oriel_error *err)
{
    if (!ori_has_mark(message, '\n')) {
        return add_row(self, message, 1, owner, err);
    }
    if (!ori_array_reserve(self->mem, &self->bytes, self->bytes.count + 2 * message.length)) {
        return ori_memory_fail(self->mem, err);
    }
    char *out = self->bytes.items + self->bytes.count;
    bool is_in_string = false;
    bool is_escaped = false;
    for (size_t i = 0; i < message.length; i++) {
        const char byte = message.bytes[i];
        if (byte != '\n') {
            *out++ = byte;
        } else {
            out = ori_put_text(out, ori_text_of(is_in_string && !is_escaped ? "\\n" : " "));
        }
        is_in_string ^= byte == '"' && !is_escaped;
        is_escaped = is_in_string && byte == '\\' && !is_escaped;
    }
    self->bytes.count = (size_t)(out - self->bytes.items);
    return end_row(self, 1, owner, err);
}

static oriel_text without_line_ends(oriel_text text)
{
    while (text.length > 0 &&
           (text.bytes[text.length - 1] == '\n' || text.bytes[text.length - 1] == '\r')) {
        text.length--;
    }
    return text;
}

static oriel_status add_csv(framer *self, oriel_text message, uint16_t owner, oriel_error *err)
{
    const oriel_text row = without_line_ends(message);
    const size_t start = self->bytes.count;
    if (!ori_has_mark(row, '"') && !ori_has_mark(row, '\n')) {
        return add_row(self, row, 1, owner, err);
    }
    /* It is scanned where it has padding. */
    if (!ori_array_reserve(self->mem, &self->bytes, start + row.length + SCAN_PADDING)) {
        return ori_memory_fail(self->mem, err);
    }
    const oriel_text copy = {memcpy(self->bytes.items + start, row.bytes, row.length), row.length};
    scan_state state = {.delimiter = self->format->delimiter, .has_quoting = true};
    const row_survey survey = ori_scanner(ori_instruction_set())->survey(&state, copy);
    if (survey.whole_length > 0 || state.is_in_quotes) {
        return ori_fail_row(err, 0, "the message %s: %s",
                            survey.whole_length > 0 ? "has more than one row"
                                                    : "ends within quotes",
                            ori_quote(message).text);
    }
    self->bytes.count += row.length;
    return end_row(self, 1 + survey.line_feeds, owner, err);
}

/* Flink reads the first row, after any comments, and no further. */
static oriel_status add_flink_csv(framer *self, oriel_text message, uint16_t owner,
                                  oriel_error *err)
{
    const csv_dialect *dialect = &self->format->flink->dialect;
    if (message.length == 0) {
        return ori_fail_row(err, 0, "the message is empty");
    }
    if (!dialect->allows_comments && !ori_has_mark(message, dialect->quote) &&
        !ori_has_mark(message, dialect->escape) && !ori_has_mark(message, '\n') &&
        !ori_has_mark(message, '\r')) {
        return add_row(self, message, 1, owner, err);
    }
    const char *start = message.bytes;
    const char *end = message.bytes + message.length;
    csv_cursor cursor = {0};
    for (const char *at = start; at <= end; at++) {
        csv_role role = ori_csv_step(dialect, &cursor, at < end ? *at : '\n');
        role = cursor.is_after_return ? ori_csv_step(dialect, &cursor, '\n') : role;
        if (role == CSV_ROW_END) {
            const oriel_text row = ori_text_between(start, at);
            self->tail_count += without_line_ends(ori_text_between(at, end)).length > 0;
            return add_row(self, row, 1 + ori_count_line_feeds(row), owner, err);
        }
        start = role == CSV_NO_ROW ? at + 1 : start;
    }
    return ori_fail_row(err, 0, "the message %s: %s",
                        start > end ? "has no row" : "ends within quotes or after an escape",
                        ori_quote(message).text);
}

bool ori_is_void(const framer *self, oriel_text message)
{
    const flink_format *flink = self->format->flink;
    return message.bytes == NULL || (message.length == 0 && (flink == NULL || flink->is_json));
}

oriel_status ori_framer_add(framer *self, oriel_text message, uint16_t owner, oriel_error *err)
{
    const flink_format *flink = self->format->flink;
    if (ori_is_void(self, message)) {
        return ORIEL_OK;
    }
    if (flink != NULL ? flink->is_json : self->format->format == INPUT_JSONL) {
        return add_json(self, message, owner, err);
    }
    return (flink != NULL ? add_flink_csv : add_csv)(self, message, owner, err);
}

oriel_status ori_framer_block(framer *self, row_block *out, oriel_error *err)
{
    byte_array *bytes = &self->bytes;
    if (!ori_array_reserve(self->mem, bytes, bytes->count + BLOCK_PADDING)) {
        return ori_memory_fail(self->mem, err);
    }
    memset(bytes->items + bytes->count, 0, BLOCK_PADDING);
    *out = (row_block){{bytes->items, bytes->count}, .first_line = 1};
    return ORIEL_OK;
}

void ori_framer_free(framer *self)
{
    ori_array_free(self->mem, &self->bytes);
    ori_array_free(self->mem, &self->owners);
}
