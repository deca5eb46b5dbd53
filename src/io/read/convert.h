/* The second half of parsing a block: from the text of cells to values. */
#ifndef ORIEL_IO_READ_CONVERT_H
#define ORIEL_IO_READ_CONVERT_H

#include "io/reader.h"

typedef struct converter {
    column_request request;
    vector_buffer room;
} converter;

/* False without memory. A zeroed converter can be freed. */
bool ori_converter_init(converter *self, memory *mem, const column_request *request);
void ori_converter_free(converter *self, memory *mem);

/*
 * Converts one or more texts, each followed by TEXT_PADDING readable bytes. The result borrows from
 * them and from the converter. Returns how many came before the first that cannot be converted.
 */
size_t ori_convert(converter *self, const vector *cells, size_t count, vector *out);

/* Says why the first of the cells cannot be converted, and returns ORIEL_ERR_BAD_ROW. */
oriel_status ori_converter_refuse(const converter *self, const vector *cells, oriel_error *err);

#endif
