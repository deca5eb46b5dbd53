/* The option 'format', and those of the format that it names. */
#ifndef ORIEL_SQL_CONNECTORS_FORMAT_OPTIONS_H
#define ORIEL_SQL_CONNECTORS_FORMAT_OPTIONS_H

#include "sql/connectors/options.h"

/* Its row is the table's physical columns but for those of PARTITIONED BY. */
oriel_status ori_read_format_options(option_reader *options, flink_format *format,
                                     oriel_error *err);

static inline bool ori_is_in_file(const stored_column *column)
{
    return column->metadata_key == NULL && !column->is_partition;
}

#endif
