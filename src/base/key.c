#include "base/key.h"

#include "base/value.h"

#define SIGN_BIT (UINT64_C(1) << 63)

int ori_key_compare_long(const key *a, const key *b)
{
    key_room room_a;
    key_room room_b;
    return ori_text_compare(
        (oriel_text){(const char *)ori_key_bytes(a, &room_a), ori_key_length(a)},
        (oriel_text){(const char *)ori_key_bytes(b, &room_b), ori_key_length(b)});
}

void *ori_keyed_block_new(memory *mem, const key *k, size_t size)
{
    char *block = ori_alloc(mem, size + ori_key_extra_size(k));
    if (block == NULL) {
        return NULL;
    }
    memset(block, 0, size);
    *(key *)block = ori_key_copy(k, block + size);
    return block;
}

void ori_keyed_block_free(memory *mem, void *block, size_t size)
{
    ori_free(mem, block, size + ori_key_extra_size(block));
}

static uint64_t ordered_bits(const oriel_value *number)
{
    if (number->type == ORIEL_INT64) {
        return ori_integer_order(number->integer);
    }
    return ori_real_order(number->real);
}

static uint8_t *encode_text(uint8_t *at, oriel_text text, bool is_last)
{
    if (is_last) {
        return text.length == 0 ? at : (uint8_t *)memcpy(at, text.bytes, text.length) + text.length;
    }
    for (size_t i = 0; i < text.length; i++) {
        *at++ = (uint8_t)text.bytes[i];
        if (ORI_UNLIKELY(text.bytes[i] == 0)) {
            *at++ = 1;
        }
    }
    at[0] = at[1] = 0;
    return at + 2;
}

bool ori_key_encode(const oriel_value *columns, size_t count, arena *store, memory *mem, key *out)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t escapes = i + 1 == count ? 1 : 2;
        most += columns[i].type == ORIEL_TEXT ? 3 + escapes * columns[i].text.length : 9;
    }
    uint8_t *bytes = ori_arena_alloc(store, mem, most);
    if (bytes == NULL) {
        return false;
    }
    uint8_t *at = bytes;
    for (size_t i = 0; i < count; i++) {
        *at++ = (uint8_t)columns[i].type;
        if (columns[i].type == ORIEL_TEXT) {
            at = encode_text(at, columns[i].text, i + 1 == count);
        } else if (columns[i].type == KEY_GROUP) {
            *at++ = (uint8_t)((uint64_t)columns[i].integer >> 8);
            *at++ = (uint8_t)columns[i].integer;
        } else if (columns[i].type != ORIEL_NULL) {
            ori_store64(at, ordered_bits(&columns[i]));
            at += 8;
        }
    }
    *out = ori_key_from_bytes(bytes, (size_t)(at - bytes));
    return true;
}

/* Where the text column that starts at `at` ends, or NULL if it is not well formed. */
static const uint8_t *skip_text(const uint8_t *at, const uint8_t *end)
{
    while (end - at >= 2) {
        if (*at++ == 0) {
            if (*at != 1) {
                return *at == 0 ? at + 1 : NULL;
            }
            at++;
        }
    }
    return NULL;
}

bool ori_key_is_well_formed(const key *k, size_t count, oriel_type *types)
{
    key_room room;
    const uint8_t *at = ori_key_bytes(k, &room);
    const uint8_t *end = at + ori_key_length(k);
    for (size_t i = 0; i < count; i++) {
        if (at == NULL || at == end || *at > KEY_GROUP) {
            return false;
        }
        types[i] = *at++;
        if (types[i] == ORIEL_TEXT) {
            at = i + 1 == count ? end : skip_text(at, end);
        } else if (types[i] != ORIEL_NULL) {
            const ptrdiff_t size = types[i] == KEY_GROUP ? 2 : 8;
            at = end - at >= size ? at + size : NULL;
        }
    }
    return at == end;
}

/* Removes the escapes in place, and returns where the next column starts. */
static char *decode_text(char *at, oriel_value *out)
{
    char *start = at;
    size_t length = 0;
    while (at[0] != 0 || at[1] != 0) {
        char byte = *at;
        start[length++] = byte;
        at += byte == 0 ? 2 : 1;
    }
    *out = oriel_text_value(start, length);
    return at + 2;
}

bool ori_key_decode_bytes(const key *k, oriel_value *columns, size_t count, arena *store,
                          memory *mem)
{
    size_t length = ori_key_length(k);
    char *at = ori_arena_alloc(store, mem, ori_max_size(length, sizeof(key_room)));
    if (at == NULL) {
        return false;
    }
    if (ori_key_is_long(k)) {
        memcpy(at, k->bytes, length);
    } else {
        ori_key_bytes(k, (key_room *)at);
    }
    const char *end = at + length;
    for (size_t i = 0; i < count; i++) {
        switch (*at++) {
        case ORIEL_INT64:
            columns[i] = oriel_int64_value((int64_t)(ori_load64(at) ^ SIGN_BIT));
            at += 8;
            break;
        case ORIEL_DOUBLE:
            columns[i] = oriel_double_value(ori_real_from_order(ori_load64(at)));
            at += 8;
            break;
        case ORIEL_TEXT:
            if (i + 1 == count) {
                columns[i] = oriel_text_value(at, (size_t)(end - at));
            } else {
                at = decode_text(at, &columns[i]);
            }
            break;
        default:
            columns[i] = (oriel_value){.type = ORIEL_NULL};
        }
    }
    return true;
}
