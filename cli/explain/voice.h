/* How explanations are worded for a job, and where they go. */
#ifndef ORIEL_CLI_EXPLAIN_VOICE_H
#define ORIEL_CLI_EXPLAIN_VOICE_H

#include "io/time_format.h"
#include "stream/figures.h"
#include "words/spelling.h"

/* The two commands have other words for the same remedies. */
typedef enum job_language {
    IN_OPTIONS,
    IN_SQL,
} job_language;

/* What the user has asked for, as far as advice depends on it. */
typedef struct job_terms {
    job_language language;
    time_spelling spelling;
    time_zone zone;             /* moves the times of inputs to the job's wall clock */
    time_zone window_zone;      /* and those of operators, which SQL has moved already */
    const struct inputs *files; /* NULL in SQL */
    int64_t idle_ms;
    int64_t advance_after_ms;
    int64_t max_jump_ms;
    bool goes_by_arrival; /* results depend on the order of rows, even if none is late */
    bool reads_backwards;
    bool writes_late_rows;
    bool writes_rejects;
} job_terms;

typedef struct explanation {
    char cause[768];
    char remedy[384];
} explanation;

enum {
    KEPT_EXPLANATIONS = 8
};

/* Set the first two members, and zero the rest. */
typedef struct voice {
    job_terms terms;
    listener to;
    explanation said[KEPT_EXPLANATIONS]; /* the first ones */
    size_t said_count;
} voice;

/* Each appends to its part. */
void add_cause(explanation *why, const char *format, ...) ORI_PRINTF(2);
void add_remedy(explanation *why, const char *format, ...) ORI_PRINTF(2);

void voice_say(voice *speaker, const explanation *why);

/* On the job's wall clock. */
spelled voice_time(voice *speaker, int64_t time_ms);
spelled voice_window_time(voice *speaker, int64_t time_ms);

/* An instant as the job's operators count it, which in SQL may be on a wall clock. */
int64_t voice_operator_time(voice *speaker, int64_t instant_ms);

/* As the job would have it: `--delay 59s`, or `INTERVAL '59' SECOND`. */
spelled voice_delay(const voice *speaker, int64_t delay_ms);

/* Picks the wording for the job's language. */
static inline const char *either(const voice *speaker, const char *in_options, const char *in_sql)
{
    return speaker->terms.language == IN_SQL ? in_sql : in_options;
}

static inline const char *was_or_were(int64_t count)
{
    return count == 1 ? "was" : "were";
}

static inline const char *is_or_are(int64_t count)
{
    return count == 1 ? "is" : "are";
}

#endif
