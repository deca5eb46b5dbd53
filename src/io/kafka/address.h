/* kafka://HOST[:PORT][,HOST...]/TOPIC[?NAME=VALUE&...] */
#ifndef ORIEL_IO_KAFKA_ADDRESS_H
#define ORIEL_IO_KAFKA_ADDRESS_H

#include "io/kafka/properties.h"

#define KAFKA_SCHEME "kafka://"

static inline bool ori_is_kafka_address(const char *text)
{
    return strncmp(text, KAFKA_SCHEME, strlen(KAFKA_SCHEME)) == 0;
}

/* Until this has passed, none of an address may be shown. Other text passes too. */
static inline oriel_status ori_refuse_kafka_login(const char *text, oriel_error *err)
{
    return ori_is_kafka_address(text) && memchr(text, '@', strcspn(text, "?")) != NULL
               ? ori_fail(err, ORIEL_ERR_INVALID,
                          "a Kafka address has no user or password before its host: put them in a "
                          "file of properties, and add ?config=FILE")
               : ORIEL_OK;
}

/* Where ORIEL_KAFKA is 0, only this and the functions above can be used. */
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
