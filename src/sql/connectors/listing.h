/* Finds the files that a table's path stands for. */
#ifndef ORIEL_SQL_CONNECTORS_LISTING_H
#define ORIEL_SQL_CONNECTORS_LISTING_H

#include "sql/connectors/name_pattern.h"

typedef struct listed_file {
    const char *path; /* starts as the table's does */
    const char *absolute_path;
    bool is_regular;
    int64_t size;
    int64_t modified_ms;
    bool is_absent;
    const struct listed_file *next;
} listed_file;

typedef struct listing {
    const listed_file *first;
    size_t count;
} listing;

/*
 * Goes through folders at any depth, each in the order of its names' bytes, and leaves out names
 * that start with a dot or an underscore. `pattern`, unless NULL, must match the whole absolute
 * path. With `may_be_absent`, a `path` that is not there is listed as an empty regular file.
 */
oriel_status ori_list_files(const char *path, name_pattern *pattern, bool may_be_absent,
                            pool *store, listing *out, oriel_error *err);

#endif
