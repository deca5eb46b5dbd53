/*
 * The frame around each section of stored state. Numbers are big-endian.
 *
 *     magic      8 bytes
 *     version    4 bytes
 *     label      4 bytes, such as a key group
 *     length     8 bytes, of the whole section
 *     body
 *     checksum   8 bytes: XXH3 of all that comes before
 */
#ifndef ORIEL_BASE_FRAME_H
#define ORIEL_BASE_FRAME_H

#include "base/wire.h"

typedef struct frame_format {
    char magic[8 + 1];
    uint32_t version;
    const char *what; /* for messages */
} frame_format;

/* Empties the writer first. Write the body between the two calls. */
void ori_frame_begin(wire_writer *out, const frame_format *format, uint32_t label);
void ori_frame_end(wire_writer *out);

/* The halves of ori_frame_end. The second makes the checksum, and allocates nothing. */
void ori_frame_close(wire_writer *out);
void ori_frame_seal(wire_writer *out);

/* Checks the section at the start of `rest`, and moves `rest` past it. */
oriel_status ori_frame_read(oriel_text *rest, const frame_format *format, uint32_t *label,
                            wire_reader *body, oriel_error *err);

#endif
