#include "sql/expression/member_set.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORT_SET = 8 /* up to here, a pass for each member is faster than a search for each row */
};

void ori_sort_members(oriel_value *members, size_t count)
{
    qsort(members, count, sizeof *members, ori_value_order);
}

static bool is_member(const expression *node, const oriel_value *value)
{
    size_t low = 0;
    size_t high = node->value_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const oriel_value *member = &node->values[middle];
        const int order =
            value->type == ORIEL_INT64 && member->type == ORIEL_INT64
                ? (value->integer > member->integer) - (value->integer < member->integer)
                : ori_value_compare(value, member);
        if (order == 0) {
            return true;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    return false;
}

static void mark_member(oriel_value member, const vector *values, size_t count, int64_t *found)
{
    if (member.type == ORIEL_INT64) {
        const int64_t *integers = values->integers;
        for (size_t i = 0; i < count; i++) {
            found[i] |= integers[i] == member.integer;
        }
        return;
    }
    const oriel_text *texts = values->texts;
    const size_t length = member.text.length;
    for (size_t i = 0; i < count; i++) {
        found[i] |= texts[i].length == length &&
                    (length == 0 || (texts[i].bytes[0] == member.text.bytes[0] &&
                                     memcmp(texts[i].bytes, member.text.bytes, length) == 0));
    }
}

void ori_find_members(const expression *node, const vector *values, size_t count, int64_t *found)
{
    bool is_short = node->value_count <= SHORT_SET && values->storage != ORIEL_DOUBLE;
    for (size_t k = 0; is_short && k < node->value_count; k++) {
        is_short = node->values[k].type == values->storage;
    }
    if (is_short) {
        memset(found, 0, count * sizeof *found);
        for (size_t k = 0; k < node->value_count; k++) {
            mark_member(node->values[k], values, count, found);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const oriel_value value = ori_vector_value(values, i);
        found[i] = is_member(node, &value);
    }
}
