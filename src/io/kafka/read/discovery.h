/* A thread that looks for new partitions, because librdkafka cannot be asked without waiting. */
#ifndef ORIEL_IO_KAFKA_READ_DISCOVERY_H
#define ORIEL_IO_KAFKA_READ_DISCOVERY_H

#include "io/kafka/read/fetcher.h"

typedef struct discovery discovery;

/* It copies `known`, and wakes the fetcher when it has found more. */
oriel_status ori_discovery_start(const kafka_scan *scan, fetcher *through,
                                 const partition_list *known, discovery **out, oriel_error *err);

/* Accepts NULL. It waits for a question that is under way. */
void ori_discovery_free(discovery *self);

/* Gives the next new partition, if there is one, with its earliest offset. The topic's name lives
 * as long as the discovery. */
bool ori_discovery_take(discovery *self, rd_kafka_topic_partition_t *out);

#endif
