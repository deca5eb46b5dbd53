/* Joins rows from several chunks into one. The chunks, and their text, stay until it is used. */
#ifndef ORIEL_STREAM_WEAVE_H
#define ORIEL_STREAM_WEAVE_H

#include "stream/gather.h"

typedef struct weaver {
    size_t row_count;
    /* While the rows follow each other in one chunk, only the first is noted. */
    bool is_one_run;
    const chunk *chunks[CHUNK_ROWS];
    uint16_t rows[CHUNK_ROWS];
    gatherer room;
} weaver;

/* Into zeros. False without memory; free it either way. */
bool ori_weaver_init(weaver *w, memory *mem, size_t column_count);
void ori_weaver_free(weaver *w, memory *mem);

/* The run is not empty, and fits. */
void ori_weave_run(weaver *w, const chunk *from, size_t first, size_t count);

/* For rows that seldom follow each other. It does not go together with ori_weave_run. */
static inline void ori_weave_row(weaver *w, const chunk *from, size_t row)
{
    w->chunks[w->row_count] = from;
    w->rows[w->row_count++] = (uint16_t)row;
}

/*
 * All rows so far, with no watermarks. The chunks have the same optional arrays, except that some
 * may lack timestamps. One run is not copied.
 */
chunk ori_weave_take(weaver *w);

#endif
