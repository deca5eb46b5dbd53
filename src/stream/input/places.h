/*
 * How far each partition has been taken, and the way back there.
 *
 * A source is read ahead of what the job takes, and the job may rest in mid-chunk. So a place is a
 * bookmark from before the last row taken, and that row's line. After a restore the source reads
 * again from the bookmark, and the rows up to that line are passed over.
 */
#ifndef ORIEL_STREAM_INPUT_PLACES_H
#define ORIEL_STREAM_INPUT_PLACES_H

#include "stream/input/feed.h"

/* What a place needs to know of some rows. */
typedef struct taken_rows {
    int64_t count;
    const bookmark *mark; /* the rest is 0 if this is NULL */
    int64_t last_line;
    int64_t on_last_line;
} taken_rows;

static inline taken_rows ori_last_of(const chunk *rows, size_t first, size_t count)
{
    taken_rows taken = {(int64_t)count, .mark = rows->bookmark};
    if (taken.mark != NULL && count > 0 && rows->lines != NULL) {
        const int64_t *last = rows->lines + first + count - 1;
        taken.last_line = *last;
        while (taken.on_last_line < taken.count && last[-taken.on_last_line] == *last) {
            taken.on_last_line++;
        }
    }
    return taken;
}

void ori_partition_note(partition *p, taken_rows rows);

/* For each chunk in turn: how many of its first rows were taken before the restore. Once
 * `rows_to_pass` is 0, any thread may ask. */
size_t ori_partition_pass(partition *p, const chunk *rows);

/* The feed's `save` and `load`. */
void ori_feed_save(const stage *self, wire_writer *out);
bool ori_feed_load(stage *self, wire_reader *in);

#endif
