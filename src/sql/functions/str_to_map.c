/* STR_TO_MAP, whose separators are regular expressions. */
#include "io/java_map.h"
#include "sql/functions/composite.h"
#include "sql/functions/regex_matcher.h"

/* For the separator between entries, and for the one within each. */
typedef matcher matcher_pair[2];

/* Each key, then its value. */
typedef ORI_ARRAY(oriel_value) entry_list;

static void release_matchers(void *state)
{
    matcher *pair = state;
    ori_matcher_release(&pair[0]);
    ori_matcher_release(&pair[1]);
}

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
    oriel_value key = oriel_text_value(pair.bytes, pair.length);
    oriel_value value = {0};
    if (match.type != ORIEL_NULL) {
        key.text = ori_text_between(pair.bytes, match.text.bytes);
        const size_t skipped = key.text.length + match.text.length;
        value = oriel_text_value(pair.bytes + skipped, pair.length - skipped);
    }
    return ori_pool_push(call->texts, entries, key) && ori_pool_push(call->texts, entries, value)
               ? ORIEL_OK
               : ori_fail_nomem(call->err);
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
    ORI_TRY(split_entries(call, &entries));
    memory *mem = &call->texts->mem;
    const size_t expected = entries.count / 2;
    size_t count = expected;
    if (count > 1 && !(ori_merge_equal_keys(mem, entries.items, &count) &&
                       ori_order_as_sized_map(mem, expected, entries.items, count))) {
        return ori_fail_nomem(call->err);
    }
    return ori_call_pack(call, entries.items, 2 * count, result);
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

/* clang-format off */
const function ori_str_to_map_functions[] = {
    {"str_to_map", 1, 3, {ORIEL_TEXT}, TYPE_ANY, str_to_map_row, .dialects = FLINK_ONLY,
     .settle = settle_str_to_map, .state_size = sizeof(matcher_pair), .release = release_matchers,
     .can_run_away = true},
    {0},
};
/* clang-format on */
