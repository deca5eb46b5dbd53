/* What turns one stream of bytes into another: gzip, zstd, or a text encoding. */
#ifndef ORIEL_IO_BYTES_DECODER_H
#define ORIEL_IO_BYTES_DECODER_H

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
};

/* These read any number of members or frames, one after another. */
oriel_status ori_gzip_decoder_new(memory *mem, decoder **out, oriel_error *err);
oriel_status ori_zstd_decoder_new(memory *mem, decoder **out, oriel_error *err);

/* Converts to UTF-8. `encoding` is borrowed; an unknown one is ORIEL_ERR_INVALID. */
oriel_status ori_text_decoder_new(memory *mem, const char *encoding, decoder **out,
                                  oriel_error *err);

#endif
