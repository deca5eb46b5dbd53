#include "sql/expression/function.h"

#include <string.h>
#include <strings.h>

#include "io/number.h"
#include "io/scaled.h"
#include "sql/expression/loose/coercion.h"

static const function *const tables[] = {
    ori_arithmetic_functions,   ori_collection_functions,       ori_comparison_functions,
    ori_constructor_functions,  ori_json_build_functions,       ori_json_query_functions,
    ori_logic_functions,        ori_loose_arithmetic_functions, ori_math_functions,
    ori_membership_functions,   ori_random_functions,           ori_regex_functions,
    ori_rounding_functions,     ori_str_to_map_functions,       ori_text_functions,
    ori_text_case_functions,    ori_text_code_functions,        ori_text_like_functions,
    ori_text_printf_functions,  ori_text_url_functions,         ori_time_arithmetic_functions,
    ori_time_clock_functions,   ori_time_conversion_functions,  ori_time_field_functions,
    ori_time_overlap_functions,
};

static bool is_in_dialect(const function *entry, bool is_flink)
{
    return entry->dialects != (is_flink ? LOOSE_ONLY : FLINK_ONLY);
}

const function *ori_function_find(const char *name, bool is_flink)
{
    for (size_t i = 0; i < ORI_COUNT(tables); i++) {
        for (const function *entry = tables[i]; entry->name != NULL; entry++) {
            if (strcasecmp(entry->name, name) == 0 && is_in_dialect(entry, is_flink)) {
                return entry;
            }
        }
    }
    return NULL;
}

void ori_function_offer_names(speller *guess, bool is_flink)
{
    for (size_t i = 0; i < ORI_COUNT(tables); i++) {
        for (const function *entry = tables[i]; entry->name != NULL; entry++) {
            if (strpbrk(entry->name, " +-*/%|<=>") == NULL && is_in_dialect(entry, is_flink)) {
                ori_speller_offer(guess, entry->name);
            }
        }
    }
}

oriel_status ori_function_check_count(const char *name, size_t count, size_t least, size_t most,
                                      place where, oriel_error *err)
{
    if (count >= least && (count <= most || most == ANY_NUMBER_OF)) {
        return ORIEL_OK;
    }
    size_t bound = count < least ? least : most;
    return ori_fail_at(err, where, "%s takes %s%zu argument%s, not %zu",
                       ori_quote_string(name).text,
                       least == most   ? ""
                       : count < least ? "at least "
                                       : "at most ",
                       bound, bound == 1 ? "" : "s", count);
}

oriel_type ori_parameter_of(const expression *call, size_t operand)
{
    if (call->kind == EXPRESSION_CASE) {
        return ori_is_branch(call, operand) ? TYPE_COMMON : ORIEL_BOOLEAN;
    }
    size_t listed = ori_min_size(operand, LISTED_PARAMETERS - 1);
    while (listed > 0 && call->callee->parameters[listed] == ORIEL_NULL) {
        listed--;
    }
    return call->callee->parameters[listed];
}

quoted ori_quote_value(const oriel_value *value)
{
    quoted shown = {"NULL"};
    if (value->type == ORIEL_INT64) {
        *ori_print_integer(shown.text, value->integer) = '\0';
    } else if (value->type == ORIEL_DOUBLE) {
        *ori_print_double(shown.text, value->real) = '\0';
    } else if (value->type == ORIEL_TEXT) {
        shown = ori_quote(value->text);
    }
    return shown;
}

static quoted quote_argument(const row_call *call, size_t index)
{
    const data_type type = call->node->operands[index]->type;
    const oriel_value *value = &call->arguments[index];
    quoted shown = {""};
    if (value->type != ORIEL_NULL && type.kind == TYPE_DECIMAL) {
        *ori_print_scaled(shown.text, ori_unscaled(value), type.scale) = '\0';
    } else if (value->type != ORIEL_NULL && ori_is_composite(type)) {
        shown = type.kind == TYPE_ROW   ? (quoted){"a ROW"}
                : type.kind == TYPE_MAP ? (quoted){"a MAP"}
                                        : (quoted){"an ARRAY"};
    } else {
        shown = ori_quote_value(value);
    }
    return shown;
}

oriel_status ori_call_fail(const row_call *call, const char *cause)
{
    if (call->node->operand_count == 0) {
        return ori_fail_row(call->err, call->row, "%s: %s", ori_quote(call->node->where.text).text,
                            cause);
    }
    bool has_two = call->node->operand_count > 1;
    return ori_fail_row(call->err, call->row, "%s: %s, with %s%s%s",
                        ori_quote(call->node->where.text).text, cause, quote_argument(call, 0).text,
                        has_two ? " and " : "", has_two ? quote_argument(call, 1).text : "");
}

oriel_status ori_call_overflow(const row_call *call)
{
    return ori_call_fail(call, "the result overflows a 64-bit integer");
}

char *ori_call_new_text(const row_call *call, size_t length, oriel_value *result)
{
    char *bytes = ori_arena_alloc(&call->texts->blocks, &call->texts->mem, length);
    *result = oriel_text_value(bytes, length);
    return bytes;
}

bool ori_vector_has_only_numbers(const vector *column, size_t count)
{
    bool has_text = column->storage == ORIEL_TEXT;
    for (size_t i = 0; column->storage == TYPE_ANY && i < count; i++) {
        has_text |= column->values[i].type == ORIEL_TEXT;
    }
    return !has_text;
}

const double *ori_vector_reals(const vector *numbers, size_t count, double *room)
{
    if (numbers->storage == ORIEL_DOUBLE) {
        return numbers->reals;
    }
    if (numbers->storage == ORIEL_INT64) {
        for (size_t i = 0; i < count; i++) {
            room[i] = (double)numbers->integers[i];
        }
        return room;
    }
    for (size_t i = 0; i < count; i++) {
        const oriel_value *number = &numbers->values[i];
        room[i] = number->type == ORIEL_NULL ? 0 : ori_value_real(number);
    }
    return room;
}

oriel_status ori_check_plain_call(const char *name, const syntax *call, oriel_error *err)
{
    const char *clause = call->has_star         ? "*"
                         : call->is_distinct    ? "DISTINCT"
                         : call->filter != NULL ? "FILTER"
                         : call->over != NULL   ? "OVER"
                                                : NULL;
    return clause == NULL ? ORIEL_OK
                          : ori_fail_at(err, call->where, "%s is no aggregate, so it takes no %s",
                                        ori_quote_string(name).text, clause);
}
