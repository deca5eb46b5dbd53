/*
 * The quick way for a job whose whole input is one source of blocks. With no other partition to
 * keep in step with, a row's place among the blocks gives its sequence number, and a chunk's own
 * times its watermarks. So the thread that parses a block also runs the input's chain on it, while
 * it is in the cache.
 *
 * Some of those watermarks are behind one in an earlier chunk, and have no effect.
 */
#ifndef ORIEL_STREAM_INPUT_EXPRESS_H
#define ORIEL_STREAM_INPUT_EXPRESS_H

#include "stream/input/feed.h"

/* Gives the partition its `express`, if it can have one. False without memory. */
bool ori_express_start(partition *p);

/* Runs a round. *event is SOURCE_ROWS if there is more, and no block is under way afterwards. */
oriel_status ori_express_round(partition *p, source_event *event, oriel_error *err);

/* The feed's `take`, for the receipt that comes before what each chunk has caused. */
oriel_status ori_express_take(stage *self, parcel_item *item, oriel_error *err);

#endif
