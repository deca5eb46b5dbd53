/* The files that a job writes: its results, its late rows and its rejected rows. */
#ifndef ORIEL_CLI_OUTPUTS_H
#define ORIEL_CLI_OUTPUTS_H

#include "io/writer.h"
#include "options.h"
#include "stream/graph.h"

typedef struct output_arguments {
    argument output;
    argument output_format;
    argument late;
    argument rejects;
} output_arguments;

/* Zeroed, it can be freed. It must not move once it is part of a graph. */
typedef struct outputs {
    const output_arguments *given;
    output_file *results_file;
    output_file *late_file;
    output_file *rejects_file;
    writer *results;
    writer *rejects;
} outputs;

/* Refuses a wrong format, an output that is an input or lies in a folder of them, and two outputs
 * that are one. It touches no file. */
oriel_status outputs_check(outputs *all, const output_arguments *given, word_list input_paths,
                           oriel_error *err);

/* Of the results, unless they go to a terminal. */
output_format outputs_format(const outputs *all);

/* Refuses columns that the format cannot hold. */
oriel_status outputs_check_fields(const outputs *all, schema results, oriel_error *err);

/* Creates or empties the files. Late rows go under `late_header`, unless that is empty. */
oriel_status outputs_open(outputs *all, oriel_text late_header, oriel_error *err);

/* A script has results for each SELECT, one after the other. */
oriel_status outputs_begin_results(outputs *all, schema results, size_t thread_count,
                                   stream_sink *sink, oriel_error *err);
oriel_status outputs_end_results(outputs *all, oriel_error *err);

/* Each is zeroed unless its option was given. They work once the files are open. */
stream_sink outputs_late_sink(outputs *all);
reject_sink outputs_reject_sink(outputs *all);

/* For a job that has run to its end. */
oriel_status outputs_close(outputs *all, oriel_error *err);

void outputs_free(outputs *all);

#endif
