/* A file, pipe or terminal that is read without waiting. */
#ifndef ORIEL_IO_BYTES_INPUT_FILE_H
#define ORIEL_IO_BYTES_INPUT_FILE_H

#include <oriel/base.h>

typedef struct input_file {
    int descriptor; /* -1 if it is not open */
    bool is_regular;
    const char *resting_path; /* if it is open only during a read */
    int64_t offset;           /* of such a file's next read */
} input_file;

/* The outcome of a read. No bytes and no end means that there is nothing yet. */
typedef struct arrival {
    size_t length;
    bool is_end; /* comes with no bytes */
} arrival;

/* "-" is standard input. Only this function's messages name the file. */
oriel_status ori_input_file_open(input_file *file, const char *path, oriel_error *err);
void ori_input_file_close(input_file *file);

/* Before the first read: a regular file gives up its descriptor between reads. Borrows the path. */
void ori_input_file_rest(input_file *file, const char *path);

oriel_status ori_input_file_read(input_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err);

/* Until there may be something to read, or a signal comes. */
oriel_status ori_input_file_wait(const input_file *file, oriel_error *err);

#endif
