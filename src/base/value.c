#include "base/value.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static const struct type_info {
    oriel_type type;
    oriel_type storage;
    const char *name;
} types[] = {
    {ORIEL_NULL, ORIEL_NULL, "NULL"},
    {ORIEL_INT64, ORIEL_INT64, "int64"},
    {ORIEL_DOUBLE, ORIEL_DOUBLE, "double"},
    {ORIEL_TEXT, ORIEL_TEXT, "text"},
    {ORIEL_BOOLEAN, ORIEL_INT64, "boolean"},
    {ORIEL_TIMESTAMP, ORIEL_INT64, "timestamp"},
    {TYPE_ANY, TYPE_ANY, "any"},
};

static const struct type_info *info_of(oriel_type type)
{
    static const struct type_info unknown = {ORIEL_NULL, ORIEL_NULL, "of no known type"};
    for (size_t i = 0; i < ORI_COUNT(types); i++) {
        if (types[i].type == type) {
            return &types[i];
        }
    }
    return &unknown;
}

oriel_type ori_type_storage(oriel_type type)
{
    return info_of(type)->storage;
}

const char *ori_type_name(oriel_type type)
{
    return info_of(type)->name;
}

int ori_text_compare(oriel_text a, oriel_text b)
{
    size_t shared = ori_min_size(a.length, b.length);
    int order = shared == 0 ? 0 : memcmp(a.bytes, b.bytes, shared);
    return order != 0 ? (order > 0) - (order < 0) : (a.length > b.length) - (a.length < b.length);
}

/* Rounding keeps order, so only a tie needs the exact integers. */
static int compare_integer_with_real(int64_t integer, double real)
{
    int order = ori_real_compare((double)integer, real);
    if (order != 0) {
        return order;
    }
    return real >= 0x1p63 ? -1 : (integer > (int64_t)real) - (integer < (int64_t)real);
}

static int rank_of(oriel_type type)
{
    return type == ORIEL_NULL ? 0 : type == ORIEL_TEXT ? 2 : 1;
}

int ori_value_compare(const oriel_value *a, const oriel_value *b)
{
    int ranks = rank_of(a->type) - rank_of(b->type);
    if (ranks != 0 || a->type == ORIEL_NULL) {
        return (ranks > 0) - (ranks < 0);
    }
    if (a->type == ORIEL_TEXT) {
        return ori_text_compare(a->text, b->text);
    }
    if (a->type == ORIEL_INT64) {
        return b->type == ORIEL_INT64 ? (a->integer > b->integer) - (a->integer < b->integer)
                                      : compare_integer_with_real(a->integer, b->real);
    }
    return b->type == ORIEL_INT64 ? -compare_integer_with_real(b->integer, a->real)
                                  : ori_real_compare(a->real, b->real);
}

int ori_value_order(const void *a, const void *b)
{
    return ori_value_compare(a, b);
}
