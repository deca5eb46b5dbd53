/*
 * What the parts of the planner share.
 *
 * The first failure sticks. After it, functions that make an expression give a NULL constant, those
 * that make a node give NULL, and a relation has no node and no columns. So a caller checks only
 * before it looks into a node.
 */
#ifndef ORIEL_SQL_PLAN_PLANNER_H
#define ORIEL_SQL_PLAN_PLANNER_H

#include <strings.h>

#include "sql/expression/binder.h"
#include "sql/plan/script.h"

enum {
    MOST_COLUMNS = 4000, /* which leaves an operator room for fields of its own */
    MOST_NODES = 1000,
};

#define DEFAULT_DATABASE "default_database"

typedef struct named_column {
    const char *name;
    const char *table; /* what qualifies it, or NULL */
    const expression *value;
    bool needs_qualifier; /* since USING has merged it with another */
} named_column;

typedef struct relation {
    plan_node *node;
    ORI_ARRAY(named_column) columns;
} relation;

/* A table, a view, or a query after WITH. */
typedef struct catalog_entry {
    const name_part *name;
    const char *database;      /* NULL for a query after WITH */
    const char *used_database; /* when it was made, and so that of the names in it */
    const statement_syntax *table;
    const query_syntax *query;
    const name_part *column_names;
    bool is_temporary;
    struct catalog_entry *next; /* for a query after WITH, the others that it can see */

    /* A job reads each once, however often it names it. */
    const plan *planned_in;
    relation planned;
} catalog_entry;

typedef struct session_settings {
    time_zone zone;
    int64_t idle_ms;
    int64_t checkpoint_period_ms;
} session_settings;

typedef struct planner {
    pool *store;
    oriel_status status;
    oriel_error *err;
    script_plan *script;

    session_settings settings;
    catalog_entry *catalog;
    ORI_ARRAY(const char *) databases; /* beside the default one */
    const char *database;              /* in use */
    size_t work;                       /* of all statements so far */

    plan *job;
    resolver making; /* for expressions that have no names */
    catalog_entry *with;
    size_t depth;
    const query_syntax *limited_query; /* the one that may have a LIMIT */
} planner;

/* Where the names in an expression are looked up, and what else may stand in it. */
typedef struct name_scope {
    planner *p;
    const relation *from;
    const relation *outer;    /* of a subquery, or for QUALIFY the selected columns; optional */
    const char *clause;       /* for messages */
    struct grouping *group;   /* NULL where there can be no aggregate */
    struct rank_call **ranks; /* NULL where there can be no ROW_NUMBER */
    bool is_selected;         /* an aggregate would group the query */
    const query_syntax *query;
} name_scope;

/* ---- planner.c ---- */

static inline bool failed(const planner *p)
{
    return p->status != ORIEL_OK;
}

#define reject(p, where, ...) \
    ((void)((p)->status = failed(p) ? (p)->status : ori_fail_at((p)->err, where, __VA_ARGS__)))

#define append(p, array, item) \
    ((void)(failed(p) || ori_pool_push((p)->store, array, item) || ori_lack_memory(p)))

/* Adds a line to the message of the failure, below its caret. */
void ori_advise(planner *p, const char *advice);

/* Keeps the message, unless it has been kept already or there are many. */
void ori_warn(planner *p, const oriel_error *warning);

/* Values in brackets, with commas between. */
static inline bool ori_is_list(const syntax *value)
{
    return value->kind == SYNTAX_CALL && strcasecmp(value->name, "row") == 0;
}

/* Returns false. */
bool ori_lack_memory(planner *p);
void *ori_plan_alloc(planner *p, size_t size);

/* Counts work towards the limit that keeps planning quick, whatever the script. */
void ori_charge(planner *p, size_t work, place where);

plan_node *ori_new_node(planner *p, node_kind kind, plan_node *input, place where);

/* Gives the expression that reads it. */
const expression *ori_new_slot(planner *p, slot_info info, place where);

/* Zeros, unless the expression is just a slot. PROCTIME() has its role too. */
slot_info ori_slot_of(const planner *p, const expression *value);

/* Gives a slot to each column that could differ from one use of it to the next. */
void ori_fix_volatile_columns(planner *p, relation *rows);

void ori_add_column(planner *p, relation *to, named_column column);

/* ---- building.c ---- */

#define CALL(p, where, name, ...)                                      \
    ori_make_call(p, where, name, (const expression *[]){__VA_ARGS__}, \
                  ORI_COUNT(((const expression *[]){__VA_ARGS__})))

const expression *ori_make_call(planner *p, place where, const char *name,
                                const expression *const *operands, size_t count);
const expression *ori_make_cast(planner *p, const expression *value, data_type type);
const expression *ori_make_field(planner *p, const expression *row, size_t field, place where);
const expression *ori_make_constant(planner *p, data_type type, oriel_value value, place where);
const expression *ori_make_integer(planner *p, oriel_type kind, int64_t integer, place where);
const expression *ori_make_null(planner *p, data_type type, place where);
const expression *ori_make_conjunction(planner *p, const expression_list *conditions);

/* A call of a function that only the planner knows. `second` is optional. */
const expression *ori_make_own_call(planner *p, const function *callee, data_type type,
                                    const expression *first, const expression *second);
const expression *ori_make_rewritten(planner *p, const expression *tree, replace_fn replace,
                                     void *user);
data_type ori_make_array_type(planner *p, data_type element);

/* Refuses one that is too large or too deep, now that others have been put into it. */
const expression *ori_checked_size(planner *p, const expression *value, place where);

/* Passes a result through, or keeps the failure. */
const expression *ori_made(planner *p, oriel_status status, const expression *const *value);

bool ori_is_volatile(const expression *value);
bool ori_is_call_of(const expression *value, const char *name);
bool ori_reads_slot_of(const planner *p, const expression *value, const plan_node *maker);
void ori_split_conjunction(planner *p, const expression *condition, expression_list *parts);

/* Takes constant intervals off a time, and adds them to *offset_ms. */
const expression *ori_peel_intervals(const expression *time, int64_t *offset_ms);

/* ---- expressions.c and names.c ---- */

/* `type` is ORIEL_BOOLEAN or TYPE_ANY. */
const expression *ori_plan_expression(const name_scope *names, const syntax *tree, oriel_type type);
const expression *ori_plan_column(const name_scope *names, const name_part *parts);

/* The watermark before each row of a node. */
const expression *ori_watermark_of(planner *p, plan_node *node, oriel_type kind, place where);

/* Adds the columns that a star stands for. */
void ori_expand_star(const name_scope *names, const item_syntax *star, relation *to);

/* Gives the last column a number after its name, if another has that name. */
void ori_make_name_unique(planner *p, relation *named);
void ori_rename_columns(planner *p, relation *named, const name_part *names);

/* ---- catalog.c and settings.c ---- */

void ori_plan_definition(planner *p, const statement_syntax *statement);
void ori_plan_setting(planner *p, const statement_syntax *statement);

/* Refuses a name that nothing has. */
catalog_entry *ori_look_up(planner *p, const name_part *name);
relation ori_plan_named(planner *p, const from_syntax *from);

/* ---- likeness.c ---- */

/* The table's whole definition. */
const statement_syntax *ori_apply_likeness(planner *p, const statement_syntax *table);
const option_syntax *ori_join_options(planner *p, const option_syntax *first,
                                      const option_syntax *later);

/* ---- scans.c ---- */

stored_table ori_stored_table(planner *p, const statement_syntax *table,
                              const option_syntax *hinted_options);
relation ori_plan_scan(planner *p, const statement_syntax *table,
                       const option_syntax *hinted_options);

/* ---- queries.c and from.c ---- */

relation ori_plan_query(planner *p, const query_syntax *query);
relation ori_plan_items(const name_scope *names, const item_syntax *items);
plan_node *ori_add_filter(planner *p, plan_node *input, const expression *condition);

/* A join that it gives is still open. */
relation ori_plan_from(planner *p, const from_syntax *from);

/* Repeats each row for the elements of an ARRAY or MAP. `parts` gets the element, or its key and
 * value, and then its position. */
plan_node *ori_add_unnest(planner *p, plan_node *input, const expression *collection,
                          const expression *parts[3]);

/* ---- windows.c ---- */

relation ori_plan_windows(planner *p, const from_syntax *call);

/* Reads the sizes of windows from `intervals`, in the order of the function's parameters. */
windowing *ori_read_windowing(planner *p, window_form form, const expression *const *intervals,
                              size_t count, place where);
bool ori_same_windows(const windowing *a, const windowing *b);

/* Places the rows of a node by a time attribute, and notes whether the windows are local. */
void ori_place_by_time(planner *p, plan_node *node, windowing *windows, const expression *time);

/* Makes the slots of a node's bounds, by their bound_role. */
void ori_add_bounds(planner *p, plan_node *node, const windowing *windows,
                    const expression *bounds[WINDOW_TIME + 1]);

/* Looks for the start and end of one window among keys. */
bool ori_find_bounds(const planner *p, const expression_list *keys, size_t *start, size_t *end);

placement ori_attached_placement(planner *p, const expression *start, const expression *end);

/*
 * For a node that groups by the bounds of a table function: if nothing between the two, nor any of
 * `reads`, needs those bounds, has the node cut the windows itself, which spares a copy of each row
 * for each window. Returns whether it did.
 */
bool ori_absorb_windows(planner *p, plan_node *node, const expression *end,
                        const expression_list *reads);

/* ---- grouping.c and its kin ---- */

typedef struct grouping {
    plan_node *node;
    expression_list keys;    /* over the rows that come in */
    expression_list results; /* the slot that stands for each key */
    ORI_ARRAY(uint64_t) sets;
    plan_node *repeats; /* if there are several: a copy of each row for each */
    const expression *set_number;
    const expression *bounds[WINDOW_TIME + 1];
    const windowing *windows;
    const expression *time; /* of a group window */
    size_t start_key;       /* NO_SLOT for a group window */
    size_t end_key;
} grouping;

void ori_start_grouping(const name_scope *names, const group_syntax *groups, grouping *out);

/* For SELECT DISTINCT. */
void ori_start_grouping_by(planner *p, const relation *selected, place where, grouping *out);

/* Turns an expression over rows and aggregates into one over the groups. */
const expression *ori_grouped(planner *p, const grouping *group, const expression *value);
void ori_finish_grouping(planner *p, grouping *group);

/* Has no value where rows go by arrival alone. */
sort_key ori_slice_order(planner *p, plan_node *aggregate);

/* For TUMBLE_START and its relatives; GROUPING; and aggregates. Each gives NULL for other calls. */
const expression *ori_plan_group_window_call(const name_scope *names, const syntax *call);
const expression *ori_plan_grouping_call(const name_scope *names, const syntax *call);
const expression *ori_plan_aggregate(const name_scope *names, const syntax *call);

/* ---- ranks.c ---- */

/* ROW_NUMBER or LAG. */
typedef struct rank_call {
    plan_node *node;
    expression_list partition;
    struct rank_call *next;
} rank_call;

const expression *ori_plan_over(const name_scope *names, const syntax *call);

/* Puts the ranks of a SELECT after its other nodes. `group` is optional. */
plan_node *ori_finish_ranks(planner *p, rank_call *ranks, plan_node *input, const grouping *group);

/* Puts rows in the order of a time attribute, by windows of one millisecond, so it drops late ones.
 */
plan_node *ori_add_sorter(planner *p, plan_node *input, const expression *time);
plan_node *ori_plan_order(planner *p, const relation *selected, const item_syntax *order);

/* If the condition bounds a rank that ends in `input`, gives a copy that keeps no more rows. */
plan_node *ori_bound_rank(planner *p, plan_node *input, const expression *condition);

/* ---- lag.c ---- */

const expression *ori_start_lag(const name_scope *names, const syntax *call, plan_node *node);
void ori_finish_lag(planner *p, plan_node *node, const expression_list *partition);

/* ---- joins.c and join_conditions.c ---- */

relation ori_plan_join(planner *p, const from_syntax *join);

/* Whether the condition is one that ori_plan_semi_join takes. */
bool ori_tests_subquery(const syntax *condition);
relation ori_plan_semi_join(planner *p, const relation *left, const syntax *condition);

void ori_add_join_condition(planner *p, plan_node *node, const expression *condition);

/* False, with nothing done, unless the node is an inner join that is open. */
bool ori_add_to_join(planner *p, plan_node *node, const expression *condition);

/* Does nothing to a node that is no open join. */
void ori_close_join(planner *p, plan_node *node);

#endif
