/* Values as Flink writes them. Each function appends to `out`, and returns false without memory. */
#ifndef ORIEL_IO_SHOW_H
#define ORIEL_IO_SHOW_H

#include "io/flink_format.h"
#include "io/text.h"

/* As Row.toString: +I[1, a], [1, 2], {k=v}. Flink shows a TIMESTAMP_LTZ in UTC. */
bool ori_show_value(byte_array *out, memory *mem, data_type type, const oriel_value *value);

/* As the json format does by default, except that a NULL key is "null". */
bool ori_show_json(byte_array *out, memory *mem, data_type type, const oriel_value *value);

/* In quotes, with only what JSON demands escaped. */
bool ori_show_json_string(byte_array *out, memory *mem, oriel_text text);

#endif
