/*
 * The files that a job writes into a table's folder, one at a time for each partition. A file has a
 * hidden name while it is open and once it has rolled, until it is published. No descriptor stays
 * open, so there may be any number.
 */
#ifndef ORIEL_SQL_CONNECTORS_PART_FILES_H
#define ORIEL_SQL_CONNECTORS_PART_FILES_H

#include <limits.h>

#include "io/text.h"
#include "sql/connectors/filesystem.h"

typedef struct part_file {
    /* These two never change, so the checkpoint's thread may read them. */
    oriel_text folder; /* within the table's; empty, or ends with a slash; terminated */
    int64_t number;    /* counts through all of the job's files */

    int64_t length; /* with what is held */
    int64_t saved_length;
    int64_t opened_ms;
    int64_t written_ms;
    byte_array held;
    struct part_file *next;
    struct part_file *previous;
} part_file;

/* Zeroed, it can be closed. */
typedef struct part_files {
    const file_settings *files;
    const job_context *context;
    memory *mem;
    char job_id[sizeof "12345678-1234-1234-1234-123456789012"];
    int64_t next_number;

    void *by_folder; /* the open ones, in a tree of <search.h> */
    part_file *open;
    part_file *rolled;
    size_t held_size; /* of the bytes that all are yet to write */

    int64_t now_ms;
    int64_t due_ms; /* no file rolls for its age before this */
    bool was_flushed;
    bool has_written; /* since a checkpoint has cleared this */
} part_files;

/* Makes the table's folder, unless the job keeps checkpoints. */
oriel_status ori_part_files_open(part_files *parts, const file_settings *files,
                                 table_writer *output, oriel_error *err);

/* Reads the clock, and rolls the files that are due. Comes before each run of writes. */
oriel_status ori_part_files_tick(part_files *parts, oriel_error *err);

/* The bytes that the folder's file can take without rolling. */
int64_t ori_part_files_room(const part_files *parts, oriel_text folder);

/* Whole rows. */
oriel_status ori_part_files_write(part_files *parts, oriel_text folder, oriel_text bytes,
                                  oriel_error *err);

oriel_status ori_part_files_flush(part_files *parts, oriel_error *err);

/* When it needs a flush, on the wall clock. */
int64_t ori_part_files_wake_ms(const part_files *parts);

oriel_status ori_part_files_roll_all(part_files *parts, oriel_error *err);

/* For a job with no checkpoints: publishes everything. */
oriel_status ori_part_files_commit(part_files *parts, oriel_error *err);

/* Removes the hidden files, unless the job keeps checkpoints. */
void ori_part_files_close(part_files *parts);

/* ---- For checkpoints ---- */

/* Adds it to the open ones, or to those that have rolled. NULL without memory. */
part_file *ori_part_files_add(part_files *parts, oriel_text folder, int64_t number, bool is_open);

void ori_free_part_list(part_files *parts, part_file **list);

/* Too long a path is cut to a length that the system still refuses. */
typedef struct part_path {
    char text[PATH_MAX + 1];
} part_path;

part_path ori_part_folder(const part_files *parts, const char *folder);
part_path ori_part_path(const part_files *parts, const part_file *part, bool is_hidden);

/* With the cause that errno gives. */
oriel_status ori_cannot_write(const char *path, oriel_error *err);

/* These two touch nothing but files. The first does what the second does too. */
oriel_status ori_publish_part(const part_files *parts, const part_file *part, oriel_error *err);
oriel_status ori_mark_success(const part_files *parts, const part_file *part, oriel_error *err);

#endif
