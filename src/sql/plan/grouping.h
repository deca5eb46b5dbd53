/* What the files that plan GROUP BY share. */
#ifndef ORIEL_SQL_PLAN_GROUPING_H
#define ORIEL_SQL_PLAN_GROUPING_H

#include "sql/plan/planner.h"

enum {
    MOST_KEYS_IN_SETS = 64
};

static inline uint64_t bit_of(size_t key)
{
    return key < MOST_KEYS_IN_SETS ? UINT64_C(1) << key : 0;
}

/* ---- grouping_sets.c ---- */

/* Fills in the keys, the sets and any group window. */
void ori_read_groups(const name_scope *names, const group_syntax *groups, grouping *out);

/* The number of keys if it is none of them. */
size_t ori_find_key(planner *p, const grouping *group, const expression *value);

/* Gives its bit. */
uint64_t ori_add_key(planner *p, grouping *group, const expression *value);

/* Makes the value a key of the node, and gives the slot of that. */
const expression *ori_add_key_slot(planner *p, grouping *group, const expression *value);

/* For several sets. The second gives a key, or NULL in the copies whose sets lack it. */
void ori_add_repeats(planner *p, grouping *group, place where);
const expression *ori_in_its_sets(planner *p, const grouping *group, size_t key);

/* ---- group_windows.c ---- */

/* False if the call, which may be NULL, is of no group window. */
bool ori_take_group_window(const name_scope *names, grouping *group, const syntax *call);

#endif
