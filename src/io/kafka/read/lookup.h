/* Questions to the brokers about topics and offsets. All of them wait for the answer. */
#ifndef ORIEL_IO_KAFKA_READ_LOOKUP_H
#define ORIEL_IO_KAFKA_READ_LOOKUP_H

#include "io/kafka/client.h"
#include "io/kafka/read/scan.h"

typedef rd_kafka_topic_partition_list_t partition_list;

/* A default property. librdkafka's is the other. */
#define JAVAS_ISOLATION ((kafka_property){"isolation.level", "read_uncommitted"})

/* Whether a reader should wait for this error to pass. */
bool ori_kafka_may_pass(rd_kafka_resp_err_t code);

/* Adds the partitions of the chosen topics that `answer` describes and `list` lacks. It passes over
 * a topic that comes with an error. */
void ori_add_chosen_partitions(const topic_choice *topics, const rd_kafka_metadata_t *answer,
                               partition_list *list);

/* Fills `list`, in the order of topics' names and partitions' numbers. A named topic that is
 * missing is a failure, and so is a pattern that none matches. */
oriel_status ori_list_partitions(kafka_client *client, const topic_choice *topics,
                                 partition_list *list, oriel_error *err);

/* One attempt to set each offset to that of the first message at or after a time, or to a negative
 * number if there is none. The time may be RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END. */
rd_kafka_resp_err_t ori_try_offsets_at(rd_kafka_t *handle, partition_list *list, int64_t time_ms,
                                       int timeout_ms);

/* The same, for as long as the client's patience lasts. */
oriel_status ori_look_up_offsets(kafka_client *client, partition_list *list, int64_t time_ms,
                                 oriel_error *err);

/* Sets each offset to the one that the client's group has committed, or to a negative number. */
oriel_status ori_look_up_committed(kafka_client *client, partition_list *list, oriel_error *err);

#endif
