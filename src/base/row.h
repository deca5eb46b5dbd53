/* Single rows: arrays of oriel_value. */
#ifndef ORIEL_BASE_ROW_H
#define ORIEL_BASE_ROW_H

#include "base/chunk.h"

#define MAX_TEXT_BYTES ((size_t)1 << 30)

typedef struct schema {
    const oriel_field *fields;
    size_t count;
} schema;

/* Whether a value from the user's code can stand in the field. If not, returns `status`. */
oriel_status ori_value_check(const oriel_field *field, const oriel_value *value,
                             oriel_status status, oriel_error *err);
oriel_status ori_row_check(const oriel_field *fields, size_t count, const oriel_value *row,
                           oriel_status status, oriel_error *err);

/* The room for the values followed by their text, and a copy into such room, which it returns. */
size_t ori_row_size(const oriel_value *row, size_t count);
oriel_value *ori_row_copy_into(oriel_value *copy, const oriel_value *row, size_t count);

/* A copy in one block with its text, or NULL without memory. Its texts must keep their lengths. */
oriel_value *ori_row_copy(memory *mem, const oriel_value *row, size_t count);

/* Accepts NULL. */
void ori_row_free(memory *mem, oriel_value *row, size_t count);

/* Makes the value's text a copy in `store`. False without memory. */
static inline bool ori_value_keep(oriel_value *value, arena *store, memory *mem)
{
    if (value->type != ORIEL_TEXT) {
        return true;
    }
    value->text.bytes = ori_arena_copy(store, mem, value->text.bytes, value->text.length);
    return value->text.bytes != NULL;
}

static inline void ori_row_from_chunk(const chunk *rows, size_t row, oriel_value *out)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        ori_vector_read(&rows->columns[i], row, &out[i]);
    }
}

/* Makes vectors of one row, which borrow its values. */
void ori_row_as_vectors(const oriel_field *fields, size_t count, const oriel_value *row,
                        vector *out);

#endif
