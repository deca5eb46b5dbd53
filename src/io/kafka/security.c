#include "io/kafka/security.h"

#include <ctype.h>

#include "base/bytes.h"

/* ---- sasl.jaas.config:  MODULE FLAG { NAME = VALUE } ; ---- */

#define JAAS "sasl.jaas.config"

static const char SPACES[] = " \t\r\n\f";

/* A word, or a quoted string whose escapes are undone in place. Its bytes are NULL if there is
 * neither. */
static oriel_text take_token(char **cursor)
{
    static const char escapes[] = "abfnrtv";
    char *at = *cursor + strspn(*cursor, SPACES);
    const char quote = *at;
    if (quote != '"' && quote != '\'') {
        const size_t length = strcspn(at, " \t\r\n\f=;\"'");
        *cursor = at + length;
        return (oriel_text){length > 0 ? at : NULL, length};
    }
    char *const start = ++at;
    char *out = start;
    for (; *at != quote; at++) {
        const bool is_escaped = *at == '\\';
        at += is_escaped;
        if (*at == '\0') {
            return (oriel_text){NULL, 0};
        }
        const char *escape = is_escaped ? strchr(escapes, *at) : NULL;
        *out++ = *(escape != NULL ? &"\a\b\f\n\r\t\v"[escape - escapes] : at);
    }
    *cursor = at + 1;
    return ori_text_between(start, out);
}

static bool take_mark(char **cursor, char mark)
{
    *cursor += strspn(*cursor, SPACES);
    const bool is_there = **cursor == mark;
    *cursor += is_there;
    return is_there;
}

static bool ends_with(oriel_text text, const char *end)
{
    const size_t length = strlen(end);
    return text.length >= length && memcmp(text.bytes + text.length - length, end, length) == 0;
}

static oriel_status refuse_login(oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_INVALID,
                    "the property '" JAAS "' must have the form "
                    "MODULE required username=\"...\" password=\"...\";");
}

static oriel_status read_login(char *at, property_store *options, oriel_error *err)
{
    /* Flink's jar has the modules under a prefix of its own. */
    const oriel_text module = take_token(&at);
    if (module.bytes == NULL || take_token(&at).bytes == NULL) {
        return refuse_login(err);
    }
    if (!ends_with(module, ".PlainLoginModule") && !ends_with(module, ".ScramLoginModule")) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "the property '" JAAS "' can name PlainLoginModule or ScramLoginModule, "
                        "with its package; for others, use librdkafka's sasl.kerberos.* or "
                        "sasl.oauthbearer.* properties");
    }
    while (!take_mark(&at, ';') && *at != '\0') {
        const oriel_text name = take_token(&at);
        const oriel_text value = take_mark(&at, '=') ? take_token(&at) : (oriel_text){NULL, 0};
        if (name.bytes == NULL || value.bytes == NULL) {
            return refuse_login(err);
        }
        if (!ori_property_store_add(options, name, value)) {
            return ori_fail_nomem(err);
        }
    }
    return take_mark(&at, '\0') ? ORIEL_OK : refuse_login(err);
}

static oriel_status set_login(rd_kafka_conf_t *conf, kafka_properties options, oriel_error *err)
{
    const char *user = ori_kafka_property(options, "username");
    const char *password = ori_kafka_property(options, "password");
    const char *uses_token = ori_kafka_property(options, "tokenauth");
    if (user == NULL || password == NULL) {
        return refuse_login(err);
    }
    if (uses_token != NULL && strcmp(uses_token, "false") != 0) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "the property '" JAAS "' asks for a delegation token, which librdkafka "
                        "cannot log in with");
    }
    ORI_TRY(ori_kafka_set(conf, "sasl.username", user, JAAS, err));
    return ori_kafka_set(conf, "sasl.password", password, JAAS, err);
}

oriel_status ori_kafka_set_login(rd_kafka_conf_t *conf, const char *jaas, oriel_error *err)
{
    property_store options = {0};
    char *copy = ori_arena_string(&options.text, &options.mem, ori_text_of(jaas));
    oriel_status status = copy != NULL ? read_login(copy, &options, err) : ori_fail_nomem(err);
    if (status == ORIEL_OK) {
        status = set_login(conf, ori_stored_properties(&options), err);
    }
    ori_property_store_free(&options);
    return status;
}

/* ---- Certificates and keys ---- */

#define DASHES "-----"

enum {
    PEM_LINE_BYTES = 64
};

/* Java takes PEM with any spacing, as a continued line of properties leaves it. OpenSSL needs its
 * lines. `out` has room for twice the text and a few bytes more. */
static void lay_out_pem(const char *at, char *out)
{
    size_t column = 0;
    while (*at != '\0') {
        const char *label_end =
            strncmp(at, DASHES, strlen(DASHES)) == 0 ? strstr(at + strlen(DASHES), DASHES) : NULL;
        if (column == PEM_LINE_BYTES || (column > 0 && label_end != NULL)) {
            *out++ = '\n';
            column = 0;
        }
        if (label_end != NULL) {
            out = ori_put_text(out, ori_text_between(at, label_end + strlen(DASHES)));
            *out++ = '\n';
            at = label_end + strlen(DASHES);
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else {
            *out++ = *at++;
            column++;
        }
    }
    *out = '\0';
}

static oriel_status set_pem(rd_kafka_conf_t *conf, kafka_properties given, const char *java_name,
                            const char *name, oriel_error *err)
{
    const char *text = ori_kafka_property(given, java_name);
    if (text == NULL) {
        return ORIEL_OK;
    }
    memory mem = {0};
    const size_t size = 2 * strlen(text) + 2;
    char *lines = ori_alloc(&mem, size);
    if (lines == NULL) {
        return ori_fail_nomem(err);
    }
    lay_out_pem(text, lines);
    const oriel_status status = ori_kafka_set(conf, name, lines, java_name, err);
    ori_free(&mem, lines, size);
    return status;
}

typedef struct store_file {
    const char *property;
    const char *path;
    oriel_text bytes; /* with a terminator */
    bool is_pem;
} store_file;

typedef oriel_status store_setter(rd_kafka_conf_t *conf, kafka_properties given,
                                  const store_file *file, oriel_error *err);

static oriel_status set_trust_store(rd_kafka_conf_t *conf, kafka_properties given,
                                    const store_file *file, oriel_error *err)
{
    if (file->is_pem) {
        return ori_kafka_set(conf, "ssl.ca.location", file->path, file->property, err);
    }
    /* librdkafka opens the store at once, with the password that it has for the key. */
    const char *name = "ssl.key.password";
    ORI_TRY(
        ori_kafka_set(conf, name, ori_kafka_property(given, "ssl.truststore.password"), name, err));
    char reason[300];
    if (rd_kafka_conf_set_ssl_cert(conf, RD_KAFKA_CERT_CA, RD_KAFKA_CERT_ENC_PKCS12,
                                   file->bytes.bytes, file->bytes.length, reason,
                                   sizeof reason) != RD_KAFKA_CONF_OK) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s is not PEM, and does not open as PKCS #12 with "
                        "'ssl.truststore.password': %s",
                        ori_quote_string(file->path).text, ori_kafka_plain(reason).text);
    }
    return ori_kafka_set(conf, name, ori_kafka_property(given, name), name, err);
}

static oriel_status set_key_store(rd_kafka_conf_t *conf, kafka_properties given,
                                  const store_file *file, oriel_error *err)
{
    if (file->is_pem) {
        ORI_TRY(ori_kafka_set(conf, "ssl.certificate.location", file->path, file->property, err));
        return ori_kafka_set(conf, "ssl.key.location", file->path, file->property, err);
    }
    const char *name = "ssl.keystore.password";
    ORI_TRY(ori_kafka_set(conf, name, ori_kafka_property(given, name), name, err));
    return ori_kafka_set(conf, "ssl.keystore.location", file->path, file->property, err);
}

static bool is_javas_own_store(oriel_text bytes)
{
    const uint32_t magic = bytes.length >= 4 ? ori_load32(bytes.bytes) : 0;
    return magic == 0xfeedfeed || magic == 0xcececece; /* JKS, JCEKS */
}

static oriel_status set_store(rd_kafka_conf_t *conf, kafka_properties given, const char *property,
                              store_setter *set, oriel_error *err)
{
    store_file file = {property, .path = ori_kafka_property(given, property)};
    if (file.path == NULL) {
        return ORIEL_OK;
    }
    memory mem = {0};
    byte_array bytes = {0};
    oriel_status status = ori_read_small_file(file.path, &mem, &bytes, err);
    if (status == ORIEL_OK) {
        file.bytes = (oriel_text){bytes.items, bytes.count};
        file.is_pem = strstr(bytes.items, DASHES "BEGIN ") != NULL;
        status = is_javas_own_store(file.bytes)
                     ? ori_fail(err, ORIEL_ERR_IO,
                                "%s is a JKS store, which only Java reads. Convert it: keytool "
                                "-importkeystore -srckeystore OLD -destkeystore NEW "
                                "-deststoretype PKCS12",
                                ori_quote_string(file.path).text)
                     : set(conf, given, &file, err);
    }
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "'%s': ", property);
    }
    ori_array_free(&mem, &bytes);
    return status;
}

oriel_status ori_kafka_set_stores(rd_kafka_conf_t *conf, kafka_properties given, oriel_error *err)
{
    ORI_TRY(set_pem(conf, given, "ssl.truststore.certificates", "ssl.ca.pem", err));
    ORI_TRY(set_pem(conf, given, "ssl.keystore.certificate.chain", "ssl.certificate.pem", err));
    ORI_TRY(set_pem(conf, given, "ssl.keystore.key", "ssl.key.pem", err));
    ORI_TRY(set_store(conf, given, "ssl.truststore.location", set_trust_store, err));
    return set_store(conf, given, "ssl.keystore.location", set_key_store, err);
}
