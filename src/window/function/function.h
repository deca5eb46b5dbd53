/*
 * The function strategy: Flink's process functions, which have state and timers for each key, and
 * no windows.
 *
 * Between callbacks a key has an entry only if it has a row in some state, or a timer. A row that
 * leaves its state is kept until the callback returns, since the callback may still be reading it.
 */
#ifndef ORIEL_WINDOW_FUNCTION_FUNCTION_H
#define ORIEL_WINDOW_FUNCTION_FUNCTION_H

#include "base/span_tree.h"
#include "base/timer_queue.h"
#include "window/context.h"
#include "window/function/stored_row.h"
#include "window/strategy.h"

/* One state of one key. Zeroed, it is empty. */
typedef struct state_rows {
    size_t count;
    size_t capacity; /* of a list */
    union {
        stored_row *tree; /* of a map, or a value's one row */
        stored_row **list;
    };
} state_rows;

typedef struct key_entry {
    key key;
    uint64_t hash;
    span_node *timers;
    size_t row_count; /* of all its states */
    state_rows states[];
} key_entry;

typedef struct function_runner {
    window_operator *op;
    key_table keys;
    size_t entry_size;
    timer_queue event_timers;
    timer_queue clock_timers;

    /* Room for one callback. */
    stored_row *discarded; /* a pile */
    oriel_value *row;      /* of the input or of any state */
    size_t row_size;
    oriel_value key_values[MAX_KEY_COLUMNS];
    arena scratch;
} function_runner;

typedef struct key_timer {
    span_node node; /* the time and the domain, which orders the key's set */
    timer timer;
    key_entry *owner;
} key_timer;

/* What stands behind a process function's oriel_context. */
typedef struct function_context {
    callback_context base;
    function_runner *runner;
    const key *key;
    uint64_t hash;
    key_entry *entry; /* NULL until the key has something to keep */
    firing how;       /* for what it emits */
    const key *rank;  /* likewise */
    bool has_key;
} function_context;

/* ---- entries.c. NULL and false mean that there is no memory. ---- */

key_entry *ori_entry_add(function_runner *f, const key *k, uint64_t hash);
void ori_entry_drop_if_blank(function_runner *f, key_entry *entry);
void ori_entries_free(function_runner *f);

/* Stores a copy of the row as the state's kind does: it sets, adds or puts it. */
bool ori_entry_store(function_runner *f, key_entry *entry, size_t state, const oriel_value *row);
void ori_entry_remove(function_runner *f, key_entry *entry, size_t state, const oriel_value *k);
void ori_entry_clear(function_runner *f, key_entry *entry, size_t state);

bool ori_entry_set_timer(function_runner *f, key_entry *entry, oriel_domain domain,
                         int64_t time_ms);
void ori_entry_delete_timer(function_runner *f, key_entry *entry, oriel_domain domain,
                            int64_t time_ms);
bool ori_key_timer_comes_first(const timer *a, const timer *b);

static inline timer_queue *ori_function_timers(function_runner *f, int64_t domain)
{
    return domain == ORIEL_EVENT_TIME ? &f->event_timers : &f->clock_timers;
}

/* ---- context.c ---- */

extern const context_ops ori_function_context_ops;

static inline function_context *ori_function_context(callback_context *base)
{
    return ORI_CONTAINER(base, function_context, base);
}

/* The current key's entry, which is added if need be; NULL without memory. */
key_entry *ori_function_open_entry(function_context *ctx);

/* ---- records.c: the strategy's save and load ---- */

void ori_function_save(window_operator *op, void *holder, void *state, wire_writer *out);
oriel_status ori_function_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in);

#endif
