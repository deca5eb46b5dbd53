/* Sends records, and learns whether they arrived. One thread uses it at a time. */
#ifndef ORIEL_IO_KAFKA_WRITE_PRODUCER_H
#define ORIEL_IO_KAFKA_WRITE_PRODUCER_H

#include "io/kafka/write/destination.h"

/* It must not move while it is open. Zeroed, it is closed. */
typedef struct kafka_producer {
    const kafka_destination *to;
    kafka_client *client;
    rd_kafka_topic_t **topics;
    rd_kafka_resp_err_t failure; /* the first; every later call fails with it */
    quoted failed_topic;
} kafka_producer;

/* `transactional_id` may be NULL. It waits for nothing, and can be closed either way. */
oriel_status ori_kafka_producer_open(kafka_producer *producer, const kafka_destination *to,
                                     const char *transactional_id, oriel_error *err);

/* Drops what has not been sent. */
void ori_kafka_producer_close(kafka_producer *producer);

/* Copies them. While the queue is full it waits, until `deadline_ms` of ori_steady_ms. */
oriel_status ori_kafka_producer_send(kafka_producer *producer, oriel_text records,
                                     int64_t deadline_ms, oriel_error *err);

/* Sends what lingers, and waits until the brokers have all. */
oriel_status ori_kafka_producer_flush(kafka_producer *producer, int64_t deadline_ms,
                                      oriel_error *err);

/* How long a message may take to arrive, with all retries: delivery.timeout.ms. */
int64_t ori_kafka_delivery_ms(const kafka_destination *to);

#endif
