/* zstd through libzstd. */
#include <zstd.h>

#include "base/error.h"
#include "io/bytes/decoder.h"

typedef struct zstd_decoder {
    decoder base;
    ZSTD_DStream *stream;
    bool is_in_frame;
    bool may_hold_output;
} zstd_decoder;

static oriel_status decode(decoder *self, transfer *bytes, oriel_error *err)
{
    zstd_decoder *zstd = (zstd_decoder *)self;
    /* libzstd fails after a few calls with nothing to do, as an idle pipe would cause. */
    if (bytes->in_left == 0 && !zstd->may_hold_output) {
        return ORIEL_OK;
    }
    ZSTD_inBuffer in = {bytes->in, bytes->in_left, 0};
    ZSTD_outBuffer out = {bytes->out, bytes->out_left, 0};
    size_t result = ZSTD_decompressStream(zstd->stream, &out, &in);
    if (ZSTD_isError(result)) {
        return ori_fail(err, ORIEL_ERR_IO, "the zstd data is corrupt or unsupported: %s",
                        ZSTD_getErrorName(result));
    }
    ori_transfer_advance(bytes, in.pos, out.pos);
    zstd->is_in_frame = result != 0;
    zstd->may_hold_output = zstd->is_in_frame && out.pos == out.size;
    return ORIEL_OK;
}

static oriel_status finish(decoder *self, transfer *bytes, oriel_error *err)
{
    (void)bytes;
    if (((zstd_decoder *)self)->is_in_frame) {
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
