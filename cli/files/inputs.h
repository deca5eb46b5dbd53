/* The files and topics that a job reads, all with the same columns. */
#ifndef ORIEL_CLI_FILES_INPUTS_H
#define ORIEL_CLI_FILES_INPUTS_H

#include "files/kafka_input.h"
#include "options/options.h"
#include "sql/expression/loose/scope.h"

typedef struct input_arguments {
    argument format;
    argument columns;
    argument delimiter;
    argument encoding;
    argument decimal;
    argument date_order;
    argument newest_first;
} input_arguments;

/* They fill an input_arguments. */
extern const option_entry format_options[];

typedef struct opened_input {
    const char *path; /* "-" for standard input; of a topic, its address without the query */
    const char *name; /* for messages */
    reader_options options;
    reader *reader;     /* of a file */
    kafka_input *topic; /* or else this */
    input_header header;
} opened_input;

/* Zeroed, it can be freed. */
typedef struct inputs {
    opened_input *files;
    size_t count;
    ORI_ARRAY(source) partitions; /* that they had at first */
    partition_finder finder;
} inputs;

/* With no paths it opens standard input. It waits only for Kafka's brokers. `options` has all but
 * what the arguments give. */
oriel_status inputs_open(inputs *all, const input_arguments *given, word_list paths,
                         reader_options options, pool *store, oriel_error *err);

/* Waits for the headers, and has the readers give the columns that `columns` uses. One that a CSV
 * file lacks is a wrong call. */
oriel_status inputs_select(inputs *all, const scope *columns, pool *store, oriel_error *err);

/* The header line under which rows of all the inputs can stand; a wrong call if there is none. */
oriel_status inputs_shared_header(inputs *all, oriel_text *line, oriel_error *err);

/* Whether any row so far had the column of this use, even as a null. */
bool inputs_have_seen(const inputs *all, size_t use);

/* Whether the times of all are known to be written out, and no numbers. */
bool inputs_have_dates(const inputs *all);

/* Says so if, with these paths, rows would have to be typed. */
void inputs_warn_of_terminal(word_list paths);

void inputs_free(inputs *all);

#endif
