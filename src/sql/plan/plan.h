/*
 * The plan of one job: nodes that rows flow through, with all names and types settled.
 *
 * Every value that a node makes is a slot, numbered through the whole plan, and the columns of a
 * plan's expressions are slots. No node only computes a SELECT list: its expressions are put into
 * those of whatever reads them. So a column that nobody reads costs nothing, and is never parsed.
 */
#ifndef ORIEL_SQL_PLAN_PLAN_H
#define ORIEL_SQL_PLAN_PLAN_H

#include <oriel/window.h>

#include "sql/connectors/connector.h"
#include "sql/expression/expression.h"

#define NO_SLOT SIZE_MAX

typedef struct plan_node plan_node;

typedef struct windowing {
    window_form form;
    int64_t size_ms; /* or the gap */
    int64_t step_ms;
    int64_t offset_ms;
    bool is_local;        /* cut on the session's wall clock */
    bool is_group_window; /* of GROUP BY TUMBLE(...), whose bounds name no window afterwards */
} windowing;

typedef enum time_role {
    NO_TIME,
    EVENT_TIME,
    PROCESSING_TIME,
} time_role;

typedef enum bound_role {
    NO_BOUND,
    WINDOW_START,
    WINDOW_END,
    WINDOW_TIME,
} bound_role;

typedef struct slot_info {
    data_type type;
    const plan_node *maker;
    time_role time;
    bound_role bound;
    const windowing *windows; /* of a bound */
    bool is_punctual;         /* a bound that never comes after the watermark that closes it */
    bool is_of_right_side;    /* in a join */
    const expression *origin; /* in a join: the value on its side */
} slot_info;

typedef struct slot_value {
    size_t slot;
    const expression *value;
} slot_value;

typedef ORI_ARRAY(slot_value) slot_values;

typedef struct stored_slot {
    size_t slot;
    column_path path;
} stored_slot;

typedef struct scan_node {
    stored_table table;
    ORI_ARRAY(stored_slot) columns;
    slot_value time; /* has no value in a table with no watermark */
    const char *time_name;
    const expression *watermark; /* NULL where a delay says it all */
    int64_t delay_ms;
} scan_node;

/* How a node finds the windows of its rows. */
typedef struct placement {
    const windowing *windows;
    /* The rows have their bounds already, and `time` is the last millisecond. */
    const expression *attached_start;
    const expression *time; /* on the wall clock if the windows are local */
    size_t start_slot;
    size_t end_slot;
} placement;

typedef struct sort_key {
    const expression *value;
    bool is_descending;
    bool has_nulls_last;
} sort_key;

typedef enum fold_kind {
    FOLD_BUILT_IN,
    FOLD_TOTAL, /* a sum with the arithmetic of its slot's type */
    FOLD_ARRAY,
} fold_kind;

/* One accumulator. SQL's aggregates are expressions over these. */
typedef struct fold {
    fold_kind kind;
    oriel_aggregate code;
    const expression *argument; /* NULL for COUNT(*) */
    const expression *presence; /* of an array: the row is left out where this is NULL */
    sort_key order;             /* of an array, before that of arrival; optional */
    bool is_distinct;
    size_t slot;
    place where;
} fold;

typedef struct join_side {
    slot_values columns;
    expression_list keys;
    placement at;             /* in a window join */
    const expression *expiry; /* in another: the watermark from which no row can match; optional */
} join_side;

typedef struct join_node {
    join_kind kind;
    bool is_open; /* it may get more conditions */
    bool is_windowed;
    bool is_keyed_by_start;     /* since windows that end together may start apart */
    int64_t delay_ms;           /* by which it holds the watermark back */
    expression_list conditions; /* over its own slots */
    const expression *residue;  /* those that gave no key, in one; or NULL */
    join_side sides[2];
} join_node;

typedef enum node_kind {
    /* These have only their own slots. */
    NODE_SCAN,
    NODE_ONE_ROW,
    NODE_AGGREGATE,
    NODE_JOIN,
    NODE_UNION,

    /* These pass their input's slots on. */
    NODE_FILTER,
    NODE_DRAW, /* works out a value that may differ each time, such as RAND(), once for each row */
    NODE_CLOCK,
    NODE_WINDOWS,
    NODE_UNNEST,
    NODE_RANK,
    NODE_LAG, /* its slots are the earlier value, and whether there is one */
} node_kind;

struct plan_node {
    node_kind kind;
    place where;
    ORI_ARRAY(plan_node *) inputs;

    const expression *value; /* the condition of a filter, or what is drawn, unnested or lagged */
    size_t
        first_slot; /* what is drawn, the clock's reading, the rank, or the first of an element */
    size_t slot_count; /* of a union; or of an element, and then its position */
    scan_node scan;
    placement at;
    slot_values keys; /* with no slots in a rank or in sessions */
    ORI_ARRAY(fold) folds;
    ORI_ARRAY(sort_key) order;
    int64_t most_rows; /* of a lag; or of a rank, where 0 is all, and it starts as negative */
    bool latest_wins;  /* among rows that tie */
    join_node join;
    slot_values branches; /* of a union: all its slots for each input in turn */

    slot_value window_time; /* follows from the end; optional */
    size_t watermark_slot;

    /* From ori_plan_prune. */
    uint64_t *needs;
    size_t position;
};

/* Where the rows of a node go. */
typedef struct plan_sink {
    plan_node *input;
    expression_list values;
    const char **names;        /* of a SELECT */
    const stored_table *table; /* of an INSERT */
    int64_t limit;             /* negative for none */
} plan_sink;

/* It lives in the pool of its script, as do its arrays. */
typedef struct plan {
    place where;
    bool is_explained;
    time_zone zone;
    int64_t idle_ms;
    int64_t checkpoint_period_ms; /* 0 if the script does not say */
    bool needs_one_thread; /* for random numbers with a seed, whose order is that of the rows */
    ORI_ARRAY(slot_info) slots;
    size_t node_count;
    ORI_ARRAY(plan_sink) sinks;
    ORI_ARRAY(plan_node *) nodes; /* those that a sink needs, each after its inputs */
    struct plan *next;
} plan;

/* Lists the nodes, and works out which slots are read from each. False without memory. */
bool ori_plan_prune(plan *job, pool *store);

static inline bool ori_node_needs(const plan_node *node, size_t slot)
{
    return slot != NO_SLOT && (node->needs[slot / 64] >> slot % 64 & 1) != 0;
}

/* Gives the expression for a part of another, or NULL to go on into its operands. */
typedef const expression *(*replace_fn)(void *user, const expression *part);

/* A copy with parts replaced from the top down, or NULL without memory. */
const expression *ori_rewrite(pool *store, const expression *tree, replace_fn replace, void *user);

/* Both give NULL without memory. */
expression *ori_column_expression(pool *store, size_t column, data_type type, place where);
expression *ori_value_expression(pool *store, data_type type, oriel_value value, place where);

#endif
