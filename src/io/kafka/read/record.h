/* Kafka's messages as they wait to be parsed: copies, which keep no buffer of librdkafka's alive.
 */
#ifndef ORIEL_IO_KAFKA_READ_RECORD_H
#define ORIEL_IO_KAFKA_READ_RECORD_H

#include "base/vector.h"

typedef struct fetched_record {
    int64_t offset;
    int64_t time_ms; /* -1 if it has none */
    oriel_text key;  /* this and the value have no bytes if they are null */
    oriel_text value;
    oriel_text headers;    /* each name and its value, packed; only if they were asked for */
    const char *time_type; /* as Java names it */
} fetched_record;

/* One allocation, which records fill from the front and their bytes from the back. */
typedef struct record_batch {
    struct record_batch *next;
    size_t size;
    char *bytes;  /* the first that is in use */
    size_t count; /* from 1 to CHUNK_ROWS */
    fetched_record records[];
} record_batch;

#endif
