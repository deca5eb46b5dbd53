/* Joins as they are written: JOIN with ON or USING, and IN or EXISTS with a subquery. */
#include <string.h>

#include "sql/plan/planner.h"

/* Gives each column of a side a slot of the join, so that a table can be joined with itself. */
static void add_side(planner *p, plan_node *node, const relation *side, relation *joined)
{
    const bool is_right = node->inputs.count == 1;
    append(p, &node->inputs, side->node);
    for (size_t i = 0; i < side->columns.count; i++) {
        named_column column = side->columns.items[i];
        const expression *origin = column.value;
        const slot_info info = {origin->type, node, .is_of_right_side = is_right, .origin = origin};
        column.value = ori_new_slot(p, info, origin->where);
        append(p, &node->join.sides[is_right].columns,
               ((slot_value){column.value->column, origin}));
        ori_add_column(p, joined, column);
    }
}

static plan_node *open_join(planner *p, join_kind kind, place where)
{
    plan_node *node = ori_new_node(p, NODE_JOIN, NULL, where);
    if (node != NULL) {
        node->join.kind = kind;
        node->join.is_open = true;
    }
    return node;
}

/* ---- JOIN ---- */

static void check_table_names(planner *p, const relation *left, const relation *right, place where)
{
    const char *name = right->columns.count == 0 ? NULL : right->columns.items[0].table;
    for (size_t i = 0; name != NULL && i < left->columns.count; i++) {
        const char *other = left->columns.items[i].table;
        if (other != NULL && strcmp(other, name) == 0) {
            reject(p, where, "two tables here are named %s; give one an alias",
                   ori_quote_string(name).text);
        }
    }
}

static void hide(relation *side, const char *name)
{
    for (size_t i = 0; i < side->columns.count; i++) {
        side->columns.items[i].needs_qualifier |= strcmp(side->columns.items[i].name, name) == 0;
    }
}

/* Each pair becomes one column, which comes first. */
static void merge_columns(planner *p, plan_node *node, const name_part *name, relation sides[2],
                          relation *joined)
{
    for (; name != NULL && !failed(p); name = name->next) {
        const name_part alone = {name->text, name->where, NULL};
        const expression *left = ori_plan_column(&(name_scope){p, .from = &sides[0]}, &alone);
        const expression *right = ori_plan_column(&(name_scope){p, .from = &sides[1]}, &alone);
        ori_add_join_condition(p, node, CALL(p, name->where, "=", left, right));
        const expression *merged = node->join.kind == JOIN_FULL
                                       ? CALL(p, name->where, "coalesce", left, right)
                                   : node->join.kind == JOIN_RIGHT ? right
                                                                   : left;
        ori_add_column(p, joined, (named_column){name->text, .value = merged});
        hide(&sides[0], name->text);
        hide(&sides[1], name->text);
    }
}

relation ori_plan_join(planner *p, const from_syntax *join)
{
    const relation left = ori_plan_from(p, join->left);
    const relation right = ori_plan_from(p, join->right);
    check_table_names(p, &left, &right, join->right->where);
    relation joined = {.node = open_join(p, join->join, join->where)};
    if (joined.node == NULL) {
        return joined;
    }
    relation sides[2] = {{0}};
    add_side(p, joined.node, &left, &sides[0]);
    add_side(p, joined.node, &right, &sides[1]);
    merge_columns(p, joined.node, join->using_columns, sides, &joined);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].columns.count; i++) {
            ori_add_column(p, &joined, sides[side].columns.items[i]);
        }
    }
    if (join->value != NULL) {
        const name_scope names = {p, &joined, .clause = "ON"};
        ori_add_join_condition(p, joined.node,
                               ori_plan_expression(&names, join->value, ORIEL_BOOLEAN));
    }
    return failed(p) ? (relation){0} : joined;
}

/* ---- IN and EXISTS ---- */

static const syntax *without_negations(const syntax *condition, bool *is_negated)
{
    *is_negated = false;
    while (condition->kind == SYNTAX_CALL && strcasecmp(condition->name, "not") == 0) {
        *is_negated = !*is_negated;
        condition = condition->operands;
    }
    return condition;
}

bool ori_tests_subquery(const syntax *condition)
{
    bool is_negated;
    const syntax_kind kind = without_negations(condition, &is_negated)->kind;
    return kind == SYNTAX_EXISTS || kind == SYNTAX_IN_SUBQUERY;
}

/* Only such a query can refer to the one around it. */
static bool only_chooses_rows(const query_syntax *query)
{
    return query->kind == QUERY_SELECT && query->with == NULL && query->groups == NULL &&
           query->having == NULL && query->qualify == NULL && query->order == NULL &&
           query->limit_place.source == NULL;
}

/* NOT IN is true only if each comparison is false, so one that is NULL counts as a match. */
static void match_subject(const name_scope *outer, plan_node *node, const syntax *subject,
                          const relation *selected)
{
    planner *p = outer->p;
    const size_t count = ori_is_list(subject) ? subject->operand_count : 1;
    if (count != selected->columns.count) {
        reject(p, subject->where, "IN compares %zu values here with %zu columns of its subquery",
               count, selected->columns.count);
    }
    const syntax *one = ori_is_list(subject) ? subject->operands : subject;
    for (size_t i = 0; i < count && !failed(p); i++, one = one->next) {
        const expression *value = ori_plan_expression(outer, one, TYPE_ANY);
        const expression *match = CALL(p, one->where, "=", value, selected->columns.items[i].value);
        const expression *origin = ori_slot_of(p, value).origin;
        const bool is_bound = origin != NULL && ori_slot_of(p, origin).bound != NO_BOUND;
        if (node->join.kind == JOIN_ANTI && !is_bound) {
            match = CALL(p, one->where, "not", CALL(p, one->where, "is false", match));
        }
        ori_add_join_condition(p, node, match);
    }
}

relation ori_plan_semi_join(planner *p, const relation *left, const syntax *condition)
{
    bool is_negated;
    const syntax *test = without_negations(condition, &is_negated);
    const query_syntax *query = test->query;
    const bool is_correlated = only_chooses_rows(query);
    const relation right = is_correlated ? ori_plan_from(p, query->from) : ori_plan_query(p, query);
    ori_close_join(p, right.node);
    relation outer = {.node = open_join(p, is_negated ? JOIN_ANTI : JOIN_SEMI, condition->where)};
    if (outer.node == NULL) {
        return outer;
    }
    relation inner = {0};
    add_side(p, outer.node, left, &outer);
    add_side(p, outer.node, &right, &inner);
    const name_scope names = {p, &inner, &outer, .clause = "a subquery of IN or EXISTS"};
    if (is_correlated && query->condition != NULL) {
        ori_add_join_condition(p, outer.node,
                               ori_plan_expression(&names, query->condition, ORIEL_BOOLEAN));
    }
    const relation selected = is_correlated ? ori_plan_items(&names, query->items) : inner;
    if (test->kind == SYNTAX_IN_SUBQUERY) {
        match_subject(&(name_scope){p, &outer, .clause = "WHERE"}, outer.node, test->operands,
                      &selected);
    }
    ori_close_join(p, outer.node);
    return failed(p) ? (relation){0} : outer;
}
