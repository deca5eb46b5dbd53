/* URLs, as java.net.URL splits them and as HTML forms encode them. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/time/time_parts.h"
#include "sql/functions/text_values.h"

/* A part that the URL lacks has no bytes. */
typedef struct url {
    oriel_text protocol;
    oriel_text authority;
    oriel_text user;
    oriel_text host;
    oriel_text file;
    oriel_text path;
    oriel_text query;
    oriel_text fragment;
} url;

/* Ends the text before the first `mark`, and returns what followed that. */
static oriel_text cut_at(oriel_text *text, char mark)
{
    const char *found = memchr(text->bytes, mark, text->length);
    if (found == NULL) {
        return (oriel_text){0};
    }
    const oriel_text rest = ori_text_between(found + 1, text->bytes + text->length);
    text->length -= rest.length + 1;
    return rest;
}

static bool is_port(oriel_text port)
{
    int64_t number = 0;
    for (size_t i = 0; i < port.length; i++) {
        number = number * 10 + (port.bytes[i] - '0');
        if (!ori_is_digit(port.bytes[i]) || number > INT32_MAX) {
            return false;
        }
    }
    return true;
}

static bool split_authority(url *parts)
{
    oriel_text user = parts->authority;
    oriel_text host = cut_at(&user, '@');
    if (host.bytes == NULL) {
        host = user;
    } else if (memchr(host.bytes, '@', host.length) != NULL) {
        return true; /* Java then sees neither a user nor a host */
    } else {
        parts->user = user;
    }
    const size_t address_end =
        ori_text_has_at(host, 0, ori_text_of("[")) ? ori_text_find(host, 0, ori_text_of("]")) : 0;
    const size_t colon = ori_text_find(host, address_end, ori_text_of(":"));
    parts->host = ori_text_slice(host, 0, colon);
    return (address_end < host.length || host.length == 0) &&
           is_port(ori_text_slice(host, ori_min_size(colon + 1, host.length), host.length));
}

static bool take_protocol(time_cursor *text, url *parts)
{
    static const char *const protocols[] = {"https", "http", "ftp", "file", "mailto"};
    for (size_t i = 0; i < ORI_COUNT(protocols); i++) {
        if (ori_take_letters(text, protocols[i], strlen(protocols[i]))) {
            parts->protocol = ori_text_of(protocols[i]);
            return ori_take_byte(text, ':');
        }
    }
    return false;
}

static bool split_url(oriel_text text, url *parts)
{
    *parts = (url){.host = {"", 0}};
    time_cursor cursor = {text.bytes, text.bytes + text.length};
    while (cursor.at < cursor.end && (unsigned char)cursor.end[-1] <= ' ') {
        cursor.end--;
    }
    while (cursor.at < cursor.end && (unsigned char)*cursor.at <= ' ') {
        cursor.at++;
    }
    if (!take_protocol(&cursor, parts)) {
        return false;
    }
    oriel_text rest = ori_text_between(cursor.at, cursor.end);
    parts->fragment = cut_at(&rest, '#');
    const char *end = rest.bytes + rest.length;
    parts->query = cut_at(&rest, '?');
    size_t path_start = 0;
    if (ori_text_has_at(rest, 0, ori_text_of("//")) &&
        !ori_text_has_at(rest, 0, ori_text_of("////"))) {
        path_start = ori_text_find(rest, 2, ori_text_of("/"));
        parts->authority = ori_text_slice(rest, 2, path_start);
    }
    parts->path = ori_text_slice(rest, path_start, rest.length);
    parts->file = ori_text_between(parts->path.bytes, end);
    return parts->authority.bytes == NULL || split_authority(parts);
}

static oriel_text part_named(const url *parts, oriel_text name)
{
    const struct {
        const char *name;
        oriel_text part;
    } named[] = {
        {"PROTOCOL", parts->protocol}, {"AUTHORITY", parts->authority}, {"USERINFO", parts->user},
        {"HOST", parts->host},         {"FILE", parts->file},           {"PATH", parts->path},
        {"QUERY", parts->query},       {"REF", parts->fragment},
    };
    for (size_t i = 0; i < ORI_COUNT(named); i++) {
        if (ori_text_equals(name, ori_text_of(named[i].name))) {
            return named[i].part;
        }
    }
    return (oriel_text){0};
}

static oriel_text parameter_named(oriel_text query, oriel_text key)
{
    while (query.bytes != NULL) {
        oriel_text pair = query;
        query = cut_at(&pair, '&');
        if (ori_text_has_at(pair, 0, key) && ori_text_has_at(pair, key.length, ori_text_of("="))) {
            return ori_text_slice(pair, key.length + 1, pair.length);
        }
    }
    return query;
}

static oriel_status parse_url_row(const row_call *call, oriel_value *result)
{
    url parts;
    if (!split_url(call->arguments[0].text, &parts)) {
        return ORIEL_OK;
    }
    const oriel_text name = call->arguments[1].text;
    oriel_text part = part_named(&parts, name);
    if (call->node->operand_count > 2) {
        part = ori_text_equals(name, ori_text_of("QUERY"))
                   ? parameter_named(part, call->arguments[2].text)
                   : (oriel_text){0};
    }
    return part.bytes != NULL ? ori_give_text(result, part) : ORIEL_OK;
}

static oriel_status url_encode_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    text_builder out = ori_start_text(call, 2 * text.length);
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        if (byte == ' ') {
            ori_add_byte(&out, '+');
        } else if (byte < 0x80 && (isalnum(byte) || ori_is_among((char)byte, ".-*_"))) {
            ori_add_byte(&out, (char)byte);
        } else {
            char escape[sizeof "%FF"];
            (void)snprintf(escape, sizeof escape, "%%%02X", byte);
            ori_add_string(&out, escape);
        }
    }
    return ori_give_built(&out, result);
}

/* A bad escape gives NULL, and a byte that is not UTF-8 becomes U+FFFD. */
static oriel_status url_decode_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    text_builder bytes = ori_start_text(call, text.length);
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] != '%') {
            ori_add_byte(&bytes, (char)(text.bytes[i] == '+' ? ' ' : text.bytes[i]));
            continue;
        }
        if (text.length - i < 3 || !isxdigit((unsigned char)text.bytes[i + 1]) ||
            !isxdigit((unsigned char)text.bytes[i + 2])) {
            return ORIEL_OK;
        }
        const char digits[] = {text.bytes[i + 1], text.bytes[i + 2], '\0'};
        ori_add_byte(&bytes, (char)strtol(digits, NULL, 16));
        i += 2;
    }
    ORI_TRY(bytes.status);
    text_builder out = ori_start_text(call, bytes.length);
    for (size_t offset = 0; offset < bytes.length;) {
        ori_add_code_point(&out, ori_take_code_point(ori_built_text(&bytes), &offset));
    }
    return ori_give_built(&out, result);
}

const function ori_text_url_functions[] = {
    {"parse_url", 2, 3, {ORIEL_TEXT}, ORIEL_TEXT, parse_url_row, .dialects = FLINK_ONLY},
    {"url_encode", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, url_encode_row, .dialects = FLINK_ONLY},
    {"url_decode", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, url_decode_row, .dialects = FLINK_ONLY},
    {0},
};
