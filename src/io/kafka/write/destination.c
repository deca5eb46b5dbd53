#include "io/kafka/write/destination.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/time_math.h"

enum {
    CREATION_MS = 3000, /* for a broker to create a topic that was asked for */
    RETRY_MS = 50,
    FRAMING_BYTES = 100, /* the most that a batch of one message adds to its key and value */
};

kafka_client_spec ori_kafka_producer_spec(const kafka_destination *to)
{
    /* As in Java. */
    static const kafka_property defaults[] = {
        {"message.max.bytes", "1048576"},
        {"queue.buffering.max.kbytes", "32768"},
        {"partitioner", "murmur2_random"},
    };
    return (kafka_client_spec){RD_KAFKA_PRODUCER, .defaults = {defaults, ORI_COUNT(defaults)},
                               .given = to->properties, .warnings = to->warnings};
}

static oriel_status await_topic(kafka_client *client, rd_kafka_topic_t *topic, oriel_error *err)
{
    const quoted name = ori_quote_string(rd_kafka_topic_name(topic));
    for (int64_t first_answer_ms = 0;;) {
        const rd_kafka_metadata_t *answer = NULL;
        ORI_TRY(ori_kafka_client_metadata(client, topic, &answer, err));
        const rd_kafka_resp_err_t code =
            answer->topic_cnt == 1 ? answer->topics[0].err : RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
        rd_kafka_metadata_destroy(answer);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            return ORIEL_OK;
        }
        first_answer_ms = first_answer_ms != 0 ? first_answer_ms : ori_steady_ms();
        const int64_t waited_ms = ori_steady_ms() - first_answer_ms;
        const bool is_missing = code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
        if (is_missing && waited_ms >= ori_min(CREATION_MS, client->patience_ms)) {
            return ori_fail(err, ORIEL_ERR_IO, "Kafka at %s has no topic %s: create it first",
                            client->servers.text, name.text);
        }
        if (!is_missing &&
            (code != RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE || waited_ms >= client->patience_ms)) {
            return ori_kafka_fail(client, err, code, "cannot write to %s", name.text);
        }
        ORI_TRY(ori_kafka_client_poll(client, RETRY_MS, err));
    }
}

static int64_t limit_in(const rd_kafka_ConfigResource_t *topic)
{
    size_t count = 0;
    const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(topic, &count);
    for (size_t i = 0; i < count; i++) {
        const char *value = rd_kafka_ConfigEntry_value(entries[i]);
        if (value != NULL &&
            strcmp(rd_kafka_ConfigEntry_name(entries[i]), "max.message.bytes") == 0) {
            return strtoll(value, NULL, 10);
        }
    }
    return 0;
}

/* 0 if there is no answer: a user who may write to a topic may not be allowed to describe it. */
static int64_t ask_limit(const kafka_client *client, const char *topic)
{
    rd_kafka_queue_t *answers = rd_kafka_queue_new(client->handle);
    rd_kafka_ConfigResource_t *asked = rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic);
    rd_kafka_DescribeConfigs(client->handle, &asked, 1, NULL, answers);
    rd_kafka_ConfigResource_destroy(asked);

    int64_t limit = 0;
    rd_kafka_event_t *answer = rd_kafka_queue_poll(answers, client->patience_ms);
    if (answer != NULL && rd_kafka_event_error(answer) == RD_KAFKA_RESP_ERR_NO_ERROR) {
        size_t count = 0;
        const rd_kafka_ConfigResource_t **topics = rd_kafka_DescribeConfigs_result_resources(
            rd_kafka_event_DescribeConfigs_result(answer), &count);
        limit = count == 1 ? limit_in(topics[0]) : 0;
    }
    rd_kafka_event_destroy(answer);
    rd_kafka_queue_destroy(answers);
    return limit;
}

static oriel_status survey_topic(kafka_destination *to, kafka_client *client, const char *name,
                                 oriel_error *err)
{
    rd_kafka_topic_t *topic = rd_kafka_topic_new(client->handle, name, NULL);
    if (topic == NULL) {
        return ori_kafka_fail(client, err, rd_kafka_last_error(), "cannot write to %s",
                              ori_quote_string(name).text);
    }
    const oriel_status status = await_topic(client, topic, err);
    rd_kafka_topic_destroy(topic);
    const int64_t limit = status == ORIEL_OK ? ask_limit(client, name) : 0;
    if (limit > 0 && (to->most_topic_bytes == 0 || limit < to->most_topic_bytes)) {
        to->most_topic_bytes = limit;
    }
    return status;
}

oriel_status ori_kafka_survey(kafka_destination *to, oriel_error *err)
{
    const kafka_client_spec spec = ori_kafka_producer_spec(to);
    kafka_client *client = NULL;
    ORI_TRY(ori_kafka_client_open(&spec, &client, err));
    to->most_client_bytes = ori_min(ori_kafka_number(client, "message.max.bytes"),
                                    ori_kafka_number(client, "queue.buffering.max.kbytes") * 1024);
    to->is_compressed = strcmp(ori_kafka_setting(client, "compression.codec").text, "none") != 0;
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < to->topic_count; i++) {
        status = survey_topic(to, client, to->topics[i], err);
    }
    ori_kafka_client_free(client);
    return status;
}

oriel_status ori_kafka_check_records(const kafka_destination *to, oriel_text records,
                                     oriel_error *err)
{
    /* The topic's limit is on what is left after compression. */
    const bool is_topics = !to->is_compressed && to->most_topic_bytes > 0 &&
                           to->most_topic_bytes < to->most_client_bytes;
    const int64_t most = is_topics ? to->most_topic_bytes : to->most_client_bytes;
    kafka_record record;
    for (wire_reader in = ori_read_records(records); ori_next_kafka_record(&in, &record);) {
        const int64_t size = (int64_t)(record.key.length + record.value.length) + FRAMING_BYTES;
        if (size > most) {
            return ori_fail(err, ORIEL_ERR_IO,
                            "a message for the topic %s takes %" PRId64 " bytes, and %s %" PRId64
                            "; it starts with %s",
                            ori_quote_string(to->topics[record.topic]).text, size,
                            is_topics ? "the broker's max.message.bytes allows"
                                      : "the properties max.request.size and buffer.memory allow",
                            most,
                            ori_quote(record.value.bytes != NULL ? record.value : record.key).text);
        }
    }
    return ORIEL_OK;
}
