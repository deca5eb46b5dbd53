/*
 * The folder of a job's checkpoints. It has the newest and the one before, each a file that is
 * written under another name, synced, and renamed into place. One process at a time has it open.
 */
#ifndef ORIEL_STREAM_CHECKPOINT_FOLDER_H
#define ORIEL_STREAM_CHECKPOINT_FOLDER_H

#include "stream/checkpoint/record.h"
#include "stream/listener.h"

typedef struct checkpoint_folder checkpoint_folder;

typedef struct folder_options {
    const char *path;
    /* Lines that tell this job from another, and that hold no secret. A checkpoint with other lines
     * is refused, with the first that differs. */
    oriel_text description;
    listener warnings;
    oriel_allocator allocator;
} folder_options;

/* Makes and locks the folder, and reads its newest checkpoint that is not damaged. It copies what
 * the options point to. */
oriel_status ori_folder_open(const folder_options *options, checkpoint_folder **out,
                             oriel_error *err);

/* Accepts NULL. */
void ori_folder_close(checkpoint_folder *folder);

/* The checkpoint that it was opened with, until it is forgotten. NULL if there is none. */
const checkpoint_record *ori_folder_found(const checkpoint_folder *folder);
void ori_folder_forget(checkpoint_folder *folder);

listener ori_folder_listener(const checkpoint_folder *folder);

/* Puts in front of a message that the folder's checkpoint cannot be resumed. */
void ori_folder_blame(const checkpoint_folder *folder, oriel_error *err);

int64_t ori_folder_next_number(const checkpoint_folder *folder);

/* On any one thread: writes the next checkpoint, whose number and description it fills in. */
oriel_status ori_folder_write(checkpoint_folder *folder, checkpoint_record record, size_t *size,
                              oriel_error *err);

#endif
