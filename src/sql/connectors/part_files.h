/*
 * The files that a job writes into a table's folder, one for each partition. They have hidden names
 * until they are committed. No descriptor stays open, so there may be any number.
 */
#ifndef ORIEL_SQL_CONNECTORS_PART_FILES_H
#define ORIEL_SQL_CONNECTORS_PART_FILES_H

#include "sql/connectors/filesystem.h"

/* Zeroed, it can be closed. */
typedef struct part_files {
    const file_settings *files;
    pool *store;
    char job_id[sizeof "12345678-1234-1234-1234-123456789012"];
    void *by_folder; /* a tree of <search.h> */
    struct part_file *newest;
    size_t count;
    size_t held_size; /* of the bytes that all are yet to write */
} part_files;

/* Makes the table's folder. */
oriel_status ori_part_files_open(part_files *parts, const file_settings *files, pool *store,
                                 oriel_error *err);

/* `folder` is within the table's, and is empty or ends with a slash. */
oriel_status ori_part_files_write(part_files *parts, oriel_text folder, oriel_text bytes,
                                  oriel_error *err);

oriel_status ori_part_files_flush(part_files *parts, oriel_error *err);
oriel_status ori_part_files_commit(part_files *parts, oriel_error *err);

/* Removes the files that were not committed. */
void ori_part_files_close(part_files *parts);

#endif
