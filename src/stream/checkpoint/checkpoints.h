/* A graph's checkpoints, as its running sees them. Each function accepts a graph that keeps none.
 */
#ifndef ORIEL_STREAM_CHECKPOINT_CHECKPOINTS_H
#define ORIEL_STREAM_CHECKPOINT_CHECKPOINTS_H

#include <pthread.h>

#include "stream/checkpoint/capture.h"
#include "stream/checkpoint/keeping.h"
#include "stream/stage.h"

typedef struct checkpoints {
    checkpoint_folder *folder;
    int64_t step;
    int64_t period_ms;
    ORI_ARRAY(participant) participants;
    checkpoint_stats stats;
    int64_t due_ms; /* this and the other times are on the steady clock */

    /* While `is_writing`, these are the checkpoint's thread's, until it has raised the flag. */
    bool is_writing;
    pthread_t writer;
    atomic_bool is_written;
    int64_t begun_at_ms;
    capture state;
    bool has_state;
    bool is_last;
    wire_writer participants_state;
    size_t size;
    oriel_error failure;
} checkpoints;

/* NULL unless the graph keeps them. */
static inline checkpoints *ori_checkpoints_of(const graph *job)
{
    return job->checkpoints != NULL && job->checkpoints->folder != NULL ? job->checkpoints : NULL;
}

/* ---- resuming.c ---- */

/* Loads the graph from its checkpoint, if it has one, and has the sources go back. */
oriel_status ori_checkpoints_resume(graph *job, oriel_error *err);

/* Once the graph has started: begins the participants, and takes a fresh job's first checkpoint. */
oriel_status ori_checkpoints_begin(graph *job, oriel_error *err);

void ori_checkpoints_free(graph *job);

/* ---- taking.c. The job is at rest. ---- */

/* Finishes a checkpoint that has been written, and starts one that is due. */
oriel_status ori_checkpoints_tend(graph *job, oriel_error *err);

/* Counts it as unsaved work if one of them is unsettled. */
void ori_checkpoints_ask_participants(graph *job);

/* When that next has work, on the job's clock. */
int64_t ori_checkpoints_wake_time(const graph *job);

/* Returns once all the job's work is in a complete checkpoint. */
oriel_status ori_checkpoints_take_now(graph *job, oriel_error *err);

/* For a job that has failed or is freed: waits for the checkpoint's thread. */
void ori_checkpoints_settle(graph *job);

#endif
