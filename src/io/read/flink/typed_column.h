/* Converts a column of cells to a declared type: the usual spellings quickly, the rest plainly. */
#ifndef ORIEL_IO_READ_FLINK_TYPED_COLUMN_H
#define ORIEL_IO_READ_FLINK_TYPED_COLUMN_H

#include "base/vector.h"
#include "io/read/flink/values.h"

typedef struct typed_column {
    value_reader values;
    data_type cell_type;
    field_path inner; /* from a cell that is a ROW to the field that is wanted */
    vector_buffer room;
    oriel_status failure; /* of the cell at which the last conversion stopped */
} typed_column;

/* False without memory. It can be freed either way. */
bool ori_typed_column_init(typed_column *self, memory *mem, const flink_format *format,
                           data_type cell_type, field_path inner);
void ori_typed_column_free(typed_column *self);

/* As ori_convert. The cell of a NULL is empty. */
size_t ori_typed_convert(typed_column *self, const vector *cells, size_t count, vector *out);

#endif
