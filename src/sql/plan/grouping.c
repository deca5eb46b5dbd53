/* Aggregation: the windows among its keys, and expressions over its groups. */
#include "sql/plan/grouping.h"

/* ---- Starting ---- */

static void refuse_updating(planner *p, const grouping *group, place where)
{
    bound_role found = NO_BOUND;
    for (size_t i = 0; i < group->keys.count; i++) {
        const slot_info key = ori_slot_of(p, group->keys.items[i]);
        found = key.bound != NO_BOUND && !key.windows->is_group_window ? key.bound : found;
    }
    reject(p, where, "the result would update without end, since no window closes these groups; %s",
           found == WINDOW_START ? "add window_end"
           : found == WINDOW_END ? "add window_start"
                                 : "group by window_start and window_end, both unchanged, from "
                                   "TUMBLE, HOP, CUMULATE or SESSION");
}

static void take_bounds_from_keys(planner *p, grouping *group, place where)
{
    if (!ori_find_bounds(p, &group->keys, &group->start_key, &group->end_key)) {
        refuse_updating(p, group, where);
        return;
    }
    const expression *end = group->keys.items[group->end_key];
    group->node->at = ori_attached_placement(p, group->keys.items[group->start_key], end);
    group->windows = group->node->at.windows;
    const uint64_t both = bit_of(group->start_key) | bit_of(group->end_key);
    for (size_t i = 0; i < group->sets.count; i++) {
        if ((group->sets.items[i] & both) != both) {
            reject(p, where,
                   "a grouping set without window_start and window_end would update "
                   "without end; put those two before ROLLUP, CUBE or GROUPING SETS");
        }
    }
    if (group->windows->form == FORM_HOP &&
        group->windows->size_ms % group->windows->step_ms != 0) {
        reject(p, ori_slot_of(p, end).maker->where,
               "to be aggregated, HOP needs a size that is a multiple of the slide, which comes "
               "first");
    }
}

static void add_results(planner *p, grouping *group, place where)
{
    if (group->windows == NULL) {
        take_bounds_from_keys(p, group, where);
    }
    if (failed(p) || group->windows == NULL) {
        return;
    }
    ori_add_bounds(p, group->node, group->windows, group->bounds);
    if (group->sets.count > 1) {
        ori_add_repeats(p, group, where);
    }
    const plan_node *maker =
        group->end_key == NO_SLOT ? NULL : ori_slot_of(p, group->keys.items[group->end_key]).maker;
    for (size_t i = 0; i < group->keys.count && !failed(p); i++) {
        const slot_info key = ori_slot_of(p, group->keys.items[i]);
        const bool is_bound = key.bound != NO_BOUND && key.maker == maker &&
                              ori_same_windows(key.windows, group->windows);
        const expression *result =
            is_bound ? group->bounds[key.bound]
                     : ori_add_key_slot(p, group,
                                        group->sets.count > 1 ? ori_in_its_sets(p, group, i)
                                                              : group->keys.items[i]);
        append(p, &group->results, result);
    }
}

static bool start(planner *p, plan_node *input, place where, grouping *out)
{
    *out = (grouping){ori_new_node(p, NODE_AGGREGATE, input, where), .start_key = NO_SLOT,
                      .end_key = NO_SLOT};
    return out->node != NULL;
}

void ori_start_grouping(const name_scope *names, const group_syntax *groups, grouping *out)
{
    planner *p = names->p;
    if (!start(p, names->from->node, groups->where, out)) {
        return;
    }
    ori_read_groups(names, groups, out);
    add_results(p, out, groups->where);
}

void ori_start_grouping_by(planner *p, const relation *selected, place where, grouping *out)
{
    if (start(p, selected->node, where, out)) {
        for (size_t i = 0; i < selected->columns.count; i++) {
            (void)ori_add_key(p, out, selected->columns.items[i].value);
        }
        add_results(p, out, where);
    }
}

/* ---- Expressions over the groups ---- */

typedef struct regrouping {
    planner *p;
    const grouping *group;
    const expression *named; /* the outermost column that the part is inside, if any */
} regrouping;

static const expression *replace_key(void *user, const expression *part)
{
    const regrouping *task = user;
    planner *p = task->p;
    const grouping *group = task->group;
    if (part->kind == EXPRESSION_CONSTANT && part->column_name == NULL) {
        return part;
    }
    const size_t key = ori_find_key(p, group, part);
    if (key < group->results.count) {
        expression *result = ori_expression_copy(p->store, group->results.items[key]);
        if (result != NULL) {
            result->where = part->where;
        }
        return ori_made(p, ORIEL_OK, &(const expression *){result});
    }
    /* A rank or lag of this very SELECT has no input yet. */
    const plan_node *maker = ori_slot_of(p, part).maker;
    if (part->kind == EXPRESSION_COLUMN && maker != NULL && maker != group->node &&
        (maker->kind < NODE_RANK || maker->inputs.count > 0)) {
        const expression *named = task->named != NULL ? task->named : part;
        reject(p, named->where,
               "%s is not in GROUP BY; add it there, or put it inside an aggregate",
               ori_quote(named->where.text).text);
    }
    if (part->column_name == NULL || task->named != NULL) {
        return NULL;
    }
    /* A message is about the name that this query has used, and not those of its views. */
    return ori_make_rewritten(p, part, replace_key, &(regrouping){p, group, part});
}

const expression *ori_grouped(planner *p, const grouping *group, const expression *value)
{
    return ori_make_rewritten(p, value, replace_key, &(regrouping){p, group, NULL});
}

/* ---- Finishing ---- */

/* Flink knows sessions for windows only under their own keys. */
static void check_keys_of_sessions(planner *p, const grouping *group, const plan_node *sessions)
{
    uint64_t found = 0;
    bool has_all = true;
    for (size_t i = 0; i < sessions->keys.count; i++) {
        const size_t key = ori_find_key(p, group, sessions->keys.items[i].value);
        has_all &= key < group->keys.count;
        found |= bit_of(key);
    }
    if (!has_all || (size_t)__builtin_popcountll(found) != group->node->keys.count) {
        reject(p, group->node->where,
               "in Flink this result would update; beside the bounds, GROUP BY must have just the "
               "columns of SESSION(TABLE ... PARTITION BY ...)");
    }
}

static void absorb_windows(planner *p, const grouping *group)
{
    plan_node *node = group->node;
    expression_list reads = {0};
    for (size_t i = 0; i < node->keys.count; i++) {
        append(p, &reads, node->keys.items[i].value);
    }
    for (size_t k = 0; k < node->folds.count; k++) {
        const expression *const used[] = {node->folds.items[k].argument,
                                          node->folds.items[k].presence};
        for (size_t i = 0; i < ORI_COUNT(used) && used[i] != NULL; i++) {
            append(p, &reads, used[i]);
        }
    }
    const expression *end = group->keys.items[group->end_key];
    const plan_node *maker = ori_slot_of(p, end).maker;
    if (maker != NULL && maker->kind == NODE_WINDOWS && group->windows->form == FORM_SESSION) {
        check_keys_of_sessions(p, group, maker);
    }
    (void)ori_absorb_windows(p, node, end, &reads);
}

void ori_finish_grouping(planner *p, grouping *group)
{
    plan_node *node = group->node;
    if (!failed(p) && group->end_key != NO_SLOT) {
        absorb_windows(p, group);
    }
    for (size_t i = 0; !failed(p) && i < node->folds.count; i++) {
        fold *one = &node->folds.items[i];
        if (one->kind == FOLD_ARRAY) {
            one->order = ori_slice_order(p, node);
        } else if ((one->code == ORIEL_FIRST_VALUE || one->code == ORIEL_LAST_VALUE) &&
                   node->at.attached_start == NULL && group->windows->form != FORM_TUMBLE) {
            reject(p, one->where,
                   "Flink cannot merge this aggregate, as %s needs; ROW_NUMBER finds a window's "
                   "first or last row",
                   ori_form_name(group->windows->form));
        }
    }
    if (!failed(p) && group->repeats != NULL) {
        group->repeats->inputs.items[0] = node->inputs.items[0];
        node->inputs.items[0] = group->repeats;
    }
}
