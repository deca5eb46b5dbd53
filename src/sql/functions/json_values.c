#include "sql/functions/json_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/time_math.h"

void ori_json_release(void *state)
{
    ori_json_reader_free(*(json_reader **)state);
}

oriel_status ori_json_argument(const row_call *call, const json_node **root)
{
    *root = NULL;
    const oriel_status status = call->arguments[0].type == ORIEL_NULL
                                    ? ORIEL_OK
                                    : ori_json_read(call->state, call->arguments[0].text, root);
    _Static_assert(JSON_TREE_DEEPEST == 256, "the message states the limit");
    return status == ORIEL_ERR_NOMEM ? ori_fail_nomem(call->err)
           : status != ORIEL_OK      ? ori_call_fail(call, "the JSON is nested more than 256 deep")
                                     : ORIEL_OK;
}

static void add_string(text_builder *out, oriel_text text)
{
    static const char escaped[] = "\"\\\b\f\n\r\t";
    ori_add_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        if (ori_is_among(byte, escaped)) {
            ori_add_byte(out, '\\');
            ori_add_byte(out, "\"\\bfnrt"[strchr(escaped, byte) - escaped]);
        } else if ((unsigned char)byte < ' ') {
            char escape[sizeof "\\u0000"];
            (void)snprintf(escape, sizeof escape, "\\u%04X", (unsigned char)byte);
            ori_add_string(out, escape);
        } else {
            ori_add_byte(out, byte);
        }
    }
    ori_add_byte(out, '"');
}

/* Collects the digits from the first that is not 0, and returns the power of ten of the last. */
static int64_t split_number(oriel_text number, text_builder *digits)
{
    int64_t power = 0;
    size_t at = number.bytes[0] == '-';
    for (bool is_fraction = false; at < number.length && !ori_is_among(number.bytes[at], "eE");
         at++) {
        const char byte = number.bytes[at];
        power -= is_fraction;
        is_fraction |= byte == '.';
        if (byte != '.' && (byte != '0' || digits->length > 0)) {
            ori_add_byte(digits, byte);
        }
    }
    int64_t exponent = 0;
    int64_t sign = 1;
    while (++at < number.length) {
        const char byte = number.bytes[at];
        sign = byte == '-' ? -1 : sign;
        exponent = byte < '0' ? 0 : ori_min(exponent * 10 + (byte - '0'), INT32_MAX);
    }
    return power + sign * exponent;
}

static void add_number(text_builder *out, oriel_text number)
{
    text_builder collected = ori_start_text(out->call, number.length);
    const int64_t power = split_number(number, &collected);
    out->status = out->status == ORIEL_OK ? collected.status : out->status;
    ori_add_string(out, number.bytes[0] == '-' && collected.length > 0 ? "-" : "");
    const oriel_text digits = collected.length > 0 ? ori_built_text(&collected) : ori_text_of("0");
    const int64_t leading_power = power + (int64_t)digits.length - 1;
    const bool is_plain = power <= 0 && leading_power >= -6;
    if (is_plain && leading_power < 0) {
        ori_add_text(out, (oriel_text){"0.00000", (size_t)(1 - leading_power)});
        ori_add_text(out, digits);
        return;
    }
    const size_t point = is_plain ? (size_t)leading_power + 1 : 1;
    ori_add_text(out, ori_text_slice(digits, 0, point));
    ori_add_string(out, point < digits.length ? "." : "");
    ori_add_text(out, ori_text_slice(digits, point, digits.length));
    if (!is_plain) {
        char exponent[24];
        (void)snprintf(exponent, sizeof exponent, "E%+" PRId64, leading_power);
        ori_add_string(out, exponent);
    }
}

typedef struct member {
    const json_node *node;
    size_t order;
} member;

static int compare_members(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    const int order = ori_text_compare(a->node->key, b->node->key);
    return order != 0 ? order : (a->order > b->order) - (a->order < b->order);
}

static void add_members(text_builder *out, const json_node *first)
{
    size_t count = 0;
    for (const json_node *node = first; node != NULL; node = node->next) {
        count++;
    }
    member *members = ori_pool_alloc(out->call->texts, count * sizeof *members);
    if (members == NULL) {
        out->status = ori_fail_nomem(out->call->err);
        return;
    }
    count = 0;
    for (const json_node *node = first; node != NULL; node = node->next, count++) {
        members[count] = (member){node, count};
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || !ori_text_equals(members[i].node->key, members[i + 1].node->key)) {
            add_string(out, members[i].node->key);
            ori_add_byte(out, ':');
            ori_add_json(out, members[i].node);
            ori_add_string(out, i + 1 < count ? "," : "");
        }
    }
}

void ori_add_json(text_builder *out, const json_node *node)
{
    switch (node->kind) {
    case JSON_OBJECT:
        ori_add_byte(out, '{');
        add_members(out, node->first);
        ori_add_byte(out, '}');
        break;
    case JSON_ARRAY:
        ori_add_byte(out, '[');
        for (const json_node *element = node->first; element != NULL; element = element->next) {
            ori_add_json(out, element);
            ori_add_string(out, element->next != NULL ? "," : "");
        }
        ori_add_byte(out, ']');
        break;
    case JSON_STRING:
        add_string(out, node->text);
        break;
    case JSON_NUMBER:
        add_number(out, node->text);
        break;
    case JSON_NULL:
        ori_add_string(out, "null");
        break;
    default:
        ori_add_text(out, node->text);
    }
}
