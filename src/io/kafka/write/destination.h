/* The topics that a sink writes to, and what they accept. */
#ifndef ORIEL_IO_KAFKA_WRITE_DESTINATION_H
#define ORIEL_IO_KAFKA_WRITE_DESTINATION_H

#include "io/kafka/client.h"
#include "io/kafka/write/records.h"

/* All is borrowed. */
typedef struct kafka_destination {
    kafka_properties properties;
    const char *const *topics;
    size_t topic_count;
    bool uses_first_partition; /* for every message, whatever its key */
    listener warnings;

    /* Set by the survey. */
    int64_t most_client_bytes; /* of a message */
    int64_t most_topic_bytes;  /* of a batch, in the strictest topic; 0 if the brokers do not say */
    bool is_compressed;
} kafka_destination;

/* Logs in, waits for the topics, which a broker may create, and asks for their limits. */
oriel_status ori_kafka_survey(kafka_destination *to, oriel_error *err);

/* Fails if one of the records is known to be too large. */
oriel_status ori_kafka_check_records(const kafka_destination *to, oriel_text records,
                                     oriel_error *err);

/* What every producer starts from. */
kafka_client_spec ori_kafka_producer_spec(const kafka_destination *to);

#endif
