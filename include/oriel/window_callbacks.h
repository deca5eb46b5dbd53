/*
 * Assigners, triggers, evictors and window functions of your own. Include <oriel/window.h>.
 *
 * Callbacks run on the thread that drives the operator or, in a job, on that of their key. They
 * borrow their arguments for the call.
 *
 * State is `state_size` bytes that oriel keeps, aligned to 8. It starts as zeros, and all zeros
 * means "none". oriel may move it between calls, so it must not point into itself. Snapshots copy
 * it as it is, unless it has oriel_state_ops.
 */
#ifndef ORIEL_WINDOW_CALLBACKS_H
#define ORIEL_WINDOW_CALLBACKS_H

#include <oriel/batch.h>

typedef enum oriel_domain {
    ORIEL_EVENT_TIME = 1,
    ORIEL_PROCESSING_TIME = 2,
} oriel_domain;

typedef struct oriel_element {
    const oriel_value *row;
    int64_t time_ms; /* the event time, or ORIEL_TIME_MIN */
    int64_t sequence;
} oriel_element;

/* For state that owns memory, or whose bytes may differ in the program that restores it. */
typedef struct oriel_state_ops {
    size_t size; /* sizeof(oriel_state_ops) */
    /* Frees what the state owns. It may be given zeros. Optional. */
    void (*release)(void *user, void *state);
    /* Returns the length of the saved form, and writes it if `capacity` is enough. */
    size_t (*save)(void *user, const void *state, void *bytes, size_t capacity);
    /* Reads the saved form into zeros. The state is released even if this fails. */
    oriel_status (*load)(void *user, void *state, const void *bytes, size_t length);
} oriel_state_ops;

/* ---- The context: the key and window that a callback runs for ---- */

/*
 * Only oriel makes one. If a call on it fails, or is not for this kind of callback, the operator or
 * job fails once the callback returns, so the callback need not check.
 */
typedef struct oriel_context {
    oriel_span window;
    int64_t last_ms; /* end_ms - 1, or ORIEL_TIME_MAX for the global window */
    int64_t watermark_ms;
    int64_t clock_ms;
    size_t thread; /* which of a job's threads runs the callback, from 0; outside jobs, 0 */
} oriel_context;

/* The key's values, valid until the callback returns; NULL on failure. */
ORIEL_API const oriel_value *oriel_context_key(oriel_context *context);

/* Fails the operator with ORIEL_ERR_CALLBACK and a copy of this message. */
ORIEL_API void oriel_context_fail(oriel_context *context, const char *message);

/* For triggers, whose timers are a window's, and for a job's process functions, whose timers are a
 * key's. They form a set: setting one twice gives one timer. */
ORIEL_API void oriel_context_set_timer(oriel_context *context, oriel_domain domain,
                                       int64_t time_ms);
ORIEL_API void oriel_context_delete_timer(oriel_context *context, oriel_domain domain,
                                          int64_t time_ms);

/* For window and process functions. Emits a copy of `row` as a result, which a flat map can do
 * too, or to the side output `tag`. */
ORIEL_API void oriel_context_emit(oriel_context *context, const oriel_value *row);
ORIEL_API void oriel_context_emit_to(oriel_context *context, const char *tag,
                                     const oriel_value *row);

/*
 * For oriel_window_function_ops; NULL on failure. Key state lives until it is zeros again. Window
 * state lives until the window is cleared, and merging windows have none: asking for it fails.
 */
ORIEL_API void *oriel_context_key_state(oriel_context *context);
ORIEL_API void *oriel_context_window_state(oriel_context *context);

/* ---- Assigners ---- */

typedef struct oriel_assigner_ops {
    size_t size; /* sizeof(oriel_assigner_ops) */
    /* Returns the number of windows of a row, and writes them if `capacity` is enough. `time_ms`
     * is the row's event time or, in processing time, the clock. */
    size_t (*assign)(void *user, const oriel_value *row, int64_t time_ms, oriel_span *windows,
                     size_t capacity);
    /* Optional. Gets the live windows of a key and a new one, by start and then end. To merge
     * some, overwrite each of them with the merged window, which must not itself merge on. */
    void (*merge)(void *user, oriel_span *windows, size_t count);
} oriel_assigner_ops;

/* ---- Triggers ---- */

typedef enum oriel_action {
    ORIEL_CONTINUE = 0,
    ORIEL_FIRE = 1,
    ORIEL_PURGE = 2, /* empties the window; its state and timers stay */
    ORIEL_FIRE_AND_PURGE = 3,
} oriel_action;

/* Each key and window has its own state. All members but on_element are optional. */
typedef struct oriel_trigger_ops {
    size_t size; /* sizeof(oriel_trigger_ops) */
    size_t state_size;
    const oriel_state_ops *state_ops;
    oriel_action (*on_element)(void *user, oriel_context *context, void *state,
                               const oriel_element *element);
    /* Runs for the timer that cleans the window up too, as in Flink. */
    oriel_action (*on_timer)(void *user, oriel_context *context, void *state, oriel_domain domain,
                             int64_t time_ms);
    /* Runs for a merged window, whose state is zeros unless it was live already, with the states of
     * the windows that it replaces, earliest first. Each of those is then cleared, and its timers
     * dropped. Without it, merging windows refuse the trigger. */
    void (*on_merge)(void *user, oriel_context *context, void *state, void *const *replaced,
                     size_t replaced_count);
    /* Runs when a window is cleaned up or replaced. oriel then releases the state. */
    void (*clear)(void *user, oriel_context *context, void *state);
} oriel_trigger_ops;

/* How far apart two rows are, for the delta trigger and evictor. */
typedef double (*oriel_distance_fn)(void *user, const oriel_value *a, const oriel_value *b);

/* ---- Evictors ---- */

/* Each gets the rows of a firing window in order, and sets evict[i] to remove one for good. */
typedef struct oriel_evictor_ops {
    size_t size; /* sizeof(oriel_evictor_ops) */
    void (*before)(void *user, oriel_context *context, const oriel_element *elements, size_t count,
                   bool *evict);
    void (*after)(void *user, oriel_context *context, const oriel_element *elements, size_t count,
                  bool *evict);
} oriel_evictor_ops;

/* ---- Window functions ---- */

enum {
    /* The result does not depend on how rows are ordered or grouped before merging. This opens the
     * fast strategies to the function. */
    ORIEL_ANY_ORDER = 1,
};

/* Flink's AggregateFunction. The state is the accumulator, and zeros are the empty one. */
typedef struct oriel_aggregate_ops {
    size_t size; /* sizeof(oriel_aggregate_ops) */
    size_t state_size;
    const oriel_state_ops *state_ops; /* optional */
    const oriel_field *fields;        /* the columns of the result */
    size_t field_count;
    uint64_t flags; /* 0 or ORIEL_ANY_ORDER */
    oriel_status (*add)(void *user, void *state, const oriel_value *row);
    /* Adds `from`, which it leaves unchanged, to `into`. Either may be empty. Needed for sessions
     * and with ORIEL_ANY_ORDER. */
    oriel_status (*merge)(void *user, void *into, const void *from);
    /* Fills a row of NULLs. Its text is copied before any other callback runs. */
    oriel_status (*result)(void *user, const void *state, oriel_value *row);
} oriel_aggregate_ops;

/* Changes `total` to take in `row`. oriel copies the text of `total` afterwards. */
typedef oriel_status (*oriel_combine_fn)(void *user, oriel_value *total, const oriel_value *row);

/* A further output of a function, to which oriel_context_emit_to writes. */
typedef struct oriel_side_output {
    const char *tag;
    const oriel_field *fields;
    size_t field_count;
} oriel_side_output;

/* Flink's WindowFunction and ProcessWindowFunction. Only `fields` and `process` are needed. */
typedef struct oriel_window_function_ops {
    size_t size;               /* sizeof(oriel_window_function_ops) */
    const oriel_field *fields; /* of the rows that it emits */
    size_t field_count;
    const oriel_side_output *side_outputs;
    size_t side_output_count;
    size_t key_state_size;
    const oriel_state_ops *key_state_ops;
    size_t window_state_size;
    const oriel_state_ops *window_state_ops;
    void (*process)(void *user, oriel_context *context, const oriel_element *elements,
                    size_t count);
    /* Runs when a window is cleaned up. */
    void (*clear)(void *user, oriel_context *context);
} oriel_window_function_ops;

#endif
