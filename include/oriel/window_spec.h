/*
 * The definition of a window operator. Include <oriel/window.h>.
 *
 * Setters copy what they are given, `user` pointers aside, and report nothing: the spec keeps its
 * first mistake or failed allocation, and oriel_window_new returns it. They accept a NULL spec.
 * Columns are named as in the input's schema. Once it is set up, any number of threads may make
 * operators from one spec.
 */
#ifndef ORIEL_WINDOW_SPEC_H
#define ORIEL_WINDOW_SPEC_H

#include <oriel/batch.h>
#include <oriel/window_callbacks.h>

typedef struct oriel_spec oriel_spec;

/*
 * Starts a definition over rows of these fields. The spec and its operators take their memory from
 * `allocator`, or from malloc if it is NULL. Without memory it returns NULL, which
 * oriel_window_new reports.
 */
ORIEL_API oriel_spec *oriel_spec_new(const oriel_field *fields, size_t field_count,
                                     const oriel_allocator *allocator);

/* Operators made from the spec live on. Accepts NULL. */
ORIEL_API void oriel_spec_free(oriel_spec *spec);

/* ---- Keys and time ---- */

/* Adds a column to the key. With none, all rows share their windows: Flink's windowAll. */
ORIEL_API void oriel_spec_key(oriel_spec *spec, const char *column);

/* Names the timestamp or integer column with each row's event time. */
ORIEL_API void oriel_spec_time(oriel_spec *spec, const char *column);

/* Places rows in windows by the clock at their arrival, and not by their event time. */
ORIEL_API void oriel_spec_processing_time(oriel_spec *spec);

/* What a time zone's clocks show. <oriel/zones.h> finds one by its name. */
typedef struct oriel_zone {
    size_t size;      /* sizeof(oriel_zone) */
    const char *name; /* a snapshot is restored only under the same one */
    /*
     * Returns the local time less UTC at any instant, which is at most a day. It must narrow
     * `period`, which comes as all of time, to the last change of that offset and the next: the
     * operator may not ask again within it. Every thread that runs an operator may call it. If it
     * is NULL, the offset is always `fixed_offset_ms`.
     */
    int64_t (*offset_at)(void *user, int64_t time_ms, oriel_span *period);
    void *user;
    int64_t fixed_offset_ms;
} oriel_zone;

/*
 * Cuts windows by the zone's clocks, so that a day runs from midnight to midnight however long that
 * is. Rows, watermarks and clock readings remain instants, and so are the bounds and timestamps of
 * results. In between the operator works in local time: that is what the allowed lateness and
 * session gaps measure, and what callbacks see of the windows' time, except in a row's columns.
 */
ORIEL_API void oriel_spec_time_zone(oriel_spec *spec, const oriel_zone *zone);

/* Keeps a window this long after its end. Each row that comes meanwhile fires it again. */
ORIEL_API void oriel_spec_allowed_lateness(oriel_spec *spec, int64_t lateness_ms);

/* ---- Windows: choose one. An offset shifts the grid, and is shorter than its step. ---- */

ORIEL_API void oriel_spec_tumbling(oriel_spec *spec, int64_t size_ms, int64_t offset_ms);
ORIEL_API void oriel_spec_sliding(oriel_spec *spec, int64_t size_ms, int64_t slide_ms,
                                  int64_t offset_ms);

/* Windows that start together and end a step apart. The size is a multiple of the step, and the
 * offset shorter than the size. */
ORIEL_API void oriel_spec_cumulating(oriel_spec *spec, int64_t size_ms, int64_t step_ms,
                                     int64_t offset_ms);

/* So many months of the calendar, and then so many milliseconds. A year is 12 months. */
typedef struct oriel_interval {
    int64_t months;
    int64_t ms;
} oriel_interval;

/*
 * The three above, which these equal if no interval has months. The size and the slide or step are
 * otherwise up to 120,000 whole months, counted from January 1970, except that cumulating windows
 * may step by milliseconds that divide a day. The offset may have both parts, and its milliseconds
 * are less than 28 days: {3, 0} starts a year in April.
 */
ORIEL_API void oriel_spec_calendar_tumbling(oriel_spec *spec, oriel_interval size,
                                            oriel_interval offset);
ORIEL_API void oriel_spec_calendar_sliding(oriel_spec *spec, oriel_interval size,
                                           oriel_interval slide, oriel_interval offset);
ORIEL_API void oriel_spec_calendar_cumulating(oriel_spec *spec, oriel_interval size,
                                              oriel_interval step, oriel_interval offset);

ORIEL_API void oriel_spec_sessions(oriel_spec *spec, int64_t gap_ms);

/* Sessions whose gap is in an integer column of each row. */
ORIEL_API void oriel_spec_dynamic_sessions(oriel_spec *spec, const char *gap_column);

/* One endless window for each key. It needs a trigger to fire. */
ORIEL_API void oriel_spec_global(oriel_spec *spec);

/*
 * DataStream's countWindow: after every `slide` rows of a key, its last `size` rows, or fewer at
 * the start. It is short for the global window with a count trigger and a count evictor, or with
 * a purging count trigger if `slide` is 0.
 */
ORIEL_API void oriel_spec_count_windows(oriel_spec *spec, int64_t size, int64_t slide);

/*
 * The Table runtime's count windows: window k holds a key's rows from number k * slide on, and
 * fires once it has `size` of them. They take no trigger.
 */
ORIEL_API void oriel_spec_numbered_windows(oriel_spec *spec, int64_t size, int64_t slide);

ORIEL_API void oriel_spec_custom_windows(oriel_spec *spec, const oriel_assigner_ops *ops,
                                         void *user);

/*
 * For tumbling, sliding and cumulating windows in event time, with no window function. From the
 * first window that takes one of a key's rows on, each window that the watermark closes without a
 * row of that key gives the aggregates of no rows. ORIEL_TIME_MAX does so only for the windows that
 * start by the time of the newest row, of any key. The operator remembers every key.
 *
 * A stray time must not keep it writing for ever, so a watermark that would take a key through more
 * than `most_windows` fails with ORIEL_ERR_LIMIT. 0 means a million. A restore may change it.
 */
ORIEL_API void oriel_spec_fill(oriel_spec *spec, int64_t most_windows);

/*
 * Ends a session `length_ms` after its start at the latest; a row from then on starts the next. Two
 * sessions that would together be longer do not merge, and the first ends where the second starts.
 */
ORIEL_API void oriel_spec_max_session(oriel_spec *spec, int64_t length_ms);

/* ---- Triggers. Each replaces the one before. By default a time window fires at its end. ---- */

/* Fires when the time of `domain` reaches the window's last millisecond. On a global window,
 * ORIEL_EVENT_TIME is Flink's end-of-stream trigger. */
ORIEL_API void oriel_spec_trigger_at_end(oriel_spec *spec, oriel_domain domain);

/* Flink's continuous triggers: fires at each multiple of the interval, and at the window's end. */
ORIEL_API void oriel_spec_trigger_every(oriel_spec *spec, oriel_domain domain, int64_t interval_ms);

ORIEL_API void oriel_spec_trigger_count(oriel_spec *spec, int64_t rows);

/* Fires on a row that is further than `threshold` from the last that fired, or from the first. */
ORIEL_API void oriel_spec_trigger_delta(oriel_spec *spec, double threshold,
                                        oriel_distance_fn distance, void *user);

ORIEL_API void oriel_spec_trigger_never(oriel_spec *spec);
ORIEL_API void oriel_spec_custom_trigger(oriel_spec *spec, const oriel_trigger_ops *ops,
                                         void *user);

/* Wraps the trigger set so far, so that the window is emptied whenever it fires. */
ORIEL_API void oriel_spec_trigger_purging(oriel_spec *spec);

enum {
    ORIEL_TIMEOUT_RESET = 1, /* each row starts the wait anew */
    ORIEL_TIMEOUT_CLEAR = 2, /* a timeout clears the state of the wrapped trigger */
};

/* Wraps the trigger set so far, to fire as well once a row has waited this long on the clock. */
ORIEL_API void oriel_spec_trigger_timeout(oriel_spec *spec, int64_t timeout_ms, uint64_t flags);

/* ---- Evictors: at most one. With one, windows store their rows. ---- */

typedef enum oriel_evict_when {
    ORIEL_EVICT_BEFORE = 1, /* the window function runs */
    ORIEL_EVICT_AFTER = 2,
} oriel_evict_when;

/* Keeps the last `rows` rows. */
ORIEL_API void oriel_spec_evict_count(oriel_spec *spec, int64_t rows, oriel_evict_when when);

/* Keeps the rows less than `age_ms` older than the newest. */
ORIEL_API void oriel_spec_evict_time(oriel_spec *spec, int64_t age_ms, oriel_evict_when when);

/* Keeps the rows less than `threshold` from the last. */
ORIEL_API void oriel_spec_evict_delta(oriel_spec *spec, double threshold,
                                      oriel_distance_fn distance, void *user,
                                      oriel_evict_when when);

ORIEL_API void oriel_spec_custom_evictor(oriel_spec *spec, const oriel_evictor_ops *ops,
                                         void *user);

/* ---- Results. Each aggregate, reduce and fold adds its columns. ---- */

/* All skip NULL. Over no values the counts are 0 and the others NULL. */
typedef enum oriel_aggregate {
    ORIEL_COUNT = 1,        /* of all rows if the column is NULL */
    ORIEL_SUM = 2,          /* an integer total past 64 bits is ORIEL_ERR_OVERFLOW */
    ORIEL_WRAPPING_SUM = 3, /* wraps around instead, as Java does */
    ORIEL_MIN = 4,          /* NaN is greater than every other double */
    ORIEL_MAX = 5,
    ORIEL_AVG = 6, /* a double, as are the next four */
    ORIEL_STDDEV_SAMP = 7,
    ORIEL_STDDEV_POP = 8,
    ORIEL_VAR_SAMP = 9,
    ORIEL_VAR_POP = 10,
    ORIEL_FIRST_VALUE = 11, /* by arrival */
    ORIEL_LAST_VALUE = 12,
    ORIEL_COUNT_DISTINCT = 13,
    ORIEL_APPROX_COUNT_DISTINCT = 14, /* standard error 0.81%, in at most 16 KiB */
} oriel_aggregate;

/* `name` is that of the result's column; NULL for the aggregate's own, such as "count". */
ORIEL_API void oriel_spec_aggregate(oriel_spec *spec, oriel_aggregate aggregate, const char *column,
                                    const char *name);

/* The value of rank floor(fraction * (count - 1)), as a double, to within 1% of itself. */
ORIEL_API void oriel_spec_approx_percentile(oriel_spec *spec, const char *column, double fraction,
                                            const char *name);

ORIEL_API void oriel_spec_custom_aggregate(oriel_spec *spec, const oriel_aggregate_ops *ops,
                                           void *user);

/* Combines the rows of a window into one of the input's schema, so its columns repeat the keys.
 * `flags` is 0 or ORIEL_ANY_ORDER. */
ORIEL_API void oriel_spec_reduce(oriel_spec *spec, oriel_combine_fn reduce, void *user,
                                 uint64_t flags);

/* Folds the rows of a window into `initial`, a row of `fields`. A fold cannot merge sessions. */
ORIEL_API void oriel_spec_fold(oriel_spec *spec, const oriel_field *fields, size_t field_count,
                               const oriel_value *initial, oriel_combine_fn fold, void *user);

/*
 * Flink's apply and process: the results are what this function emits. It gets all the rows of the
 * window or, if the spec has aggregates, one row of their results.
 */
ORIEL_API void oriel_spec_window_function(oriel_spec *spec, const oriel_window_function_ops *ops,
                                          void *user);

/* ---- Running ---- */

/*
 * Sets the number of key groups, 128 by default and at most 32,768. A key's group comes from a
 * fixed hash or, if `column` is not NULL, from that integer column, which the key must determine.
 */
ORIEL_API void oriel_spec_key_groups(oriel_spec *spec, uint32_t count, const char *column);

/* The operators made from now on own these key groups, and not all. Give them no other keys. */
ORIEL_API void oriel_spec_own_key_groups(oriel_spec *spec, uint32_t first, uint32_t count);

/* An operator that would hold more fails with ORIEL_ERR_NOMEM. 0 is no limit. */
ORIEL_API void oriel_spec_memory_limit(oriel_spec *spec, size_t bytes);

enum {
    /* Use the general strategy even where a faster one fits. The results are the same. */
    ORIEL_GENERAL_STRATEGY = 1,
    /* A clock reading runs the timers at that very time too, as in Flink's test harness. */
    ORIEL_MANUAL_CLOCK = 2,
};

/* Switches for tests and replays. */
ORIEL_API void oriel_spec_flags(oriel_spec *spec, uint64_t flags);

#endif
