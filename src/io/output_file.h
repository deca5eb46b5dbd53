/*
 * A buffered output file. After a failure every call returns it again, with a message that names
 * the file and the cause. The program must ignore SIGPIPE to be told of a closed pipe.
 */
#ifndef ORIEL_IO_OUTPUT_FILE_H
#define ORIEL_IO_OUTPUT_FILE_H

#include <oriel/batch.h>

typedef struct output_file output_file;

/* Creates or empties `path`, where "-" is standard output. */
oriel_status ori_output_file_open(const char *path, output_file **out, oriel_error *err);

/* Keeps what a file has, and writes at its end. It creates none. */
oriel_status ori_output_file_reopen(const char *path, output_file **out, oriel_error *err);

oriel_status ori_output_file_write(output_file *file, oriel_text bytes, oriel_error *err);

/* Adds a line feed. */
oriel_status ori_output_file_write_line(output_file *file, oriel_text line, oriel_error *err);

oriel_status ori_output_file_flush(output_file *file, oriel_error *err);

/* Flushes and closes the file. Some file systems report a full disk only now. */
oriel_status ori_output_file_close(output_file *file, oriel_error *err);

/* Drops whatever was not flushed. Accepts NULL. */
void ori_output_file_free(output_file *file);

bool ori_output_file_is_terminal(const output_file *file);

/* If it is a terminal, has the function, which may be NULL, called before each write to that. */
void ori_output_file_share_terminal(output_file *file, void (*make_way)(void));

#endif
