/* The functions that take regular expressions. As in Flink, most give NULL for an invalid one. */
#include <stdlib.h>

#include "sql/expression/typing.h"
#include "sql/functions/regex_matcher.h"
#include "sql/functions/regex_syntax.h"

/* Each function has room for two, which STR_TO_MAP needs. */
typedef matcher matcher_pair[2];

static void release_matchers(void *state)
{
    matcher *pair = state;
    ori_matcher_release(&pair[0]);
    ori_matcher_release(&pair[1]);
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

/* ---- STR_TO_MAP ---- */

typedef struct map_entry {
    oriel_text key;
    oriel_value value;
    size_t order;
    uint32_t bucket;
} map_entry;

typedef ORI_ARRAY(map_entry) entry_list;

/* The next match that Java's split heeds, which an empty one at the very start is not. */
static oriel_status find_separator(matcher *regex, const row_call *call, oriel_value *match)
{
    bool is_found;
    do {
        ORI_TRY(ori_matcher_find(regex, call, &is_found));
        *match = is_found ? ori_matcher_group(regex, 0) : (oriel_value){0};
    } while (is_found && match->text.bytes + match->text.length == regex->subject.bytes);
    return ORIEL_OK;
}

static oriel_status add_entry(const row_call *call, oriel_text pair, entry_list *entries)
{
    matcher *within = (matcher *)call->state + 1;
    oriel_value match;
    ori_matcher_start(within, pair);
    ORI_TRY(find_separator(within, call, &match));
    map_entry entry = {pair, .order = entries->count};
    if (match.type != ORIEL_NULL) {
        entry.key = ori_text_between(pair.bytes, match.text.bytes);
        const size_t skipped = entry.key.length + match.text.length;
        entry.value = oriel_text_value(pair.bytes + skipped, pair.length - skipped);
    }
    return ori_array_push(&call->texts->mem, entries, entry) ? ORIEL_OK : ori_fail_nomem(call->err);
}

static oriel_status split_entries(const row_call *call, entry_list *entries)
{
    matcher *between = call->state;
    const oriel_text text = call->arguments[0].text;
    ori_matcher_start(between, text);
    size_t kept = 0; /* Java drops the empty pieces at the end */
    for (const char *start = text.bytes; start != NULL;) {
        oriel_value match;
        ORI_TRY(find_separator(between, call, &match));
        const bool is_last = match.type == ORIEL_NULL;
        const oriel_text pair =
            ori_text_between(start, is_last ? text.bytes + text.length : match.text.bytes);
        ORI_TRY(add_entry(call, pair, entries));
        kept = pair.length > 0 ? entries->count : kept;
        start = is_last ? NULL : match.text.bytes + match.text.length;
    }
    entries->count = kept;
    return ORIEL_OK;
}

static uint32_t java_hash(oriel_text text)
{
    uint32_t hash = 0;
    for (size_t offset = 0; offset < text.length;) {
        uint32_t code = ori_take_code_point(text, &offset);
        if (code > 0xffff) {
            hash = 31 * hash + 0xd800 + ((code - 0x10000) >> 10);
            code = 0xdc00 + (code & 0x3ff);
        }
        hash = 31 * hash + code;
    }
    return hash ^ hash >> 16;
}

static int compare_places(const void *first, const void *second)
{
    const map_entry *a = first;
    const map_entry *b = second;
    return a->bucket != b->bucket ? (a->bucket < b->bucket ? -1 : 1)
                                  : (a->order > b->order) - (a->order < b->order);
}

static int compare_keys(const void *first, const void *second)
{
    const int order =
        ori_text_compare(((const map_entry *)first)->key, ((const map_entry *)second)->key);
    return order != 0 ? order : compare_places(first, second);
}

/* A key keeps its last value. The order is that of Java's HashMap, which MAP_KEYS shows. */
static void arrange_entries(entry_list *entries)
{
    if (entries->count < 2) {
        return;
    }
    map_entry *items = entries->items;
    uint32_t buckets = 4;
    while (buckets / 4 * 3 < entries->count) {
        buckets *= 2;
    }
    qsort(items, entries->count, sizeof *items, compare_keys);
    size_t count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (count > 0 && ori_text_equals(items[i].key, items[count - 1].key)) {
            items[count - 1].value = items[i].value;
        } else {
            items[i].bucket = java_hash(items[i].key) & (buckets - 1);
            items[count++] = items[i];
        }
    }
    entries->count = count;
    qsort(items, count, sizeof *items, compare_places);
}

static oriel_status str_to_map_row(const row_call *call, oriel_value *result)
{
    matcher *pair = call->state;
    for (size_t i = 0; i < 2; i++) {
        ORI_TRY(ori_matcher_compile(&pair[i], call,
                                    call->node->operand_count > 1
                                        ? call->arguments[i + 1].text
                                        : ori_text_of(i == 0 ? "," : "=")));
        if (pair[i].code == NULL) {
            return ori_call_fail(call, "a separator is not a valid regular expression");
        }
    }
    entry_list entries = {0};
    text_builder out = ori_start_text(call, 2 * call->arguments[0].text.length);
    const oriel_status status = split_entries(call, &entries);
    arrange_entries(&entries);
    for (size_t i = 0; status == ORIEL_OK && i < entries.count; i++) {
        const oriel_text key = entries.items[i].key;
        ori_add_element(&out, oriel_text_value(key.bytes, key.length));
        ori_add_element(&out, entries.items[i].value);
    }
    ori_array_free(&call->texts->mem, &entries);
    return status != ORIEL_OK ? status : ori_give_built(&out, result);
}

static oriel_status settle_str_to_map(const typing *context, expression **call)
{
    static const data_field parts[] = {{"", {ORIEL_TEXT, .precision = LONGEST_STRING}},
                                       {"", {ORIEL_TEXT, .precision = LONGEST_STRING}}};
    if ((*call)->operand_count == 2) {
        return ori_fail_at(context->err, (*call)->where,
                           "STR_TO_MAP takes both separators or neither");
    }
    (*call)->type = (data_type){TYPE_MAP, .part_count = 2, .parts = parts};
    return ORIEL_OK;
}

#define MATCHING(settler)                                                            \
    .dialects = FLINK_ONLY, .settle = (settler), .state_size = sizeof(matcher_pair), \
    .release = release_matchers, .can_run_away = true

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
    {"str_to_map", 1, 3, {ORIEL_TEXT}, TYPE_ANY, str_to_map_row, MATCHING(settle_str_to_map)},
    {0},
};
/* clang-format on */
