/* The ARRAY_ and MAP_ functions. */
#include <stdlib.h>

#include "io/packed.h"
#include "sql/expression/binder.h"
#include "sql/functions/sameness.h"

static data_type element_type(const expression *call)
{
    return call->operands[0]->type.parts[0].type;
}

static bool is_null(const row_call *call, size_t argument)
{
    return call->arguments[argument].type == ORIEL_NULL;
}

static oriel_status unpack(const row_call *call, size_t argument, size_t spare, value_list *list)
{
    return ori_call_unpack(call, call->arguments[argument].text, spare, list);
}

static oriel_status pack_distinct(const row_call *call, value_list list, oriel_value *result)
{
    ORI_TRY(ori_keep_distinct(call, element_type(call->node), &list));
    return ori_call_pack(call, list.items, list.count, result);
}

/* ---- An array and an element ---- */

enum {
    CONTAINS,
    POSITION,
    APPEND,
    PREPEND,
};

static oriel_status find_row(const row_call *call, oriel_value *result)
{
    if (is_null(call, 0)) {
        return ORIEL_OK;
    }
    bool is_found = false;
    int64_t position = 0;
    for (oriel_text rest = call->arguments[0].text; rest.length > 0 && !is_found; position++) {
        ORI_TRY(ori_call_same(call, element_type(call->node), ori_unpack(&rest), call->arguments[1],
                              &is_found));
    }
    *result = oriel_int64_value(is_found && call->node->callee->variant == POSITION ? position
                                                                                    : is_found);
    return ORIEL_OK;
}

static oriel_status remove_row(const row_call *call, oriel_value *result)
{
    if (is_null(call, 0)) {
        return ORIEL_OK;
    }
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        bool is_same;
        ORI_TRY(ori_call_same(call, element_type(call->node), list.items[i], call->arguments[1],
                              &is_same));
        list.items[kept] = list.items[i];
        kept += !is_same;
    }
    return ori_call_pack(call, list.items, kept, result);
}

static oriel_status add_row(const row_call *call, oriel_value *result)
{
    if (is_null(call, 0)) {
        return ORIEL_OK;
    }
    const bool prepends = call->node->callee->variant == PREPEND;
    value_list list;
    ORI_TRY(unpack(call, 0, 1, &list));
    memmove(list.items + prepends, list.items, list.count * sizeof *list.items);
    list.items[prepends ? 0 : list.count] = call->arguments[1];
    return ori_call_pack(call, list.items, list.count + 1, result);
}

static oriel_status settle_element(const typing *context, expression **call)
{
    expression **element = &(*call)->operands[1];
    const data_type type = element_type(*call);
    if (!ori_is_assignable((*element)->type, type)) {
        return ori_refuse_type(context, *element, ori_data_type_name(type).text,
                               "CAST it to the type of the elements");
    }
    return ori_typed_cast(context, element, type, CAST_IMPLICIT);
}

/* ---- One array ---- */

static oriel_status only_row(const row_call *call, oriel_value *result)
{
    oriel_text rest = call->arguments[0].text;
    *result = ori_unpack(&rest);
    return rest.length > 0 ? ori_call_fail(call, "the ARRAY has more than one element") : ORIEL_OK;
}

/* The variant is the order that wins. */
static oriel_status extreme_row(const row_call *call, oriel_value *result)
{
    for (oriel_text rest = call->arguments[0].text; rest.length > 0;) {
        const oriel_value rival = ori_unpack(&rest);
        if (result->type == ORIEL_NULL ||
            (rival.type != ORIEL_NULL &&
             ori_value_compare(&rival, result) == call->node->callee->variant)) {
            *result = rival;
        }
    }
    return ORIEL_OK;
}

static oriel_status settle_only(const typing *context, expression **call)
{
    (void)context;
    (*call)->type = element_type(*call);
    return ORIEL_OK;
}

static oriel_status expect_order(const typing *context, expression **call)
{
    return ori_is_composite(element_type(*call))
               ? ori_refuse_type(context, (*call)->operands[0],
                                 "an ARRAY whose elements have an order", NULL)
               : ORIEL_OK;
}

static oriel_status settle_extreme(const typing *context, expression **call)
{
    ORI_TRY(expect_order(context, call));
    return settle_only(context, call);
}

static oriel_status distinct_row(const row_call *call, oriel_value *result)
{
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    return pack_distinct(call, list, result);
}

static void reverse(oriel_value *items, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const oriel_value first = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = first;
    }
}

static oriel_status reverse_row(const row_call *call, oriel_value *result)
{
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    reverse(list.items, list.count);
    return ori_call_pack(call, list.items, list.count, result);
}

/* ARRAY_SORT(array [, ascending [, nulls first]]) */
static oriel_status sort_row(const row_call *call, oriel_value *result)
{
    const size_t given = call->node->operand_count;
    const bool ascends = given < 2 || call->arguments[1].integer != 0;
    const bool has_nulls_first = given < 3 ? ascends : call->arguments[2].integer != 0;
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    qsort(list.items, list.count, sizeof *list.items, ori_value_order);
    size_t nulls = 0;
    while (nulls < list.count && list.items[nulls].type == ORIEL_NULL) {
        nulls++;
    }
    if (ascends != has_nulls_first) {
        reverse(list.items + nulls, list.count - nulls);
    }
    if (!has_nulls_first) {
        reverse(list.items, list.count);
    }
    return ori_call_pack(call, list.items, list.count, result);
}

/* Both ends are included. They count from 1, or from -1 at the back, and 0 stands for 1. */
static oriel_status slice_row(const row_call *call, oriel_value *result)
{
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    const int64_t count = (int64_t)list.count;
    int64_t first = call->arguments[1].integer;
    int64_t last = call->node->operand_count > 2 ? call->arguments[2].integer : count;
    first += first < 0 ? count + 1 : 0;
    last += last < 0 ? count + 1 : 0;
    first = first < 1 ? 1 : first;
    last = last == 0 ? 1 : last;
    last = last > count ? count : last;
    return first > last
               ? ori_call_pack(call, NULL, 0, result)
               : ori_call_pack(call, list.items + first - 1, (size_t)(last - first + 1), result);
}

/* A NULL element is skipped, unless a third argument stands in for it. */
static oriel_status join_row(const row_call *call, oriel_value *result)
{
    const oriel_text separator = call->arguments[1].text;
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    size_t count = 0;
    size_t size = 0;
    for (size_t i = 0; i < list.count; i++) {
        const bool is_replaced = list.items[i].type == ORIEL_NULL && call->node->operand_count > 2;
        list.items[count] = is_replaced ? call->arguments[2] : list.items[i];
        if (list.items[count].type != ORIEL_NULL) {
            size += list.items[count].text.length + (count > 0 ? separator.length : 0);
            count++;
        }
    }
    if (size > LONGEST_STRING) {
        return ori_call_fail(call, "the result is larger than 2 GB");
    }
    char *out = ori_call_new_text(call, size, result);
    for (size_t i = 0; out != NULL && i < count; i++) {
        out = ori_put_text(i > 0 ? ori_put_text(out, separator) : out, list.items[i].text);
    }
    return out == NULL ? ori_fail_nomem(call->err) : ORIEL_OK;
}

static oriel_status settle_join(const typing *context, expression **call)
{
    return ori_is_string(element_type(*call))
               ? ORIEL_OK
               : ori_refuse_type(context, (*call)->operands[0], "an ARRAY of strings",
                                 "convert it with CAST(... AS ARRAY<STRING>)");
}

/* ---- Several arrays or maps ---- */

enum {
    CONCAT,
    UNION,
    EXCEPT,
    INTERSECT,
};

static oriel_status concat_row(const row_call *call, oriel_value *result)
{
    size_t spare = 0;
    for (size_t i = 1; i < call->node->operand_count; i++) {
        spare += ori_count_parts(call->arguments[i].text);
    }
    value_list list;
    ORI_TRY(unpack(call, 0, spare, &list));
    for (size_t i = 1; i < call->node->operand_count; i++) {
        for (oriel_text rest = call->arguments[i].text; rest.length > 0;) {
            list.items[list.count++] = ori_unpack(&rest);
        }
    }
    if (call->node->type.kind == TYPE_MAP) {
        return ori_call_pack_map(call, list, result);
    }
    return call->node->callee->variant == UNION
               ? pack_distinct(call, list, result)
               : ori_call_pack(call, list.items, list.count, result);
}

static oriel_status filter_row(const row_call *call, oriel_value *result)
{
    value_list list;
    value_list others;
    ORI_TRY(unpack(call, 0, 0, &list));
    ORI_TRY(unpack(call, 1, 0, &others));
    ORI_TRY(ori_keep_among(call, element_type(call->node), &list, others,
                           call->node->callee->variant == INTERSECT));
    return pack_distinct(call, list, result);
}

static oriel_status expect_arrays(const typing *context, expression **call)
{
    return ori_typed_match(context, &(*call)->operands[0], TYPE_ARRAY);
}

static oriel_status expect_maps(const typing *context, expression **call)
{
    return ori_typed_match(context, &(*call)->operands[0], TYPE_MAP);
}

/* ---- Maps ---- */

enum {
    KEYS,
    VALUES,
    ENTRIES,
};

static oriel_status map_parts_row(const row_call *call, oriel_value *result)
{
    const int wanted = call->node->callee->variant;
    value_list list;
    ORI_TRY(unpack(call, 0, 0, &list));
    for (size_t i = 0; i < list.count / 2; i++) {
        oriel_value part = list.items[2 * i + (wanted == VALUES)];
        ORI_TRY(wanted == ENTRIES ? ori_call_pack(call, &list.items[2 * i], 2, &part) : ORIEL_OK);
        list.items[i] = part;
    }
    return ori_call_pack(call, list.items, list.count / 2, result);
}

static oriel_status settle_map_parts(const typing *context, expression **call)
{
    const int wanted = (*call)->callee->variant;
    const data_field *parts = (*call)->operands[0]->type.parts;
    const data_field entry[] = {{"key", parts[0].type}, {"value", parts[1].type}};
    data_field element = {"", parts[wanted == VALUES].type};
    ORI_TRY(wanted == ENTRIES ? ori_composite_type(context, TYPE_ROW, entry, 2, &element.type)
                              : ORIEL_OK);
    return ori_composite_type(context, TYPE_ARRAY, &element, 1, &(*call)->type);
}

static oriel_status zip_row(const row_call *call, oriel_value *result)
{
    oriel_text keys = call->arguments[0].text;
    oriel_text values = call->arguments[1].text;
    const size_t count = ori_count_parts(keys);
    if (count != ori_count_parts(values)) {
        return ori_call_fail(call, "the two arrays differ in length");
    }
    value_list entries;
    ORI_TRY(ori_call_unpack(call, (oriel_text){0}, 2 * count, &entries));
    while (keys.length > 0) {
        entries.items[entries.count++] = ori_unpack(&keys);
        entries.items[entries.count++] = ori_unpack(&values);
    }
    return ori_call_pack_map(call, entries, result);
}

static oriel_status settle_zip(const typing *context, expression **call)
{
    const data_field parts[] = {(*call)->operands[0]->type.parts[0],
                                (*call)->operands[1]->type.parts[0]};
    return ori_composite_type(context, TYPE_MAP, parts, 2, &(*call)->type);
}

#define TYPED .dialects = FLINK_ONLY

/* clang-format off */
const function ori_collection_functions[] = {
    {"array_contains", 2, 2, {TYPE_ARRAY, TYPE_ANY}, ORIEL_BOOLEAN, find_row,
     .sees_nulls = true, .variant = CONTAINS, TYPED, .settle = settle_element},
    {"array_position", 2, 2, {TYPE_ARRAY, TYPE_ANY}, TYPE_INT, find_row,
     .variant = POSITION, TYPED, .settle = settle_element},
    {"array_remove", 2, 2, {TYPE_ARRAY, TYPE_ANY}, TYPE_FIRST, remove_row,
     .sees_nulls = true, TYPED, .settle = settle_element},
    {"array_append", 2, 2, {TYPE_ARRAY, TYPE_ANY}, TYPE_FIRST, add_row,
     .sees_nulls = true, .variant = APPEND, TYPED, .settle = settle_element},
    {"array_prepend", 2, 2, {TYPE_ARRAY, TYPE_ANY}, TYPE_FIRST, add_row,
     .sees_nulls = true, .variant = PREPEND, TYPED, .settle = settle_element},
    {"element", 1, 1, {TYPE_ARRAY}, TYPE_ANY, only_row, TYPED, .settle = settle_only},
    {"array_min", 1, 1, {TYPE_ARRAY}, TYPE_ANY, extreme_row, .variant = -1, TYPED,
     .settle = settle_extreme},
    {"array_max", 1, 1, {TYPE_ARRAY}, TYPE_ANY, extreme_row, .variant = 1, TYPED,
     .settle = settle_extreme},
    {"array_distinct", 1, 1, {TYPE_ARRAY}, TYPE_FIRST, distinct_row, TYPED},
    {"array_reverse", 1, 1, {TYPE_ARRAY}, TYPE_FIRST, reverse_row, TYPED},
    {"array_sort", 1, 3, {TYPE_ARRAY, ORIEL_BOOLEAN}, TYPE_FIRST, sort_row, TYPED,
     .settle = expect_order},
    {"array_slice", 2, 3, {TYPE_ARRAY, TYPE_INT}, TYPE_FIRST, slice_row, TYPED},
    {"array_join", 2, 3, {TYPE_ARRAY, ORIEL_TEXT}, ORIEL_TEXT, join_row, TYPED,
     .settle = settle_join},
    {"array_concat", 1, ANY_NUMBER_OF, {TYPE_MERGED}, TYPE_FIRST, concat_row, .variant = CONCAT,
     TYPED, .settle = expect_arrays},
    {"array_union", 2, 2, {TYPE_MERGED}, TYPE_FIRST, concat_row, .variant = UNION, TYPED,
     .settle = expect_arrays},
    {"array_except", 2, 2, {TYPE_MERGED}, TYPE_FIRST, filter_row, .variant = EXCEPT, TYPED,
     .settle = expect_arrays},
    {"array_intersect", 2, 2, {TYPE_MERGED}, TYPE_FIRST, filter_row, .variant = INTERSECT, TYPED,
     .settle = expect_arrays},
    {"map_union", 1, ANY_NUMBER_OF, {TYPE_MERGED}, TYPE_FIRST, concat_row, TYPED,
     .settle = expect_maps},
    {"map_keys", 1, 1, {TYPE_MAP}, TYPE_ANY, map_parts_row, .variant = KEYS, TYPED,
     .settle = settle_map_parts},
    {"map_values", 1, 1, {TYPE_MAP}, TYPE_ANY, map_parts_row, .variant = VALUES, TYPED,
     .settle = settle_map_parts},
    {"map_entries", 1, 1, {TYPE_MAP}, TYPE_ANY, map_parts_row, .variant = ENTRIES, TYPED,
     .settle = settle_map_parts},
    {"map_from_arrays", 2, 2, {TYPE_ARRAY}, TYPE_ANY, zip_row, TYPED, .settle = settle_zip},
    {0},
};
/* clang-format on */
