/* A key in stored state: its encoding, as bytes. */
#ifndef ORIEL_BASE_KEY_WIRE_H
#define ORIEL_BASE_KEY_WIRE_H

#include "base/key.h"
#include "base/wire.h"

static inline void ori_wire_put_key(wire_writer *out, const key *k)
{
    const key copy = *k;
    const size_t length = ori_key_length(&copy);
    if (ori_key_is_long(&copy)) {
        ori_wire_put_bytes(out, copy.bytes, length);
    } else if (ori_wire_has_room(out, 1 + sizeof(key_room))) {
        uint8_t *at = out->bytes.items + out->bytes.count;
        out->bytes.count += 1 + length;
        *at = (uint8_t)length;
        ori_store64(at + 1, copy.head);
        ori_store64(at + 9, copy.tail);
    }
}

static inline key ori_wire_key(wire_reader *in)
{
    oriel_text bytes = ori_wire_bytes(in);
    return ori_key_from_bytes((const uint8_t *)bytes.bytes, bytes.length);
}

#endif
