/* gzip through zlib. */
#include <zlib.h>

#include "io/bytes/gzip.h"

enum {
    GZIP_WRAPPER = 16 /* added to the window bits */
};

typedef struct gzip_decoder {
    decoder base;
    z_stream stream;
    bool is_in_member;
} gzip_decoder;

static oriel_status decode(decoder *self, transfer *bytes, oriel_error *err)
{
    gzip_decoder *gzip = (gzip_decoder *)self;
    z_stream *stream = &gzip->stream;
    if (!gzip->is_in_member && !ori_gzip_has_member(bytes)) {
        return ORIEL_OK;
    }
    stream->next_in = (Bytef *)bytes->in;
    stream->avail_in = (uInt)bytes->in_left;
    stream->next_out = (Bytef *)bytes->out;
    stream->avail_out = (uInt)bytes->out_left;
    int result = inflate(stream, Z_NO_FLUSH);
    ori_transfer_advance(bytes, bytes->in_left - stream->avail_in,
                         bytes->out_left - stream->avail_out);
    gzip->is_in_member = result != Z_STREAM_END;
    switch (result) {
    case Z_STREAM_END:
        (void)inflateReset(stream);
        return ORIEL_OK;
    case Z_OK:
    case Z_BUF_ERROR:
        return ORIEL_OK;
    case Z_MEM_ERROR:
        return ori_fail_nomem(err);
    default:
        return ori_gzip_fail(stream->msg != NULL ? stream->msg : zError(result), err);
    }
}

static oriel_status finish(decoder *self, transfer *bytes, oriel_error *err)
{
    (void)bytes;
    return ori_gzip_check_end(((gzip_decoder *)self)->is_in_member, err);
}

static void free_decoder(decoder *self, memory *mem)
{
    (void)inflateEnd(&((gzip_decoder *)self)->stream);
    ori_free(mem, self, sizeof(gzip_decoder));
}

oriel_status ori_gzip_decoder_new(memory *mem, decoder **out, oriel_error *err)
{
    gzip_decoder *gzip = ori_alloc_zeroed(mem, sizeof *gzip);
    if (gzip == NULL || inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        ori_free(mem, gzip, sizeof *gzip);
        return ori_fail_nomem(err);
    }
    gzip->base = (decoder){decode, finish, .free = free_decoder};
    *out = &gzip->base;
    return ORIEL_OK;
}
