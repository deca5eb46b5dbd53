#include "sql/functions/text_values.h"

#include "io/packed.h"

enum {
    LONGEST_BUILT_MIB = 64,
    LONGEST_BUILT = LONGEST_BUILT_MIB << 20,
};

size_t ori_text_find(oriel_text text, size_t offset, oriel_text part)
{
    for (; offset + part.length <= text.length; offset++) {
        const char *first =
            memchr(text.bytes + offset, part.bytes[0], text.length - part.length - offset + 1);
        if (first == NULL) {
            break;
        }
        offset = (size_t)(first - text.bytes);
        if (part.length == 1 || ori_text_has_at(text, offset, part)) {
            return offset;
        }
    }
    return text.length;
}

uint32_t ori_take_code_point(oriel_text text, size_t *offset)
{
    uint32_t code = (unsigned char)text.bytes[*offset];
    const size_t length =
        code < 0x80 ? 1 : ori_decode_utf8(text.bytes + *offset, text.length - *offset, &code);
    *offset += length == 0 ? 1 : length;
    return length == 0 ? 0xfffd : code;
}

size_t ori_utf16_length(oriel_text text)
{
    size_t length = 0;
    for (size_t offset = 0; offset < text.length;) {
        length += ori_take_code_point(text, &offset) > 0xffff ? 2 : 1;
    }
    return length;
}

oriel_status ori_give_copy(const row_call *call, oriel_text text, oriel_value *result)
{
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    (void)ori_put_text(out, text);
    return ORIEL_OK;
}

/* The old block stays in the chunk's arena, which at worst doubles what the result takes. */
static void grow(text_builder *out, size_t needed)
{
    const row_call *call = out->call;
    if (needed > LONGEST_BUILT) {
        out->status = ori_fail_row(call->err, call->row, "%s: the result is longer than %d MiB",
                                   ori_quote(call->node->where.text).text, LONGEST_BUILT_MIB);
        return;
    }
    const size_t capacity = ori_min_size(ori_max_size(needed, 2 * out->capacity), LONGEST_BUILT);
    char *bytes = ori_arena_alloc(&call->texts->blocks, &call->texts->mem, capacity);
    if (bytes == NULL) {
        out->status = ori_fail_nomem(call->err);
        return;
    }
    (void)ori_put_text(bytes, ori_built_text(out));
    out->bytes = bytes;
    out->capacity = capacity;
}

text_builder ori_start_text(const row_call *call, size_t likely_length)
{
    text_builder out = {.call = call};
    grow(&out, ori_min_size(likely_length + 16, LONGEST_BUILT));
    return out;
}

void ori_add_text(text_builder *out, oriel_text text)
{
    if (out->status == ORIEL_OK && text.length > out->capacity - out->length) {
        grow(out, out->length + text.length);
    }
    if (out->status == ORIEL_OK) {
        (void)ori_put_text(out->bytes + out->length, text);
        out->length += text.length;
    }
}

void ori_add_string(text_builder *out, const char *string)
{
    ori_add_text(out, ori_text_of(string));
}

void ori_add_byte(text_builder *out, char byte)
{
    ori_add_text(out, (oriel_text){&byte, 1});
}

void ori_add_code_point(text_builder *out, uint32_t code)
{
    char bytes[4];
    ori_add_text(out, ori_text_between(bytes, ori_utf8_put(bytes, code)));
}

void ori_add_element(text_builder *out, oriel_value element)
{
    char head[PACKED_NUMBER];
    if (element.type == ORIEL_NULL) {
        ori_add_text(out, ori_text_between(head, ori_pack(head, &element)));
        return;
    }
    ori_add_text(out, ori_text_between(head, ori_pack_text_head(head, element.text.length)));
    ori_add_text(out, element.text);
}

oriel_status ori_settle_varchar(const typing *context, expression **call)
{
    (void)context;
    (*call)->type = (data_type){ORIEL_TEXT, .precision = (*call)->operands[0]->type.precision};
    return ORIEL_OK;
}

oriel_status ori_settle_string_array(const typing *context, expression **call)
{
    static const data_field element = {"", {ORIEL_TEXT, .precision = LONGEST_STRING}};
    (void)context;
    (*call)->type = (data_type){TYPE_ARRAY, .part_count = 1, .parts = &element};
    return ORIEL_OK;
}
