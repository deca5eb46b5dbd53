/* A topic as an input of `oriel window`. */
#ifndef ORIEL_CLI_FILES_KAFKA_INPUT_H
#define ORIEL_CLI_FILES_KAFKA_INPUT_H

#include <string.h>

#include "sql/expression/loose/scope.h"

typedef struct kafka_input {
    const char *name; /* the address without its query */
    /* Once it is connected. */
    const source *partitions;
    size_t partition_count;
    partition_finder finder;
} kafka_input;

/* Checks the address and the options, which outlive the input. That lives as long as the pool. */
oriel_status kafka_input_new(const char *address, const reader_options *options, pool *store,
                             kafka_input **out, oriel_error *err);

/* Waits for the brokers. */
oriel_status kafka_input_connect(kafka_input *input, oriel_error *err);

/* Whether this column is the timestamp of each message, and no part of its value. */
static inline bool is_message_time(const char *column)
{
    return strcmp(column, "kafka_timestamp") == 0;
}

/* Has it give the columns that `columns` uses, for each of which there is a request. */
oriel_status kafka_input_select(kafka_input *input, const scope *columns,
                                const column_request *requests, pool *store, oriel_error *err);

bool kafka_input_has_seen(const kafka_input *input, size_t use);

#endif
