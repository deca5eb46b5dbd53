/*
 * Adds a table's time attribute to the rows of a source, on the thread that parses them. So a
 * computed time moves its partition's own watermark, and costs no step in order.
 */
#ifndef ORIEL_SQL_RUN_TIMED_SOURCE_H
#define ORIEL_SQL_RUN_TIMED_SOURCE_H

#include "sql/expression/expression.h"
#include "stream/source.h"

typedef struct timing {
    size_t column_count;        /* of the source */
    const expression *added[2]; /* the time, and optionally the watermark, whose NULL is none */
    size_t added_count;
    const char *time_name;
} timing;

/* Set the first two members, and do not move it. */
typedef struct timed_source {
    source inner;
    const timing *rule;
    struct timed_hand *hands;
} timed_source;

source ori_timed_source(timed_source *self);

/* Takes a timed_source. */
void ori_timed_source_free(void *self);

#endif
