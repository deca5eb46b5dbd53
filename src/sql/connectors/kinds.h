/* What each connector supplies. connector.c chooses among them. */
#ifndef ORIEL_SQL_CONNECTORS_KINDS_H
#define ORIEL_SQL_CONNECTORS_KINDS_H

#include "sql/connectors/options.h"

/* A connector fills in what it needs, and keeps the rest in `self`. Every function is optional, and
 * `close` is also called after a failure to open. */
struct table_reader {
    pool store;
    job_context context; /* given */
    table_partitions partitions;
    void *self;
    oriel_status (*header)(void *self, oriel_text *line, oriel_error *err);
    ignored_counts (*ignored)(const void *self);
    bool (*has_seen)(const void *self, size_t wanted);
    void (*close)(void *self);
};

struct table_writer {
    pool store;
    job_context context; /* given */
    stream_sink sink;
    participant checkpoints;
    void *self;
    oriel_status (*commit)(void *self, oriel_error *err);
    void (*close)(void *self);
};

typedef struct wanted_columns {
    const column_path *paths;
    size_t count;
} wanted_columns;

typedef struct connector {
    const char *name;
    /* Reads the options and checks the columns. The settings that it makes live in the reader's
     * pool. */
    oriel_status (*configure)(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err);
    /* NULL for a connector that cannot be read, or written. */
    oriel_status (*open_reader)(const void *settings, wanted_columns wanted, table_reader *input,
                                oriel_error *err);
    oriel_status (*open_writer)(const void *settings, table_writer *output, oriel_error *err);
} connector;

extern const connector ORI_FILESYSTEM;
extern const connector ORI_KAFKA;
extern const connector ORI_DATAGEN;
extern const connector ORI_PRINT;
extern const connector ORI_BLACKHOLE;

/* For a connector that has no metadata. */
oriel_status ori_refuse_metadata(const stored_table *table, bool is_written, oriel_error *err);

#endif
