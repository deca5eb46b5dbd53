#include "io/kafka/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "stream/listener.h"

enum {
    WARNING_GAP_MS = 60000,
    FIRST_ATTEMPT_MS = 250,
    LONGEST_ATTEMPT_MS = 8000,
    FIRST_WITH_STRICT_SCRAM = 0x020601ff,
};

/* Java's, where librdkafka's differ or once did. */
static const kafka_property COMMON_DEFAULTS[] = {
    {"client.id", "oriel"},
    {"reconnect.backoff.max.ms", "1000"},
    {"socket.keepalive.enable", "true"},
    {"socket.nagle.disable", "true"},
    {"ssl.endpoint.identification.algorithm", "https"},
};

/* These outrank the user's, which may be shared with a producer or with Java's consumer. */
static const kafka_property FIXED_FOR_CONSUMERS[] = {
    {"allow.auto.create.topics", "false"},
    {"enable.auto.commit", "false"},
    {"message.max.bytes", "1000000"}, /* a producer's limit, which may not exceed a fetch */
};

static void on_log(const rd_kafka_t *handle, int level, const char *facility, const char *line)
{
    (void)level;
    kafka_client *client = rd_kafka_opaque(handle);
    /* CONF lists the properties, and not every version hides every secret among them. */
    if (client->shows_log && strcmp(facility, "CONF") != 0) {
        pthread_mutex_lock(&client->lock);
        ori_tell(client->warnings, ori_kafka_plain(line).text);
        pthread_mutex_unlock(&client->lock);
    }
}

/* librdkafka repeats a trouble only twice a minute. */
static bool has_recent_trouble(const kafka_client *client)
{
    return client->trouble.text[0] != '\0' && ori_steady_ms() - client->trouble_ms < WARNING_GAP_MS;
}

static void on_error(rd_kafka_t *handle, int code, const char *reason, void *opaque)
{
    (void)handle;
    kafka_client *client = opaque;
    const bool is_turned_away =
        code == RD_KAFKA_RESP_ERR__AUTHENTICATION || code == RD_KAFKA_RESP_ERR__SSL;
    const int64_t now_ms = ori_steady_ms();
    pthread_mutex_lock(&client->lock);
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN && code != RD_KAFKA_RESP_ERR__FATAL) {
        client->trouble = ori_kafka_plain(reason);
        client->trouble_ms = now_ms;
        /* A broker that goes down in mid-handshake looks the same. */
        client->is_turned_away = is_turned_away && !client->was_welcome;
    } else if (code != RD_KAFKA_RESP_ERR__FATAL && now_ms >= client->next_warning_ms &&
               has_recent_trouble(client) && !client->is_turned_away) {
        ori_tell_that(client->warnings, "Kafka at %s: no broker answers; trying again (%s)",
                      client->servers.text, client->trouble.text);
        client->next_warning_ms = now_ms + WARNING_GAP_MS;
    }
    pthread_mutex_unlock(&client->lock);
}

static oriel_status set_all(rd_kafka_conf_t *conf, kafka_properties list, oriel_error *err)
{
    for (size_t i = 0; i < list.count; i++) {
        ORI_TRY(
            ori_kafka_set(conf, list.items[i].name, list.items[i].value, list.items[i].name, err));
    }
    return ORIEL_OK;
}

/* Takes over `conf` if it succeeds. */
static oriel_status start(kafka_client *client, const kafka_client_spec *spec,
                          rd_kafka_conf_t *conf, oriel_error *err)
{
    ORI_TRY(set_all(conf, (kafka_properties){COMMON_DEFAULTS, ORI_COUNT(COMMON_DEFAULTS)}, err));
    ORI_TRY(set_all(conf, spec->defaults, err));
    ORI_TRY(ori_kafka_configure(conf, spec->given, spec->is_second ? (listener){0} : spec->warnings,
                                err));
    if (spec->type == RD_KAFKA_CONSUMER) {
        ORI_TRY(set_all(
            conf, (kafka_properties){FIXED_FOR_CONSUMERS, ORI_COUNT(FIXED_FOR_CONSUMERS)}, err));
    }
    ORI_TRY(set_all(conf, spec->fixed, err));
    rd_kafka_conf_set_opaque(conf, client);
    rd_kafka_conf_set_log_cb(conf, on_log);
    rd_kafka_conf_set_error_cb(conf, on_error);
    if (spec->prepare != NULL) {
        spec->prepare(conf);
    }
    char reason[400];
    client->handle = rd_kafka_new(spec->type, conf, reason, sizeof reason);
    return client->handle != NULL
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_INVALID, "%s", ori_kafka_plain(reason).text);
}

oriel_status ori_kafka_client_open(const kafka_client_spec *spec, kafka_client **out,
                                   oriel_error *err)
{
    *out = NULL;
    const char *servers = ori_kafka_property(spec->given, "bootstrap.servers");
    if (servers == NULL || servers[strspn(servers, " ,")] == '\0') {
        return ori_fail(err, ORIEL_ERR_INVALID, "the property 'bootstrap.servers' names no broker");
    }
    kafka_client *client = malloc(sizeof *client);
    if (client == NULL) {
        return ori_fail_nomem(err);
    }
    *client = (kafka_client){.owner = spec->owner,
                             .patience_ms = ori_kafka_patience_ms(spec->given, spec->type),
                             .servers = ori_quote_string(servers),
                             .warnings = spec->warnings,
                             .was_welcome = spec->is_second,
                             .shows_log = ori_kafka_property(spec->given, "debug") != NULL,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    const oriel_status status = start(client, spec, conf, err);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "Kafka at %s: ", client->servers.text);
        rd_kafka_conf_destroy(conf);
        ori_kafka_client_free(client);
        return status;
    }
    *out = client;
    return ORIEL_OK;
}

void ori_kafka_client_free(kafka_client *client)
{
    if (client == NULL) {
        return;
    }
    if (client->handle != NULL) {
        rd_kafka_destroy_flags(client->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    }
    pthread_mutex_destroy(&client->lock);
    free(client);
}

kafka_words ori_kafka_setting(const kafka_client *client, const char *name)
{
    kafka_words value = {""};
    size_t size = sizeof value.text;
    (void)rd_kafka_conf_get(rd_kafka_conf(client->handle), name, value.text, &size);
    return value;
}

int64_t ori_kafka_number(const kafka_client *client, const char *name)
{
    return strtoll(ori_kafka_setting(client, name).text, NULL, 10);
}

void ori_kafka_explain(kafka_client *client, oriel_error *err, const char *reason,
                       const char *what_format, ...)
{
    char what[400];
    va_list arguments;
    va_start(arguments, what_format);
    (void)vsnprintf(what, sizeof what, what_format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&client->lock);
    const bool is_recent = has_recent_trouble(client);
    ori_error_set(err, ORIEL_ERR_IO, 0, "Kafka at %s: %s: %s%s%s%s", client->servers.text, what,
                  ori_kafka_plain(reason).text, is_recent ? " (" : "",
                  is_recent ? client->trouble.text : "", is_recent ? ")" : "");
    pthread_mutex_unlock(&client->lock);
}

oriel_status ori_kafka_client_poll(kafka_client *client, int timeout_ms, oriel_error *err)
{
    (void)rd_kafka_poll(client->handle, timeout_ms);
    char reason[400];
    if (rd_kafka_fatal_error(client->handle, reason, sizeof reason) == RD_KAFKA_RESP_ERR_NO_ERROR) {
        return ORIEL_OK;
    }
    ori_kafka_explain(client, err, reason, "the client cannot go on");
    return ORIEL_ERR_IO;
}

void ori_kafka_client_hush_outages(kafka_client *client)
{
    pthread_mutex_lock(&client->lock);
    client->next_warning_ms = INT64_MAX;
    pthread_mutex_unlock(&client->lock);
}

/* A broker words its refusal of the old libraries' mistake as that of a wrong password. */
static const char *login_advice(const kafka_client *client)
{
    return rd_kafka_version() < FIRST_WITH_STRICT_SCRAM &&
                   strstr(client->trouble.text, "SCRAM") != NULL
               ? ". If the password is right: SCRAM at Kafka 4 needs librdkafka 2.6.1 or later"
               : "";
}

static oriel_status check_welcome(kafka_client *client, bool has_answer, oriel_error *err)
{
    pthread_mutex_lock(&client->lock);
    client->was_welcome |= has_answer;
    client->is_turned_away &= !has_answer;
    const oriel_status status =
        client->is_turned_away
            ? ori_fail(err, ORIEL_ERR_IO, "Kafka at %s: cannot log in: %s%s", client->servers.text,
                       client->trouble.text, login_advice(client))
            : ORIEL_OK;
    pthread_mutex_unlock(&client->lock);
    return status;
}

oriel_status ori_kafka_client_metadata(kafka_client *client, rd_kafka_topic_t *topic,
                                       const rd_kafka_metadata_t **out, oriel_error *err)
{
    const int64_t deadline_ms = ori_steady_ms() + client->patience_ms;
    /* Short attempts notice a refusal soon, and longer ones let a slow answer arrive. */
    for (int64_t attempt_ms = FIRST_ATTEMPT_MS;;
         attempt_ms += attempt_ms < LONGEST_ATTEMPT_MS ? attempt_ms : 0) {
        const int64_t left_ms = deadline_ms - ori_steady_ms();
        const rd_kafka_resp_err_t code =
            rd_kafka_metadata(client->handle, topic == NULL, topic, out,
                              (int)(left_ms < 1            ? 1
                                    : left_ms < attempt_ms ? left_ms
                                                           : attempt_ms));
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            return check_welcome(client, true, err);
        }
        ORI_TRY(ori_kafka_client_poll(client, 10, err));
        ORI_TRY(check_welcome(client, false, err));
        if (ori_steady_ms() >= deadline_ms) {
            return ori_kafka_fail(client, err, code, "no broker has answered in %d ms",
                                  client->patience_ms);
        }
    }
}
