/* The columns of the inputs, each with all that is learnt of it. */
#ifndef ORIEL_CLI_INSPECT_COLUMNS_H
#define ORIEL_CLI_INSPECT_COLUMNS_H

#include "base/key_table.h"
#include "inspect/profile.h"
#include "inspect/time_trial.h"
#include "inspect/value_counts.h"
#include "io/reader.h"

enum {
    USUAL_COLUMNS = 256,
    SPARE_COLUMNS = 16, /* for later ones that are named like a time */
    MOST_COLUMNS = USUAL_COLUMNS + SPARE_COLUMNS + 1, /* with the time that the user has named */
    LONGEST_COLUMN_NAME = 1000,
};

typedef struct column {
    key key;
    oriel_text name; /* with a terminator; in JSON it may hold a zero byte too */
    size_t index;
    int depth;           /* in JSON, the objects around it; else 0 */
    bool has_two_depths; /* as a.b has in {"a.b":1} and {"a":{"b":1}} */
    bool is_object;      /* in some row */
    bool is_lacking;     /* some header does not have it just once, so no job can read it */

    column_profile profile;
    value_counts *counts;
    time_trial trial;

    /* These are set at the end. */
    value_summary values;
    decimal_mark mark; /* unknown if that leaves some value in doubt */
    content holds;
    trial_result time;
} column;

/* Set the first two members and zero the rest. */
typedef struct column_set {
    trial_setting trials;
    const char *time_name; /* that the user has given, or NULL */
    ORI_ARRAY(column *) all;
    key_table by_name;
    bool has_had_header;
    bool is_incomplete; /* there were too many, or a name was too long */
} column_set;

column *columns_find(const column_set *columns, oriel_text name);

/* Whether a column of this name is examined if it is new, and the first ones are all taken. */
bool columns_have_spare_for(const column_set *columns, oriel_text name);

/* Adds the column if it is new. *out is NULL if there is no room for it. False without memory. */
bool columns_intern(column_set *columns, oriel_text name, column **out);

/* Takes a chunk's cells, which are padded texts. False without memory. */
bool column_add(column *one, const vector *cells, const int64_t *lines, size_t count, size_t input);

/* The options have the input's delimiter. False without memory. */
bool columns_conclude(column_set *columns, const reader_options *options);

void columns_free(column_set *columns);

/* An object is not listed beside its members, unless some row has a value in its place. */
static inline bool is_listed(const column *one)
{
    return !one->is_object || one->profile.present > 0;
}

#endif
