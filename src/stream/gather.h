/* Copies chosen rows of a chunk into a chunk of their own. Text stays where it is. */
#ifndef ORIEL_STREAM_GATHER_H
#define ORIEL_STREAM_GATHER_H

#include "base/chunk.h"

typedef struct gatherer {
    size_t column_count;
    vector_buffer *buffers;
    vector *columns;
    int64_t sequences[CHUNK_ROWS];
    int64_t partitions[CHUNK_ROWS];
    int64_t lines[CHUNK_ROWS];
    oriel_text raw_rows[CHUNK_ROWS];
    int64_t timestamps_ms[CHUNK_ROWS];
    uint8_t firings[CHUNK_ROWS];
} gatherer;

/* Into zeros. False without memory; free it either way. */
bool ori_gatherer_init(gatherer *g, memory *mem, size_t column_count);
void ori_gatherer_free(gatherer *g, memory *mem);

/* The new chunk has no watermarks. */
chunk ori_gather(gatherer *g, const chunk *from, const uint16_t *rows, size_t count);

#endif
