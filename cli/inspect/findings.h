/* The parts of what `oriel inspect` prints. Only memory can fail them. */
#ifndef ORIEL_CLI_INSPECT_FINDINGS_H
#define ORIEL_CLI_INSPECT_FINDINGS_H

#include "inspect/arguments.h"
#include "inspect/proposal.h"

/* print_columns.c: the form of the input, its columns, and its keys. */
oriel_status print_columns(const survey *found, const proposal *job, oriel_error *err);

/* print_time.c: the range and disorder of the time, and what each delay loses. */
oriel_status print_time(const survey *found, const proposal *job, oriel_error *err);

/* print_command.c: the job as a line for a shell. */
oriel_status print_command(const survey *found, const proposal *job, const inspect_arguments *given,
                           pool *store, oriel_error *err);

/* print_sql.c: the job as a script, or why there can be none. */
oriel_status print_sql(const survey *found, const proposal *job, const inspect_arguments *given,
                       pool *store, oriel_error *err);

#endif
