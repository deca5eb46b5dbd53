/*
 * A buffered output file. After a failure every call returns it again, with a message that names
 * the file and the cause. The program must ignore SIGPIPE to be told of a closed pipe.
 */
#ifndef ORIEL_IO_OUTPUT_H
#define ORIEL_IO_OUTPUT_H

#include <oriel/batch.h>

typedef struct output output;

/* Creates or empties `path`, where "-" is standard output. */
oriel_status ori_output_file_open(const char *path, output **out, oriel_error *err);

oriel_status ori_output_file_write(output *file, oriel_text bytes, oriel_error *err);

/* Adds a line feed. */
oriel_status ori_output_file_write_line(output *file, oriel_text line, oriel_error *err);

oriel_status ori_output_file_flush(output *file, oriel_error *err);

/* Flushes and closes the file. Some file systems report a full disk only now. */
oriel_status ori_output_file_close(output *file, oriel_error *err);

/* Drops whatever was not flushed. Accepts NULL. */
void ori_output_file_free(output *file);

bool ori_output_file_is_terminal(const output *file);

/* Whether the failure was that nobody reads the pipe any more, as after `| head`. */
bool ori_output_file_lost_its_reader(const output *file);

#endif
