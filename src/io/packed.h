/*
 * The values of a ROW, ARRAY or MAP, one after the other in a text. A MAP has a key, its value, the
 * next key, and so on. Each value is its oriel_type in a byte, and then:
 *
 *     NULL             nothing
 *     integer, double  8 bytes, little-endian
 *     text             a length in 4 bytes, little-endian, and the bytes
 *
 * Windows store these texts, so the layout is part of the format of snapshots.
 */
#ifndef ORIEL_IO_PACKED_H
#define ORIEL_IO_PACKED_H

#include <endian.h>
#include <string.h>

#include <oriel/batch.h>

enum {
    PACKED_TEXT_HEAD = 5,
    PACKED_NUMBER = 9,
};

static inline size_t ori_packed_size(const oriel_value *value)
{
    return value->type == ORIEL_NULL   ? 1
           : value->type == ORIEL_TEXT ? PACKED_TEXT_HEAD + value->text.length
                                       : PACKED_NUMBER;
}

/* What stands before the bytes of a text, for one that is written in place. */
static inline char *ori_pack_text_head(char *out, size_t length)
{
    const uint32_t stored = htole32((uint32_t)length);
    *out = ORIEL_TEXT;
    memcpy(out + 1, &stored, sizeof stored);
    return out + PACKED_TEXT_HEAD;
}

/* Returns the end. */
static inline char *ori_pack(char *out, const oriel_value *value)
{
    if (value->type == ORIEL_TEXT) {
        out = ori_pack_text_head(out, value->text.length);
        if (value->text.length > 0) {
            memcpy(out, value->text.bytes, value->text.length);
        }
        return out + value->text.length;
    }
    *out = (char)value->type;
    if (value->type == ORIEL_NULL) {
        return out + 1;
    }
    const uint64_t stored = htole64((uint64_t)value->integer);
    memcpy(out + 1, &stored, sizeof stored);
    return out + PACKED_NUMBER;
}

/* Takes the first value off `rest`, and borrows its text. Past the end it gives NULL. */
static inline oriel_value ori_unpack(oriel_text *rest)
{
    oriel_value value = {ORIEL_NULL, {0}};
    if (rest->length == 0) {
        return value;
    }
    value.type = (uint8_t)rest->bytes[0];
    if (value.type == ORIEL_TEXT) {
        uint32_t length;
        memcpy(&length, rest->bytes + 1, sizeof length);
        value.text = (oriel_text){rest->bytes + PACKED_TEXT_HEAD, le32toh(length)};
    } else if (value.type != ORIEL_NULL) {
        uint64_t stored;
        memcpy(&stored, rest->bytes + 1, sizeof stored);
        value.integer = (int64_t)le64toh(stored);
    }
    const size_t size = ori_packed_size(&value);
    *rest = (oriel_text){rest->bytes + size, rest->length - size};
    return value;
}

#endif
