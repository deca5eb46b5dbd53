/*
 * Messages on their way to Kafka, one after another in a buffer. They are stored in checkpoints in
 * this form, which is that of base/wire.h:
 *
 *     count   the topic's place among those of the sink
 *     count   the timestamp in milliseconds, or 0 for the time of sending
 *     count   1 if a key follows, plus 2 if a value does
 *     bytes   the key, and then the value
 */
#ifndef ORIEL_IO_KAFKA_WRITE_RECORDS_H
#define ORIEL_IO_KAFKA_WRITE_RECORDS_H

#include "base/wire.h"

typedef struct kafka_record {
    size_t topic;
    int64_t timestamp_ms;
    oriel_text key, value; /* the bytes are NULL if there is none */
} kafka_record;

enum {
    RECORD_HAS_KEY = 1,
    RECORD_HAS_VALUE = 2,
};

static inline void ori_put_kafka_record(wire_writer *out, const kafka_record *record)
{
    ori_wire_put_count(out, record->topic);
    ori_wire_put_count(out, (uint64_t)record->timestamp_ms);
    ori_wire_put_count(out, (record->key.bytes != NULL ? RECORD_HAS_KEY : 0) |
                                (record->value.bytes != NULL ? RECORD_HAS_VALUE : 0));
    if (record->key.bytes != NULL) {
        ori_wire_put_bytes(out, record->key.bytes, record->key.length);
    }
    if (record->value.bytes != NULL) {
        ori_wire_put_bytes(out, record->value.bytes, record->value.length);
    }
}

static inline oriel_text ori_written_records(const wire_writer *out)
{
    return out->bytes.count > 0 ? (oriel_text){(const char *)out->bytes.items, out->bytes.count}
                                : (oriel_text){"", 0};
}

static inline wire_reader ori_read_records(oriel_text records)
{
    const uint8_t *start = (const uint8_t *)records.bytes;
    return (wire_reader){start, .end = start + records.length};
}

/* False at the end, or once the reader has failed. */
static inline bool ori_next_kafka_record(wire_reader *in, kafka_record *out)
{
    if (in->at == in->end) {
        return false;
    }
    *out = (kafka_record){0};
    out->topic = (size_t)ori_wire_count(in);
    out->timestamp_ms = (int64_t)ori_wire_tally(in);
    const uint64_t parts = ori_wire_count(in);
    if (parts & RECORD_HAS_KEY) {
        out->key = ori_wire_bytes(in);
    }
    if (parts & RECORD_HAS_VALUE) {
        out->value = ori_wire_bytes(in);
    }
    return ori_wire_expect(in, parts <= (RECORD_HAS_KEY | RECORD_HAS_VALUE));
}

#endif
