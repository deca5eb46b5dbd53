#include "sql/connectors/partition_folders.h"

#include <ctype.h>
#include <stdlib.h>

#include "io/number.h"
#include "io/read/flink/scalars.h"

/* NULL without memory. */
static char *unescape(oriel_text text, pool *store)
{
    char *plain = ori_pool_string(store, text);
    char *out = plain;
    for (const char *at = plain; at != NULL && (*out = *at) != '\0'; at++, out++) {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *out = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
    }
    return plain;
}

/* Sets `value` to that of the innermost folder with this key, if there is one. False without
 * memory. */
static bool find_value(const char *path, const char *key, pool *store, const char **value)
{
    for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1) {
        const char *equals = memchr(path, '=', (size_t)(slash - path));
        if (equals == NULL) {
            continue;
        }
        const char *name = unescape(ori_text_between(path, equals), store);
        if (name == NULL ||
            (strcmp(name, key) == 0 &&
             (*value = unescape(ori_text_between(equals + 1, slash), store)) == NULL)) {
            return false;
        }
    }
    return true;
}

/* Flink reads what toString gives. It also writes a DATE as days and a TIME as milliseconds. */
static bool read_value(data_type type, oriel_text text, char *room, oriel_value *out)
{
    static const flink_format as_java = {.has_iso_timestamps = true};
    if (type.kind == TYPE_DATE || type.kind == TYPE_TIME) {
        *out = ori_parse_number(text);
        if (out->type == ORIEL_INT64) {
            return out->integer >= (type.kind == TYPE_DATE ? -719528 : 0) &&
                   out->integer < (type.kind == TYPE_DATE ? 2932897 : 86400000);
        }
    }
    type.kind = ori_is_timestamp(type) ? ORIEL_TIMESTAMP : type.kind;
    return ori_read_scalar(&as_java, type, text, false, room, out) == SCALAR_READ;
}

oriel_status ori_read_partition(const file_settings *files, const stored_column *column,
                                const char *path, pool *store, oriel_value *out, oriel_error *err)
{
    const char *value = NULL;
    char *room = ori_pool_alloc(store, WIDE_DECIMAL_SIZE);
    if (room == NULL || !find_value(path, column->name, store, &value)) {
        return ori_fail_nomem(err);
    }
    if (value == NULL) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s is in no folder named for the partition column %s, as in key=value",
                        ori_quote_string(path).text, ori_quote_string(column->name).text);
    }
    *out = oriel_text_value(value, strlen(value));
    if (strcmp(value, files->null_partition) == 0) {
        *out = (oriel_value){ORIEL_NULL, {0}};
    } else if (!ori_is_string(column->type) && !read_value(column->type, out->text, room, out)) {
        return ori_fail(err, ORIEL_ERR_IO, "%s: the partition column %s has %s; expected %s", path,
                        ori_quote_string(column->name).text, ori_quote_string(value).text,
                        ori_data_type_name(column->type).text);
    }
    return ORIEL_OK;
}

static bool is_escaped(char byte)
{
    return (unsigned char)byte < ' ' || strchr("\"#%'*/:=?\\\x7f{}[]^", byte) != NULL;
}

/* Escapes, where it stands, what was written from `start` on. */
static void escape_from(spelling *text, size_t start)
{
    const size_t length = text->out->count - start;
    char *end = ori_spelling_room(text, 2 * length);
    if (end == NULL) {
        return;
    }
    const char *plain = end - length;
    for (size_t i = 0; i < length; i++) {
        end += is_escaped(plain[i]) ? 2 : 0;
    }
    ori_spelt_until(text, end);
    for (size_t i = length; i-- > 0;) {
        const char byte = plain[i];
        if (is_escaped(byte)) {
            *--end = "0123456789ABCDEF"[byte & 0xf];
            *--end = "0123456789ABCDEF"[byte >> 4];
        }
        *--end = is_escaped(byte) ? '%' : byte;
    }
}

void ori_spell_partition(spelling *text, const file_settings *files, const stored_column *column,
                         const oriel_value *value)
{
    size_t start = text->out->count;
    ori_spell(text, column->name);
    escape_from(text, start);
    ori_spell(text, "=");
    start = text->out->count;
    data_type type = column->type;
    if (value->type == ORIEL_NULL ||
        (ori_is_string(type) && ori_trim_controls(value->text).length == 0)) {
        ori_spell(text, files->null_partition);
    } else {
        /* Flink writes a value as it holds it: a DATE as days, and an instant with no Z. */
        type.kind = ori_is_timestamp(type)  ? ORIEL_TIMESTAMP
                    : ori_is_temporal(type) ? ORIEL_INT64
                                            : type.kind;
        ori_spell_java(text, type, value);
    }
    escape_from(text, start);
    ori_spell(text, "/");
}
