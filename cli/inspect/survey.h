/* One pass over the inputs, which learns all that is printed of them. */
#ifndef ORIEL_CLI_INSPECT_SURVEY_H
#define ORIEL_CLI_INSPECT_SURVEY_H

#include "files/inputs.h"
#include "inspect/columns.h"

/* Set `columns`, and open `sources` with raw rows. */
typedef struct survey {
    inputs sources;
    column_set columns;

    bool has_made_up_names; /* for CSV with no header */
    bool has_json;
    int64_t rows; /* without the malformed */
    int64_t malformed_rows;
    row_place first_malformed;
    oriel_error malformed_cause;

    /* The first input that has a line. Only its reader and header are kept. */
    const opened_input *first;
    int64_t first_skipped_lines; /* that are empty, or repeat the header */
} survey;

/* Reads each input to its end. */
oriel_status survey_read(survey *found, oriel_error *err);

/* Whether all the inputs are regular files. */
bool survey_can_repeat(const survey *found);

void survey_free(survey *found);

#endif
