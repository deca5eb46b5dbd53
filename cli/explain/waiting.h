/* Why a live job gives no results: what its windows wait for. */
#ifndef ORIEL_CLI_EXPLAIN_WAITING_H
#define ORIEL_CLI_EXPLAIN_WAITING_H

#include "explain/voice.h"

/* When a count was last seen to change, on a steady clock. */
typedef struct change {
    int64_t count;
    int64_t at_ms;
} change;

typedef struct partition_watch {
    change rows;
    bool is_blamed;
} partition_watch;

/* Zeroed, it can be used. */
typedef struct waiting {
    memory mem;
    ORI_ARRAY(partition_watch) partitions;
    bool has_begun;
    int64_t began_ms;
    change rows;
    change results;
    size_t blamed_count;
    bool has_told_of_silence;
    bool has_told_of_no_watermarks;
} waiting;

/* For a job that is running. Returns within how many milliseconds it wants to look again, if
 * nothing happens until then, or INT64_MAX. */
int64_t explain_waiting(waiting *watch, const graph *job, const job_figures *figures,
                        int64_t now_ms, voice *speaker);

/* Whether there is a topic, or a file that is followed. */
bool is_endless(const job_figures *figures);

/* At most 0 if the input is written as things happen, so that its end may be far off. Otherwise how
 * long it must stay quiet to count so, or INT64_MAX. */
int64_t time_until_live(const waiting *watch, const job_figures *figures, int64_t now_ms);

void waiting_free(waiting *watch);

/* The partition whose watermark is the job's, or NULL. */
const partition_figures *watermark_holder(const job_figures *figures);

/* Appends where the watermark stands and what the next window waits for, in whole sentences. */
void describe_wait(explanation *why, const partition_figures *holder, const operator_figures *op,
                   voice *speaker);

#endif
