/* GROUP BY: its keys, the windows among them, and expressions over the groups. */
#include <string.h>
#include <strings.h>

#include "sql/plan/planner.h"

enum {
    MOST_SETS = 4096,
    MOST_KEYS_IN_SETS = 64,
};

/* ---- Keys and grouping sets. A set is a bit for each key. ---- */

typedef ORI_ARRAY(uint64_t) set_list;

static uint64_t bit_of(size_t key)
{
    return key < MOST_KEYS_IN_SETS ? UINT64_C(1) << key : 0;
}

static size_t find_key(planner *p, const grouping *group, const expression *value)
{
    size_t key = 0;
    while (key < group->keys.count && !ori_expression_equal(group->keys.items[key], value)) {
        key++;
    }
    ori_charge(p, key, value->where);
    return key;
}

static uint64_t add_key(planner *p, grouping *group, const expression *value)
{
    const size_t key = find_key(p, group, value);
    if (key == group->keys.count) {
        append(p, &group->keys, value);
    }
    return bit_of(key);
}

/* Gives the set of a value, or of a list of them. */
static uint64_t add_keys(const name_scope *names, grouping *group, const syntax *value)
{
    if (value != NULL && !ori_is_list(value)) {
        return add_key(names->p, group, ori_plan_expression(names, value, TYPE_ANY));
    }
    uint64_t set = 0;
    for (const syntax *one = value == NULL ? NULL : value->operands; one != NULL; one = one->next) {
        set |= add_keys(names, group, one);
    }
    return set;
}

/* Every union of a set from each. */
static set_list cross(planner *p, const set_list *a, const set_list *b, place where)
{
    set_list all = {0};
    if (a->count * b->count > MOST_SETS) {
        reject(p, where, "there are more than %d grouping sets, the limit", MOST_SETS);
    }
    for (size_t i = 0; !failed(p) && i < a->count * b->count; i++) {
        append(p, &all, a->items[i / b->count] | b->items[i % b->count]);
    }
    return all;
}

static set_list sets_of(const name_scope *names, grouping *group, const group_syntax *written)
{
    planner *p = names->p;
    set_list sets = {0};
    if (written->kind != GROUP_SETS) {
        const uint64_t first = add_keys(names, group, written->value);
        append(p, &sets, first);
    }
    for (const group_syntax *member = written->members; member && !failed(p);
         member = member->next) {
        set_list own = sets_of(names, group, member);
        if (written->kind == GROUP_CUBE) {
            append(p, &own, 0);
            sets = cross(p, &sets, &own, written->where);
        }
        for (size_t i = 0; written->kind != GROUP_CUBE && i < own.count; i++) {
            const uint64_t before = written->kind == GROUP_ROLLUP ? sets.items[sets.count - 1] : 0;
            append(p, &sets, before | own.items[i]);
        }
        ori_charge(p, sets.count, written->where);
    }
    return sets;
}

/* ---- Group windows ---- */

/* The form whose name starts the call's. *rest is then what follows it. */
static bool is_group_call(const syntax *call, window_form *form, const char **rest)
{
    for (*form = FORM_TUMBLE; call != NULL && call->kind == SYNTAX_CALL && *form <= FORM_SESSION;
         ++*form) {
        const size_t length = strlen(ori_form_name(*form));
        if (strncasecmp(call->name, ori_form_name(*form), length) == 0) {
            *rest = call->name + length;
            return true;
        }
    }
    return false;
}

static windowing *read_group_window(const name_scope *names, const syntax *call, window_form form,
                                    const expression **time)
{
    planner *p = names->p;
    const size_t count = form == FORM_HOP ? 2 : 1;
    if (form == FORM_CUMULATE) {
        reject(p, call->where, "CUMULATE is a table function only, so it goes after FROM");
    } else if (call->operand_count != count + 1) {
        reject(p, call->where,
               "%s takes a time attribute and %s; for an offset, use the table function",
               ori_form_name(form), form == FORM_HOP ? "the slide and size" : "an interval");
    }
    if (failed(p)) {
        return NULL;
    }
    const name_scope rows = {p, names->from, .clause = "a group window"};
    *time = ori_plan_expression(&rows, call->operands, TYPE_ANY);
    const expression *intervals[] = {ori_plan_expression(&rows, call->operands->next, TYPE_ANY),
                                     ori_plan_expression(&rows, call->last_operand, TYPE_ANY)};
    windowing *windows = ori_read_windowing(p, form, intervals, count, call->where);
    if (windows != NULL) {
        windows->is_group_window = true;
        windows->is_local = (*time)->type.kind == TYPE_TIMESTAMP_LTZ;
    }
    return windows;
}

static bool take_group_window(const name_scope *names, grouping *group, const syntax *call)
{
    window_form form;
    const char *rest;
    if (!is_group_call(call, &form, &rest) || *rest != '\0') {
        return false;
    }
    if (group->windows != NULL) {
        reject(names->p, call->where, "a GROUP BY has at most one window");
    }
    windowing *windows = read_group_window(names, call, form, &group->time);
    if (windows != NULL) {
        ori_place_by_time(names->p, group->node, windows, group->time);
        group->windows = windows;
    }
    return true;
}

static const expression *plan_group_bound(const name_scope *names, const syntax *call,
                                          window_form form, bound_role role)
{
    planner *p = names->p;
    const grouping *group = names->group;
    const expression *time = NULL;
    const windowing *windows = read_group_window(names, call, form, &time);
    if (group == NULL || role == NO_BOUND || !ori_same_windows(windows, group->windows) ||
        !ori_expression_equal(time, group->time)) {
        reject(p, call->where,
               role == NO_BOUND ? "%s(...) goes in GROUP BY; select its _START or _END"
                                : "this needs %s in GROUP BY, with the same arguments",
               ori_form_name(form));
    }
    return failed(p) || group == NULL ? ori_make_null(p, (data_type){0}, call->where)
                                      : group->bounds[role];
}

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

/* An integer for each grouping set, chosen by the number of the set. */
static const expression *by_set(planner *p, const expression *set_number, const int64_t *integers,
                                size_t count)
{
    const place where = set_number->where;
    expression_list elements = {0};
    for (size_t i = 0; i < count; i++) {
        const expression *element = ori_make_integer(p, ORIEL_INT64, integers[i], where);
        append(p, &elements, element);
    }
    return CALL(p, where, "item",
                ori_make_call(p, where, "array []", elements.items, elements.count), set_number);
}

static const expression *add_key_slot(planner *p, grouping *group, const expression *value)
{
    const expression *slot =
        ori_new_slot(p, (slot_info){value->type, .maker = group->node}, value->where);
    append(p, &group->node->keys, ((slot_value){slot->column, value}));
    return slot;
}

/* Each row is repeated for each set, with NULL for the keys that the set lacks. */
static const expression *in_its_sets(planner *p, const grouping *group, size_t key)
{
    const expression *value = group->keys.items[key];
    int64_t *has_key = ori_plan_alloc(p, group->sets.count * sizeof *has_key);
    bool is_in_all = true;
    for (size_t i = 0; has_key != NULL && i < group->sets.count; i++) {
        has_key[i] = (group->sets.items[i] & bit_of(key)) != 0;
        is_in_all &= has_key[i] != 0;
    }
    if (is_in_all) {
        return value;
    }
    const place where = value->where;
    const expression *flag =
        by_set(p, group->node->keys.items[0].value, has_key, group->sets.count);
    return CALL(p, where, "if",
                CALL(p, where, "=", flag, ori_make_integer(p, ORIEL_INT64, 1, where)), value,
                ori_make_null(p, value->type, where));
}

static void add_repeats(planner *p, grouping *group, place where)
{
    if (group->keys.count > MOST_KEYS_IN_SETS || group->windows->is_group_window) {
        reject(p, where, "grouping sets need a table function, and at most %d keys",
               MOST_KEYS_IN_SETS);
    }
    expression_list elements = {0};
    for (size_t i = 0; i < group->sets.count; i++) {
        const expression *element = ori_make_integer(p, TYPE_INT, 0, where);
        append(p, &elements, element);
    }
    const expression *parts[3];
    group->repeats =
        ori_add_unnest(p, group->node->inputs.items[0],
                       ori_make_call(p, where, "array []", elements.items, elements.count), parts);
    if (group->repeats != NULL) {
        group->set_number = add_key_slot(p, group, parts[1]);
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
        add_repeats(p, group, where);
    }
    const plan_node *maker =
        group->end_key == NO_SLOT ? NULL : ori_slot_of(p, group->keys.items[group->end_key]).maker;
    for (size_t i = 0; i < group->keys.count && !failed(p); i++) {
        const slot_info key = ori_slot_of(p, group->keys.items[i]);
        const bool is_bound = key.bound != NO_BOUND && key.maker == maker &&
                              ori_same_windows(key.windows, group->windows);
        const expression *result =
            is_bound ? group->bounds[key.bound]
                     : add_key_slot(p, group,
                                    group->sets.count > 1 ? in_its_sets(p, group, i)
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
    set_list sets = {0};
    append(p, &sets, 0);
    for (const group_syntax *written = groups; written != NULL; written = written->next) {
        if (!take_group_window(names, out, written->value)) {
            const set_list own = sets_of(names, out, written);
            sets = cross(p, &sets, &own, written->where);
        }
    }
    for (size_t i = 0; i < sets.count; i++) {
        append(p, &out->sets, sets.items[i]);
    }
    add_results(p, out, groups->where);
}

void ori_start_grouping_by(planner *p, const relation *selected, place where, grouping *out)
{
    if (start(p, selected->node, where, out)) {
        for (size_t i = 0; i < selected->columns.count; i++) {
            (void)add_key(p, out, selected->columns.items[i].value);
        }
        add_results(p, out, where);
    }
}

/* ---- Expressions over the groups ---- */

/* A bit for each argument, which is 1 where the set lacks that key. */
static const expression *plan_grouping_call(const name_scope *names, const syntax *call)
{
    planner *p = names->p;
    const grouping *group = names->group;
    if (group == NULL || call->operand_count == 0 || call->operand_count >= MOST_KEYS_IN_SETS) {
        reject(p, call->where, "GROUPING takes keys of the GROUP BY of its own query");
    }
    int64_t *numbers =
        group == NULL ? NULL : ori_plan_alloc(p, group->sets.count * sizeof *numbers);
    const name_scope rows = {p, names->from, .clause = "GROUPING"};
    for (const syntax *one = call->operands; numbers != NULL && one != NULL; one = one->next) {
        const size_t key = find_key(p, group, ori_plan_expression(&rows, one, TYPE_ANY));
        if (key == group->keys.count) {
            reject(p, one->where, "GROUPING takes keys, and this is not in GROUP BY");
        }
        for (size_t i = 0; i < group->sets.count; i++) {
            numbers[i] = 2 * numbers[i] + ((group->sets.items[i] & bit_of(key)) != bit_of(key));
        }
    }
    return numbers == NULL || group->set_number == NULL
               ? ori_make_integer(p, ORIEL_INT64, 0, call->where)
               : by_set(p, group->set_number, numbers, group->sets.count);
}

const expression *ori_plan_group_function(const name_scope *names, const syntax *call)
{
    static const struct {
        const char *ending;
        bound_role role;
    } endings[] = {{"", NO_BOUND},
                   {"_START", WINDOW_START},
                   {"_END", WINDOW_END},
                   {"_ROWTIME", WINDOW_TIME},
                   {"_PROCTIME", WINDOW_TIME}};
    if (strcasecmp(call->name, "GROUPING") == 0 || strcasecmp(call->name, "GROUPING_ID") == 0) {
        return plan_grouping_call(names, call);
    }
    window_form form;
    const char *rest;
    for (size_t i = 0; is_group_call(call, &form, &rest) && i < ORI_COUNT(endings); i++) {
        if (strcasecmp(rest, endings[i].ending) == 0) {
            return plan_group_bound(names, call, form, endings[i].role);
        }
    }
    return NULL;
}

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
    const size_t key = find_key(p, group, part);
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
        const size_t key = find_key(p, group, sessions->keys.items[i].value);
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
