/* What the parts of the filesystem connector share. */
#ifndef ORIEL_SQL_CONNECTORS_FILESYSTEM_H
#define ORIEL_SQL_CONNECTORS_FILESYSTEM_H

#include "sql/connectors/kinds.h"
#include "sql/connectors/name_pattern.h"

/* A part file is finished once it passes any of these. */
typedef struct rolling_policy {
    int64_t size;
    int64_t rollover_ms;   /* since its first row */
    int64_t inactivity_ms; /* since its last */
} rolling_policy;

typedef struct file_settings {
    const stored_table *table;
    const char *path;
    flink_format format;
    name_pattern *pattern;      /* of the paths to read, or NULL */
    const char *null_partition; /* the folder's value for NULL */
    const char *success_file;   /* or NULL */
    rolling_policy rolling;
} file_settings;

/* Without its file: scheme, if it has one. NULL for any other scheme, and for another host. */
const char *ori_local_path(const char *path);

typedef enum file_metadata {
    METADATA_PATH,
    METADATA_NAME,
    METADATA_SIZE,
    METADATA_TIME,
    METADATA_UNKNOWN,
} file_metadata;

file_metadata ori_file_metadata(const char *key);

oriel_status ori_open_file_source(const void *settings, wanted_columns wanted, table_reader *input,
                                  oriel_error *err);
oriel_status ori_open_file_sink(const void *settings, table_writer *output, oriel_error *err);

#endif
