/*
 * Kafka's partitions as sources, each named TOPIC[NUMBER]. One thread at a time may use a reader.
 *
 * The numbers of a bookmark are:
 *
 *     0    the offset to read next
 *     1    the offset before which reading stops, or INT64_MAX
 *     2    the offset of the last message that was read, or -1
 *     3    XXH3 of that message's value, XOR its timestamp
 */
#ifndef ORIEL_IO_KAFKA_READ_TOPIC_READER_H
#define ORIEL_IO_KAFKA_READ_TOPIC_READER_H

#include "io/kafka/read/columns.h"
#include "io/kafka/read/scan.h"

typedef struct topic_reader topic_reader;

/* It waits for the brokers to say which partitions and offsets there are. The scan outlives it. So
 * does the layout, which need not be filled in until a source is first asked for rows. */
oriel_status ori_topic_reader_open(const kafka_scan *scan, const record_layout *layout,
                                   listener warnings, topic_reader **out, oriel_error *err);

/* Accepts NULL. */
void ori_topic_reader_free(topic_reader *self);

/* Those that it had when it opened: at least one. They live as long as the reader. */
const source *ori_topic_reader_sources(const topic_reader *self, size_t *count);

partition_finder ori_topic_reader_finder(topic_reader *self);

/* Whether any row had this column of the layout, even as a null. */
bool ori_topic_reader_has_seen(const topic_reader *self, size_t column);

ignored_counts ori_topic_reader_ignored(const topic_reader *self);

#endif
