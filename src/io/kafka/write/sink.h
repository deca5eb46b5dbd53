/*
 * Writes a job's records to Kafka, as its checkpoints allow.
 *
 * At least once, they are sent as they come, and a flush waits for the brokers. Exactly once, they
 * are held until the next checkpoint, stored in it, and sent when it is in place (transactions.h).
 * So no transaction stays open between checkpoints, and several sinks need no common one.
 *
 * A checkpoint has, in the encoding of base/wire.h:
 *
 *     bytes   the transactional id; empty if the job ran at least once
 *     count   the number of the last checkpoint before this whose records were sent, or 0
 *     bytes   the records since (records.h)
 */
#ifndef ORIEL_IO_KAFKA_WRITE_SINK_H
#define ORIEL_IO_KAFKA_WRITE_SINK_H

#include "io/kafka/write/destination.h"
#include "stream/checkpoint/participant.h"

enum {
    MOST_ID_PREFIX_BYTES = 200
};

#define ID_PREFIX_RULE "from 1 to 200 bytes"

static inline bool ori_is_id_prefix(const char *text)
{
    return text[0] != '\0' && strlen(text) <= MOST_ID_PREFIX_BYTES;
}

/* What it points to must outlive the sink. */
typedef struct kafka_sink_options {
    kafka_destination to;
    bool keeps_checkpoints;
    bool is_exactly_once; /* as asked for; it needs checkpoints */
    /* Each new job adds random digits, so that no two share an id by mistake. */
    const char *id_prefix;
    const char *way_to_at_least_once; /* for messages: the setting that asks for it */
} kafka_sink_options;

typedef struct kafka_sink kafka_sink;

/* Waits until the brokers have shown the topics. */
oriel_status ori_kafka_sink_open(const kafka_sink_options *options, kafka_sink **out,
                                 oriel_error *err);

/* Accepts NULL. It sends nothing more. */
void ori_kafka_sink_free(kafka_sink *sink);

/* Takes whole records. */
oriel_status ori_kafka_sink_write(kafka_sink *sink, oriel_text records, oriel_error *err);
oriel_status ori_kafka_sink_flush(kafka_sink *sink, oriel_error *err);

participant ori_kafka_sink_participant(kafka_sink *sink);

#endif
