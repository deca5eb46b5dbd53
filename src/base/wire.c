#include "base/wire.h"

#include "base/row.h"

bool ori_wire_grow(wire_writer *out, size_t length)
{
    /* One byte more, so that the array exists even when nothing is written. */
    out->failed = out->failed || length >= SIZE_MAX - out->bytes.count ||
                  !ori_array_reserve(out->mem, &out->bytes, out->bytes.count + length + 1);
    return !out->failed;
}

uint8_t *ori_wire_extend(wire_writer *out, size_t length)
{
    if (out->failed || !ori_wire_has_room(out, length)) {
        return NULL;
    }
    out->bytes.count += length;
    return out->bytes.items + out->bytes.count - length;
}

void ori_wire_put_raw(wire_writer *out, const void *bytes, size_t length)
{
    uint8_t *room = ori_wire_extend(out, length);
    if (room != NULL && length > 0) {
        memcpy(room, bytes, length);
    }
}

void ori_wire_put_bytes(wire_writer *out, const void *bytes, size_t length)
{
    ori_wire_put_count(out, length);
    ori_wire_put_raw(out, bytes, length);
}

void ori_wire_put_row(wire_writer *out, const oriel_value *row, size_t count)
{
    for (const oriel_value *value = row; value < row + count; value++) {
        ori_wire_put_count(out, value->type);
        if (value->type == ORIEL_INT64) {
            ori_wire_put_integer(out, value->integer);
        } else if (value->type == ORIEL_DOUBLE) {
            ori_wire_put_real(out, value->real);
        } else if (value->type == ORIEL_TEXT) {
            ori_wire_put_bytes(out, value->text.bytes, value->text.length);
        }
    }
}

uint64_t ori_wire_count(wire_reader *in)
{
    uint64_t count = 0;
    for (int shift = 0; ori_wire_expect(in, in->at < in->end && shift < 64); shift += 7) {
        uint8_t byte = *in->at++;
        count |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return count;
        }
    }
    return 0;
}

uint64_t ori_wire_tally(wire_reader *in)
{
    uint64_t count = ori_wire_count(in);
    return ori_wire_expect(in, count <= INT64_MAX) ? count : 0;
}

size_t ori_wire_length(wire_reader *in)
{
    uint64_t length = ori_wire_count(in);
    return ori_wire_expect(in, length <= (uint64_t)(in->end - in->at)) ? (size_t)length : 0;
}

int64_t ori_wire_integer(wire_reader *in)
{
    uint64_t zigzag = ori_wire_count(in);
    return (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1);
}

double ori_wire_real(wire_reader *in)
{
    if (!ori_wire_expect(in, in->end - in->at >= 8)) {
        return 0;
    }
    in->at += 8;
    return ori_real_from_bits(ori_load64(in->at - 8));
}

oriel_text ori_wire_bytes(wire_reader *in)
{
    size_t length = ori_wire_length(in);
    in->at += length;
    return (oriel_text){(const char *)in->at - length, length};
}

void ori_wire_row(wire_reader *in, const oriel_field *fields, size_t count, oriel_value *row)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t type = ori_wire_count(in);
        row[i] = (oriel_value){.type = ORIEL_NULL};
        if (type == ORIEL_INT64) {
            row[i] = oriel_int64_value(ori_wire_integer(in));
        } else if (type == ORIEL_DOUBLE) {
            row[i] = oriel_double_value(ori_wire_real(in));
        } else if (type == ORIEL_TEXT) {
            row[i] = (oriel_value){.type = ORIEL_TEXT, .text = ori_wire_bytes(in)};
        }
        bool fits = ori_value_check(&fields[i], &row[i], ORIEL_ERR_SNAPSHOT, NULL) == ORIEL_OK;
        ori_wire_expect(in, type <= ORIEL_TEXT && fits);
    }
}
