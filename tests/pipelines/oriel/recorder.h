/* Sinks that keep each row as a line. What they hold outlives a job, so the next can add to it. */
#ifndef PIPELINES_RECORDER_H
#define PIPELINES_RECORDER_H

#include <oriel/stream.h>

/* Adds the rows of `stream` to the output of that name. */
void record(const char *name, oriel_stream *stream);

/* Prints all outputs, and frees them. */
void recorder_finish(void);

#endif
