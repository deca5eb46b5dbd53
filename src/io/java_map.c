#include "io/java_map.h"

#include <endian.h>
#include <stdlib.h>

#include "io/text.h"

enum {
    FIRST_BUCKETS = 16
};

typedef struct entry {
    oriel_value key;
    oriel_value value;
    size_t bucket;
    size_t arrival;
} entry;

static int by_bucket(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    return a->bucket != b->bucket ? (a->bucket > b->bucket) - (a->bucket < b->bucket)
                                  : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static int by_key(const void *first, const void *second)
{
    int order = ori_value_compare(&((const entry *)first)->key, &((const entry *)second)->key);
    return order != 0 ? order : by_bucket(first, second);
}

static entry *take_entries(memory *mem, const oriel_value *pairs, size_t count)
{
    entry *entries = ori_alloc(mem, count * sizeof *entries);
    for (size_t i = 0; entries != NULL && i < count; i++) {
        entries[i] = (entry){pairs[2 * i], pairs[2 * i + 1], .arrival = i};
    }
    return entries;
}

static void put_in_order(entry *entries, size_t count, oriel_value *pairs)
{
    qsort(entries, count, sizeof *entries, by_bucket);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = entries[i].key;
        pairs[2 * i + 1] = entries[i].value;
    }
}

bool ori_merge_equal_keys(memory *mem, oriel_value *pairs, size_t *pair_count)
{
    const size_t count = *pair_count;
    entry *entries = take_entries(mem, pairs, count);
    if (entries == NULL) {
        return false;
    }
    qsort(entries, count, sizeof *entries, by_key);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && ori_value_compare(&entries[kept - 1].key, &entries[i].key) == 0) {
            entries[kept - 1].value = entries[i].value;
        } else {
            entries[kept++] = entries[i];
        }
    }
    put_in_order(entries, kept, pairs);
    *pair_count = kept;
    ori_free(mem, entries, count * sizeof *entries);
    return true;
}

/* Over the units of UTF-16. */
static uint32_t hash_string(oriel_text text)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length;) {
        uint32_t code = ori_next_character(text, &i);
        if (code > 0xffff) {
            hash = hash * 31 + 0xd7c0 + (code >> 10);
            code = 0xdc00 + (code & 0x3ff);
        }
        hash = hash * 31 + code;
    }
    return hash;
}

static uint32_t hash_code(data_type type, const oriel_value *key)
{
    if (key->type == ORIEL_NULL) {
        return 0;
    }
    const uint64_t bits = (uint64_t)key->integer;
    switch (type.kind) {
    case ORIEL_BOOLEAN:
        return bits != 0 ? 1231 : 1237;
    case ORIEL_INT64:
    case ORIEL_DOUBLE:
        return (uint32_t)(bits ^ bits >> 32);
    default:
        return ori_is_string(type) ? hash_string(key->text)
                                   : (ori_integer_bits(type) != 0 ? (uint32_t)bits : 0);
    }
}

static uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

/* Flink's kind of MurmurHash3: each byte after the last whole word is a word of its own, signed. */
static uint32_t hash_bytes(data_type type, const oriel_value *key)
{
    (void)type;
    const oriel_text text = key->text;
    uint32_t hash = 42;
    for (size_t i = 0; i < text.length;) {
        uint32_t word = (uint32_t)(int32_t)(signed char)text.bytes[i];
        if (i + sizeof word <= text.length) {
            memcpy(&word, text.bytes + i, sizeof word);
            word = le32toh(word);
            i += sizeof word - 1;
        }
        i++;
        hash = rotate(hash ^ rotate(word * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5 + 0xe6546b64;
    }
    hash ^= (uint32_t)text.length;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static size_t buckets_for(size_t pair_count, size_t least)
{
    size_t buckets = least;
    while (pair_count > buckets * 3 / 4) {
        buckets *= 2;
    }
    return buckets;
}

static bool order_by(uint32_t (*hash_of)(data_type type, const oriel_value *key), size_t buckets,
                     memory *mem, data_type key, oriel_value *pairs, size_t pair_count)
{
    entry *entries = take_entries(mem, pairs, pair_count);
    if (entries == NULL) {
        return false;
    }
    for (size_t i = 0; i < pair_count; i++) {
        uint32_t hash = hash_of(key, &entries[i].key);
        entries[i].bucket = (hash ^ hash >> 16) & (buckets - 1);
    }
    put_in_order(entries, pair_count, pairs);
    ori_free(mem, entries, pair_count * sizeof *entries);
    return true;
}

bool ori_order_as_java_map(memory *mem, data_type key, oriel_value *pairs, size_t pair_count)
{
    return order_by(hash_code, buckets_for(pair_count, FIRST_BUCKETS), mem, key, pairs, pair_count);
}

bool ori_order_as_sized_map(memory *mem, size_t expected, oriel_value *pairs, size_t pair_count)
{
    return order_by(hash_code, buckets_for(expected, 4), mem, ori_plain_type(ORIEL_TEXT), pairs,
                    pair_count);
}

bool ori_order_as_flink_map(memory *mem, oriel_value *pairs, size_t pair_count)
{
    return order_by(hash_bytes, buckets_for(pair_count, FIRST_BUCKETS), mem,
                    ori_plain_type(ORIEL_TEXT), pairs, pair_count);
}
