/* The bytes of a checkpoint: a heading in a frame, and then the job's snapshot. docs/checkpoints.md
 * has the format. */
#ifndef ORIEL_STREAM_CHECKPOINT_RECORD_H
#define ORIEL_STREAM_CHECKPOINT_RECORD_H

#include "base/wire.h"

typedef struct checkpoint_record {
    int64_t number;
    int64_t step; /* which of the jobs that run one after the other, from 0 */
    bool has_ended;
    oriel_text description;
    oriel_text participants;
    const oriel_text *pieces; /* of the snapshot; none for a job that was cut short */
    size_t piece_count;
} checkpoint_record;

bool ori_record_has_participant(const checkpoint_record *record, const char *name);

/* All that comes before the pieces. */
void ori_record_put_heading(wire_writer *out, const checkpoint_record *record);

/*
 * Checks every byte. The record borrows them, and its one piece, if it has any, is `snapshot`.
 * A record that is not damaged and still fails is of a format that this version cannot read.
 */
oriel_status ori_record_read(oriel_text bytes, checkpoint_record *record, oriel_text *snapshot,
                             bool *is_damaged, oriel_error *err);

#endif
