/*
 * The general strategy: any assigner, trigger, evictor and function, with state and timers for each
 * key and window as in Flink. It follows the rules step by step, and the fast strategies are tested
 * against it.
 *
 * A pane is what one key holds for one window. With merging windows, a key's panes are exactly its
 * live sessions. Otherwise a pane exists for as long as it holds anything, be it only a timer.
 */
#ifndef ORIEL_WINDOW_GENERAL_GENERAL_H
#define ORIEL_WINDOW_GENERAL_GENERAL_H

#include "base/span_tree.h"
#include "base/timer_queue.h"
#include "window/general/trigger.h"
#include "window/session_rule.h"

typedef struct keyed {
    key key;
    uint64_t hash;
    span_node *panes;
    int64_t rows; /* so far, for numbered windows */
    char state[]; /* of the window function */
} keyed;

typedef struct pane_timer {
    span_node node; /* the time and the domain, which orders the pane's set */
    timer timer;
    struct pane *pane;
} pane_timer;

/* What each row touches is last, next to the state, so that it takes few cache lines. */
typedef struct pane {
    ORI_ARRAY(oriel_element) elements; /* if rows are stored */
    struct held_result *held;          /* if only last firings are emitted: the latest so far */
    span_node node;
    keyed *owner;
    span_node *timers;
    pane_timer own_timer; /* room for one, which is all that most need; free if it has no pane */
    bool has_accumulated;
    /* The trigger's state, the window function's, and the accumulator. */
    _Alignas(8) char state[];
} pane;

typedef struct held_result {
    firing how;
    oriel_value *row;
} held_result;

typedef enum callback_role {
    ROLE_TRIGGER,
    ROLE_EVICTOR,
    ROLE_FUNCTION,
} callback_role;

typedef struct general {
    window_operator *op;
    key_table keys;
    timer_queue event_timers;
    timer_queue clock_timers;
    trigger triggers[MAX_TRIGGERS];
    const trigger *trigger; /* the outermost */
    bool stores_rows;
    bool merges;
    size_t window_state_at;
    size_t accumulator_at;
    size_t pane_size;
    size_t keyed_size;

    /* Room for one step. */
    ORI_ARRAY(oriel_span) windows;
    oriel_span assigned_slice; /* of a grid: the times that have `windows` */
    ORI_ARRAY(oriel_span) targets;
    ORI_ARRAY(pane *) replaced;
    ORI_ARRAY(void *) replaced_states;
    ORI_ARRAY(bool) evicted;
    oriel_value *input_row;
    oriel_value *function_row; /* the aggregates' results */
    void *folded;              /* an accumulator for stored rows */
    oriel_value key_values[MAX_KEY_COLUMNS];
    arena scratch;
} general;

/* What stands behind an oriel_context. */
typedef struct context {
    callback_context base;
    general *g;
    pane *pane;
    const firing *how; /* for what a window function emits */
    bool has_key;
} context;

/* ---- panes.c. Those that return a pointer return NULL without memory. ---- */

keyed *ori_keyed_add(general *g, const key *k, uint64_t hash);
void ori_keyed_drop_if_blank(general *g, keyed *owner);
pane *ori_pane_add(general *g, keyed *owner, oriel_span window);
void ori_pane_drop(general *g, pane *p);
void ori_pane_drop_if_blank(general *g, pane *p);
void ori_panes_free(general *g);

bool ori_pane_add_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms);
void ori_pane_delete_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms);
bool ori_pane_timer_comes_first(const timer *a, const timer *b);

static inline pane *ori_pane_of(span_node *node)
{
    return ORI_CONTAINER(node, pane, node);
}

/* These two add only what is not there yet. */
static inline pane *ori_pane_open(general *g, keyed *owner, oriel_span window)
{
    span_node *found = ori_span_find(&owner->panes, window);
    return found != NULL ? ori_pane_of(found) : ori_pane_add(g, owner, window);
}

static inline bool ori_pane_set_timer(general *g, pane *p, oriel_domain domain, int64_t time_ms)
{
    return ori_span_find(&p->timers, (oriel_span){time_ms, domain}) != NULL ||
           ori_pane_add_timer(g, p, domain, time_ms);
}

static inline int64_t ori_pane_last(const general *g, const pane *p)
{
    return ori_windows_are_timed(&g->op->def.windows) ? p->node.span.end_ms - 1 : ORIEL_TIME_MAX;
}

static inline bool ori_window_has_expired(const general *g, const keyed *owner, oriel_span window)
{
    return g->op->def.domain == ORIEL_EVENT_TIME &&
           ori_cleanup_time(g->op, window.end_ms - 1) <= ori_progress_of(g->op, &owner->key);
}

static inline bool ori_pane_set_cleanup_timer(general *g, pane *p)
{
    int64_t cleanup = ori_cleanup_time(g->op, ori_pane_last(g, p));
    return cleanup == ORIEL_TIME_MAX || ori_pane_set_timer(g, p, g->op->def.domain, cleanup);
}

/* ---- contents.c ---- */

static inline bool ori_pane_is_empty(const pane *p)
{
    return !p->has_accumulated && p->elements.count == 0;
}

/* Stores a copy of the element. */
oriel_status ori_contents_store(general *g, pane *p, const oriel_element *element);

/* These two need the accumulators settled. Joining leaves `from` empty. */
oriel_status ori_contents_join(general *g, pane *into, pane *from);
void ori_contents_clear(general *g, pane *p);

oriel_status ori_contents_evict(general *g, pane *p, oriel_evict_when when);

/* ---- assigners.c: fills `g->windows` with those of a row, in the order in which they get it. ----
 */

oriel_status ori_assign_windows(general *g, keyed *owner, size_t row, const oriel_value *values);

/* ---- merging.c: the pane that a new window ends up in, or NULL if that has expired. ---- */

oriel_status ori_merge_window(general *g, keyed *owner, oriel_span window, pane **out);

/* ---- firing.c ---- */

/* Carries out a trigger's answer. `how` needs only its cause and kind. */
oriel_status ori_pane_act(general *g, pane *p, oriel_action action, firing how);

/* At the window's cleanup time. The pane is left for the caller to drop. */
oriel_status ori_pane_clean_up(general *g, pane *p, int64_t cause);

/* Keeps a copy of `row` as the pane's latest result. */
oriel_status ori_pane_hold(general *g, pane *p, const firing *how, const oriel_value *row);
void ori_pane_drop_held(general *g, pane *p);

/* At the end of the input: the results of panes that have no cleanup time left to wait for. */
oriel_status ori_emit_all_held(general *g, int64_t cause);

/* ---- context.c ---- */

extern const context_ops ori_role_ops[];

static inline context ori_context_for(general *g, pane *p, callback_role role)
{
    return (context){
        .base.view = {.window = ori_windows_are_timed(&g->op->def.windows)
                                    ? p->node.span
                                    : (oriel_span){ORIEL_TIME_MIN, ORIEL_TIME_MAX},
                      .last_ms = ori_pane_last(g, p),
                      .watermark_ms = ori_progress_of(g->op, &p->owner->key),
                      .clock_ms = g->op->clock_ms,
                      .thread = g->op->thread},
        .base.ops = &ori_role_ops[role],
        .base.error = &g->op->error,
        .g = g,
        .pane = p,
    };
}

/* ---- records.c: the strategy's save and load ---- */

void ori_general_save(window_operator *op, void *holder, void *state, wire_writer *out);
oriel_status ori_general_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in);

#endif
