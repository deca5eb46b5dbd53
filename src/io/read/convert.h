/* The second half of parsing a block: from the text of cells to values. */
#ifndef ORIEL_IO_READ_CONVERT_H
#define ORIEL_IO_READ_CONVERT_H

#include "io/read/conventions.h"

typedef struct converter {
    column_request request;
    vector_buffer room;

    /* Its owner sets these before each block. */
    convention known;
    conventions *learnt; /* if `known` may search */
    size_t index;        /* among its requests */

    struct converter *clock; /* of the same column as a time, if that is given as text too */
    char *time_texts;
} converter;

/* False without memory. A zeroed converter can be freed. */
bool ori_converter_init(converter *self, memory *mem, const column_request *request);
void ori_converter_free(converter *self, memory *mem);

/* Has CONVERT_ANY respell the times that `clock` reads, so that they sort. False without memory. */
bool ori_converter_share_clock(converter *self, memory *mem, converter *clock);

/*
 * Converts one or more texts, each followed by TEXT_PADDING readable bytes. The result borrows from
 * them and from the converter. Returns how many came before the first that cannot be converted.
 */
size_t ori_convert(converter *self, const vector *cells, size_t count, vector *out);

/* Says why the first of the cells cannot be converted. That is ORIEL_ERR_BAD_ROW, or ORIEL_ERR_IO
 * for a question that only the user can answer. */
oriel_status ori_converter_refuse(const converter *self, const vector *cells, oriel_error *err);

#endif
