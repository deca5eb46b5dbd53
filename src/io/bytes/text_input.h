/*
 * The text of an input as UTF-8: the file's bytes, decompressed, converted, and perhaps put in
 * lines. The first bytes that reach each of those layers decide what it does.
 *
 * No whole row that has arrived is held back, and a failure comes after all the text before it.
 */
#ifndef ORIEL_IO_BYTES_TEXT_INPUT_H
#define ORIEL_IO_BYTES_TEXT_INPUT_H

#include "base/memory.h"
#include "io/bytes/input_file.h"
#include "io/bytes/text_form.h"

enum {
    LEAST_READ = 64 /* room for any one character */
};

typedef struct text_input text_input;

/* `form` may be NULL, and is borrowed. Only this function's messages name the file. */
oriel_status ori_text_input_open(memory *mem, const char *path, const text_form *form,
                                 text_input **out, oriel_error *err);

/* Accepts NULL. */
void ori_text_input_free(text_input *input);

/* Never waits. `capacity` is at least LEAST_READ and below 4 GiB. */
oriel_status ori_text_input_read(text_input *input, char *out, size_t capacity, arrival *got,
                                 oriel_error *err);

/* To wait for, or to put to rest. */
input_file *ori_text_input_file(text_input *input);

#endif
