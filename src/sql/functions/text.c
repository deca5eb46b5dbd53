/* Functions of text. Lengths and positions count UTF-8 characters, and positions start at 1. */
#include <string.h>

#include "base/time_math.h"
#include "sql/expression/function.h"
#include "sql/utf8.h"

enum {
    AT_START = 1,
    AT_END = 2,
};

static oriel_status give(oriel_value *result, oriel_text text)
{
    *result = oriel_text_value(text.bytes, text.length);
    return ORIEL_OK;
}

static oriel_text between(oriel_text text, size_t from, size_t to)
{
    return (oriel_text){text.bytes + from, to - from};
}

static char *append(char *out, oriel_text text)
{
    memcpy(out, text.bytes, text.length);
    return out + text.length;
}

/* The offset `count` characters on, or the end. */
static size_t skip_characters(oriel_text text, size_t offset, int64_t count)
{
    for (; count > 0 && offset < text.length; count--) {
        offset = ori_utf8_next(text, offset);
    }
    return offset;
}

static bool has_at(oriel_text text, size_t offset, oriel_text part)
{
    return part.length <= text.length - offset &&
           memcmp(text.bytes + offset, part.bytes, part.length) == 0;
}

/* The offset of the first `part`, which is not empty, from `offset` on; or the end. */
static size_t find(oriel_text text, size_t offset, oriel_text part)
{
    while (offset < text.length &&
           (text.bytes[offset] != part.bytes[0] || !has_at(text, offset, part))) {
        offset++;
    }
    return offset;
}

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
        out = append(out, call->arguments[i].text);
    }
    return ORIEL_OK;
}

/* Of ASCII letters only. The variant is the first letter of the case that changes. */
static oriel_status change_case_row(const row_call *call, oriel_value *result)
{
    int first = call->node->callee->variant;
    oriel_text text = call->arguments[0].text;
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        out[i] = (char)(byte >= first && byte <= first + ('z' - 'a') ? byte ^ ('a' ^ 'A') : byte);
    }
    return ORIEL_OK;
}

static oriel_status trim_row(const row_call *call, oriel_value *result)
{
    int ends = call->node->callee->variant;
    oriel_text text = call->arguments[0].text;
    size_t from = 0;
    size_t to = text.length;
    while ((ends & AT_START) != 0 && from < to && text.bytes[from] == ' ') {
        from++;
    }
    while ((ends & AT_END) != 0 && from < to && text.bytes[to - 1] == ' ') {
        to--;
    }
    return give(result, between(text, from, to));
}

static oriel_status length_row(const row_call *call, oriel_value *result)
{
    *result = oriel_int64_value((int64_t)ori_utf8_count(call->arguments[0].text));
    return ORIEL_OK;
}

/* As in Flink, position 0 is 1, a negative one counts from the end, and a negative length gives
 * NULL. */
static oriel_status substring_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    int64_t position = call->arguments[1].integer;
    int64_t length = call->node->operand_count > 2 ? call->arguments[2].integer : INT64_MAX;
    if (length < 0) {
        return ORIEL_OK;
    }
    int64_t skipped =
        position < 0 ? (int64_t)ori_utf8_count(text) + position : ori_max(position, 1) - 1;
    size_t from = skipped < 0 ? text.length : skip_characters(text, 0, skipped);
    return give(result, between(text, from, skip_characters(text, from, length)));
}

static oriel_status end_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    int64_t length = ori_max(call->arguments[1].integer, 0);
    if (call->node->callee->variant == AT_START) {
        return give(result, between(text, 0, skip_characters(text, 0, length)));
    }
    size_t from = skip_characters(text, 0, (int64_t)ori_utf8_count(text) - length);
    return give(result, between(text, from, text.length));
}

static oriel_status instr_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    oriel_text part = call->arguments[1].text;
    size_t offset = part.length == 0 ? 0 : find(text, 0, part);
    bool is_found = part.length == 0 || offset < text.length;
    size_t position = is_found ? ori_utf8_count(between(text, 0, offset)) + 1 : 0;
    *result = oriel_int64_value((int64_t)position);
    return ORIEL_OK;
}

static oriel_status replace_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    oriel_text old = call->arguments[1].text;
    oriel_text replacement = call->arguments[2].text;
    if (old.length == 0) {
        return give(result, text);
    }
    size_t length = text.length;
    for (size_t at = 0; (at = find(text, at, old)) < text.length; at += old.length) {
        length = length - old.length + replacement.length;
    }
    char *out = ori_call_new_text(call, length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    size_t from = 0;
    for (size_t at; (at = find(text, from, old)) < text.length; from = at + old.length) {
        out = append(append(out, between(text, from, at)), replacement);
    }
    (void)append(out, between(text, from, text.length));
    return ORIEL_OK;
}

/* The pieces count from 0. One that is not there is NULL. */
static oriel_status split_index_row(const row_call *call, oriel_value *result)
{
    oriel_text text = call->arguments[0].text;
    oriel_text separator = call->arguments[1].text;
    if (separator.length == 0) {
        return ori_call_fail(call, "the separator is empty");
    }
    size_t from = 0;
    for (int64_t left = call->arguments[2].integer; left >= 0 && from <= text.length; left--) {
        size_t to = find(text, from, separator);
        if (left == 0 && text.length > 0) {
            return give(result, between(text, from, to));
        }
        from = to + separator.length;
    }
    return ORIEL_OK;
}

/* Steps over one character of both, if the pattern's, which is not a bare %, matches the text's. */
static bool match_one(oriel_text text, size_t *at, oriel_text pattern, size_t *next,
                      oriel_text escape)
{
    bool is_escaped = escape.length > 0 && has_at(pattern, *next, escape) &&
                      *next + escape.length < pattern.length;
    size_t from = *next + (is_escaped ? escape.length : 0);
    oriel_text wanted = between(pattern, from, ori_utf8_next(pattern, from));
    size_t after = ori_utf8_next(text, *at);
    if ((is_escaped || wanted.bytes[0] != '_') &&
        ori_text_compare(wanted, between(text, *at, after)) != 0) {
        return false;
    }
    *at = after;
    *next = from + wanted.length;
    return true;
}

/* On a mismatch only the latest % takes one more character: whatever an earlier one might have
 * taken, it can take too. So the time is at worst the product of the two lengths. */
static bool is_like(oriel_text text, oriel_text pattern, oriel_text escape)
{
    size_t at = 0;
    size_t next = 0;
    size_t retry_at = 0;
    size_t retry_next = 0; /* just after the latest %, or 0 before any */
    for (;;) {
        if (next < pattern.length && pattern.bytes[next] == '%') {
            retry_next = ++next;
            retry_at = at;
        } else if (at == text.length || (retry_next > 0 && retry_next == pattern.length)) {
            return next == pattern.length;
        } else if (next == pattern.length || !match_one(text, &at, pattern, &next, escape)) {
            if (retry_next == 0) {
                return false;
            }
            at = retry_at = ori_utf8_next(text, retry_at);
            next = retry_next;
        }
    }
}

static oriel_status like_row(const row_call *call, oriel_value *result)
{
    oriel_text escape = {"", 0};
    if (call->node->operand_count > 2) {
        escape = call->arguments[2].text;
        if (ori_utf8_count(escape) != 1 || escape.bytes[0] == '%') {
            return ori_call_fail(call, "ESCAPE takes one character other than %");
        }
    }
    *result = oriel_int64_value(is_like(call->arguments[0].text, call->arguments[1].text, escape));
    return ORIEL_OK;
}

/* clang-format off */
const function ori_text_functions[] = {
    {"||", 2, 2, {ORIEL_TEXT}, ORIEL_TEXT, .row = concat_row},
    {"like", 2, 3, {ORIEL_TEXT}, ORIEL_BOOLEAN, .row = like_row},
    {"concat", 1, ANY_NUMBER_OF, {ORIEL_TEXT}, ORIEL_TEXT, .row = concat_row},
    {"lower", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, change_case_row, .variant = 'A'},
    {"upper", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, change_case_row, .variant = 'a'},
    {"trim", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_START | AT_END},
    {"ltrim", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_START},
    {"rtrim", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, trim_row, .variant = AT_END},
    {"char_length", 1, 1, {ORIEL_TEXT}, ORIEL_INT64, .row = length_row},
    {"length", 1, 1, {ORIEL_TEXT}, ORIEL_INT64, .row = length_row},
    {"substring", 2, 3, {ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, .row = substring_row},
    {"substr", 2, 3, {ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, .row = substring_row},
    {"left", 2, 2, {ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, end_row, .variant = AT_START},
    {"right", 2, 2, {ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, end_row, .variant = AT_END},
    {"instr", 2, 2, {ORIEL_TEXT}, ORIEL_INT64, .row = instr_row},
    {"replace", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, .row = replace_row},
    {"split_index", 3, 3, {ORIEL_TEXT, ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT,
     .row = split_index_row},
    {0},
};
/* clang-format on */
