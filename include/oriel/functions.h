/*
 * The functions of a job, and the state of process functions. Include <oriel/stream.h>.
 *
 * Each gets the oriel_context of <oriel/window_callbacks.h>, with the global window, and stops the
 * job with oriel_context_fail. Arguments are borrowed for the call.
 */
#ifndef ORIEL_FUNCTIONS_H
#define ORIEL_FUNCTIONS_H

#include <oriel/window_callbacks.h>

/* ---- Functions of one row. Their context has no key, state, timers, watermark or clock. ---- */

/* Whether the row stays. */
typedef bool (*oriel_filter_fn)(void *user, oriel_context *context, const oriel_value *row);

/* Fills a row of NULLs. Its text is copied before this thread runs another callback. */
typedef void (*oriel_map_fn)(void *user, oriel_context *context, const oriel_value *row,
                             oriel_value *mapped);

/* Gives any number of rows to oriel_context_emit. */
typedef void (*oriel_flat_map_fn)(void *user, oriel_context *context, const oriel_value *row);

/* ---- Process functions ---- */

typedef enum oriel_state_kind {
    ORIEL_VALUE_STATE = 1, /* one row, or none */
    ORIEL_LIST_STATE = 2,  /* rows in the order in which they were added */
    ORIEL_MAP_STATE = 3,   /* rows by their first field, in the order of keys */
} oriel_state_kind;

/* State that each key has. It holds rows, so snapshots need no serializer. */
typedef struct oriel_state {
    const char *name;
    oriel_state_kind kind;
    const oriel_field *fields;
    size_t field_count;
} oriel_state;

/*
 * A process function may emit rows, write to side outputs, use state, and set and delete timers. A
 * key's timers form a set. What it emits has the timestamp of the row, or the time of the event
 * timer, that it runs for; after a processing timer it has none.
 *
 * Timers that are due run by time and then key, with those that they set. One that a row sets in
 * the past waits for the next rise of the watermark, or the next clock reading. As in Flink, an
 * event timer that always sets another runs without end at the last watermark, ORIEL_TIME_MAX.
 */
typedef struct oriel_process_ops {
    size_t size;               /* sizeof(oriel_process_ops) */
    const oriel_field *fields; /* of the rows that it emits */
    size_t field_count;
    const oriel_side_output *side_outputs;
    size_t side_output_count;
    const oriel_state *states;
    size_t state_count;
    void (*on_row)(void *user, oriel_context *context, const oriel_element *element);
    /* For the rows of the second stream of a connect, and only there. */
    void (*on_second_row)(void *user, oriel_context *context, const oriel_element *element);
    /* Needed if it sets timers. */
    void (*on_timer)(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms);
} oriel_process_ops;

/*
 * The state of the current key, where `state` is an index into `states`. Rows are copied in. A row
 * that comes out is valid until the callback returns, even if it is replaced or removed meanwhile,
 * and is NULL if there is none. A key with no state and no timer takes no memory.
 *
 * A call that is wrong, or finds no memory, changes nothing and fails the job once the callback
 * returns. Until then the state still works, so a row that was there can be read without a check.
 */
ORIEL_API const oriel_value *oriel_value_state_get(oriel_context *context, size_t state);
ORIEL_API void oriel_value_state_set(oriel_context *context, size_t state, const oriel_value *row);

ORIEL_API const oriel_value *oriel_list_state_get(oriel_context *context, size_t state,
                                                  size_t index);
ORIEL_API void oriel_list_state_add(oriel_context *context, size_t state, const oriel_value *row);

ORIEL_API const oriel_value *oriel_map_state_get(oriel_context *context, size_t state,
                                                 oriel_value map_key);
ORIEL_API void oriel_map_state_put(oriel_context *context, size_t state, const oriel_value *row);
ORIEL_API void oriel_map_state_remove(oriel_context *context, size_t state, oriel_value map_key);

/* The row with the next key after that of `row`, or the first if `row` is NULL. */
ORIEL_API const oriel_value *oriel_map_state_next(oriel_context *context, size_t state,
                                                  const oriel_value *row);

/* For state of any kind. */
ORIEL_API size_t oriel_state_count(oriel_context *context, size_t state);
ORIEL_API void oriel_state_clear(oriel_context *context, size_t state);

#endif
