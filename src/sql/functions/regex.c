/* The functions that take regular expressions. As in Flink, most give NULL for an invalid one. */
#include "sql/expression/typing.h"
#include "sql/functions/regex_matcher.h"
#include "sql/functions/regex_syntax.h"

static void release_matcher(void *state)
{
    ori_matcher_release(state);
}

/* Refuses a constant pattern that oriel lacks the means for, before any row is read. */
static oriel_status settle_pattern(const typing *context, expression **call)
{
    const expression *operand = (*call)->operands[1];
    if (ori_constant_value(operand) == NULL) {
        return ORIEL_OK;
    }
    oriel_error cause;
    matcher trial = {0};
    const row_call check = {*call, .texts = context->store, .err = &cause};
    const oriel_status status = ori_matcher_compile(&trial, &check, operand->values[0].text);
    ori_matcher_release(&trial);
    return status == ORIEL_OK ? ORIEL_OK
           : status == ORIEL_ERR_NOMEM
               ? ori_fail_nomem(context->err)
               : ori_fail_at(context->err, operand->where, "%s", cause.message);
}

/* Looks for the first match in the first argument. The matcher has no code if the pattern is
 * invalid. */
static oriel_status find_first(const row_call *call, oriel_text pattern, bool *is_found)
{
    matcher *regex = call->state;
    *is_found = false;
    ORI_TRY(ori_matcher_compile(regex, call, pattern));
    if (regex->code == NULL) {
        return ORIEL_OK;
    }
    ori_matcher_start(regex, call->arguments[0].text);
    return ori_matcher_find(regex, call, is_found);
}

static oriel_status regexp_row(const row_call *call, oriel_value *result)
{
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    return ori_give_integer(result, is_found && call->arguments[1].text.length > 0);
}

static oriel_status extract_row(const row_call *call, oriel_value *result)
{
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    if (is_found) {
        *result = ori_matcher_group(call->state,
                                    call->node->operand_count > 2 ? call->arguments[2].integer : 0);
    }
    return ORIEL_OK;
}

static oriel_status instr_row(const row_call *call, oriel_value *result)
{
    const matcher *regex = call->state;
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    if (!is_found) {
        return regex->code == NULL ? ORIEL_OK : ori_give_integer(result, 0);
    }
    const oriel_text before =
        ori_text_between(regex->subject.bytes, ori_matcher_group(regex, 0).text.bytes);
    return ori_give_integer(result, (int64_t)ori_utf16_length(before) + 1);
}

static oriel_status count_row(const row_call *call, oriel_value *result)
{
    matcher *regex = call->state;
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    int64_t count = 0;
    for (; is_found; count++) {
        ORI_TRY(ori_matcher_find(regex, call, &is_found));
    }
    return regex->code == NULL ? ORIEL_OK : ori_give_integer(result, count);
}

static oriel_status extract_all_row(const row_call *call, oriel_value *result)
{
    matcher *regex = call->state;
    const int64_t group = call->node->operand_count > 2 ? call->arguments[2].integer : 1;
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    if (regex->code == NULL || group < 0 || group > ori_matcher_group_count(regex)) {
        return ORIEL_OK;
    }
    text_builder out = ori_start_text(call, regex->subject.length);
    while (is_found) {
        ori_add_element(&out, ori_matcher_group(regex, group));
        ORI_TRY(ori_matcher_find(regex, call, &is_found));
    }
    return ori_give_built(&out, result);
}

static oriel_status settle_extract_all(const typing *context, expression **call)
{
    ORI_TRY(ori_settle_string_array(context, call));
    return settle_pattern(context, call);
}

/* As in Flink, the replacement stands for itself: $1 names no group. */
static oriel_status replace_row(const row_call *call, oriel_value *result)
{
    matcher *regex = call->state;
    const oriel_text text = call->arguments[0].text;
    bool is_found;
    ORI_TRY(find_first(call, call->arguments[1].text, &is_found));
    if (!is_found) {
        return regex->code == NULL ? ORIEL_OK : ori_give_text(result, text);
    }
    text_builder out = ori_start_text(call, text.length);
    const char *copied = text.bytes;
    while (is_found) {
        const oriel_text match = ori_matcher_group(regex, 0).text;
        ori_add_text(&out, ori_text_between(copied, match.bytes));
        ori_add_text(&out, call->arguments[2].text);
        copied = match.bytes + match.length;
        ORI_TRY(ori_matcher_find(regex, call, &is_found));
    }
    ori_add_text(&out, ori_text_between(copied, text.bytes + text.length));
    return ori_give_built(&out, result);
}

static oriel_status similar_row(const row_call *call, oriel_value *result)
{
    const bool has_escape = call->node->operand_count > 2;
    const oriel_text escape = has_escape ? call->arguments[2].text : ori_text_of("");
    if (has_escape && ori_utf8_count(escape) != 1) {
        return ori_call_fail(call, "ESCAPE takes one character");
    }
    text_builder pattern = ori_start_text(call, 2 * call->arguments[1].text.length);
    const bool is_valid = ori_rewrite_similar(call->arguments[1].text, escape, &pattern);
    ORI_TRY(pattern.status);
    bool is_found = false;
    ORI_TRY(is_valid ? find_first(call, ori_built_text(&pattern), &is_found) : ORIEL_OK);
    if (!is_valid || ((const matcher *)call->state)->code == NULL) {
        return ori_call_fail(call, "the pattern is not valid");
    }
    return ori_give_integer(result, is_found);
}

/* ---- IS_ALPHA, IS_DIGIT and IS_DECIMAL, which are never NULL ---- */

enum {
    LETTERS,
    DIGITS,
    JAVA_NUMBER,
};

static oriel_status is_of_kind_row(const row_call *call, oriel_value *result)
{
    static const char *const patterns[] = {
        [LETTERS] = "\\A\\p{L}+\\z",
        [DIGITS] = "\\A\\p{Nd}+\\z",
        [JAVA_NUMBER] = "\\A[+-]?\\p{Nd}{1,18}\\z|"
                        "\\A[\\x00- ]*[+-]?(?:NaN|Infinity|(?:"
                        "(?:\\d++\\.?\\d*+|\\.\\d+)(?:[eE][+-]?\\d+)?|"
                        "0[xX](?:\\p{XDigit}++\\.?\\p{XDigit}*+|\\.\\p{XDigit}+)[pP][+-]?\\d+"
                        ")[fFdD]?)[\\x00- ]*\\z",
    };
    const int kind = call->node->callee->variant;
    const data_type type = call->node->operands[0]->type;
    /* As in Flink, a number is judged by its type, even if it is NULL. */
    bool is_found = (kind != LETTERS && ori_integer_bits(type) != 0) ||
                    (kind == JAVA_NUMBER && ori_is_real(type));
    if (ori_is_string(type) && call->arguments[0].type != ORIEL_NULL) {
        ORI_TRY(find_first(call, ori_text_of(patterns[kind]), &is_found));
    }
    return ori_give_integer(result, is_found);
}

static oriel_status settle_is_of_kind(const typing *context, expression **call)
{
    expression **operand = &(*call)->operands[0];
    return ori_is_numeric((*operand)->type) ? ORIEL_OK
                                            : ori_typed_match(context, operand, ORIEL_TEXT);
}

#define MATCHING(settler)                                                       \
    .dialects = FLINK_ONLY, .settle = (settler), .state_size = sizeof(matcher), \
    .release = release_matcher, .can_run_away = true

/* clang-format off */
const function ori_regex_functions[] = {
    {"regexp", 2, 2, {ORIEL_TEXT}, ORIEL_BOOLEAN, regexp_row, MATCHING(settle_pattern)},
    {"regexp_extract", 2, 3, {ORIEL_TEXT, ORIEL_TEXT, ORIEL_INT64}, ORIEL_TEXT, extract_row,
     MATCHING(settle_pattern)},
    {"regexp_substr", 2, 2, {ORIEL_TEXT}, ORIEL_TEXT, extract_row, MATCHING(settle_pattern)},
    {"regexp_instr", 2, 2, {ORIEL_TEXT}, TYPE_INT, instr_row, MATCHING(settle_pattern)},
    {"regexp_count", 2, 2, {ORIEL_TEXT}, TYPE_INT, count_row, MATCHING(settle_pattern)},
    {"regexp_extract_all", 2, 3, {ORIEL_TEXT, ORIEL_TEXT, ORIEL_INT64}, TYPE_ANY, extract_all_row,
     MATCHING(settle_extract_all)},
    {"regexp_replace", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, replace_row, MATCHING(settle_pattern)},
    {"similar to", 2, 3, {ORIEL_TEXT}, ORIEL_BOOLEAN, similar_row, MATCHING(NULL)},
    {"is_alpha", 1, 1, {TYPE_ANY}, ORIEL_BOOLEAN, is_of_kind_row, .sees_nulls = true,
     .variant = LETTERS, MATCHING(settle_is_of_kind)},
    {"is_digit", 1, 1, {TYPE_ANY}, ORIEL_BOOLEAN, is_of_kind_row, .sees_nulls = true,
     .variant = DIGITS, MATCHING(settle_is_of_kind)},
    {"is_decimal", 1, 1, {TYPE_ANY}, ORIEL_BOOLEAN, is_of_kind_row, .sees_nulls = true,
     .variant = JAVA_NUMBER, MATCHING(settle_is_of_kind)},
    {0},
};
/* clang-format on */
