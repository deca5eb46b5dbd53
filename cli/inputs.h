/* The files that a job reads, each a partition, all with the same columns. */
#ifndef ORIEL_CLI_INPUTS_H
#define ORIEL_CLI_INPUTS_H

#include "options.h"
#include "sql/expression/scope.h"

typedef struct input_arguments {
    argument format;
    argument columns;
    argument delimiter;
    argument encoding;
} input_arguments;

typedef struct opened_input {
    const char *path; /* "-" for standard input */
    reader_options options;
    reader *reader;
    input_header header;
} opened_input;

/* Zeroed, it can be freed. */
typedef struct inputs {
    opened_input *files;
    source *sources;
    size_t count;
} inputs;

/* With no paths it opens standard input. It waits for nothing. `options` has all but what the
 * arguments give. */
oriel_status inputs_open(inputs *all, const input_arguments *given, word_list paths,
                         reader_options options, pool *store, oriel_error *err);

/* Waits for the headers, and has the readers give the columns that `columns` uses. One that a CSV
 * file lacks is a wrong call. */
oriel_status inputs_select(inputs *all, const scope *columns, pool *store, oriel_error *err);

/* The header line under which rows of all the inputs can stand; a wrong call if there is none. */
oriel_status inputs_shared_header(inputs *all, oriel_text *line, oriel_error *err);

void inputs_free(inputs *all);

#endif
