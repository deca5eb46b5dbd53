/* Seeded jobs of many operators, whose results change with any change in the order of rows. */
#ifndef ORIEL_TESTS_STREAM_RANDOM_JOB_H
#define ORIEL_TESTS_STREAM_RANDOM_JOB_H

#include "stream/supplier.h"

enum {
    SOURCE_COUNT = 2,
    MOST_STREAMS = 32,
    /* The seed of the job that has one operator of each kind, each reading the one before. */
    EVERY_KIND = 0
};

typedef struct random_job {
    uint64_t seed;
    dice choices;
    supplier suppliers[SOURCE_COUNT];
    oriel_stream *streams[MOST_STREAMS]; /* the sources come first */
    digest digests[MOST_STREAMS];        /* of a sink on each */
    size_t stream_count;
} random_job;

/* `row_count` is that of each partition. */
void random_job_init(random_job *j, uint64_t seed, int64_t row_count, int64_t most_batch_rows);

/* Builds the same job each time. */
void random_job_build(random_job *j, oriel_job *into);

/* Builds it in a new job of the rig, which goes on from the snapshot. */
oriel_status random_job_restore(random_job *j, rig *r, size_t threads, const buffer *saved);

#endif
