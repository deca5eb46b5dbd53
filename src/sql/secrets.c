#include "sql/secrets.h"

#include <ctype.h>

#include "io/secret.h"

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    const size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && strncasecmp(at, prefix, length) == 0;
}

static bool is_among(const char *at, const char *end, const char *bytes)
{
    return at < end && *at != '\0' && strchr(bytes, *at) != NULL;
}

static const char *skip(const char *at, const char *end, const char *bytes)
{
    while (is_among(at, end, bytes)) {
        at++;
    }
    return at;
}

/* Where the value starts, if the name of a secret does at `at`; otherwise NULL. */
static const char *find_value(const char *at, const char *end)
{
    /* Within a login, whatever its option is called. */
    if (starts_with(at, end, "password=\"")) {
        return at + strlen("password=\"");
    }
    if (!is_among(at, end, "'\"`")) {
        return NULL;
    }
    const char *name = ++at;
    while (at < end && (isalnum((unsigned char)*at) || is_among(at, end, "._-"))) {
        at++;
    }
    const oriel_text key = ori_text_between(name, at);
    at = skip(at + is_among(at, end, "'\"`"), end, " \t\r\n");
    const bool has_sign = is_among(at, end, "=:");
    at = skip(at, end, "=: \t\r\n");
    const bool has_quote = is_among(at, end, "'\"");
    const bool is_secret =
        starts_with(name, end, "properties.") || (has_sign && has_quote && ori_names_secret(key));
    return is_secret ? at + has_quote : NULL;
}

/* At a quote after which an option could end. */
static const char *find_value_end(const char *at, const char *end)
{
    for (; at < end; at++) {
        if (starts_with(at, end, "''")) {
            at++;
        } else if (*at == '\'') {
            const char *next = skip(at + 1, end, " \t");
            if (next == end || is_among(next, end, ",);\r\n") || starts_with(next, end, "--") ||
                starts_with(next, end, "/*")) {
                return at;
            }
        }
    }
    return end;
}

oriel_text ori_next_secret(oriel_text sql, const char *from)
{
    const char *end = sql.bytes + sql.length;
    for (const char *at = sql.bytes; at < end; at++) {
        const char *value = find_value(at, end);
        if (value != NULL) {
            at = find_value_end(value, end);
            if (at > from && at > value) {
                return ori_text_between(value, at);
            }
            at -= at == end;
        }
    }
    return (oriel_text){end, 0};
}
