/* Flink's three spellings of typed values: Java's toString, the csv format's and the json format's.
 */
#ifndef ORIEL_IO_WRITE_SPELLING_H
#define ORIEL_IO_WRITE_SPELLING_H

#include "io/flink_format.h"
#include "io/text.h"

/* Text that is being appended to. A failure is noted, and what follows it is of no use. */
typedef struct spelling {
    byte_array *out;
    memory *mem;
    const flink_format *format; /* Java's spelling needs none */
    bool lacks_memory;
    bool has_refused_null_key;
} spelling;

enum {
    SPELT_SCALAR_SIZE = 64
};

/* Room for `size` more bytes, to be kept by ori_spelt_until; or NULL. */
static inline char *ori_spelling_room(spelling *text, size_t size)
{
    text->lacks_memory |= !ori_array_reserve(text->mem, text->out, text->out->count + size + 1);
    return text->lacks_memory ? NULL : text->out->items + text->out->count;
}

static inline void ori_spelt_until(spelling *text, const char *end)
{
    text->out->count = (size_t)(end - text->out->items);
}

static inline void ori_spell_bytes(spelling *text, oriel_text bytes)
{
    text->lacks_memory |= bytes.length > 0 && !ori_append_bytes(text->mem, text->out, bytes);
}

static inline void ori_spell(spelling *text, const char *string)
{
    ori_spell_bytes(text, ori_text_of(string));
}

/* For a value that is not NULL, a string or a composite: unquoted, as the format has it, if any. */
void ori_spell_scalar(spelling *text, data_type type, const oriel_value *value);

static inline bool ori_is_temporal(data_type type)
{
    return ori_is_timestamp(type) || type.kind == TYPE_DATE || type.kind == TYPE_TIME;
}

void ori_spell_java(spelling *text, data_type type, const oriel_value *value);
void ori_spell_json(spelling *text, data_type type, const oriel_value *value);
void ori_spell_json_string(spelling *text, oriel_text string, bool escapes_surrogates);

/* These take a value for each field of a ROW. They write no line feed. */
void ori_spell_java_row(spelling *text, data_type row, const oriel_value *values);
void ori_spell_json_row(spelling *text, data_type row, const oriel_value *values);
void ori_spell_csv_row(spelling *text, data_type row, const oriel_value *values);

#endif
