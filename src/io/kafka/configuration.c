#include "io/kafka/configuration.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/time_math.h"
#include "io/kafka/security.h"
#include "io/number.h"
#include "io/secret.h"
#include "stream/listener.h"

enum {
    PRODUCERS_PATIENCE_MS = 60000,
    CONSUMERS_PATIENCE_MS = 10000,
    LEAST_FETCH_BYTES = 1000000, /* the message.max.bytes that client.c gives a consumer */
    VALUE_BYTES = 24,
};

typedef enum treatment {
    PASSED,     /* librdkafka means the same by it, if it knows it */
    RESCALED,   /* a number, which librdkafka has by another name, unit or range */
    RESPELLED,  /* one of its values has another name */
    PATIENCE,   /* see ori_kafka_patience_ms */
    LOGIN,      /* see security.h */
    STORE,      /* the same */
    TUNING,     /* of the Java client's or Flink's insides, which changes no result */
    UNHEEDED,   /* the user is told that it has no effect */
    JAVA_CLASS, /* refused, because it may change what is sent or who logs in */
} treatment;

typedef struct rule {
    const char *name; /* with a final dot, all that start so */
    treatment treatment;
    const char *target;
    int64_t unit, least, greatest; /* of the target */
    const char *java_value, *value;
} rule;

/* The first that matches counts. */
static const rule RULES[] = {
    {"max.request.size", RESCALED, "message.max.bytes", 1, 1000, .greatest = 1000000000},
    {"buffer.memory", RESCALED, "queue.buffering.max.kbytes", 1024, 1, .greatest = INT_MAX},
    {"batch.size", RESCALED, "batch.size", 1, 1, .greatest = INT_MAX},
    {"fetch.max.wait.ms", RESCALED, "fetch.wait.max.ms", 1, 0, .greatest = 300000},
    {"fetch.min.bytes", RESCALED, "fetch.min.bytes", 1, 1, .greatest = 100000000},
    {"fetch.max.bytes", RESCALED, "fetch.max.bytes", 1, LEAST_FETCH_BYTES,
     .greatest = INT_MAX - 512},
    {"max.partition.fetch.bytes", RESCALED, "max.partition.fetch.bytes", 1, 1,
     .greatest = 1000000000},
    {"retry.backoff.ms", RESCALED, "retry.backoff.ms", 1, 1, .greatest = 300000},
    {"reconnect.backoff.ms", RESCALED, "reconnect.backoff.ms", 1, 0, .greatest = 3600000},
    {"reconnect.backoff.max.ms", RESCALED, "reconnect.backoff.max.ms", 1, 0, .greatest = 3600000},
    {"socket.connection.setup.timeout.ms", RESCALED, "socket.connection.setup.timeout.ms", 1, 1000,
     .greatest = INT_MAX},
    {"request.timeout.ms", RESCALED, "request.timeout.ms", 1, 1, .greatest = 900000},
    {"send.buffer.bytes", RESCALED, "socket.send.buffer.bytes", 1, 0, .greatest = 100000000},
    {"receive.buffer.bytes", RESCALED, "socket.receive.buffer.bytes", 1, 0, .greatest = 100000000},
    {"connections.max.idle.ms", RESCALED, "connections.max.idle.ms", 1, 0, .greatest = INT_MAX},
    {"metadata.max.age.ms", RESCALED, "topic.metadata.refresh.interval.ms", 1, 1,
     .greatest = 3600000},
    {"compression.gzip.level", RESCALED, "compression.level", 1, -1, .greatest = 9},
    {"compression.lz4.level", RESCALED, "compression.level", 1, -1, .greatest = 12},
    {"compression.zstd.level", RESCALED, "compression.level", 1, -1, .greatest = 12},

    {"auto.offset.reset", RESPELLED, .java_value = "none", .value = "error"},
    {"ssl.endpoint.identification.algorithm", RESPELLED, .java_value = "", .value = "none"},

    {"max.block.ms", .treatment = PATIENCE},
    {"default.api.timeout.ms", .treatment = PATIENCE},

    {"sasl.jaas.config", .treatment = LOGIN},
    {"ssl.truststore.", .treatment = STORE},
    {"ssl.keystore.", .treatment = STORE},

    {"interceptor.classes", .treatment = JAVA_CLASS},
    {"partitioner.class", .treatment = JAVA_CLASS},
    {"sasl.client.callback.handler.class", .treatment = JAVA_CLASS},
    {"sasl.login.callback.handler.class", .treatment = JAVA_CLASS},
    {"sasl.login.class", .treatment = JAVA_CLASS},
    {"security.providers", .treatment = JAVA_CLASS},
    {"ssl.engine.factory.class", .treatment = JAVA_CLASS},

    {"partitioner.ignore.keys", .treatment = UNHEEDED},
    {"ssl.enabled.protocols", .treatment = UNHEEDED},
    {"transactional.id", .treatment = UNHEEDED},

    {"client.dns.lookup", .treatment = TUNING},
    {"client.id.prefix", .treatment = TUNING},
    {"commit.offsets.on.checkpoint", .treatment = TUNING},
    {"enable.metrics.push", .treatment = TUNING},
    {"exclude.internal.topics", .treatment = TUNING},
    {"flink.", .treatment = TUNING},
    {"group.protocol", .treatment = TUNING},
    {"group.remote.assignor", .treatment = TUNING},
    {"heartbeat.interval.ms", .treatment = TUNING},
    {"key.deserializer", .treatment = TUNING},
    {"key.serializer", .treatment = TUNING},
    {"max.poll.interval.ms", .treatment = TUNING},
    {"max.poll.records", .treatment = TUNING},
    {"metadata.max.idle.ms", .treatment = TUNING},
    {"metadata.recovery.", .treatment = TUNING},
    {"metric.reporters", .treatment = TUNING},
    {"metrics.", .treatment = TUNING},
    {"partition.assignment.strategy", .treatment = TUNING},
    {"partition.discovery.interval.ms", .treatment = TUNING},
    {"partitioner.adaptive.partitioning.enable", .treatment = TUNING},
    {"partitioner.availability.timeout.ms", .treatment = TUNING},
    {"register.consumer.metrics", .treatment = TUNING},
    {"register.producer.metrics", .treatment = TUNING},
    {"retry.backoff.max.ms", .treatment = TUNING},
    {"sasl.kerberos.ticket.", .treatment = TUNING},
    {"sasl.login.", .treatment = TUNING},
    {"session.timeout.ms", .treatment = TUNING},
    {"socket.connection.setup.timeout.max.ms", .treatment = TUNING},
    {"ssl.keymanager.algorithm", .treatment = TUNING},
    {"ssl.protocol", .treatment = TUNING},
    {"ssl.provider", .treatment = TUNING},
    {"ssl.secure.random.implementation", .treatment = TUNING},
    {"ssl.trustmanager.algorithm", .treatment = TUNING},
    {"value.deserializer", .treatment = TUNING},
    {"value.serializer", .treatment = TUNING},
};

static rule rule_for(const char *name)
{
    for (size_t i = 0; i < ORI_COUNT(RULES); i++) {
        const size_t length = strlen(RULES[i].name);
        if (strncmp(name, RULES[i].name, length + (RULES[i].name[length - 1] != '.')) == 0) {
            return RULES[i];
        }
    }
    return (rule){name, .treatment = PASSED};
}

static bool is_librdkafkas(const char *name)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    char reason[8];
    /* Only setting tells a name that is unknown from one that has no value yet. */
    const bool is_known =
        rd_kafka_conf_set(conf, name, "", reason, sizeof reason) != RD_KAFKA_CONF_UNKNOWN;
    rd_kafka_conf_destroy(conf);
    return is_known;
}

bool ori_kafka_knows_property(const char *name)
{
    return rule_for(name).treatment != PASSED || is_librdkafkas(name);
}

oriel_status ori_kafka_set(rd_kafka_conf_t *conf, const char *name, const char *value,
                           const char *given_name, oriel_error *err)
{
    char reason[300];
    if (rd_kafka_conf_set(conf, name, value, reason, sizeof reason) == RD_KAFKA_CONF_OK) {
        return ORIEL_OK;
    }
    /* The reason repeats the value. */
    const bool is_secret = ori_names_secret(ori_text_of(given_name)) || value == NULL ||
                           ori_names_secret(ori_text_of(value));
    return ori_fail(err, ORIEL_ERR_INVALID, "librdkafka refuses the property %s%s%s",
                    ori_quote_string(given_name).text, is_secret ? "" : ": ",
                    is_secret ? "" : ori_kafka_plain(reason).text);
}

kafka_words ori_kafka_plain(const char *text)
{
    kafka_words plain = {""};
    size_t length = 0;
    for (; text[length] != '\0' && length + 1 < sizeof plain.text; length++) {
        const unsigned char byte = (unsigned char)text[length];
        plain.text[length] = (char)(byte < ' ' ? ' ' : byte > '~' ? '?' : byte);
    }
    while (length > 0 && plain.text[length - 1] == ' ') {
        plain.text[--length] = '\0';
    }
    return plain;
}

static oriel_status read_integer(kafka_property property, int64_t *out, oriel_error *err)
{
    const oriel_value number = ori_parse_number(ori_text_of(property.value));
    *out = number.integer;
    return number.type == ORIEL_INT64
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_INVALID, "the property %s must be an integer",
                          ori_quote_string(property.name).text);
}

static oriel_status apply(rd_kafka_conf_t *conf, kafka_property property, listener warnings,
                          oriel_error *err)
{
    const rule how = rule_for(property.name);
    const char *name = property.name;
    int64_t number = 0;
    char digits[VALUE_BYTES];
    /* An older librdkafka may lack the target. */
    switch (how.treatment == RESCALED && !is_librdkafkas(how.target) ? PASSED : how.treatment) {
    case PASSED:
        if (is_librdkafkas(name)) {
            return ori_kafka_set(conf, name, property.value, name, err);
        }
        ori_tell_that(warnings, "the Kafka property %s is unknown, and has no effect",
                      ori_quote_string(name).text);
        return ORIEL_OK;
    case RESCALED:
        ORI_TRY(read_integer(property, &number, err));
        (void)snprintf(digits, sizeof digits, "%" PRId64,
                       ori_clamp(number / how.unit, how.least, how.greatest));
        return ori_kafka_set(conf, how.target, digits, name, err);
    case RESPELLED:
        return ori_kafka_set(conf, name,
                             strcasecmp(property.value, how.java_value) == 0 ? how.value
                                                                             : property.value,
                             name, err);
    case PATIENCE:
        return read_integer(property, &number, err);
    case LOGIN:
        return ori_kafka_set_login(conf, property.value, err);
    case UNHEEDED:
        ori_tell_that(warnings, "the Kafka property %s has no effect here",
                      ori_quote_string(name).text);
        return ORIEL_OK;
    case JAVA_CLASS:
        return property.value[0] == '\0'
                   ? ORIEL_OK
                   : ori_fail(err, ORIEL_ERR_INVALID,
                              "the property %s names a Java class, which oriel cannot run: remove "
                              "it, or use librdkafka's properties for the same end",
                              ori_quote_string(name).text);
    default:
        return ORIEL_OK;
    }
}

oriel_status ori_kafka_check_property(kafka_property property, oriel_error *err)
{
    /* Setting this one loads the libraries. */
    if (strcmp(property.name, "plugin.library.paths") == 0) {
        return ORIEL_OK;
    }
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    const oriel_status status = apply(conf, property, (listener){0}, err);
    rd_kafka_conf_destroy(conf);
    return status;
}

static int64_t integer_in(const rd_kafka_conf_t *conf, const char *name)
{
    char digits[VALUE_BYTES] = "";
    size_t size = sizeof digits;
    (void)rd_kafka_conf_get(conf, name, digits, &size);
    return ori_parse_number(ori_text_of(digits)).integer;
}

/* As in Java, a pause that is given with no maximum does not grow, and a maximum shortens it. */
static oriel_status reconcile_pauses(rd_kafka_conf_t *conf, kafka_properties given,
                                     oriel_error *err)
{
    static const char first[] = "reconnect.backoff.ms";
    static const char longest[] = "reconnect.backoff.max.ms";
    const int64_t first_ms = integer_in(conf, first);
    const int64_t longest_ms = integer_in(conf, longest);
    const bool is_steady =
        ori_kafka_property(given, first) != NULL && ori_kafka_property(given, longest) == NULL;
    const char *changed = is_steady ? longest : first;
    char digits[VALUE_BYTES];
    (void)snprintf(digits, sizeof digits, "%" PRId64,
                   is_steady ? first_ms : ori_min(first_ms, longest_ms));
    return ori_kafka_set(conf, changed, digits, changed, err);
}

oriel_status ori_kafka_configure(rd_kafka_conf_t *conf, kafka_properties given, listener warnings,
                                 oriel_error *err)
{
    for (size_t i = 0; i < given.count; i++) {
        if (ori_kafka_property(given, given.items[i].name) == given.items[i].value) {
            ORI_TRY(apply(conf, given.items[i], warnings, err));
        }
    }
    ORI_TRY(reconcile_pauses(conf, given, err));
    return ori_kafka_set_stores(conf, given, err);
}

int ori_kafka_patience_ms(kafka_properties given, rd_kafka_type_t type)
{
    const char *name = type == RD_KAFKA_PRODUCER ? "max.block.ms" : "default.api.timeout.ms";
    const kafka_property property = {name, ori_kafka_property(given, name)};
    int64_t number = 0;
    if (property.value != NULL && read_integer(property, &number, NULL) == ORIEL_OK) {
        return (int)ori_clamp(number, 1, INT_MAX);
    }
    return type == RD_KAFKA_PRODUCER ? PRODUCERS_PATIENCE_MS : CONSUMERS_PATIENCE_MS;
}
