/* The plain readers of one scalar, by the rules of the Java methods that Flink's formats call. */
#ifndef ORIEL_IO_READ_FLINK_SCALARS_H
#define ORIEL_IO_READ_FLINK_SCALARS_H

#include "io/flink_format.h"
#include "io/scaled.h"

typedef enum scalar_reading {
    SCALAR_READ,
    SCALAR_MALFORMED,
    SCALAR_OUT_OF_RANGE,
} scalar_reading;

/* As String.trim. */
oriel_text ori_trim_controls(oriel_text text);

/*
 * For any type but strings and composites. `is_bare` is for a JSON value that is not a string. A
 * DECIMAL with too many digits is read, as NULL. Only a wide DECIMAL uses `room`.
 */
scalar_reading ori_read_scalar(const flink_format *format, data_type type, oriel_text text,
                               bool is_bare, char room[WIDE_DECIMAL_SIZE], oriel_value *out);

/* The part of that for DATE, TIME and the timestamps. */
scalar_reading ori_read_temporal(const flink_format *format, data_type type, oriel_text text,
                                 int64_t *out);

#endif
