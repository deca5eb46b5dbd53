/* Columns that a job uses and its inputs lack: which are mistakes, and what was probably meant. */
#ifndef ORIEL_CLI_FILES_MISSING_COLUMNS_H
#define ORIEL_CLI_FILES_MISSING_COLUMNS_H

#include "files/inputs.h"

/* A column that the header of a CSV file lacks is a wrong call. */
oriel_status check_csv_columns(const inputs *all, size_t index, const scope *columns,
                               oriel_error *err);

/* Warns of each column that the first lines of JSON lack while they have one of a similar name. On
 * a live input, the end may be too long to wait for. */
void warn_of_misspelt_columns(const inputs *all, const scope *columns);

/*
 * For when some rows have been read. A JSON column that none of them had is a failure if `keys`
 * names it or its name looks misspelt. Any other may be an optional member, such as the error of a
 * healthy log, and gets only a warning.
 */
oriel_status check_unseen_columns(const inputs *all, const scope *columns, const argument *keys,
                                  bool warns, oriel_error *err);

#endif
