/*
 * The window operator: Flink's keyBy().window().trigger().evictor().allowedLateness().aggregate().
 *
 * Describe the windows in an oriel_spec (window_spec.h), then make operators from it. An operator
 * is a state machine: rows, watermarks and clock readings go in, and results come out through its
 * sink before the call returns. It opens no file, reads no clock and starts no thread. One thread
 * at a time may use it, and callbacks must not call it.
 *
 * After ORIEL_ERR_INVALID and ORIEL_ERR_BAD_ROW the operator goes on. After any other failure it
 * returns that error from every call, and can still be freed.
 */
#ifndef ORIEL_WINDOW_H
#define ORIEL_WINDOW_H

#include <oriel/batch.h>
#include <oriel/window_spec.h>

typedef struct oriel_window oriel_window;

/* Where the output goes. Each function is optional, and returns ORIEL_OK to go on. */
typedef struct oriel_window_sink {
    size_t size; /* sizeof(oriel_window_sink) */
    void *user;
    /* The columns are the keys, then window_start and window_end unless the windows are global or
     * counted, then those of the aggregates or the window function. */
    oriel_status (*on_results)(void *user, const oriel_batch *results);
    /* A row that came after all its windows had expired, in the input's schema. */
    oriel_status (*on_late)(void *user, const oriel_value *row);
    /* Rows that the window function sent to the side output `tag`, in its fields alone. */
    oriel_status (*on_side_output)(void *user, const char *tag, const oriel_batch *rows);
} oriel_window_sink;

/*
 * Makes an operator from copies of `spec` and `sink`, or reports the first mistake in `spec`.
 * The `user` pointers in both must outlive the operator. On failure *out is NULL.
 */
ORIEL_API oriel_status oriel_window_new(const oriel_spec *spec, const oriel_window_sink *sink,
                                        oriel_window **out, oriel_error *err);

/* Open windows are dropped. Accepts NULL. */
ORIEL_API void oriel_window_free(oriel_window *window);

/*
 * Adds rows and the watermarks between them. How rows are cut into batches changes no result.
 *
 * ORIEL_ERR_BAD_ROW gives the row's index in err->row: the rows and watermarks before it stand,
 * and nothing after it was read.
 */
ORIEL_API oriel_status oriel_window_push(oriel_window *window, const oriel_batch *batch,
                                         oriel_error *err);

/* Adds one row: a value for each field of the input. */
ORIEL_API oriel_status oriel_window_push_row(oriel_window *window, const oriel_value *row,
                                             oriel_error *err);

/*
 * Declares that no more rows at or before `time_ms` are expected, and fires what is due. A
 * watermark that does not rise is ignored. At the end of the input, give ORIEL_TIME_MAX.
 */
ORIEL_API oriel_status oriel_window_advance_watermark(oriel_window *window, int64_t time_ms,
                                                      oriel_error *err);

/*
 * Sets the processing clock, which starts at 0, and runs the processing timers before `now_ms`.
 * Those at `now_ms` wait, because more rows may come in this millisecond. A reading that goes
 * back leaves the clock where it is.
 */
ORIEL_API oriel_status oriel_window_advance_clock(oriel_window *window, int64_t now_ms,
                                                  oriel_error *err);

typedef struct oriel_window_stats {
    size_t size;          /* sizeof(oriel_window_stats), set by the caller */
    const char *strategy; /* "general", "slices", "sessions" or "counts" */
    int64_t rows;         /* all that were taken, these two kinds included: */
    int64_t late_rows;    /* too late for all their windows */
    int64_t outside_rows; /* not late, but between windows */
    int64_t results;
    int64_t watermark_ms;
    int64_t wake_at_ms;  /* no clock reading before this one runs a timer; or ORIEL_TIME_MAX */
    size_t memory_bytes; /* all that the operator holds */
    /*
     * The pairs of a key and a window that hold state, fired or not, until they are cleaned up.
     * Where windows share state, what is shared counts once: "slices" counts a key for each slice
     * that no window has fired over, and once for all its older slices; "counts" counts each slice
     * of a key's rows. So tumbling windows with no lateness count exactly. Filling counts one more
     * for each key. Operators that share the key groups add up to what one would have. It is 0 for
     * a job's process function, and for windows that wait for the watermark once that is
     * ORIEL_TIME_MAX.
     */
    int64_t open_windows;
} oriel_window_stats;

/*
 * Fills as much of `stats` as its `size` has room for. It works after a fatal failure too, but then
 * `rows` and `watermark_ms` may cover the whole batch that failed, and not only the part before.
 */
ORIEL_API void oriel_window_get_stats(const oriel_window *window, oriel_window_stats *stats);

/* The schema of the results, which lives as long as the operator. */
ORIEL_API const oriel_field *oriel_window_result_fields(const oriel_window *window, size_t *count);

/* The key group of an input row, by which to route it when operators share the groups. */
ORIEL_API oriel_status oriel_window_key_group(oriel_window *window, const oriel_value *row,
                                              uint32_t *group, oriel_error *err);

/* Takes the section of one key group, borrowed for the call. */
typedef oriel_status (*oriel_section_fn)(void *user, uint32_t group, const void *bytes,
                                         size_t length);

/*
 * Saves all state, as one section for each key group that the operator owns, in rising order.
 * Store the sections apart or one after another. A failure leaves the operator as it was.
 */
ORIEL_API oriel_status oriel_window_snapshot(oriel_window *window, oriel_section_fn write,
                                             void *user, oriel_error *err);

/*
 * Like oriel_window_new, but goes on from snapshots. Each of the `pieces` holds whole sections,
 * from any number of operators. Every key group that `spec` owns must be there once; the sections
 * of other groups are passed over. Anything else fails with ORIEL_ERR_SNAPSHOT and the reason.
 */
ORIEL_API oriel_status oriel_window_restore(const oriel_spec *spec, const oriel_window_sink *sink,
                                            const oriel_text *pieces, size_t piece_count,
                                            oriel_window **out, oriel_error *err);

#endif
