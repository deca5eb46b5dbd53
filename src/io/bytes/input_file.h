/* A file, pipe or terminal that is read without waiting. */
#ifndef ORIEL_IO_BYTES_INPUT_FILE_H
#define ORIEL_IO_BYTES_INPUT_FILE_H

#include <oriel/base.h>

#include "stream/listener.h"

enum {
    REMEMBERED_BYTES = 1024
};

/* What is known of a file that is being written. */
typedef struct growth {
    bool is_finished;   /* its owner sets this, and the file's end is then the end */
    bool was_truncated; /* so no more is read */
    bool is_in_hole;
    size_t tail_length;
    char tail[REMEMBERED_BYTES]; /* the last that were read */
} growth;

typedef struct input_file {
    int descriptor; /* -1 if it is not open */
    bool is_regular;
    const char *resting_path; /* if it is open only during a read */
    growth *growing;          /* optional; set before the first read of a regular file */
    int64_t offset;           /* of the next read */
    reading_meter *meter;     /* optional */
    int64_t unread;           /* of what it has added to the meter */
    uint64_t device, inode;   /* of a resting file that has been read from */
} input_file;

/* The outcome of a read. No bytes and no end means that there is nothing yet. */
typedef struct arrival {
    size_t length;
    bool is_end;        /* comes with no bytes */
    bool is_broken_off; /* with the end: there was more, which is lost */
} arrival;

/* "-" is standard input. Only this function's messages name the file. */
oriel_status ori_input_file_open(input_file *file, const char *path, oriel_error *err);
void ori_input_file_close(input_file *file);

/* Before the first read: adds its size to the meter, which may be NULL, and then what is read. */
void ori_input_file_measure(input_file *file, reading_meter *meter);

/* For a file that will be read no further: takes the rest of it off the meter. */
void ori_input_file_unmeasure(input_file *file);

/* Before the first read: a regular file gives up its descriptor between reads. Borrows the path. A
 * read fails if another file has taken the path since the last. */
void ori_input_file_rest(input_file *file, const char *path);

oriel_status ori_input_file_read(input_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err);

/* Until there may be something to read, or a signal comes. */
oriel_status ori_input_file_wait(const input_file *file, oriel_error *err);

#endif
