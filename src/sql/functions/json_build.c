/* The functions that make JSON of values. */
#include <math.h>
#include <stdio.h>

#include "io/number.h"
#include "io/packed.h"
#include "io/scaled.h"
#include "sql/expression/typing.h"
#include "sql/functions/json_values.h"
#include "sql/functions/time_spelling.h"

/* ---- From a value to a tree ---- */

static oriel_status add_child(const row_call *call, const json_node ***link, json_node **child)
{
    *child = ori_pool_alloc(call->texts, sizeof **child);
    if (*child == NULL) {
        return ori_fail_nomem(call->err);
    }
    **link = *child;
    *link = &(*child)->next;
    return ORIEL_OK;
}

/* ISO 8601, in UTC, with no zeros at the end of the fraction. */
static char *spell_timestamp(char *out, data_type type, int64_t ticks)
{
    const data_type full = {ORIEL_TIMESTAMP, .precision = (int32_t)ori_max(type.precision, 3)};
    char *end = ori_spell_time(out, full, ticks, NULL);
    out[strlen("2026-01-31")] = 'T';
    while (end[-1] == '0') {
        end--;
    }
    end -= end[-1] == '.';
    *end = 'Z';
    return end + (type.kind == TYPE_TIMESTAMP_LTZ);
}

static oriel_status convert_scalar(const row_call *call, data_type type, oriel_value value,
                                   json_node *node)
{
    char text[SCALED_TEXT_SIZE + SPELT_TIME_SIZE];
    const char *end;
    node->kind = JSON_NUMBER;
    if (ori_is_timestamp(type)) {
        node->kind = JSON_STRING;
        end = spell_timestamp(text, type, value.integer);
    } else if (type.kind == ORIEL_BOOLEAN) {
        node->kind = JSON_BOOLEAN;
        end = stpcpy(text, value.integer ? "true" : "false");
    } else if (ori_is_real(type)) {
        node->kind = isfinite(value.real) ? JSON_NUMBER : JSON_STRING;
        end = ori_print_double(text, value.real);
    } else {
        end = ori_print_scaled(text, ori_unscaled(&value), type.scale);
    }
    oriel_value copy;
    ORI_TRY(ori_give_copy(call, ori_text_between(text, end), &copy));
    node->text = copy.text;
    return ORIEL_OK;
}

static oriel_status convert(const row_call *call, data_type type, oriel_value value,
                            json_node *node)
{
    if (value.type == ORIEL_NULL) {
        node->kind = JSON_NULL;
        return ORIEL_OK;
    }
    if (ori_is_string(type)) {
        node->kind = JSON_STRING;
        node->text = value.text;
        return ORIEL_OK;
    }
    if (!ori_is_composite(type)) {
        return convert_scalar(call, type, value, node);
    }
    node->kind = type.kind == TYPE_ARRAY ? JSON_ARRAY : JSON_OBJECT;
    const json_node **link = &node->first;
    for (size_t i = 0; value.text.length > 0; i++) {
        const data_field *part = &type.parts[type.kind == TYPE_ROW ? i : type.part_count - 1];
        json_node *child;
        ORI_TRY(add_child(call, &link, &child));
        if (type.kind == TYPE_MAP) {
            const oriel_value key = ori_unpack(&value.text);
            if (key.type == ORIEL_NULL) {
                return ori_call_fail(call, "a key in JSON cannot be NULL");
            }
            child->key = key.text;
        } else if (type.kind == TYPE_ROW) {
            child->key = ori_text_of(part->name);
        }
        ORI_TRY(convert(call, part->type, ori_unpack(&value.text), child));
    }
    return ORIEL_OK;
}

static bool has_json_form(data_type type)
{
    bool has_form = (!ori_is_temporal(type) || ori_is_timestamp(type)) &&
                    (type.kind != TYPE_MAP || ori_is_string(type.parts[0].type));
    for (size_t i = 0; has_form && i < type.part_count; i++) {
        has_form = has_json_form(type.parts[i].type);
    }
    return has_form;
}

static oriel_status settle_values(const typing *context, expression **call)
{
    for (size_t i = 0; i < (*call)->operand_count; i++) {
        if (!has_json_form((*call)->operands[i]->type)) {
            return ori_refuse_type(context, (*call)->operands[i], "a type that JSON can hold",
                                   "cast dates, times, intervals and the keys of a MAP to STRING");
        }
    }
    return ORIEL_OK;
}

/* ---- The functions ---- */

static oriel_status give_json(const row_call *call, const json_node *root, oriel_value *result)
{
    text_builder out = ori_start_text(call, 48);
    ori_add_json(&out, root);
    return ori_give_built(&out, result);
}

static oriel_status string_row(const row_call *call, oriel_value *result)
{
    json_node root = {0};
    ORI_TRY(convert(call, call->node->operands[0]->type, call->arguments[0], &root));
    return give_json(call, &root, result);
}

/* The variant is the kind that it makes. */
static oriel_status construct_row(const row_call *call, oriel_value *result)
{
    json_node root = {.kind = call->node->callee->variant};
    const size_t step = root.kind == JSON_OBJECT ? 3 : 2;
    const json_node **link = &root.first;
    for (size_t i = step; i < call->node->operand_count; i += step) {
        const oriel_value *value = &call->arguments[i];
        if (value->type == ORIEL_NULL && !call->arguments[0].integer) {
            continue;
        }
        json_node *child;
        ORI_TRY(add_child(call, &link, &child));
        ORI_TRY(convert(call, call->node->operands[i]->type, *value, child));
        if (child->kind == JSON_STRING && value[-1].integer) {
            child->kind = JSON_VERBATIM;
        }
        if (root.kind == JSON_OBJECT) {
            if (value[-2].type == ORIEL_NULL) {
                return ori_call_fail(call, "a key in JSON cannot be NULL");
            }
            child->key = value[-2].text;
        }
    }
    return give_json(call, &root, result);
}

static oriel_status settle_object(const typing *context, expression **call)
{
    for (size_t i = 1; i < (*call)->operand_count; i += 3) {
        ORI_TRY(ori_typed_match(context, &(*call)->operands[i], ORIEL_TEXT));
    }
    return settle_values(context, call);
}

static oriel_status embed_row(const row_call *call, oriel_value *result)
{
    if (ori_trim_blanks(call->arguments[0].text).length == 0) {
        return ORIEL_OK;
    }
    const json_node *root;
    ORI_TRY(ori_json_argument(call, &root));
    return root != NULL ? give_json(call, root, result) : ori_call_fail(call, "this is no JSON");
}

/* As in Flink, a character beyond U+FFFF is written whole and then as its second surrogate. */
static oriel_status quote_row(const row_call *call, oriel_value *result)
{
    static const char escaped[] = "\"\\/\b\f\n\r\t";
    const oriel_text text = call->arguments[0].text;
    text_builder out = ori_start_text(call, text.length);
    ori_add_byte(&out, '"');
    for (size_t offset = 0; offset < text.length;) {
        const uint32_t code = ori_take_code_point(text, &offset);
        char escapes[32];
        if (code >= 0x80) {
            (void)snprintf(escapes, sizeof escapes, "\\u%04x\\u%04x", code,
                           0xdc00 + (code & 0x3ff));
            ori_add_text(&out, (oriel_text){escapes, code > 0xffff ? strlen(escapes) : 6});
        } else if (ori_is_among((char)code, escaped)) {
            ori_add_byte(&out, '\\');
            ori_add_byte(&out, "\"\\/bfnrt"[strchr(escaped, (int)code) - escaped]);
        } else {
            ori_add_byte(&out, (char)code);
        }
    }
    ori_add_byte(&out, '"');
    return ori_give_built(&out, result);
}

/* clang-format off */
const function ori_json_build_functions[] = {
    {"json_string", 1, 1, {TYPE_ANY}, ORIEL_TEXT, string_row, .dialects = FLINK_ONLY,
     .settle = settle_values},
    {"json object", 1, ANY_NUMBER_OF, {TYPE_ANY}, ORIEL_TEXT, construct_row, .sees_nulls = true,
     .variant = JSON_OBJECT, .dialects = FLINK_ONLY, .settle = settle_object},
    {"json array", 1, ANY_NUMBER_OF, {TYPE_ANY}, ORIEL_TEXT, construct_row, .sees_nulls = true,
     .variant = JSON_ARRAY, .dialects = FLINK_ONLY, .settle = settle_values},
    {"json text", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, embed_row, READS_JSON},
    {"json_quote", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, quote_row, .dialects = FLINK_ONLY},
    {0},
};
/* clang-format on */
