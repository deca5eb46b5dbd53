/* How the rows of a window operator came: their times, the watermark, and which of them were late.
 * It has a fixed size, and is the same at any number of threads. */
#ifndef ORIEL_CLI_REPORT_ARRIVALS_H
#define ORIEL_CLI_REPORT_ARRIVALS_H

#include "base/time_math.h"
#include "delays.h"
#include "io/time_zone.h"
#include "stream/graph.h"
#include "window/definition.h"

enum {
    SAMPLED_ROWS = 1500,
    CLOSE_UP_ROWS = 100,
};

typedef struct arrival_note {
    int64_t sequence;
    int64_t time_ms;
    uint64_t lot;
    /* A late row's own note lacks the rest. */
    int64_t number;       /* from 1 */
    int64_t watermark_ms; /* as it came */
    int64_t open_from_ms; /* the earliest time that was not late then; set by arrivals_conclude */
} arrival_note;

/*
 * The rows whose lots are below a bar, which halves whenever they are too many; every nth row would
 * hide one of two sources that take turns. A row has the same lot in all samples, so a late row
 * that is in the sample of all rows is in that of the late ones too.
 */
typedef struct row_sample {
    arrival_note rows[SAMPLED_ROWS + 1]; /* in the order of coming */
    size_t count;
    unsigned halvings;
} row_sample;

void row_sample_halve(row_sample *sample);

/* The rows that would have missed a window. */
typedef struct losses {
    delay_tally by_delay;
    int64_t with_own_delay;
} losses;

typedef struct arrivals {
    const stream *results;
    const definition *def;
    local_clock local;
    const time_rule *rule; /* NULL unless the rows come straight from one input */
    int64_t watermark_ms;
    int64_t count;
    int64_t late_count;
    arrival_note earliest; /* by their times */
    arrival_note newest;
    row_sample all;
    row_sample late;

    /* The rows around the first that may be late, or else the last ones, by their numbers modulo
     * the size. Those of them that are late are among `first_late`. */
    arrival_note close_up[CLOSE_UP_ROWS];
    int64_t first_suspect; /* the number of that row, or 0 */
    arrival_note first_late[CLOSE_UP_ROWS];

    losses of_all_windows;
    losses of_any_window;
} arrivals;

/* Whether the operator that makes `results` has windows that rows can be out of order for. */
bool arrivals_matter(const stream *results);

/* Into zeros, which must not move afterwards. */
void arrivals_watch(arrivals *seen, stream *results);

/* Once the job has started, perhaps from a checkpoint. */
void arrivals_begin(arrivals *seen);

/* Once the job is over. It moves all times to the wall clock of the results. */
void arrivals_conclude(arrivals *seen, time_zone zone);

/* The number of the last row that `close_up` has. */
static inline int64_t arrivals_close_up_end(const arrivals *seen)
{
    const int64_t end = ori_max(seen->first_suspect + CLOSE_UP_ROWS / 2, CLOSE_UP_ROWS);
    return seen->first_suspect == 0 ? seen->count : ori_min(end, seen->count);
}

static inline bool arrivals_have_watermarks(const arrivals *seen)
{
    return seen->rule == NULL || seen->rule->has_delay;
}

/* Not so in sessions, where it matters which others are open. */
static inline bool arrivals_are_late_by_time_alone(const arrivals *seen)
{
    return seen->def->windows.kind == WINDOWS_GRID;
}

/* If not, the tallies count from the job's own watermark, as if its delay were 0. */
static inline bool arrivals_know_delay(const arrivals *seen)
{
    return seen->rule != NULL && !seen->rule->is_computed;
}

static inline int64_t arrivals_delay_ms(const arrivals *seen)
{
    return arrivals_know_delay(seen) && seen->rule->has_delay ? seen->rule->delay_ms : 0;
}

#endif
