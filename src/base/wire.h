/*
 * The encoding of stored state, the same on every machine:
 *
 *     count    LEB128
 *     integer  zigzag, then LEB128
 *     double   IEEE 754, 8 bytes, big-endian
 *     bytes    a count, then the bytes
 *     value    its oriel_type as a count, then an integer, a double, bytes or nothing
 *
 * Failures stick, so callers write or read a whole record and check once.
 */
#ifndef ORIEL_BASE_WIRE_H
#define ORIEL_BASE_WIRE_H

#include <oriel/batch.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"

typedef struct wire_writer {
    memory *mem;
    ORI_ARRAY(uint8_t) bytes;
    bool failed; /* for want of memory */
} wire_writer;

/* Appends `length` bytes for the caller to fill, or returns NULL. */
uint8_t *ori_wire_extend(wire_writer *out, size_t length);

/* With no count before them. */
void ori_wire_put_raw(wire_writer *out, const void *bytes, size_t length);

void ori_wire_put_bytes(wire_writer *out, const void *bytes, size_t length);
void ori_wire_put_row(wire_writer *out, const oriel_value *row, size_t count);

/* The rest are inline, because a checkpoint calls them several times for each open window. */

bool ori_wire_grow(wire_writer *out, size_t length);

static inline bool ori_wire_has_room(wire_writer *out, size_t length)
{
    return ORI_LIKELY(length < out->bytes.capacity - out->bytes.count) ||
           ori_wire_grow(out, length);
}

/* Writes the low 56 bits as 8 bytes of LEB128 that all say "more follows". */
static inline void ori_wire_spread(uint8_t *at, uint64_t bits)
{
    bits = (bits & 0x000000000fffffff) | (bits & 0x00fffffff0000000) << 4;
    bits = (bits & 0x00003fff00003fff) | (bits & 0x0fffc0000fffc000) << 2;
    bits = (bits & 0x007f007f007f007f) | (bits & 0x3f803f803f803f80) << 1;
    ori_store64(at, __builtin_bswap64(bits | 0x8080808080808080));
}

/* No loop, whose end the processor would often guess wrong. */
static inline void ori_wire_put_count(wire_writer *out, uint64_t count)
{
    if (!ori_wire_has_room(out, 10)) {
        return;
    }
    uint8_t *at = out->bytes.items + out->bytes.count;
    if (count < 0x80) {
        out->bytes.count++;
        *at = (uint8_t)count;
        return;
    }
    const unsigned last = (unsigned)(63 - __builtin_clzll(count)) / 7;
    out->bytes.count += last + 1;
    ori_wire_spread(at, count);
    at[8] = (uint8_t)(count >> 56 | 0x80);
    at[last] = (uint8_t)(count >> 7 * last);
}

static inline void ori_wire_put_integer(wire_writer *out, int64_t integer)
{
    uint64_t doubled = (uint64_t)integer << 1;
    ori_wire_put_count(out, integer < 0 ? ~doubled : doubled);
}

static inline void ori_wire_put_real(wire_writer *out, double real)
{
    if (ori_wire_has_room(out, 8)) {
        out->bytes.count += 8;
        ori_store64(out->bytes.items + out->bytes.count - 8, ori_real_bits(real));
    }
}

/* Once it has failed, it gives zeros. Text and keys borrow its bytes. */
typedef struct wire_reader {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
} wire_reader;

/* Fails the reader unless the condition holds. Returns whether the reader is still good. */
static inline bool ori_wire_expect(wire_reader *in, bool condition)
{
    in->failed |= !condition;
    return !in->failed;
}

uint64_t ori_wire_count(wire_reader *in);

/* A count of rows so far, which fits a signed integer. */
uint64_t ori_wire_tally(wire_reader *in);

/* A count of things that follow, and that take at least a byte each. */
size_t ori_wire_length(wire_reader *in);

int64_t ori_wire_integer(wire_reader *in);
double ori_wire_real(wire_reader *in);
oriel_text ori_wire_bytes(wire_reader *in);
void ori_wire_row(wire_reader *in, const oriel_field *fields, size_t count, oriel_value *row);

#endif
