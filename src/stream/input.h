/*
 * Reads partitions in step, numbers their rows, and makes the watermarks.
 *
 * The next row comes from the partition with the lowest watermark, or the first of those. The
 * job's watermark is the lowest of those that have not ended, and follows the row that raised it.
 */
#ifndef ORIEL_STREAM_INPUT_H
#define ORIEL_STREAM_INPUT_H

#include "stream/stage.h"

typedef struct input input;

typedef enum input_state {
    INPUT_FLOWING,
    INPUT_PENDING,
    INPUT_ENDED,
} input_state;

void ori_input_free(input *in, memory *mem);

/* Pushes about one chunk downstream. Ingestion time stamps it, or moves on, with `now_ms`. */
oriel_status ori_input_step(input *in, int64_t now_ms, input_state *state, oriel_error *err);

/* Sleeps until the pending partition may have more, or until `wake_ms`. */
oriel_status ori_input_wait(input *in, int64_t now_ms, int64_t wake_ms, oriel_error *err);

#endif
