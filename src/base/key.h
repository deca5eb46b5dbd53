/*
 * A key is its columns encoded as one string of bytes, whose order is the promised order of keys.
 * Each column is a tag byte, its oriel_type, followed by:
 *
 *     NULL     nothing
 *     integer  8 bytes, big-endian, with the sign bit flipped
 *     double   8 bytes in numeric order; all NaNs are one, and -0.0 comes before 0.0, as in Java
 *     text     its bytes; unless it is the last column, 00 becomes 00 01, and 00 00 ends it
 *
 * A key group that the caller gives follows as the tag KEY_GROUP and 2 bytes, big-endian. That
 * leaves a key of one number short.
 *
 * Snapshots hold these bytes and key groups come from their hash, so the encoding never changes.
 */
#ifndef ORIEL_BASE_KEY_H
#define ORIEL_BASE_KEY_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

enum {
    KEY_INLINE = 15,
    KEY_LONG = 0xff,
    KEY_GROUP = 4,
};

/*
 * A key of up to KEY_INLINE bytes lies big-endian in `head` and `tail`, padded with zeros, and the
 * low byte of `tail` is its length. For a longer one that byte is KEY_LONG, the rest of `tail` is
 * the length, and `bytes` points to it. Zeroed, it is the key of no columns.
 */
typedef struct key {
    union {
        uint64_t head;
        const uint8_t *bytes;
    };
    uint64_t tail;
} key;

static inline bool ori_key_is_long(const key *k)
{
    return (k->tail & 0xff) == KEY_LONG;
}

static inline size_t ori_key_length(const key *k)
{
    return (size_t)(ori_key_is_long(k) ? k->tail >> 8 : k->tail & 0xff);
}

static inline bool ori_key_equal(const key *a, const key *b)
{
    if (ORI_LIKELY(((a->tail ^ b->tail) | (a->head ^ b->head)) == 0)) {
        return true;
    }
    return a->tail == b->tail && ori_key_is_long(a) &&
           memcmp(a->bytes, b->bytes, ori_key_length(a)) == 0;
}

int ori_key_compare_long(const key *a, const key *b);

static inline int ori_key_compare(const key *a, const key *b)
{
    if (ori_key_is_long(a) || ori_key_is_long(b)) {
        return ori_key_compare_long(a, b);
    }
    return a->head != b->head ? (a->head > b->head ? 1 : -1)
                              : (a->tail > b->tail) - (a->tail < b->tail);
}

typedef struct key_room {
    uint8_t bytes[KEY_INLINE + 1];
} key_room;

/* The encoded bytes, which are in `room` if the key is short. */
static inline const uint8_t *ori_key_bytes(const key *k, key_room *room)
{
    if (ori_key_is_long(k)) {
        return k->bytes;
    }
    ori_store64(room->bytes, k->head);
    ori_store64(room->bytes + 8, k->tail);
    return room->bytes;
}

/* Borrows the bytes if they are many. */
static inline key ori_key_from_bytes(const uint8_t *bytes, size_t length)
{
    if (length > KEY_INLINE) {
        return (key){.bytes = bytes, .tail = (uint64_t)length << 8 | KEY_LONG};
    }
    if (length <= 8) {
        return (key){.head = ori_load_partial(bytes, length), .tail = length};
    }
    return (key){.head = ori_load64(bytes),
                 .tail = ori_load64(bytes + length - 8) << (128 - 8 * length) | length};
}

static inline key ori_key_from_integer(int64_t integer)
{
    uint64_t ordered = ori_integer_order(integer);
    return (key){.head = (uint64_t)ORIEL_INT64 << 56 | ordered >> 8, .tail = ordered << 56 | 9};
}

static inline key ori_key_from_integer_in_group(int64_t integer, int64_t group)
{
    key made = ori_key_from_integer(integer);
    made.tail += ((uint64_t)KEY_GROUP << 48 | (uint64_t)(uint16_t)group << 32) + 3;
    return made;
}

/* Of a key that ends with one. */
static inline uint32_t ori_key_given_group(const key *k)
{
    key_room room;
    const uint8_t *end = ori_key_bytes(k, &room) + ori_key_length(k);
    return (uint32_t)end[-2] << 8 | end[-1];
}

/* The bytes that a copy needs besides the key itself. */
static inline size_t ori_key_extra_size(const key *k)
{
    return ori_key_is_long(k) ? ori_key_length(k) : 0;
}

/* `extra` has room for ori_key_extra_size. */
static inline key ori_key_copy(const key *k, void *extra)
{
    key copy = *k;
    if (ori_key_is_long(k)) {
        copy.bytes = memcpy(extra, k->bytes, ori_key_length(k));
    }
    return copy;
}

/* A copy whose bytes, if they are many, are in `store`. False without memory. */
static inline bool ori_key_keep(const key *k, arena *store, memory *mem, key *out)
{
    *out = *k;
    return !ori_key_is_long(k) ||
           (out->bytes = ori_arena_copy(store, mem, k->bytes, ori_key_length(k))) != NULL;
}

/* A zeroed block of `size` bytes that starts with its own copy of the key, or NULL. */
void *ori_keyed_block_new(memory *mem, const key *k, size_t size);
void ori_keyed_block_free(memory *mem, void *block, size_t size);

/* An integer of the type KEY_GROUP is a group. A long key's bytes go into `store`. False without
 * memory. */
bool ori_key_encode(const oriel_value *columns, size_t count, arena *store, memory *mem, key *out);

/* Whether these bytes are the encoding of `count` columns, whose tags are left in `types`. */
bool ori_key_is_well_formed(const key *k, size_t count, oriel_type *types);

bool ori_key_decode_bytes(const key *k, oriel_value *columns, size_t count, arena *store,
                          memory *mem);

/* Copies text into `store`, and gives NULL for a group. The key is well formed. False without
 * memory. */
static inline bool ori_key_decode(const key *k, oriel_value *columns, size_t count, arena *store,
                                  memory *mem)
{
    if (count != 1 || ori_key_is_long(k) || k->head >> 56 != ORIEL_INT64) {
        return ori_key_decode_bytes(k, columns, count, store, mem);
    }
    columns->type = ORIEL_INT64;
    columns->integer = (int64_t)((k->head << 8 | k->tail >> 56) ^ UINT64_C(1) << 63);
    return true;
}

#endif
