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
