#include "io/kafka/properties.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_FILE_BYTES = 4 << 20,
    READ_BYTES = 16 << 10,
};

const char *ori_kafka_property(kafka_properties list, const char *name)
{
    for (size_t i = list.count; i-- > 0;) {
        if (strcmp(list.items[i].name, name) == 0) {
            return list.items[i].value;
        }
    }
    return NULL;
}

bool ori_property_store_add(property_store *store, oriel_text name, oriel_text value)
{
    const kafka_property copy = {ori_arena_string(&store->text, &store->mem, name),
                                 ori_arena_string(&store->text, &store->mem, value)};
    return copy.name != NULL && copy.value != NULL &&
           ori_array_push(&store->mem, &store->list, copy);
}

void ori_property_store_free(property_store *store)
{
    ori_array_free(&store->mem, &store->list);
    ori_arena_free(&store->text, &store->mem);
}

static oriel_status read_all(FILE *file, memory *mem, byte_array *out, oriel_error *err)
{
    do {
        if (!ori_array_reserve(mem, out, out->count + READ_BYTES + 1)) {
            return ori_fail_nomem(err);
        }
        out->count += fread(out->items + out->count, 1, READ_BYTES, file);
        out->items[out->count] = '\0';
        if (ferror(file)) {
            return ori_fail(err, ORIEL_ERR_IO, "%s", ori_errno_cause().text);
        }
        if (out->count > MOST_FILE_BYTES) {
            return ori_fail(err, ORIEL_ERR_IO, "it has more than %d MiB", MOST_FILE_BYTES >> 20);
        }
    } while (!feof(file));
    return ORIEL_OK;
}

oriel_status ori_read_small_file(const char *path, memory *mem, byte_array *out, oriel_error *err)
{
    FILE *file = fopen(path, "rbe");
    const oriel_status status = file != NULL
                                    ? read_all(file, mem, out, err)
                                    : ori_fail(err, ORIEL_ERR_IO, "%s", ori_errno_cause().text);
    if (file != NULL) {
        (void)fclose(file);
    }
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "cannot read %s: ", ori_quote_string(path).text);
    }
    return status;
}

/* ---- Java's .properties ---- */

static const char BLANKS[] = " \t\f";

static char *after_line_end(char *at)
{
    at += *at == '\r';
    return at + (*at == '\n');
}

/* The code unit of uXXXX, or -1. */
static int32_t code_unit_at(const char *at)
{
    return at[0] == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") >= 4
               ? (int32_t)strtol((char[]){at[1], at[2], at[3], at[4], '\0'}, NULL, 16)
               : -1;
}

/* Moves past uXXXX, and past the second half of a surrogate pair. */
static uint32_t take_code_point(char **at)
{
    const int32_t unit = code_unit_at(*at);
    *at += strlen("uXXXX");
    const int32_t low =
        unit >= 0xd800 && unit < 0xdc00 && **at == '\\' ? code_unit_at(*at + 1) : -1;
    if (low < 0xdc00 || low > 0xdfff) {
        return (uint32_t)unit;
    }
    *at += strlen("\\uXXXX");
    return (uint32_t)(0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00));
}

/* Undoes a value's escapes and continued lines, in place. Leaves `cursor` at the line's end. */
static oriel_text take_value(char **cursor)
{
    static const char escapes[] = "tnrf";
    char *const start = *cursor;
    char *at = start;
    char *out = start;
    while (*at != '\0' && *at != '\n' && *at != '\r') {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (*++at == '\0' || *at == '\n' || *at == '\r') {
            at = after_line_end(at);
            at += strspn(at, BLANKS);
        } else if (code_unit_at(at) >= 0) {
            out = ori_encode_utf8(out, take_code_point(&at));
        } else {
            const char *escape = strchr(escapes, *at);
            *out++ = *(escape != NULL ? &"\t\n\r\f"[escape - escapes] : at);
            at++;
        }
    }
    *cursor = at;
    return ori_text_between(start, out);
}

/* `original` is the same text, in which lines can still be counted. */
static oriel_status parse(property_store *store, char *text, const char *original, oriel_error *err)
{
    for (char *at = text; *at != '\0'; at = after_line_end(at)) {
        at += strspn(at, BLANKS);
        if (strchr("#!\r\n", *at) != NULL) {
            at += strcspn(at, "\r\n");
            continue;
        }
        /* Stricter than Java, so that a stray piece of a secret is never shown as a name. */
        const oriel_text name = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789._-")};
        at += name.length;
        if (name.length == 0 || *at == '\0' || strchr("=: \t\f", *at) == NULL) {
            return ori_fail(err, ORIEL_ERR_INVALID,
                            "line %zu: expected NAME=VALUE (a line that goes on ends with \\)",
                            1 + ori_count_line_feeds((oriel_text){original, (size_t)(at - text)}));
        }
        at += strspn(at, BLANKS);
        at += *at == '=' || *at == ':';
        at += strspn(at, BLANKS);
        if (!ori_property_store_add(store, name, take_value(&at))) {
            return ori_fail_nomem(err);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_property_store_read(property_store *store, const char *path, oriel_error *err)
{
    byte_array file = {0};
    oriel_status status = ori_read_small_file(path, &store->mem, &file, err);
    if (status == ORIEL_OK) {
        char *copy =
            ori_arena_string(&store->text, &store->mem, (oriel_text){file.items, file.count});
        status = copy == NULL ? ori_fail_nomem(err)
                 : strlen(copy) != file.count
                     ? ori_fail(err, ORIEL_ERR_INVALID, "is not UTF-8 text")
                     : parse(store, copy, file.items, err);
        if (status != ORIEL_OK) {
            ori_error_prefix(err, "%s ", ori_quote_string(path).text);
        }
    }
    ori_array_free(&store->mem, &file);
    return status;
}
