/* Turns properties, which may be the Java client's, into librdkafka's configuration. */
#ifndef ORIEL_IO_KAFKA_CONFIGURATION_H
#define ORIEL_IO_KAFKA_CONFIGURATION_H

#include <librdkafka/rdkafka.h>

#include "io/kafka/properties.h"
#include "stream/listener.h"

#if RD_KAFKA_VERSION < 0x01080000
#error "Kafka needs librdkafka 1.8 or later: install it, or build with -DORIEL_KAFKA=OFF"
#endif

/* Whether the Java client, Flink or librdkafka has a property of this name. */
bool ori_kafka_knows_property(const char *name);

/* Checks a value as far as that needs no file and no other property. An unknown name passes, as in
 * Java. The message names the property. */
oriel_status ori_kafka_check_property(kafka_property property, oriel_error *err);

/* Reads the files of keys that they name. `warnings` hears of those that have no effect. */
oriel_status ori_kafka_configure(rd_kafka_conf_t *conf, kafka_properties given, listener warnings,
                                 oriel_error *err);

/* Sets one by librdkafka's name. A failure is blamed on `given_name`. */
oriel_status ori_kafka_set(rd_kafka_conf_t *conf, const char *name, const char *value,
                           const char *given_name, oriel_error *err);

typedef struct kafka_words {
    char text[480];
} kafka_words;

/* What librdkafka or a broker has said, as one printable line. */
kafka_words ori_kafka_plain(const char *text);

/* How long to wait for brokers that do not answer: max.block.ms or default.api.timeout.ms. */
int ori_kafka_patience_ms(kafka_properties given, rd_kafka_type_t type);

#endif
