#include "io/kafka/write/producer.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/time_math.h"

enum {
    DEFAULT_DELIVERY_MS = 120000, /* as in Java */
    MOST_IDEMPOTENT_REQUESTS = 5,
    POLL_MS = 100,
    NUMBER_BYTES = 24,
};

/* By either of its names. Values were checked when the survey's client opened. */
static int64_t given_number(const kafka_destination *to, const char *name, const char *other_name,
                            int64_t otherwise)
{
    const char *value = ori_kafka_property(to->properties, name);
    value = value != NULL ? value : ori_kafka_property(to->properties, other_name);
    return value == NULL ? otherwise : strcmp(value, "all") == 0 ? -1 : strtoll(value, NULL, 10);
}

int64_t ori_kafka_delivery_ms(const kafka_destination *to)
{
    const int64_t given =
        given_number(to, "delivery.timeout.ms", "message.timeout.ms", DEFAULT_DELIVERY_MS);
    return given > 0 ? given : INT_MAX;
}

/* As in Java, idempotence gives way to properties that rule it out. */
static bool is_idempotent(const kafka_destination *to)
{
    return ori_kafka_property(to->properties, "enable.idempotence") == NULL &&
           given_number(to, "acks", "request.required.acks", -1) == -1 &&
           given_number(to, "retries", "message.send.max.retries", 1) > 0 &&
           given_number(to, "max.in.flight.requests.per.connection", "max.in.flight", 1) <=
               MOST_IDEMPOTENT_REQUESTS;
}

static void note_failure(kafka_producer *producer, rd_kafka_resp_err_t code, const char *topic)
{
    /* A message is purged because of another's failure, whose report may come later. */
    if (producer->failure == RD_KAFKA_RESP_ERR_NO_ERROR ||
        producer->failure == RD_KAFKA_RESP_ERR__PURGE_QUEUE ||
        producer->failure == RD_KAFKA_RESP_ERR__PURGE_INFLIGHT) {
        producer->failure = code;
        producer->failed_topic = ori_quote_string(topic);
    }
}

static void on_delivery(rd_kafka_t *handle, const rd_kafka_message_t *message, void *client)
{
    (void)handle;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        note_failure(((kafka_client *)client)->owner, message->err,
                     rd_kafka_topic_name(message->rkt));
    }
}

static void ask_for_reports(rd_kafka_conf_t *conf)
{
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
}

/* Now, because a topic that is named after the connection is made is looked up a second later. */
static oriel_status name_topics(kafka_producer *producer, oriel_error *err)
{
    const kafka_destination *to = producer->to;
    producer->topics = calloc(to->topic_count, sizeof(rd_kafka_topic_t *));
    if (producer->topics == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < to->topic_count; i++) {
        producer->topics[i] = rd_kafka_topic_new(producer->client->handle, to->topics[i], NULL);
        if (producer->topics[i] == NULL) {
            return ori_kafka_fail(producer->client, err, rd_kafka_last_error(),
                                  "cannot write to %s", ori_quote_string(to->topics[i]).text);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_kafka_producer_open(kafka_producer *producer, const kafka_destination *to,
                                     const char *transactional_id, oriel_error *err)
{
    *producer = (kafka_producer){.to = to};
    char batch_bytes[NUMBER_BYTES];
    char timeout_ms[NUMBER_BYTES];
    /* Unlike Java, librdkafka does not split a batch that a broker finds too large. */
    (void)snprintf(batch_bytes, sizeof batch_bytes, "%" PRId64,
                   ori_clamp(given_number(to, "batch.size", "batch.size", 1000000), 1,
                             to->most_topic_bytes > 0 ? to->most_topic_bytes : INT_MAX));
    /* None within a transaction, whose caller keeps the time. */
    (void)snprintf(timeout_ms, sizeof timeout_ms, "%" PRId64,
                   transactional_id != NULL ? 0 : ori_kafka_delivery_ms(to));
    kafka_property fixed[4] = {{"batch.size", batch_bytes},
                               {"message.timeout.ms", timeout_ms},
                               {"delivery.report.only.error", "false"}};
    size_t count = 3;
    if (transactional_id != NULL) {
        fixed[count++] = (kafka_property){"transactional.id", transactional_id};
    } else if (is_idempotent(to)) {
        fixed[count++] = (kafka_property){"enable.idempotence", "true"};
    }
    kafka_client_spec spec = ori_kafka_producer_spec(to);
    spec.fixed = (kafka_properties){fixed, count};
    spec.is_second = true;
    spec.prepare = ask_for_reports;
    spec.owner = producer;
    ORI_TRY(ori_kafka_client_open(&spec, &producer->client, err));
    return name_topics(producer, err);
}

void ori_kafka_producer_close(kafka_producer *producer)
{
    if (producer->client != NULL) {
        (void)rd_kafka_purge(producer->client->handle,
                             RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
        (void)rd_kafka_poll(producer->client->handle, 0);
    }
    for (size_t i = 0; producer->topics != NULL && i < producer->to->topic_count; i++) {
        if (producer->topics[i] != NULL) {
            rd_kafka_topic_destroy(producer->topics[i]);
        }
    }
    free(producer->topics);
    ori_kafka_client_free(producer->client);
    *producer = (kafka_producer){0};
}

static oriel_status hear_reports(kafka_producer *producer, int timeout_ms, oriel_error *err)
{
    ORI_TRY(ori_kafka_client_poll(producer->client, timeout_ms, err));
    return producer->failure == RD_KAFKA_RESP_ERR_NO_ERROR
               ? ORIEL_OK
               : ori_kafka_fail(producer->client, err, producer->failure, "cannot write to %s",
                                producer->failed_topic.text);
}

static rd_kafka_resp_err_t enqueue(const kafka_producer *producer, const kafka_record *record)
{
    const kafka_destination *to = producer->to;
    /* The macros' own type checks would cast `const` away. */
    return rd_kafka_producev(
        producer->client->handle, RD_KAFKA_VTYPE_RKT, producer->topics[record->topic],
        RD_KAFKA_VTYPE_PARTITION, to->uses_first_partition ? 0 : RD_KAFKA_PARTITION_UA,
        RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_TIMESTAMP,
        record->timestamp_ms, RD_KAFKA_VTYPE_KEY, record->key.bytes, record->key.length,
        RD_KAFKA_VTYPE_VALUE, record->value.bytes, record->value.length, RD_KAFKA_VTYPE_END);
}

oriel_status ori_kafka_producer_send(kafka_producer *producer, oriel_text records,
                                     int64_t deadline_ms, oriel_error *err)
{
    /* After a message is lost, none that comes later may be sent. */
    ORI_TRY(hear_reports(producer, 0, err));
    kafka_record record;
    for (wire_reader in = ori_read_records(records); ori_next_kafka_record(&in, &record);) {
        rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR_NO_ERROR;
        while ((code = enqueue(producer, &record)) == RD_KAFKA_RESP_ERR__QUEUE_FULL &&
               ori_steady_ms() < deadline_ms) {
            ORI_TRY(hear_reports(producer, POLL_MS, err));
        }
        if (code != RD_KAFKA_RESP_ERR_NO_ERROR) {
            (void)rd_kafka_poll(producer->client->handle, 0);
            note_failure(producer, code, producer->to->topics[record.topic]);
            return hear_reports(producer, 0, err);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_kafka_producer_flush(kafka_producer *producer, int64_t deadline_ms,
                                      oriel_error *err)
{
    ORI_TRY(hear_reports(producer, 0, err));
    while (rd_kafka_outq_len(producer->client->handle) > 0) {
        if (rd_kafka_flush(producer->client->handle, POLL_MS) != RD_KAFKA_RESP_ERR_NO_ERROR &&
            ori_steady_ms() >= deadline_ms) {
            note_failure(producer, RD_KAFKA_RESP_ERR__MSG_TIMED_OUT, producer->to->topics[0]);
        }
        ORI_TRY(hear_reports(producer, 0, err));
    }
    return ORIEL_OK;
}
