#include "stream/checkpoint/record.h"

#include "base/frame.h"
#include "base/hash.h"
#include "base/row.h"
#include "base/text.h"

static const frame_format format = {"ORIELCKP", 1, "checkpoint"};

bool ori_record_has_participant(const checkpoint_record *record, const char *name)
{
    const uint8_t *start = (const uint8_t *)record->participants.bytes;
    for (wire_reader in = {start, .end = start + record->participants.length};
         in.at < in.end && !in.failed; (void)ori_wire_bytes(&in)) {
        if (ori_text_equals(ori_wire_bytes(&in), ori_text_of(name))) {
            return true;
        }
    }
    return false;
}

void ori_record_put_heading(wire_writer *out, const checkpoint_record *record)
{
    ori_frame_begin(out, &format, 0);
    ori_wire_put_count(out, (uint64_t)record->number);
    ori_wire_put_count(out, (uint64_t)record->step);
    ori_wire_put_count(out, record->has_ended);
    ori_wire_put_bytes(out, record->description.bytes, record->description.length);
    ori_wire_put_bytes(out, record->participants.bytes, record->participants.length);
    ori_wire_put_count(out, record->piece_count);
    for (size_t i = 0; i < record->piece_count; i++) {
        const oriel_text piece = record->pieces[i];
        ori_wire_put_count(out, piece.length);
        ori_wire_put_count(out, ori_fixed_hash(piece.bytes, piece.length));
    }
    ori_frame_end(out);
}

/* Whether the frame is sound for the version that it names. */
static bool is_of_another_format(oriel_text bytes)
{
    frame_format other = format;
    const size_t version_at = sizeof other.magic - 1;
    if (bytes.length < version_at + sizeof other.version) {
        return false;
    }
    other.version = ori_load32((const uint8_t *)bytes.bytes + version_at);
    return ori_frame_read(&bytes, &other, &(uint32_t){0}, &(wire_reader){0}, NULL) == ORIEL_OK;
}

static bool has_pieces(wire_reader *in, oriel_text rest)
{
    for (size_t count = ori_wire_length(in); count > 0; count--) {
        const uint64_t length = ori_wire_count(in);
        if (length > rest.length || ori_wire_count(in) != ori_fixed_hash(rest.bytes, length)) {
            return false;
        }
        rest = (oriel_text){rest.bytes + length, rest.length - length};
    }
    return !in->failed && in->at == in->end && rest.length == 0;
}

oriel_status ori_record_read(oriel_text bytes, checkpoint_record *record, oriel_text *snapshot,
                             bool *is_damaged, oriel_error *err)
{
    wire_reader in;
    *snapshot = bytes;
    const oriel_status status = ori_frame_read(snapshot, &format, &(uint32_t){0}, &in, err);
    if (status != ORIEL_OK) {
        *is_damaged = !is_of_another_format(bytes);
        return status;
    }
    record->number = (int64_t)ori_wire_tally(&in);
    record->step = (int64_t)ori_wire_tally(&in);
    record->has_ended = ori_wire_count(&in) != 0;
    record->description = ori_wire_bytes(&in);
    record->participants = ori_wire_bytes(&in);
    record->pieces = snapshot;
    record->piece_count = snapshot->length > 0;
    *is_damaged = !has_pieces(&in, *snapshot);
    return *is_damaged ? ori_fail(err, ORIEL_ERR_SNAPSHOT, "its state does not match its checksums")
                       : ORIEL_OK;
}
