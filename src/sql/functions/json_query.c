/* The functions that look into JSON. */
#include "io/number.h"
#include "io/time/time_parts.h"
#include "sql/expression/typing.h"
#include "sql/functions/json_values.h"
#include "sql/syntax/json_clauses.h"

#define PLAIN_PATHS_ONLY                                                                         \
    "oriel supports only paths of names and indexes, such as 'lax $.a.b[0]', with no wildcard, " \
    "slice, filter, function or .."

/* ---- Paths ---- */

static const json_node *member_named(const json_node *node, oriel_text name)
{
    const json_node *found = NULL;
    for (node = node != NULL && node->kind == JSON_OBJECT ? node->first : NULL; node != NULL;
         node = node->next) {
        found = ori_text_equals(node->key, name) ? node : found;
    }
    return found;
}

/* A negative index counts from the end. */
static const json_node *element_at(const json_node *node, int64_t index)
{
    const json_node *element = node != NULL && node->kind == JSON_ARRAY ? node->first : NULL;
    const bool is_from_end = index < 0;
    for (node = element; is_from_end && node != NULL; node = node->next) {
        index++;
    }
    for (; element != NULL && index > 0; index--) {
        element = element->next;
    }
    return index == 0 ? element : NULL;
}

static oriel_text take_name(time_cursor *path, const char *ends)
{
    const char *start = path->at;
    while (path->at < path->end && !ori_is_among(*path->at, ends)) {
        path->at++;
    }
    return ori_text_between(start, path->at);
}

/* What follows a "[". */
static bool take_subscript(time_cursor *path, const json_node **node)
{
    ori_skip_blanks(path);
    const char *ends = ori_take_byte(path, '\'') ? "'\\" : ori_take_byte(path, '"') ? "\"\\" : NULL;
    bool is_read;
    if (ends != NULL) {
        *node = member_named(*node, take_name(path, ends));
        is_read = ori_take_byte(path, ends[0]);
    } else {
        const int64_t sign = ori_take_byte(path, '-') ? -1 : 1;
        uint32_t index;
        is_read = ori_take_number(path, 1, 9, &index);
        *node = element_at(*node, sign * index);
    }
    ori_skip_blanks(path);
    return is_read && ori_take_byte(path, ']');
}

static bool take_mode(time_cursor *path, const char *mode)
{
    time_cursor ahead = *path;
    if (!ori_take_letters(&ahead, mode, strlen(mode)) || !ori_take_byte(&ahead, ' ')) {
        return false;
    }
    ori_skip_blanks(&ahead);
    *path = ahead;
    return true;
}

/* Moves *node along the path, to NULL if it leads nowhere. False if the path is not plain. */
static bool follow(oriel_text text, const json_node **node, bool *is_lax)
{
    text = ori_trim_blanks(text);
    time_cursor path = {text.bytes, text.bytes + text.length};
    *is_lax = !take_mode(&path, "strict") && take_mode(&path, "lax");
    bool has_dot = !ori_take_byte(&path, '$'); /* Flink supplies a missing "$." */
    while (has_dot || path.at < path.end) {
        has_dot = has_dot || ori_take_byte(&path, '.');
        if (ori_take_byte(&path, '[')) {
            if (!take_subscript(&path, node)) {
                return false;
            }
        } else {
            const oriel_text name = take_name(&path, ".[*( ");
            if (!has_dot || name.length == 0 || name.bytes[0] == '@') {
                return false;
            }
            *node = member_named(*node, name);
        }
        has_dot = false;
    }
    return true;
}

static oriel_status settle_path(const typing *context, expression **call)
{
    const expression *operand = (*call)->operands[1];
    const json_node *nothing = NULL;
    bool is_lax;
    if (ori_constant_value(operand) != NULL &&
        !follow(operand->values[0].text, &nothing, &is_lax)) {
        return ori_fail_at(context->err, operand->where, PLAIN_PATHS_ONLY);
    }
    return ORIEL_OK;
}

typedef struct finding {
    const json_node *node; /* NULL for a JSON null too */
    size_t clause;         /* the one that applies if it will not do */
} finding;

/* A path with no mode is strict, in which all that would be empty is an error. */
static oriel_status find(const row_call *call, finding *found)
{
    ORI_TRY(ori_json_argument(call, &found->node));
    const bool is_bare_null = found->node != NULL && found->node->kind == JSON_NULL;
    bool is_lax;
    if (!follow(call->arguments[1].text, &found->node, &is_lax)) {
        return ori_call_fail(call, PLAIN_PATHS_ONLY);
    }
    if (found->node != NULL && found->node->kind == JSON_NULL) {
        found->node = NULL;
    }
    found->clause = is_lax && !is_bare_null ? JSON_ON_EMPTY : JSON_ON_ERROR;
    return ORIEL_OK;
}

static oriel_status fall_back(const row_call *call, size_t clause, oriel_value *result)
{
    const bool is_array = call->node->type.kind == TYPE_ARRAY;
    switch (call->arguments[clause].integer) {
    case FALLBACK_NULL:
        return ORIEL_OK;
    case FALLBACK_DEFAULT:
        *result = call->arguments[JSON_DEFAULT_ON_ERROR + clause - JSON_ON_ERROR];
        return ORIEL_OK;
    case FALLBACK_TRUE:
    case FALLBACK_FALSE:
        return ori_give_integer(result, call->arguments[clause].integer == FALLBACK_TRUE);
    case FALLBACK_EMPTY_ARRAY:
        return ori_give_text(result, ori_text_of(is_array ? "" : "[]"));
    case FALLBACK_EMPTY_OBJECT:
        return is_array ? ori_call_fail(call, "an ARRAY cannot be an empty object")
                        : ori_give_text(result, ori_text_of("{}"));
    default:
        return ori_call_fail(call, "the text is no JSON, or has no such value at the path");
    }
}

/* ---- JSON_EXISTS and JSON_VALUE ---- */

static oriel_status exists_row(const row_call *call, oriel_value *result)
{
    finding found;
    ORI_TRY(find(call, &found));
    return found.node == NULL && found.clause == JSON_ON_ERROR
               ? fall_back(call, JSON_ON_ERROR, result)
               : ori_give_integer(result, found.node != NULL);
}

/* A string without its quotes, and anything else as JSON. */
static oriel_status give_as_text(const row_call *call, const json_node *node, oriel_value *result)
{
    if (node->kind == JSON_STRING) {
        return ori_give_copy(call, node->text, result);
    }
    text_builder out = ori_start_text(call, node->text.length);
    ori_add_json(&out, node);
    return ori_give_built(&out, result);
}

/* Flink converts nothing here, not even 1 to a DOUBLE, and ON ERROR does not catch it. */
static oriel_status give_scalar(const row_call *call, const json_node *node, oriel_value *result)
{
    const oriel_type kind = call->node->type.kind;
    if (kind == ORIEL_TEXT) {
        return give_as_text(call, node, result);
    }
    if (kind == ORIEL_BOOLEAN && node->kind == JSON_BOOLEAN) {
        return ori_give_integer(result, node->text.bytes[0] == 't');
    }
    if (node->kind == JSON_NUMBER) {
        time_cursor digits = {node->text.bytes, node->text.bytes + node->text.length};
        const bool is_whole = take_name(&digits, ".eE").length == node->text.length;
        const oriel_value number = ori_parse_number(node->text);
        const bool is_int = number.type == ORIEL_INT64 && number.integer == (int32_t)number.integer;
        if (is_whole ? kind == TYPE_INT && is_int : kind == ORIEL_DOUBLE) {
            *result = number;
            return ORIEL_OK;
        }
    }
    return ori_call_fail(call, "the value is not of the type after RETURNING; leave that out, and "
                               "CAST the result");
}

static bool has_null_input(const row_call *call)
{
    return call->arguments[0].type == ORIEL_NULL || call->arguments[1].type == ORIEL_NULL;
}

static oriel_status value_row(const row_call *call, oriel_value *result)
{
    if (has_null_input(call)) {
        return ORIEL_OK;
    }
    finding found;
    ORI_TRY(find(call, &found));
    return found.node != NULL && ori_json_is_scalar(found.node)
               ? give_scalar(call, found.node, result)
               : fall_back(call, found.clause, result);
}

static oriel_status settle_value(const typing *context, expression **call)
{
    expression *node = *call;
    const expression *returning = node->operands[JSON_RETURNING];
    const oriel_type kind = returning->type.kind;
    if (kind != ORIEL_TEXT && kind != ORIEL_BOOLEAN && kind != TYPE_INT && kind != ORIEL_DOUBLE) {
        return ori_refuse_type(context, returning, "STRING, BOOLEAN, INT or DOUBLE",
                               "leave RETURNING out, and CAST the result");
    }
    node->type = returning->type;
    for (size_t i = JSON_DEFAULT_ON_ERROR; i <= JSON_DEFAULT_ON_EMPTY; i++) {
        ORI_TRY(ori_typed_cast(context, &node->operands[i], ori_plain_type(kind), CAST_EXPLICIT));
    }
    return settle_path(context, call);
}

/* ---- JSON_QUERY ---- */

static oriel_status give_elements(const row_call *call, const json_node *array, oriel_value *result)
{
    text_builder out = ori_start_text(call, call->arguments[0].text.length);
    for (const json_node *node = array->first; node != NULL; node = node->next) {
        oriel_value element = {0};
        ORI_TRY(node->kind == JSON_NULL ? ORIEL_OK : give_as_text(call, node, &element));
        ori_add_element(&out, element);
    }
    return ori_give_built(&out, result);
}

static oriel_status query_row(const row_call *call, oriel_value *result)
{
    if (has_null_input(call)) {
        return ORIEL_OK;
    }
    finding found;
    ORI_TRY(find(call, &found));
    if (found.node == NULL) {
        return fall_back(call, found.clause, result);
    }
    json_node alone = *found.node;
    alone.next = NULL;
    const json_node wrapped = {JSON_ARRAY, .first = &alone};
    const int64_t wrapper = call->arguments[JSON_WRAPPER].integer;
    const bool wraps =
        wrapper == WRAPPER_ALWAYS || (wrapper == WRAPPER_UNLESS_ARRAY && alone.kind != JSON_ARRAY);
    const json_node *value = wraps ? &wrapped : &alone;
    if (ori_json_is_scalar(value)) {
        return fall_back(call, found.clause, result);
    }
    return call->node->type.kind != TYPE_ARRAY ? give_as_text(call, value, result)
           : value->kind == JSON_ARRAY         ? give_elements(call, value, result)
                                               : fall_back(call, JSON_ON_ERROR, result);
}

static oriel_status settle_query(const typing *context, expression **call)
{
    const expression *returning = (*call)->operands[JSON_RETURNING];
    const data_type type = returning->type;
    if ((type.kind == TYPE_ARRAY ? type.parts[0].type : type).kind != ORIEL_TEXT) {
        return ori_refuse_type(context, returning, "STRING or ARRAY<STRING>", NULL);
    }
    (*call)->type = type;
    return settle_path(context, call);
}

/* ---- IS JSON and JSON_UNQUOTE ---- */

/* The variant has a bit for each kind that passes. */
static oriel_status is_json_row(const row_call *call, oriel_value *result)
{
    const json_node *root;
    ORI_TRY(ori_json_argument(call, &root));
    return ori_give_integer(result,
                            root != NULL && (call->node->callee->variant >> root->kind & 1));
}

static oriel_status unquote_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    const json_node *root;
    ORI_TRY(ori_json_argument(call, &root));
    const bool is_quoted =
        root != NULL && text.bytes[0] == '"' && text.bytes[text.length - 1] == '"';
    return is_quoted ? ori_give_copy(call, root->text, result) : ori_give_text(result, text);
}

#define IS_JSON(name, kinds)                                                                 \
    {                                                                                        \
        name, 1, 1, {ORIEL_TEXT}, ORIEL_BOOLEAN, is_json_row, .sees_nulls = true,            \
                                                              .variant = (kinds), READS_JSON \
    }

/* clang-format off */
const function ori_json_query_functions[] = {
    {"json exists", 3, 3, {ORIEL_TEXT, ORIEL_TEXT, TYPE_ANY}, ORIEL_BOOLEAN, exists_row,
     .settle = settle_path, READS_JSON},
    {"json value", 7, 7, {ORIEL_TEXT, ORIEL_TEXT, TYPE_ANY}, TYPE_ANY, value_row,
     .sees_nulls = true, .settle = settle_value, READS_JSON},
    {"json query", 6, 6, {ORIEL_TEXT, ORIEL_TEXT, TYPE_ANY}, TYPE_ANY, query_row,
     .sees_nulls = true, .settle = settle_query, READS_JSON},
    {"json_unquote", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, unquote_row, READS_JSON},
    IS_JSON("is json value", (2 << JSON_OBJECT) - 1),
    IS_JSON("is json scalar", (1 << JSON_ARRAY) - 1),
    IS_JSON("is json array", 1 << JSON_ARRAY),
    IS_JSON("is json object", 1 << JSON_OBJECT),
    {0},
};
/* clang-format on */
