/* --output kafka://HOST/TOPIC: a message for each result. */
#ifndef ORIEL_CLI_FILES_KAFKA_OUTPUT_H
#define ORIEL_CLI_FILES_KAFKA_OUTPUT_H

#include "io/writer.h"
#include "stream/checkpoint/participant.h"
#include "stream/graph.h"

typedef struct kafka_output kafka_output;

/* Reads the address and its file of properties, and reaches no broker. */
oriel_status kafka_output_new(const char *address, kafka_output **out, oriel_error *err);

/* Accepts NULL. */
void kafka_output_free(kafka_output *topic);

typedef struct kafka_results {
    schema columns;   /* must outlive the results */
    size_t key_count; /* the first so many are a message's key */
    output_format format;
    size_t thread_count;
    bool keeps_checkpoints;
    listener warnings;
} kafka_results;

/* For one job's results. A script's next job may begin once they have ended. */
oriel_status kafka_output_begin(kafka_output *topic, const kafka_results *results,
                                stream_sink *sink, participant *part, oriel_error *err);
oriel_status kafka_output_end(kafka_output *topic, oriel_error *err);

#endif
