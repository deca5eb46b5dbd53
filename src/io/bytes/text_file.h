/* A text input that knows what it has given, so that the same place can be found in it again. */
#ifndef ORIEL_IO_BYTES_TEXT_FILE_H
#define ORIEL_IO_BYTES_TEXT_FILE_H

#include "io/bytes/digest.h"
#include "io/bytes/rotations.h"
#include "io/bytes/text_input.h"
#include "io/text.h"

enum {
    HEAD_LENGTH = 16 * 1024
};

/* Members are for reading only, but for `growing.is_finished`. */
typedef struct text_file {
    memory *mem;
    text_input *input;
    int64_t length; /* of the text so far */
    digest *sum;    /* of it, if that was asked for */

    /* Of a file that may grow. */
    file_facts facts;
    growth growing;
    byte_array head; /* up to HEAD_LENGTH of the text so far */

    char spare[LEAST_READ]; /* what a short read has left */
    oriel_text left;
} text_file;

/* As ori_text_input_open. */
oriel_status ori_text_file_open(memory *mem, const char *path, const text_form *form,
                                text_file **out, oriel_error *err);

/* Accepts NULL. */
void ori_text_file_free(text_file *file);

/* These two come before the first read, and are for regular files. */
oriel_status ori_text_file_keep_digest(text_file *file, oriel_error *err);
oriel_status ori_text_file_let_grow(text_file *file, oriel_error *err);

/* As ori_text_input_read, with any capacity above 0. */
oriel_status ori_text_file_read(text_file *file, char *out, size_t capacity, arrival *got,
                                oriel_error *err);

/* Reads until its length is `length`, or there is no more. `kept`, unless NULL, gets the text. */
oriel_status ori_text_file_advance(text_file *file, int64_t length, byte_array *kept,
                                   oriel_error *err);

static inline oriel_text ori_text_file_head(const text_file *file)
{
    return (oriel_text){file->head.count > 0 ? file->head.items : "", file->head.count};
}

#endif
