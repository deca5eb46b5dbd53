#include "sql/functions/composite.h"

#include "io/packed.h"

oriel_status ori_composite_type(const typing *context, oriel_type kind, const data_field *parts,
                                size_t count, data_type *type)
{
    pool *store = context->store;
    const data_field *kept =
        ori_arena_copy(&store->blocks, &store->mem, parts, count * sizeof *parts);
    *type = (data_type){kind, .part_count = (uint32_t)count, .parts = kept};
    return kept == NULL ? ori_fail_nomem(context->err) : ORIEL_OK;
}

size_t ori_count_parts(oriel_text packed)
{
    size_t count = 0;
    for (; packed.length > 0; count++) {
        (void)ori_unpack(&packed);
    }
    return count;
}

oriel_status ori_call_unpack(const row_call *call, oriel_text packed, size_t spare,
                             value_list *parts)
{
    parts->count = ori_count_parts(packed);
    parts->items = ori_pool_alloc(call->texts, (parts->count + spare) * sizeof *parts->items);
    if (parts->items == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < parts->count; i++) {
        parts->items[i] = ori_unpack(&packed);
    }
    return ORIEL_OK;
}

oriel_status ori_call_pack(const row_call *call, const oriel_value *values, size_t count,
                           oriel_value *result)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += ori_packed_size(&values[i]);
    }
    if (size > LONGEST_STRING) {
        return ori_call_fail(call, "the result is larger than 2 GB");
    }
    char *out = ori_call_new_text(call, size, result);
    for (size_t i = 0; out != NULL && i < count; i++) {
        out = ori_pack(out, &values[i]);
    }
    return out == NULL ? ori_fail_nomem(call->err) : ORIEL_OK;
}

oriel_status ori_call_pack_map(const row_call *call, value_list entries, oriel_value *result)
{
    const data_type key_type = call->node->type.parts[0].type;
    oriel_value *items = entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < entries.count; i += 2) {
        size_t slot = 0;
        while (slot < kept && !ori_parts_equal(key_type, &items[slot], &items[i])) {
            slot += 2;
        }
        kept += slot == kept ? 2 : 0;
        items[slot] = items[i];
        items[slot + 1] = items[i + 1];
    }
    return ori_call_pack(call, items, kept, result);
}

static bool has_entry(data_type map, oriel_text entries, const oriel_value *key,
                      const oriel_value *value)
{
    while (entries.length > 0) {
        const oriel_value other_key = ori_unpack(&entries);
        const oriel_value other_value = ori_unpack(&entries);
        if (ori_parts_equal(map.parts[0].type, key, &other_key)) {
            return ori_parts_equal(map.parts[1].type, value, &other_value);
        }
    }
    return false;
}

bool ori_parts_equal(data_type type, const oriel_value *a, const oriel_value *b)
{
    if (!ori_is_composite(type) || a->type == ORIEL_NULL || b->type == ORIEL_NULL) {
        return ori_value_compare(a, b) == 0;
    }
    oriel_text left = a->text;
    oriel_text right = b->text;
    bool equal = left.length == right.length;
    for (size_t i = 0; equal && left.length > 0; i++) {
        const oriel_value first = ori_unpack(&left);
        const oriel_value second = ori_unpack(type.kind == TYPE_MAP ? &left : &right);
        equal = type.kind == TYPE_MAP
                    ? has_entry(type, right, &first, &second)
                    : ori_parts_equal(type.parts[i % type.part_count].type, &first, &second);
    }
    return equal;
}
