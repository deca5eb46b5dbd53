/* What turns one stream of bytes into another: gzip, zstd, an encoding, or a way to end lines. */
#ifndef ORIEL_IO_BYTES_DECODER_H
#define ORIEL_IO_BYTES_DECODER_H

#include <oriel/batch.h>

#include "base/memory.h"

/* A decoder moves each pointer past what it has used. */
typedef struct transfer {
    char *in;
    size_t in_left;
    char *out;
    size_t out_left;
} transfer;

static inline void ori_transfer_advance(transfer *bytes, size_t consumed, size_t produced)
{
    bytes->in += consumed;
    bytes->in_left -= consumed;
    bytes->out += produced;
    bytes->out_left -= produced;
}

/* The first member of each decoder's own struct. Messages give the cause, and not the file. */
typedef struct decoder decoder;
struct decoder {
    /* Makes progress if any is possible. What it produced counts even if it fails. */
    oriel_status (*decode)(decoder *self, transfer *bytes, oriel_error *err);
    /* Runs once, when the input has ended and `decode` can do no more. */
    oriel_status (*finish)(decoder *self, transfer *bytes, oriel_error *err);
    void (*free)(decoder *self, memory *mem);
    bool is_needless; /* it has found that the rest of the input may pass as it is */
};

/* These read any number of members or frames, one after another. */
oriel_status ori_gzip_decoder_new(memory *mem, decoder **out, oriel_error *err);
oriel_status ori_zstd_decoder_new(memory *mem, decoder **out, oriel_error *err);

/* Converts to UTF-8. `encoding` is borrowed; an unknown one is ORIEL_ERR_INVALID. */
oriel_status ori_text_decoder_new(memory *mem, const char *encoding, decoder **out,
                                  oriel_error *err);

/* If the first line ends with a bare CR, it sets the flag, and makes every CR a line feed. */
oriel_status ori_line_end_decoder_new(memory *mem, bool *has_cr_ends, decoder **out,
                                      oriel_error *err);

typedef enum json_shape {
    JSON_SHAPE_UNKNOWN, /* until more has come */
    JSON_IN_LINES,
    JSON_ACROSS_LINES, /* an array of objects, or indented objects */
} json_shape;

json_shape ori_json_shape_of(oriel_text start, bool is_all);

/* Puts each object of JSON_ACROSS_LINES on a line. */
oriel_status ori_json_lines_decoder_new(memory *mem, decoder **out, oriel_error *err);

#endif
