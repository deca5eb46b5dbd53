/* What follows FROM, and the names that its columns go by. */
#include "sql/plan/planner.h"

plan_node *ori_add_unnest(planner *p, plan_node *input, const expression *collection,
                          const expression *parts[3])
{
    const data_type type = collection->type;
    parts[0] = parts[1] = parts[2] = collection; /* for a failure */
    if (type.kind != TYPE_ARRAY && type.kind != TYPE_MAP) {
        reject(p, collection->where, "UNNEST takes an ARRAY or a MAP, and this is %s",
               ori_data_type_name(type).text);
    }
    plan_node *node = ori_new_node(p, NODE_UNNEST, input, collection->where);
    if (node == NULL) {
        return NULL;
    }
    node->value = collection;
    node->first_slot = p->job->slots.count;
    node->slot_count = type.part_count + 1;
    for (size_t i = 0; i < node->slot_count; i++) {
        const data_type part = i < type.part_count ? type.parts[i].type : ori_plain_type(TYPE_INT);
        parts[i] = ori_new_slot(p, (slot_info){part, .maker = node}, collection->where);
    }
    return failed(p) ? NULL : node;
}

static relation with_alias(planner *p, relation rows, const from_syntax *from)
{
    const name_part *alias = from->alias != NULL ? from->alias : from->name;
    if (from->kind == FROM_JOIN && alias == NULL) {
        return rows;
    }
    relation named = {.node = rows.node};
    for (size_t i = 0; i < rows.columns.count; i++) {
        named_column column = rows.columns.items[i];
        column.table = alias == NULL ? NULL : alias->text;
        if (!column.needs_qualifier) {
            ori_add_column(p, &named, column);
        }
    }
    ori_rename_columns(p, &named, from->column_aliases);
    return failed(p) ? (relation){0} : named;
}

/* The elements may come from the columns of `left`, which the result has too. */
static relation plan_unnest(planner *p, relation left, const from_syntax *from)
{
    const name_scope names = {p, &left, .clause = "UNNEST"};
    const expression *collection = ori_plan_expression(&names, from->value, TYPE_ANY);
    const expression *parts[3];
    relation added = {.node = ori_add_unnest(p, left.node, collection, parts)};
    if (added.node == NULL) {
        return added;
    }
    const data_type element = parts[0]->type;
    if (collection->type.kind == TYPE_MAP) {
        ori_add_column(p, &added, (named_column){"KEY", .value = parts[0]});
        ori_add_column(p, &added, (named_column){"VALUE", .value = parts[1]});
    } else if (element.kind != TYPE_ROW) {
        const char *name = from->alias != NULL ? from->alias->text : "EXPR$0";
        ori_add_column(p, &added, (named_column){name, .value = parts[0]});
    }
    for (size_t i = 0;
         collection->type.kind == TYPE_ARRAY && element.kind == TYPE_ROW && i < element.part_count;
         i++) {
        const expression *field = ori_make_field(p, parts[0], i, from->where);
        ori_add_column(p, &added, (named_column){element.parts[i].name, .value = field});
    }
    if (from->has_ordinality) {
        const expression *position = parts[collection->type.part_count];
        ori_add_column(p, &added, (named_column){"ORDINALITY", .value = position});
    }
    added = with_alias(p, added, from);
    left.node = added.node;
    for (size_t i = 0; i < added.columns.count; i++) {
        ori_add_column(p, &left, added.columns.items[i]);
    }
    return failed(p) ? (relation){0} : left;
}

static relation plan_joined_unnest(planner *p, const from_syntax *join)
{
    if (join->join != JOIN_INNER || join->using_columns != NULL) {
        reject(p, join->where, "oriel supports UNNEST only after a comma, CROSS JOIN or JOIN");
    }
    relation rows = ori_plan_from(p, join->left);
    ori_close_join(p, rows.node);
    rows = plan_unnest(p, rows, join->right);
    if (join->value != NULL) {
        const name_scope names = {p, &rows, .clause = "ON"};
        rows.node =
            ori_add_filter(p, rows.node, ori_plan_expression(&names, join->value, ORIEL_BOOLEAN));
    }
    return rows;
}

relation ori_plan_from(planner *p, const from_syntax *from)
{
    if (failed(p) || from == NULL) {
        return (relation){.node = ori_new_node(p, NODE_ONE_ROW, NULL, p->job->where)};
    }
    switch (from->kind) {
    case FROM_NAME:
        return with_alias(p, ori_plan_named(p, from), from);
    case FROM_QUERY:
        return with_alias(p, ori_plan_query(p, from->query), from);
    case FROM_WINDOWS:
        return with_alias(p, ori_plan_windows(p, from), from);
    case FROM_UNNEST:
        return plan_unnest(p, ori_plan_from(p, NULL), from);
    default:
        return with_alias(p,
                          from->right->kind == FROM_UNNEST ? plan_joined_unnest(p, from)
                                                           : ori_plan_join(p, from),
                          from);
    }
}
