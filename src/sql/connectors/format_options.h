/* The option 'format', and those of the format that it names. */
#ifndef ORIEL_SQL_CONNECTORS_FORMAT_OPTIONS_H
#define ORIEL_SQL_CONNECTORS_FORMAT_OPTIONS_H

#include "sql/connectors/options.h"

/* Its row is the table's physical columns but for those of PARTITIONED BY. */
oriel_status ori_read_format_options(option_reader *options, flink_format *format,
                                     oriel_error *err);

/* For the key or value of a message. `name` is 'format', 'key.format' or 'value.format', and the
 * format's options have the same prefix. It leaves the row to the caller. */
oriel_status ori_read_message_format(option_reader *options, const option_syntax *name,
                                     flink_format *format, oriel_error *err);

/* Fails if the format cannot hold the column's type. */
oriel_status ori_check_format_column(const flink_format *format, const stored_column *column,
                                     oriel_error *err);

static inline bool ori_is_in_file(const stored_column *column)
{
    return column->metadata_key == NULL && !column->is_partition;
}

#endif
