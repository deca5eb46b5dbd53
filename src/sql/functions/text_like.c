/* LIKE. */
#include "sql/expression/typing.h"
#include "sql/functions/text_values.h"

typedef struct like_pattern {
    oriel_text text;
    oriel_text escape;  /* empty if there is none */
    bool keeps_to_line; /* _ matches no line break, as in Flink */
} like_pattern;

static bool is_line_break(oriel_text character)
{
    size_t offset = 0;
    const uint32_t code = ori_take_code_point(character, &offset);
    return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

static bool is_escape_at(const like_pattern *pattern, size_t offset)
{
    return pattern->escape.length > 0 && ori_text_has_at(pattern->text, offset, pattern->escape);
}

/* Steps over one character of both, if the pattern's, which is not a bare %, matches the text's. */
static bool match_one(oriel_text text, size_t *at, const like_pattern *pattern, size_t *next)
{
    const bool is_escaped =
        is_escape_at(pattern, *next) && *next + pattern->escape.length < pattern->text.length;
    const size_t from = *next + (is_escaped ? pattern->escape.length : 0);
    const oriel_text wanted = ori_character_at(pattern->text, from);
    const oriel_text found = ori_character_at(text, *at);
    if (is_escaped || wanted.bytes[0] != '_' ? !ori_text_equals(wanted, found)
                                             : pattern->keeps_to_line && is_line_break(found)) {
        return false;
    }
    *at += found.length;
    *next = from + wanted.length;
    return true;
}

/* On a mismatch only the latest % takes one more character: whatever an earlier one might have
 * taken, it can take too. So the time is at worst the product of the two lengths. */
static bool is_like(oriel_text text, const like_pattern *pattern)
{
    const size_t end = pattern->text.length;
    size_t at = 0;
    size_t next = 0;
    size_t retry_at = 0;
    size_t retry_next = 0; /* just after the latest %, or 0 before any */
    for (;;) {
        if (next < end && pattern->text.bytes[next] == '%') {
            retry_next = ++next;
            retry_at = at;
        } else if (at == text.length || (retry_next > 0 && retry_next == end)) {
            return next == end;
        } else if (next == end || !match_one(text, &at, pattern, &next)) {
            if (retry_next == 0) {
                return false;
            }
            at = retry_at = ori_utf8_next(text, retry_at);
            next = retry_next;
        }
    }
}

static bool has_stray_escape(const like_pattern *pattern)
{
    for (size_t offset = 0; offset < pattern->text.length; offset++) {
        if (!is_escape_at(pattern, offset)) {
            continue;
        }
        offset += pattern->escape.length;
        if (offset == pattern->text.length ||
            !(ori_is_among(pattern->text.bytes[offset], "%_") || is_escape_at(pattern, offset))) {
            return true;
        }
    }
    return false;
}

/* Only % is special in it, and Flink then gives a backslash no meaning. */
static bool is_plain(const expression *call)
{
    const oriel_value *pattern = ori_constant_value(call->operands[1]);
    return call->operand_count == 2 && pattern != NULL && pattern->type == ORIEL_TEXT &&
           memchr(pattern->text.bytes, '_', pattern->text.length) == NULL;
}

static oriel_status like_row(const row_call *call, oriel_value *result)
{
    const bool is_flink = call->node->callee->dialects == FLINK_ONLY;
    like_pattern pattern = {call->arguments[1].text, {"", 0}, is_flink};
    if (call->node->operand_count > 2) {
        pattern.escape = call->arguments[2].text;
        if (ori_utf8_count(pattern.escape) != 1 || pattern.escape.bytes[0] == '%') {
            return ori_call_fail(call, "ESCAPE takes one character other than %");
        }
    } else if (is_flink && !is_plain(call->node)) {
        pattern.escape = ori_text_of("\\");
    }
    if (is_flink && has_stray_escape(&pattern)) {
        return ori_call_fail(call, "the escape character can only stand before %, _ or itself");
    }
    return ori_give_integer(result, is_like(call->arguments[0].text, &pattern));
}

/* `middle` is the pieces between the first % and the last, each with a % after it. */
static bool has_pieces(oriel_text text, oriel_text middle)
{
    size_t offset = 0;
    for (size_t from = 0, to; from < middle.length; from = to + 1) {
        for (to = from; middle.bytes[to] != '%';) {
            to++;
        }
        if (to > from) {
            offset = ori_text_find(text, offset, ori_text_slice(middle, from, to)) + (to - from);
            if (offset > text.length) {
                return false;
            }
        }
    }
    return true;
}

static bool like_batch(const batch_call *call, vector *result)
{
    if (!is_plain(call->node) || call->arguments[0].storage != ORIEL_TEXT) {
        return false;
    }
    const oriel_text pattern = call->node->operands[1]->values[0].text;
    const oriel_text head = {pattern.bytes, ori_text_find(pattern, 0, ori_text_of("%"))};
    const bool is_exact = head.length == pattern.length;
    size_t tail_start = pattern.length;
    while (!is_exact && pattern.bytes[tail_start - 1] != '%') {
        tail_start--;
    }
    const oriel_text tail = ori_text_slice(pattern, tail_start, pattern.length);
    const oriel_text middle = ori_text_slice(pattern, head.length + !is_exact, tail_start);
    for (size_t i = 0; i < call->row_count; i++) {
        const oriel_text text = call->arguments[0].texts[i];
        call->room->integers[i] =
            (is_exact ? text.length == head.length : text.length >= head.length + tail.length) &&
            (head.length == 0 || ori_text_has_at(text, 0, head)) &&
            (tail.length == 0 || ori_text_ends_with(text, tail)) &&
            has_pieces(ori_text_slice(text, head.length, text.length - tail.length), middle);
    }
    result->storage = ORIEL_INT64;
    return true;
}

const function ori_text_like_functions[] = {
    {"like", 2, 3, {ORIEL_TEXT}, ORIEL_BOOLEAN, like_row, .dialects = LOOSE_ONLY},
    {"like", 2, 3, {ORIEL_TEXT}, ORIEL_BOOLEAN, like_row, like_batch, .dialects = FLINK_ONLY},
    {0},
};
