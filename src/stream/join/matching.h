/* Makes the results of one window from the rows of both sides. */
#ifndef ORIEL_STREAM_JOIN_MATCHING_H
#define ORIEL_STREAM_JOIN_MATCHING_H

#include "stream/join/joiner.h"

typedef struct matcher matcher;

/* NULL without memory, which freeing accepts. */
matcher *ori_matcher_new(joiner *j);
void ori_matcher_free(matcher *m);

/* The rows are in the sides' lists, sorted by key. */
oriel_status ori_match_lists(matcher *m, int64_t cause, oriel_error *err);

#endif
