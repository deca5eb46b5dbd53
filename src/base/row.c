#include "base/row.h"

#include <string.h>

#include "base/error.h"

oriel_status ori_value_check(const oriel_field *field, const oriel_value *value,
                             oriel_status status, oriel_error *err)
{
    bool fits = value->type <= ORIEL_TEXT &&
                (value->type == ORIEL_NULL || value->type == field->type ||
                 value->type == ori_type_storage(field->type) || field->type == TYPE_ANY);
    if (!fits) {
        return ori_fail(err, status, "column %s needs a value of type %s, and this one is %s",
                        ori_quote_string(field->name).text,
                        ori_type_name(ori_type_storage(field->type)), ori_type_name(value->type));
    }
    if (value->type == ORIEL_TEXT && value->text.length > MAX_TEXT_BYTES) {
        return ori_fail(err, status, "column %s has a text of %zu bytes; the limit is %zu",
                        ori_quote_string(field->name).text, value->text.length, MAX_TEXT_BYTES);
    }
    if (value->type == ORIEL_TEXT && value->text.length > 0 && value->text.bytes == NULL) {
        return ori_fail(err, status, "column %s has a text with a length and no bytes",
                        ori_quote_string(field->name).text);
    }
    return ORIEL_OK;
}

oriel_status ori_row_check(const oriel_field *fields, size_t count, const oriel_value *row,
                           oriel_status status, oriel_error *err)
{
    if (row == NULL && count > 0) {
        return ori_fail(err, status, "the row is NULL");
    }
    for (size_t i = 0; i < count; i++) {
        ORI_TRY(ori_value_check(&fields[i], &row[i], status, err));
    }
    return ORIEL_OK;
}

size_t ori_row_size(const oriel_value *row, size_t count)
{
    size_t size = count * sizeof *row;
    for (size_t i = 0; i < count; i++) {
        size += row[i].type == ORIEL_TEXT ? row[i].text.length : 0;
    }
    return size;
}

oriel_value *ori_row_copy_into(oriel_value *copy, const oriel_value *row, size_t count)
{
    char *text = (char *)(copy + count);
    for (size_t i = 0; i < count; i++) {
        copy[i] = row[i];
        if (row[i].type == ORIEL_TEXT) {
            if (row[i].text.length > 0) {
                memcpy(text, row[i].text.bytes, row[i].text.length);
            }
            copy[i].text.bytes = text;
            text += row[i].text.length;
        }
    }
    return copy;
}

oriel_value *ori_row_copy(memory *mem, const oriel_value *row, size_t count)
{
    oriel_value *copy = ori_alloc(mem, ori_row_size(row, count));
    return copy == NULL ? NULL : ori_row_copy_into(copy, row, count);
}

void ori_row_free(memory *mem, oriel_value *row, size_t count)
{
    if (row != NULL) {
        ori_free(mem, row, ori_row_size(row, count));
    }
}

void ori_row_as_vectors(const oriel_field *fields, size_t count, const oriel_value *row,
                        vector *out)
{
    static const oriel_value blank;
    static const uint8_t is_null = 1;
    for (size_t i = 0; i < count; i++) {
        out[i] = row[i].type != ORIEL_NULL
                     ? (vector){.storage = row[i].type, .cells = &row[i].integer}
                     : (vector){.storage = ori_type_storage(fields[i].type),
                                .cells = &blank,
                                .nulls = &is_null};
    }
}
