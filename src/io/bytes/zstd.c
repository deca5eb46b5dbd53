/* zstd through libzstd. */
#include <zstd.h>

#include "base/error.h"
#include "io/bytes/decoder.h"

enum {
    BLOCK_HEADER_SIZE = 3
};

typedef struct zstd_decoder {
    decoder base;
    ZSTD_DStream *stream;
    size_t hint; /* of how much input is wanted next; 0 between frames */
    bool may_hold_output;
} zstd_decoder;

/* A call that fails does not say what it has written. So none gets more than one block, nor the
 * header of the next, which libzstd's hint includes. */
static size_t next_input_size(const zstd_decoder *zstd, size_t available)
{
    const size_t wanted = zstd->hint > BLOCK_HEADER_SIZE ? zstd->hint - BLOCK_HEADER_SIZE : 1;
    return zstd->may_hold_output ? 0 : ori_min_size(wanted, available);
}

static oriel_status decode(decoder *self, transfer *bytes, oriel_error *err)
{
    zstd_decoder *zstd = (zstd_decoder *)self;
    /* libzstd fails after a few calls with nothing to do, as an idle pipe would cause. */
    while (bytes->out_left > 0 && (bytes->in_left > 0 || zstd->may_hold_output)) {
        ZSTD_inBuffer in = {bytes->in, next_input_size(zstd, bytes->in_left), 0};
        ZSTD_outBuffer out = {bytes->out, bytes->out_left, 0};
        const size_t result = ZSTD_decompressStream(zstd->stream, &out, &in);
        if (ZSTD_isError(result)) {
            return ori_fail(err, ORIEL_ERR_IO, "the zstd data is corrupt or unsupported: %s",
                            ZSTD_getErrorName(result));
        }
        ori_transfer_advance(bytes, in.pos, out.pos);
        zstd->hint = result;
        zstd->may_hold_output = result != 0 && out.pos == out.size;
    }
    return ORIEL_OK;
}

static oriel_status finish(decoder *self, transfer *bytes, oriel_error *err)
{
    (void)bytes;
    if (((zstd_decoder *)self)->hint != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "the zstd data is truncated");
    }
    return ORIEL_OK;
}

static void free_decoder(decoder *self, memory *mem)
{
    (void)ZSTD_freeDStream(((zstd_decoder *)self)->stream);
    ori_free(mem, self, sizeof(zstd_decoder));
}

oriel_status ori_zstd_decoder_new(memory *mem, decoder **out, oriel_error *err)
{
    zstd_decoder *zstd = ori_alloc(mem, sizeof *zstd);
    if (zstd == NULL) {
        return ori_memory_fail(mem, err);
    }
    *zstd = (zstd_decoder){.base = {decode, finish, .free = free_decoder},
                           .stream = ZSTD_createDStream()};
    if (zstd->stream == NULL) {
        free_decoder(&zstd->base, mem);
        return ori_fail_nomem(err);
    }
    *out = &zstd->base;
    return ORIEL_OK;
}
