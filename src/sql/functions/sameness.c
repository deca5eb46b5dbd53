/* Values are brought to a canonical form and sorted, so a long array costs no quadratic time. */
#include "sql/functions/sameness.h"

#include <math.h>
#include <stdlib.h>

/* The same values then have the same bytes. */
static oriel_status make_canonical(const row_call *call, data_type type, oriel_value *value)
{
    if (value->type == ORIEL_DOUBLE) {
        value->real = isnan(value->real) ? NAN : value->real + 0.0;
    }
    if (!ori_is_composite(type) || value->type == ORIEL_NULL) {
        return ORIEL_OK;
    }
    value_list parts;
    ORI_TRY(ori_call_unpack(call, value->text, 0, &parts));
    for (size_t i = 0; i < parts.count; i++) {
        ORI_TRY(make_canonical(call, type.parts[i % type.part_count].type, &parts.items[i]));
    }
    if (type.kind == TYPE_MAP) {
        qsort(parts.items, parts.count / 2, 2 * sizeof *parts.items, ori_value_order);
    }
    return ori_call_pack(call, parts.items, parts.count, value);
}

oriel_status ori_call_same(const row_call *call, data_type type, oriel_value a, oriel_value b,
                           bool *is_same)
{
    *is_same = ori_value_compare(&a, &b) == 0;
    if (!*is_same && ori_is_composite(type) && a.type == b.type && a.text.length == b.text.length) {
        ORI_TRY(make_canonical(call, type, &a));
        ORI_TRY(make_canonical(call, type, &b));
        *is_same = ori_value_compare(&a, &b) == 0;
    }
    return ORIEL_OK;
}

typedef struct placed_value {
    oriel_value canonical; /* first, for ori_value_order */
    size_t position;
} placed_value;

static int by_value_and_position(const void *first, const void *second)
{
    const placed_value *a = first;
    const placed_value *b = second;
    const int order = ori_value_compare(&a->canonical, &b->canonical);
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

/* Of the first value in each group of `width`. */
static oriel_status sort_values(const row_call *call, data_type type, value_list list, size_t width,
                                placed_value **sorted)
{
    const size_t count = list.count / width;
    placed_value *all = *sorted = ori_pool_alloc(call->texts, count * sizeof *all);
    if (all == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < count; i++) {
        all[i] = (placed_value){list.items[i * width], i};
        ORI_TRY(make_canonical(call, type, &all[i].canonical));
    }
    qsort(all, count, sizeof *all, by_value_and_position);
    return ORIEL_OK;
}

/* Groups of `width` that start with the same value become one: that value where it first stood,
 * and the rest of the last group. */
static oriel_status merge_groups(const row_call *call, data_type type, value_list *list,
                                 size_t width)
{
    const size_t count = list->count / width;
    placed_value *sorted;
    ORI_TRY(sort_values(call, type, *list, width, &sorted));
    bool *is_repeat = ori_pool_alloc(call->texts, count * sizeof *is_repeat);
    if (is_repeat == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t first = 0, i = 1; i < count; i++) {
        if (ori_value_order(&sorted[first], &sorted[i]) != 0) {
            first = i;
            continue;
        }
        is_repeat[sorted[i].position] = true;
        for (size_t k = 1; k < width; k++) {
            list->items[sorted[first].position * width + k] =
                list->items[sorted[i].position * width + k];
        }
    }
    list->count = 0;
    for (size_t i = 0; i < count * width; i++) {
        list->items[list->count] = list->items[i];
        list->count += !is_repeat[i / width];
    }
    return ORIEL_OK;
}

oriel_status ori_keep_distinct(const row_call *call, data_type type, value_list *list)
{
    return merge_groups(call, type, list, 1);
}

oriel_status ori_keep_among(const row_call *call, data_type type, value_list *list,
                            value_list others, bool keeps_shared)
{
    placed_value *sorted;
    ORI_TRY(sort_values(call, type, others, 1, &sorted));
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        oriel_value wanted = list->items[kept] = list->items[i];
        ORI_TRY(make_canonical(call, type, &wanted));
        kept += (bsearch(&wanted, sorted, others.count, sizeof *sorted, ori_value_order) != NULL) ==
                keeps_shared;
    }
    list->count = kept;
    return ORIEL_OK;
}

oriel_status ori_call_pack_map(const row_call *call, value_list entries, oriel_value *result)
{
    ORI_TRY(merge_groups(call, call->node->type.parts[0].type, &entries, 2));
    return ori_call_pack(call, entries.items, entries.count, result);
}
