/* Stands in for kafka_*.c in a build without Kafka, where no input or output is ever made. */
#include "files/kafka_input.h"
#include "files/kafka_output.h"
#include "io/kafka/address.h"

oriel_status kafka_input_new(const char *address, const reader_options *options, pool *store,
                             kafka_input **out, oriel_error *err)
{
    (void)address;
    (void)options;
    (void)store;
    *out = NULL;
    return ori_fail_without_kafka(err);
}

oriel_status kafka_input_connect(kafka_input *input, oriel_error *err)
{
    (void)input;
    return ori_fail_without_kafka(err);
}

oriel_status kafka_input_select(kafka_input *input, const scope *columns,
                                const column_request *requests, pool *store, oriel_error *err)
{
    (void)columns;
    (void)requests;
    (void)store;
    return kafka_input_connect(input, err);
}

bool kafka_input_has_seen(const kafka_input *input, size_t use)
{
    (void)input;
    (void)use;
    return false;
}

oriel_status kafka_output_new(const char *address, kafka_output **out, oriel_error *err)
{
    (void)address;
    *out = NULL;
    return ori_fail_without_kafka(err);
}

void kafka_output_free(kafka_output *topic)
{
    (void)topic;
}

oriel_status kafka_output_begin(kafka_output *topic, const kafka_results *results,
                                stream_sink *sink, participant *part, oriel_error *err)
{
    (void)results;
    (void)sink;
    (void)part;
    return kafka_output_end(topic, err);
}

oriel_status kafka_output_end(kafka_output *topic, oriel_error *err)
{
    (void)topic;
    return ori_fail_without_kafka(err);
}
