/* Joins runs of rows from the chunks of several partitions into one chunk. */
#ifndef ORIEL_STREAM_INTERLEAVE_H
#define ORIEL_STREAM_INTERLEAVE_H

#include "stream/gather.h"

typedef struct run {
    const chunk *rows;
    int64_t partition;
    size_t first;
    size_t count;
} run;

typedef struct interleaver {
    size_t row_count;
    size_t run_count;
    run runs[CHUNK_ROWS];
    gatherer room;
} interleaver;

/* Into zeros. False without memory; free it either way. */
bool ori_interleaver_init(interleaver *runs, memory *mem, size_t column_count);
void ori_interleaver_free(interleaver *runs, memory *mem);

/* The run is not empty, fits, and stays valid until it has been taken and used. */
static inline void ori_interleaver_add(interleaver *runs, const chunk *rows, int64_t partition,
                                       size_t first, size_t count)
{
    runs->runs[runs->run_count++] = (run){rows, partition, first, count};
    runs->row_count += count;
}

/* All runs so far, with their origins. `columns` is room for the vectors. One run is not copied. */
chunk ori_interleaver_take(interleaver *runs, vector *columns);

#endif
