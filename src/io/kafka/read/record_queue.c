#include "io/kafka/read/record_queue.h"

#include <stdlib.h>

#include "io/packed.h"
#include "io/text.h"

enum {
    USUAL_BATCH_SIZE = 64 * 1024
};

static bool has_room(const record_batch *batch, size_t byte_count)
{
    return batch != NULL && batch->count < CHUNK_ROWS &&
           (size_t)(batch->bytes - (const char *)&batch->records[batch->count]) >=
               sizeof(fetched_record) + byte_count;
}

static bool add_batch(record_queue *queue, size_t byte_count)
{
    const size_t size =
        ori_max_size(USUAL_BATCH_SIZE, sizeof(record_batch) + sizeof(fetched_record) + byte_count);
    record_batch *batch = malloc(size);
    if (batch == NULL) {
        return false;
    }
    *batch = (record_batch){.size = size, .bytes = (char *)batch + size};
    *(queue->last != NULL ? &queue->last->next : &queue->first) = batch;
    queue->last = batch;
    queue->size += size;
    return true;
}

static oriel_text keep(record_batch *batch, const void *bytes, size_t length)
{
    if (bytes == NULL) {
        return (oriel_text){NULL, 0};
    }
    batch->bytes -= length;
    return (oriel_text){memcpy(batch->bytes, bytes, length), length};
}

/* Returns the size. With NULL for `out` it only measures. */
static size_t pack_headers(const rd_kafka_headers_t *headers, char *out)
{
    size_t size = 0;
    const char *name;
    const void *bytes;
    size_t length;
    for (size_t i = 0;
         headers != NULL && rd_kafka_header_get_all(headers, i, &name, &bytes, &length) == 0; i++) {
        const oriel_value pair[] = {oriel_text_value(name, strlen(name)),
                                    bytes != NULL ? oriel_text_value(bytes, length)
                                                  : (oriel_value){ORIEL_NULL, {0}}};
        out = out != NULL ? ori_pack(ori_pack(out, &pair[0]), &pair[1]) : NULL;
        size += ori_packed_size(&pair[0]) + ori_packed_size(&pair[1]);
    }
    return size;
}

oriel_status ori_record_queue_add(record_queue *queue, const rd_kafka_message_t *message,
                                  bool keeps_headers)
{
    rd_kafka_headers_t *headers = NULL;
    const rd_kafka_resp_err_t code =
        keeps_headers ? rd_kafka_message_headers(message, &headers) : RD_KAFKA_RESP_ERR__NOENT;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR && code != RD_KAFKA_RESP_ERR__NOENT) {
        return ORIEL_ERR_IO;
    }
    const size_t headers_size = pack_headers(headers, NULL);
    const size_t byte_count = message->key_len + message->len + headers_size;
    if (!has_room(queue->last, byte_count) && !add_batch(queue, byte_count)) {
        return ORIEL_ERR_NOMEM;
    }
    record_batch *batch = queue->last;
    fetched_record *record = &batch->records[batch->count++];
    rd_kafka_timestamp_type_t type;
    record->offset = message->offset;
    record->time_ms = rd_kafka_message_timestamp(message, &type);
    record->time_type = type == RD_KAFKA_TIMESTAMP_CREATE_TIME       ? "CreateTime"
                        : type == RD_KAFKA_TIMESTAMP_LOG_APPEND_TIME ? "LogAppendTime"
                                                                     : "NoTimestampType";
    record->key = keep(batch, message->key, message->key_len);
    record->value = keep(batch, message->payload, message->len);
    batch->bytes -= headers_size;
    record->headers = (oriel_text){batch->bytes, pack_headers(headers, batch->bytes)};
    return ORIEL_OK;
}

record_batch *ori_record_queue_take(record_queue *queue)
{
    record_batch *batch = queue->first;
    if (batch != NULL) {
        queue->first = batch->next;
        queue->last = batch->next != NULL ? queue->last : NULL;
        queue->size -= batch->size;
    }
    return batch;
}

void ori_record_queue_free(record_queue *queue)
{
    while (queue->first != NULL) {
        free(ori_record_queue_take(queue));
    }
}
