/* A librdkafka handle that prints nothing, and whose troubles become messages. */
#ifndef ORIEL_IO_KAFKA_CLIENT_H
#define ORIEL_IO_KAFKA_CLIENT_H

#include <pthread.h>

#include "io/kafka/configuration.h"

/* It is needed only while the client opens. */
typedef struct kafka_client_spec {
    rd_kafka_type_t type;
    /* Each outranks the one before. Only `given` may have the Java client's names. */
    kafka_properties defaults, given, fixed;
    listener warnings;
    bool
        is_second; /* another client has logged in with `given`, and warned of what is idle in it */
    /* Optional: sets callbacks, whose opaque pointer is the kafka_client. */
    void (*prepare)(rd_kafka_conf_t *conf);
    void *owner;
} kafka_client_spec;

typedef struct kafka_client {
    rd_kafka_t *handle;
    void *owner;
    int patience_ms; /* how long to wait for brokers that do not answer */
    quoted servers;

    /* The rest is client.c's. */
    listener warnings;
    bool shows_log;
    pthread_mutex_t lock; /* over what follows, and the telling of warnings */
    kafka_words trouble;  /* the last with a connection */
    int64_t trouble_ms;
    bool was_welcome;    /* a broker has answered this client, or its first */
    bool is_turned_away; /* before that, the login or TLS has failed */
    int64_t next_warning_ms;
} kafka_client;

/* It waits for nothing. */
oriel_status ori_kafka_client_open(const kafka_client_spec *spec, kafka_client **out,
                                   oriel_error *err);

/* Accepts NULL. A consumer must have been closed, or have no group to leave. */
void ori_kafka_client_free(kafka_client *client);

/* Serves the handle's main queue, which must not be forwarded: delivery reports, and troubles, of
 * which it warns at most once a minute. It fails only if the handle is beyond use. Any thread may
 * call it, and one must now and then. */
oriel_status ori_kafka_client_poll(kafka_client *client, int timeout_ms, oriel_error *err);

/* From now on, polling gives no such warning. */
void ori_kafka_client_hush_outages(kafka_client *client);

/* Asks for one topic, or with NULL for all. It waits for a broker as long as the client's patience
 * lasts, but fails at once if the first login or TLS does. The topic's own `err` is for the caller
 * to check. Free the answer with rd_kafka_metadata_destroy. */
oriel_status ori_kafka_client_metadata(kafka_client *client, rd_kafka_topic_t *topic,
                                       const rd_kafka_metadata_t **out, oriel_error *err);

/* Says "Kafka at SERVERS: WHAT: REASON", and adds a recent trouble with a connection. */
void ori_kafka_explain(kafka_client *client, oriel_error *err, const char *reason,
                       const char *what_format, ...) ORI_PRINTF(4);

#define ori_kafka_fail(client, err, code, ...) \
    (ori_kafka_explain(client, err, rd_kafka_err2str(code), __VA_ARGS__), ORIEL_ERR_IO)

/* The value in force of a property that is not a topic's, by librdkafka's name. */
kafka_words ori_kafka_setting(const kafka_client *client, const char *name);
int64_t ori_kafka_number(const kafka_client *client, const char *name);

#endif
