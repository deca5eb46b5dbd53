/*
 * Makes JSON Lines of an array of objects, or of indented objects one after another. It only finds
 * where each starts and ends; the splitter checks them.
 *
 * An object gets the line on which it starts or, if the one before has taken that, the next. So in
 * an array that is all on one line, lines count objects.
 */
#include "base/error.h"
#include "io/bytes/decoder.h"

enum {
    MOST_BLANKS_AHEAD = 4096
};

typedef struct json_decoder {
    decoder base;
    int64_t lines_owed; /* those read, less those written */
    size_t depth;       /* within the element */
    bool is_in_array;
    bool is_in_element;
    bool is_in_string;
    bool is_escaped;
    bool is_after_blank;
} json_decoder;

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

json_shape ori_json_shape_of(oriel_text start, bool is_all)
{
    const size_t length = ori_min_size(start.length, MOST_BLANKS_AHEAD);
    char opening = '\0';
    for (size_t i = 0; i < length; i++) {
        const char byte = start.bytes[i];
        if (opening == '{' && (byte == '\n' || byte == '\r')) {
            return JSON_ACROSS_LINES;
        }
        if (is_space(byte)) {
            continue;
        }
        if (opening != '\0' || (byte != '[' && byte != '{')) {
            return opening == '[' && (byte == '{' || byte == ']') ? JSON_ACROSS_LINES
                                                                  : JSON_IN_LINES;
        }
        opening = byte;
    }
    return is_all || length == MOST_BLANKS_AHEAD ? JSON_IN_LINES : JSON_SHAPE_UNKNOWN;
}

static void put(transfer *bytes, char byte, size_t consumed)
{
    *bytes->out = byte;
    ori_transfer_advance(bytes, consumed, 1);
}

static void end_line(json_decoder *self, transfer *bytes)
{
    put(bytes, '\n', 0);
    self->lines_owed--;
    self->is_in_element = false;
}

static void step_between_elements(json_decoder *self, transfer *bytes)
{
    const char byte = *bytes->in;
    const bool is_bracket = byte == (self->is_in_array ? ']' : '[');
    if (is_bracket || is_space(byte) || byte == ',') {
        self->is_in_array ^= is_bracket;
        self->lines_owed += byte == '\n';
        ori_transfer_advance(bytes, 1, 0);
    } else if (self->lines_owed > 0) {
        end_line(self, bytes);
    } else {
        self->is_in_element = true;
    }
}

/* Copies up to a line feed, or to the end of the string. */
static void copy_string(json_decoder *self, transfer *bytes)
{
    const size_t most = ori_min_size(bytes->in_left, bytes->out_left - 1);
    const char *in = bytes->in;
    char *out = bytes->out;
    bool is_escaped = self->is_escaped;
    bool is_closed = false;
    size_t length = 0;
    for (; length < most && !is_closed && in[length] != '\n'; length++) {
        out[length] = in[length];
        is_closed = in[length] == '"' && !is_escaped;
        is_escaped = in[length] == '\\' && !is_escaped;
    }
    self->is_escaped = is_escaped;
    self->is_in_string = !is_closed;
    ori_transfer_advance(bytes, length, length);
}

static void step_in_element(json_decoder *self, transfer *bytes)
{
    const char byte = *bytes->in;
    const bool is_blank = is_space(byte);
    /* An element that is no object or array has no end of its own. */
    if (self->depth == 0 && (byte == ',' || byte == '\n' || (byte == ']' && self->is_in_array))) {
        end_line(self, bytes);
    } else if (is_blank && self->is_after_blank) {
        ori_transfer_advance(bytes, 1, 0);
    } else {
        put(bytes, is_blank ? ' ' : byte, 1);
    }
    self->lines_owed += byte == '\n' && self->is_in_element;
    self->is_after_blank = is_blank;
    self->is_in_string = byte == '"';
    self->depth += byte == '{' || byte == '[';
    if ((byte == '}' || byte == ']') && self->depth > 0 && --self->depth == 0) {
        end_line(self, bytes);
    }
}

static oriel_status decode(decoder *base, transfer *given, oriel_error *err)
{
    json_decoder self = *(json_decoder *)base;
    transfer bytes = *given;
    bool is_broken = false;
    while (bytes.in_left > 0 && bytes.out_left >= 2 && !is_broken) {
        if (!self.is_in_element) {
            step_between_elements(&self, &bytes);
        } else if (!self.is_in_string) {
            step_in_element(&self, &bytes);
        } else if (!(is_broken = *bytes.in == '\n')) {
            copy_string(&self, &bytes);
        }
    }
    *(json_decoder *)base = self;
    *given = bytes;
    return is_broken ? ori_fail(err, ORIEL_ERR_IO,
                                "a string in this JSON object is not closed on its line")
                     : ORIEL_OK;
}

static oriel_status finish(decoder *base, transfer *bytes, oriel_error *err)
{
    (void)bytes;
    const json_decoder *self = (json_decoder *)base;
    return self->is_in_array || self->depth > 0
               ? ori_fail(err, ORIEL_ERR_IO, "the input is truncated: it ends inside %s",
                          self->depth > 0 ? "a JSON object" : "the JSON array")
               : ORIEL_OK;
}

static void free_decoder(decoder *self, memory *mem)
{
    ori_free(mem, self, sizeof(json_decoder));
}

oriel_status ori_json_lines_decoder_new(memory *mem, decoder **out, oriel_error *err)
{
    json_decoder *self = ori_alloc(mem, sizeof *self);
    if (self == NULL) {
        return ori_memory_fail(mem, err);
    }
    *self = (json_decoder){.base = {decode, finish, .free = free_decoder}};
    *out = &self->base;
    return ORIEL_OK;
}
