/* Joining, cutting and searching text. Positions start at 1, and count characters. */
#include "base/time_math.h"
#include "sql/expression/typing.h"
#include "sql/functions/text_values.h"

enum {
    AT_START = 1,
    AT_END = 2,
    LONGEST_FILLED = 1 << 20,
};

/* The offset `count` characters on, or the end. */
static size_t skip_characters(oriel_text text, size_t offset, int64_t count)
{
    for (; count > 0 && offset < text.length; count--) {
        offset = ori_utf8_next(text, offset);
    }
    return offset;
}

static int64_t integer_or(const row_call *call, size_t index, int64_t otherwise)
{
    return call->node->operand_count > index ? call->arguments[index].integer : otherwise;
}

/* ---- Joining ---- */

static oriel_status concat_row(const row_call *call, oriel_value *result)
{
    size_t length = 0;
    for (size_t i = 0; i < call->node->operand_count; i++) {
        length += call->arguments[i].text.length;
    }
    char *out = ori_call_new_text(call, length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < call->node->operand_count; i++) {
        out = ori_put_text(out, call->arguments[i].text);
    }
    return ORIEL_OK;
}

static oriel_status settle_overlay(const typing *context, expression **call)
{
    (void)context;
    const int64_t length =
        (int64_t)(*call)->operands[0]->type.precision + (*call)->operands[1]->type.precision;
    (*call)->type.precision = (int32_t)ori_min(length, LONGEST_STRING);
    return ORIEL_OK;
}

static oriel_status settle_concatenation(const typing *context, expression **call)
{
    expression *node = *call;
    if (node->operands[0]->type.kind == TYPE_CHAR && node->operands[1]->type.kind == TYPE_CHAR) {
        node->type.kind = TYPE_CHAR;
    }
    return settle_overlay(context, call);
}

static oriel_status concat_ws_row(const row_call *call, oriel_value *result)
{
    if (call->arguments[0].type == ORIEL_NULL) {
        return ORIEL_OK;
    }
    text_builder out = ori_start_text(call, 32);
    oriel_text separator = {"", 0};
    for (size_t i = 1; i < call->node->operand_count; i++) {
        if (call->arguments[i].type != ORIEL_NULL) {
            ori_add_text(&out, separator);
            ori_add_text(&out, call->arguments[i].text);
            separator = call->arguments[0].text;
        }
    }
    return ori_give_built(&out, result);
}

static oriel_status elt_row(const row_call *call, oriel_value *result)
{
    const oriel_value index = call->arguments[0];
    if (index.type != ORIEL_NULL && index.integer >= 1 &&
        index.integer < (int64_t)call->node->operand_count) {
        *result = call->arguments[index.integer];
    }
    return ORIEL_OK;
}

static oriel_status settle_elt(const typing *context, expression **call)
{
    ORI_TRY(ori_typed_match(context, &(*call)->operands[1], ORIEL_TEXT));
    (*call)->type = (*call)->operands[1]->type;
    return ORIEL_OK;
}

static oriel_status repeat_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const size_t count = text.length == 0 ? 0 : (size_t)ori_max(call->arguments[1].integer, 0);
    if (count > 1 && count > LONGEST_FILLED / text.length) {
        return ori_call_fail(call, "the result would be longer than 1 MiB");
    }
    text_builder out = ori_start_text(call, count * text.length);
    for (size_t i = 0; i < count; i++) {
        ori_add_text(&out, text);
    }
    return ori_give_built(&out, result);
}

/* Adds a range as Java counts it. Half of a character beyond U+FFFF comes out as ?. */
static void add_utf16_range(text_builder *out, oriel_text text, int64_t from, int64_t to)
{
    size_t offset = 0;
    for (int64_t unit = 0; unit < to && offset < text.length;) {
        const size_t start = offset;
        const int64_t next = unit + (ori_take_code_point(text, &offset) > 0xffff ? 2 : 1);
        if (next > from) {
            const bool is_whole = unit >= from && next <= to;
            ori_add_text(out, is_whole ? ori_text_slice(text, start, offset) : ori_text_of("?"));
        }
        unit = next;
    }
}

static oriel_status pad_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const int64_t length = call->arguments[1].integer;
    const oriel_text padding = call->arguments[2].text;
    if (length < 0 || padding.length == 0) {
        return ORIEL_OK;
    }
    const int64_t missing = length - (int64_t)ori_utf16_length(text);
    if (missing > LONGEST_FILLED) {
        return ori_call_fail(call, "the padding would be longer than 1,048,576 characters");
    }
    const bool pads_start = call->node->callee->variant == AT_START;
    const int64_t step = (int64_t)ori_utf16_length(padding);
    text_builder out = ori_start_text(call, text.length + (size_t)ori_max(missing, 0));
    add_utf16_range(&out, text, 0, pads_start ? 0 : length);
    for (int64_t left = missing; left > 0; left -= step) {
        add_utf16_range(&out, padding, 0, left);
    }
    add_utf16_range(&out, text, 0, pads_start ? length : 0);
    return ori_give_built(&out, result);
}

/* As in Flink, the rest of the text is lost if the length is not positive. */
static oriel_status overlay_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const oriel_text insert = call->arguments[1].text;
    const int64_t start = call->arguments[2].integer;
    const int64_t length =
        ori_wrap_integer(integer_or(call, 3, (int64_t)ori_utf16_length(insert)), 32);
    if (start <= 0 || start > (int64_t)ori_utf16_length(text)) {
        return ori_give_text(result, text);
    }
    text_builder out = ori_start_text(call, text.length + insert.length);
    add_utf16_range(&out, text, 0, start - 1);
    ori_add_text(&out, insert);
    add_utf16_range(&out, text, start - 1 + length, length > 0 ? INT64_MAX : 0);
    return ori_give_built(&out, result);
}

/* ---- Cutting ---- */

static bool has_character(oriel_text set, oriel_text character)
{
    return ori_text_find(set, 0, character) < set.length;
}

static size_t start_of_last(oriel_text text, size_t from, size_t to)
{
    do {
        to--;
    } while (to > from && ori_utf8_continues(text.bytes[to]));
    return to;
}

static oriel_status trim_row(const row_call *call, oriel_value *result)
{
    const int ends = call->node->callee->variant;
    const oriel_text text = call->arguments[0].text;
    const oriel_text set =
        call->node->operand_count > 1 ? call->arguments[1].text : ori_text_of(" ");
    size_t from = 0;
    size_t to = text.length;
    while ((ends & AT_START) != 0 && from < to &&
           has_character(set, ori_character_at(text, from))) {
        from = ori_utf8_next(text, from);
    }
    while ((ends & AT_END) != 0 && from < to &&
           has_character(set, ori_text_slice(text, start_of_last(text, from, to), to))) {
        to = start_of_last(text, from, to);
    }
    return ori_give_text(result, ori_text_slice(text, from, to));
}

/* As in Flink, position 0 is 1, a negative one counts from the end, and a negative length gives
 * NULL. */
static oriel_status substring_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    int64_t position = call->arguments[1].integer;
    int64_t length = integer_or(call, 2, INT64_MAX);
    if (length < 0) {
        return ORIEL_OK;
    }
    int64_t skipped =
        position < 0 ? (int64_t)ori_utf8_count(text) + position : ori_max(position, 1) - 1;
    size_t from = skipped < 0 ? text.length : skip_characters(text, 0, skipped);
    return ori_give_text(result, ori_text_slice(text, from, skip_characters(text, from, length)));
}

static oriel_status end_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    int64_t length = ori_max(call->arguments[1].integer, 0);
    if (call->node->callee->variant == AT_START) {
        return ori_give_text(result, ori_text_slice(text, 0, skip_characters(text, 0, length)));
    }
    size_t from = skip_characters(text, 0, (int64_t)ori_utf8_count(text) - length);
    return ori_give_text(result, ori_text_slice(text, from, text.length));
}

static size_t find_white_space(oriel_text text, size_t offset)
{
    while (offset < text.length && !ori_is_among(text.bytes[offset], " \t\n\v\f\r")) {
        offset++;
    }
    return offset;
}

/* The pieces count from 0, and one that is not there is NULL. In Flink's dialect the separator may
 * be the code of a character, and an empty one stands for any white space. */
static oriel_status split_index_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    oriel_value separator = call->arguments[1];
    if (separator.type == ORIEL_INT64) {
        if (separator.integer < 1 || separator.integer > 255) {
            return ORIEL_OK;
        }
        text_builder character = ori_start_text(call, 0);
        ori_add_code_point(&character, (uint32_t)separator.integer);
        ORI_TRY(ori_give_built(&character, &separator));
    }
    const size_t width = separator.text.length;
    if (width == 0 && call->node->callee->dialects == LOOSE_ONLY) {
        return ori_call_fail(call, "the separator is empty");
    }
    size_t from = 0;
    for (int64_t left = call->arguments[2].integer; left >= 0 && from <= text.length; left--) {
        const size_t to =
            width == 0 ? find_white_space(text, from) : ori_text_find(text, from, separator.text);
        if (left == 0 && text.length > 0) {
            return ori_give_text(result, ori_text_slice(text, from, to));
        }
        from = to + ori_max_size(width, 1);
    }
    return ORIEL_OK;
}

static oriel_status settle_split_index(const typing *context, expression **call)
{
    expression **separator = &(*call)->operands[1];
    return ori_typed_match(context, separator,
                           ori_integer_bits((*separator)->type) != 0 ? TYPE_INT : ORIEL_TEXT);
}

static oriel_status split_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const oriel_text separator = call->arguments[1].text;
    text_builder out = ori_start_text(call, 2 * text.length);
    for (size_t from = 0; text.length > 0 && from < text.length + (separator.length > 0);) {
        const size_t to = separator.length == 0 ? ori_utf8_next(text, from)
                                                : ori_text_find(text, from, separator);
        ori_add_element(&out, oriel_text_value(text.bytes + from, to - from));
        from = to + separator.length;
    }
    return ori_give_built(&out, result);
}

/* ---- Searching ---- */

static oriel_status length_row(const row_call *call, oriel_value *result)
{
    return ori_give_integer(result, (int64_t)ori_utf8_count(call->arguments[0].text));
}

static oriel_status has_end_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const oriel_text part = call->arguments[1].text;
    return ori_give_integer(result, call->node->callee->variant == AT_START
                                        ? ori_text_has_at(text, 0, part)
                                        : ori_text_ends_with(text, part));
}

/* Of the `nth` part from the position `start` on, or 0. An empty part is always at 1. */
static int64_t position_after(oriel_text text, oriel_text part, int64_t start, int64_t nth)
{
    if (part.length == 0) {
        return 1;
    }
    size_t offset = ori_text_find(text, skip_characters(text, 0, start - 1), part);
    for (; nth > 1 && offset < text.length; nth--) {
        offset = ori_text_find(text, offset + 1, part);
    }
    return offset < text.length ? (int64_t)ori_utf8_count(ori_text_slice(text, 0, offset)) + 1 : 0;
}

/* The same backwards, for a part that ends at least `skipped` characters before the end. */
static int64_t position_before(oriel_text text, oriel_text part, int64_t skipped, int64_t nth)
{
    const int64_t count = (int64_t)ori_utf8_count(text);
    if (part.length == 0) {
        return count + 1;
    }
    for (size_t end = skip_characters(text, 0, count - skipped); end >= part.length; end--) {
        if (ori_text_has_at(text, end - part.length, part) && --nth == 0) {
            return (int64_t)ori_utf8_count(ori_text_slice(text, 0, end - part.length)) + 1;
        }
    }
    return 0;
}

static oriel_status locate_row(const row_call *call, oriel_value *result)
{
    return ori_give_integer(result, position_after(call->arguments[1].text, call->arguments[0].text,
                                                   integer_or(call, 2, 1), 1));
}

static oriel_status instr_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const oriel_text part = call->arguments[1].text;
    const int64_t start = integer_or(call, 2, 1);
    const int64_t nth = integer_or(call, 3, 1);
    if (nth <= 0) {
        return ori_call_fail(call, "appearances count from 1");
    }
    return ori_give_integer(result, start > 0   ? position_after(text, part, start, nth)
                                    : start < 0 ? position_before(text, part, -(start + 1), nth)
                                                : 0);
}

/* ---- Replacing ---- */

/* In Flink's dialect, the empty text is found before and after every character. */
static oriel_status replace_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const oriel_text old = call->arguments[1].text;
    const oriel_text replacement = call->arguments[2].text;
    if (old.length == 0 && call->node->callee->dialects == LOOSE_ONLY) {
        return ori_give_text(result, text);
    }
    text_builder out = ori_start_text(call, text.length);
    if (old.length == 0) {
        ori_add_text(&out, replacement);
    }
    for (size_t from = 0; from < text.length;) {
        const size_t to =
            old.length == 0 ? ori_utf8_next(text, from) : ori_text_find(text, from, old);
        ori_add_text(&out, ori_text_slice(text, from, to));
        if (to < text.length || old.length == 0) {
            ori_add_text(&out, replacement);
        }
        from = to + old.length;
    }
    return ori_give_built(&out, result);
}

/* A NULL in the place of either set is an empty one. */
static oriel_status translate_row(const row_call *call, oriel_value *result)
{
    if (call->arguments[0].type == ORIEL_NULL || call->arguments[1].type == ORIEL_NULL) {
        *result = call->arguments[0];
        return ORIEL_OK;
    }
    const oriel_text text = call->arguments[0].text;
    const oriel_text old = call->arguments[1].text;
    const oriel_text new =
        call->arguments[2].type == ORIEL_NULL ? ori_text_of("") : call->arguments[2].text;
    text_builder out = ori_start_text(call, text.length);
    for (size_t offset = 0; offset < text.length; offset = ori_utf8_next(text, offset)) {
        const oriel_text character = ori_character_at(text, offset);
        const int64_t position = position_after(old, character, 1, 1);
        const size_t from = skip_characters(new, 0, position - 1);
        ori_add_text(&out, position == 0
                               ? character
                               : ori_text_slice(new, from, skip_characters(new, from, 1)));
    }
    return ori_give_built(&out, result);
}

static oriel_status reverse_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t offset = 0; offset < text.length;) {
        const oriel_text character = ori_character_at(text, offset);
        offset += character.length;
        (void)ori_put_text(out + text.length - offset, character);
    }
    return ORIEL_OK;
}

/* clang-format off */
const function ori_text_functions[] = {
    {"||", 2, 2, {ORIEL_TEXT}, ORIEL_TEXT, concat_row, .settle = settle_concatenation},
    {"concat", 1, ANY_NUMBER_OF, {ORIEL_TEXT}, ORIEL_TEXT, .row = concat_row},
    {"concat_ws", 1, ANY_NUMBER_OF, {ORIEL_TEXT}, ORIEL_TEXT, concat_ws_row, .sees_nulls = true,
     .dialects = FLINK_ONLY},
    {"elt", 2, ANY_NUMBER_OF, {ORIEL_INT64, TYPE_COMMON}, TYPE_COMMON, elt_row, .sees_nulls = true,
     .dialects = FLINK_ONLY, .settle = settle_elt},
    {"repeat", 2, 2, {ORIEL_TEXT, TYPE_INT}, ORIEL_TEXT, repeat_row, .dialects = FLINK_ONLY},
    {"lpad", 3, 3, {ORIEL_TEXT, TYPE_INT, ORIEL_TEXT}, ORIEL_TEXT, pad_row, .variant = AT_START,
     .dialects = FLINK_ONLY},
    {"rpad", 3, 3, {ORIEL_TEXT, TYPE_INT, ORIEL_TEXT}, ORIEL_TEXT, pad_row, .variant = AT_END,
     .dialects = FLINK_ONLY},
    {"overlay", 3, 4, {ORIEL_TEXT, ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, overlay_row,
     .dialects = FLINK_ONLY, .settle = settle_overlay},

    {"trim", 1, 2, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_START | AT_END,
     .settle = ori_settle_varchar},
    {"ltrim", 1, 2, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_START,
     .settle = ori_settle_varchar},
    {"rtrim", 1, 2, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_END,
     .settle = ori_settle_varchar},
    {"btrim", 1, 2, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_START | AT_END,
     .dialects = FLINK_ONLY},
    {"substring", 2, 3, {ORIEL_TEXT, TYPE_INT}, ORIEL_TEXT, substring_row,
     .settle = ori_settle_varchar},
    {"substr", 2, 3, {ORIEL_TEXT, TYPE_INT}, ORIEL_TEXT, substring_row,
     .settle = ori_settle_varchar},
    {"left", 2, 2, {ORIEL_TEXT, TYPE_INT}, ORIEL_TEXT, end_row, .variant = AT_START,
     .settle = ori_settle_varchar},
    {"right", 2, 2, {ORIEL_TEXT, TYPE_INT}, ORIEL_TEXT, end_row, .variant = AT_END,
     .settle = ori_settle_varchar},
    {"split_index", 3, 3, {ORIEL_TEXT, ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, split_index_row,
     .dialects = LOOSE_ONLY},
    {"split_index", 3, 3, {ORIEL_TEXT, TYPE_ANY, TYPE_INT}, ORIEL_TEXT, split_index_row,
     .dialects = FLINK_ONLY, .settle = settle_split_index},
    {"split", 2, 2, {ORIEL_TEXT}, TYPE_ANY, split_row, .dialects = FLINK_ONLY,
     .settle = ori_settle_string_array},

    {"char_length", 1, 1, {ORIEL_TEXT}, TYPE_INT, .row = length_row},
    {"character_length", 1, 1, {ORIEL_TEXT}, TYPE_INT, length_row, .dialects = FLINK_ONLY},
    {"length", 1, 1, {ORIEL_TEXT}, ORIEL_INT64, length_row, .dialects = LOOSE_ONLY},
    {"startswith", 2, 2, {ORIEL_TEXT}, ORIEL_BOOLEAN, has_end_row, .variant = AT_START,
     .dialects = FLINK_ONLY},
    {"endswith", 2, 2, {ORIEL_TEXT}, ORIEL_BOOLEAN, has_end_row, .variant = AT_END,
     .dialects = FLINK_ONLY},
    {"locate", 2, 3, {ORIEL_TEXT, ORIEL_TEXT, TYPE_INT}, TYPE_INT, locate_row,
     .dialects = FLINK_ONLY},
    {"instr", 2, 4, {ORIEL_TEXT, ORIEL_TEXT, TYPE_INT}, TYPE_INT, .row = instr_row},

    {"replace", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, replace_row, .dialects = LOOSE_ONLY},
    {"replace", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, replace_row, .dialects = FLINK_ONLY},
    {"translate", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, translate_row, .sees_nulls = true,
     .dialects = FLINK_ONLY},
    {"translate3", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, translate_row, .sees_nulls = true,
     .dialects = FLINK_ONLY},
    {"reverse", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, reverse_row, .dialects = FLINK_ONLY},
    {0},
};
/* clang-format on */
