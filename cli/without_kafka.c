/* Stands in for kafka_output.c in a build without Kafka, where no output is ever made. */
#include "io/kafka/address.h"
#include "kafka_output.h"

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
