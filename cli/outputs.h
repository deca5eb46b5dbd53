/* The files that a job writes: its results, its late rows and its rejected rows. */
#ifndef ORIEL_CLI_OUTPUTS_H
#define ORIEL_CLI_OUTPUTS_H

#include "inputs.h"
#include "io/writer.h"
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
    const inputs *sources;
    output_file *results_file;
    output_file *late_file;
    output_file *rejects_file;
    writer *results;
    writer *rejects;
} outputs;

/* Refuses a wrong format, an output that is an input, and two that are one. It touches no file. */
oriel_status outputs_check(outputs *all, const output_arguments *given, const inputs *sources,
                           oriel_error *err);

/* Creates or empties the files. The inputs' headers must have been read. */
oriel_status outputs_open(outputs *all, const oriel_field *result_fields, size_t field_count,
                          oriel_error *err);

/* Adds the open files to a graph as sinks. `late` is needed only if late rows were asked for. */
oriel_status outputs_connect(outputs *all, graph *job, size_t thread_count, stream *results,
                             stream *late, oriel_error *err);

/* For a job that has run to its end. */
oriel_status outputs_close(outputs *all, oriel_error *err);

void outputs_free(outputs *all);

#endif
