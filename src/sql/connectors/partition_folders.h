/* The folders of PARTITIONED BY, which are named key=value with some characters as %XX. */
#ifndef ORIEL_SQL_CONNECTORS_PARTITION_FOLDERS_H
#define ORIEL_SQL_CONNECTORS_PARTITION_FOLDERS_H

#include "io/write/spelling.h"
#include "sql/connectors/filesystem.h"

/* The column's value for the file at `path`. Its text is in `store`. */
oriel_status ori_read_partition(const file_settings *files, const stored_column *column,
                                const char *path, pool *store, oriel_value *out, oriel_error *err);

/* Appends key=value and a slash. */
void ori_spell_partition(spelling *text, const file_settings *files, const stored_column *column,
                         const oriel_value *value);

#endif
