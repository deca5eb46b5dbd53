/*
 * Jobs: Flink's DataStream API. Sources lead through functions and windows to sinks.
 *
 * Build a job, then run it to its end or drive it from your own event loop. Building reports
 * nothing: the job keeps its first mistake or failed allocation, later calls return NULL and accept
 * it, and oriel_job_start returns the failure. Arguments are copied, except `user` pointers, which
 * must outlive the job. Streams belong to their job, and any number of operators may read one.
 *
 * One thread at a time may use a job, and callbacks must not call it. oriel_job_stop and the
 * functions that read counters are the exception to both. Sinks and sources run on the thread that
 * drives the job.
 *
 * After ORIEL_ERR_INVALID and ORIEL_ERR_BAD_ROW from a push, the job goes on. After any other
 * failure it returns that error from every call, and can still be freed.
 */
#ifndef ORIEL_STREAM_H
#define ORIEL_STREAM_H

#include <oriel/functions.h>
#include <oriel/window.h>

typedef struct oriel_job oriel_job;
typedef struct oriel_stream oriel_stream;

typedef struct oriel_job_options {
    size_t size; /* sizeof(oriel_job_options) */
    /*
     * The threads that work on the job, the caller's included; at most 256. With 0 or 1 the job
     * starts none. With more, its output is the same, but the allocator, maps, filters, flat maps
     * and the callbacks of keyed operators run on several threads at once. Those of one key never
     * do, and oriel_context.thread tells the threads apart.
     */
    size_t threads;
    const oriel_allocator *allocator; /* NULL for malloc */
    /*
     * Once every partition has been quiet for this long, event time moves on with the clock while
     * any window is open: the watermarks are the newest, plus the time since the last row. Rows
     * that come after that may be late. 0 is never.
     */
    int64_t advance_after_ms;
    /* Replaces the system's clock, in milliseconds since 1970. Optional. */
    int64_t (*clock)(void *user);
    void *user;
} oriel_job_options;

/* `options` may be NULL. Without memory it returns NULL, which oriel_job_start reports. */
ORIEL_API oriel_job *oriel_job_new(const oriel_job_options *options);

/* Ends the job's threads, and drops its open windows and state. Accepts NULL. */
ORIEL_API void oriel_job_free(oriel_job *job);

/* ---- Sources and time ---- */

/* Where the watermarks come from. Those that a source gives itself count in every case. */
typedef enum oriel_watermark_kind {
    /* After each row: the newest time - delay_ms - 1. Ascending times need no delay. */
    ORIEL_WATERMARKS_BOUNDED = 0,
    ORIEL_WATERMARKS_CUSTOM = 1,    /* from on_row */
    ORIEL_WATERMARKS_NONE = 2,      /* only the last, at the end of the input */
    ORIEL_WATERMARKS_INGESTION = 3, /* rows are stamped with the clock, which is the watermark */
} oriel_watermark_kind;

/* Flink's WatermarkStrategy: gives each row its timestamp, and makes the watermarks. */
typedef struct oriel_timing {
    size_t size;        /* sizeof(oriel_timing) */
    const char *column; /* of timestamps or integers; NULL for ingestion time */
    oriel_watermark_kind watermarks;
    int64_t delay_ms;
    /* Returns the watermark that follows a row; one that does not rise is ignored. It runs on the
     * driving thread. Each partition has `state_size` bytes, which start as zeros and are copied
     * into snapshots. */
    int64_t (*on_row)(void *user, void *state, const oriel_element *element);
    size_t state_size;
    void *user;
} oriel_timing;

/* What a partition has to say after the batch that it gives. */
typedef enum oriel_supply {
    ORIEL_SUPPLY_MORE = 0, /* ask again */
    ORIEL_SUPPLY_WAIT = 1, /* nothing more for now; other partitions go on meanwhile */
    ORIEL_SUPPLY_IDLE = 2, /* the same, and the watermark need not wait for this one */
    ORIEL_SUPPLY_END = 3,
} oriel_supply;

typedef struct oriel_source {
    size_t size;      /* sizeof(oriel_source) */
    const char *name; /* for messages */
    const oriel_field *fields;
    size_t field_count;
    size_t partition_count;     /* each has its own watermark; 0 means 1 */
    const oriel_timing *timing; /* NULL for rows with no timestamp, as in processing time */
    /* A partition that has had no push, or has only said ORIEL_SUPPLY_WAIT, for this long is idle;
     * 0 for never. Time in which a slow sink kept it waiting does not make it so. */
    int64_t idle_ms;
    /*
     * Rejects a lone row from the far future, which would make the rest late; 0 for no limit. A row
     * that is a partition's first, or more than this ahead of its newest time, is held back with up
     * to three rows after it. It is rejected if most of those are more than this behind it, so a
     * pause in the stream passes. Rows that are held back are not yet in a snapshot or the
     * counters.
     */
    int64_t max_jump_ms;

    /*
     * NULL for a source that the caller pushes into. Otherwise it fills in `batch`, which comes
     * empty, and which the job borrows until the partition's next pull. The next row of a job comes
     * from the partition with the lowest watermark, or the first of those, so the order is fixed as
     * long as no partition says ORIEL_SUPPLY_WAIT or ORIEL_SUPPLY_IDLE.
     *
     * With no rows at hand, say one of those. While a pull blocks, no timer runs and results may be
     * held back.
     */
    oriel_status (*pull)(void *user, size_t partition, oriel_batch *batch, oriel_supply *supply);
    /* A file descriptor that becomes readable when a waiting partition has more. If this is NULL or
     * gives -1, the partition is asked again every 10 ms. */
    int (*descriptor)(void *user, size_t partition);
    /* Optional. When the job is restored or resumed, and before any pull: the partition is to go on
     * after its first `rows` rows. */
    oriel_status (*seek)(void *user, size_t partition, int64_t rows);
    /* Optional: gets each row that `max_jump_ms` rejects. */
    void (*on_jump)(void *user, size_t partition, const oriel_value *row);
    void *user;
} oriel_source;

ORIEL_API oriel_stream *oriel_job_source(oriel_job *job, const oriel_source *described);

/*
 * Flink's assignTimestampsAndWatermarks, for times that a function has worked out. It replaces the
 * stream's timestamps and watermarks, and knows nothing of partitions.
 */
ORIEL_API oriel_stream *oriel_stream_timestamps(oriel_stream *input, const oriel_timing *timing);

/* ---- Functions of one row. What they give has that row's timestamp. ---- */

ORIEL_API oriel_stream *oriel_stream_filter(oriel_stream *input, oriel_filter_fn filter,
                                            void *user);
ORIEL_API oriel_stream *oriel_stream_map(oriel_stream *input, const oriel_field *fields,
                                         size_t field_count, oriel_map_fn map, void *user);
ORIEL_API oriel_stream *oriel_stream_flat_map(oriel_stream *input, const oriel_field *fields,
                                              size_t field_count, oriel_flat_map_fn flat_map,
                                              void *user);

/* ---- Keys, windows and process functions ---- */

/* The same rows with one more column in their key, for the window or process function that reads
 * them. No other operator passes a key on. */
ORIEL_API oriel_stream *oriel_stream_key_by(oriel_stream *input, const char *column);

/*
 * Starts the definition of a window over this stream: with its fields and its key, and with the
 * rows' timestamps as their event time. The job owns the spec.
 */
ORIEL_API oriel_spec *oriel_stream_spec(oriel_stream *input);

/*
 * `spec` came from `input`, or from a stream with the same types and a key that starts with that of
 * `input`. The spec's key counts, and with none this is Flink's windowAll. The results have the
 * columns that oriel_window_sink describes, and their window's last millisecond as their timestamp.
 */
ORIEL_API oriel_stream *oriel_stream_window(oriel_stream *input, const oriel_spec *spec);

/* Flink's KeyedProcessFunction or, on a stream with no key, its ProcessFunction, which runs on the
 * driving thread as if all rows had one key. */
ORIEL_API oriel_stream *oriel_stream_process(oriel_stream *input, const oriel_process_ops *function,
                                             void *user);

/* Flink's connect and process: one function over two streams, each with its own schema. Their keys
 * have the same types, or neither has one. */
ORIEL_API oriel_stream *oriel_stream_connect(oriel_stream *first, oriel_stream *second,
                                             const oriel_process_ops *function, void *user);

/* A side output of the window, process or connect that made `results`. */
ORIEL_API oriel_stream *oriel_stream_side_output(oriel_stream *results, const char *tag);

/* The side output of a window that has its late rows, as they came. */
ORIEL_API oriel_stream *oriel_stream_late_rows(oriel_stream *results);

/* All rows of streams whose columns have the same types, under the names of the first. */
ORIEL_API oriel_stream *oriel_stream_union(oriel_stream *const *streams, size_t count);

/* The schema of a stream, which lives as long as the job; NULL if the stream is. */
ORIEL_API const oriel_field *oriel_stream_fields(const oriel_stream *output, size_t *count);

/* ---- Sinks ---- */

typedef struct oriel_sink_ops {
    size_t size; /* sizeof(oriel_sink_ops) */
    /* For rows with no timestamp, `timestamps_ms` is NULL or has ORIEL_TIME_MIN. The job waits for
     * a slow sink. */
    oriel_status (*write)(void *user, const oriel_batch *rows);
    /* Optional. Runs when the job has no more input for now, and when it ends or fails. */
    oriel_status (*flush)(void *user);
} oriel_sink_ops;

ORIEL_API void oriel_stream_sink(oriel_stream *input, const oriel_sink_ops *sink, void *user);

/* ---- Running ---- */

/* Ends the building, and reports its first mistake. The calls below start a job that is not. */
ORIEL_API oriel_status oriel_job_start(oriel_job *job, oriel_error *err);

/* Ends the sources that are pushed into, and runs the others to their end, or to a stop. */
ORIEL_API oriel_status oriel_job_run(oriel_job *job, oriel_error *err);

/*
 * Makes the oriel_job_run that is under way, or the next, return ORIEL_OK soon. The windows stay
 * open, the sinks are flushed, and a job that keeps checkpoints takes one. It can be run again.
 * Any thread and any signal handler may call this.
 */
ORIEL_API void oriel_job_stop(oriel_job *job);

/*
 * Reads the clock, runs the timers that are due and pulls a bounded number of rows, without waiting
 * for any. Call it again at *wake_ms on the job's clock, or when a source's descriptor is readable.
 * That time is ORIEL_TIME_MIN if there is more to do now, and ORIEL_TIME_MAX if nothing is planned.
 * A push can bring it forward, so step after pushing too.
 */
ORIEL_API oriel_status oriel_job_step(oriel_job *job, int64_t *wake_ms, oriel_error *err);

/* Whether all sources have ended, and all their results are out. */
ORIEL_API bool oriel_job_has_ended(const oriel_job *job);

/*
 * These feed a partition of a source that has no `pull`. Their results reach the sinks before they
 * return. A batch's watermarks count, and its sequence numbers do not.
 *
 * ORIEL_ERR_BAD_ROW gives the index of a row that does not fit the schema, or has no time: the rows
 * and watermarks before it stand, and nothing after it was read.
 */
ORIEL_API oriel_status oriel_source_push(oriel_stream *into, size_t partition,
                                         const oriel_batch *batch, oriel_error *err);
ORIEL_API oriel_status oriel_source_push_row(oriel_stream *into, size_t partition,
                                             const oriel_value *row, oriel_error *err);
ORIEL_API oriel_status oriel_source_advance_watermark(oriel_stream *into, size_t partition,
                                                      int64_t time_ms, oriel_error *err);

/* The watermark stops waiting for the partition, until its next row or watermark. */
ORIEL_API oriel_status oriel_source_mark_idle(oriel_stream *into, size_t partition,
                                              oriel_error *err);
ORIEL_API oriel_status oriel_source_end(oriel_stream *into, size_t partition, oriel_error *err);

/* ---- Snapshots ---- */

/* Takes the next bytes of a snapshot, borrowed for the call. */
typedef oriel_status (*oriel_write_fn)(void *user, const void *bytes, size_t length);

/*
 * Saves all state, timers and watermarks, and how many rows each partition has given. A failure
 * leaves the job as it was.
 */
ORIEL_API oriel_status oriel_job_snapshot(oriel_job *job, oriel_write_fn write, void *user,
                                          oriel_error *err);

/*
 * Like oriel_job_start, but goes on from a snapshot of a job that was built in the same way, with
 * any number of threads. A partition with no `seek` must then go on after the `rows` of its
 * counters.
 */
ORIEL_API oriel_status oriel_job_restore(oriel_job *job, const void *bytes, size_t length,
                                         oriel_error *err);

/* ---- Checkpoints: snapshots that the job takes, stores and resumes from by itself ---- */

typedef struct oriel_checkpoint_options {
    size_t size;        /* sizeof(oriel_checkpoint_options) */
    const char *folder; /* is made if it is missing, and is locked until the job is freed */
    int64_t period_ms;  /* 0 for 10 s */
    /* Optional text that tells this job from another, such as the version of your callbacks. A
     * checkpoint that has other text is refused. */
    const char *description;
    /* Optional. Hears, for example, that the newest checkpoint was damaged. */
    void (*on_warning)(void *user, const char *message);
    void *user;
} oriel_checkpoint_options;

/*
 * The job then starts from the folder's newest checkpoint, if it has one. It takes one when it
 * starts afresh, when it ends or stops, and in oriel_job_step and oriel_job_run whenever the period
 * is over and it has read or written anything. A thread of its own stores each, even in a job of
 * one thread. A checkpoint that cannot be stored fails the job.
 */
ORIEL_API void oriel_job_keep_checkpoints(oriel_job *job, const oriel_checkpoint_options *options);

/* What a sink, or anything else of yours, does to be exactly-once. Each is optional. */
typedef struct oriel_participant_ops {
    size_t size; /* sizeof(oriel_participant_ops) */
    /* On the driving thread, after the sinks' flush: gives its state to `write`. Checkpoints count
     * from 1, and one is over before the next is saved. */
    oriel_status (*save)(void *user, int64_t number, oriel_write_fn write, void *write_user);
    /* These two run on the checkpoint's thread while the job goes on: the first before the
     * checkpoint is stored, and the second after. */
    oriel_status (*sync)(void *user);
    oriel_status (*commit)(void *user);
    /* When the job resumes, with what `save` gave: undoes all that came later, and commits if a
     * crash came first. If the newest checkpoint was damaged, this is the one before. */
    oriel_status (*restore)(void *user, int64_t number, const void *bytes, size_t length);
} oriel_participant_ops;

/* A job that resumes must have participants of the same names, in the same order. */
ORIEL_API void oriel_job_participant(oriel_job *job, const char *name,
                                     const oriel_participant_ops *ops, void *user);

/* Takes a checkpoint now, and returns when it is committed. */
ORIEL_API oriel_status oriel_job_checkpoint(oriel_job *job, oriel_error *err);

/* ---- Counters. Any thread may read them, and gets them as of the job's last step. ---- */

/* Of a stream, and of the operator or source that makes it. */
typedef struct oriel_stream_stats {
    size_t size;          /* sizeof(oriel_stream_stats), set by the caller */
    int64_t rows_in;      /* of the operator, from all its inputs */
    int64_t rows_out;     /* on this stream */
    int64_t late_rows;    /* too late for all their windows */
    int64_t outside_rows; /* not late, but between windows */
    int64_t open_windows; /* as in oriel_window_stats */
    size_t memory_bytes;  /* all that the operator holds */
    int64_t watermark_ms;
} oriel_stream_stats;

typedef struct oriel_partition_stats {
    size_t size; /* sizeof(oriel_partition_stats), set by the caller */
    bool is_idle;
    bool has_ended;
    int64_t rows;
    int64_t rejected_rows; /* for max_jump_ms; they are among `rows` */
    int64_t watermark_ms;
} oriel_partition_stats;

/* These fill as much of `stats` as its `size` has room for, once the job is built. */
ORIEL_API void oriel_stream_get_stats(const oriel_stream *output, oriel_stream_stats *stats);
ORIEL_API void oriel_source_get_stats(const oriel_stream *output, size_t partition,
                                      oriel_partition_stats *stats);

#endif
