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

#include "base/error.h"
#include "base/memory.h"

struct key;

typedef struct wire_writer {
    memory *mem;
    ORI_ARRAY(uint8_t) bytes;
    bool failed; /* for want of memory */
} wire_writer;

/* Appends `length` bytes for the caller to fill, or returns NULL. */
uint8_t *ori_wire_extend(wire_writer *out, size_t length);

/* With no count before them. */
void ori_wire_put_raw(wire_writer *out, const void *bytes, size_t length);

void ori_wire_put_count(wire_writer *out, uint64_t count);
void ori_wire_put_integer(wire_writer *out, int64_t integer);
void ori_wire_put_real(wire_writer *out, double real);
void ori_wire_put_bytes(wire_writer *out, const void *bytes, size_t length);
void ori_wire_put_key(wire_writer *out, const struct key *k);
void ori_wire_put_row(wire_writer *out, const oriel_value *row, size_t count);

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
struct key ori_wire_key(wire_reader *in);
void ori_wire_row(wire_reader *in, const oriel_field *fields, size_t count, oriel_value *row);

#endif
