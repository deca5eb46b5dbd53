/* The Java client's ways to give a login, certificates and keys, for librdkafka. */
#ifndef ORIEL_IO_KAFKA_SECURITY_H
#define ORIEL_IO_KAFKA_SECURITY_H

#include "io/kafka/configuration.h"

/* From the value of sasl.jaas.config. */
oriel_status ori_kafka_set_login(rd_kafka_conf_t *conf, const char *jaas, oriel_error *err);

/* From ssl.truststore.* and ssl.keystore.*. A store's type is taken from its contents: Java too
 * reads a PKCS #12 file that is declared as JKS, and keytool makes such files. */
oriel_status ori_kafka_set_stores(rd_kafka_conf_t *conf, kafka_properties given, oriel_error *err);

#endif
