/* What the functions of ROW, ARRAY and MAP share. */
#ifndef ORIEL_SQL_FUNCTIONS_COMPOSITE_H
#define ORIEL_SQL_FUNCTIONS_COMPOSITE_H

#include "io/text.h"
#include "sql/expression/typing.h"

typedef struct value_list {
    oriel_value *items;
    size_t count;
} value_list;

/* It copies the parts. */
oriel_status ori_composite_type(const typing *context, oriel_type kind, const data_field *parts,
                                size_t count, data_type *type);

size_t ori_count_parts(oriel_text packed);

/* The list lasts as long as the call's texts, and has room for `spare` more. */
oriel_status ori_call_unpack(const row_call *call, oriel_text packed, size_t spare,
                             value_list *parts);

/* Makes `result` the ROW, ARRAY or MAP of these values. */
oriel_status ori_call_pack(const row_call *call, const oriel_value *values, size_t count,
                           oriel_value *result);

#endif
