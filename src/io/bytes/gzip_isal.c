/* gzip through ISA-L, which inflates more than twice as fast as zlib. */
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "io/bytes/gzip.h"

typedef struct gzip_decoder {
    decoder base;
    enum {
        BETWEEN_MEMBERS,
        IN_HEADER,
        IN_BODY
    } place;
    /* isal_inflate can read the header too, but forgets its flags if it comes in pieces. */
    struct isal_gzip_header header;
    struct inflate_state state;
    int failure;
} gzip_decoder;

static const char *cause_of(int result)
{
    switch (result) {
    case ISAL_INCORRECT_CHECKSUM:
        return "incorrect data check";
    case ISAL_INVALID_WRAPPER:
    case ISAL_UNSUPPORTED_METHOD:
        return "incorrect header check";
    default:
        return "invalid compressed block";
    }
}

static int inflate_member(gzip_decoder *gzip)
{
    if (gzip->place == IN_HEADER) {
        int result = isal_read_gzip_header(&gzip->state, &gzip->header);
        if (result != ISAL_DECOMP_OK) {
            return result == ISAL_END_INPUT ? ISAL_DECOMP_OK : result;
        }
        gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
        gzip->place = IN_BODY;
    }
    int result = isal_inflate(&gzip->state);
    if (gzip->state.block_state == ISAL_BLOCK_FINISH) {
        gzip->place = BETWEEN_MEMBERS;
    }
    return result;
}

/* What came before the damage may lie in ISA-L's own buffer, and no further call would give it. */
static oriel_status drain_and_fail(gzip_decoder *gzip, transfer *bytes, oriel_error *err)
{
    struct inflate_state *state = &gzip->state;
    const size_t held = (size_t)(state->tmp_out_valid - state->tmp_out_processed);
    const size_t length = ori_min_size(held, bytes->out_left);
    memcpy(bytes->out, state->tmp_out_buffer + state->tmp_out_processed, length);
    state->tmp_out_processed += (int32_t)length;
    ori_transfer_advance(bytes, 0, length);
    return length < held ? ORIEL_OK : ori_gzip_fail(cause_of(gzip->failure), err);
}

static oriel_status decode(decoder *self, transfer *bytes, oriel_error *err)
{
    gzip_decoder *gzip = (gzip_decoder *)self;
    struct inflate_state *state = &gzip->state;
    if (gzip->failure != ISAL_DECOMP_OK) {
        return drain_and_fail(gzip, bytes, err);
    }
    if (gzip->place == BETWEEN_MEMBERS) {
        if (!ori_gzip_has_member(bytes)) {
            return ORIEL_OK;
        }
        isal_inflate_init(state);
        isal_gzip_header_init(&gzip->header);
        gzip->place = IN_HEADER;
    }
    state->next_in = (uint8_t *)bytes->in;
    state->avail_in = (uint32_t)bytes->in_left;
    state->next_out = (uint8_t *)bytes->out;
    state->avail_out = (uint32_t)bytes->out_left;
    gzip->failure = inflate_member(gzip);
    ori_transfer_advance(bytes, bytes->in_left - state->avail_in,
                         bytes->out_left - state->avail_out);
    return gzip->failure == ISAL_DECOMP_OK ? ORIEL_OK : drain_and_fail(gzip, bytes, err);
}

static oriel_status finish(decoder *self, transfer *bytes, oriel_error *err)
{
    (void)bytes;
    return ori_gzip_check_end(((gzip_decoder *)self)->place != BETWEEN_MEMBERS, err);
}

static void free_decoder(decoder *self, memory *mem)
{
    ori_free(mem, self, sizeof(gzip_decoder));
}

oriel_status ori_gzip_decoder_new(memory *mem, decoder **out, oriel_error *err)
{
    gzip_decoder *gzip = ori_alloc_zeroed(mem, sizeof *gzip);
    if (gzip == NULL) {
        return ori_memory_fail(mem, err);
    }
    gzip->base = (decoder){decode, finish, .free = free_decoder};
    *out = &gzip->base;
    return ORIEL_OK;
}
