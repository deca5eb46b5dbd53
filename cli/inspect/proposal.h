/* The job that a survey suggests: its time, key, aggregate, windows and delay. */
#ifndef ORIEL_CLI_INSPECT_PROPOSAL_H
#define ORIEL_CLI_INSPECT_PROPOSAL_H

#include "inspect/survey.h"

enum {
    MOST_KEYS = 5
};

/* With any but the first, the job has no delay. */
typedef enum arrival_order {
    ROUGHLY_IN_ORDER,
    NEWEST_FIRST,
    IN_NO_ORDER,
    LED_ASTRAY, /* by a few times far ahead of the rest */
} arrival_order;

typedef struct proposal {
    const column *keys[MOST_KEYS]; /* the likeliest first */
    size_t key_count;
    const column *measure; /* to average; may be NULL */
    int64_t bad_rows;
    char rejects[sizeof "rejects-2147483647.csv"]; /* no file has this name yet */

    const column *time; /* NULL if there is none, and then so is the rest */
    const time_reading *reading;
    time_spread spread;
    const window_losses *windows;
    arrival_order order;
    int64_t delay_ms; /* for a job that has none, one that loses no row */
} proposal;

proposal propose(const survey *found);

/* Whether most of its values are times, and are not just numbers that could be. */
bool holds_times(const column *one);

/* Whether its name says that it holds times, though its values are not read as such. */
bool is_unread_time(const column *one);

/* Whether what was taken for the header has a time where the rows have theirs. */
bool starts_with_a_row(const survey *found);

static inline const column *proposed_key(const proposal *job)
{
    return job->key_count > 0 ? job->keys[0] : NULL;
}

#endif
