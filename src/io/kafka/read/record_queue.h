/* The messages of one partition that have been fetched and not taken. Zeroed, it is empty. */
#ifndef ORIEL_IO_KAFKA_READ_RECORD_QUEUE_H
#define ORIEL_IO_KAFKA_READ_RECORD_QUEUE_H

#include <librdkafka/rdkafka.h>

#include "io/kafka/read/record.h"

typedef struct record_queue {
    record_batch *first, *last;
    size_t size; /* in bytes */
} record_queue;

/* Copies the message. Fails with ORIEL_ERR_NOMEM, or with ORIEL_ERR_IO if its headers are damaged.
 */
oriel_status ori_record_queue_add(record_queue *queue, const rd_kafka_message_t *message,
                                  bool keeps_headers);

/* For the caller to free(). NULL if there is none. */
record_batch *ori_record_queue_take(record_queue *queue);

void ori_record_queue_free(record_queue *queue);

#endif
