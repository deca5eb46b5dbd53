/* What the functions of text share. */
#ifndef ORIEL_SQL_FUNCTIONS_TEXT_VALUES_H
#define ORIEL_SQL_FUNCTIONS_TEXT_VALUES_H

#include "io/text.h"
#include "sql/expression/function.h"
#include "sql/utf8.h"

static inline oriel_text ori_text_slice(oriel_text text, size_t from, size_t to)
{
    return (oriel_text){text.bytes + from, to - from};
}

/* The character that starts at `offset`, which is inside the text. */
static inline oriel_text ori_character_at(oriel_text text, size_t offset)
{
    return ori_text_slice(text, offset, ori_utf8_next(text, offset));
}

static inline bool ori_text_has_at(oriel_text text, size_t offset, oriel_text part)
{
    return part.length <= text.length - offset &&
           memcmp(text.bytes + offset, part.bytes, part.length) == 0;
}

static inline bool ori_text_ends_with(oriel_text text, oriel_text part)
{
    return part.length <= text.length && ori_text_has_at(text, text.length - part.length, part);
}

static inline bool ori_is_among(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte) != NULL;
}

/* The offset of the first `part`, which is not empty, from `offset` on; or the end. */
size_t ori_text_find(oriel_text text, size_t offset, oriel_text part);

/* Steps over one character, or over one byte that is none, for which it gives U+FFFD. */
uint32_t ori_take_code_point(oriel_text text, size_t *offset);

/* The length in Java, where a character beyond U+FFFF counts twice. */
size_t ori_utf16_length(oriel_text text);

static inline oriel_status ori_give_integer(oriel_value *result, int64_t integer)
{
    *result = oriel_int64_value(integer);
    return ORIEL_OK;
}

/* The text lasts as long as the chunk. */
static inline oriel_status ori_give_text(oriel_value *result, oriel_text text)
{
    *result = oriel_text_value(text.bytes, text.length);
    return ORIEL_OK;
}

oriel_status ori_give_copy(const row_call *call, oriel_text text, oriel_value *result);

/* A result whose length is not known at first. A failure sticks, and ori_give_built reports it. */
typedef struct text_builder {
    const row_call *call;
    char *bytes;
    size_t length;
    size_t capacity;
    oriel_status status;
} text_builder;

text_builder ori_start_text(const row_call *call, size_t likely_length);
void ori_add_text(text_builder *out, oriel_text text);
void ori_add_string(text_builder *out, const char *string);
void ori_add_byte(text_builder *out, char byte);
void ori_add_code_point(text_builder *out, uint32_t code);

/* Adds an element to an ARRAY or MAP of strings. It may be NULL. */
void ori_add_element(text_builder *out, oriel_value element);

static inline oriel_text ori_built_text(const text_builder *out)
{
    return (oriel_text){out->length > 0 ? out->bytes : "", out->length};
}

static inline oriel_status ori_give_built(const text_builder *out, oriel_value *result)
{
    return out->status != ORIEL_OK ? out->status : ori_give_text(result, ori_built_text(out));
}

/* Each is the `settle` of a function that has this type. */
oriel_status ori_settle_varchar(const typing *context,
                                expression **call); /* as long as the first */
oriel_status ori_settle_string_array(const typing *context, expression **call);

#endif
