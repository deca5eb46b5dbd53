/* How a job stands, as a copy that points to nothing of the job's. */
#ifndef ORIEL_STREAM_FIGURES_H
#define ORIEL_STREAM_FIGURES_H

#include <pthread.h>

#include "base/arena.h"
#include "stream/checkpoint/keeping.h"
#include "stream/input/course.h"

typedef struct partition_figures {
    const char *name;
    int64_t rows;
    int64_t watermark_ms;
    int64_t backlog; /* -1 if the source cannot tell */
    bool is_quiet;
    bool is_idle;
    bool has_ended;
    bool lacks_watermarks; /* its rows have times, and only its end moves the watermark */
    time_rule time;
    time_course course;
    int64_t held_rows; /* by a limit on jumps, as is the next */
    int64_t lone_rows;
    bool is_endless;
    bool counts_offsets;
} partition_figures;

/* What an operator's state consists of. */
typedef enum state_form {
    FIXED_ACCUMULATORS,
    DISTINCT_VALUES,
    STORED_ROWS,
    KEYED_STATE, /* of a process function or a join, with no windows */
} state_form;

typedef struct operator_figures {
    const char *name;
    int64_t open_windows;
    size_t state_bytes;
    int64_t watermark_ms;
    state_form form;
    bool has_timed_windows;
    bool waits_for_watermarks;
    int64_t window_ms; /* the length of a window, or a session's gap; otherwise 0 */
    int64_t lateness_ms;
    int64_t due_ms; /* no watermark below this closes a window; ORIEL_TIME_MAX if none does */
    int64_t rows;   /* these four include the runs that it has resumed */
    int64_t late_rows;
    int64_t outside_rows;
    int64_t results;
} operator_figures;

/* Zeroed, it is empty. It serves one graph. */
typedef struct job_figures {
    graph_counts counts;
    ORI_ARRAY(partition_figures) partitions;
    ORI_ARRAY(operator_figures) operators;
    checkpoint_stats checkpoints;
    size_t capture_bytes; /* of the copy of the state that checkpoints are written from */
    memory mem;
    arena names;
} job_figures;

/* On the driving thread, with the job at rest or failed. One that has not started has none. False
 * without memory. */
bool ori_figures_read(const graph *job, job_figures *figures);

/* Leaves them empty. */
void ori_figures_free(job_figures *figures);

/* What the figures call the operator that makes `results`. The name outlives the graph. */
void ori_stream_name(stream *results, const char *name);

/* ---- For other threads ---- */

/* Initialise the lock and zero the rest. Jobs that run in turn may share one. */
typedef struct figure_board {
    pthread_mutex_t lock; /* a job does not wait for it while it runs */
    job_figures figures;
    int64_t job_number; /* from 1, or 0 before there is a job */
} figure_board;

typedef struct figure_posting {
    figure_board *board; /* outlives the graph */
    int64_t job_number;
    /* Optional: in place of ori_graph_counts. */
    graph_counts (*count)(const void *user);
    const void *user;
} figure_posting;

/* Has the graph keep the board up to date as it steps, and no more often than is useful. */
void ori_graph_post_figures(graph *job, figure_posting posting);

#endif
