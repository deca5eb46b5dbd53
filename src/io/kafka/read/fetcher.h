/*
 * Fetches the messages of many partitions, and holds a bounded number of each until they are taken.
 * It has no thread but librdkafka's, and it waits for a broker only to explain a failure.
 */
#ifndef ORIEL_IO_KAFKA_READ_FETCHER_H
#define ORIEL_IO_KAFKA_READ_FETCHER_H

#include "io/kafka/read/extents.h"
#include "io/kafka/read/record.h"
#include "stream/source.h"

/* The last message that was read. Only this tells a topic from a new one of the same name. */
typedef struct witness {
    int64_t offset; /* NO_OFFSET if there is none */
    uint64_t fingerprint;
} witness;

typedef struct read_position {
    int64_t next;
    witness last;
} read_position;

typedef struct fetcher fetcher;
typedef struct partition_fetch partition_fetch;

/* `partition_count` is how many there will be at first, which sizes the requests. */
oriel_status ori_fetcher_open(kafka_properties properties, size_t partition_count,
                              listener warnings, fetcher **out, oriel_error *err);

/* Accepts NULL. It frees the partitions too. */
void ori_fetcher_free(fetcher *self);

/* Any thread may ask it about topics and offsets. */
rd_kafka_t *ori_fetcher_handle(const fetcher *self);

typedef struct fetch_request {
    const char *name; /* borrowed, for messages */
    const char *topic;
    int32_t number;
    extent bounds;
    witness last; /* before the start */
    bool keeps_headers;
} fetch_request;

oriel_status ori_fetcher_add(fetcher *self, const fetch_request *request, partition_fetch **out,
                             oriel_error *err);

/* With SOURCE_ROWS it gives a batch, for the caller to free(). Otherwise the event is SOURCE_END,
 * SOURCE_PENDING or SOURCE_DELAYED. A failure comes after the messages that were before it. */
oriel_status ori_fetch_take(partition_fetch *p, source_event *event, record_batch **batch,
                            oriel_error *err);

/* After all that was taken, and the markers of transactions that follow it. */
read_position ori_fetch_position(const partition_fetch *p);

/* The partition's latest offset, as last heard. */
int64_t ori_fetch_latest(const partition_fetch *p);

/* Readable when the partition has something that ori_fetch_take has not told, and at other times.
 */
int ori_fetch_descriptor(partition_fetch *p);

/* Makes the descriptors readable. Any thread may call it. */
void ori_fetcher_wake(fetcher *self);

#endif
