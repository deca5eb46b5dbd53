#include "io/kafka/read/committer.h"

#include "stream/listener.h"

enum {
    LAST_ANSWER_MS = 3000
};

void ori_committer_init(committer *self, kafka_client *client, listener warnings)
{
    *self = (committer){client, warnings, .answers = rd_kafka_queue_new(client->handle)};
    /* The fetcher tells the user of the same ones, and in time. */
    ori_kafka_client_hush_outages(client);
}

void ori_committer_note(committer *self, const rd_kafka_topic_partition_t *which, int64_t offset)
{
    if (self->client == NULL) {
        return;
    }
    self->unsent = self->unsent != NULL ? self->unsent : rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_t *noted =
        rd_kafka_topic_partition_list_find(self->unsent, which->topic, which->partition);
    if (noted == NULL) {
        noted = rd_kafka_topic_partition_list_add(self->unsent, which->topic, which->partition);
    }
    noted->offset = offset;
}

static void hear_outcome(committer *self, rd_kafka_resp_err_t code)
{
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR && !self->is_failing) {
        ori_tell_that(self->warnings,
                      "Kafka at %s: the group's offsets stay behind those of the checkpoint: %s",
                      self->client->servers.text, rd_kafka_err2str(code));
    }
    self->is_failing = code != RD_KAFKA_RESP_ERR_NO_ERROR;
}

static void hear_answers(committer *self, int timeout_ms)
{
    rd_kafka_event_t *answer;
    while (self->unanswered_count > 0 &&
           (answer = rd_kafka_queue_poll(self->answers, timeout_ms)) != NULL) {
        self->unanswered_count--;
        hear_outcome(self, rd_kafka_event_error(answer));
        rd_kafka_event_destroy(answer);
    }
}

void ori_committer_send(committer *self)
{
    if (self->unsent == NULL) {
        return;
    }
    (void)ori_kafka_client_poll(self->client, 0, NULL);
    hear_answers(self, 0);
    const rd_kafka_resp_err_t code =
        rd_kafka_commit_queue(self->client->handle, self->unsent, self->answers, NULL, NULL);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        self->unanswered_count++;
    } else {
        hear_outcome(self, code);
    }
    rd_kafka_topic_partition_list_destroy(self->unsent);
    self->unsent = NULL;
}

void ori_committer_close(committer *self)
{
    if (self->client == NULL) {
        return;
    }
    ori_committer_send(self);
    hear_answers(self, LAST_ANSWER_MS);
    if (self->unanswered_count > 0) {
        hear_outcome(self, RD_KAFKA_RESP_ERR__TIMED_OUT);
    }
    rd_kafka_queue_destroy(self->answers);
}
