/* Running a job: the options for it, and the line that says how it went. */
#ifndef ORIEL_CLI_RUN_H
#define ORIEL_CLI_RUN_H

#include "explain/explainer.h"
#include "files/outputs.h"
#include "memory_limit.h"
#include "metrics.h"
#include "report/report.h"
#include "stream/checkpoint/keeping.h"

typedef struct run_arguments {
    output_arguments files;
    argument max_jump;
    argument follow;
    argument idle;
    argument advance_after;
    argument checkpoint;
    argument checkpoint_every;
    argument metrics;
    argument memory_limit;
    argument threads;
    argument quiet;
} run_arguments;

/* The options that fill a run_arguments. Only the first are part of what a job is. */
extern const option_entry output_options[];
extern const option_entry live_options[];
extern const option_entry run_options[];

/* Each command lists this one among its own. */
#define MAX_JUMP_HELP                                                                         \
    "Reject a lone row that is more than this ahead of the rows after it, and go on. A real " \
    "pause in the input passes."

/* Zeroed, it can be freed. */
typedef struct run_settings {
    size_t thread_count;
    bool follows;
    int64_t idle_ms; /* the durations are 0 unless they were given */
    int64_t advance_after_ms;
    int64_t max_jump_ms;
    int64_t checkpoint_period_ms;
    bool speaks;
    listener warnings;
    checkpoint_folder *checkpoints; /* once it is open */
    bool is_resuming;               /* from then until the job has started */
    budget memory_limit;
    oriel_allocator allocator; /* zeros without a limit */
    metrics metrics;
    explainer explanations;
    report report;
} run_settings;

/* It also starts the server of metrics. */
oriel_status run_settings_read(const run_arguments *given, run_settings *settings,
                               oriel_error *err);
void run_settings_free(run_settings *settings);

/* For a job and its operators. NULL is malloc, at no cost for counting. */
static inline const oriel_allocator *job_allocator(const run_settings *settings)
{
    return settings->memory_limit.limit == 0 ? NULL : &settings->allocator;
}

/* Opens the folder, if one was given. */
oriel_status open_checkpoints(const run_arguments *given, oriel_text description,
                              word_list input_paths, run_settings *settings, oriel_error *err);

static inline jump_limit job_jump_limit(run_settings *settings)
{
    return explainer_jump_limit(&settings->explanations, settings->max_jump_ms);
}

/* Has a job that is built explained. It fills in what the options say. */
oriel_status watch_job(const run_arguments *given, run_settings *settings, watched_job watched,
                       oriel_error *err);

/* For a job that has started: says if it resumes, and has signals stop it from here on. */
void begin_running(run_settings *settings, graph *job, graph_counts counts);

/* After its run, whatever came of that. */
void end_running(const graph *job);

/* If the failure is the memory limit's, says why it came. `job` may be NULL. */
void explain_failure(const run_settings *settings, const graph *job, job_language language,
                     oriel_status status, oriel_error *err);

/* For a job that has ended or was stopped: the explanations that are due, and the summary. */
void conclude(run_settings *settings, const graph *job, graph_counts counts);

#endif
