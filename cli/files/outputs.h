/* What a job writes: its results, its late rows and its rejected rows. */
#ifndef ORIEL_CLI_FILES_OUTPUTS_H
#define ORIEL_CLI_FILES_OUTPUTS_H

#include "files/kafka_output.h"
#include "io/kept_output.h"
#include "io/writer.h"
#include "options/options.h"
#include "stream/checkpoint/keeping.h"

typedef struct output_arguments {
    argument output;
    argument output_format;
    argument safe_csv;
    argument late;
    argument rejects;
    argument report;
} output_arguments;

/* Gives the line that late rows go under, which is empty if there is none, or none yet. */
typedef struct header_source {
    oriel_status (*read)(void *self, oriel_text *line, oriel_error *err);
    void *self;
} header_source;

typedef struct output {
    output_file *file;
    kept_output kept; /* if the job has checkpoints */
} output;

/* Zeroed, it can be freed. It must not move once it is part of a graph. */
typedef struct outputs {
    const output_arguments *given;
    const checkpoint_folder *checkpoints;
    output results_file;
    output late_file;
    output rejects_file;
    output_file *report_file; /* a job that resumes leaves its last page until it has a new one */
    kafka_output *topic;      /* takes the results, if it is not NULL */
    participant topic_part;
    writer *results;
    writer *rejects;
    header_source late_header;
    bool has_begun_late;
} outputs;

/* Beside a topic, standard output still takes what EXPLAIN says. */
const char *results_path(const output_arguments *given);

/* Leaves *format alone unless the user chose one. */
oriel_status read_output_format(const argument *given, output_format *format, oriel_error *err);

/* Refuses a wrong format, an output that is an input or lies in a folder of them, and two outputs
 * that are one. It touches no file. */
oriel_status outputs_check(outputs *all, const output_arguments *given, word_list input_paths,
                           oriel_error *err);

/* Of the results, unless they go to a terminal. */
output_format outputs_format(const outputs *all);

/* Refuses columns that the format cannot hold. */
oriel_status outputs_check_fields(const outputs *all, schema results, oriel_error *err);

/* Creates or empties the files, unless the folder, which may be NULL, has a checkpoint. */
oriel_status outputs_open(outputs *all, const checkpoint_folder *checkpoints,
                          header_source late_header, oriel_error *err);

/* For those that are open, as ori_output_file_share_terminal. */
void outputs_share_terminal(outputs *all, void (*make_way)(void));

/* Has them take part in the checkpoints of a job, which may be the last to write to them. */
void outputs_join(outputs *all, graph *job, bool is_last_job);

typedef struct job_results {
    schema columns;
    size_t key_count; /* the first so many columns are the key, if one is known */
    int64_t step;     /* as for checkpoints */
    size_t thread_count;
    listener warnings;
} job_results;

/* A script has results for each SELECT, one after the other. */
oriel_status outputs_begin_results(outputs *all, const job_results *results, stream_sink *sink,
                                   oriel_error *err);
oriel_status outputs_end_results(outputs *all, oriel_error *err);

/* Each is zeroed unless its option was given. They work once the files are open. */
stream_sink outputs_late_sink(outputs *all);
reject_sink outputs_reject_sink(outputs *all);

/* For a job that has ended or was stopped. */
oriel_status outputs_close(outputs *all, oriel_error *err);

/* After all else. */
oriel_status outputs_write_report(outputs *all, oriel_text page, oriel_error *err);

void outputs_free(outputs *all);

#endif
