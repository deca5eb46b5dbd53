/* Commits offsets to a group, for those who watch it. As in Flink, no result depends on that, so a
 * failure is only a warning. */
#ifndef ORIEL_IO_KAFKA_READ_COMMITTER_H
#define ORIEL_IO_KAFKA_READ_COMMITTER_H

#include "io/kafka/read/lookup.h"

/* Zeroed, it commits nothing. */
typedef struct committer {
    kafka_client *client;
    listener warnings;
    rd_kafka_queue_t *answers;
    partition_list *unsent;
    int unanswered_count;
    bool is_failing;
} committer;

/* The client has a group, and is borrowed. */
void ori_committer_init(committer *self, kafka_client *client, listener warnings);

/* Notes an offset, to be sent with the others of its checkpoint. */
void ori_committer_note(committer *self, const rd_kafka_topic_partition_t *which, int64_t offset);

/* It does not wait. */
void ori_committer_send(committer *self);

/* Sends what is left, and waits a little for the answers. */
void ori_committer_close(committer *self);

#endif
