/*
 * An output that takes part in checkpoints. Each has the file's length, which is synced first, and
 * a job that resumes cuts the file back to that. What is not a regular file only has a caveat.
 */
#ifndef ORIEL_IO_KEPT_OUTPUT_H
#define ORIEL_IO_KEPT_OUTPUT_H

#include "io/output_file.h"
#include "stream/checkpoint/participant.h"

/* Zeroed, it can be closed. */
typedef struct kept_output {
    const char *role;
    const char *path;
    bool resumes;
    bool is_regular;
    int descriptor; /* its own, for all but the writing */
    int64_t length; /* in the last checkpoint that was saved or loaded */
    uint64_t tail_hash;
    int64_t synced_length;
    bool is_last_job;
    bool needs_cutting;
    oriel_error caveat;
} kept_output;

/* Opens `file` too. It borrows the path, and the role, which is stored and is a plural. */
oriel_status ori_kept_output_open(kept_output *kept, const char *role, const char *path,
                                  bool resumes, output_file **file, oriel_error *err);

/* Once the last job to write to it has ended, the file is the user's, and is not cut. */
participant ori_kept_output_participant(kept_output *kept, bool is_last_job);

void ori_kept_output_close(kept_output *kept);

#endif
