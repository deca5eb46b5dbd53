#include "window/snapshot/section.h"

#include <inttypes.h>

#include "base/hash.h"

static const char magic[8] = {'O', 'R', 'I', 'E', 'L', 'W', 'I', 'N'};

enum {
    FORMAT_VERSION = 1,
    VERSION_AT = 8,
    GROUP_AT = 12,
    LENGTH_AT = 16,
    HEADING_AT = 24,
    CHECKSUM_SIZE = 8,
};

void ori_section_begin(wire_writer *out, uint32_t group, const section_heading *heading)
{
    out->bytes.count = 0;
    uint8_t frame[HEADING_AT] = {0};
    memcpy(frame, magic, sizeof magic);
    ori_store64(frame + VERSION_AT, (uint64_t)FORMAT_VERSION << 32 | group);
    ori_wire_put_raw(out, frame, sizeof frame);

    ori_wire_put_bytes(out, heading->definition.bytes, heading->definition.length);
    ori_wire_put_bytes(out, heading->strategy.bytes, heading->strategy.length);
    const int64_t numbers[] = {heading->watermark_ms,  heading->progress_ms, heading->clock_ms,
                               heading->next_sequence, heading->rows,        heading->late_rows,
                               heading->outside_rows,  heading->results};
    for (size_t i = 0; i < ORI_COUNT(numbers); i++) {
        ori_wire_put_integer(out, numbers[i]);
    }
}

void ori_section_end(wire_writer *out)
{
    uint8_t *checksum = ori_wire_extend(out, CHECKSUM_SIZE);
    if (checksum != NULL) {
        ori_store64(out->bytes.items + LENGTH_AT, out->bytes.count);
        ori_store64(checksum, ori_fixed_hash(out->bytes.items, out->bytes.count - CHECKSUM_SIZE));
    }
}

static void read_heading(wire_reader *in, section_heading *heading)
{
    heading->definition = ori_wire_bytes(in);
    heading->strategy = ori_wire_bytes(in);
    int64_t *const numbers[] = {&heading->watermark_ms,  &heading->progress_ms, &heading->clock_ms,
                                &heading->next_sequence, &heading->rows,        &heading->late_rows,
                                &heading->outside_rows,  &heading->results};
    for (size_t i = 0; i < ORI_COUNT(numbers); i++) {
        *numbers[i] = ori_wire_integer(in);
    }
    ori_wire_expect(in, heading->clock_ms >= 0);
}

oriel_status ori_section_read(oriel_text *rest, section *out, oriel_error *err)
{
    const uint8_t *bytes = (const uint8_t *)rest->bytes;
    if (memcmp(bytes, magic, ori_min_size(rest->length, sizeof magic)) != 0) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "no section of a snapshot starts here");
    }
    if (rest->length < HEADING_AT + CHECKSUM_SIZE) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is cut short");
    }
    uint64_t length = ori_load64(bytes + LENGTH_AT);
    if (length < HEADING_AT + CHECKSUM_SIZE || length > rest->length) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                        "the section is cut short or damaged: it has %zu of its %" PRIu64 " bytes",
                        rest->length, length);
    }
    const uint8_t *checksum = bytes + length - CHECKSUM_SIZE;
    if (ori_load64(checksum) != ori_fixed_hash(bytes, (size_t)length - CHECKSUM_SIZE)) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is damaged: its checksum is wrong");
    }
    uint32_t version = ori_load32(bytes + VERSION_AT);
    if (version != FORMAT_VERSION) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                        "the section has format %" PRIu32 ", and oriel %s reads format %d", version,
                        ORIEL_VERSION, FORMAT_VERSION);
    }
    out->group = ori_load32(bytes + GROUP_AT);
    out->records = (wire_reader){.at = bytes + HEADING_AT, .end = checksum};
    read_heading(&out->records, &out->heading);
    if (out->records.failed) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is damaged: its heading is wrong");
    }
    *rest = (oriel_text){rest->bytes + length, rest->length - (size_t)length};
    return ORIEL_OK;
}
