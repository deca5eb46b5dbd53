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
            return ori_fail(err, ORIEL_ERR_IO, "%s", strerror(errno));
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
    const oriel_status status = file != NULL ? read_all(file, mem, out, err)
                                             : ori_fail(err, ORIEL_ERR_IO, "%s", strerror(errno));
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

/* `at` is at the four digits. No surrogate is joined: a file can hold such a character as it is. */
static char *put_code_unit(char *out, const char *at)
{
    const char digits[] = {at[0], at[1], at[2], at[3], '\0'};
    const unsigned long code = strtoul(digits, NULL, 16);
    if (code >= 0x800) {
        *out++ = (char)(0xe0 | code >> 12);
        *out++ = (char)(0x80 | (code >> 6 & 0x3f));
    } else if (code >= 0x80) {
        *out++ = (char)(0xc0 | code >> 6);
    }
    *out++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
    return out;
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
        } else if (*at == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") >= 4) {
            out = put_code_unit(out, at + 1);
            at += 5;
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
