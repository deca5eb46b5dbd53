#include "sql/plan/plan.h"

#include <string.h>

const expression *ori_rewrite(pool *store, const expression *tree, replace_fn replace, void *user)
{
    const expression *replaced = replace(user, tree);
    if (replaced != NULL || tree->operand_count == 0) {
        return replaced != NULL ? replaced : tree;
    }
    expression *copy = ori_expression_copy(store, tree);
    for (size_t i = 0; copy != NULL && i < tree->operand_count; i++) {
        copy->operands[i] = (expression *)ori_rewrite(store, tree->operands[i], replace, user);
        copy = copy->operands[i] == NULL ? NULL : copy;
    }
    return copy;
}

expression *ori_column_expression(pool *store, size_t column, data_type type, place where)
{
    expression *node = ori_expression_new(store, EXPRESSION_COLUMN, where, 0);
    if (node != NULL) {
        node->type = type;
        node->column = column;
    }
    return node;
}

expression *ori_value_expression(pool *store, data_type type, oriel_value value, place where)
{
    expression *node = ori_expression_new(store, EXPRESSION_CONSTANT, where, 0);
    if (node == NULL) {
        return NULL;
    }
    node->type = type;
    node->values = ori_arena_copy(&store->blocks, &store->mem, &value, sizeof value);
    node->value_count = 1;
    return node->values == NULL ? NULL : node;
}
