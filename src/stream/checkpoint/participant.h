/*
 * What takes part in a job's checkpoints from outside the graph, such as a file of results.
 *
 * A job with checkpoints starts with `load`, if it resumes, and `begin`. Each checkpoint is then:
 *
 *     save     on the driving thread, with the job at rest and its sinks flushed
 *     sync     on the checkpoint's thread, while the job goes on
 *              (the checkpoint's file is written, synced and renamed into place)
 *     commit   on the checkpoint's thread
 *
 * One checkpoint is over before the next is saved, and the first is over before any row is read.
 * Any failure stops the job. A crash may come at any point, and the job then resumes from the
 * newest checkpoint in place, which may lack its `commit`, or from the one before if that is
 * damaged.
 */
#ifndef ORIEL_STREAM_CHECKPOINT_PARTICIPANT_H
#define ORIEL_STREAM_CHECKPOINT_PARTICIPANT_H

#include "base/wire.h"

/* Every function is optional. Messages name the participant themselves. */
typedef struct participant {
    const char *name; /* is stored, and must be the same on resuming; NULL if it stores nothing */
    void *self;
    /* NULL, or a sentence that the user is told at the start: why this is not exactly-once. */
    const char *caveat;

    /* Reads what `save` wrote, and checks that it can go on from there. It changes nothing outside,
     * because another may still refuse. The bytes last until `begin` returns. */
    oriel_status (*load)(void *self, int64_t number, wire_reader *in, oriel_error *err);
    /* After a `load`: undoes what came after that checkpoint, and completes its `commit`. */
    oriel_status (*begin)(void *self, oriel_error *err);

    /* Checkpoints count from 1. `is_last` if the job has ended, and not just stopped. */
    oriel_status (*save)(void *self, int64_t number, bool is_last, wire_writer *out,
                         oriel_error *err);
    oriel_status (*sync)(void *self, oriel_error *err);
    oriel_status (*commit)(void *self, oriel_error *err);
    /* Whether it holds so much that the job should wait for a checkpoint now. Asked at each rest.
     */
    bool (*is_full)(void *self);
    /* Asked after a `commit`, or a `begin`: whether the checkpoint still holds what has been
     * committed. The job then takes another, though it has done nothing since. */
    bool (*is_unsettled)(void *self);
    bool is_new; /* to a job that resumes, so it has nothing to load */
} participant;

#endif
