/* How Flink SQL can get from a column the times that the command does. */
#ifndef ORIEL_CLI_INSPECT_SQL_TIME_H
#define ORIEL_CLI_INSPECT_SQL_TIME_H

#include "inspect/proposal.h"

typedef struct sql_time {
    const char *type; /* of the column; NULL if no way was found */
    bool is_iso;      /* so JSON needs its option for that */
    bool is_instant;  /* so the session's zone matters */

    /* Unless the column is the time as it stands, it goes between these. */
    const char *before;
    const char *after;

    /* Or else it is read by this pattern. */
    char pattern[96];
    size_t offset_length; /* at the end of each text */
    bool is_utc;          /* by the text, whatever the zone */
} sql_time;

/* Tries each way on the samples. */
sql_time find_sql_time(const proposal *job, bool is_json);

static inline bool is_computed(const sql_time *way)
{
    return way->before != NULL || way->pattern[0] != '\0';
}

#endif
