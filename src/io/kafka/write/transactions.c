#include "io/kafka/write/transactions.h"

#include <limits.h>
#include <time.h>

#include "base/clock.h"
#include "base/time_math.h"
#include "stream/listener.h"

enum {
    ABORT_MS = 3000,
    PAUSE_MS = 200,
};

static int time_until(int64_t deadline_ms)
{
    return (int)ori_clamp(deadline_ms - ori_steady_ms(), 1, INT_MAX);
}

/* Takes over `error`, which is NULL for success. */
static oriel_status check(kafka_transactions *self, rd_kafka_error_t *error, const char *what,
                          oriel_error *err)
{
    if (error == NULL) {
        return ORIEL_OK;
    }
    kafka_client *client = self->producer.client;
    (void)ori_kafka_client_poll(client, 0, NULL);
    self->cause = rd_kafka_error_code(error);
    ori_kafka_explain(client, err, rd_kafka_error_string(error), "cannot %s as %s", what,
                      ori_quote_string(self->id).text);
    rd_kafka_error_destroy(error);
    return ORIEL_ERR_IO;
}

/* ---- The marker ---- */

static rd_kafka_topic_partition_list_t *marker_of(const kafka_transactions *self, int64_t number)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(list, self->to->topics[0], 0)->offset = number;
    return list;
}

static oriel_status read_marker(kafka_transactions *self, int64_t deadline_ms, int64_t *marker,
                                oriel_error *err)
{
    /* With read_committed, the broker answers only when no transaction has the offset pending. */
    const kafka_property fixed[] = {{"group.id", self->id}, {"isolation.level", "read_committed"}};
    const kafka_client_spec spec = {RD_KAFKA_CONSUMER, .given = self->to->properties,
                                    .fixed = {fixed, ORI_COUNT(fixed)},
                                    .warnings = self->to->warnings, .is_second = true};
    kafka_client *reader = NULL;
    self->cause = RD_KAFKA_RESP_ERR__INVALID_ARG;
    ORI_TRY(ori_kafka_client_open(&spec, &reader, err));
    rd_kafka_topic_partition_list_t *list = marker_of(self, RD_KAFKA_OFFSET_INVALID);
    const rd_kafka_resp_err_t code =
        rd_kafka_committed(reader->handle, list, time_until(deadline_ms));
    self->cause = code != RD_KAFKA_RESP_ERR_NO_ERROR ? code : list->elems[0].err;
    *marker = ori_max(list->elems[0].offset, NO_MARKER);
    (void)ori_kafka_client_poll(reader, 0, NULL);
    const oriel_status status =
        self->cause == RD_KAFKA_RESP_ERR_NO_ERROR
            ? ORIEL_OK
            : ori_kafka_fail(reader, err, self->cause, "cannot read the offset of the group %s",
                             ori_quote_string(self->id).text);
    rd_kafka_topic_partition_list_destroy(list);
    ori_kafka_client_free(reader);
    return status;
}

static rd_kafka_error_t *send_marker(const kafka_transactions *self, int64_t number,
                                     int64_t deadline_ms)
{
    rd_kafka_topic_partition_list_t *list = marker_of(self, number);
    rd_kafka_consumer_group_metadata_t *group = rd_kafka_consumer_group_metadata_new(self->id);
    rd_kafka_error_t *error = rd_kafka_send_offsets_to_transaction(
        self->producer.client->handle, list, group, time_until(deadline_ms));
    rd_kafka_consumer_group_metadata_destroy(group);
    rd_kafka_topic_partition_list_destroy(list);
    return error;
}

/* ---- One attempt ---- */

static oriel_status connect_anew(kafka_transactions *self, int64_t deadline_ms, int64_t *marker,
                                 oriel_error *err)
{
    self->cause = RD_KAFKA_RESP_ERR__INVALID_ARG;
    ORI_TRY(ori_kafka_producer_open(&self->producer, self->to, self->id, err));
    rd_kafka_t *handle = self->producer.client->handle;
    ORI_TRY(check(self, rd_kafka_init_transactions(handle, time_until(deadline_ms)),
                  "begin transactions", err));
    return marker != NULL ? read_marker(self, deadline_ms, marker, err) : ORIEL_OK;
}

static oriel_status transact(kafka_transactions *self, oriel_text records, int64_t marker,
                             int64_t deadline_ms, oriel_error *err)
{
    kafka_producer *producer = &self->producer;
    rd_kafka_t *handle = producer->client->handle;
    ORI_TRY(check(self, rd_kafka_begin_transaction(handle), "begin a transaction", err));
    oriel_status status = ori_kafka_producer_send(producer, records, deadline_ms, err);
    if (status == ORIEL_OK) {
        status = ori_kafka_producer_flush(producer, deadline_ms, err);
    }
    self->cause = producer->failure;
    /* Where messages failed only because the transaction had, this call gives the reason. */
    const bool is_consequence = self->cause == RD_KAFKA_RESP_ERR__STATE ||
                                self->cause == RD_KAFKA_RESP_ERR__PURGE_QUEUE ||
                                self->cause == RD_KAFKA_RESP_ERR__PURGE_INFLIGHT;
    if (status == ORIEL_OK || is_consequence) {
        ORI_TRY(check(self, send_marker(self, marker, deadline_ms), "write a transaction", err));
    }
    ORI_TRY(status);
    return check(self, rd_kafka_commit_transaction(handle, time_until(deadline_ms)),
                 "commit a transaction", err);
}

/* ---- After a failure ---- */

static bool is_fencing(rd_kafka_resp_err_t cause)
{
    return cause == RD_KAFKA_RESP_ERR__FENCED || cause == RD_KAFKA_RESP_ERR_PRODUCER_FENCED ||
           cause == RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH;
}

static bool is_lasting(rd_kafka_resp_err_t cause)
{
    switch (cause) {
    case RD_KAFKA_RESP_ERR__CONFLICT:
    case RD_KAFKA_RESP_ERR__INVALID_ARG:
    case RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_INVALID_RECORD:
    case RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP:
    case RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT:
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_POLICY_VIOLATION:
    case RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_UNSUPPORTED_COMPRESSION_TYPE:
        return true;
    default:
        return false;
    }
}

static oriel_status refuse_rival(const kafka_transactions *self, oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_IO,
                    "Kafka at %s: another process has taken over the transactional id %s; does it "
                    "run on a copy of this job's checkpoints?",
                    self->producer.client->servers.text, ori_quote_string(self->id).text);
}

/* Closes the producer. Returns whether another attempt is due, after a pause. */
static bool recover(kafka_transactions *self, int64_t started_ms, int64_t deadline_ms,
                    oriel_error *failure)
{
    const kafka_client *client = self->producer.client;
    const int64_t now_ms = ori_steady_ms();
    /* A broker also fences a producer whose transaction has taken too long. If it was another
     * process, to take over again would have the two write by turns. */
    const bool has_rival =
        client != NULL &&
        (is_fencing(self->cause) || is_fencing(rd_kafka_fatal_error(client->handle, NULL, 0))) &&
        now_ms - started_ms < ori_kafka_number(client, "transaction.timeout.ms");
    if (has_rival) {
        (void)refuse_rival(self, failure);
    } else if (client != NULL && is_lasting(self->cause)) {
        /* Readers of the topic would otherwise wait for the transaction's timeout. */
        rd_kafka_error_destroy(rd_kafka_abort_transaction(client->handle, ABORT_MS));
    }
    ori_kafka_producer_close(&self->producer);
    if (has_rival || is_lasting(self->cause) || now_ms + PAUSE_MS >= deadline_ms) {
        return false;
    }
    (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
    return true;
}

/* Without records, it only takes over. */
static oriel_status attempt(kafka_transactions *self, const oriel_text *records, int64_t *marker,
                            int64_t deadline_ms, oriel_error *err)
{
    if (records == NULL) {
        return connect_anew(self, deadline_ms, marker, err);
    }
    if (self->producer.client == NULL) {
        int64_t found = NO_MARKER;
        ORI_TRY(connect_anew(self, deadline_ms, &found, err));
        if (found == *marker && records->length > 0) {
            return ORIEL_OK;
        }
        if (found > *marker) {
            self->cause = RD_KAFKA_RESP_ERR__CONFLICT;
            return refuse_rival(self, err);
        }
    }
    return transact(self, *records, *marker, deadline_ms, err);
}

static oriel_status persist(kafka_transactions *self, const oriel_text *records, int64_t *marker,
                            oriel_error *err)
{
    const int64_t deadline_ms = ori_steady_ms() + ori_kafka_delivery_ms(self->to);
    for (bool has_warned = false;; has_warned = true) {
        const int64_t started_ms = ori_steady_ms();
        oriel_error failure = {0};
        const oriel_status status = attempt(self, records, marker, deadline_ms, &failure);
        if (status == ORIEL_OK) {
            return ORIEL_OK;
        }
        if (!recover(self, started_ms, deadline_ms, &failure)) {
            return ori_fail(err, status, "%s", failure.message);
        }
        if (!has_warned) {
            ori_tell_that(self->to->warnings, "trying again: %s", failure.message);
        }
    }
}

oriel_status ori_kafka_take_over(kafka_transactions *self, int64_t *marker, oriel_error *err)
{
    return persist(self, NULL, marker, err);
}

oriel_status ori_kafka_commit(kafka_transactions *self, oriel_text records, int64_t marker,
                              oriel_error *err)
{
    return persist(self, &records, &marker, err);
}

void ori_kafka_transactions_close(kafka_transactions *self)
{
    ori_kafka_producer_close(&self->producer);
}
