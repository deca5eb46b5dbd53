#include "io/kafka/address.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/kafka/configuration.h"
#include "io/secret.h"

#define FORM KAFKA_SCHEME "HOST[:PORT][,HOST...]/TOPIC[?NAME=VALUE&...]"

static bool has_only(oriel_text text, const char *punctuation)
{
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        if (byte == 0 || byte > 0x7f || !(isalnum(byte) || strchr(punctuation, byte) != NULL)) {
            return false;
        }
    }
    return text.length > 0;
}

bool ori_is_topic_name(oriel_text name)
{
    return has_only(name, "._-") && name.length <= 249 &&
           !ori_text_equals(name, ori_text_of(".")) && !ori_text_equals(name, ori_text_of(".."));
}

/* In place. False for a % with no two digits, or for %00. */
static bool undo_percents(char *text)
{
    char *out = text;
    for (const char *at = text; *at != '\0'; at++, out++) {
        *out = *at;
        if (*at == '%') {
            if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2])) {
                return false;
            }
            *out = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
            if (*out == '\0') {
                return false;
            }
        }
    }
    *out = '\0';
    return true;
}

static oriel_status refuse_parameter(const char *name, size_t number, const char *const *own_names,
                                     oriel_error *err)
{
    char names[200] = "";
    for (; *own_names != NULL; own_names++) {
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s, ", *own_names);
    }
    /* After a value with a bare & in it, the name is the rest of that value. */
    char shown[sizeof(quoted)];
    (void)snprintf(shown, sizeof shown, "%zu", number);
    return ori_fail(err, ORIEL_ERR_INVALID,
                    "parameter %s is unknown; expected %sconfig or a property of Kafka's client",
                    name != NULL ? ori_quote_string(name).text : shown, names);
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* Takes the query apart in place. Its properties go to `later`, since they outrank a file's. */
static oriel_status read_query(char *query, const char *const *own_names, kafka_address *address,
                               property_store *later, oriel_error *err)
{
    char *rest = NULL;
    size_t number = 1;
    bool follows_secret = false;
    for (char *name = strtok_r(query, "&", &rest); name != NULL;
         name = strtok_r(NULL, "&", &rest), number++) {
        char *value = strchr(name, '=');
        if (value == NULL || !undo_percents(value + 1)) {
            return ori_fail(err, ORIEL_ERR_INVALID,
                            "parameter %zu is not NAME=VALUE (in a value, write %%26 for & and "
                            "%%25 for %%)",
                            number);
        }
        *value++ = '\0';
        const bool is_own = is_among(name, own_names);
        if (strcmp(name, "config") == 0) {
            ORI_TRY(ori_property_store_read(&address->properties, value, err));
        } else if (!is_own && !ori_kafka_knows_property(name)) {
            return refuse_parameter(follows_secret ? NULL : name, number, own_names, err);
        } else if (!ori_property_store_add(is_own ? &address->own : later, ori_text_of(name),
                                           ori_text_of(value))) {
            return ori_fail_nomem(err);
        }
        follows_secret = ori_names_secret(ori_text_of(name));
    }
    return ORIEL_OK;
}

static oriel_status gather_properties(const char *query, oriel_text servers,
                                      const char *const *own_names, kafka_address *address,
                                      oriel_error *err)
{
    property_store later = {0};
    char *copy = ori_arena_string(&later.text, &later.mem, ori_text_of(query));
    oriel_status status =
        copy != NULL ? read_query(copy, own_names, address, &later, err) : ori_fail_nomem(err);
    bool fits = ori_property_store_add(&later, ori_text_of("bootstrap.servers"), servers);
    for (size_t i = 0; fits && i < later.list.count; i++) {
        fits = ori_property_store_add(&address->properties, ori_text_of(later.list.items[i].name),
                                      ori_text_of(later.list.items[i].value));
    }
    ori_property_store_free(&later);
    return status != ORIEL_OK || fits ? status : ori_fail_nomem(err);
}

oriel_status ori_kafka_address_parse(const char *text, const char *const *own_names,
                                     kafka_address *out, oriel_error *err)
{
    *out = (kafka_address){0};
    const char *start = text + strlen(KAFKA_SCHEME);
    const oriel_text servers = {start, strcspn(start, "/?")};
    const char *query = start + strcspn(start, "?");
    const char *slash = start + servers.length;
    ORI_TRY(ori_refuse_kafka_login(text, err));
    if (!has_only(servers, ".-_:,[]%") || *slash != '/') {
        return ori_fail(err, ORIEL_ERR_INVALID, "a Kafka address has the form %s", FORM);
    }
    const oriel_text topic = ori_text_between(slash + 1, query);
    if (!ori_is_topic_name(topic)) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the TOPIC of %s has " TOPIC_NAME_RULE, FORM);
    }
    out->name = ori_arena_string(&out->own.text, &out->own.mem, ori_text_between(text, query));
    if (out->name == NULL) {
        return ori_fail_nomem(err);
    }
    out->topic = out->name + (topic.bytes - text);
    const oriel_status status =
        gather_properties(query + (*query == '?'), servers, own_names, out, err);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", out->name);
    }
    return status;
}

void ori_kafka_address_free(kafka_address *address)
{
    ori_property_store_free(&address->properties);
    ori_property_store_free(&address->own);
}
