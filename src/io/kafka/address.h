/* kafka://HOST[:PORT][,HOST...]/TOPIC[?NAME=VALUE&...] */
#ifndef ORIEL_IO_KAFKA_ADDRESS_H
#define ORIEL_IO_KAFKA_ADDRESS_H

#include "io/kafka/properties.h"

#define KAFKA_SCHEME "kafka://"

static inline bool ori_is_kafka_address(const char *text)
{
    return strncmp(text, KAFKA_SCHEME, strlen(KAFKA_SCHEME)) == 0;
}

/* Where ORIEL_KAFKA is 0, only this and the function above can be used. */
#define ori_fail_without_kafka(err)                                                   \
    ori_fail(err, ORIEL_ERR_INVALID,                                                  \
             "this oriel was built without Kafka: install librdkafka-dev, and build " \
             "it with -DORIEL_KAFKA=ON")

typedef struct kafka_address {
    const char *name; /* without the query, so it may be shown and stored */
    const char *topic;
    property_store properties; /* those of `config=FILE`, of the query, and bootstrap.servers */
    property_store own;        /* the parameters that are the caller's */
} kafka_address;

/* `own_names` ends with NULL. Any other parameter is `config` or must be a property. The address
 * can be freed either way. */
oriel_status ori_kafka_address_parse(const char *text, const char *const *own_names,
                                     kafka_address *out, oriel_error *err);

/* Accepts a zeroed one. */
void ori_kafka_address_free(kafka_address *address);

/* By the broker's rule. */
bool ori_is_topic_name(oriel_text name);

#define TOPIC_NAME_RULE "up to 249 letters, digits, '.', '_' and '-'"

#endif
