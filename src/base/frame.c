#include "base/frame.h"

#include <inttypes.h>

#include "base/hash.h"

enum {
    VERSION_AT = 8,
    LABEL_AT = 12,
    LENGTH_AT = 16,
    BODY_AT = 24,
    CHECKSUM_SIZE = 8,
};

void ori_frame_begin(wire_writer *out, const frame_format *format, uint32_t label)
{
    out->bytes.count = 0;
    uint8_t start[BODY_AT] = {0};
    memcpy(start, format->magic, VERSION_AT);
    ori_store64(start + VERSION_AT, (uint64_t)format->version << 32 | label);
    ori_wire_put_raw(out, start, sizeof start);
}

void ori_frame_close(wire_writer *out)
{
    if (ori_wire_extend(out, CHECKSUM_SIZE) != NULL) {
        ori_store64(out->bytes.items + LENGTH_AT, out->bytes.count);
    }
}

void ori_frame_seal(wire_writer *out)
{
    if (!out->failed) {
        const size_t length = out->bytes.count - CHECKSUM_SIZE;
        ori_store64(out->bytes.items + length, ori_fixed_hash(out->bytes.items, length));
    }
}

void ori_frame_end(wire_writer *out)
{
    ori_frame_close(out);
    ori_frame_seal(out);
}

oriel_status ori_frame_read(oriel_text *rest, const frame_format *format, uint32_t *label,
                            wire_reader *body, oriel_error *err)
{
    const uint8_t *bytes = (const uint8_t *)rest->bytes;
    if (rest->length > 0 &&
        memcmp(bytes, format->magic, ori_min_size(rest->length, VERSION_AT)) != 0) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "no %s starts here", format->what);
    }
    if (rest->length < BODY_AT + CHECKSUM_SIZE) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is cut short");
    }
    uint64_t length = ori_load64(bytes + LENGTH_AT);
    if (length < BODY_AT + CHECKSUM_SIZE || length > rest->length) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                        "the section is cut short or damaged: it has %zu of its %" PRIu64 " bytes",
                        rest->length, length);
    }
    const uint8_t *checksum = bytes + length - CHECKSUM_SIZE;
    if (ori_load64(checksum) != ori_fixed_hash(bytes, (size_t)length - CHECKSUM_SIZE)) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is damaged: its checksum is wrong");
    }
    uint32_t version = ori_load32(bytes + VERSION_AT);
    if (version != format->version) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                        "the section has format %" PRIu32 ", and oriel %s reads format %" PRIu32,
                        version, ORIEL_VERSION, format->version);
    }
    *label = ori_load32(bytes + LABEL_AT);
    *body = (wire_reader){.at = bytes + BODY_AT, .end = checksum};
    *rest = (oriel_text){rest->bytes + length, rest->length - (size_t)length};
    return ORIEL_OK;
}
