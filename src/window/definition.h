/*
 * What a spec says, with names resolved to columns. An operator has its own copy of this struct;
 * what the struct points to never changes, and lives as long as the spec is held.
 */
#ifndef ORIEL_WINDOW_DEFINITION_H
#define ORIEL_WINDOW_DEFINITION_H

#include <oriel/window.h>

#include "base/key_batch.h"
#include "base/row.h"
#include "base/wire.h"
#include "window/grid.h"
#include "window/local_time.h"
#include "window/spec_internal.h"

#define NO_COLUMN SIZE_MAX
#define TIMESTAMPS_COLUMN (SIZE_MAX - 1) /* as the time column: the timestamps of a chunk */

/* The longest grid over row numbers, which keeps those numbers far from overflow. */
#define MOST_COUNTED_ROWS (INT64_C(1) << 60)

/* The most for a time and a lateness where windows are filled, so that each has a cleanup time. */
#define FURTHEST_FILLED_MS (INT64_C(1) << 61)

enum {
    MAX_TRIGGERS = 8, /* one, and those that wrap it */
    MAX_FIELDS = 4096,
    USUAL_MOST_FILLED = 1000000,
    MAX_KEY_GROUPS = 32768,
};

/* State that the user's callbacks keep. */
typedef struct state_def {
    size_t size;
    oriel_state_ops ops; /* zeros if it is plain bytes */
    void *user;
} state_def;

typedef enum window_kind {
    WINDOWS_UNSET,
    WINDOWS_GRID,
    WINDOWS_SESSIONS,
    WINDOWS_GLOBAL,
    WINDOWS_NUMBERED, /* a grid over the numbers of a key's rows */
    WINDOWS_CUSTOM,
} window_kind;

typedef struct windows_def {
    window_kind kind;
    grid grid;
    int64_t gap_ms;
    size_t gap_column;
    oriel_assigner_ops assigner;
    void *user;
    bool is_counted; /* asked for as count windows, of either form */
} windows_def;

typedef enum trigger_kind {
    TRIGGER_AT_END,
    TRIGGER_EVERY,
    TRIGGER_COUNT,
    TRIGGER_DELTA,
    TRIGGER_NEVER,
    TRIGGER_CUSTOM,
    TRIGGER_PURGING,
    TRIGGER_TIMEOUT,
} trigger_kind;

typedef struct trigger_def {
    trigger_kind kind;
    oriel_domain domain;
    int64_t amount; /* rows or milliseconds */
    uint64_t flags;
    double threshold;
    oriel_distance_fn distance;
    oriel_trigger_ops ops;
    state_def state;
    void *user;
} trigger_def;

typedef enum evictor_kind {
    EVICTOR_NONE,
    EVICTOR_COUNT,
    EVICTOR_TIME,
    EVICTOR_DELTA,
    EVICTOR_CUSTOM,
} evictor_kind;

typedef struct evictor_def {
    evictor_kind kind;
    oriel_evict_when when;
    int64_t amount; /* rows or milliseconds */
    double threshold;
    oriel_distance_fn distance;
    oriel_evictor_ops ops;
    void *user;
} evictor_def;

typedef struct aggregate_def {
    const struct aggregate_kind *kind;
    schema results;
    size_t state_size;
    bool owns_memory;
    bool can_merge;
    bool any_order;

    size_t column;
    bool reads_other_columns;
    double fraction;
    oriel_aggregate_ops ops;
    state_def state;
    oriel_combine_fn combine;
    const oriel_value *initial; /* of a fold */
    void *user;
} aggregate_def;

typedef struct window_function_def {
    oriel_window_function_ops ops; /* zeros if there is no window function */
    schema results;
    state_def key_state;
    state_def window_state;
    void *user;
} window_function_def;

typedef struct keyed_state_def {
    const char *name;
    oriel_state_kind kind;
    schema rows;
} keyed_state_def;

static inline const char *ori_state_kind_name(oriel_state_kind kind)
{
    return kind == ORIEL_VALUE_STATE ? "value" : kind == ORIEL_LIST_STATE ? "list" : "map";
}

typedef struct process_function_def {
    /* By side. */
    void (*on_row[2])(void *user, oriel_context *context, const oriel_element *element);
    void (*on_timer)(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms);
    void *user;
    function_inputs inputs; /* `side_column` is NO_COLUMN for one stream */
    schema results;
    const keyed_state_def *states;
    size_t state_count;
} process_function_def;

typedef struct side_output_def {
    const char *tag;
    schema rows;
} side_output_def;

typedef struct definition {
    schema input;
    /* A column of key groups is encoded after the `key_count` that results show. */
    size_t key_columns[MAX_KEY_COLUMNS];
    size_t key_count;
    size_t time_column;
    oriel_domain domain; /* processing time for global and numbered windows, as in Flink */
    int64_t lateness_ms;
    windows_def windows;
    const oriel_zone *zone; /* NULL for none */
    bool keeps_local_bounds;
    bool fills;
    int64_t most_filled;        /* windows of a key, by one watermark */
    int64_t longest_session_ms; /* 0 for no limit */

    trigger_def triggers[MAX_TRIGGERS]; /* each wraps the one before */
    size_t trigger_count;
    evictor_def evictor;
    aggregate_def *aggregates;
    size_t aggregate_count;
    window_function_def window_function;
    process_function_def process_function; /* zeros if there are windows */
    side_output_def *side_outputs;
    size_t side_output_count;

    uint32_t group_count;
    size_t group_column;
    uint32_t first_owned_group;
    uint32_t owned_group_count;
    oriel_allocator allocator;
    size_t memory_limit;
    uint64_t flags;

    bool last_firing_only;
    bool keep_firing_kinds;
    /* Waiting this much longer with no lateness gives the last firings, where that can be done. */
    int64_t watermark_lag_ms;
} definition;

static inline bool ori_is_process_function(const definition *def)
{
    return def->process_function.on_row[0] != NULL;
}

static inline bool ori_windows_merge(const windows_def *windows)
{
    return windows->kind == WINDOWS_SESSIONS || windows->assigner.merge != NULL;
}

static inline bool ori_windows_are_timed(const windows_def *windows)
{
    return windows->kind != WINDOWS_GLOBAL && windows->kind != WINDOWS_NUMBERED;
}

static inline bool ori_windows_store_rows(const definition *def)
{
    return def->evictor.kind != EVICTOR_NONE ||
           (def->aggregate_count == 0 && def->window_function.ops.process != NULL);
}

static inline size_t ori_encoded_key_count(const definition *def)
{
    return def->key_count + (def->group_column != NO_COLUMN);
}

static inline key_columns ori_key_columns(const definition *def)
{
    return (key_columns){def->key_columns, ori_encoded_key_count(def),
                         def->group_column != NO_COLUMN};
}

/* The column of event times, which has no cells if the rows have no time. */
static inline vector ori_event_times(const definition *def, const chunk *rows)
{
    if (def->time_column < TIMESTAMPS_COLUMN) {
        return rows->columns[def->time_column];
    }
    return (vector){.storage = ORIEL_INT64,
                    .integers = def->time_column == NO_COLUMN ? NULL : rows->timestamps_ms};
}

static inline int64_t ori_event_time(const definition *def, const chunk *rows, size_t row)
{
    vector times = ori_event_times(def, rows);
    return times.integers == NULL || ori_vector_is_null(&times, row) ? ORIEL_TIME_MIN
                                                                     : times.integers[row];
}

/*
 * Refuses the first row that has no place in any window, and gives the number of rows before it. In
 * processing time that also depends on `clock_ms`.
 */
oriel_status ori_check_rows(const definition *def, const chunk *rows, int64_t clock_ms,
                            size_t *good_rows, oriel_error *err);

/* Fills in the defaults, and refuses settings that do not go together. */
oriel_status ori_definition_complete(definition *def, oriel_error *err);

/* Whether each window fires at its end, and then for each row that is allowed to be late. */
bool ori_definition_has_default_trigger(const definition *def);

/*
 * The watermarks at which the earliest and the latest window of an event time stop taking rows. For
 * sessions with a fixed gap both are those of the row's own window. False if the time is in no
 * window, or the time alone does not tell: both are then as if a window ended with it. All three
 * times are instants, and `local` is the caller's own clock of the definition's zone.
 */
bool ori_time_kept_until(const definition *def, local_clock *local, int64_t time_ms,
                         int64_t *first_ms, int64_t *last_ms);

/* Writes a line for each setting that the stored state depends on. */
void ori_definition_describe(const definition *def, wire_writer *out);

/* Gives the complete definition. After success, let go with oriel_spec_free(*held). */
oriel_status ori_spec_hold(const oriel_spec *spec, definition *def, oriel_spec **held,
                           oriel_error *err);

#endif
