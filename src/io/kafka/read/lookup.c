#include "io/kafka/read/lookup.h"

#include "base/clock.h"

enum {
    RETRY_GAP_MS = 50
};

bool ori_kafka_may_pass(rd_kafka_resp_err_t code)
{
    switch (code) {
    case RD_KAFKA_RESP_ERR__TIMED_OUT:
    case RD_KAFKA_RESP_ERR__TRANSPORT:
    case RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS:
    case RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE:
    case RD_KAFKA_RESP_ERR_FENCED_LEADER_EPOCH:
    case RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR:
    case RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE:
    case RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION:
    case RD_KAFKA_RESP_ERR_NOT_COORDINATOR:
    case RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION:
    case RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE:
    case RD_KAFKA_RESP_ERR_REPLICA_NOT_AVAILABLE:
    case RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT:
    case RD_KAFKA_RESP_ERR_UNKNOWN:
    case RD_KAFKA_RESP_ERR_UNKNOWN_LEADER_EPOCH:
    case RD_KAFKA_RESP_ERR_UNSTABLE_OFFSET_COMMIT:
        return true;
    default:
        return false;
    }
}

/* ---- Partitions ---- */

static bool is_internal(const char *topic)
{
    return strcmp(topic, "__consumer_offsets") == 0 || strcmp(topic, "__transaction_state") == 0 ||
           strcmp(topic, "__share_group_state") == 0;
}

static bool is_chosen(const topic_choice *topics, const char *topic)
{
    for (size_t i = 0; i < topics->name_count; i++) {
        if (strcmp(topics->names[i], topic) == 0) {
            return true;
        }
    }
    return topics->name_count == 0 && !is_internal(topic) && topics->matches(topics->user, topic);
}

/* Partitions are numbered from 0, and a topic never loses one. */
static int32_t count_listed(const partition_list *list, const char *topic)
{
    int32_t count = 0;
    for (int i = 0; i < list->cnt; i++) {
        count += strcmp(list->elems[i].topic, topic) == 0;
    }
    return count;
}

void ori_add_chosen_partitions(const topic_choice *topics, const rd_kafka_metadata_t *answer,
                               partition_list *list)
{
    for (int i = 0; i < answer->topic_cnt; i++) {
        const rd_kafka_metadata_topic_t *one = &answer->topics[i];
        if (one->err != RD_KAFKA_RESP_ERR_NO_ERROR || !is_chosen(topics, one->topic)) {
            continue;
        }
        for (int32_t number = count_listed(list, one->topic); number < one->partition_cnt;
             number++) {
            (void)rd_kafka_topic_partition_list_add(list, one->topic, number);
        }
    }
}

static oriel_status check_topic(kafka_client *client, const char *name,
                                const rd_kafka_metadata_t *answer, oriel_error *err)
{
    const rd_kafka_resp_err_t code =
        answer->topic_cnt == 1 ? answer->topics[0].err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
        return ori_fail(err, ORIEL_ERR_IO, "Kafka at %s has no topic %s", client->servers.text,
                        ori_quote_string(name).text);
    }
    return code == RD_KAFKA_RESP_ERR_NO_ERROR
               ? ORIEL_OK
               : ori_kafka_fail(client, err, code, "cannot read the topic %s",
                                ori_quote_string(name).text);
}

/* With NULL for the topic, it asks for all. */
static oriel_status ask_for(kafka_client *client, const topic_choice *topics,
                            rd_kafka_topic_t *topic, partition_list *list, oriel_error *err)
{
    const rd_kafka_metadata_t *answer;
    ORI_TRY(ori_kafka_client_metadata(client, topic, &answer, err));
    const oriel_status status =
        topic != NULL ? check_topic(client, rd_kafka_topic_name(topic), answer, err) : ORIEL_OK;
    ori_add_chosen_partitions(topics, answer, list);
    rd_kafka_metadata_destroy(answer);
    return status;
}

static oriel_status ask_for_topic(kafka_client *client, const topic_choice *topics,
                                  const char *name, partition_list *list, oriel_error *err)
{
    rd_kafka_topic_t *topic = rd_kafka_topic_new(client->handle, name, NULL);
    if (topic == NULL) {
        return ori_kafka_fail(client, err, rd_kafka_last_error(), "cannot read the topic %s",
                              ori_quote_string(name).text);
    }
    const oriel_status status = ask_for(client, topics, topic, list, err);
    rd_kafka_topic_destroy(topic);
    return status;
}

oriel_status ori_list_partitions(kafka_client *client, const topic_choice *topics,
                                 partition_list *list, oriel_error *err)
{
    ORI_TRY(topics->name_count == 0 ? ask_for(client, topics, NULL, list, err) : ORIEL_OK);
    for (size_t i = 0; i < topics->name_count; i++) {
        ORI_TRY(ask_for_topic(client, topics, topics->names[i], list, err));
    }
    if (list->cnt == 0) {
        return ori_fail(
            err, ORIEL_ERR_IO, "Kafka at %s has no partition of a topic that matches %s",
            client->servers.text,
            ori_quote_string(topics->name_count > 0 ? topics->names[0] : topics->pattern).text);
    }
    rd_kafka_topic_partition_list_sort(list, NULL, NULL);
    return ORIEL_OK;
}

/* ---- Offsets ---- */

static void set_all(partition_list *list, int64_t offset)
{
    for (int i = 0; i < list->cnt; i++) {
        list->elems[i].offset = offset;
        list->elems[i].err = RD_KAFKA_RESP_ERR_NO_ERROR;
    }
}

static rd_kafka_resp_err_t first_error(rd_kafka_resp_err_t of_all, const partition_list *list)
{
    for (int i = 0; of_all == RD_KAFKA_RESP_ERR_NO_ERROR && i < list->cnt; i++) {
        of_all = list->elems[i].err;
    }
    return of_all;
}

rd_kafka_resp_err_t ori_try_offsets_at(rd_kafka_t *handle, partition_list *list, int64_t time_ms,
                                       int timeout_ms)
{
    set_all(list, time_ms);
    return first_error(rd_kafka_offsets_for_times(handle, list, timeout_ms), list);
}

/* Leaders come and go, as just after a topic is made. */
oriel_status ori_look_up_offsets(kafka_client *client, partition_list *list, int64_t time_ms,
                                 oriel_error *err)
{
    const int64_t deadline_ms = ori_steady_ms() + client->patience_ms;
    for (int64_t left_ms = client->patience_ms;;) {
        const rd_kafka_resp_err_t code =
            ori_try_offsets_at(client->handle, list, time_ms, (int)left_ms);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            return ORIEL_OK;
        }
        ORI_TRY(ori_kafka_client_poll(client, RETRY_GAP_MS, err));
        left_ms = deadline_ms - ori_steady_ms();
        if (left_ms <= 0 || code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
            return ori_kafka_fail(client, err, code, "cannot look up the offsets of %s%s",
                                  ori_quote_string(list->elems[0].topic).text,
                                  count_listed(list, list->elems[0].topic) < list->cnt
                                      ? " and the other topics"
                                      : "");
        }
    }
}

/* librdkafka looks for a coordinator that has moved, but does not ask the new one. */
oriel_status ori_look_up_committed(kafka_client *client, partition_list *list, oriel_error *err)
{
    const int64_t deadline_ms = ori_steady_ms() + client->patience_ms;
    for (int64_t left_ms = client->patience_ms;;) {
        set_all(list, RD_KAFKA_OFFSET_INVALID);
        const rd_kafka_resp_err_t code =
            first_error(rd_kafka_committed(client->handle, list, (int)left_ms), list);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            return ORIEL_OK;
        }
        ORI_TRY(ori_kafka_client_poll(client, RETRY_GAP_MS, err));
        left_ms = deadline_ms - ori_steady_ms();
        if (left_ms <= 0 || !ori_kafka_may_pass(code)) {
            return ori_kafka_fail(client, err, code, "cannot look up the offsets of the group");
        }
    }
}
