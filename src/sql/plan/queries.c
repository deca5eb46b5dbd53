/* SELECT, UNION ALL, VALUES and WITH. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "io/number.h"
#include "sql/plan/planner.h"
#include "sql/syntax/parser.h"

plan_node *ori_add_filter(planner *p, plan_node *input, const expression *condition)
{
    plan_node *node =
        ori_new_node(p, NODE_FILTER, ori_bound_rank(p, input, condition), condition->where);
    if (node != NULL) {
        node->value = condition;
    }
    return node;
}

static const char *unnamed_column(planner *p, size_t position)
{
    const size_t size = sizeof "EXPR$" + NUMBER_TEXT_SIZE;
    char *name = ori_plan_alloc(p, size);
    if (name != NULL) {
        (void)snprintf(name, size, "EXPR$%zu", position);
    }
    return name;
}

/* ---- SELECT ---- */

typedef ORI_ARRAY(const syntax *) syntax_list;

static void sort_conditions(const name_scope *names, const syntax *condition,
                            expression_list *plain, syntax_list *subqueries)
{
    planner *p = names->p;
    if (condition->kind == SYNTAX_CALL && strcasecmp(condition->name, "and") == 0) {
        for (const syntax *part = condition->operands; part != NULL; part = part->next) {
            sort_conditions(names, part, plain, subqueries);
        }
    } else if (ori_tests_subquery(condition)) {
        append(p, subqueries, condition);
    } else {
        const expression *value = ori_plan_expression(names, condition, ORIEL_BOOLEAN);
        if (!ori_add_to_join(p, names->from->node, value)) {
            append(p, plain, value);
        }
    }
}

static relation plan_rows(planner *p, const query_syntax *query)
{
    relation rows = ori_plan_from(p, query->from);
    expression_list plain = {0};
    syntax_list subqueries = {0};
    if (query->condition != NULL) {
        const name_scope names = {p, &rows, .clause = "WHERE", .query = query};
        sort_conditions(&names, query->condition, &plain, &subqueries);
    }
    ori_close_join(p, rows.node);
    if (plain.count > 0) {
        rows.node = ori_add_filter(p, rows.node, ori_make_conjunction(p, &plain));
    }
    if (plain.count > 0 && rows.node != NULL) {
        rows.node->where = query->condition->where;
    }
    for (size_t i = 0; i < subqueries.count && !failed(p); i++) {
        rows = ori_plan_semi_join(p, &rows, subqueries.items[i]);
    }
    return rows;
}

relation ori_plan_items(const name_scope *names, const item_syntax *items)
{
    planner *p = names->p;
    relation selected = {0};
    for (const item_syntax *item = items; item != NULL && !failed(p); item = item->next) {
        if (item->value == NULL) {
            ori_expand_star(names, item, &selected);
            continue;
        }
        const char *name = item->alias != NULL ? item->alias->text
                           : item->value->kind == SYNTAX_NAME
                               ? item->value->name
                               : unnamed_column(p, selected.columns.count);
        const expression *value = ori_plan_expression(names, item->value, TYPE_ANY);
        ori_add_column(p, &selected, (named_column){name, .value = value});
    }
    return selected;
}

static void group_columns(planner *p, const grouping *group, relation *selected)
{
    for (size_t i = 0; i < selected->columns.count; i++) {
        named_column *column = &selected->columns.items[i];
        column->value = ori_grouped(p, group, column->value);
    }
}

static void keep_distinct_rows(planner *p, relation *selected, place where)
{
    grouping group;
    ori_start_grouping_by(p, selected, where, &group);
    group_columns(p, &group, selected);
    ori_finish_grouping(p, &group);
    selected->node = group.node;
}

static relation plan_select(planner *p, const query_syntax *query)
{
    const relation rows = plan_rows(p, query);
    name_scope names = {p, &rows, .clause = "GROUP BY", .query = query};
    grouping group;
    if (query->groups != NULL) {
        ori_start_grouping(&names, query->groups, &group);
        names.group = &group;
    } else if (query->having != NULL) {
        reject(p, query->having->where, "HAVING needs GROUP BY; WHERE chooses among rows");
    }
    names.is_selected = true;
    names.clause = "HAVING";
    const expression *having =
        query->having == NULL ? NULL : ori_plan_expression(&names, query->having, ORIEL_BOOLEAN);
    rank_call *ranks = NULL;
    names.ranks = &ranks;
    relation selected = ori_plan_items(&names, query->items);
    names.outer = &selected;
    const expression *qualify =
        query->qualify == NULL ? NULL : ori_plan_expression(&names, query->qualify, ORIEL_BOOLEAN);

    selected.node = rows.node;
    if (names.group != NULL) {
        group_columns(p, &group, &selected);
        qualify = qualify == NULL ? NULL : ori_grouped(p, &group, qualify);
        ori_finish_grouping(p, &group);
        selected.node = having == NULL
                            ? group.node
                            : ori_add_filter(p, group.node, ori_grouped(p, &group, having));
    }
    selected.node = ori_finish_ranks(p, ranks, selected.node, names.group);
    selected.node = qualify == NULL ? selected.node : ori_add_filter(p, selected.node, qualify);
    ori_fix_volatile_columns(p, &selected);
    if (query->is_distinct) {
        keep_distinct_rows(p, &selected, query->where);
    }
    return selected;
}

/* ---- UNION ALL ---- */

/* A column keeps the roles that it has in every branch. */
static slot_info unite(planner *p, const relation *branches, size_t count, size_t column,
                       place where)
{
    const expression *first = branches[0].columns.items[column].value;
    slot_info all = ori_slot_of(p, first);
    all.type = first->type;
    for (size_t i = 1; i < count && !failed(p); i++) {
        const expression *value = branches[i].columns.items[column].value;
        const slot_info one = ori_slot_of(p, value);
        p->status = ori_common_type(p->store, &all.type, value->type,
                                    value->where.source != NULL ? value->where : where, p->err);
        all.time =
            one.time == all.time && value->type.kind == first->type.kind ? all.time : NO_TIME;
        all.bound = one.bound == all.bound && ori_same_windows(one.windows, all.windows) ? all.bound
                                                                                         : NO_BOUND;
        all.is_punctual &= one.is_punctual;
    }
    return all;
}

static relation plan_union(planner *p, const query_syntax *query)
{
    ORI_ARRAY(relation) branches = {0};
    for (const query_syntax *branch = query->branches; branch && !failed(p);
         branch = branch->next) {
        const relation rows = ori_plan_query(p, branch);
        if (branches.count > 0 && rows.columns.count != branches.items[0].columns.count) {
            reject(p, branch->where, "this has %zu columns, and the first query of the UNION %zu",
                   rows.columns.count, branches.items[0].columns.count);
        }
        append(p, &branches, rows);
    }
    if (failed(p) || branches.count < 2) {
        return branches.count == 1 ? branches.items[0] : (relation){0};
    }
    relation all = {.node = ori_new_node(p, NODE_UNION, NULL, query->where)};
    for (size_t i = 0; !failed(p) && i < branches.items[0].columns.count; i++) {
        slot_info info = unite(p, branches.items, branches.count, i, query->where);
        info.maker = all.node;
        const expression *value = ori_new_slot(p, info, query->where);
        ori_add_column(p, &all,
                       (named_column){branches.items[0].columns.items[i].name, .value = value});
    }
    for (size_t k = 0; !failed(p) && k < branches.count; k++) {
        append(p, &all.node->inputs, branches.items[k].node);
        all.node->slot_count = all.columns.count;
        for (size_t i = 0; i < all.columns.count; i++) {
            const expression *united = all.columns.items[i].value;
            const expression *value =
                ori_make_cast(p, branches.items[k].columns.items[i].value, united->type);
            append(p, &all.node->branches, ((slot_value){united->column, value}));
        }
    }
    return all;
}

/* ---- VALUES ---- */

/* The rows are the elements of an array. */
static relation plan_values(planner *p, const query_syntax *query)
{
    const relation nothing = ori_plan_from(p, NULL);
    const name_scope names = {p, &nothing, .clause = "VALUES"};
    expression_list rows = {0};
    for (const item_syntax *item = query->items; item != NULL; item = item->next) {
        const expression *row = ori_plan_expression(&names, item->value, TYPE_ANY);
        row = row->type.kind == TYPE_ROW ? row : CALL(p, item->where, "row", row);
        if (rows.count > 0 && row->type.part_count != rows.items[0]->type.part_count) {
            reject(p, item->where, "this row has %u values, and the first %u", row->type.part_count,
                   rows.items[0]->type.part_count);
        }
        append(p, &rows, row);
    }
    const expression *array = ori_make_call(p, query->where, "array []", rows.items, rows.count);
    const expression *parts[3];
    relation values = {
        .node = ori_add_unnest(p, nothing.node, ori_checked_size(p, array, query->where), parts)};
    for (size_t i = 0; values.node != NULL && i < parts[0]->type.part_count; i++) {
        const expression *field = ori_make_field(p, parts[0], i, query->where);
        ori_add_column(p, &values, (named_column){unnamed_column(p, i), .value = field});
    }
    return values;
}

/* ---- Any query ---- */

static void add_named_queries(planner *p, const named_query *named)
{
    for (; named != NULL; named = named->next) {
        catalog_entry *entry = ori_plan_alloc(p, sizeof *entry);
        if (entry != NULL) {
            *entry = (catalog_entry){named->name, .used_database = p->database,
                                     .query = named->query, named->columns, .next = p->with};
            p->with = entry;
        }
    }
}

relation ori_plan_query(planner *p, const query_syntax *query)
{
    if (p->depth >= SYNTAX_DEPTH_LIMIT) {
        reject(p, query->where, "with its views written out, this is nested more than %d deep",
               SYNTAX_DEPTH_LIMIT);
    } else if (query->limit_place.source != NULL && query != p->limited_query) {
        reject(p, query->limit_place, "oriel supports LIMIT only at the end of a SELECT statement");
    }
    if (failed(p)) {
        return (relation){0};
    }
    catalog_entry *outer = p->with;
    add_named_queries(p, query->with);
    p->depth++;
    relation rows = query->kind == QUERY_SELECT   ? plan_select(p, query)
                    : query->kind == QUERY_VALUES ? plan_values(p, query)
                                                  : plan_union(p, query);
    rows.node = query->order == NULL ? rows.node : ori_plan_order(p, &rows, query->order);
    p->depth--;
    p->with = outer;
    return failed(p) ? (relation){0} : rows;
}
