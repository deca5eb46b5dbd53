/* The way from a ROW to a field in it: the index of a field at each level. */
#ifndef ORIEL_IO_FIELD_PATH_H
#define ORIEL_IO_FIELD_PATH_H

#include "io/data_type.h"
#include "io/packed.h"

typedef struct field_path {
    const size_t *steps;
    size_t step_count;
} field_path;

static inline data_type ori_type_at(data_type row, field_path path)
{
    for (size_t i = 0; i < path.step_count; i++) {
        row = row.parts[path.steps[i]].type;
    }
    return row;
}

/* Within a NULL, every field is NULL. */
static inline oriel_value ori_value_at(oriel_value row, field_path path)
{
    for (size_t i = 0; i < path.step_count && row.type != ORIEL_NULL; i++) {
        oriel_text rest = row.text;
        for (size_t field = 0; field <= path.steps[i]; field++) {
            row = ori_unpack(&rest);
        }
    }
    return row;
}

#endif
