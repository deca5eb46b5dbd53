/*
 * Reads the partitions of all inputs in step. The next row comes from the partition with the lowest
 * watermark, or the first of those.
 */
#ifndef ORIEL_STREAM_INPUT_INPUT_H
#define ORIEL_STREAM_INPUT_INPUT_H

#include "stream/stage.h"

enum {
    /* A round takes no more chunks after this long, so slow sources get their results soon. */
    LONGEST_ROUND_MS = 10
};

/* After a snapshot is loaded: has each source go back to where the job had taken it. */
oriel_status ori_reading_resume(graph *job, oriel_error *err);

/* False without memory. */
bool ori_reading_start(graph *job);

/* Once the job's threads have ended. */
void ori_reading_free(graph *job);

/* Each runs one round, and says whether another would find rows without waiting. */
oriel_status ori_reading_pull(graph *job, bool *has_more, oriel_error *err);
oriel_status ori_reading_push(stream *input, size_t index, const source *from, bool *has_more,
                              oriel_error *err);

/* Whether the round has had its time. */
bool ori_round_has_lasted(const graph *job);

bool ori_reading_has_ended(const graph *job);

/* Sleeps until a partition that had nothing may have more, a stop is asked for, or `wake_ms`. */
oriel_status ori_reading_wait(graph *job, int64_t wake_ms, oriel_error *err);

/* For a checkpoint: notes each partition's place, and later tells its source that that is safe. */
void ori_reading_note_places(graph *job);
void ori_reading_acknowledge(graph *job);

/* The clock reading at which quiet next moves the watermarks, or ORIEL_TIME_MAX. */
int64_t ori_advance_time(const graph *job);

#endif
