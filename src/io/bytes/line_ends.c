/* Lines that end with a bare carriage return, as the classic Mac OS and its Excel wrote them. */
#include <string.h>

#include "io/bytes/decoder.h"

typedef struct line_decoder {
    decoder base;
    bool *has_cr_ends;
    bool is_converting;
    bool is_in_quotes; /* in the first line */
} line_decoder;

static void pass_on(transfer *bytes, size_t length)
{
    if (length > 0) { /* before the first read, `in` is NULL */
        memcpy(bytes->out, bytes->in, length);
        ori_transfer_advance(bytes, length, length);
    }
}

/* Stops before the line's end, and judges that if the byte after it has come. */
static void pass_first_line(line_decoder *self, transfer *bytes)
{
    const char *in = bytes->in;
    const size_t most = ori_min_size(bytes->in_left, bytes->out_left);
    size_t length = 0;
    for (; length < most && in[length] != '\n' && (in[length] != '\r' || self->is_in_quotes);
         length++) {
        self->is_in_quotes ^= in[length] == '"';
    }
    const size_t after = length + (length < most && in[length] == '\r');
    if (length < most && after < bytes->in_left) {
        self->base.is_needless = in[after] == '\n';
        self->is_converting = *self->has_cr_ends = !self->base.is_needless;
    }
    pass_on(bytes, length);
}

static oriel_status decode(decoder *base, transfer *bytes, oriel_error *err)
{
    (void)err;
    line_decoder *self = (line_decoder *)base;
    if (!self->is_converting) {
        pass_first_line(self, bytes);
    }
    if (self->is_converting) {
        char *at = bytes->out;
        pass_on(bytes, ori_min_size(bytes->in_left, bytes->out_left));
        for (; at < bytes->out; at++) {
            *at = *at == '\r' ? '\n' : *at;
        }
    }
    return ORIEL_OK;
}

/* All that can be left is the end of the only line. */
static oriel_status finish(decoder *base, transfer *bytes, oriel_error *err)
{
    ((line_decoder *)base)->is_converting = true;
    return decode(base, bytes, err);
}

static void free_decoder(decoder *self, memory *mem)
{
    ori_free(mem, self, sizeof(line_decoder));
}

oriel_status ori_line_end_decoder_new(memory *mem, bool *has_cr_ends, decoder **out,
                                      oriel_error *err)
{
    line_decoder *self = ori_alloc(mem, sizeof *self);
    if (self == NULL) {
        return ori_memory_fail(mem, err);
    }
    *self = (line_decoder){{decode, finish, .free = free_decoder}, .has_cr_ends = has_cr_ends};
    *out = &self->base;
    return ORIEL_OK;
}
