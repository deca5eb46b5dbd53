/* What several pipelines share. */
#ifndef PIPELINES_PARTS_H
#define PIPELINES_PARTS_H

#include "feed.h"
#include "support.h"

enum {
    DELAY_MS = 50
};

/* An array and its length, as two arguments or as two members in a row. */
#define COUNTED(array) (array), COUNT_OF(array)

/* Timestamps from a column, and a watermark after every row. */
oriel_timing bounded(const char *column, int64_t delay_ms);

/* The whole input as one partition, with a delay of DELAY_MS. */
oriel_stream *events(feed *feed);

/* A stream and the window that is being defined over it. */
typedef struct windowed {
    oriel_stream *stream;
    oriel_spec *spec;
} windowed;

/* With a NULL key, the window has the stream's key, or none. */
windowed window_by(oriel_stream *stream, const char *key);
windowed tumbling(oriel_stream *stream, const char *key, int64_t size_ms);
windowed sliding(oriel_stream *stream, const char *key, int64_t size_ms, int64_t slide_ms);
windowed with_lateness(windowed windows, int64_t lateness_ms);

/* The results end in "count" and in "amount", the sum of the column of that name. */
oriel_stream *totals(windowed windows);

/* The watermark that each row meets. */
oriel_stream *watermarks(oriel_stream *rows);

/* Drops the rows behind their own stream's watermark, so that no merge makes one late. */
oriel_stream *punctual(oriel_stream *events);

#endif
