/*
 * A job's snapshot in memory, taken with as little delay to the job as can be. The next one reuses
 * its buffers. Unlike ori_graph_snapshot, it gives other bytes each time for the same state.
 */
#ifndef ORIEL_STREAM_CHECKPOINT_CAPTURE_H
#define ORIEL_STREAM_CHECKPOINT_CAPTURE_H

#include "base/wire.h"
#include "stream/graph.h"

/* Zeroed, it is empty. It serves one graph, whose allocator it uses. */
typedef struct capture {
    /* Once sealed, these in order are what ori_graph_load reads. */
    ORI_ARRAY(oriel_text) pieces;

    memory mem;
    ORI_ARRAY(wire_writer) sections;
    ORI_ARRAY(memory) section_memories; /* one each, because several threads fill them */
} capture;

/* On the driving thread, with the job at rest. A failure leaves the job as it was. */
oriel_status ori_capture_take(graph *job, capture *taken, oriel_error *err);

/* Makes the checksums. Any thread may do it, while the job goes on. */
void ori_capture_seal(capture *taken);

/* The memory that its buffers take. */
size_t ori_capture_size(const capture *taken);

void ori_capture_free(capture *taken);

#endif
