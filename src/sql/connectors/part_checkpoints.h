/*
 * Makes part files exactly-once. An open file lives across checkpoints, each of which stores its
 * length. One that has rolled is published once a checkpoint that says so is in place.
 *
 * Stored, as in base/wire.h: the job's id as bytes, 1 if the job has ended or else 0, the number of
 * the next file, and then the open files and the rolled ones. Each list is a count, and for each
 * file its folder as bytes, its number and length as counts, and as integers the wall-clock times
 * of its first and last rows.
 */
#ifndef ORIEL_SQL_CONNECTORS_PART_CHECKPOINTS_H
#define ORIEL_SQL_CONNECTORS_PART_CHECKPOINTS_H

#include "sql/connectors/part_files.h"

typedef struct unsynced_part {
    const part_file *part;
    bool is_new; /* to its folder, which may be new too */
} unsynced_part;

/* Zeroed, it can be freed. */
typedef struct part_checkpoints {
    part_files *parts;
    bool resumes;
    bool has_ended;
    /* The checkpoint's thread has these two from `save` to `commit`. */
    ORI_ARRAY(unsynced_part) unsynced;
    part_file *to_publish;
} part_checkpoints;

participant ori_part_checkpoints(part_checkpoints *self, part_files *parts);

void ori_part_checkpoints_free(part_checkpoints *self);

#endif
