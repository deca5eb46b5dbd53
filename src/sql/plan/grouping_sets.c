/* The keys of GROUP BY, and its grouping sets. A set is a bit for each key. */
#include <string.h>

#include "sql/plan/grouping.h"

enum {
    MOST_SETS = 4096
};

typedef ORI_ARRAY(uint64_t) set_list;

static bool is_written_alike(const expression *a, const expression *b)
{
    return a->column_name == NULL || b->column_name == NULL
               ? a->column_name == b->column_name
               : strcmp(a->column_name, b->column_name) == 0;
}

static size_t find_key(planner *p, const grouping *group, const expression *value, bool minds_names)
{
    size_t key = 0;
    while (key < group->keys.count &&
           !(ori_expression_equal(group->keys.items[key], value) &&
             (!minds_names || is_written_alike(group->keys.items[key], value)))) {
        key++;
    }
    ori_charge(p, key, value->where);
    return key;
}

/* Two columns of a view may be one expression, and yet one be NULL in a set where the other is not.
 */
size_t ori_find_key(planner *p, const grouping *group, const expression *value)
{
    const size_t key = find_key(p, group, value, true);
    return key < group->keys.count || group->sets.count > 1 ? key
                                                            : find_key(p, group, value, false);
}

uint64_t ori_add_key(planner *p, grouping *group, const expression *value)
{
    const size_t key = find_key(p, group, value, true);
    if (key == group->keys.count) {
        append(p, &group->keys, value);
    }
    return bit_of(key);
}

/* Gives the set of a value, or of a list of them. */
static uint64_t add_keys(const name_scope *names, grouping *group, const syntax *value)
{
    if (value != NULL && !ori_is_list(value)) {
        return ori_add_key(names->p, group, ori_plan_expression(names, value, TYPE_ANY));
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

void ori_read_groups(const name_scope *names, const group_syntax *groups, grouping *out)
{
    planner *p = names->p;
    set_list sets = {0};
    append(p, &sets, 0);
    for (const group_syntax *written = groups; written != NULL; written = written->next) {
        if (!ori_take_group_window(names, out, written->value)) {
            const set_list own = sets_of(names, out, written);
            sets = cross(p, &sets, &own, written->where);
        }
    }
    for (size_t i = 0; i < sets.count; i++) {
        append(p, &out->sets, sets.items[i]);
    }
}

static oriel_status by_set_row(const row_call *call, oriel_value *result)
{
    *result = call->node->values[call->arguments[0].integer - 1];
    return ORIEL_OK;
}

/* One of `values`, which has one for each grouping set. They are numbered from 1. */
static const expression *by_set(planner *p, const grouping *group, const expression *set_number,
                                oriel_type kind, const oriel_value *values)
{
    static const function lookup = {.name = "by set", .row = by_set_row};
    const expression *call = ori_make_own_call(p, &lookup, ori_plain_type(kind), set_number, NULL);
    if (!failed(p)) {
        ((expression *)call)->values = values;
        ((expression *)call)->value_count = group->sets.count;
    }
    return call;
}

const expression *ori_add_key_slot(planner *p, grouping *group, const expression *value)
{
    const expression *slot =
        ori_new_slot(p, (slot_info){value->type, .maker = group->node}, value->where);
    append(p, &group->node->keys, ((slot_value){slot->column, value}));
    return slot;
}

/* Each row is repeated for each set, with NULL for the keys that the set lacks. */
const expression *ori_in_its_sets(planner *p, const grouping *group, size_t key)
{
    const expression *value = group->keys.items[key];
    oriel_value *has_key = ori_plan_alloc(p, group->sets.count * sizeof *has_key);
    bool is_in_all = true;
    for (size_t i = 0; has_key != NULL && i < group->sets.count; i++) {
        has_key[i] = oriel_int64_value((group->sets.items[i] & bit_of(key)) != 0);
        is_in_all &= has_key[i].integer != 0;
    }
    if (is_in_all) {
        return value;
    }
    const expression *set_number = group->node->keys.items[0].value;
    return CALL(p, value->where, "if", by_set(p, group, set_number, ORIEL_BOOLEAN, has_key), value,
                ori_make_null(p, value->type, value->where));
}

void ori_add_repeats(planner *p, grouping *group, place where)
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
        group->set_number = ori_add_key_slot(p, group, parts[1]);
    }
}

/* A bit for each argument, which is 1 where the set lacks that key. */
const expression *ori_plan_grouping_call(const name_scope *names, const syntax *call)
{
    if (strcasecmp(call->name, "GROUPING") != 0 && strcasecmp(call->name, "GROUPING_ID") != 0) {
        return NULL;
    }
    planner *p = names->p;
    const grouping *group = names->group;
    if (group == NULL || call->operand_count == 0 || call->operand_count >= MOST_KEYS_IN_SETS) {
        reject(p, call->where, "GROUPING takes keys of the GROUP BY of its own query");
    }
    oriel_value *numbers =
        group == NULL ? NULL : ori_plan_alloc(p, group->sets.count * sizeof *numbers);
    const name_scope rows = {p, names->from, .clause = "GROUPING"};
    for (const syntax *one = call->operands; numbers != NULL && one != NULL; one = one->next) {
        const size_t key = ori_find_key(p, group, ori_plan_expression(&rows, one, TYPE_ANY));
        if (key == group->keys.count) {
            reject(p, one->where, "GROUPING takes keys, and this is not in GROUP BY");
        }
        for (size_t i = 0; i < group->sets.count; i++) {
            const bool is_absent = (group->sets.items[i] & bit_of(key)) != bit_of(key);
            numbers[i] = oriel_int64_value(2 * numbers[i].integer + is_absent);
        }
    }
    return numbers == NULL || group->set_number == NULL
               ? ori_make_integer(p, ORIEL_INT64, 0, call->where)
               : by_set(p, group, group->set_number, ORIEL_INT64, numbers);
}
