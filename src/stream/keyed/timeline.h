/*
 * The order of what a keyed stage has taken, by which its outputs are put in order again.
 *
 * Each row and watermark has a position, which its results bear as their sequence number while they
 * are inside the stage. Where the input's own numbers are distinct, they are the positions.
 */
#ifndef ORIEL_STREAM_KEYED_TIMELINE_H
#define ORIEL_STREAM_KEYED_TIMELINE_H

#include "stream/stage.h"

typedef struct timeline {
    memory *mem;
    bool renumbers;
    int64_t first_position;
    ORI_ARRAY(int64_t) causes; /* the sequence number of each position from the first on */
    watermark_array marks;     /* to pass on, with positions */
} timeline;

/* One output of the stage. */
typedef struct outlet {
    stream *to;
    size_t next_mark;
    watermark_array marks;
    int64_t sequences[CHUNK_ROWS];
} outlet;

/*
 * Gives the chunk positions, which are in `room` if they are new. `order` is NULL, or has the place
 * that each row had when the watermarks were set between them. False without memory.
 */
bool ori_timeline_add(timeline *line, chunk *rows, const uint16_t *order, parcel *room,
                      bool keeps_marks);

/* The same for a clock reading. */
bool ori_timeline_add_event(timeline *line, int64_t sequence, int64_t *position);

/* Once every outlet is closed. */
void ori_timeline_clear(timeline *line);
void ori_timeline_free(timeline *line);

/* Sends rows with their causes, among the watermarks that came before them. */
oriel_status ori_outlet_send(outlet *out, const timeline *line, const chunk *rows,
                             oriel_error *err);

/* Sends the watermarks that are left before this position, and drops the others. */
oriel_status ori_outlet_close(outlet *out, const timeline *line, int64_t end, oriel_error *err);

#endif
