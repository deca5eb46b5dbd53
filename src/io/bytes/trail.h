/*
 * The text at a path, in which a reader can go back to a place. If the path is followed, that is
 * the text of one file after another as the log is rotated, and each has an end of its own.
 *
 * Only the messages of `open` name the path.
 */
#ifndef ORIEL_IO_BYTES_TRAIL_H
#define ORIEL_IO_BYTES_TRAIL_H

#include "io/bytes/log_files.h"
#include "stream/listener.h"

typedef struct trail trail;

/* As in reader_options. What they point to outlives the trail, and so does the path. */
typedef struct trail_options {
    const text_form *form;
    bool spares_descriptor;
    bool keeps_places;
    bool follows;
    bool resumes;
    listener warnings;
} trail_options;

oriel_status ori_trail_open(memory *mem, const char *path, const trail_options *options,
                            trail **out, oriel_error *err);

/* Accepts NULL. */
void ori_trail_free(trail *path);

/* The options that are in force. A pipe and standard input have none of those for files. */
const trail_options *ori_trail_options(const trail *path);

/* As ori_text_input_read. */
oriel_status ori_trail_read(trail *path, char *out, size_t capacity, arrival *got,
                            oriel_error *err);

/* After an end: goes on to the next file, if there is one. */
bool ori_trail_move_on(trail *path);

/* What becomes readable when there may be more. */
int ori_trail_descriptor(const trail *path);

/* After all that has been read. Only if it keeps places. */
text_place ori_trail_place(const trail *path);

/* Goes to a place of an earlier run, or fails with the reason why it is not there. */
oriel_status ori_trail_return(trail *path, const place_request *wanted, oriel_error *err);

#endif
