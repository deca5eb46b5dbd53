/* Lays the keys or values of messages out as the lines of a block, so that none runs into the next.
 */
#ifndef ORIEL_IO_KAFKA_READ_FRAMING_H
#define ORIEL_IO_KAFKA_READ_FRAMING_H

#include "io/read/block.h"
#include "io/reader.h"

/* Set the first two members, and zero the rest. */
typedef struct framer {
    const reader_options *format;
    memory *mem;
    byte_array bytes;
    ORI_ARRAY(uint16_t) owners; /* the message of each line */
    int64_t tail_count;         /* of messages of Flink's CSV that go on after their row */
} framer;

void ori_framer_clear(framer *self);

/* Whether it has no row, and is no error: a null or, but in Flink's CSV, an empty message. */
bool ori_is_void(const framer *self, oriel_text message);

/* A message that cannot be a row is ORIEL_ERR_BAD_ROW, and adds no line. */
oriel_status ori_framer_add(framer *self, oriel_text message, uint16_t owner, oriel_error *err);

/* Borrowed until the next change. */
oriel_status ori_framer_block(framer *self, row_block *out, oriel_error *err);

static inline uint16_t ori_owner_of_line(const framer *self, int64_t line)
{
    return self->owners.items[line - 1];
}

void ori_framer_free(framer *self);

#endif
