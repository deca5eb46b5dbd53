/* Has a graph keep checkpoints. It then resumes when it starts, and takes them while it steps. */
#ifndef ORIEL_STREAM_CHECKPOINT_KEEPING_H
#define ORIEL_STREAM_CHECKPOINT_KEEPING_H

#include "stream/checkpoint/folder.h"
#include "stream/checkpoint/participant.h"
#include "stream/graph.h"

/*
 * The folder outlives the graph. Jobs that run one after the other share one, and each has its
 * `step`. The one that the folder's checkpoint is of resumes, and the caller skips those before.
 * With a NULL folder it keeps none, and a period of 0 is the usual one.
 */
void ori_graph_keep_checkpoints(graph *job, checkpoint_folder *folder, int64_t step,
                                int64_t period_ms);

/* In the same order in every run. It has no effect on a graph that keeps no checkpoints. */
void ori_graph_add_participant(graph *job, const participant *one);

typedef struct checkpoint_stats {
    int64_t resumed_from;    /* a number, or 0 */
    int64_t number;          /* of the newest that is complete, or 0 if the job keeps none */
    int64_t completed_at_ms; /* on the job's clock; for one that was resumed, when it was */
    int64_t duration_ms;
    size_t size;
    bool has_unsaved_work;
} checkpoint_stats;

/* On the driving thread. */
checkpoint_stats ori_checkpoint_stats(const graph *job);

#endif
