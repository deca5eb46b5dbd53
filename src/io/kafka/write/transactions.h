/*
 * Sends the records of a checkpoint so that a reader of committed messages sees them once.
 *
 * They go in one transaction with a marker: the checkpoint's number, as the offset of the first
 * topic's partition 0 in a consumer group that has the transactional id for its name. librdkafka
 * cannot take up the transaction of another handle. But a new handle with the same id makes the
 * brokers finish or abort it, and the marker then tells which they did. That is the one way to
 * recover, after a crash and after any error.
 */
#ifndef ORIEL_IO_KAFKA_WRITE_TRANSACTIONS_H
#define ORIEL_IO_KAFKA_WRITE_TRANSACTIONS_H

#include "io/kafka/write/producer.h"

enum {
    NO_MARKER = -1
};

/* Set the first two members, and zero the rest. One thread uses it at a time. */
typedef struct kafka_transactions {
    const kafka_destination *to;
    const char *id;
    kafka_producer producer;   /* open only while no transaction is in doubt */
    rd_kafka_resp_err_t cause; /* of the last failure */
} kafka_transactions;

/* Shuts out every earlier producer of this id, and has its last transaction settled. Unless
 * `marker` is NULL, it then reads that. */
oriel_status ori_kafka_take_over(kafka_transactions *self, int64_t *marker, oriel_error *err);

/* There may be no records, to renew a marker. It tries for as long as a delivery may take. After a
 * failure, only the marker can tell whether the records were committed. */
oriel_status ori_kafka_commit(kafka_transactions *self, oriel_text records, int64_t marker,
                              oriel_error *err);

void ori_kafka_transactions_close(kafka_transactions *self);

#endif
